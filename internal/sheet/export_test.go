package sheet_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/sheet"
)

// assertSameCatalog compares all but the findings and the numbers of the rows.
func assertSameCatalog(t testing.TB, want, got catalog.Contents) {
	t.Helper()
	text := func(contents catalog.Contents) string {
		courses := slices.Clone(contents.Courses)
		for i := range courses {
			courses[i].Row, courses[i].Repeat, courses[i].Length = 0, max(courses[i].Repeat, 1), max(courses[i].Length, 1)
		}
		data, err := json.MarshalIndent(catalog.Contents{Courses: courses, Settings: contents.Settings}, "", " ")
		require.NoError(t, err)
		return string(data) + strings.Join(requirements(contents.Programs), "\n")
	}
	require.Equal(t, text(want), text(got))
}

func assertRoundTrips(t *testing.T, contents *catalog.Contents) {
	t.Helper()
	var courses, programs, book strings.Builder
	require.NoError(t, errors.Join(sheet.WriteCatalogCSV(&courses, contents), sheet.WriteProgramsCSV(&programs, contents.Programs), sheet.WriteWorkbook(&book, contents)))
	read := mustRead(t, courses.String())
	if len(contents.Programs) > 0 {
		require.NoError(t, sheet.ReadPrograms("p.csv", strings.NewReader(programs.String()), &read.Contents, sheet.Options{}))
	}
	assertSameCatalog(t, *contents, read.Contents)
	assertSameCatalog(t, *contents, mustRead(t, book.String()).Contents)

	rows, err := csv.NewReader(strings.NewReader(courses.String())).ReadAll()
	require.NoError(t, err)
	for _, cell := range slices.Concat(rows...) {
		assert.NotRegexp(t, `^[=+\-@\t\r]`, cell)
	}
}

func TestTheTemplateReadsBackWithNoFinding(t *testing.T) {
	assertRoundTrips(t, sheet.Template())
	var file strings.Builder
	require.NoError(t, sheet.WriteWorkbook(&file, sheet.Template()))
	assert.Empty(t, mustRead(t, file.String()).Findings)
}

func TestWhatWasReadSurvivesAnExport(t *testing.T) {
	assertRoundTrips(t, &mustRead(t, proseCatalog(30)).Contents)
	assertRoundTrips(t, &mustRead(t, degreePlan).Contents)
	assertRoundTrips(t, &mustRead(t, "code,credits,offered,description\nA 1,-1,T1,\nA 2,6,T3,Corequisite: A 1.\n").Contents)
}

func TestRandomCatalogsReadBackTheSame(t *testing.T) {
	texts := []string{"", "Plain", "=1+2", "'=1", "-dash", "@home", `a "quoted", word`, "semi;colon", "Ünï 日本", "'apostrophe", "007", "Total", "code", "_x0041_"}
	codes := []string{"CS 101", "6.100A", "Signals and Systems", "Ethics, Law", "=CMD", "Lab (old)", "COMP1511", "101", "Total", "# 1", "Year 1"}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		some := func(from []string) []string { return [][]string{nil, {pick(from)}}[random.IntN(2)] }
		window := func() []catalog.Window {
			return []catalog.Window{{Season: catalog.Seasons[random.IntN(4)], Years: []catalog.Years{0, 1, 2, 2030}[random.IntN(4)]}}
		}
		contents := &catalog.Contents{}
		for i, code := range codes {
			others := slices.Delete(slices.Clone(codes), i, i+1)
			low := credit.Amount(random.IntN(700))
			course := catalog.Course{
				Code: code, Title: pick(texts), Description: strings.TrimSpace(pick(texts) + "\n" + pick(texts)), Tags: some([]string{"lab", "arts, letters", "+1"}),
				Credits: credit.Range{Min: low, Max: low + credit.Amount(random.IntN(2)*150)}, Repeat: random.IntN(3), Length: random.IntN(3),
				StrictCorequisites: some(others), Antirequisites: some(others), NotAfter: some(others), SameAs: some([]string{fmt.Sprint("ALT ", i)}),
				Offered:       []catalog.Offering{{}, {Never: true}, {In: window()}, {In: window(), NotIn: window()}}[random.IntN(4)],
				Prerequisites: []*rule.Rule{nil, rule.Course(pick(others)), rule.Any(rule.Course(pick(others)), rule.Condition("an audition"))}[random.IntN(3)],
			}
			contents.Courses = append(contents.Courses, course)
		}
		if contents.Settings = catalog.InferSettings(contents.Courses); seed%2 == 1 {
			contents.Settings.SeasonNames = map[catalog.Season]string{catalog.Fall: "Höst", catalog.Spring: "Block 2"}
			contents.Settings.Meanings = map[string]*rule.Rule{"an audition": rule.Course("CS 101")}
		}
		assertRoundTrips(t, contents)
	}
}
