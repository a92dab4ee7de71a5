package main

import (
	"cmp"
	"context"
	"time"

	"termwise/internal/store"
)

type backupCommand struct {
	dataFlags
	File string `arg:"" optional:"" help:"The file to write, which must not exist (termwise-DATE-TIME.db)."`
}

func (c *backupCommand) Run(ctx context.Context, term *terminal) error {
	file := cmp.Or(c.File, time.Now().Format("termwise-20060102-150405.db"))
	if err := store.Backup(ctx, c.Data, file); err != nil {
		return err
	}
	term.line("Backed up to ", file, ". It holds everyone's records, so keep it private.")
	return nil
}

type restoreCommand struct {
	dataFlags
	File string `arg:"" help:"A file that backup wrote."`
}

func (c *restoreCommand) Run(ctx context.Context, term *terminal) error {
	kept, err := store.Restore(ctx, c.Data, c.File)
	if err != nil {
		return err
	}
	term.line("Restored ", c.File, " into ", c.Data, ".")
	if kept != "" {
		term.line("The database that it replaced is in ", kept, ".")
	}
	return nil
}
