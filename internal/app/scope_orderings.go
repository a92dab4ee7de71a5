package app

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"

	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

const (
	// MostGroupings is how many groupings of one scope can be stepped through. Each takes a search of its own.
	MostGroupings = 20
	// mostGroupedWhole is the largest catalog that one student could take whole.
	mostGroupedWhole = 100
)

// Orders are the valid one-at-a-time orders of a scope. It is safe for concurrent use.
type Orders struct {
	// Orderings is for its figures. It is nil where there is no plan, and NoPlan says why.
	*planner.Orderings
	NoPlan string

	walking sync.Mutex
}

func (o *Orders) size() int {
	const perStep, tally = 500, 4 << 20
	if o.Orderings == nil {
		return 0
	}
	return tally + perStep*len(o.Steps)
}

// request asks for a new student's plan of the scope's program or course, or else of every course.
func (s Scope) request() (request plan.Request, err error) {
	if s.Part.Program != "" {
		_, err = FindProgram(s.Catalog, s.Part.Program)
		request.Programs = []string{s.Part.Program}
	} else if s.Part.Course != "" {
		_, err = FindCourse(s.Catalog, s.Part.Course)
		request.Goal = rule.QuoteCode(s.Part.Course)
	}
	return request, err
}

// Whole reports whether the scope is every course of the catalog.
func (s Scope) Whole() bool { return s.Plan == nil && s.Part == GraphPart{} }

// CanBeGrouped reports whether the scope is something that a student could take.
func (s Scope) CanBeGrouped() bool { return !s.Whole() || len(s.Catalog.Courses) <= mostGroupedWhole }

// schedule is the scope's plan, or the best for its request.
func (s Scope) schedule(ctx context.Context) (*plan.Schedule, error) {
	if s.Plan != nil {
		return &s.Plan.Schedule, nil
	}
	request, err := s.request()
	if err != nil {
		return nil, err
	}
	schedule, err := BestPlan(ctx, s.Catalog, request, SearchTime)
	if err != nil {
		return nil, err
	}
	return &schedule, ctx.Err()
}

// whyNoPlan is empty where the schedule has a plan.
func whyNoPlan(schedule *plan.Schedule) string {
	switch schedule.Status {
	case plan.Infeasible:
		return schedule.Conflict.Message
	case plan.Unknown:
		return "No plan was found in the time allowed."
	}
	return ""
}

// whyNoOrder is empty where the scope's schedule can be put in order.
func (s Scope) whyNoOrder(schedule *plan.Schedule) string {
	if s.Plan != nil && len(s.Plan.Problems) > 0 {
		return "This plan has problems. Fix them on the board, or choose Repair there."
	}
	return whyNoPlan(schedule)
}

// Orders counts the orders of a catalog, of a plan, or of a new student's best plan for a program or a course.
func (a *App) Orders(user *User, scope Scope) (*Job[*Orders], error) {
	return resumeJob(a, user, "count orders", scope.key(), (*Orders).size, func(ctx context.Context, _ func(int, int)) (_ *Orders, err error) {
		var schedule *plan.Schedule
		if !scope.Whole() {
			if schedule, err = scope.schedule(ctx); err != nil {
				return nil, err
			}
			if why := scope.whyNoOrder(schedule); why != "" {
				return &Orders{NoPlan: why}, nil
			}
		}
		orderings, err := OrderingsOf(ctx, scope.Catalog, schedule)
		return &Orders{Orderings: orderings}, err
	})
}

// ListOrders gives up to size orders, after skipping some.
func (a *App) ListOrders(ctx context.Context, o *Orders, skip, size int) ([][]planner.Step, error) {
	return a.walk(ctx, o, func() [][]planner.Step { return o.Page(skip, size) })
}

// RandomOrder gives the one order that a seed draws.
func (a *App) RandomOrder(ctx context.Context, o *Orders, seed uint64) ([][]planner.Step, error) {
	return a.walk(ctx, o, func() [][]planner.Step { return [][]planner.Step{o.Random(rand.New(rand.NewPCG(seed, 0)))} })
}

func (a *App) walk(ctx context.Context, o *Orders, list func() [][]planner.Step) ([][]planner.Step, error) {
	o.walking.Lock()
	defer o.walking.Unlock()
	return promptly(ctx, a, "list orders", func(context.Context) ([][]planner.Step, error) { return list(), nil })
}

// Groupings are ways to spread a scope's courses over terms, none longer than the first.
type Groupings struct {
	Schedules []plan.Schedule
	// All reports that the search for one more found none.
	All bool
	// NoPlan says why there are no Schedules.
	NoPlan string
}

func (g *Groupings) size() int {
	const perSchedule = 64 << 10
	return perSchedule * len(g.Schedules)
}

// Groupings finds a scope's plan and others as short, up to so many in all.
func (a *App) Groupings(user *User, scope Scope, most int) (*Job[*Groupings], error) {
	if !scope.CanBeGrouped() || most < 1 || most > MostGroupings {
		return nil, &Error{Invalid, fmt.Sprintf("Choose a program or a course, and one of its first %d groupings.", MostGroupings)}
	}
	return resumeJob(a, user, "find groupings", fmt.Sprint(most, " ", scope.key()), (*Groupings).size, func(ctx context.Context, _ func(int, int)) (*Groupings, error) {
		first, err := scope.schedule(ctx)
		if err != nil {
			return nil, err
		}
		if why := scope.whyNoOrder(first); why != "" {
			return &Groupings{NoPlan: why}, nil
		}
		timed, cancel := sched.Within(ctx, SearchTime)
		defer cancel()
		others, err := planner.OtherPlans(timed, scope.Catalog, first, most-1, planner.GenerateOptions{})
		if err != nil {
			return nil, err
		}
		return &Groupings{Schedules: append([]plan.Schedule{*first}, others...), All: len(others) < most-1}, ctx.Err()
	})
}
