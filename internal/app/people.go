package app

import (
	"context"
	"slices"
	"strings"

	"termwise/internal/store"
)

// Roles are those that an account can have.
var Roles = []store.Role{store.Student, store.Staff, store.Admin}

func (u *User) requireAdmin() error {
	switch {
	case u.IsAdmin():
		return nil
	case u.IsGuest():
		return errSignIn
	}
	return &Error{Forbidden, "Only an admin can manage people."}
}

// People lists, for an admin, the accounts whose username, name or role holds a text.
func (a *App) People(ctx context.Context, user *User, text string) ([]store.Person, error) {
	if err := user.requireAdmin(); err != nil {
		return nil, err
	}
	// SQLite folds the case of ASCII letters alone.
	people, err := a.store.Accounts(ctx)
	text = strings.TrimSpace(searchable(text))
	return slices.DeleteFunc(people, func(p store.Person) bool {
		return !strings.Contains(searchable(p.Username+" "+p.Name+" "+string(p.Role)), text)
	}), err
}

// Person finds an account, for an admin. It says nothing of their plans.
func (a *App) Person(ctx context.Context, user *User, owner store.OwnerID) (store.Person, error) {
	if err := user.requireAdmin(); err != nil {
		return store.Person{}, err
	}
	person, err := a.store.Person(ctx, owner)
	if err == nil && person.Role == store.Guest {
		err = store.ErrNotFound
	}
	return person, lookupError(err, "person")
}

// checkManages keeps admins from managing themselves, so that the last one cannot be lost by a slip.
func (a *App) checkManages(ctx context.Context, user *User, owner store.OwnerID) error {
	if _, err := a.Person(ctx, user, owner); err != nil || owner != user.Owner {
		return err
	}
	return &Error{Forbidden, "Ask another admin to change your own account."}
}

// SetStanding gives someone a role, and suspends or restores their account.
func (a *App) SetStanding(ctx context.Context, user *User, owner store.OwnerID, role store.Role, suspended bool) error {
	if err := a.checkManages(ctx, user, owner); err != nil {
		return err
	}
	if !slices.Contains(Roles, role) {
		return &Error{Invalid, "Choose a role: student, staff or admin."}
	}
	return a.store.SetStanding(ctx, owner, role, suspended)
}

// DeletePerson removes someone's account and all their data, for good.
func (a *App) DeletePerson(ctx context.Context, user *User, owner store.OwnerID) error {
	if err := a.checkManages(ctx, user, owner); err != nil {
		return err
	}
	defer a.stopDeletedForecasts(ctx)
	return lookupError(a.store.DeleteOwner(ctx, owner), "person")
}
