package app

import (
	"context"

	"termwise/internal/store"
)

// planRevision names a state of a plan that never changes.
type planRevision struct {
	id       string
	revision int
}

// Plan loads and evaluates a plan. Requests share a revision's document and view, so nothing may modify them.
func (a *App) Plan(ctx context.Context, user *User, id string) (SavedPlan, error) {
	stored, err := a.store.PlanWithout(ctx, id, store.WholeDocument)
	if err = planAccess(user, stored, View, err); err != nil {
		return SavedPlan{}, err
	}
	known, seen := a.views.get(planRevision{id, stored.Revision})
	if stored.Document = known.Stored.Document; !seen {
		if stored, err = a.storedPlan(ctx, user, id, View); err != nil {
			return SavedPlan{}, err
		}
	}
	newest, err := a.store.Catalog(ctx, stored.CatalogID)
	if err != nil {
		return SavedPlan{}, lookupError(err, "catalog")
	}
	saved := SavedPlan{Stored: stored}
	var snap *Snapshot
	if newest.Version.ID == stored.Version {
		snap, err = a.snapshot(ctx, newest)
	} else if snap, err = a.snapshotAt(ctx, stored.Version); user.AccessTo(newest) >= View && user.accessToPlan(stored) >= Edit {
		saved.Newer = newest.Version.Number
	}
	if err != nil {
		return SavedPlan{}, err
	}
	if seen && known.Snapshot.Checked == snap.Checked {
		saved.PlanView = new(*known.PlanView)
		saved.Snapshot = snap // the catalog's name and audience may have changed
		return saved, nil
	}
	if saved.PlanView, err = a.viewPlan(ctx, snap, stored.Document); err == nil && len(saved.Unchecked) == 0 {
		// A view also comes to hold the options of the courses that are tried on it.
		const perEntry, perCourse = 4 << 10, 100
		a.views.put(planRevision{id, stored.Revision}, saved, perEntry*(4+len(stored.Entries)+len(stored.Request.Completed))+perCourse*len(snap.Catalog.Courses))
	}
	return saved, err
}
