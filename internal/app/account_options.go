package app

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"termwise/internal/auth"
	"termwise/internal/store"
)

// DefaultGuestDays is long enough for a student who plans once a year.
const DefaultGuestDays = 400

// AccountOptions say how people get in, and how long guests stay. The zero value is safe.
type AccountOptions struct {
	// GuestDays is how long a guest's data is kept after their last visit.
	GuestDays int
	// NoSignUp leaves single sign-on and the admin's link as the only ways to make an account.
	NoSignUp bool
	// Provider, if set, offers single sign-on under the name ProviderName.
	Provider     *auth.Provider
	ProviderName string
}

// accounts is what the app holds in memory about people.
type accounts struct {
	options   AccountOptions
	passwords *auth.Passwords
	// A campus may be behind one address, so an address alone has a wide limit. A username alone has a wider one
	// than with an address, so that one stranger cannot lock its owner out.
	byAddress, byUsername, byBoth *auth.Limiter
	signUps, downloads, comments  *auth.Limiter
	// adopted says which account each recent guest became, so that their previews stay theirs.
	adopted *lru.Cache[store.OwnerID, store.OwnerID]
}

func newAccounts(cores int) accounts {
	adopted, _ := lru.New[store.OwnerID, store.OwnerID](10_000) // the only error is for a size below one
	return accounts{
		options:    AccountOptions{GuestDays: DefaultGuestDays},
		passwords:  auth.NewPasswords(max(cores/2, 1), 10*time.Second),
		byAddress:  auth.NewLimiter(600, 500*time.Millisecond),
		byUsername: auth.NewLimiter(30, 30*time.Second),
		byBoth:     auth.NewLimiter(10, time.Minute),
		signUps:    auth.NewLimiter(300, 10*time.Second),
		downloads:  auth.NewLimiter(5, time.Minute),
		comments:   auth.NewLimiter(30, 10*time.Second),
		adopted:    adopted,
	}
}

// AccountOptions are the options in force.
func (a *App) AccountOptions() AccountOptions { return a.accounts.options }

// ServeAccounts sets the options, and from then on deletes what has expired. Call it once, before any request.
func (a *App) ServeAccounts(options AccountOptions, log *slog.Logger) {
	options.GuestDays = cmp.Or(options.GuestDays, DefaultGuestDays)
	a.accounts.options = options
	a.running.Go(func() {
		for {
			if err := a.expire(a.lifetime); err != nil && a.lifetime.Err() == nil {
				log.Error("expired guests not deleted", "error", err)
			}
			select {
			case <-time.After(time.Hour):
			case <-a.lifetime.Done():
				return
			}
		}
	})
}

func (a *App) expire(ctx context.Context) error {
	// Visits are noted only once a day, so the last may be a day later than it seems.
	return a.store.Expire(ctx, a.now().AddDate(0, 0, -a.accounts.options.GuestDays-1), a.now().Add(-SessionLifetime))
}

// owns reports whether an owner is the user, or the guest that they lately were.
func (a *App) owns(user *User, owner store.OwnerID) bool {
	account, adopted := a.accounts.adopted.Peek(owner)
	return owner == user.Owner || adopted && account == user.Owner
}
