package app

import (
	"context"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// BestPlan searches until it has a proof, the time is up or the context ends, and returns the best plan so far.
func BestPlan(ctx context.Context, cat *catalog.Catalog, request plan.Request, limit time.Duration) (plan.Schedule, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return planner.Generate(ctx, cat, request, planner.GenerateOptions{})
}

// ExplainSchedule says why a schedule from [BestPlan] is as it is.
func ExplainSchedule(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule) (*planner.Explanation, error) {
	explanation, err := planner.Explain(ctx, cat, schedule, planner.GenerateOptions{})
	return &explanation, err
}

// OtherSchedules finds up to so many plans that are as short as a schedule from [BestPlan], within a time limit.
func OtherSchedules(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule, most int, limit time.Duration) ([]plan.Schedule, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	others, err := planner.OtherPlans(ctx, cat, schedule, most, planner.GenerateOptions{})
	return neverNil(others), err
}

// VerifySchedule lists a schedule's problems and audits it.
func VerifySchedule(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule, request plan.Request) (plan.Verdict, error) {
	kase, entries, err := plan.Open(cat, schedule, &request, time.Now())
	if err != nil {
		return plan.Verdict{}, err
	}
	return kase.Lay(entries).Verify(ctx)
}

// OrderingsOf orders the courses of a schedule for the student of its request or, where it is nil, the whole catalog.
func OrderingsOf(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule) (*planner.Orderings, error) {
	return sched.Spawn(ctx, "orderings", func(context.Context) (*planner.Orderings, error) {
		if schedule == nil {
			return planner.CatalogOrderings(cat), nil
		}
		return scheduleOrderings(cat, schedule)
	}).Await(ctx)
}

func scheduleOrderings(cat *catalog.Catalog, schedule *plan.Schedule) (*planner.Orderings, error) {
	kase, entries, err := plan.Open(cat, schedule, nil, time.Now())
	if err != nil {
		return nil, err
	}
	var ids []catalog.ID
	for _, placement := range kase.Lay(entries).Placements() {
		ids = append(ids, placement.Course)
	}
	return planner.NewOrderings(kase, ids), nil
}
