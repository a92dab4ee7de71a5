package app

import (
	"context"
	"errors"
	"time"

	"termwise/internal/auth"
	"termwise/internal/store"
)

// SessionLifetime is how long an account stays signed in. A guest's session lasts as long as their data.
const SessionLifetime = 14 * 24 * time.Hour

// VisitInterval is how often a visit is noted.
const VisitInterval = 24 * time.Hour

// User is whoever acts in one request. The zero value is a visitor who has saved nothing.
type User struct {
	// Person has an Owner of 0 until the user first saves something.
	store.Person
	// NewToken is set by a call that began a session. The caller must hand it to the user.
	NewToken string
	// Address is where on the network they are, or "" at the command line.
	Address string
	// session is the digest of the token that they came with, if any.
	session []byte
}

// Operator is the person at the server's command line.
func Operator() *User {
	return &User{Person: store.Person{Owner: store.ServerOwner, Role: store.Admin}}
}

// IsGuest reports whether the user has no account.
func (u *User) IsGuest() bool { return u.Role == store.Guest }

// IsStaff reports whether the user may publish and edit shared catalogs.
func (u *User) IsStaff() bool { return u.Role == store.Staff || u.IsAdmin() }

// IsAdmin reports whether the user may manage people.
func (u *User) IsAdmin() bool { return u.Role == store.Admin }

// UserOf finds whose session a token opens. Any other token is a visitor's.
func (a *App) UserOf(ctx context.Context, token string) (*User, error) {
	session := auth.Digest(token)
	person, err := a.store.SessionPerson(ctx, session, a.now().Add(-SessionLifetime))
	if errors.Is(err, store.ErrNotFound) {
		return &User{}, nil
	} else if err != nil {
		return nil, err
	}
	user, err := a.visit(ctx, person)
	user.session = session
	return user, err
}

// visit notes, once a day, that a person still comes here. A full disk does not stop them reading.
func (a *App) visit(ctx context.Context, person store.Person) (*User, error) {
	user := &User{Person: person}
	if now := a.now(); now.Sub(person.Seen) > VisitInterval {
		if err := a.store.RecordVisit(ctx, person.Owner, now); !store.Unwritable(err) {
			return user, err
		}
	}
	return user, nil
}

// enrol gives a visitor an owner to save things under.
func (a *App) enrol(ctx context.Context, user *User) error {
	if user.Owner != 0 {
		return nil
	}
	token := auth.NewToken()
	owner, err := a.store.AddGuest(ctx, auth.Digest(token))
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

// AccessTo says what the user may do with a catalog. Staff edit the shared ones, except the demo,
// which each start installs afresh. No role opens another person's private catalog.
func (u *User) AccessTo(c store.Catalog) Access {
	switch {
	case c.Owner == u.Owner, c.Owner == store.ServerOwner && u.IsStaff() && c.ID != DemoID:
		return Edit
	case c.Owner == store.ServerOwner:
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
	return &Error{Forbidden, "You can see this " + what + ", but you cannot change it."}
}
