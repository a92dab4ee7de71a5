package app

import (
	"context"
	"errors"

	"termwise/internal/store"
)

// User is whoever acts in one request. The zero value is a visitor who has saved nothing.
type User struct {
	// Owner is 0 until the user first saves something.
	Owner store.OwnerID
	// NewToken is set by the call that made the owner. The caller must hand it to the user.
	NewToken string
}

// Operator is the person at the server's command line.
func Operator() *User { return &User{Owner: store.ServerOwner} }

// UserOf finds whose session a token opens. Any other token is a visitor's.
func (a *App) UserOf(ctx context.Context, token string) (*User, error) {
	owner, err := a.store.SessionOwner(ctx, token)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return &User{Owner: owner}, err
}

// enrol gives a visitor an owner to save things under.
func (a *App) enrol(ctx context.Context, user *User) error {
	if user.Owner != 0 {
		return nil
	}
	owner, token, err := a.store.AddGuest(ctx)
	if err == nil {
		user.Owner, user.NewToken = owner, token
	}
	return err
}

// Access is how much a user may do with something. Each level includes those before it.
type Access uint8

// The levels of access.
const (
	NoAccess Access = iota
	View
	Edit
)

// AccessTo says what the user may do with a catalog.
func (u *User) AccessTo(c store.Catalog) Access {
	switch {
	case c.Owner == u.Owner:
		return Edit
	case c.Public:
		return View
	}
	return NoAccess
}

func (u *User) accessToPlan(p store.Plan) Access {
	if p.Owner == u.Owner {
		return Edit
	}
	return NoAccess
}

// require refuses access that falls short. What a user may not see, they are not told exists.
func (has Access) require(needs Access, what string) error {
	switch {
	case has >= needs:
		return nil
	case has == NoAccess:
		return notFound(what)
	}
	return &Error{Forbidden, "Only its owner can change this " + what + "."}
}
