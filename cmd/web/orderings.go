package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

// The limits on a listing, which is built in memory.
const (
	mostListed  = 10_000_000 // courses, over all the orders
	mostSkipped = 10_000_000
)

type orderingsCommand struct {
	searchFlags
	List   uint32 `default:"1" placeholder:"N" help:"How many orders to list (1)."`
	Skip   uint32 `xor:"which" placeholder:"N" help:"How many orders to pass over first."`
	Random bool   `xor:"which" help:"List orders drawn at random."`
}

func (c *orderingsCommand) Help() string {
	return `It orders the whole catalog or, given a request, the courses of the best plan for it.

Examples:

  termwise orderings examples/catalog.csv --goal "CS 470" --list 5
  termwise orderings examples/catalog.csv --random`
}

func (c *orderingsCommand) Run(ctx context.Context, term *terminal) error {
	if c.Skip > mostSkipped {
		return fmt.Errorf("--skip %d is past the limit of 10,000,000", c.Skip)
	}
	if !c.Wishes.given() {
		cat, err := c.load(ctx, term)
		if err != nil {
			return err
		}
		return c.show(ctx, term, cat, nil)
	}
	cat, schedule, err := c.search(ctx, term)
	switch {
	case err != nil:
		return err
	case schedule.Status.HasPlan():
		return c.show(ctx, term, cat, &schedule)
	case c.JSON:
		err = printJSON(term, app.NoOrderings(&schedule))
	default:
		printSchedule(term, &schedule)
	}
	return cmp.Or(err, errNo)
}

func (c *orderingsCommand) show(ctx context.Context, term *terminal, cat *catalog.Catalog, schedule *plan.Schedule) error {
	done := term.busyWith("Counting the orders")
	o, err := app.OrderingsOf(ctx, cat, schedule)
	done()
	if err != nil {
		return err
	}
	listing := app.Listing{List: int(c.List), Skip: int(c.Skip), Random: c.Random}
	if listing.Size(o)*len(o.Steps) > mostListed {
		return fmt.Errorf("--list %d is past the limit of 10,000,000 courses in all: ask for %d or fewer", c.List, mostListed/len(o.Steps))
	}
	orders := listing.Orders(ctx, o)
	if c.JSON {
		err = printJSON(term, app.NewOrderingsReport(cat, o, orders))
	} else {
		c.print(term, cat, o, orders)
	}
	return cmp.Or(err, ctx.Err(), answer(len(o.LeftOut) == 0))
}

func (c *orderingsCommand) print(term *terminal, cat *catalog.Catalog, o *planner.Orderings, orders [][]planner.Step) {
	courses := counted(len(slices.Concat(o.Steps...)), "course")
	if o.Exact {
		term.line("Valid orders of ", courses, ": ", planner.CountWords(o.Count), ".")
	} else {
		term.line("Valid orders of ", courses, ": about ", planner.CountWords(o.Count),
			" (between ", planner.CountWords(o.Low), " and ", planner.CountWords(o.High), ", with 95% confidence).")
	}
	if len(o.LeftOut) > 0 {
		term.line("Left out, as no order reaches them: ", some(planner.CodesOf(cat, o.LeftOut), mostInLayer), ". ", planner.WhyLeftOut)
	}
	for i, order := range orders {
		steps := make([]string, len(order))
		for place, step := range order {
			steps[place] = strings.Join(planner.CodesOf(cat, step), " + ")
		}
		term.heading("Order ", strconv.Itoa(int(c.Skip)+i+1))
		term.line("  ", strings.Join(steps, " → "))
	}
}
