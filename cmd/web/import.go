package main

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"

	"termwise/internal/app"
	"termwise/internal/catalog"
)

type importCommand struct {
	catalogFlags
	dataFlags
	Name string `placeholder:"NAME" help:"What to call it (the file's name, or its folder's). A name that is taken gets a new version."`
}

func (c *importCommand) Help() string {
	return `Everyone who can open the web app sees the catalog. Courses with an error are stored too, but never planned.

Example:

  termwise import catalog.csv --programs programs.csv --name "Our College"`
}

func (c *importCommand) Run(ctx context.Context, term *terminal) error {
	path, err := filepath.Abs(c.Catalog)
	if err != nil {
		return err
	}
	name := cmp.Or(c.Name, app.CatalogName(path))
	return c.withApp(ctx, func(a *app.App) error {
		report, done := term.busyCounting("Reading, then storing the catalog")
		stored, err := a.ImportFiles(ctx, name, app.CatalogFiles{Courses: c.Catalog, Programs: c.Programs, Encoding: c.Encoding}, report)
		done()
		if err != nil {
			return err
		}
		r := stored.ImportReport()
		if c.JSON {
			return printJSON(term, r)
		}
		term.line("Stored ", counted(r.Courses, "course"), " and ", counted(r.Programs, "program"), " as version ", strconv.Itoa(r.Version),
			` of "`, r.Name, `": `, findingsInWords(r.Findings), ".")
		printFindings(term, r.Findings[:tally(r.Findings, catalog.Error)], mostFindings)
		return nil
	})
}
