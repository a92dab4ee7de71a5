package main

import (
	"cmp"
	"context"
	"errors"

	"termwise/internal/app"
	"termwise/internal/planner"
	"termwise/internal/planner/draw"
)

type graphCommand struct {
	searchFlags
	Course  string `xor:"part" placeholder:"CODE" help:"Draw what this course needs and unlocks."`
	Subject string `xor:"part" placeholder:"NAME" help:"Draw this subject, such as CS."`
	Of      string `xor:"part" placeholder:"PROGRAM" help:"Draw every course that this program offers."`
	Format  string `enum:"svg,dot" default:"svg" help:"svg, or dot for Graphviz."`
}

func (c *graphCommand) Help() string {
	return `It draws the catalog, a part of it or, given a request, the best plan with its terms as columns.

Examples:

  termwise graph examples/catalog.csv --subject CS > cs.svg
  termwise graph examples/catalog.csv --programs examples/programs.csv --request examples/request.json > plan.svg`
}

func (c *graphCommand) Run(ctx context.Context, term *terminal) error {
	diagram, err := c.diagram(ctx, term)
	if err != nil {
		return err
	}
	if diagram.Omitted > 0 {
		term.complain("Left out to keep the picture readable: " + counted(diagram.Omitted, "course") + ".")
	}
	switch {
	case c.JSON:
		return printJSON(term, diagram)
	case c.Format == "dot":
		return diagram.WriteDOT(term.out)
	}
	return diagram.WriteSVG(term.out)
}

func (c *graphCommand) diagram(ctx context.Context, term *terminal) (*draw.Diagram, error) {
	if !c.Wishes.given() {
		cat, err := c.load(ctx, term)
		if err != nil {
			return nil, err
		}
		return app.DrawCatalog(cat, planner.Check(cat), app.GraphPart{Course: c.Course, Subject: c.Subject, Program: c.Of})
	}
	if cmp.Or(c.Course, c.Subject, c.Of) != "" {
		return nil, errors.New("a request draws its plan, so it cannot go with --course, --subject or --of")
	}
	cat, schedule, err := c.search(ctx, term)
	if err != nil {
		return nil, err
	}
	if !schedule.Status.HasPlan() {
		term.complain(noPlanInWords(&schedule))
		return nil, errNo
	}
	return app.DrawSchedule(cat, &schedule)
}
