package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"termwise/internal/auth"
	"termwise/internal/store"
)

// ticketLifetime is how long a link that works once stays good.
const ticketLifetime = 24 * time.Hour

func ticketError(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return &Error{NotFound, "This link has been used, has expired, or was replaced by a newer one. Ask for another."}
	}
	return err
}

func (a *App) newTicket(ctx context.Context, owner store.OwnerID) (string, error) {
	token := auth.NewToken()
	return token, a.store.PutTicket(ctx, owner, auth.Digest(token), a.now().Add(ticketLifetime))
}

// ticketHolder finds whose ticket a token is, where that ticket is of the kind wanted.
func (a *App) ticketHolder(ctx context.Context, token string, makesAdmin bool) (store.Person, error) {
	person, err := a.store.TicketPerson(ctx, auth.Digest(token), a.now())
	if err == nil && makesAdmin != (person.Owner == store.ServerOwner) {
		err = store.ErrNotFound
	}
	return person, ticketError(err)
}

// HasAdmin reports whether anyone can manage people.
func (a *App) HasAdmin(ctx context.Context) (bool, error) { return a.store.HasAdmin(ctx) }

// NewAdminTicket makes the token of a link that makes one person an admin. It ends the last such link.
func (a *App) NewAdminTicket(ctx context.Context, user *User) (string, error) {
	if err := user.requireAdmin(); err != nil {
		return "", err
	}
	return a.newTicket(ctx, store.ServerOwner)
}

// CheckAdminTicket refuses a token that would not make an admin.
func (a *App) CheckAdminTicket(ctx context.Context, token string) error {
	_, err := a.ticketHolder(ctx, token, true)
	return err
}

// BecomeAdmin spends a ticket on the user's account or, for a guest, on a new one.
func (a *App) BecomeAdmin(ctx context.Context, user *User, token string, account NewAccount) error {
	if err := a.CheckAdminTicket(ctx, token); err != nil {
		return err
	}
	if user.IsGuest() {
		return a.addAccount(ctx, user, account, auth.Digest(token))
	}
	return ticketError(a.store.MakeAdmin(ctx, user.Owner, auth.Digest(token)))
}

// NewResetTicket makes the token of a link that lets its holder choose a username's password.
func (a *App) NewResetTicket(ctx context.Context, user *User, username string) (string, error) {
	if err := user.requireAdmin(); err != nil {
		return "", err
	}
	account, err := a.store.Credential(ctx, foldUsername(username))
	if errors.Is(err, store.ErrNotFound) {
		return "", &Error{NotFound, fmt.Sprintf("no account with a password has the username %q", username)}
	} else if err != nil {
		return "", err
	}
	return a.newTicket(ctx, account.Owner)
}

// ResetTicketHolder finds whose password a token would set.
func (a *App) ResetTicketHolder(ctx context.Context, token string) (store.Person, error) {
	return a.ticketHolder(ctx, token, false)
}

// ResetPassword spends a ticket on a new password, and returns the username to sign in with.
// It signs nobody in: anyone can be sent a link, and following one must not hand a guest's plans to its sender.
func (a *App) ResetPassword(ctx context.Context, token, password string) (string, error) {
	person, err := a.ResetTicketHolder(ctx, token)
	if err != nil {
		return "", err
	}
	_, err = a.setPassword(ctx, person, password, auth.Digest(token))
	return person.Username, err
}
