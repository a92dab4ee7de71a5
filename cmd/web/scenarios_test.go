package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// scenario is one table of a file in testdata: a command's input, and what it must answer.
type scenario struct {
	Run, Catalog, Encoding, Programs string
	Request                          asJSON
	Schedule                         [][]string
	Expect                           expectation
}

// expectation checks only the keys that a scenario gives.
type expectation struct {
	Exit *int
	Says []string

	Status, Last   string
	Totals         map[string]float64
	Plan           [][]string
	Takes, Assumes []string
	Loads          []float64

	Blames, Spares []string
	Valid          *bool
	Met            *int

	Layers        [][]string
	Findings      map[catalog.FindingKind][][]string
	Credits       map[string]float64
	Titles, Rules map[string]string

	Count string
}

type asJSON []byte

func (j *asJSON) UnmarshalTOML(value any) (err error) {
	*j, err = json.Marshal(value)
	return err
}

func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.toml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		var scenarios map[string]scenario
		read, err := toml.DecodeFile(file, &scenarios)
		require.NoError(t, err)
		require.Empty(t, slices.DeleteFunc(read.Undecoded(), func(key toml.Key) bool { return key[1] == "request" }), "unknown keys")
		for name, s := range scenarios {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".toml")+"/"+name, s.test)
		}
	}
}

func (s scenario) test(t *testing.T) {
	t.Parallel()
	saved, err := map[string]encoding.Encoding{
		"": unicode.UTF8, "utf-8-sig": unicode.UTF8BOM, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "cp1252": charmap.Windows1252,
	}[s.Encoding].NewEncoder().String(s.Catalog)
	require.NoError(t, err)
	args := append(strings.Fields(cmp.Or(s.Run, "plan")), written(t, "catalog.csv", saved), "--json")
	command := args[0]
	if s.Programs != "" {
		args = append(args, "--programs", written(t, "programs.csv", s.Programs))
	}
	if s.Request != nil {
		args = append(args, "--request", written(t, "request.json", string(s.Request)))
	}
	if s.Schedule != nil {
		terms := make([]map[string][]string, len(s.Schedule))
		for i, codes := range s.Schedule {
			terms[i] = map[string][]string{"courses": codes}
		}
		text, err := json.Marshal(terms)
		require.NoError(t, err)
		args = append(args, "--schedule", written(t, "schedule.json", `{"terms":`+string(text)+`}`))
	}

	got := termwise(t, args...)
	for _, words := range s.Expect.Says {
		assert.Contains(t, strings.ToLower(got.stdout+got.stderr), strings.ToLower(words))
	}
	if s.Expect.Exit != nil {
		require.Equal(t, *s.Expect.Exit, got.exit, got.stderr)
		if got.exit == exitBadInput {
			return
		}
	}
	switch command {
	case "plan":
		s.Expect.ofSchedule(t, decoded[plan.Schedule](t, got))
	case "verify":
		s.Expect.ofVerdict(t, decoded[plan.Verdict](t, got))
	case "check":
		s.Expect.ofCheck(t, decoded[app.CheckedCatalog](t, got))
	default:
		report := decoded[app.OrderingsReport](t, got)
		assert.Equal(t, s.Expect.Count, report.Count)
		assert.True(t, report.Exact)
	}
}

func written(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func asSet(codes []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(codes))), ", ")
}

func asSets(lists [][]string) (sets []string) {
	for _, codes := range lists {
		sets = append(sets, asSet(codes))
	}
	return sets
}

