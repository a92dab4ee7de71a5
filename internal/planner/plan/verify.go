package plan

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"termwise/internal/catalog"
)

// Verdict is what the verifier says of a plan.
type Verdict struct {
	Valid bool `json:"valid"`
	// Problems are in order of term, with those of the whole plan last.
	Problems     []Problem    `json:"problems"`
	Requirements []Standing   `json:"requirements"`
	Totals       Totals       `json:"totals"`
	Assumes      []Assumption `json:"assumes"`
	Warnings     []string     `json:"warnings"`
}

// Verify lists every problem of the plan and audits it. It fails only where the context ends first.
func (l *Layout) Verify(ctx context.Context) (Verdict, error) {
	audit, err := l.Audit(ctx)
	if err != nil {
		return Verdict{}, err
	}
	return l.Verdict(slices.Collect(l.PlacementProblems()), audit), nil
}

// Verdict joins the problems that the checks found with the audit.
func (l *Layout) Verdict(problems []Problem, audit Audit) Verdict {
	problems = append(append([]Problem{}, problems...), audit.Problems...)
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(uint(a.TermIndex), uint(b.TermIndex)) })
	return Verdict{
		Valid: len(problems) == 0, Problems: problems, Requirements: append([]Standing{}, audit.Requirements...),
		Totals: l.Totals(), Assumes: l.Assumptions(), Warnings: l.Warnings(),
	}
}

// Certify is [Layout.Verify] with no search, for a plan that comes with its claims. It returns the first fault.
func (l *Layout) Certify(claims []Claim) error {
	for problem := range l.PlacementProblems() {
		return fmt.Errorf("%s: %s", problem.Kind, problem.Message)
	}
	for problem := range l.GoalProblems {
		return fmt.Errorf("%s: %s", problem.Kind, problem.Message)
	}
	return l.checkClaims(claims)
}

// PlacementProblems yields the problems of every check but the audit.
func (l *Layout) PlacementProblems() iter.Seq[Problem] {
	return func(yield func(Problem) bool) {
		for _, check := range [...]iter.Seq[Problem]{l.CourseProblems, l.OfferingProblems, l.RequisiteProblems, l.LoadProblems} {
			for problem := range check {
				if !yield(problem) {
					return
				}
			}
		}
	}
}

// CourseProblems yields the courses that no move would put right.
func (l *Layout) CourseProblems(yield func(Problem) bool) {
	for _, i := range l.byTerm {
		t := &l.Takings[i]
		var p Problem
		switch {
		case t.Custom:
			continue
		case t.Option == nil:
			p = l.problemWith(i, UnknownCourse, "is not in the catalog")
		case t.Option.Bar != BarNone:
			p = l.barProblem(i)
		case t.Void:
			p = l.repeatProblem(i)
		default:
			continue
		}
		if !yield(p) {
			return
		}
	}
}

func (l *Layout) barProblem(i int) Problem {
	option := l.Takings[i].Option
	kind := [...]ProblemKind{
		BarBroken: Barred, BarCompleted: Repeated, BarWaived: Barred, BarAvoided: Barred, BarExcluded: Excluded, BarTooLate: TooLate,
	}[option.Bar]
	if option.BarredBy != catalog.None {
		return l.problemWith(i, kind, l.Case.BarWords(option), l.Case.Catalog.Course(option.BarredBy).Code)
	}
	return l.problemWith(i, kind, l.Case.BarWords(option))
}

func (l *Layout) repeatProblem(i int) Problem {
	t := &l.Takings[i]
	earlier := &l.Takings[t.previous]
	where, limit := l.Case.TermName(earlier.Term), "counts only once"
	var others []string
	if earlier.Course != t.Course {
		where, others = where+" as "+earlier.Code, []string{earlier.Code}
	}
	if t.Option.Takings > 1 && earlier.Last >= t.Term {
		limit = "can be taken only once a term"
	} else if t.Option.Takings > 1 {
		limit = fmt.Sprintf("counts only %d times", t.Option.Takings)
	}
	p := l.problemWith(i, Repeated, "is already planned for "+where+", and "+limit, others...)
	p.Other = t.previous
	return p
}

// RequisiteProblems yields what courses lack, and the pairs that clash.
func (l *Layout) RequisiteProblems(yield func(Problem) bool) {
	term, counted := -1, Counter(nil)
	for _, i := range l.byTerm {
		t := &l.Takings[i]
		if t.Option == nil || t.Void {
			continue
		}
		if t.Term != term {
			term, counted = t.Term, l.CountedAt(t.Term)
		}
		if !t.Option.Need.Met(counted) {
			for _, need := range t.Option.Need.Conjuncts() {
				if need.Met(counted) {
					continue
				}
				p := l.problemWith(i, Requisite, "needs "+need.LackInTime(counted), need.LackedCodes(counted)...)
				if p.Need = need; !yield(p) {
					return
				}
			}
		}
		if !l.clashes(i, yield) {
			return
		}
	}
}

