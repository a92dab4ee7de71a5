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
	ctx, cancel := sched.Within(ctx, limit)
	defer cancel()
	return planner.Generate(ctx, cat, request, planner.GenerateOptions{})
}

// VerifySchedule lists a schedule's problems and audits it. With no request, it goes by its own.
func VerifySchedule(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule, request *plan.Request) (plan.Verdict, error) {
	kase, entries, err := plan.Open(cat, schedule, request, time.Now())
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
