package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"termwise/internal/app"
)

type exportCommand struct {
	dataFlags
	Name   string `arg:"" optional:"" help:"The catalog's name or id. It may be left out where only one was imported."`
	Format string `enum:",csv,programs,xlsx,curriculum" default:"" placeholder:"FORMAT" help:"csv (the default), programs (their CSV), xlsx (both), or curriculum (Curricular Analytics)."`
	Output string `short:"o" placeholder:"FILE" help:"Write to this file, and not to standard output."`
	Force  bool   `help:"Replace the output file if it exists."`
}

func (c *exportCommand) Help() string {
	return `Examples:

  termwise export "Our College" > catalog.csv
  termwise export "Our College" --output catalog.xlsx`
}

func (c *exportCommand) Run(ctx context.Context, term *terminal) error {
	if c.Format == "" && strings.EqualFold(filepath.Ext(c.Output), ".xlsx") {
		c.Format = "xlsx"
	}
	if c.Format == "xlsx" && c.Output == "" && term.outIsScreen {
		return errors.New("a workbook is not text: name a file with --output")
	}
	var file bytes.Buffer
	err := c.withExistingApp(ctx, func(a *app.App) error {
		stored, err := c.find(ctx, a)
		if err != nil {
			return err
		}
		return app.CatalogFormats[cmp.Or(c.Format, "csv")].Write(&file, stored.Info.Name, stored.Catalog)
	})
	switch {
	case err != nil:
	case c.Output != "":
		err = c.save(file.Bytes())
	default:
		err = term.file(&file)
	}
	return err
}

func (c *exportCommand) find(ctx context.Context, a *app.App) (*app.Snapshot, error) {
	if c.Name != "" {
		return a.FindCatalog(ctx, app.Operator(), c.Name)
	}
	catalogs, err := a.Catalogs(ctx, app.Operator())
	if err != nil {
		return nil, err
	}
	var names, imported []string
	for _, info := range catalogs {
		if names = append(names, strconv.Quote(info.Name)); info.ID != app.DemoID {
			imported = append(imported, info.ID)
		}
	}
	switch {
	case len(imported) == 1:
		return a.FindCatalog(ctx, app.Operator(), imported[0])
	case len(names) == 0:
		return nil, errors.New("there is no catalog in " + c.Data)
	}
	return nil, errors.New("name the catalog to export: " + strings.Join(names, ", "))
}

func (c *exportCommand) save(data []byte) error {
	existing := os.O_EXCL
	if c.Force {
		existing = os.O_TRUNC
	}
	file, err := os.OpenFile(c.Output, os.O_WRONLY|os.O_CREATE|existing, 0o644)
	if errors.Is(err, os.ErrExist) {
		return errors.New(c.Output + " exists: name another file, or replace it with --force")
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
