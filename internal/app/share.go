package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"termwise/internal/store"
)

const maxShares = 20

var errNoShare = &Error{NotFound, "This link does not lead to a plan. Its owner may have revoked it: ask them for another."}

// Thread is a link to a plan, with what was said under it. Holders of one link never see another's.
type Thread struct {
	store.Share
	Comments []store.Comment
}

// Shares lists the links to one of the user's plans.
func (a *App) Shares(ctx context.Context, user *User, planID string) ([]Thread, error) {
	if _, err := a.storedPlan(ctx, user, planID, Edit); err != nil {
		return nil, err
	}
	shares, err := a.store.Shares(ctx, planID)
	if err != nil {
		return nil, err
	}
	threads := make([]Thread, len(shares))
	for i, share := range shares {
		threads[i].Share = share
		if threads[i].Comments, err = a.store.Comments(ctx, share.ID); err != nil {
			return nil, err
		}
	}
	return threads, nil
}

// AddShare makes a link to one of the user's plans, and returns its id.
func (a *App) AddShare(ctx context.Context, user *User, share store.Share) (string, error) {
	threads, err := a.Shares(ctx, user, share.PlanID)
	if err != nil {
		return "", err
	}
	if len(threads) >= maxShares {
		return "", &Error{Conflict, fmt.Sprintf("A plan can have %d links. Revoke or remove one first.", maxShares)}
	}
	if share.Label, err = cleanName(cmp.Or(strings.TrimSpace(share.Label), fmt.Sprint("Link ", len(threads)+1))); err != nil {
		return "", err
	}
	return a.store.AddShare(ctx, share)
}

// RevokeShare ends a link to one of the user's plans. What was said under it is kept, unless that is to go too.
func (a *App) RevokeShare(ctx context.Context, user *User, planID, id string, withComments bool) error {
	if _, err := a.storedPlan(ctx, user, planID, Edit); err != nil {
		return err
	}
	return lookupError(a.store.RevokeShare(ctx, planID, id, withComments), "link")
}

// opened is a plan as a link shows it.
type opened struct {
	share store.Share
	owner store.Person
	snap  *Snapshot
	// plan has nothing left in it that the link does not show.
	plan         store.Plan
	gradesHidden bool
}

// openShare is the only way from a link to its plan, so no output can hold what is removed here.
func (a *App) openShare(ctx context.Context, id string) (o opened, err error) {
	defer func() {
		if errors.Is(err, store.ErrNotFound) {
			err = errNoShare
		}
	}()
	if o.share, err = a.store.LiveShare(ctx, id); err != nil {
		return o, err
	}
	stored, err := a.store.Plan(ctx, o.share.PlanID)
	if err != nil {
		return o, err
	}
	if o.owner, err = a.store.Person(ctx, stored.Owner); err != nil {
		return o, err
	}
	if o.owner.Suspended {
		return o, errNoShare
	}
	if o.snap, err = a.snapshotAt(ctx, stored.Version); err != nil {
		return o, err
	}
	o.plan = store.Plan{Name: stored.Name, Revision: stored.Revision, Written: stored.Written, Document: stored.Document}
	if !o.share.Grades {
		o.plan.Document = withoutGrades(o.snap.Catalog, stored.Document)
		o.gradesHidden = len(o.plan.Request.Completed) > 0
	}
	return o, nil
}

// SharedPlan is a plan for whoever holds a link to it. Its Stored has no id.
type SharedPlan struct {
	SavedPlan
	Thread
	Owner store.OwnerID
	// OwnerName is set on a link to advise, where the owner has an account.
	OwnerName string
	// Working is the user's newest copy to suggest changes from, if any.
	Working string
}

// SharedPlan loads and evaluates the plan that a link leads to.
func (a *App) SharedPlan(ctx context.Context, user *User, shareID string) (SharedPlan, error) {
	o, err := a.openShare(ctx, shareID)
	if err != nil {
		return SharedPlan{}, err
	}
	view, err := a.viewPlan(ctx, o.snap, o.plan.Document)
	if err != nil {
		return SharedPlan{}, err
	}
	view.GradesHidden = o.gradesHidden
	shared := SharedPlan{SavedPlan: SavedPlan{Stored: o.plan, PlanView: view}, Owner: o.owner.Owner}
	shared.Share = store.Share{ID: shareID, Advise: o.share.Advise, Grades: o.share.Grades}
	if !o.share.Advise {
		return shared, nil
	}
	shared.OwnerName = o.owner.Name
	if shared.Comments, err = a.store.Comments(ctx, shareID); err != nil {
		return SharedPlan{}, err
	}
	copies, err := a.store.WorkingCopies(ctx, shareID, user.Owner)
	if len(copies) > 0 {
		shared.Working = copies[0].PlanID
	}
	return shared, err
}

// CopySharedPlan stores what a link shows as a new plan of the user's, and returns its id.
// A working copy, which needs a link to advise, can later be sent back as a suggestion.
func (a *App) CopySharedPlan(ctx context.Context, user *User, shareID string, working bool) (string, error) {
	o, err := a.openShare(ctx, shareID)
	if err != nil {
		return "", err
	}
	name := "Copy of " + o.plan.Name
	if working {
		if !o.share.Advise {
			return "", errViewOnly
		}
		name = "Suggestion for " + o.plan.Name
	}
	snap, err := a.ownCopyOf(ctx, user, o.snap)
	if err != nil {
		return "", err
	}
	id, err := a.addNamedPlan(ctx, user, snap.Version.ID, shortName(name), o.plan.Document)
	if err != nil || !working {
		return id, err
	}
	return id, a.store.AddWorkingCopy(ctx, shareID, store.WorkingCopy{PlanID: id, Revision: o.plan.Revision})
}

// ownCopyOf gives the user a catalog to keep a plan on. Someone else's private one is copied, so that either can delete theirs.
func (a *App) ownCopyOf(ctx context.Context, user *User, snap *Snapshot) (*Snapshot, error) {
	if user.AccessTo(snap.Info) >= View {
		return snap, nil
	}
	if err := a.enrol(ctx, user); err != nil {
		return nil, err
	}
	if err := a.checkRoom(ctx, user.Owner, store.Usage{Plans: 1}); err != nil {
		return nil, err
	}
	name := shortName(fmt.Sprintf("%s (copy of version %d)", snap.Info.Name, snap.Version.Number))
	if earlier, err := a.FindCatalog(ctx, user, name); err == nil && Compare(earlier.Catalog, snap.Catalog).Empty() {
		return earlier, nil
	}
	return a.copyCatalog(ctx, user, snap, name)
}
