package app

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"termwise/internal/auth"
	"termwise/internal/store"
)

var errWrongPassword = &Error{Invalid, "That username and password do not match an account here."}

// NewAccount is what someone gives to sign up. Name may be empty.
type NewAccount struct{ Username, Name, Password string }

// foldUsername makes the ways of typing one username the same.
func foldUsername(typed string) string {
	return strings.ToLower(norm.NFKC.String(strings.TrimSpace(typed)))
}

// SignUp makes a student's account and signs the user in to it, with all that they made as a guest.
func (a *App) SignUp(ctx context.Context, user *User, account NewAccount) error {
	if a.accounts.options.NoSignUp {
		return &Error{Forbidden, "This server does not take sign-ups."}
	}
	if wait := a.accounts.signUps.Take(user.Address, a.now()); wait > 0 {
		return tooMany("sign-ups from your network", wait)
	}
	return a.addAccount(ctx, user, account, nil)
}

func (a *App) addAccount(ctx context.Context, user *User, account NewAccount, adminTicket []byte) error {
	username := foldUsername(account.Username)
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("@.-_+'", r)
	}
	if length := len([]rune(username)); length < 2 || length > MaxNameLength || strings.ContainsFunc(username, odd) {
		return &Error{Invalid, "A username has 2 to 120 letters, digits or @ . - _ + and no spaces. Your email address will do."}
	}
	name, err := cleanName(cmp.Or(strings.TrimSpace(account.Name), username))
	if err != nil {
		return err
	}
	hash, err := a.hashPassword(ctx, account.Password, username)
	if err != nil {
		return err
	}
	owner, err := a.store.AddAccount(ctx, store.Person{Username: username, Name: name}, hash, adminTicket)
	if errors.Is(err, store.ErrTaken) {
		return &Error{Conflict, "That username is taken. If it is yours, sign in."}
	} else if err != nil {
		return ticketError(err)
	}
	return a.enter(ctx, user, store.Credential{Owner: owner, PasswordHash: hash})
}

// SignIn begins a session by password. What the user made as a guest moves to the account.
func (a *App) SignIn(ctx context.Context, user *User, username, password string) error {
	account, err := a.checkPassword(ctx, user.Address, foldUsername(username), password)
	if err != nil {
		return err
	}
	return a.enter(ctx, user, account)
}

// SignInAs begins a session for someone whom the provider vouches for. A first visit makes their account.
// It is never matched to another by name or email address, which anyone could have typed.
func (a *App) SignInAs(ctx context.Context, user *User, identity auth.Identity) error {
	owner, err := a.store.PutIdentity(ctx, store.Person{
		Issuer: identity.Issuer, Subject: identity.Subject, Username: shortName(identity.Username), Name: shortName(identity.Name),
	})
	if err != nil {
		return err
	}
	return a.enter(ctx, user, store.Credential{Owner: owner})
}

// enter replaces the user's session with a new one for an account.
func (a *App) enter(ctx context.Context, user *User, account store.Credential) error {
	var guest store.OwnerID
	if user.IsGuest() {
		guest = user.Owner
	}
	token := auth.NewToken()
	session := auth.Digest(token)
	if err := a.store.SignIn(ctx, account, guest, user.session, session); errors.Is(err, store.ErrNotFound) {
		return &Error{Forbidden, "This account is suspended. Ask whoever runs this server."}
	} else if err != nil {
		return err
	}
	if guest != 0 {
		a.accounts.adopted.Add(guest, account.Owner)
	}
	person, err := a.store.Person(context.WithoutCancel(ctx), account.Owner)
	user.Person, user.NewToken, user.session = person, token, session
	return err
}

// SignOut ends an account's session or, if everywhere, all of them. A guest has no way back in, and so stays.
func (a *App) SignOut(ctx context.Context, user *User, everywhere bool) (err error) {
	switch {
	case user.IsGuest():
		return errSignIn
	case everywhere:
		err = a.store.EndSessions(ctx, user.Owner)
	default:
		err = a.store.EndSession(ctx, user.session)
	}
	if err == nil {
		*user = User{}
	}
	return err
}

// checkPassword answers the same, and as slowly, whether or not the username is known.
func (a *App) checkPassword(ctx context.Context, address, username, password string) (store.Credential, error) {
	limits, now := &a.accounts, a.now()
	both := address + " " + username
	wait := limits.byAddress.Take(address, now)
	if wait == 0 {
		wait = limits.byBoth.Take(both, now)
	}
	if wait == 0 {
		wait = limits.byUsername.Take(username, now)
	}
	if wait > 0 {
		return store.Credential{}, tooMany("attempts at this password", wait)
	}
	account, err := a.store.Credential(ctx, username)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return account, err
	}
	if right, err := a.accounts.passwords.Matches(ctx, password, account.PasswordHash); !right {
		return account, cmp.Or[error](err, errWrongPassword)
	}
	limits.byBoth.Forget(both)
	limits.byUsername.Forget(username)
	return account, nil
}

func (a *App) hashPassword(ctx context.Context, password, username string) (string, error) {
	if weakness := auth.Weakness(password, username); weakness != "" {
		return "", &Error{Invalid, weakness}
	}
	return a.accounts.passwords.Hash(ctx, password)
}
