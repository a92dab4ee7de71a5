package app

import (
	"context"
	"fmt"

	"termwise/internal/store"
)

// QuotaOf is the most that someone with a role may store.
func QuotaOf(role store.Role) store.Usage {
	switch role {
	case store.Guest:
		return store.Usage{Plans: 50, Catalogs: 20, Bytes: 256 << 20}
	case store.Student:
		return store.Usage{Plans: 200, Catalogs: 50, Bytes: 512 << 20}
	default:
		return store.Usage{Plans: 5000, Catalogs: 500, Bytes: 4096 << 20}
	}
}

// Usage is how much the user has stored.
func (a *App) Usage(ctx context.Context, user *User) (store.Usage, error) {
	return a.store.Usage(ctx, user.Owner)
}

// checkRoom refuses to store more for an owner who has reached their quota.
func (a *App) checkRoom(ctx context.Context, owner store.OwnerID, more store.Usage) error {
	if owner == store.ServerOwner {
		return nil
	}
	person, err := a.store.Person(ctx, owner)
	if err != nil {
		return lookupError(err, "account")
	}
	used, err := a.store.Usage(ctx, owner)
	if err != nil {
		return err
	}
	var most string
	switch quota := QuotaOf(person.Role); {
	case more.Plans > 0 && used.Plans+more.Plans > quota.Plans:
		most = fmt.Sprintf("%d plans", quota.Plans)
	case more.Catalogs > 0 && used.Catalogs+more.Catalogs > quota.Catalogs:
		most = fmt.Sprintf("%d catalogs", quota.Catalogs)
	case more.Bytes > 0 && used.Bytes+more.Bytes > quota.Bytes:
		most = fmt.Sprintf("%d MiB of cohorts, suggestions and catalogs, old versions included", quota.Bytes>>20)
	default:
		return nil
	}
	if person.Role == store.Guest {
		return &Error{Conflict, "A guest can keep " + most + ". Delete one, or sign up for more room."}
	}
	return &Error{Conflict, "You can keep " + most + ". Delete one to make room."}
}

// addPlan stores a new plan of the user's, within their quota.
func (a *App) addPlan(ctx context.Context, user *User, p store.Plan) (string, error) {
	if err := a.enrol(ctx, user); err != nil {
		return "", err
	}
	if err := a.checkRoom(ctx, user.Owner, store.Usage{Plans: 1}); err != nil {
		return "", err
	}
	p.Owner = user.Owner
	return a.store.AddPlan(ctx, p)
}
