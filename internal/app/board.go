package app

import (
	"context"
	"maps"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// Fixes finds the fixes for some of a plan's problems, given and keyed by their places in its list.
func (a *App) Fixes(ctx context.Context, view *PlanView, problems []int) (map[int][]planner.Fix, error) {
	if len(problems) == 0 {
		return map[int][]planner.Fix{}, nil
	}
	return promptly(ctx, a, "find fixes", func(ctx context.Context) (map[int][]planner.Fix, error) {
		ctx, cancel := sched.Within(ctx, evaluationTime)
		defer cancel()
		fixes := map[int][]planner.Fix{}
		for _, at := range problems {
			fixes[at] = planner.Fixes(ctx, view.Layout, view.Problems[at])
		}
		return fixes, nil
	})
}

// Fit is how a card would fare in a term.
type Fit string

// The fits.
const (
	Fits  Fit = "fits"
	Full  Fit = "full" // it would fit, if the term had room
	Unfit Fit = "unfit"
)

func fitsOf(l *plan.Layout, entry int) ([]Fit, error) {
	roomy := l.Case.Request
	roomy.MaxCredits, roomy.MaxCourses, roomy.TermCredits = new(credit.Max), 0, maps.Clone(roomy.TermCredits)
	for name, most := range roomy.TermCredits {
		if most > 0 {
			roomy.TermCredits[name] = credit.Max
		}
	}
	student, err := plan.NewDraftCase(l.Case.Catalog, roomy, time.Time{}) // a case's request has its start
	if err != nil {
		return nil, err
	}
	asItIs, withRoom := planner.Fits(l, entry), planner.Fits(student.Lay(l.Entries()), entry)
	fits := slices.Repeat([]Fit{Unfit}, len(asItIs))
	for term := range fits {
		if asItIs[term] {
			fits[term] = Fits
		} else if withRoom[term] {
			fits[term] = Full
		}
	}
	return fits, nil
}

// Lifted is what the board shows while a card is picked up.
type Lifted struct {
	// Fits says, by term, how the card would fare there.
	Fits []Fit `json:"fits"`
	// Needs are the entries that its requisites name, and Unlocks those whose requisites name it.
	Needs   []int `json:"needs"`
	Unlocks []int `json:"unlocks"`
}

// Lift picks up one entry of a plan that the user has loaded.
func (a *App) Lift(ctx context.Context, view *PlanView, entry int) (Lifted, error) {
	l := view.Layout
	if entry < 0 || entry >= len(l.Takings) {
		return Lifted{}, errNoCard
	}
	return promptly(ctx, a, "lift card", func(context.Context) (Lifted, error) {
		fits, err := fitsOf(l, entry)
		lifted, id := Lifted{fits, []int{}, []int{}}, l.Takings[entry].Course
		if err != nil || id == catalog.None {
			return lifted, err
		}
		needs, unlocks := planner.Requisites(l.Case.Catalog, id), view.Snapshot.Report.Unlocks(id)
		for i, t := range l.Takings {
			if slices.Contains(needs, t.Course) {
				lifted.Needs = append(lifted.Needs, i)
			} else if slices.Contains(unlocks, t.Course) {
				lifted.Unlocks = append(lifted.Unlocks, i)
			}
		}
		return lifted, nil
	})
}

// Card is all that is known of one entry of a plan.
type Card struct {
	Lifted
	Why string
	// Instead are courses that could take its place.
	Instead []catalog.ID
	// PutOff are the moves that let it wait longest with no later finish, its own first, or nil.
	PutOff []planner.Edit
}

// Card describes one entry of a plan that the user has loaded.
func (a *App) Card(ctx context.Context, view *PlanView, entry int) (Card, error) {
	lifted, err := a.Lift(ctx, view, entry)
	if err != nil {
		return Card{}, err
	}
	return promptly(ctx, a, "describe card", func(ctx context.Context) (Card, error) {
		ctx, cancel := sched.Within(ctx, insteadTime)
		defer cancel()
		l := view.Layout
		putOff := planner.PutOff(ctx, l, entry)
		return Card{lifted, planner.Why(l, &l.Takings[entry], l.Uses(view.Claims)[entry]), planner.Alternatives(ctx, l, entry), putOff}, nil
	})
}

// Wanted lists courses that would help with what a plan still lacks, taking from each gap in turn.
func (v *PlanView) Wanted() []catalog.ID {
	const fromEach = 10
	var gaps [][]catalog.ID
	for _, problem := range v.Problems {
		switch counted := v.Layout.CountedInAll(); problem.Kind {
		case plan.Unmet:
			counted = v.Layout.CountedFor(v.Claims[problem.Other])
			fallthrough
		case plan.Requisite, plan.UnmetGoal:
			gaps = append(gaps, v.Layout.Fillers(problem.Need.Lacking(counted), fromEach))
		}
	}
	var wanted []catalog.ID
	for nth := range fromEach {
		for _, gap := range gaps {
			if nth < len(gap) {
				wanted = append(wanted, gap[nth])
			}
		}
	}
	return plan.Distinct(wanted)
}

// SpareSeasons are those in which a student could add a term: summer, and any that the catalog names.
func (v *PlanView) SpareSeasons() []catalog.Season {
	seasons := slices.Concat(v.Snapshot.index().Seasons, v.Snapshot.Catalog.Settings.Seasons, []catalog.Season{catalog.Summer})
	slices.Sort(seasons)
	return slices.DeleteFunc(slices.Compact(seasons), func(s catalog.Season) bool { return slices.Contains(v.Layout.Case.Calendar.Seasons, s) })
}
