package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// ImportPlan stores an exported schedule as a new plan, and returns its id. The name is for one that carries none.
func (a *App) ImportPlan(ctx context.Context, user *User, snap *Snapshot, name string, export []byte) (string, error) {
	// An export is indented, and so larger than what is stored of it.
	if len(export) > 2*store.MaxPlanSize {
		return "", store.ErrTooLarge
	}
	schedule, err := plan.ReadSchedule(export)
	if err != nil {
		return "", &Error{Invalid, "That is not an exported plan: " + err.Error()}
	}
	document, err := a.documentOf(snap, &schedule)
	if err != nil {
		return "", &Error{Invalid, "That plan does not fit " + snap.Info.Name + ": " + err.Error()}
	}
	if document.Proof, err = a.proveAgain(ctx, user, snap, document, schedule.Status); err != nil {
		return "", err
	}
	return a.addNamedPlan(ctx, user, snap.Version.ID, shortName(cmp.Or(strings.TrimSpace(schedule.Name), name)), document)
}

// ReplacePlan puts a schedule in place of the revision of a plan that the user last saw, as one change that
// can be undone. A schedule with no request, name or note keeps the plan's.
func (a *App) ReplacePlan(ctx context.Context, user *User, id string, revision int, schedule plan.Schedule, hasNote bool) error {
	return a.changePlan(ctx, user, id, revision, func(saved *store.Plan) error {
		snap, err := a.snapshotAt(ctx, saved.Version)
		if err != nil {
			return err
		}
		if saved.Name, err = cleanName(cmp.Or(schedule.Name, saved.Name)); err != nil {
			return err
		}
		if schedule.Request = cmp.Or(schedule.Request, &saved.Request); !hasNote {
			schedule.Note = cmp.Or(schedule.Note, saved.Note)
		}
		if saved.Document, err = a.documentOf(snap, &schedule); err != nil {
			return err
		}
		saved.Change = "Replace the whole plan"
		saved.Proof, err = a.proveAgain(ctx, user, snap, saved.Document, schedule.Status)
		return err
	})
}

func (a *App) documentOf(snap *Snapshot, schedule *plan.Schedule) (store.Document, error) {
	student, entries, err := openSchedule(snap, schedule, a.now())
	if err != nil {
		return store.Document{}, err
	}
	note, err := cleanNote(schedule.Note)
	return store.Document{Request: student.Request, Entries: entries, Note: note}, err
}

// openSchedule is [plan.Open], with only the schedule's free courses left to be shown as slots.
func openSchedule(snap *Snapshot, schedule *plan.Schedule, today time.Time) (*plan.Case, []plan.Entry, error) {
	student, entries, err := plan.Open(snap.Catalog, schedule, nil, today)
	free := schedule.FreeCodes()
	for i := range entries {
		entries[i].Chosen = !free[entries[i].Code]
	}
	return student, entries, err
}

// proveAgain tests a file's claim that its plan is the best, since anyone can write that.
// The proof is nil unless the plan is valid, and as good as one that a fresh search proves best.
func (a *App) proveAgain(ctx context.Context, user *User, snap *Snapshot, document store.Document, claim plan.Status) (*store.Proof, error) {
	request := document.Request
	if claim != plan.Optimal || request.Goal == "" && len(request.Programs) == 0 ||
		slices.ContainsFunc(document.Entries, func(e plan.Entry) bool { return e.Custom }) {
		return nil, nil
	}
	view, err := a.viewPlan(ctx, snap, document)
	if err != nil || !view.Valid || len(view.Unchecked) > 0 {
		return nil, err
	}
	return runJob(ctx, a, user, "prove plan", func(ctx context.Context) (*store.Proof, error) {
		best, err := BestPlan(ctx, snap.Catalog, request, SearchTime)
		schedule, measures := view.Schedule, view.Layout.Case.Minimize
		if err != nil || best.Status != plan.Optimal || !slices.Equal(best.Totals.In(measures), schedule.Totals.In(measures)) {
			return nil, err
		}
		schedule.Status, schedule.Bounds, schedule.SolveMS = best.Status, best.Bounds, best.SolveMS
		result, err := explained(ctx, snap, &Result{}, schedule, planner.GenerateOptions{Today: a.now()})
		if err != nil {
			return nil, err
		}
		return result.Proof, nil
	})
}
