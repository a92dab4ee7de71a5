package app

import (
	"cmp"
	"context"

	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// ReplacePlan puts a schedule in place of the revision of a plan that the user last saw, as one change that
// can be undone. A schedule with no request, name or note keeps the plan's.
func (a *App) ReplacePlan(ctx context.Context, user *User, id string, revision int, schedule plan.Schedule) error {
	return a.changePlan(ctx, user, id, revision, func(saved *store.Plan) error {
		snap, err := a.snapshotAt(ctx, saved.Version)
		if err != nil {
			return err
		}
		schedule.Request = cmp.Or(schedule.Request, &saved.Request)
		student, entries, err := openSchedule(snap, &schedule, a.now())
		if err != nil {
			return err
		}
		note, err := cleanNote(cmp.Or(schedule.Note, saved.Note))
		if err != nil {
			return err
		}
		saved.Document, saved.Change = store.Document{Request: student.Request, Entries: entries, Note: note}, "Replace the whole plan"
		saved.Name, err = cleanName(cmp.Or(schedule.Name, saved.Name))
		return err
	})
}
