package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
)

// The bounds on the work of finding an edit's effects.
const (
	effectTime       = 20 * time.Second // on programs, and again on plans
	mostPlansChecked = 2000
)

// Effects are what an edit would do to programs and to saved plans.
type Effects struct {
	Programs []ProgramEffect
	// UncheckedPrograms are those for which time ran out.
	UncheckedPrograms []string

	// Plans counts everyone's plans on the catalog, and UncheckedPlans those of them for which time ran out.
	Plans, UncheckedPlans int
	// Broken are the editor's own plans that would have new problems. Other people's are only counted.
	Broken       []BrokenPlan
	BrokenOthers int
}

// ProgramEffect is an outlook that an edit changes. Before has no Status where the program is new.
type ProgramEffect struct {
	Program       string
	Before, After Outlook
}

// BrokenPlan is a plan with the problems that it would gain.
type BrokenPlan struct {
	ID, Name string
	Problems []string
}

// bearsOnPlanning reports whether a course's change is in more than its words.
func (c Change) bearsOnPlanning() bool {
	return c.Kind != Changed || slices.ContainsFunc(c.Fields, func(f FieldChange) bool { return !slices.Contains([]string{"title", "description", "wording"}, f.Name) })
}

func (d Difference) bearsOnEveryProgram() bool {
	return len(d.Settings) > 0 || slices.ContainsFunc(d.Courses, Change.bearsOnPlanning)
}

func (d Difference) bearsOnPlans() bool { return len(d.Programs) > 0 || d.bearsOnEveryProgram() }

func (a *App) findProgramEffects(ctx context.Context, base *Snapshot, p *Proposal, report func(done, total int)) error {
	timed, cancel := sched.Within(ctx, effectTime)
	defer cancel()
	programs, everyOne := p.After.Catalog.Programs, p.Difference.bearsOnEveryProgram()
	for i, program := range programs {
		if report(i, len(programs)); !everyOne && len(changesTo(p.Difference.Programs, program.Name)) == 0 {
			continue
		}
		for _, start := range a.starts(p.After.Catalog.Settings) {
			effect, err := programEffect(timed, base.Checked, p.After, program.Name, start)
			if err != nil && timed.Err() != nil || err == nil && !effect.certain() {
				p.UncheckedPrograms = append(p.UncheckedPrograms, program.Name)
				break
			} else if err != nil {
				return err
			}
			if before, after := effect.Before, effect.After; before.Status == "" || before.Terms != after.Terms || before.Assumptions != after.Assumptions {
				p.Programs = append(p.Programs, effect)
			}
		}
	}
	report(0, 0)
	return nil
}

func programEffect(ctx context.Context, before, after *Checked, program string, start catalog.Term) (effect ProgramEffect, err error) {
	if err := ctx.Err(); err != nil {
		return effect, err
	}
	effect.Program = program
	if was, ok := before.Catalog.Program(program); ok {
		if effect.Before, err = before.outlook(ctx, was.Name, start); err != nil {
			return effect, err
		}
	}
	effect.After, err = after.outlook(ctx, program, start)
	return effect, err
}

// certain reports whether both outlooks are proven.
func (e ProgramEffect) certain() bool {
	unproven := []plan.Status{plan.Feasible, plan.Unknown}
	return !slices.Contains(unproven, e.Before.Status) && !slices.Contains(unproven, e.After.Status)
}

// findPlanEffects judges each plan as it would be on the newest version, and then on the proposed one.
func (a *App) findPlanEffects(ctx context.Context, editor store.OwnerID, base *Snapshot, p *Proposal) error {
	timed, cancel := sched.Within(ctx, effectTime)
	defer cancel()
	ctx = context.WithoutCancel(ctx) // stopping leaves the rest unchecked, as running out of time does
	ids, total, err := a.store.PlansOn(ctx, base.Info.ID, mostPlansChecked)
	if err != nil {
		return err
	}
	p.Plans, p.UncheckedPlans = total, total
	for i := 0; i < len(ids) && timed.Err() == nil; i++ {
		saved, err := a.store.Plan(ctx, ids[i])
		if errors.Is(err, store.ErrNotFound) {
			p.Plans, p.UncheckedPlans = p.Plans-1, p.UncheckedPlans-1
			continue
		} else if err != nil {
			return err
		}
		own, err := a.snapshotAt(ctx, saved.Version)
		if err != nil {
			return err
		}
		before, after := a.carry(timed, saved.Document, own.Catalog, base.Catalog), a.carry(timed, saved.Document, own.Catalog, p.After.Catalog)
		if before.Unchecked || after.Unchecked {
			continue
		}
		p.UncheckedPlans--
		if gained := without(after.troubles(), before.troubles()); len(gained) > 0 && saved.Owner == editor {
			p.Broken = append(p.Broken, BrokenPlan{saved.ID, saved.Name, gained})
		} else if len(gained) > 0 {
			p.BrokenOthers++
		}
	}
	return nil
}

// without lists the sentences that others lacks.
func without(sentences, others []string) []string {
	known := make(map[string]bool, len(others))
	for _, sentence := range others {
		known[sentence] = true
	}
	return slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool { return known[sentence] })
}
