package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/adrg/xdg"

	"termwise/internal/app"
	"termwise/internal/batch"
	"termwise/internal/catalog"
	"termwise/internal/cohort"
	"termwise/internal/planner/plan"
)

// How much of a forecast is printed without --all.
const (
	mostCourses  = 20
	mostTerms    = 8
	mostStudents = 10
)

type cohortCommand struct {
	catalogFlags
	Requests string `required:"" aliases:"students" placeholder:"FILE" help:"The students: a CSV or xlsx file, or a request with an id on each line."`
	CSV      bool   `name:"csv" help:"Print the seats as CSV or, for a what-if, the students who are set back."`
	All      bool   `help:"Print every course, term and student, not just the first few."`
	Verify   bool   `help:"Have each plan judged afresh, as \"termwise verify\" would."`
	Work     uint32 `placeholder:"N" help:"Millions of steps that one student's search may take (20)."`

	Cancel []string `group:"What if" sep:"none" placeholder:"CODE[=TERM]" help:"A course is cancelled, for good or in one term."`
	Move   []string `group:"What if" sep:"none" placeholder:"CODE=SEASON" help:"A course runs only in this season."`

	NATS    string          `group:"Queue" name:"nats" placeholder:"URL" help:"Leave the work to the workers of this NATS server."`
	Threads *uint16         `group:"Queue" placeholder:"N" help:"How many students to plan at once here (one for each core; with --nats, none)."`
	Wait    time.Duration   `group:"Queue" placeholder:"TIME" help:"Give up when no worker has come for this long (never)."`
	SignIn  credentialFlags `embed:"" group:"Signing in to NATS"`

	Defaults requestFlags `embed:"" group:"For students who leave it out"`
}

func (c *cohortCommand) Help() string {
	return `Ctrl+C stops it, and the same command goes on from there. It exits with 1 if any student has no plan.

Examples:

  termwise cohort examples/catalog.csv --programs examples/programs.csv --requests examples/students.csv
  termwise cohort examples/catalog.csv --programs examples/programs.csv --requests examples/students.csv --move "CS 201=Spring"`
}

func (c *cohortCommand) Validate() error {
	switch {
	case c.CSV && c.JSON:
		return errors.New("--csv and --json cannot go together")
	case c.NATS == "" && c.threads() == 0:
		return errors.New("--threads 0 leaves nobody to do the work: add --nats")
	}
	for _, move := range c.Move {
		if _, season, _ := strings.Cut(move, "="); strings.TrimSpace(season) == "" {
			return fmt.Errorf(`--move %q names no season: write it as in --move "CS 201=Spring"`, move)
		}
	}
	return nil
}

func (c *cohortCommand) threads() int {
	switch {
	case c.Threads != nil:
		return int(*c.Threads)
	case c.NATS != "":
		return 0
	}
	return runtime.GOMAXPROCS(0)
}

func (c *cohortCommand) changes() (changes []cohort.Change) {
	for _, cancel := range c.Cancel {
		course, term, _ := strings.Cut(cancel, "=")
		changes = append(changes, cohort.Change{Course: strings.TrimSpace(course), Term: strings.TrimSpace(term)})
	}
	for _, move := range c.Move {
		course, season, _ := strings.Cut(move, "=")
		changes = append(changes, cohort.Change{Course: strings.TrimSpace(course), Season: strings.TrimSpace(season)})
	}
	return changes
}

// runName is the same whenever the command is. Results are matched by what was asked, so a file
// that has changed meanwhile gets no stale ones.
func (c *cohortCommand) runName() (batch.Hash, error) {
	here, err := filepath.Abs(".")
	return batch.HashOf(fmt.Appendf(nil, "%q", []string{version, here, c.Catalog, c.Requests, fmt.Sprint(c.changes())})), err
}

