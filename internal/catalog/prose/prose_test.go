package prose_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

// readerOf takes courses as "code: title", split by semicolons.
func readerOf(list string) *prose.Reader {
	var courses []catalog.Course
	for entry := range strings.SplitSeq(list, ";") {
		code, title, _ := strings.Cut(strings.TrimSpace(entry), ": ")
		courses = append(courses, catalog.Course{Code: code, Title: title, Credits: credit.Exactly(3 * credit.One)})
	}
	return prose.NewReader(courses)
}

var campus = readerOf(`GEO 101: Rocks and Rivers; GEO 102: Deep Time; GEO 103; GEO 110; GEO 110L; GEO 201; GEO 300; GEO 301; GEO 302; GEO 303;
	ART 101; ART 110: Colour Theory; ART 111: Colour Theory Laboratory; ART 201W; ART 250; MATH 150: Calculus I; MATH 151; MATH 250;
	HIST 101; MARK 101; IS 200`)

// summary prints a reading on one line. A doubt shows as "?".
func summary(reading prose.Reading) string {
	parts := []string{reading.Prerequisites.String()}
	for _, field := range [][2]string{
		{"co", reading.Corequisites.String()}, {"strict", strings.Join(reading.StrictCorequisites, "; ")},
		{"anti", strings.Join(reading.Antirequisites, "; ")}, {"not after", strings.Join(reading.NotAfter, "; ")},
		{"same", strings.Join(reading.SameAs, "; ")},
	} {
		if field[1] != "" {
			parts = append(parts, "<"+field[0]+" "+field[1]+">")
		}
	}
	if len(reading.Doubts) > 0 {
		parts = append(parts, "?")
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// check reads each line of a table, "text => summary", as a cell of GEO 300.
func check(t *testing.T, reader *prose.Reader, cell prose.Cell, table string) {
	t.Helper()
	for _, row := range rowsOf(table) {
		reading, err := reader.Read(cell, "GEO 300", row[0])
		require.NoError(t, err, row[0])
		assert.Equal(t, row[1], summary(reading), "%s\n%s", row[0], reading.Doubts)
	}
}

func rowsOf(table string) (rows [][2]string) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		text, want, _ := strings.Cut(line, "=>")
		rows = append(rows, [2]string{strings.ReplaceAll(strings.TrimSpace(text), `\n`, "\n"), strings.TrimSpace(want)})
	}
	return rows
}

func TestPrerequisites(t *testing.T) {
	for name, table := range phrasing {
		t.Run(name, func(t *testing.T) { check(t, campus, prose.Prerequisites, table) })
	}
}

func TestOtherCells(t *testing.T) {
	check(t, campus, prose.Corequisites, `
		GEO 101 or GEO 102                  => <co GEO 101 or GEO 102>
		GEO 101, 102.                       => <co GEO 101 and GEO 102>
		Concurrent enrollment in GEO 101    => <co GEO 101>
		GEO 101. Prerequisite: ART 110      => ART 110 <co GEO 101>`)
	check(t, campus, prose.StrictCorequisites, `
		GEO 110L; ZOO 1     => <strict GEO 110L; ZOO 1>
		GEO 110L and 102    => <strict GEO 110L; GEO 102>
		GEO 101 or GEO 102  => <co GEO 101 or GEO 102>`)
	check(t, campus, prose.Antirequisites, `
		GEO 101; ZOO 999            => <anti GEO 101; ZOO 999>
		GEO 101, 102 or ART 110.    => <anti GEO 101; GEO 102; ART 110>
		None                        =>
		GEO 101, geology majors     => "excluded: geology majors" <anti GEO 101>`)
	check(t, campus, prose.NotAfter, `GEO 301/302 => <not after GEO 301; GEO 302>`)
	check(t, campus, prose.SameAs, `ART 300, HIST 300 => <same ART 300; HIST 300>`)
	check(t, campus, prose.Description, `
		Rocks of the 1900s, as met in GEO 101.                                          =>
		A prerequisite for GEO 301: maps and faults.                                    =>
		Folds (and faults. Builds on ART 101. Prerequisite: GEO 101. Three field trips. => GEO 101
		Maps. Same as ART 300. Prereq: 101 or 102. Corequisite: ART 110.                => GEO 101 or GEO 102 <co ART 110> <same ART 300>
		Maps. Credit is not given for both GEO 300 and GEO 301.                         => <anti GEO 301>
		Identical to GEO 301 except for the essay.                                      => ?
		Maps. (Prerequisites: GEO 101 or 102.) Lecture 3 (Fall).                        => GEO 101 or GEO 102
		Maps [Prereq: GEO 101] (Cross-listed as ART 300)                                => GEO 101 <same ART 300>
		Maps. Students must have completed GEO 101.                                     => GEO 101`)
}

