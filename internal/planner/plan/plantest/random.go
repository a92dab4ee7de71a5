// Package plantest makes small cases for tests of planning, and solves them by brute force.
package plantest

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet/sheettest"
)

// Today is a day on which the next term is Fall 2027.
var Today = time.Date(2027, time.July, 1, 0, 0, 0, 0, time.UTC)

// Sample is a random case, with the files that it was read from.
type Sample struct {
	Case              *plan.Case
	Courses, Programs string
}

// String prints the files, to reproduce a failure with.
func (s Sample) String() string {
	request, _ := json.Marshal(s.Case.Request) // a request always marshals
	return fmt.Sprintf("\n%s\n%s\n%s\n", s.Courses, s.Programs, request)
}

// Random makes a case of three to seven courses. Any feature of a catalog or a request may be in it.
func Random(t testing.TB, seed uint64) Sample {
	t.Helper()
	d := dice{Rand: rand.New(rand.NewPCG(seed, 1))}
	d.richness = pick(d, 0.4, 0.8, 1.3)
	for i := range 3 + d.IntN(5) {
		d.codes = append(d.codes, fmt.Sprintf("%s %d0%d", pick(d, "A", "B"), 1+i/3, i))
	}
	sample := Sample{Courses: d.courses()}
	var programs []string
	sample.Programs, programs = d.programs()
	cat := sheettest.Catalog(t, sample.Courses, sample.Programs)
	request := plan.Request{Programs: programs, Start: "Fall 2027"}
	d.wishes(&request, cat)
	d.history(&request)
	d.limits(&request)
	var err error
	sample.Case, err = plan.NewCase(cat, request, Today)
	require.NoError(t, err, "seed %d", seed)
	return sample
}

type dice struct {
	*rand.Rand
	richness float64 // scales the chance of each feature
	codes    []string
}

func pick[T string | int | float64](d dice, values ...T) T { return values[d.IntN(len(values))] }

func (d dice) chance(p float64) bool { return d.Float64() < p*d.richness }

func (d dice) maybe(p float64, text string) string {
	if d.chance(p) {
		return text
	}
	return ""
}

func (d dice) code() string { return pick(d, d.codes...) }

func (d dice) credits(low, high int) credit.Amount {
	return credit.Amount(low+d.IntN(high-low+1)) * credit.One
}

func (d dice) term() string { return pick(d, "Fall 2027", "Spring 2028", "Fall 2028") }

func (d dice) pool() string {
	return pick(d, " from (A *)", " from (B *)", " from (A 1xx, B 2xx)", " from (#w)", " from ("+d.code()+", "+d.code()+")",
		" from (A *, B 100..204) except ("+d.code()+")", "", "")
}

func (d dice) count() string {
	if d.IntN(2) == 0 {
		return fmt.Sprintf("%d courses%s", pick(d, 1, 1, 2, 3), d.pool())
	}
	return fmt.Sprintf("%d credits%s", 1+d.IntN(7), d.pool())
}

func (d dice) rule(depth int, leaf func() string) string {
	if depth == 0 || d.IntN(2) == 0 {
		return leaf()
	}
	a, b, c := d.rule(depth-1, leaf), d.rule(depth-1, leaf), d.rule(depth-1, leaf)
	return pick(d, "("+a+" and "+b+")", "("+a+" or "+b+")", "("+a+" or "+b+")", "2 of ("+a+", "+b+", "+c+")")
}

// requisite mostly names earlier rows, so that loops are there but rare.
func (d dice) requisite(row int) string {
	return d.rule(2, func() string {
		switch {
		case d.chance(0.12):
			return pick(d, `"consent"`, `"audition"`, "GONE 900")
		case d.chance(0.15):
			return d.count() + d.maybe(0.3, " (concurrent)")
		case row == 0 || d.chance(0.06):
			return d.code()
		}
		return d.codes[d.IntN(row)] + d.maybe(0.3, pick(d, " (concurrent)", " (min C)", " (min B, concurrent)"))
	})
}

