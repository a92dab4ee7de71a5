package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// catalogFlags are shared by every command that reads a catalog from files.
type catalogFlags struct {
	Catalog  string `arg:"" help:"The catalog: a CSV, xlsx or Curricular Analytics file."`
	Programs string `placeholder:"FILE" help:"A file of programs and their requirements."`
	Encoding string `placeholder:"NAME" help:"The files' encoding, such as windows-1252, where it is not UTF-8."`
	JSON     bool   `help:"Print JSON."`
}

func (f *catalogFlags) load(ctx context.Context, term *terminal) (*catalog.Catalog, error) {
	report, done := term.busyCounting("Reading the catalog")
	defer done()
	contents, err := app.ReadCatalogFiles(ctx, f.Catalog, f.Programs, sheet.Options{Encoding: f.Encoding, Progress: report})
	if err != nil {
		return nil, err
	}
	return catalog.New(contents), nil
}

// requestFlags give the common keys of a request. They add to the lists of a request file, and replace its other values.
type requestFlags struct {
	Request    string            `placeholder:"FILE" help:"A request in JSON. The flags below add to it."`
	Goal       []string          `placeholder:"RULE" sep:"none" help:"What to reach: a course, a rule, or \"all\". Repeat it to reach several."`
	Program    []string          `placeholder:"NAME" sep:"none" help:"A program to finish. Repeat it for more."`
	Completed  []string          `placeholder:"CODE" help:"Courses that are finished or in progress. Grades go in a request file."`
	Granted    []string          `placeholder:"TEXT" sep:"none" help:"A quoted condition that holds. Repeat it for more."`
	Start      string            `placeholder:"TERM" help:"The first term, as in \"Fall 2027\"."`
	Seasons    []string          `placeholder:"SEASON" help:"The seasons to study in."`
	MaxCredits *creditsFlag      `placeholder:"N" help:"The most credits in a term."`
	MinCredits creditsFlag       `placeholder:"N" help:"The fewest credits in a term."`
	MaxCourses int               `placeholder:"N" help:"The most courses in a term."`
	Terms      int               `placeholder:"N" help:"Take exactly this many terms."`
	Off        []string          `placeholder:"TERM" help:"Terms to take off."`
	Pin        map[string]string `placeholder:"CODE=TERM" help:"Keep a course in a term."`
	Avoid      []string          `placeholder:"CODE" help:"Courses never to plan."`
	Prefer     []string          `placeholder:"CODE" help:"Courses or patterns to favour among equally good plans."`
	Minimize   []plan.Measure    `placeholder:"MEASURE" help:"What matters, in order: assumptions, terms, credits, peak."`
}

type creditsFlag credit.Amount

func (c *creditsFlag) UnmarshalText(text []byte) error {
	amount, err := credit.Parse(string(text))
	*c = creditsFlag(amount)
	return err
}

func (f *requestFlags) given() bool { return !reflect.ValueOf(*f).IsZero() }

// read applies the flags to the request file or, where none is named, to the fallback.
func (f *requestFlags) read(fallback plan.Request) (r plan.Request, err error) {
	if r = fallback; f.Request != "" {
		if r, err = app.ReadRequestFile(f.Request); err != nil {
			return r, err
		}
	}
	r.Goal, r.Start = cmp.Or(allOf(trimmed(f.Goal)), r.Goal), cmp.Or(f.Start, r.Start)
	r.MaxCredits, r.MinCredits = cmp.Or((*credit.Amount)(f.MaxCredits), r.MaxCredits), cmp.Or(credit.Amount(f.MinCredits), r.MinCredits)
	r.MaxCourses, r.Terms = cmp.Or(f.MaxCourses, r.MaxCourses), cmp.Or(f.Terms, r.Terms)
	r.Programs, r.Granted = append(r.Programs, f.Program...), append(r.Granted, f.Granted...)
	r.Avoid, r.Prefer = append(r.Avoid, trimmed(f.Avoid)...), append(r.Prefer, trimmed(f.Prefer)...)
	for _, code := range trimmed(f.Completed) {
		r.Completed = append(r.Completed, plan.Completed{Code: code})
	}
	if len(f.Seasons) > 0 {
		r.Seasons = trimmed(f.Seasons)
	}
	if len(f.Minimize) > 0 {
		r.Minimize = f.Minimize
	}
	off := map[string]credit.Amount{}
	for _, term := range trimmed(f.Off) {
		off[term] = 0
	}
	r.Pinned, r.TermCredits = overlaid(r.Pinned, f.Pin), overlaid(r.TermCredits, off)
	return r, nil
}

func allOf(rules []string) string {
	if len(rules) > 1 {
		return "(" + strings.Join(rules, ") and (") + ")"
	}
	return strings.Join(rules, "")
}

func trimmed(list []string) (kept []string) {
	for _, entry := range list {
		if entry = strings.TrimSpace(entry); entry != "" {
			kept = append(kept, entry)
		}
	}
	return kept
}

func overlaid[V string | credit.Amount](under, over map[string]V) map[string]V {
	if under == nil {
		return over
	}
	maps.Copy(under, over)
	return under
}

// dataFlags are shared by every command that opens the database.
type dataFlags struct {
	Data string `default:"${data}" type:"path" placeholder:"DIR" help:"Where the database is kept (${data})."`
}

// withExistingApp is for commands that a mistyped --data would otherwise answer from a new, empty database.
func (f *dataFlags) withExistingApp(ctx context.Context, use func(*app.App) error) error {
	if _, err := os.Stat(filepath.Join(f.Data, store.FileName)); errors.Is(err, os.ErrNotExist) {
		return errors.New("there is no database in " + f.Data + ": name the server's directory with --data")
	}
	return f.withApp(ctx, use)
}

func (f *dataFlags) withApp(ctx context.Context, use func(*app.App) error) error {
	a, err := app.Open(ctx, f.Data)
	if err != nil {
		return err
	}
	return errors.Join(use(a), a.Close())
}