func TestOtherKindsOfCode(t *testing.T) {
	check(t, readerOf("Calculus; Probability and Statistics; Machine Learning; Lab (advanced)"), prose.Prerequisites, `
		Probability and Statistics; calculus  => `+"`Probability and Statistics`"+` and Calculus
		Probability and Statistics            => `+"`Probability and Statistics`"+`
		Calculus, Topology                    => Calculus and Topology
		Lab (advanced) or instructor consent  => `+"`Lab (advanced)`"+` or "permission of instructor"`)
	check(t, readerOf("A; B; C"), prose.Prerequisites, `
		A, B, or C             => A or B or C
		A and Z                => A and Z
		A with a grade of C    => A (min C)`)
	check(t, readerOf("4.01; 4.02; 4.100A; 21G.104"), prose.Prerequisites, `
		(4.01, 4.02)/4.100A/''an essay''  => (4.01 and 4.02) or 4.100A or "an essay"
		21G.104, 4.999/''Coreq: 4.02''    => 21G.104 and (4.999 or 4.02 (concurrent))`)
	check(t, readerOf("GEOX1001; GEOX2001; ARTX1111"), prose.Prerequisites, `
		Pre-requisites:GEOX1001or ARTX 1111                => GEOX1001 or ARTX1111
		18 UOC at Level 1<br/>Excluded: GEOX2001           => 18 credits from (*1xxx) <anti GEOX2001>
		GEOX1001 (DN) and 65+ WAM                          => GEOX1001 (min DN) and "65+ WAM"
		GEOX1001 and enrolment in program 2001 or 3999     => GEOX1001 and "enrolment in program 2001 or 3999"`)
	check(t, readerOf("Geo 1 abc; Geo 12; Geo 101 ab; Ma 2"), prose.Prerequisites, `
		Geo 1 b, Art/Ma 2, and Geo101a.  => Geo 1 abc and Ma 2 and Geo 101 ab
		two lower-division Geo courses   => 2 courses from (GEO 1..99)`)
	check(t, readerOf("27-101; 27-102; 41-200"), prose.Prerequisites, `
		27-101, 27-999, or 99-100     => 27-101 or 27-999 or 99-100
		41-200 and 60-120 credits     => 41-200 and 60 credits`)
	check(t, readerOf("07:460:101; 07:460:102"), prose.Prerequisites, `07:460:101, 102; 09:100:200 => 07:460:101 and 07:460:102 and 09:100:200`)
	check(t, readerOf("GEO SCI 1101; ART-UA 20; GEO W1001; GEO W1002"), prose.Prerequisites, `
		GEO SCI 1101, CIVIL ENG 1100; ART-SH 120.  => GEO SCI 1101 and CIVIL ENG 1100 and ART-SH 120
		ART-UA 0020; GEO W1001 or W1002            => ART-UA 20 and (GEO W1001 or GEO W1002)`)
	check(t, readerOf("GEO 2A; GEO 2B; GEO 2C"), prose.Prerequisites, `
		GEO 2A-C            => GEO 2A and GEO 2B and GEO 2C
		GEO 2A-2B           => GEO 2A and GEO 2B
		GEO 2AB             => GEO 2A and GEO 2B
		GEO 2A, B, or C     => GEO 2A or GEO 2B or GEO 2C`)
}

