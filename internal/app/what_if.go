package app

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
)

// WhatIf is a question about a plan, which a search answers with another plan.
type WhatIf struct {
	// suppose changes the draft, and gives the question a title.
	suppose Step
	aim     aim
}

type aim uint8

const (
	fewestChanges aim = iota
	shortest
	// noWorse is shortest, but content with the plan's own length and credits.
	noWorse
)

func asItIs(title string) Step { return func(*draft) (string, error) { return title, nil } }

// Repair asks for the valid plan with the fewest changes.
func Repair() WhatIf { return WhatIf{asItIs("Repair the plan"), fewestChanges} }

// PlanTheRest asks for the best plan that keeps what is pinned.
func PlanTheRest() WhatIf { return WhatIf{asItIs("Plan the rest"), shortest} }

// IfFailed supposes that all goes as planned up to the end of an entry's term, but for that course.
func IfFailed(entry int) WhatIf {
	return WhatIf{onCard(entry, func(d *draft, t *plan.Taking) (string, error) {
		if err := d.loosenFrom(0); err != nil {
			return "", err
		}
		return "If I fail " + t.Name(), d.finishThrough(t.Last, entry)
	}), noWorse}
}

// IfTermOff supposes that the student is away for a term.
func IfTermOff(term int) WhatIf {
	return WhatIf{onTerm(term, func(d *draft, name string) (string, error) {
		if err := d.loosenFrom(term); err != nil {
			return "", err
		}
		edits := []planner.Edit{{Kind: planner.EditCap, Term: term}}
		for i, entry := range d.Entries {
			if entry.Custom && entry.Term >= term {
				edits = append(edits, planner.Edit{Kind: planner.EditMove, Entry: i, Term: entry.Term + 1})
			}
		}
		return "If I take " + name + " off", d.apply(edits...)
	}), noWorse}
}

// IfPrograms supposes other majors and minors.
func IfPrograms(programs []string) WhatIf {
	return WhatIf{func(d *draft) (string, error) {
		if len(programs) == 0 {
			return "", &Error{Invalid, "Tick at least one program."}
		}
		var waived []string
		for _, requirement := range d.Case.Requirements {
			if requirement.Waived && slices.ContainsFunc(programs, func(name string) bool { return strings.EqualFold(name, requirement.Program) }) {
				waived = append(waived, requirement.Program+": "+requirement.Name)
			}
		}
		return "If I study " + plan.List(programs, "and"), d.adjust(func(r *plan.Request) {
			r.Programs, r.WaivedRequirements, r.Terms = programs, waived, 0
		})
	}, shortest}
}

// loosenFrom frees the plan's length, and its pins from a term on: they were set with another future in mind.
func (d *draft) loosenFrom(term int) error {
	if err := d.unpinTerms(term, catalog.MaxTerms); err != nil {
		return err
	}
	return d.adjust(func(r *plan.Request) { r.Terms = 0 })
}

// Scenario is the answer to a [WhatIf]. It is kept in memory, and changes nothing until it is taken up.
type Scenario struct {
	Title string
	// Of is the plan as it stood when the question was asked.
	Of store.Plan
	planner.Repaired
	// Supposes reports whether the question changed the request.
	Supposes bool
}

// HasPlan reports whether a plan was found.
func (p *Scenario) HasPlan() bool { return p.Status.HasPlan() }

func (p *Scenario) document() store.Document {
	return store.Document{Request: p.Draft.Request, Entries: p.Draft.Entries, Note: p.Of.Note}
}

func (p *Scenario) size() int {
	const perCourse = 1000
	return perCourse * (len(p.Of.Entries) + len(p.Draft.Entries) + len(p.Draft.Request.Completed))
}

// Suppose starts the search that answers a question about the revision of a plan that the user last saw.
func (a *App) Suppose(ctx context.Context, user *User, id string, revision int, question WhatIf) (*Job[*Scenario], error) {
	saved, err := a.planToChange(ctx, user, id, revision)
	if err != nil {
		return nil, err
	}
	snap, err := a.snapshotAt(ctx, saved.Version)
	if err != nil {
		return nil, err
	}
	d, err := newDraft(snap, saved.Document)
	if err != nil {
		return nil, err
	}
	title, err := question.suppose(d)
	if err != nil {
		return nil, err
	}
	var allowed plan.Totals
	if question.aim == noWorse {
		allowed = d.layout().Totals()
	}
	return startJob(a, user, "answer what if", (*Scenario).size, func(ctx context.Context, _ func(int, int)) (_ *Scenario, err error) {
		ctx, cancel := sched.Within(ctx, SearchTime)
		defer cancel()
		p := &Scenario{Title: title, Of: saved, Supposes: !reflect.DeepEqual(d.Request, saved.Request)}
		supposed, options := planner.Draft{Request: d.Request, Entries: d.Entries}, planner.GenerateOptions{Today: a.now()}
		if question.aim == fewestChanges {
			p.Repaired, err = planner.Repair(ctx, snap.Catalog, supposed, options)
		} else {
			p.Repaired, err = planner.Replan(ctx, snap.Catalog, supposed, allowed, options)
		}
		return p, err
	})
}

// Scenario finds the search that answers a question.
func (a *App) Scenario(user *User, id string) (*Job[*Scenario], error) {
	return findJob[*Job[*Scenario]](a, user, id)
}

func (a *App) openScenario(ctx context.Context, user *User, id string) (*Scenario, *Snapshot, error) {
	job, err := a.Scenario(user, id)
	if err != nil {
		return nil, nil, err
	}
	p, err := job.Result(ctx)
	if err != nil {
		return nil, nil, err
	}
	snap, err := a.snapshotAt(ctx, p.Of.Version)
	return p, snap, err
}

// CompareScenario sets a scenario beside the plan that it was asked of.
func (a *App) CompareScenario(ctx context.Context, user *User, id string) (Comparison, error) {
	p, snap, err := a.openScenario(ctx, user, id)
	if err != nil {
		return Comparison{}, err
	}
	before, err := a.viewPlan(ctx, snap, p.Of.Document)
	if err != nil {
		return Comparison{}, err
	}
	after, err := a.viewPlan(ctx, snap, p.document())
	if err != nil {
		return Comparison{}, err
	}
	return ComparePlans(before, after), nil
}

// TakeScenario stores a scenario as a new plan, or as the next step of the plan that it was asked of. It returns that plan's id.
func (a *App) TakeScenario(ctx context.Context, user *User, id string, asNew bool) (string, error) {
	p, _, err := a.openScenario(ctx, user, id)
	switch {
	case err != nil:
		return "", err
	case !p.HasPlan():
		return "", &Error{Invalid, "There is no plan to keep."}
	case asNew:
		return a.addNamedPlan(ctx, user, p.Of.Version, shortName(p.Title), p.document())
	}
	return p.Of.ID, a.changePlan(ctx, user, p.Of.ID, p.Of.Revision, func(saved *store.Plan) error {
		saved.Document, saved.Change = p.document(), p.Title
		return nil
	})
}

// RemedyScenario searches afresh with the request of a scenario that has no plan, for the changes that would give one.
func (a *App) RemedyScenario(ctx context.Context, user *User, id string) (*Job[*Result], error) {
	p, snap, err := a.openScenario(ctx, user, id)
	if err != nil {
		return nil, err
	}
	return a.Generate(user, snap, p.Draft.Request)
}
