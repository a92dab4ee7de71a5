package main

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

func printPlanReport(term *terminal, r *app.PlanReport) {
	printSchedule(term, &r.Schedule)
	if r.Explanation != nil {
		printExplanation(term, r.Explanation, r.FreeCodes())
	} else if r.Status == plan.Infeasible {
		term.line("Add --explain for the smallest changes that give a plan.")
	}
	for i, other := range r.Others {
		rows := make([][]string, len(other.Terms))
		for t, scheduled := range other.Terms {
			var names []string
			courses, free := withoutFree(scheduled)
			for _, course := range courses {
				names = append(names, course.Code)
			}
			rows[t] = []string{scheduled.Name, strings.Join(append(names, free...), ", ")}
		}
		term.heading("Other plan ", strconv.Itoa(i+1), ": ", totalsInWords(other.Totals))
		term.table(rows)
	}
	if r.Others != nil && len(r.Others) == 0 && r.Schedule.Status.HasPlan() {
		term.heading("No other plan was found that is as short and really differs.")
	}
}

func printExplanation(term *terminal, e *planner.Explanation, free map[string]bool) {
	term.list("Why not sooner", trimmed([]string{e.Sooner, e.Covers}))
	var reasons [][]string
	for _, reason := range e.Reasons {
		if !free[reason.Course] {
			reasons = append(reasons, []string{reason.Course, reason.Why})
		}
	}
	if len(reasons) > 0 {
		term.heading("Why each course")
		term.table(reasons)
	}
	var questions, remedies []string
	for _, question := range e.Questions {
		questions = append(questions, question.Text+` If so, add --granted "`+question.Condition+`".`)
	}
	for _, remedy := range e.Remedies {
		remedies = append(remedies, remedy.Label+": "+totalsInWords(remedy.Totals))
	}
	term.list("Questions", questions)
	term.list("Each of these gives a plan", remedies)
}

func printSchedule(term *terminal, s *plan.Schedule) {
	switch {
	case !s.Status.HasPlan():
		term.line(noPlanInWords(s))
		if s.Conflict != nil {
			printFacts(term, s.Conflict.Message, s.Conflict.Facts)
		}
		term.list("Warnings", s.Warnings)
		return
	case len(s.Terms) == 0:
		term.line("There is nothing left to take.")
	case s.Status == plan.Optimal:
		term.line(totalsInWords(s.Totals), " No plan does better.")
	default:
		term.line(totalsInWords(s.Totals))
		term.line("The search stopped before a proof", gapInWords(s), ". Try a longer --time-limit.")
	}
	printTerms(term, s.Terms)
	printRequirements(term, s)
	printAssumptions(term, s.Assumes)
	term.list("Warnings", s.Warnings)
}

// printFacts lists the facts of a reason that was told only in brief.
func printFacts(term *terminal, told string, facts []string) {
	if slices.ContainsFunc(facts, func(fact string) bool { return !strings.Contains(told, fact) }) {
		term.list("These cannot all hold", facts)
	}
}

func noPlanInWords(s *plan.Schedule) string {
	if s.Status == plan.Infeasible {
		return s.Conflict.Message
	}
	return "The search stopped with no plan, and with no proof that there is none. Try a longer --time-limit."
}

func totalsInWords(totals plan.Totals) string {
	return counted(totals.Terms, "term") + ", " + totals.Credits.Words() + ", at most " + totals.Peak.String() + " in a term."
}

// gapInWords gives the bound on the first measure that may not be at its best.
func gapInWords(s *plan.Schedule) string {
	for _, measure := range slices.Concat(s.Request.Minimize, plan.Measures) {
		switch {
		case measure == plan.Assumptions && s.Bounds.Assumptions < s.Totals.Assumptions:
			return ": a plan that assumes less may exist"
		case measure == plan.Terms && s.Bounds.Terms == 0:
			return ": a shorter plan may exist"
		case measure == plan.Terms && s.Bounds.Terms < s.Totals.Terms:
			return ": a shorter plan may exist, but none below " + counted(s.Bounds.Terms, "term")
		case measure == plan.Credits && s.Bounds.Credits < s.Totals.Credits:
			return ": a plan with fewer credits may exist"
		case measure == plan.Peak && s.Bounds.Peak < s.Totals.Peak:
			return ": a plan with a lighter heaviest term may exist"
		}
	}
	return ""
}

func printTerms(term *terminal, terms []plan.ScheduledTerm) {
	for _, scheduled := range terms {
		if len(scheduled.Courses) == 0 {
			term.heading(scheduled.Name, ": no courses")
			continue
		}
		var rows [][]string
		courses, free := withoutFree(scheduled)
		for _, course := range courses {
			rows = append(rows, []string{course.Code, course.Credits.String(), course.Title})
		}
		term.heading(scheduled.Name, ": ", scheduled.Credits.Words())
		term.table(rows)
		for _, slot := range free {
			term.line("  ", slot)
		}
	}
}

// withoutFree splits a term into its own courses, and a slot for those that are there only for their credits, if any.
func withoutFree(scheduled plan.ScheduledTerm) (courses []plan.ScheduledCourse, slots []string) {
	var free credit.Amount
	for _, course := range scheduled.Courses {
		if course.Free && course.Credits > 0 {
			free += course.Credits
		} else {
			courses = append(courses, course)
		}
	}
	if free > 0 {
		slots = []string{"Free elective, " + free.Words()}
	}
	return courses, slots
}

func printRequirements(term *terminal, s *plan.Schedule) {
	free := s.FreeCodes()
	for program := range byProgram(s.Requirements, func(r plan.FilledRequirement) string { return r.Program }) {
		var rows [][]string
		for _, r := range program {
			named := slices.DeleteFunc(slices.Clone(r.Courses), func(code string) bool { return free[code] })
			courses := some(named, mostForRequirement)
			if len(named) < len(r.Courses) {
				courses = strings.TrimPrefix(courses+", with free electives", ", with ")
			}
			if len(r.ByHand) > 0 {
				courses = strings.TrimPrefix(courses+"; check by hand: "+strings.Join(r.ByHand, "; "), "; ")
			}
			rows = append(rows, []string{r.Requirement, cmp.Or(courses, "no course counted")})
		}
		term.heading(program[0].Program)
		term.table(rows)
	}
}

const mostForRequirement = 6

// byProgram yields each run of requirements that belong to one program.
func byProgram[T plan.FilledRequirement | plan.Standing](requirements []T, program func(T) string) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 1; start < len(requirements); end++ {
			if end == len(requirements) || program(requirements[end]) != program(requirements[start]) {
				if !yield(requirements[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

func printAssumptions(term *terminal, assumptions []plan.Assumption) {
	sentences := make([]string, len(assumptions))
	for i, assumption := range assumptions {
		sentences[i] = assumption.Course + " needs: " + assumption.Condition
	}
	term.list("Assumed, so check by hand", sentences)
}
