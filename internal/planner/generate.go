package planner

import (
	"context"
	"fmt"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// GenerateOptions tune the making of a plan. The zero value is a search for a proof, as of now.
type GenerateOptions struct {
	// Today decides the first term where the request names none.
	Today  time.Time
	Search solve.Options
}

func (o GenerateOptions) today() time.Time {
	if o.Today.IsZero() {
		return time.Now()
	}
	return o.Today
}

// Generate finds the best plan for a request. When the context ends it returns the best so far.
// "No plan" is a status of the schedule, and a wrong request is a *[plan.RequestError].
func Generate(ctx context.Context, cat *catalog.Catalog, request plan.Request, options GenerateOptions) (plan.Schedule, error) {
	today := options.today()
	began := time.Now()
	c, err := plan.NewCase(cat, request, today)
	if err != nil {
		return plan.Schedule{}, err
	}
	schedule, err := scheduleOf(c, solve.Solve(ctx, c, options.Search))
	schedule.SolveMS = millisecondsSince(began)
	if schedule.Status == plan.Infeasible {
		schedule.Conflict = conflictOf(ctx, c)
	}
	return schedule, err
}

func millisecondsSince(began time.Time) float64 {
	return float64(time.Since(began).Microseconds()+1) / 1000
}

// scheduleOf writes out what the solver found, once the verifier has passed it.
func scheduleOf(c *plan.Case, result solve.Result) (plan.Schedule, error) {
	schedule := c.EmptySchedule(result.Status)
	if result.Status.HasPlan() {
		layout, err := certified(c, result)
		if err != nil {
			return plan.Schedule{}, err
		}
		schedule = layout.Schedule(result.Claims)
		schedule.Status, schedule.Totals.Changes = result.Status, result.Totals.Changes
	}
	schedule.Bounds = result.Bounds
	return schedule, nil
}

func certified(c *plan.Case, result solve.Result) (*plan.Layout, error) {
	layout := c.Place(result.Placements)
	if err := layout.Certify(result.Claims); err != nil {
		return nil, fmt.Errorf("the plan that was found failed its check, which is a fault in Termwise: %w", err)
	}
	return layout, nil
}
