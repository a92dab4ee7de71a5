package app

import (
	"context"
	"errors"
	"fmt"

	"termwise/internal/auth"
	"termwise/internal/store"
)

const maxAPITokens = 20

// UserOfAPIToken finds whose personal token this is. For any other, the error is [Unauthenticated].
func (a *App) UserOfAPIToken(ctx context.Context, token string) (*User, error) {
	person, err := a.store.APITokenPerson(ctx, auth.Digest(token))
	if errors.Is(err, store.ErrNotFound) {
		return nil, &Error{Unauthenticated, "That token is not known here, or was revoked. Make another on your account page."}
	} else if err != nil {
		return nil, err
	}
	return a.visit(ctx, person)
}

// APITokens lists the user's personal tokens.
func (a *App) APITokens(ctx context.Context, user *User) ([]store.APIToken, error) {
	return a.store.APITokens(ctx, user.Owner)
}

// AddAPIToken makes a token that acts as the user, who may be a guest. It cannot be had again.
func (a *App) AddAPIToken(ctx context.Context, user *User, name string) (string, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	held, err := a.APITokens(ctx, user)
	if err != nil {
		return "", err
	}
	if len(held) >= maxAPITokens {
		return "", &Error{Invalid, fmt.Sprintf("You have %d tokens, which is the most. Revoke one first.", maxAPITokens)}
	}
	if err := a.enrol(ctx, user); err != nil {
		return "", err
	}
	token := auth.NewAPIToken()
	return token, a.store.AddAPIToken(ctx, user.Owner, name, auth.Digest(token))
}

// RevokeAPIToken ends one of the user's tokens.
func (a *App) RevokeAPIToken(ctx context.Context, user *User, id string) error {
	return lookupError(a.store.DeleteAPIToken(ctx, user.Owner, id), "token")
}
