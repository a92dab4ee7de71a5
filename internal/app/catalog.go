package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/store"
)

var errOvertaken = &Error{Conflict, "A newer version of this catalog was stored meanwhile, so this one was not. Import the file again to compare them."}

// Catalogs lists the user's catalogs and the public ones, the most recently changed first.
func (a *App) Catalogs(ctx context.Context, user *User) ([]store.Catalog, error) {
	return a.store.Catalogs(ctx, user.Owner)
}

// Catalog loads a catalog's newest version.
func (a *App) Catalog(ctx context.Context, user *User, id string) (*Snapshot, error) {
	return a.openCatalog(ctx, user, id, View)
}

func (a *App) openCatalog(ctx context.Context, user *User, id string, needs Access) (*Snapshot, error) {
	info, err := a.catalogInfo(ctx, user, id, needs)
	if err != nil {
		return nil, err
	}
	return a.snapshot(ctx, info)
}

func (a *App) catalogInfo(ctx context.Context, user *User, id string, needs Access) (store.Catalog, error) {
	info, err := a.store.Catalog(ctx, id)
	if err != nil {
		return info, lookupError(err, "catalog")
	}
	return info, user.AccessTo(info).require(needs, "catalog")
}

// FindCatalog loads a catalog by its id, or by its name in any letter case.
func (a *App) FindCatalog(ctx context.Context, user *User, nameOrID string) (*Snapshot, error) {
	visible, err := a.Catalogs(ctx, user)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(visible))
	for i, info := range visible {
		if names[i] = info.Name; info.ID == nameOrID || strings.EqualFold(info.Name, nameOrID) {
			return a.snapshot(ctx, info)
		}
	}
	return nil, &Error{NotFound, fmt.Sprintf("there is no catalog %q%s", nameOrID, catalog.DidYouMean(nameOrID, names))}
}

// Publish stores contents as the next version of the user's catalog of that name, or as a new catalog.
// What the [Operator] publishes, everyone can see.
func (a *App) Publish(ctx context.Context, user *User, name string, contents catalog.Contents) (*Snapshot, error) {
	info, err := a.catalogNamed(ctx, user, name)
	if err != nil {
		return nil, err
	}
	return a.publish(ctx, store.Draft{Catalog: info}, newChecked(contents))
}

// catalogNamed is the user's catalog of a name or, with no version, one that is yet to be stored.
func (a *App) catalogNamed(ctx context.Context, user *User, name string) (store.Catalog, error) {
	name, err := cleanName(name)
	if err != nil {
		return store.Catalog{}, err
	}
	visible, err := a.Catalogs(ctx, user)
	if err != nil {
		return store.Catalog{}, err
	}
	for _, info := range visible {
		// The demo is installed afresh at each start, which would bury a version imported over it.
		if info.Owner == user.Owner && info.ID != DemoID && strings.EqualFold(info.Name, name) {
			return info, nil
		}
	}
	return a.newCatalog(ctx, user, name)
}

func (a *App) newCatalog(ctx context.Context, user *User, name string) (store.Catalog, error) {
	err := a.enrol(ctx, user)
	return store.Catalog{ID: store.NewID(), Owner: user.Owner, Name: name, Public: user.Owner == store.ServerOwner}, err
}

func (a *App) publishNew(ctx context.Context, user *User, name string, checked *Checked) (*Snapshot, error) {
	info, err := a.newCatalog(ctx, user, name)
	if err != nil {
		return nil, err
	}
	return a.publish(ctx, store.Draft{Catalog: info}, checked)
}

func (a *App) publish(ctx context.Context, draft store.Draft, checked *Checked) (*Snapshot, error) {
	more := store.Usage{Bytes: 1} // a version's size is known only once it is stored
	if draft.Catalog.Version.Number == 0 {
		more.Catalogs = 1
	}
	if err := a.checkRoom(ctx, draft.Catalog.Owner, more); err != nil {
		return nil, err
	}
	draft.Contents = &checked.Catalog.Contents
	info, err := a.store.Publish(ctx, draft)
	if errors.Is(err, store.ErrStale) {
		return nil, errOvertaken
	} else if err != nil {
		return nil, err
	}
	a.keep(info.Version.ID, checked)
	return &Snapshot{info, info.Version, checked}, nil
}

// DeleteCatalog removes a catalog, its versions and the user's plans on it.
func (a *App) DeleteCatalog(ctx context.Context, user *User, id string) error {
	info, err := a.catalogInfo(ctx, user, id, Edit)
	if err != nil {
		return err
	}
	defer a.stopDeletedForecasts(ctx)
	if err = a.store.DeleteCatalog(ctx, user.Owner, id); err == nil {
		a.snapshots.remove(info.Version.ID)
	}
	if errors.Is(err, store.ErrInUse) {
		return &Error{Conflict, "Other people have plans or cohorts on this catalog, so it cannot be deleted. Retire it, and it leaves the list while their plans go on working."}
	}
	return err
}
