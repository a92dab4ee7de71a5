package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// Years narrows a [Window] to some years.
type Years int

// Any other value of Years is one year.
const (
	EveryYear Years = iota
	OddYears
	EvenYears
)

// Window is a season in some years.
type Window struct {
	Season Season
	Years  Years
}

// Holds reports whether the term is inside the window.
func (w Window) Holds(t Term) bool {
	switch w.Years {
	case EveryYear:
		return w.Season == t.Season
	case OddYears, EvenYears:
		return w.Season == t.Season && (t.Year%2 == 1) == (w.Years == OddYears)
	}
	return w.Season == t.Season && int(w.Years) == t.Year
}

func (w Window) name(settings Settings) string {
	season := settings.SeasonName(w.Season)
	switch w.Years {
	case EveryYear:
		return season
	case OddYears:
		return season + " odd years"
	case EvenYears:
		return season + " even years"
	}
	return season + " " + strconv.Itoa(int(w.Years))
}

// Offering says when a course runs. The zero value is an empty cell.
type Offering struct {
	In    []Window // empty means every term
	NotIn []Window
	Never bool
}

// Stated reports whether the catalog says anything about when the course runs.
func (o Offering) Stated() bool { return o.Never || len(o.In) > 0 || len(o.NotIn) > 0 }

// Runs reports whether a course with this offering can start in the term.
func (s Settings) Runs(o Offering, t Term) bool {
	if !o.Stated() {
		return !s.UnstatedIsNever
	}
	holds := func(w Window) bool { return w.Holds(t) }
	return !o.Never && (len(o.In) == 0 || slices.ContainsFunc(o.In, holds)) && !slices.ContainsFunc(o.NotIn, holds)
}

// String prints the canonical cell: "Fall; Spring odd years; not Fall 2031".
func (o Offering) String() string { return Settings{}.OfferingName(o) }

// OfferingName prints an offering with this institution's names for the seasons.
func (s Settings) OfferingName(o Offering) string {
	if o.Never {
		return "never"
	}
	var parts []string
	for _, window := range o.In {
		parts = append(parts, window.name(s))
	}
	for _, window := range o.NotIn {
		parts = append(parts, "not "+window.name(s))
	}
	return strings.Join(parts, "; ")
}
