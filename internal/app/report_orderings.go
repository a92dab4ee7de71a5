package app

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

// mostWalked bounds the courses, over all the orders listed and skipped, that the server goes through for one answer.
const mostWalked = 1_000_000

// OrderingsReport is the form that is printed as JSON. Counts are text, as they outgrow every number type.
type OrderingsReport struct {
	Count     string         `json:"count"`
	Exact     bool           `json:"exact"`
	Interval  []string       `json:"interval,omitempty"`
	Orderings [][]string     `json:"orderings"`
	Together  [][]string     `json:"together"`
	LeftOut   []string       `json:"left_out"`
	Status    plan.Status    `json:"status,omitempty"`
	Conflict  *plan.Conflict `json:"conflict,omitempty"`
}

// Listing chooses the orders to list.
type Listing struct {
	List, Skip int
	Random     bool
}

// Size is how many orders it lists at most.
func (l Listing) Size(o *planner.Orderings) int {
	if !l.Random && o.Exact && o.Count.IsInt64() {
		return min(l.List, int(o.Count.Int64()))
	}
	return l.List
}

// Orders lists them, or those so far where the context ends.
func (l Listing) Orders(ctx context.Context, o *planner.Orderings) (orders [][]planner.Step) {
	if !l.Random {
		return o.Page(l.Skip, l.Size(o))
	}
	random := rand.New(rand.NewPCG(rand.Uint64(), 0))
	for len(orders) < l.List && ctx.Err() == nil {
		orders = append(orders, o.Random(random))
	}
	return orders
}

// NewOrderingsReport reports a count, with some of its orders.
func NewOrderingsReport(cat *catalog.Catalog, o *planner.Orderings, orders [][]planner.Step) OrderingsReport {
	r := OrderingsReport{
		Count: o.Count.String(), Exact: o.Exact,
		Orderings: make([][]string, len(orders)), Together: [][]string{}, LeftOut: planner.CodesOf(cat, o.LeftOut),
	}
	if !o.Exact {
		r.Interval = []string{o.Low.String(), o.High.String()}
	}
	for i, order := range orders {
		r.Orderings[i] = planner.CodesOf(cat, slices.Concat(order...))
	}
	for _, step := range o.Steps {
		if len(step) > 1 {
			r.Together = append(r.Together, planner.CodesOf(cat, step))
		}
	}
	return r
}

// NoOrderings reports a search that found no plan to order.
func NoOrderings(schedule *plan.Schedule) OrderingsReport {
	return OrderingsReport{
		Count: "0", Exact: schedule.Status == plan.Infeasible, Orderings: [][]string{}, Together: [][]string{}, LeftOut: []string{},
		Status: schedule.Status, Conflict: schedule.Conflict,
	}
}

// ReportOrderings orders the courses of the best plan for a request or, where that is nil, all of a catalog that the user has loaded.
func (a *App) ReportOrderings(ctx context.Context, user *User, snap *Snapshot, request *plan.Request, limit time.Duration, listing Listing) (OrderingsReport, error) {
	if listing.Random && listing.Skip > 0 {
		return OrderingsReport{}, &Error{Invalid, "Orders that are drawn at random have none to skip."}
	}
	return runJob(ctx, a, user, "orderings", func(ctx context.Context) (OrderingsReport, error) {
		var schedule *plan.Schedule
		if request != nil {
			best, err := BestPlan(ctx, snap.Catalog, *request, limit)
			if err != nil || !best.Status.HasPlan() {
				return NoOrderings(&best), err
			}
			schedule = &best
		}
		o, err := OrderingsOf(ctx, snap.Catalog, schedule)
		if err != nil {
			return OrderingsReport{}, err
		}
		if most := mostWalked / max(len(o.Steps), 1); listing.Skip+listing.Size(o) > most {
			return OrderingsReport{}, &Error{Invalid, fmt.Sprintf("With this many courses, list and skip may add up to %d at most.", most)}
		}
		return NewOrderingsReport(snap.Catalog, o, listing.Orders(ctx, o)), ctx.Err()
	})
}