func (l *Layout) clashes(i int, yield func(Problem) bool) bool {
	t := &l.Takings[i]
	clash := func(kind ProblemKind, other int, predicate string) bool {
		p := l.problemWith(i, kind, predicate, l.Takings[other].Code)
		p.Other = other
		return yield(p)
	}
	for at := range l.Among(&Pool{Courses: l.Case.Catalog.Excludes(t.Course)}) {
		other := &l.Takings[at]
		if cmp.Or(other.Term-t.Term, at-i) < 0 && !clash(Excluded, at, "cannot be taken as well as "+other.Code) {
			return false
		}
	}
	for at := range l.Among(&Pool{Courses: t.Option.NotAfter}) {
		other := &l.Takings[at]
		if other.Last < t.Term && !clash(TooLate, at, "cannot be taken after "+other.Code) {
			return false
		}
	}
	return true
}

// OfferingProblems yields the courses that are in a term where they cannot be.
func (l *Layout) OfferingProblems(yield func(Problem) bool) {
	c := l.Case
	for _, i := range l.byTerm {
		t := &l.Takings[i]
		if t.Option != nil && !c.Runs(t.Course, t.Term) && !yield(l.problemWith(i, NotOffered, l.notOffered(t))) {
			return
		}
		for term := t.Term; term <= t.Last; term++ {
			if c.Calendar.Limits(term).Off() && !yield(l.problemWith(i, TermOff, "falls in "+c.TermName(term)+", which is a term off")) {
				return
			}
		}
	}
	for index, pin := range c.Pins {
		if p, kept := l.pinProblem(index, pin); !kept && !yield(p) {
			return
		}
	}
}

func (l *Layout) notOffered(t *Taking) string {
	words := l.Case.OfferingWords(t.Course)
	if offered := l.Case.Catalog.Course(t.Course).Offered; len(offered.In) > 0 && len(offered.NotIn) == 0 && !offered.Never {
		words += ", not in " + l.Case.TermName(t.Term)
	}
	return words
}

func (l *Layout) pinProblem(index int, pin Placement) (p Problem, kept bool) {
	elsewhere := -1
	for at := l.latestOf(pin.Course); at >= 0; at = l.Takings[at].previous {
		if l.Takings[at].Placement == pin {
			return Problem{}, true
		} else if l.Takings[at].Course == pin.Course {
			elsewhere = at
		}
	}
	code, pinned := l.Case.Catalog.Course(pin.Course).Code, "is pinned to "+l.Case.TermName(pin.Term)
	if elsewhere >= 0 {
		p = l.problemWith(elsewhere, OffPin, pinned+", but planned for "+l.Case.TermName(l.Takings[elsewhere].Term))
	} else {
		p = l.problem(OffPin, pin.Term, code+" "+pinned+", but is not in the plan.", code)
	}
	p.Other = index
	return p, false
}

// LoadProblems yields the terms that hold too much or too little, and the courses that end too late.
func (l *Layout) LoadProblems(yield func(Problem) bool) {
	for term := range l.Loads {
		if p, found := l.loadProblem(term); found && !yield(p) {
			return
		}
	}
	most := cmp.Or(l.Case.Request.Terms, catalog.MaxTerms)
	for _, i := range l.byTerm {
		t := &l.Takings[i]
		late := t.Term >= most || t.Option != nil && t.Term+t.Option.Length > most
		if late && !yield(l.problemWith(i, TooLong, "ends after "+l.Case.TermName(most-1)+", the last of "+Count(most, "term"))) {
			return
		}
	}
}

func (l *Layout) loadProblem(term int) (p Problem, found bool) {
	load, limits := l.Loads[term], l.Case.Calendar.Limits(term)
	var words string
	kind := Overload
	switch {
	case limits.Off():
		return p, false
	case load.Credits > limits.MaxCredits:
		words = fmt.Sprintf("%s, over the limit of %s", load.Credits.Words(), limits.MaxCredits)
	case load.Courses > limits.MaxCourses:
		words = fmt.Sprintf("%s, over the limit of %d", Count(load.Courses, "course"), limits.MaxCourses)
	case load.Credits < limits.MinCredits:
		kind, words = Underload, fmt.Sprintf("%s, under the minimum of %s", load.Credits.Words(), limits.MinCredits)
	case load.Courses < limits.MinCourses:
		kind, words = Underload, fmt.Sprintf("%s, under the minimum of %d", Count(load.Courses, "course"), limits.MinCourses)
	default:
		return p, false
	}
	p = l.problem(kind, term, l.Case.TermName(term)+" has "+words+".")
	for i := range l.Takings {
		if t := &l.Takings[i]; kind == Overload && t.RunsIn(term) {
			p.Courses = append(p.Courses, t.Name())
		}
	}
	return p, true
}

// GoalProblems yields a problem where the goal is not met.
func (l *Layout) GoalProblems(yield func(Problem) bool) {
	if goal, counted := l.Case.Goal, l.CountedInAll(); !goal.Met(counted) {
		p := l.problem(UnmetGoal, -1, "Your goal still needs "+goal.Lack(counted)+".", goal.LackedCodes(counted)...)
		p.Need = goal
		yield(p)
	}
}
