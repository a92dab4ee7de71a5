package app

import (
	"context"
	"errors"

	"termwise/examples"
	"termwise/internal/store"
)

// DemoID is the id of the demo catalog.
const DemoID = "demo"

// InstallDemo makes the demo catalog public, as a new version where it has changed.
func (a *App) InstallDemo(ctx context.Context) error {
	demo := &Preview{Import: Import{Courses: Upload{"catalog.csv", examples.Catalog}, Programs: Upload{"programs.csv", examples.Programs}}}
	read, err := demo.read(ctx, nil)
	if err != nil {
		return err
	}
	checked := newChecked(read.Contents)
	info := store.Catalog{ID: DemoID, Owner: store.ServerOwner, Name: examples.Name, Public: true}
	switch installed, err := a.Catalog(ctx, Operator(), DemoID); {
	case err == nil && Compare(installed.Catalog, checked.Catalog).Empty():
		return nil
	case err == nil:
		info.Version = installed.Version
	case KindOf(err) != NotFound:
		return err
	}
	if _, err = a.publish(ctx, store.Draft{Catalog: info}, checked); errors.Is(err, errOvertaken) {
		return nil // another process has just installed it
	}
	return err
}
