package app

import (
	"context"
	"errors"

	"termwise/internal/store"
)

var (
	errSignIn     = &Error{Unauthenticated, "Sign in to do that."}
	errNoPassword = &Error{Forbidden, "This account uses single sign-on, so its name and password are kept there."}
)

// HasPassword reports whether the user has an account that does not use single sign-on.
func (u *User) HasPassword() bool { return u.requirePassword() == nil }

func (u *User) requirePassword() error {
	switch {
	case u.IsGuest():
		return errSignIn
	case u.Subject != "":
		return errNoPassword
	}
	return nil
}

// RenameAccount changes the name that others see.
func (a *App) RenameAccount(ctx context.Context, user *User, name string) error {
	if err := user.requirePassword(); err != nil {
		return err
	}
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	return a.store.RenameAccount(ctx, user.Owner, name)
}

// confirmPassword makes sure that it is the owner at the keyboard, and not someone who found them signed in.
func (a *App) confirmPassword(ctx context.Context, user *User, password string) error {
	_, err := a.checkPassword(ctx, user.Address, user.Username, password)
	if errors.Is(err, errWrongPassword) {
		return &Error{Invalid, "That is not your current password."}
	}
	return err
}

// ChangePassword sets a new password, and ends the account's other sessions and its tokens.
func (a *App) ChangePassword(ctx context.Context, user *User, current, password string) error {
	if err := user.requirePassword(); err != nil {
		return err
	}
	if err := a.confirmPassword(ctx, user, current); err != nil {
		return err
	}
	account, err := a.setPassword(ctx, user.Person, password, nil)
	if err != nil {
		return err
	}
	return a.enter(ctx, user, account)
}

func (a *App) setPassword(ctx context.Context, person store.Person, password string, ticket []byte) (account store.Credential, err error) {
	account.Owner = person.Owner
	if account.PasswordHash, err = a.hashPassword(ctx, password, person.Username); err != nil {
		return account, err
	}
	return account, ticketError(a.store.SetPassword(ctx, account, ticket))
}

// DeleteAccount removes the user and all their data, for good. An account with a password must give it.
func (a *App) DeleteAccount(ctx context.Context, user *User, password string) error {
	if user.HasPassword() {
		if err := a.confirmPassword(ctx, user, password); err != nil {
			return err
		}
	}
	defer a.stopDeletedForecasts(ctx)
	if err := a.store.DeleteOwner(ctx, user.Owner); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	*user = User{}
	return nil
}
