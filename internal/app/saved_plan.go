package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// Plans lists the user's plans, the most recently changed first.
func (a *App) Plans(ctx context.Context, user *User) ([]store.Plan, error) {
	return a.store.Plans(ctx, user.Owner)
}

// PlanNames is [App.Plans] for a menu.
func (a *App) PlanNames(ctx context.Context, user *User) ([]store.PlanName, error) {
	if user.Owner == 0 {
		return nil, nil
	}
	return a.store.PlanNames(ctx, user.Owner)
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
	if _, err := a.resultCatalog(ctx, user, result); err != nil {
		return "", err
	}
	return a.addNamedPlan(ctx, user, result.version, name, result.Document)
}

// StartPlan stores a plan with no courses yet, in a catalog that the user has loaded, and returns its id.
func (a *App) StartPlan(ctx context.Context, user *User, snap *Snapshot, name string, request plan.Request) (string, error) {
	student, err := plan.NewDraftCase(snap.Catalog, request, a.now())
	if err != nil {
		return "", err
	}
	return a.addNamedPlan(ctx, user, snap.Version.ID, name, store.Document{Request: student.Request})
}

func (a *App) addNamedPlan(ctx context.Context, user *User, version store.VersionID, name string, document store.Document) (string, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	return a.addPlan(ctx, user, store.Plan{Version: version, Name: name, Document: document})
}

// SavedPlan is a stored plan, as it stands against its version of the catalog.
type SavedPlan struct {
	Stored store.Plan
	*PlanView
	// Newer is the number of a later version that the user could move the plan to, or 0.
	Newer int
}

// Export is the plan's schedule, with all that [App.ImportPlan] needs to restore it.
func (p SavedPlan) Export() *plan.Schedule {
	schedule := p.Schedule
	schedule.Name, schedule.Note = p.Stored.Name, p.Stored.Note
	return &schedule
}

// PlanRequest is what a plan was asked to do.
func (a *App) PlanRequest(ctx context.Context, user *User, id string) (plan.Request, error) {
	stored, err := a.store.PlanWithout(ctx, id, store.AllButRequest)
	if err = planAccess(user, stored, View, err); err != nil {
		return plan.Request{}, err
	}
	return stored.Request, nil
}

func (a *App) storedPlan(ctx context.Context, user *User, id string, needs Access) (store.Plan, error) {
	saved, err := a.store.Plan(ctx, id)
	return saved, planAccess(user, saved, needs, err)
}

// planAccess refuses a plan whose lookup failed, or that is not the user's to use.
func planAccess(user *User, found store.Plan, needs Access, lookup error) error {
	if lookup != nil {
		return lookupError(lookup, "plan")
	}
	return user.accessToPlan(found).require(needs, "plan")
}

// changePlan stores a change to the revision of a plan that the user last saw.
func (a *App) changePlan(ctx context.Context, user *User, id string, revision int, change func(*store.Plan) error) error {
	saved, err := a.planToChange(ctx, user, id, revision)
	if err != nil {
		return err
	}
	if err := change(&saved); err != nil {
		return err
	}
	return a.staleError(ctx, id, revision, a.store.UpdatePlan(ctx, &saved))
}

func (a *App) planToChange(ctx context.Context, user *User, id string, revision int) (store.Plan, error) {
	saved, err := a.storedPlan(ctx, user, id, Edit)
	if err == nil && saved.Revision != revision {
		err = a.staleError(ctx, id, revision, store.ErrStale)
	}
	return saved, err
}

// staleError explains [store.ErrStale] by what has been done since the revision. Any other error it passes on.
func (a *App) staleError(ctx context.Context, id string, revision int, err error) error {
	const mostNamed = 3
	if !errors.Is(err, store.ErrStale) {
		return err
	}
	steps, err := a.store.StepsSince(ctx, id, revision)
	if err != nil {
		return err
	}
	var changes []string
	for _, step := range steps[max(len(steps)-mostNamed, 0):] {
		if step.Stack == store.Redo {
			changes = append(changes, "undo “"+step.Label+"”")
		} else {
			changes = append(changes, "“"+step.Label+"”")
		}
	}
	if earlier := len(steps) - mostNamed; earlier > 0 {
		changes[0] = plan.Count(earlier, "change") + ", then " + changes[0]
	}
	var what string
	if len(changes) > 0 {
		what = " (" + strings.Join(changes, ", then ") + ")"
	}
	return &Error{Conflict, fmt.Sprintf("This plan was changed in another tab%s, so your change was not saved. Look at it as it is now, and try again.", what)}
}

// RestorePlan undoes or redoes a plan's last change.
func (a *App) RestorePlan(ctx context.Context, user *User, id string, revision int, from store.Stack) error {
	saved, err := a.planToChange(ctx, user, id, revision)
	if err != nil {
		return err
	}
	if err = a.store.RestorePlan(ctx, &saved, from); errors.Is(err, store.ErrNotFound) {
		return &Error{Invalid, "There is nothing to " + string(from) + "."}
	}
	return a.staleError(ctx, id, revision, err)
}

// CopyPlan stores a plan again under a new id, which it returns.
func (a *App) CopyPlan(ctx context.Context, user *User, id string) (string, error) {
	saved, err := a.storedPlan(ctx, user, id, View)
	if err != nil {
		return "", err
	}
	return a.addNamedPlan(ctx, user, saved.Version, shortName("Copy of "+saved.Name), saved.Document)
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
