package web

import (
	"slices"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// planPage is what the pages of a saved and of an unsaved plan share.
type planPage struct {
	*app.PlanView
	Links courseLinks
	Years [][]termColumn
}

type termColumn struct {
	plan.ScheduledTerm
	Limits plan.Limits
	Cards  []courseCard
}

type courseCard struct {
	plan.ScheduledCourse
	// Continued marks a later term of a course that runs for several.
	Continued bool
	// Critical marks a course that keeps the plan from being shorter.
	Critical          bool
	Assumes, Problems []string
}

func (c courseCard) tone() tone {
	if len(c.Problems) > 0 {
		return bad
	}
	return toneIf(len(c.Assumes), warn)
}

func newPlanPage(view *app.PlanView, planID string) planPage {
	p := planPage{PlanView: view, Links: courseLinks{view.Snapshot.Catalog, view.Snapshot.Info.ID, planID}}
	type place struct {
		code string
		term int
	}
	starts, assumes, problems := map[place]bool{}, map[string][]string{}, map[place][]string{}
	for _, taking := range view.Layout.Takings {
		starts[place{taking.Code, taking.Term}] = true
	}
	for _, assumption := range view.Schedule.Assumes {
		assumes[assumption.Course] = plan.Distinct(append(assumes[assumption.Course], assumption.Condition))
	}
	for _, problem := range view.Problems {
		if problem.Taking >= 0 {
			taking := view.Layout.Takings[problem.Taking]
			problems[place{taking.Code, taking.Term}] = append(problems[place{taking.Code, taking.Term}], problem.Message)
		}
	}
	calendar := view.Layout.Case.Calendar
	for i, term := range view.Schedule.Terms {
		column := termColumn{ScheduledTerm: term, Limits: calendar.Limits(i)}
		for _, course := range term.Courses {
			at := place{course.Code, i}
			column.Cards = append(column.Cards, courseCard{course, !starts[at], slices.Contains(view.Critical, course.Code), assumes[course.Code], problems[at]})
		}
		// A year of study runs from the season in which the plan starts.
		start, now := calendar.Term(0), calendar.Term(i)
		year := now.Year - start.Year
		if now.Season < start.Season {
			year--
		}
		if year >= len(p.Years) {
			p.Years = append(p.Years, nil)
		}
		p.Years[len(p.Years)-1] = append(p.Years[len(p.Years)-1], column)
	}
	return p
}

// slotsLast moves a term's free electives below its named courses.
func slotsLast(cards []courseCard) []courseCard {
	named := slices.DeleteFunc(slices.Clone(cards), func(c courseCard) bool { return c.Free })
	return append(named, slices.DeleteFunc(slices.Clone(cards), func(c courseCard) bool { return !c.Free })...)
}

// goalWords names what the plan is for.
func (p planPage) goalWords() string {
	request := p.Layout.Case.Request
	parts := slices.Clone(request.Programs)
	if goal := strings.TrimSpace(request.Goal); strings.EqualFold(goal, plan.GoalAll) {
		parts = append(parts, "Every course")
	} else if id, ok := p.Snapshot.Catalog.Lookup(goal); ok {
		parts = append(parts, p.Snapshot.Catalog.Course(id).Code)
	} else if rule.Key(goal) != "" {
		parts = append(parts, goal)
	}
	return clipped(plan.List(parts, "and"), app.MaxNameLength-1)
}

func (p planPage) headline() string {
	terms := p.Schedule.Terms
	if len(p.Layout.Takings) == 0 {
		return "Nothing is left to take"
	}
	return "Finish in " + terms[len(terms)-1].Name
}

// byHand lists what the requirements ask for that no catalog can check.
func (p planPage) byHand() (list []string) {
	for _, standing := range p.Requirements {
		for _, condition := range standing.ByHand {
			list = append(list, standing.Requirement+": "+condition)
		}
	}
	return list
}