func (c *cohortCommand) Run(ctx context.Context, term *terminal) error {
	defaults, err := c.Defaults.read(plan.Request{})
	if err != nil {
		return err
	}
	cat, err := c.load(ctx, term)
	if err != nil {
		return err
	}
	if _, err := plan.NewDraftCase(cat, plan.Request{Goal: defaults.Goal, Start: defaults.Start, Seasons: defaults.Seasons, Programs: defaults.Programs}, time.Now()); err != nil {
		return err
	}
	var planned atomic.Int64
	job := app.CohortFile{
		Forecast: cohort.Forecast{
			Catalog: cat, Defaults: defaults, Today: time.Now(), Work: int64(c.Work) * 1e6, Changes: c.changes(), Verify: c.Verify, Patience: c.Wait,
			Each: func(int, cohort.Seats) { planned.Add(1) },
		},
		Path: c.Requests, Encoding: c.Encoding, Queue: c.SignIn.queueAt(c.NATS, term), Threads: c.threads(),
	}
	job.Queue.Dir = filepath.Join(xdg.CacheHome, "termwise", "runs")
	if job.Name, err = c.runName(); err != nil {
		return err
	}
	done := sync.OnceFunc(term.busy(func() string { return "Done: " + counted(int(planned.Load()), "student") }))
	allPlanned := false
	err = job.Run(ctx, func(report *cohort.Report) (err error) {
		done()
		switch allPlanned = len(report.Failed) == 0; {
		case c.JSON:
			err = printJSON(term, report)
		case c.CSV:
			err = c.printCSV(term, report, cat)
		default:
			c.print(term, report)
		}
		return cmp.Or(err, term.flush())
	})
	done()
	if errors.Is(err, context.Canceled) {
		term.complain("Done so far: " + counted(int(planned.Load()), "student") + ". The same command goes on from there.")
	}
	return cmp.Or(err, answer(allPlanned))
}

func (c *cohortCommand) printCSV(term *terminal, report *cohort.Report, cat *catalog.Catalog) error {
	if len(report.Failed) > 0 {
		term.complain("Left out, with no plan: " + counted(len(report.Failed), "student") + ". Without --csv, the reasons are printed.")
	}
	if len(report.Warnings) > 0 {
		term.complain("The students' file has " + counted(len(report.Warnings), "warning") + ". Without --csv, they are printed.")
	}
	var file bytes.Buffer
	if err := report.WriteCSV(&file, cat); err != nil {
		return err
	}
	return term.file(&file)
}

// first cuts a list short, unless all was asked for, and counts the rest.
func first[T any](c *cohortCommand, list []T, most int) ([]T, int) {
	if c.All || len(list) <= most {
		return list, 0
	}
	return list[:most], len(list) - most
}

func printRest(term *terminal, rest int, noun string) {
	if rest > 0 {
		term.line("  and ", counted(rest, "more "+noun), ", which --all prints")
	}
}

func (c *cohortCommand) print(term *terminal, r *cohort.Report) {
	term.line("Planned ", strconv.Itoa(r.Planned), " of ", counted(r.Students, "student"), "; ", strconv.Itoa(r.Proven), " of the plans are proven best.")
	if r.WhatIf == nil {
		c.printSeats(term, r)
	} else {
		c.printImpact(term, r.WhatIf)
	}
	failed, rest := first(c, r.Failed, mostStudents)
	var rows [][]string
	for _, failure := range failed {
		rows = append(rows, []string{failure.ID, failure.Reason})
	}
	if len(rows) > 0 {
		term.heading("No plan")
		term.table(rows)
		printRest(term, rest, "student")
	}
	warnings, rest := first(c, r.Warnings, mostStudents)
	var lines []string
	for _, warning := range warnings {
		lines = append(lines, warning.Words())
	}
	term.list("Warnings", lines)
	printRest(term, rest, "warning")
}

func (c *cohortCommand) printSeats(term *terminal, r *cohort.Report) {
	terms, laterTerms := first(c, r.Terms, mostTerms)
	lines, otherCourses := first(c, r.Lines(), mostCourses)
	if len(lines) == 0 {
		return
	}
	header, open := []string{"Course"}, []string{"Any course"}
	for _, t := range terms {
		header, open = append(header, t.Name), append(open, strconv.Itoa(t.Open))
	}
	rows := [][]string{header}
	for _, line := range lines {
		row := []string{line.Course}
		for _, cell := range line.Cells[:len(terms)] {
			text := strconv.Itoa(cell.Required)
			if elective := int(math.Round(cell.Elective)); elective > 0 {
				text += " + " + strconv.Itoa(elective)
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	term.heading("Seats: required + a share of electives")
	term.table(append(rows, open))
	printRest(term, otherCourses, "course")
	printRest(term, laterTerms, "term")
}

func (c *cohortCommand) printImpact(term *terminal, impact *cohort.Impact) {
	term.heading("What if ", cohort.Title(impact.Changes), "?")
	term.line("  ", impact.Summary())
	table := func(heading, noun string, all []cohort.Setback) {
		setbacks, rest := first(c, all, mostStudents)
		var rows [][]string
		for _, setback := range setbacks {
			rows = append(rows, []string{setback.ID, setback.Words()})
		}
		if len(rows) > 0 {
			term.heading(heading)
			term.table(rows)
			printRest(term, rest, noun)
		}
	}
	table("Students who are set back", "student", impact.Delayed)
	table("Programs, for a new student", "program", impact.Programs)
}
