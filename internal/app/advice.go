package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// MaxCommentLength is the most characters in a comment.
const MaxCommentLength = 4000

const maxComments = 200

var errViewOnly = &Error{Forbidden, "This link is only for viewing. Ask the plan's owner for one to advise."}

// Advice is what someone sends under a link to advise.
type Advice struct {
	// Signature is needed from a guest who does not own the plan.
	Signature, Body string
	// WorkingCopy, if set, is the id of their copy of the plan, to send as a suggestion.
	WorkingCopy string
}

// Advise adds a comment under a link, where its holders and the plan's owner see it.
func (a *App) Advise(ctx context.Context, user *User, shareID string, advice Advice) error {
	o, err := a.openShare(ctx, shareID)
	if err != nil {
		return err
	}
	if !o.share.Advise {
		return errViewOnly
	}
	comment := store.Comment{ShareID: shareID, Body: cleanText(advice.Body)}
	if length := len([]rune(comment.Body)); length > MaxCommentLength || length == 0 && advice.WorkingCopy == "" {
		return &Error{Invalid, fmt.Sprintf("Write a comment of 1 to %d characters.", MaxCommentLength)}
	}
	if user.IsGuest() && user.Owner != o.owner.Owner {
		if comment.Signature, err = cleanName(advice.Signature); err != nil {
			return &Error{Invalid, fmt.Sprintf("Give your name, in up to %d characters, or sign in.", MaxNameLength)}
		}
	}
	var suggestion *store.Suggestion
	if advice.WorkingCopy != "" {
		if suggestion, err = a.suggestionFrom(ctx, user, o, advice.WorkingCopy); err != nil {
			return err
		}
	}
	if said, err := a.store.Comments(ctx, shareID); err != nil {
		return err
	} else if len(said) >= maxComments {
		return &Error{Conflict, fmt.Sprintf("A link can hold %d comments. The plan's owner can delete some, or make a new link.", maxComments)}
	}
	if wait := a.accounts.comments.Take(shareID, a.now()); wait > 0 {
		return tooMany("comments under this link", wait)
	}
	if err := a.enrol(ctx, user); err != nil {
		return err
	}
	comment.Author = user.Owner
	if err = a.store.AddComment(ctx, comment, suggestion); errors.Is(err, store.ErrNotFound) {
		return errNoShare
	}
	return err
}

func (a *App) suggestionFrom(ctx context.Context, user *User, o opened, planID string) (*store.Suggestion, error) {
	copies, err := a.store.WorkingCopies(ctx, o.share.ID, user.Owner)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(copies, func(w store.WorkingCopy) bool { return w.PlanID == planID })
	if at < 0 {
		return nil, notFound("copy of this plan")
	}
	working, err := a.storedPlan(ctx, user, planID, View)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(working.Request.Completed, o.plan.Request.Completed, func(a, b plan.Completed) bool { return a.Code == b.Code && a.CountsAs == b.CountsAs }) {
		return nil, &Error{Conflict, "Your copy's completed courses are not the plan's, and only its owner can change those. Undo that change, or start again from the plan as it is now."}
	}
	if wishes, err := wishChanges(o.plan.Request, working.Request); err != nil {
		return nil, err
	} else if len(wishes) == 0 && slices.Equal(working.Entries, o.plan.Entries) {
		return nil, &Error{Invalid, "Your copy is the same as the plan. Change it first, or send only a comment."}
	}
	if err := a.checkRoom(ctx, user.Owner, store.Usage{Bytes: 1}); err != nil {
		return nil, err
	}
	working.Request.Completed = nil
	return &store.Suggestion{Request: working.Request, Entries: working.Entries, Revision: copies[at].Revision}, nil
}

// DeleteComment removes a comment that the user wrote, or that is on their plan.
func (a *App) DeleteComment(ctx context.Context, user *User, shareID, id string) error {
	return lookupError(a.store.DeleteComment(ctx, user.Owner, shareID, id), "comment")
}

// Review is a suggestion beside the plan as it is now, both judged with the owner's grades.
type Review struct {
	Plan       SavedPlan
	Comment    store.Comment
	Comparison Comparison
	// Wishes are what it changes besides the courses.
	Wishes []WishChange
	// Overtaken is set where the plan has changed since the adviser copied it.
	Overtaken bool
}

// WishChange is one part of a request that differs, by its key, with each value as JSON or empty.
type WishChange struct{ Key, Before, After string }

// Review sets a suggestion beside one of the user's plans.
func (a *App) Review(ctx context.Context, user *User, planID, commentID string) (Review, error) {
	saved, err := a.Plan(ctx, user, planID)
	if err != nil {
		return Review{}, err
	}
	comment, suggestion, err := a.store.Suggestion(ctx, planID, commentID)
	if err != nil {
		return Review{}, lookupError(err, "suggestion")
	}
	merged := withSuggestion(saved.Stored.Document, suggestion)
	after, err := a.viewPlan(ctx, saved.Snapshot, merged)
	if err != nil {
		return Review{}, err
	}
	wishes, err := wishChanges(saved.Stored.Request, merged.Request)
	return Review{saved, comment, ComparePlans(saved.PlanView, after), wishes, saved.Stored.Revision != suggestion.Revision}, err
}

// wishChanges goes by the request's JSON, so that no part of it can change unseen.
func wishChanges(before, after plan.Request) (changes []WishChange, err error) {
	var sides [2]map[string]json.RawMessage
	for i, request := range []plan.Request{before, after} {
		request.Granted, request.Denied = slices.Sorted(slices.Values(request.Granted)), slices.Sorted(slices.Values(request.Denied))
		data, err := json.Marshal(request)
		if err = cmp.Or(err, json.Unmarshal(data, &sides[i])); err != nil {
			return nil, err
		}
	}
	keys := maps.Clone(sides[0])
	maps.Copy(keys, sides[1])
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if change := (WishChange{key, string(sides[0][key]), string(sides[1][key])}); change.Before != change.After {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// AnswerSuggestion declines a suggestion, or accepts it into the revision of the plan that the user last saw.
func (a *App) AnswerSuggestion(ctx context.Context, user *User, planID string, revision int, commentID string, accept bool) error {
	if _, err := a.storedPlan(ctx, user, planID, Edit); err != nil {
		return err
	}
	comment, suggestion, err := a.store.Suggestion(ctx, planID, commentID)
	if err != nil {
		return lookupError(err, "suggestion")
	}
	if !accept {
		return a.store.AnswerSuggestion(ctx, commentID, store.Declined)
	}
	err = a.changePlan(ctx, user, planID, revision, func(saved *store.Plan) error {
		snap, err := a.snapshotAt(ctx, saved.Version)
		if err != nil {
			return err
		}
		saved.Document, saved.Change = withSuggestion(saved.Document, suggestion), "Accept the suggestion of "+cmp.Or(comment.Signature, "a guest")
		_, err = plan.NewDraftCase(snap.Catalog, saved.Request, a.now()) // the adviser's copy may be on another version
		return err
	})
	if err != nil {
		return err
	}
	return a.store.AnswerSuggestion(context.WithoutCancel(ctx), commentID, store.Accepted)
}
