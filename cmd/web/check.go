package main

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog"
)

// How much of a long report is printed without --all.
const (
	mostFindings    = 10 // of each kind
	mostLayers      = 30
	mostInLayer     = 8
	mostBottlenecks = 5
)

type checkCommand struct {
	catalogFlags
	Request string `placeholder:"FILE" help:"Also check that this request can be read against the catalog."`
	All     bool   `help:"Print every finding, layer and course, not just the first few."`
}

func (c *checkCommand) Help() string {
	return `Examples:

  termwise check examples/catalog.csv --programs examples/programs.csv
  termwise check old-export.csv --encoding windows-1252 --json`
}

func (c *checkCommand) Run(ctx context.Context, term *terminal) error {
	cat, err := c.load(ctx, term)
	if err != nil {
		return err
	}
	if c.Request != "" {
		if err := app.CheckRequestFile(cat, c.Request); err != nil {
			return err
		}
	}
	done := term.busyWith("Checking the catalog")
	checked, err := app.CheckCatalog(ctx, cat)
	done()
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(term, checked)
	} else {
		c.print(term, checked)
	}
	return cmp.Or(err, answer(tally(checked.Findings, catalog.Error) == 0))
}

func answer(yes bool) error {
	if yes {
		return nil
	}
	return errNo
}

func (c *checkCommand) print(term *terminal, checked *app.CheckedCatalog) {
	most := func(usual int) int {
		if c.All {
			return math.MaxInt
		}
		return usual
	}
	term.line(counted(len(checked.Courses), "course"), " in ", counted(len(checked.Layers), "layer"), ": ", findingsInWords(checked.Findings), ".")
	printFindings(term, checked.Findings, most(mostFindings))

	var layers [][]string
	for i, layer := range checked.Layers[:min(len(checked.Layers), most(mostLayers))] {
		layers = append(layers, []string{strconv.Itoa(i + 1), some(layer, most(mostInLayer))})
	}
	if rest := len(checked.Layers) - len(layers); rest > 0 {
		layers = append(layers, []string{"…", counted(rest, "more layer")})
	}
	if len(layers) > 0 {
		term.heading("Layers: the earliest term for each course")
		term.table(layers)
	}

	number := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	slices.SortStableFunc(checked.Courses, func(a, b app.CheckedCourse) int { return cmp.Compare(b.Metrics.Complexity, a.Metrics.Complexity) })
	rows := [][]string{{"Course", "Complexity", "Blocking", "Delay", "Centrality"}}
	for _, course := range checked.Courses[:min(len(checked.Courses), most(mostBottlenecks))] {
		m := course.Metrics
		rows = append(rows, []string{course.Code, number(m.Complexity), strconv.Itoa(m.Blocking), strconv.Itoa(m.Delay), strconv.FormatFloat(m.Centrality, 'g', 15, 64), course.Title})
	}
	term.heading("Bottlenecks, of a total complexity of ", number(checked.Complexity))
	term.table(rows)
}

func tally(findings []catalog.Finding, severity catalog.Severity) (n int) {
	for _, finding := range findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

func findingsInWords(findings []catalog.Finding) string {
	var parts []string
	for _, severity := range []catalog.Severity{catalog.Error, catalog.Warning, catalog.Note} {
		if n := tally(findings, severity); n > 0 {
			parts = append(parts, counted(n, string(severity)))
		} else if severity == catalog.Error {
			parts = append(parts, "no errors")
		}
	}
	return strings.Join(parts, ", ")
}

// printFindings prints a section for each kind, in the order that they first come.
func printFindings(term *terminal, findings []catalog.Finding, most int) {
	var kinds []catalog.FindingKind
	byKind := map[catalog.FindingKind][]catalog.Finding{}
	for _, finding := range findings {
		if byKind[finding.Kind] == nil {
			kinds = append(kinds, finding.Kind)
		}
		byKind[finding.Kind] = append(byKind[finding.Kind], finding)
	}
	for _, kind := range kinds {
		found := byKind[kind]
		var rows [][]string
		for _, finding := range found[:min(len(found), most)] {
			if finding.Row > 0 {
				rows = append(rows, []string{"row " + strconv.Itoa(finding.Row), finding.Message})
			} else {
				rows = append(rows, []string{finding.Message})
			}
		}
		term.heading(counted(len(found), string(found[0].Severity)), ": ", string(kind))
		term.table(rows)
		if rest := len(found) - len(rows); rest > 0 {
			term.line("  and ", strconv.Itoa(rest), ` more, which "termwise check --all" prints`)
		}
	}
}