func TestCoursesThatExcludeEachOtherAreAChoice(t *testing.T) {
	reader := prose.NewReader([]catalog.Course{{Code: "GEO 101", Antirequisites: []string{"GEO 102"}}, {Code: "GEO 102"}, {Code: "GEO 103"}})
	check(t, reader, prose.Prerequisites, `
		GEO 101, 102 or 103             => GEO 101 or GEO 102 or GEO 103 ?
		GEO 102, GEO 101, or consent    => GEO 102 or GEO 101 or "permission" ?
		GEO 101, 103 or 102             => GEO 101 and (GEO 103 or GEO 102) ?`)
}

func TestCanonicalTextComesBackAsItIs(t *testing.T) {
	for _, text := range []string{
		"geo101 and GEO 101 and GEO 101", "ZOO 9 or ZOOX1001 or GHOST", `"None" or "Prerequisite: GEO 101 recommended"`,
		"2 of (GEO 101 (min C), ZOO 100 (concurrent), 30 credits)", "6 credits from (GEO 3xx, #field, ZOO 100) except (GEO 301)",
		"`Signals and Systems` and GEO 300",
	} {
		want, err := rule.Parse(text)
		require.NoError(t, err)
		reading, err := campus.Read(prose.Prerequisites, "GEO 300", text)
		require.NoError(t, err)
		assert.Equal(t, prose.Reading{Prerequisites: want}, reading, text)
	}
}

func TestWordingAndDoubtsAreForPeople(t *testing.T) {
	reading, err := campus.Read(prose.Description, "GEO 300", "Maps. Prerequisite: GEO 101 and 102 or 103. Field trips.")
	require.NoError(t, err)
	assert.Equal(t, "Prerequisite: GEO 101 and 102 or 103.", reading.Wording)
	assert.Equal(t, []string{`“GEO 101 and 102 or 103” mixes "and" with "or" without brackets; it was given the stricter reading.`}, reading.Doubts)

	course := catalog.Course{Prerequisites: rule.Course("ART 101")}
	reading.AddTo(&course)
	assert.Equal(t, "ART 101 and GEO 101 and (GEO 102 or GEO 103)", course.Prerequisites.String())
}

func TestTextPastTheLimitsIsRefused(t *testing.T) {
	var bare strings.Builder
	for number := range 3000 {
		fmt.Fprintf(&bare, "%d%c, ", 100+number%900, 'E'+number/900)
	}
	for _, text := range []string{strings.Repeat("GEO 101, ", 3000), "Needs " + strings.Repeat("[", 40) + "GEO 101", bare.String()} {
		for _, cell := range []prose.Cell{prose.Prerequisites, prose.Description} {
			_, err := campus.Read(cell, "GEO 300", "Prerequisite: "+text)
			assert.ErrorContains(t, err, "past the limit")
		}
	}
}

func TestSubstitutionsCannotMultiplyARule(t *testing.T) {
	reading, err := campus.Read(prose.Prerequisites, "GEO 300", "GEO 101. "+strings.Repeat("ART 101 may be substituted for GEO 101 or ART 101. ", 100))
	require.NoError(t, err)
	assert.NotEmpty(t, reading.Doubts)
}

func TestReaderIsSafeForConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for _, table := range phrasing {
		group.Go(func() {
			for _, row := range rowsOf(table) {
				reading, _ := campus.Read(prose.Prerequisites, "GEO 300", row[0])
				assert.Equal(t, row[1], summary(reading))
			}
		})
	}
	group.Wait()
}

func TestSuggestMeanings(t *testing.T) {
	var courses []catalog.Course
	for _, condition := range []string{"junior standing", "Junior standing.", "seniors only", "graduate standing", "senior art majors", "sophomore standing"} {
		courses = append(courses, catalog.Course{Prerequisites: rule.Condition(condition)})
	}
	settings := catalog.InferSettings(nil)
	settings.Meanings = map[string]*rule.Rule{"sophomore standing": rule.Course("GEO 101")}
	assert.Equal(t, "[{junior standing 60 credits 2} {seniors only 90 credits 1}]", fmt.Sprint(prose.SuggestMeanings(courses, settings)))
	settings.Cap = 36 * credit.One
	assert.Equal(t, "120 credits", prose.SuggestMeanings(courses, settings)[0].Meaning.String())
}

