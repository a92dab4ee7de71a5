package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"termwise/internal/auth"
	"termwise/internal/store"
)

const maxAPITokens = 20

// DefaultTokenDays is how long a personal token lasts, unless another of the [TokenDays] is chosen.
const DefaultTokenDays = 30

// TokenDays are the lifetimes that a personal token can have.
var TokenDays = []int{1, 7, DefaultTokenDays, 90, 365}

// UserOfAPIToken finds whose personal token this is. For any other, the error is [Unauthenticated].
func (a *App) UserOfAPIToken(ctx context.Context, token string) (*User, error) {
	person, err := a.store.APITokenPerson(ctx, auth.Digest(token), a.now())
	if errors.Is(err, store.ErrNotFound) {
		return nil, &Error{Unauthenticated, "That token is not known here, has expired or was revoked. Make another on your account page."}
	} else if err != nil {
		return nil, err
	}
	return a.visit(ctx, person)
}

// APITokens lists the user's personal tokens.
func (a *App) APITokens(ctx context.Context, user *User) ([]store.APIToken, error) {
	return a.store.APITokens(ctx, user.Owner)
}

// AddAPIToken makes a token that acts as the user, who may be a guest, for some days. It cannot be had again.
func (a *App) AddAPIToken(ctx context.Context, user *User, name string, days int) (string, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	if !slices.Contains(TokenDays, days) {
		return "", &Error{Invalid, "Choose how long the token lasts from the list."}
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
	return token, a.store.AddAPIToken(ctx, user.Owner, name, auth.Digest(token), a.now().AddDate(0, 0, days))
}

// RevokeAPIToken ends one of the user's tokens.
func (a *App) RevokeAPIToken(ctx context.Context, user *User, id string) error {
	return lookupError(a.store.DeleteAPIToken(ctx, user.Owner, id), "token")
}
