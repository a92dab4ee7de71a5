package app

import (
	"context"
	"errors"

	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// Plans lists the user's plans, the most recently changed first.
func (a *App) Plans(ctx context.Context, user *User) ([]store.Plan, error) {
	return a.store.Plans(ctx, user.Owner)
}

// SavePlan stores a result as a new plan of the user's, and returns its id.
func (a *App) SavePlan(ctx context.Context, user *User, resultID, name string) (string, error) {
	result, err := a.finishedResult(ctx, user, resultID)
	if err != nil {
		return "", err
	}
	if !result.HasPlan() {
		return "", &Error{Invalid, "There is no plan to save."}
	}
	if name, err = cleanName(name); err != nil {
		return "", err
	}
	if _, err := a.resultCatalog(ctx, user, result); err != nil {
		return "", err
	}
	return a.addPlan(ctx, user, store.Plan{Version: result.version, Name: name, Document: result.Document})
}

// SavedPlan is a stored plan, as it stands against its version of the catalog.
type SavedPlan struct {
	Stored store.Plan
	*PlanView
}

// Plan loads and evaluates a plan.
func (a *App) Plan(ctx context.Context, user *User, id string) (SavedPlan, error) {
	stored, err := a.storedPlan(ctx, user, id, View)
	if err != nil {
		return SavedPlan{}, err
	}
	snap, err := a.snapshotAt(ctx, stored.Version)
	if err != nil {
		return SavedPlan{}, err
	}
	view, err := a.viewPlan(ctx, snap, stored.Document)
	return SavedPlan{stored, view}, err
}

// PlanRequest is what a plan was asked to do.
func (a *App) PlanRequest(ctx context.Context, user *User, id string) (plan.Request, error) {
	stored, err := a.storedPlan(ctx, user, id, View)
	if err != nil {
		return plan.Request{}, err
	}
	return stored.Request, nil
}

func (a *App) storedPlan(ctx context.Context, user *User, id string, needs Access) (store.Plan, error) {
	saved, err := a.store.Plan(ctx, id)
	if err != nil {
		return saved, lookupError(err, "plan")
	}
	return saved, user.accessToPlan(saved).require(needs, "plan")
}

// changePlan stores a change to the revision of a plan that the user last saw.
func (a *App) changePlan(ctx context.Context, user *User, id string, revision int, change func(*store.Plan) error) error {
	saved, err := a.storedPlan(ctx, user, id, Edit)
	if err != nil {
		return err
	}
	if err := change(&saved); err != nil {
		return err
	}
	saved.Revision = revision
	if err = a.store.UpdatePlan(ctx, &saved); errors.Is(err, store.ErrStale) {
		return &Error{Conflict, "This plan was changed in another tab, so your change was not saved. Look at it as it is now, and try again."}
	}
	return err
}

// RenamePlan gives a plan another name.
func (a *App) RenamePlan(ctx context.Context, user *User, id string, revision int, name string) error {
	return a.changePlan(ctx, user, id, revision, func(saved *store.Plan) (err error) {
		saved.Name, err = cleanName(name)
		return err
	})
}

// DeletePlan removes a plan for good.
func (a *App) DeletePlan(ctx context.Context, user *User, id string) error {
	if _, err := a.storedPlan(ctx, user, id, Edit); err != nil {
		return err
	}
	return a.store.DeletePlan(ctx, user.Owner, id)
}