func table(rows [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a builder never fails
	return text.String()
}

func (d dice) courses() string {
	rows := [][]string{strings.Fields("code credits tags prerequisites corequisites strict_corequisites antirequisites not_after same_as offered repeat length")}
	for i, code := range d.codes {
		rows = append(rows, []string{
			code,
			cmp.Or(d.maybe(0.2, pick(d, "0", "1-3", "1.5", "2.25", "5")), pick(d, "1", "2", "3", "3", "4")),
			d.maybe(0.4, "w"),
			d.maybe(0.7*float64(min(i, 2))/2, d.requisite(i)),
			d.maybe(0.1, d.rule(1, d.code)),
			d.maybe(0.07, d.code()),
			d.maybe(0.08, d.code()),
			d.maybe(0.08, d.code()),
			d.maybe(0.07, pick(d, d.code(), d.code(), fmt.Sprint("C 30", i))),
			d.maybe(0.35, pick(d, "Fall", "Spring", "Fall", "Spring", "Fall; Summer", "Spring odd years", "Fall even years",
				"Fall 2028", "not Fall 2027", "never")),
			d.maybe(0.12, pick(d, "2", "2", "3")),
			d.maybe(0.1, pick(d, "2", "2", "3")),
		})
	}
	return table(rows)
}

func (d dice) programs() (text string, chosen []string) {
	rows := [][]string{{"program", "requirement", "rule", "overlap"}}
	leaf := func() string {
		switch {
		case d.chance(0.06):
			return pick(d, `"portfolio"`, "GONE 900", "at most "+d.count())
		case d.IntN(2) == 0:
			return d.count()
		}
		return d.code() + d.maybe(0.15, " (min C)")
	}
	names := []string{"P", "Q", "R"}
	chosen = names[:pick(d, 0, 0, 0, 1, 1, 1, 2, 2, 3)]
	for _, program := range names[:max(len(chosen), 1)] {
		for n := range 1 + d.IntN(3) {
			rule := d.rule(pick(d, 1, 1, 2), leaf) + d.maybe(0.15, " and at most "+d.count())
			rows = append(rows, []string{program, fmt.Sprint("Part ", n+1), rule, d.maybe(0.25, "yes")})
		}
	}
	return table(rows), chosen
}

func (d dice) wishes(r *plan.Request, cat *catalog.Catalog) {
	if len(r.Programs) == 0 || d.chance(0.15) {
		r.Goal = pick(d, plan.GoalAll, d.codes[len(d.codes)-1], d.rule(2, d.code), d.rule(1, d.count), d.code()+" (min B)")
	}
	if len(r.Programs) > 1 && d.chance(0.6) {
		r.MaxShared = new(d.credits(0, 5))
	}
	if len(r.Programs) > 0 && d.chance(0.06) {
		r.WaivedRequirements = []string{"Part 1"}
	}
	if d.chance(0.2) {
		r.Pinned = map[string]string{d.code(): d.term()}
		r.Pinned[d.code()] = d.term()
	}
	r.Avoid, r.Prefer = d.some(0.08, d.code()), d.some(0.15, pick(d, d.code(), "B *"))
	for i := range cat.Courses {
		if course := &cat.Courses[i]; course.Credits.Variable() && d.chance(0.5) {
			r.Credits = map[string]credit.Amount{course.Code: d.credits(1, 3)}
		}
	}
	if d.chance(0.6) {
		r.Minimize = slices.Clone(plan.Measures)
		d.Shuffle(len(r.Minimize), func(i, j int) { r.Minimize[i], r.Minimize[j] = r.Minimize[j], r.Minimize[i] })
		r.Minimize = r.Minimize[:1+d.IntN(len(r.Minimize))]
	}
}

func (d dice) some(p float64, value string) []string {
	if d.chance(p) {
		return []string{value}
	}
	return nil
}

func (d dice) history(r *plan.Request) {
	for d.chance(0.4) && len(r.Completed) < 3 {
		completed := plan.Completed{Code: d.code(), Grade: pick(d, "", "", "A", "C", "D", "D", "F", "P")}
		if d.chance(0.25) {
			completed.Credits = new(d.credits(1, 4))
			switch d.IntN(4) {
			case 0:
				completed.Code = pick(d, "A 199", "GONE 900")
			case 1:
				completed.Institution = "Elsewhere"
			case 2:
				completed.Institution, completed.CountsAs = "Elsewhere", d.code()
			}
		}
		r.Completed = append(r.Completed, completed)
	}
	if d.chance(0.1) {
		r.Substitutions = map[string]string{d.code(): d.code()}
	}
	r.Waived, r.Excused = d.some(0.08, d.code()), d.some(0.1, d.code())
	r.Granted, r.Denied = d.some(0.15, "consent"), d.some(0.15, "audition")
}

func (d dice) limits(r *plan.Request) {
	r.MaxCredits = new(d.credits(4, 10))
	if d.chance(0.15) {
		r.MinCredits = d.credits(1, 4)
	}
	if d.chance(0.15) {
		r.MaxCourses = 2 + d.IntN(2)
	} else if d.chance(0.05) {
		r.MaxCourses = 1
	}
	if d.chance(0.1) {
		r.MinCourses = min(1+d.IntN(2), cmp.Or(r.MaxCourses, 2))
	}
	if d.chance(0.1) {
		r.Terms = 1 + d.IntN(4)
	}
	if d.chance(0.1) {
		r.Seasons = []string{"Fall", "Spring", "Summer"}
	}
	r.ExtraTerms = d.some(0.05, "Summer 2028")
	if d.chance(0.25) {
		r.TermCredits = map[string]credit.Amount{d.term(): d.credits(0, 1) * d.credits(2, 12) / credit.One}
		if d.chance(0.4) {
			r.TermCredits[pick(d, "Spring", "Summer")] = d.credits(0, 5)
		}
	}
}
