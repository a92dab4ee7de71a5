package app

import (
	"context"
	"errors"

	"termwise/internal/store"
)

// Plans lists the user's plans, the most recently changed first.
func (a *App) Plans(ctx context.Context, user *User) ([]store.Plan, error) {
	return a.store.Plans(ctx, user.Owner)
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
