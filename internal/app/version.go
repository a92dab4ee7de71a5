package app

import (
	"context"

	"termwise/internal/sched"
	"termwise/internal/store"
)

// History lists the versions of a catalog that the user has loaded, the newest first.
func (a *App) History(ctx context.Context, snap *Snapshot) ([]store.Event, error) {
	return a.store.History(ctx, snap.Info.ID)
}

// numbered loads another version of a catalog that the user has loaded.
func (a *App) numbered(ctx context.Context, snap *Snapshot, number int) (*Snapshot, error) {
	info, err := a.store.CatalogNumbered(ctx, snap.Info.ID, number)
	if err != nil {
		return nil, lookupError(err, "version")
	}
	return a.snapshot(ctx, info)
}

// CompareVersions lists what changes from one version to another, of a catalog that the user has loaded.
func (a *App) CompareVersions(ctx context.Context, snap *Snapshot, from, to int) (Difference, error) {
	before, err := a.numbered(ctx, snap, from)
	if err != nil {
		return Difference{}, err
	}
	after, err := a.numbered(ctx, snap, to)
	if err != nil {
		return Difference{}, err
	}
	return promptly(ctx, a, "compare versions", func(context.Context) (Difference, error) { return Compare(before.Catalog, after.Catalog), nil })
}

// CopyCatalog makes the user a private catalog from one that they have loaded.
func (a *App) CopyCatalog(ctx context.Context, user *User, snap *Snapshot) (*Snapshot, error) {
	return a.copyCatalog(ctx, user, snap, shortName("Copy of "+snap.Info.Name))
}

func (a *App) copyCatalog(ctx context.Context, user *User, snap *Snapshot, name string) (*Snapshot, error) {
	return runJob(ctx, a, user, "copy catalog", func(ctx context.Context) (own *Snapshot, err error) {
		sched.Block(ctx, func() { own, err = a.publishNew(ctx, user, name, snap.Checked) })
		return own, err
	})
}