func (e *expectation) ofSchedule(t *testing.T, s plan.Schedule) {
	t.Helper()
	terms, loads, last := make([][]string, len(s.Terms)), []float64{}, ""
	for i, term := range s.Terms {
		for _, course := range term.Courses {
			terms[i] = append(terms[i], course.Code)
		}
		loads, last = append(loads, term.Credits.Float()), term.Name
	}
	assert.Equal(t, cmp.Or(plan.Status(e.Status), s.Status), s.Status)
	assert.Equal(t, cmp.Or(e.Last, last), last)
	assert.Subset(t, map[string]float64{
		"assumptions": float64(s.Totals.Assumptions), "terms": float64(s.Totals.Terms), "credits": s.Totals.Credits.Float(), "peak": s.Totals.Peak.Float(),
	}, e.Totals)
	if e.Plan != nil {
		assert.Equal(t, asSets(e.Plan), asSets(terms))
	}
	if e.Takes != nil {
		assert.Equal(t, asSet(e.Takes), asSet(slices.Concat(terms...)))
	}
	if e.Loads != nil {
		assert.Equal(t, e.Loads, loads)
	}
	if e.Assumes != nil {
		var assumed []string
		for _, assumption := range s.Assumes {
			assumed = append(assumed, assumption.Course)
		}
		assert.Equal(t, asSet(e.Assumes), asSet(assumed))
	}
	e.ofBlamed(t, cmp.Or(s.Conflict, &plan.Conflict{}).Courses)
}

func (e *expectation) ofBlamed(t *testing.T, blamed []string) {
	t.Helper()
	assert.Subset(t, blamed, e.Blames)
	for _, code := range e.Spares {
		assert.NotContains(t, blamed, code)
	}
}

func (e *expectation) ofVerdict(t *testing.T, v plan.Verdict) {
	t.Helper()
	var blamed []string
	for _, problem := range v.Problems {
		blamed = append(blamed, problem.Courses...)
	}
	e.ofBlamed(t, blamed)
	if e.Valid != nil {
		assert.Equal(t, *e.Valid, v.Valid)
	}
	if e.Met != nil {
		assert.Len(t, slices.DeleteFunc(v.Requirements, func(r plan.Standing) bool { return !r.Met }), *e.Met)
	}
}

func (e *expectation) ofCheck(t *testing.T, checked app.CheckedCatalog) {
	t.Helper()
	if e.Layers != nil {
		assert.Equal(t, asSets(e.Layers), asSets(checked.Layers))
	}
	found := map[catalog.FindingKind][][]string{}
	for _, finding := range checked.Findings {
		found[finding.Kind] = append(found[finding.Kind], finding.Courses)
	}
	for kind, want := range e.Findings {
		assert.ElementsMatch(t, asSets(want), asSets(found[kind]), kind)
	}
	credits, titles, rules := map[string]float64{}, map[string]string{}, map[string]string{}
	for _, course := range checked.Courses {
		credits[course.Code], titles[course.Code] = course.Credits.Float(), course.Title
		rules[course.Code] = gist(t, course.Prerequisites, course.Corequisites)
	}
	if e.Credits != nil {
		assert.Equal(t, e.Credits, credits)
	}
	assert.Subset(t, titles, e.Titles)
	for code, want := range e.Rules {
		assert.Equal(t, gist(t, want, ""), rules[code], code)
	}
}

// gist prints both kinds of requisite as one rule, with its parts sorted, and without grades or the words of conditions.
func gist(t *testing.T, prerequisites, corequisites string) string {
	t.Helper()
	read := func(text string, concurrent bool) *rule.Rule {
		parsed, err := rule.Parse(text)
		require.NoError(t, err)
		return parsed.Map(func(leaf rule.Rule) *rule.Rule {
			leaf.MinGrade, leaf.Text, leaf.Concurrent = "", "", leaf.Concurrent || concurrent
			return &leaf
		})
	}
	var sorted func(r *rule.Rule) string
	sorted = func(r *rule.Rule) string {
		if r != nil {
			for _, part := range r.Parts {
				sorted(part)
			}
			slices.SortFunc(r.Parts, func(a, b *rule.Rule) int { return strings.Compare(a.String(), b.String()) })
		}
		return r.String()
	}
	return sorted(rule.All(read(prerequisites, false), read(corequisites, true)))
}
