package app

import (
	"context"
	"slices"

	"termwise/internal/store"
)

// ShareCatalog lists a catalog for everyone on the server, and lets all staff edit it. Unlisted, a shared
// catalog is retired: it leaves the list, while the plans on it and the links to it go on working.
func (a *App) ShareCatalog(ctx context.Context, user *User, id string, listed bool) error {
	info, err := a.catalogInfo(ctx, user, id, Edit)
	switch {
	case err != nil:
		return err
	case !user.IsStaff():
		return &Error{Forbidden, "Only staff can publish a catalog to everyone."}
	case !listed && info.Owner != store.ServerOwner:
		return nil
	}
	return a.store.ShareCatalog(ctx, id, listed)
}

// RetiredCatalogs lists, for staff, the shared catalogs that others no longer see listed.
func (a *App) RetiredCatalogs(ctx context.Context, user *User) ([]store.Catalog, error) {
	if !user.IsStaff() {
		return nil, nil
	}
	shared, err := a.store.Catalogs(ctx, store.ServerOwner)
	return slices.DeleteFunc(shared, func(c store.Catalog) bool { return c.Public }), err
}
