package planner

import (
	"context"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// OtherPlans finds up to so many plans that are as short as a schedule that [Generate] made, and that really differ
// from it and from each other. When the context ends it returns those found so far.
func OtherPlans(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule, most int, options GenerateOptions) ([]plan.Schedule, error) {
	l, err := layoutOf(cat, schedule, options)
	if err != nil {
		return nil, err
	}
	known, search := []plan.Schedule{*schedule}, options.Search
	search.Unlike = [][]plan.Placement{l.Placements()}
	for schedule.Status.HasPlan() && len(known) <= most && ctx.Err() == nil {
		began := time.Now()
		result := solve.Solve(ctx, l.Case, search)
		other, err := scheduleOf(l.Case, result)
		if err != nil {
			return nil, err
		}
		alike := func(s plan.Schedule) bool { return !reallyDiffer(&s, &other) }
		if !other.Status.HasPlan() || other.Totals.Terms > schedule.Totals.Terms || slices.ContainsFunc(known, alike) {
			break
		}
		other.SolveMS = millisecondsSince(began)
		known, search.Unlike = append(known, other), append(search.Unlike, result.Placements)
	}
	return known[1:], nil
}

// reallyDiffer reports whether, free electives aside, one plan has a course that the other lacks,
// or a fifth of its courses in other terms.
func reallyDiffer(a, b *plan.Schedule) bool {
	termsOf := map[string][]int{}
	for term := range a.Terms {
		for _, course := range a.Terms[term].Courses {
			termsOf[course.Code] = append(termsOf[course.Code], term)
		}
	}
	courses, moved := 0, 0
	for term := range b.Terms {
		for _, course := range b.Terms[term].Courses {
			switch terms, shared := termsOf[course.Code]; {
			case course.Free:
				continue
			case !shared:
				return true
			case !slices.Contains(terms, term):
				moved++
			}
			courses++
		}
	}
	return moved > 0 && 5*moved >= courses
}