// readsBack checks that an export of the rule imports as the same rule.
func readsBack(t *testing.T, reader *prose.Reader, read *rule.Rule) {
	t.Helper()
	again, err := reader.Read(prose.Prerequisites, "GEO 300", read.String())
	require.NoError(t, err, read)
	require.Equal(t, read.String(), summary(again))
}

func FuzzRead(f *testing.F) {
	for _, table := range phrasing {
		for i, row := range rowsOf(table) {
			f.Add(row[0], uint8(i%3*6))
		}
	}
	readers := []*prose.Reader{campus, readerOf("A; B; Probability and Statistics"), readerOf("4.01; 4.100A; 21G.104")}
	f.Fuzz(func(t *testing.T, text string, cell uint8) {
		for _, reader := range readers {
			reading, err := reader.Read(prose.Cell(cell)%(prose.Description+1), "GEO 300", text)
			if err != nil {
				require.ErrorContains(t, err, "past the limit")
				continue
			}
			for _, read := range []*rule.Rule{reading.Prerequisites, reading.Corequisites} {
				parsed, err := rule.Parse(read.String())
				require.NoError(t, err, read)
				require.Equal(t, read.String(), parsed.String())
			}
		}
	})
}

// Shuffled phrases reach corners of the grammar that a fuzzer's bytes seldom do.
func TestShuffledPhrasesGiveRulesThatReadBack(t *testing.T) {
	var texts [][]string
	for _, name := range slices.Sorted(maps.Keys(phrasing)) {
		for _, row := range rowsOf(phrasing[name]) {
			texts = append(texts, strings.Fields(row[0]))
		}
	}
	for _, row := range rowsOf(requirements) {
		texts = append(texts, strings.Fields(row[0]))
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var words []string
		for range 1 + random.IntN(6) {
			text := texts[random.IntN(len(texts))]
			from := random.IntN(len(text))
			words = append(words, text[from:from+1+random.IntN(len(text)-from)]...)
			words = append(words, []string{"", "", "", "", "(", ")", ",", "\n"}[random.IntN(8)])
		}
		text := strings.Join(words, " ")
		require.NotPanics(t, func() {
			reading, err := campus.Read(prose.Prerequisites, "GEO 300", text)
			require.NoError(t, err, text)
			readsBack(t, campus, reading.Prerequisites)
			_, err = campus.ReadProgram(text)
			require.NoError(t, err, text)
		}, text)
	}
}

func TestWhatWasReadReadsBack(t *testing.T) {
	for _, table := range phrasing {
		for _, row := range rowsOf(table) {
			reading, err := campus.Read(prose.Prerequisites, "GEO 300", row[0])
			require.NoError(t, err)
			readsBack(t, campus, reading.Prerequisites)
		}
	}
}

// BenchmarkRead reads a catalog of 10,000 courses, each with prose.
func BenchmarkRead(b *testing.B) {
	var texts []string
	for _, table := range phrasing {
		for _, row := range rowsOf(table) {
			texts = append(texts, row[0])
		}
	}
	courses := make([]catalog.Course, 10_000)
	for i := range courses {
		courses[i].Code = fmt.Sprintf("%s %d", []string{"GEO", "ART", "MATH", "HIST", "BIO", "CS", "EE", "ME", "LAW", "MUS", "PHY", "SOC"}[i/900], 100+i%900)
	}
	b.ReportAllocs()
	for b.Loop() {
		reader := prose.NewReader(courses)
		for i := range courses {
			if _, err := reader.Read(prose.Prerequisites, courses[i].Code, texts[i%len(texts)]); err != nil {
				b.Fatal(err)
			}
		}
	}
}
