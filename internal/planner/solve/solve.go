// Package solve finds the best plan for a case, and proves it best.
//
// It settles one measure at a time, by asking whether there is a plan within some limits. To
// answer, a chooser picks courses by branch and cut, and package place puts them in terms or
// says why it cannot. docs/planning.md gives the method.
package solve

import (
	"context"

	"termwise/internal/planner/plan"
)

// DefaultMemory is the cap on a search's memory, in bytes.
const DefaultMemory = 256 << 20

// Options tune one search. The zero value searches until there is a proof or the context ends.
type Options struct {
	// Memory caps the search's memory, in bytes (DefaultMemory).
	Memory int64
	// Work, where above zero, stops the search after that many steps, so that every machine gives the same answer.
	Work int64
	// OneThread keeps the search on the caller's goroutine.
	OneThread bool
	// AnyPlan stops at the first plan, as Feasible, and leaves it unpolished.
	AnyPlan bool
	// AtMost admits only plans within these values of the measures. Credits are in hundredths.
	AtMost map[plan.Measure]int64
	// From is the plan that [plan.Changes] counts from, where the case minimises it.
	From []plan.Placement
	// Like is a plan that the result should resemble, as far as the polish can see to it.
	Like []plan.Placement
	// Unlike are plans that the result should differ from as much as an equally good one can.
	Unlike [][]plan.Placement
}

// Result is the best that a search found.
type Result struct {
	Status plan.Status
	// Placements are in order of term, then of course.
	Placements []plan.Placement
	// Claims has an entry for each of the case's requirements.
	Claims []plan.Claim
	Totals plan.Totals
	// Bounds are proven lower bounds: each holds among the plans that are best in the measures before it.
	Bounds plan.Totals
	// Work is the number of steps taken.
	Work int64
}

// Solve searches until it has a proof or the context ends, and returns the best plan so far.
// The same case and options give the same plan wherever the search is not cut short by the context.
func Solve(ctx context.Context, kase *plan.Case, options Options) Result {
	s := newSolver(ctx, kase, options)
	result := Result{Status: s.run()}
	if s.best != nil {
		if !options.AnyPlan {
			s.polish()
		}
		result.Placements, result.Claims, result.Totals = s.best.placements(), s.best.claims(), s.best.scores.totals()
		if result.Status == plan.Feasible && !options.AnyPlan && s.proven() {
			result.Status = plan.Optimal
		}
	}
	result.Bounds, result.Work = s.bounds.totals(), s.meter.Used
	return result
}
