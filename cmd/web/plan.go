package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// searchFlags are shared by the commands that look for the best plan.
type searchFlags struct {
	catalogFlags
	TimeLimit time.Duration `default:"5s" help:"How long to search before settling for the best plan so far."`
	Wishes    requestFlags  `embed:"" group:"Request"`
}

func (f *searchFlags) Validate() error {
	if f.TimeLimit <= 0 {
		return errors.New("--time-limit must be above zero, as in 5s")
	}
	return nil
}

func (f *searchFlags) search(ctx context.Context, term *terminal) (*catalog.Catalog, plan.Schedule, error) {
	request, err := f.Wishes.read(plan.Request{})
	if err != nil {
		return nil, plan.Schedule{}, err
	}
	cat, err := f.load(ctx, term)
	if err != nil {
		return nil, plan.Schedule{}, err
	}
	defer term.busyWith("Searching for up to " + f.TimeLimit.String() + "; Ctrl+C keeps the best plan so far")()
	schedule, err := app.BestPlan(ctx, cat, request, f.TimeLimit)
	return cat, schedule, err
}

type planCommand struct {
	searchFlags
	Explain bool  `help:"Say why the plan is no shorter and why each course is in it or, with no plan, what would give one."`
	Others  uint8 `placeholder:"N" help:"Also find up to this many other plans that are as short."`
}

func (c *planCommand) Help() string {
	return `With no goal and no program, the plan takes every course of the catalog.

Examples:

  termwise plan examples/catalog.csv --goal "CS 470" --completed "CS 101,MATH 110"
  termwise plan examples/catalog.csv --programs examples/programs.csv --program "Biology BS" --explain
  termwise plan examples/catalog.csv --programs examples/programs.csv --request examples/request.json --json`
}

func (c *planCommand) Run(ctx context.Context, term *terminal) error {
	cat, schedule, err := c.search(ctx, term)
	if err != nil {
		return err
	}
	report := app.PlanReport{Schedule: schedule}
	done := term.busyWith("Working out reasons and other plans")
	err = report.Extend(ctx, cat, app.Extras{TimeLimit: c.TimeLimit, Explain: c.Explain, Others: int(c.Others)})
	done()
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(term, report)
	} else {
		printPlanReport(term, &report)
	}
	return cmp.Or(err, answer(schedule.Status.HasPlan()))
}
