package app

import (
	"context"
	"fmt"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// outlookTime bounds the search for one program from one season.
const outlookTime = 2 * time.Second

// Outlook is how soon a student who has taken nothing can finish a program, within the usual load.
type Outlook struct {
	Start catalog.Term
	// Terms is the length of the best plan found, and AtLeast the fewest that any could have.
	Terms, AtLeast int
	// Assumptions counts the plan's courses whose requisites rest on something that cannot be checked.
	Assumptions int
	Status      plan.Status
	// NoPlan says why there is no plan, where there is none.
	NoPlan string
}

// ProgramHealth has a program's outlook from each season of study.
type ProgramHealth struct {
	Program string
	Starts  []Outlook
}

type outlookKey struct {
	program string
	start   catalog.Term
}

// starts lists, in order, the next term to begin in each season of study.
func (a *App) starts(settings catalog.Settings) []catalog.Term {
	terms := []catalog.Term{plan.NextToBegin(a.now(), settings.Seasons)}
	for len(terms) < len(settings.Seasons) {
		terms = append(terms, terms[len(terms)-1].Next(settings.Seasons))
	}
	return terms
}

func (c *Checked) outlook(ctx context.Context, program string, start catalog.Term) (Outlook, error) {
	key := outlookKey{program, start}
	if known, ok := c.outlooks.Load(key); ok {
		return known.(Outlook), nil
	}
	request := plan.Request{Programs: []string{program}, Start: start.String(), Minimize: []plan.Measure{plan.Assumptions, plan.Terms}}
	schedule, err := BestPlan(ctx, c.Catalog, request, outlookTime)
	if err != nil {
		return Outlook{}, err
	}
	if err := ctx.Err(); err != nil {
		return Outlook{}, err
	}
	outlook := Outlook{start, schedule.Totals.Terms, schedule.Bounds.Terms, schedule.Totals.Assumptions, schedule.Status, whyNoPlan(&schedule)}
	if schedule.Status == plan.Optimal || schedule.Status == plan.Infeasible {
		c.outlooks.Store(key, outlook)
	}
	return outlook, nil
}

// Health works out the outlooks of some programs of a catalog that the user has loaded.
func (a *App) Health(user *User, snap *Snapshot, programs []catalog.Program) (*Job[[]ProgramHealth], error) {
	health := make([]ProgramHealth, len(programs))
	for i, program := range programs {
		health[i].Program = program.Name
	}
	return resumeJob(a, user, "check programs", fmt.Sprint(snap.Version.ID, health), nil, func(ctx context.Context, report func(done, total int)) ([]ProgramHealth, error) {
		for i := range health {
			report(i, len(health))
			for _, start := range a.starts(snap.Catalog.Settings) {
				outlook, err := snap.outlook(ctx, health[i].Program, start)
				if err != nil {
					return nil, err
				}
				health[i].Starts = append(health[i].Starts, outlook)
			}
		}
		return health, nil
	})
}
