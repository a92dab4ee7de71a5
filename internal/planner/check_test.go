package planner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/examples"
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet/sheettest"
)

func layersInWords(cat *catalog.Catalog) string {
	var layers []string
	for _, layer := range planner.Check(cat).Layers {
		layers = append(layers, strings.Join(planner.CodesOf(cat, layer), " "))
	}
	return strings.Join(layers, " | ")
}

func findingsOfKind(cat *catalog.Catalog, kind catalog.FindingKind) (messages []string) {
	for _, finding := range planner.Check(cat).Findings {
		if finding.Kind == kind {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}

func TestLayers(t *testing.T) {
	for name, tt := range map[string]struct{ csv, want string }{
		"credits add up over layers": {"code,credits,prerequisites\nA1,3,\nA2,3,A1\nX1,3,6 credits\nX2,3,3 credits", "A1 | A2 X2 | X1"},
		"a repeat earns once a term": {"code,credits,prerequisites,repeat\nA1,3,,3\nX1,3,9 credits from (A1),", "A1 |  |  | X1"},
		"cross-listings earn once":   {"code,credits,prerequisites,same_as\nA1,3,,B1\nB1,3,,\nA2,3,A1,\nX1,3,6 credits,", "A1 B1 | A2 | X1"},
		"any twin meets a rule":      {"code,prerequisites,same_as\nA1,,\nA2,A1,B2\nB2,,\nX1,A2,", "A1 B2 | A2 X1"},
		"a long course ends later":   {"code,prerequisites,corequisites,length\nA1,,,2\nX1,A1,,\nX2,,A1,", "A1 X2 |  | X1"},
		"mutual corequisites":        {"code,prerequisites,corequisites\nA1,,\nB1,A1,B2\nB2,,B1", "A1 | B1 B2"},
		"two of three":               {"code,prerequisites\nA1,\nA2,A1\nA3,A2\nX1,\"2 of (A1, A2, A3)\"", "A1 | A2 | A3 X1"},
		"consent is no shortcut":     {"code,prerequisites\nA1,\nX1,\"A1 or \"\"consent\"\"\"\nX2,\"\"\"consent\"\"\"", "A1 X2 | X1"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tt.want, layersInWords(sheettest.Catalog(t, tt.csv))) })
	}
}

func TestACourseThatNeedsWhatBarsItIsUnreachable(t *testing.T) {
	cat := sheettest.Catalog(t, `code,prerequisites,corequisites,antirequisites,not_after
		A1,,,X2,
		A2,A1,,,
		X1,A2,,,A1
		X2,,A2,,
		X3,X1,,,
		OK1,,A1,,A1
		OK2,A1 or OK1,,A2,`)
	assert.Equal(t, []string{
		"X1 can never be taken: it needs A1, which bars it.",
		"X2 can never be taken: it needs A1, which bars it.",
		"X3 can never be taken: it needs X1, which can never be taken.",
	}, findingsOfKind(cat, catalog.Unreachable))
}

func TestErrorFindingsNameTheCause(t *testing.T) {
	cat := sheettest.Catalog(t, `code,credits,prerequisites
		A1, 3, A3
		A2, 3, A1 and A4
		A3, 3, A2
		A4, 3, A2
		B1, -1,
		C1, 3,
		X1, 3, C1 and A2
		X2, 3, B1
		X3, 3, 900 credits
		X4, 3, A1 or B1`)
	assert.Equal(t, []string{"A1 needs A3, which needs A2, which needs A1, so none of them can be taken. Other loops tie in A4."},
		findingsOfKind(cat, catalog.Cycle))
	assert.Equal(t, []string{
		"X1 can never be taken: it needs A2, which can never be taken.",
		"X2 can never be taken: it needs B1, whose row has an error.",
		"X3 can never be taken: it needs 900 credits, and too few of those can be taken.",
		"X4 can never be taken: it needs A1 or B1, and too few of those can be taken.",
	}, findingsOfKind(cat, catalog.Unreachable))
	assert.True(t, planner.Check(cat).HasErrors())
}

func TestRedundantOnlyWhereDroppingItChangesNothing(t *testing.T) {
	cat := sheettest.Catalog(t, `code,prerequisites,corequisites
		A1,,
		A2, A1,
		A3, A2,
		L1,,A1
		K1,"A1 or ""consent""",
		X1, A1 and A3,
		X2, A1 and L1,
		Y1, A1 (min B) and A2,
		Y2, A1, L1
		Y3, A1 and K1,`)
	assert.Equal(t, []string{
		"X1 need not list A1: A3 already needs it.",
		"X2 need not list A1: L1 already needs it.",
	}, findingsOfKind(cat, catalog.Redundant))
}

func TestUnknownCodesAreNamedOnce(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites,corequisites\nA1,OLD 9,old9\nA2,\"1 courses from (A1, GONE 1, B *)\",",
		"program,requirement,rule\nP,Core,A1 and LOST 2")
	assert.Equal(t, []string{
		`The requirement "Core" of P names LOST 2, which is not in the catalog.`,
		"A1 names OLD 9, which is not in the catalog.",
		"A2 names GONE 1, which is not in the catalog.",
	}, findingsOfKind(cat, catalog.UnknownCourse))
}

func TestUnlocks(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites,corequisites,same_as\nA1,,,B1\nB1,,,\nX1,A1 or X2,,\nX2,,B1,\nX3,3 credits,,")
	assert.Equal(t, []string{"X1", "X2"}, planner.CodesOf(cat, planner.Check(cat).Unlocks(0)))
}

func TestDemoHasNoErrorOrWarning(t *testing.T) {
	for _, finding := range planner.Check(sheettest.Catalog(t, string(examples.Catalog), string(examples.Programs))).Findings {
		assert.Equal(t, catalog.Note, finding.Severity, finding.Message)
	}
}

// tangledCatalog has rules of every kind, which may look ahead and so make loops.
func tangledCatalog(random *rand.Rand, size int, concurrent bool) *catalog.Catalog {
	code := func() string { return fmt.Sprint("C", random.IntN(size)) }
	var tangle func(depth int) *rule.Rule
	tangle = func(depth int) *rule.Rule {
		switch kind := random.IntN(10); {
		case kind < 3 && depth < 2:
			return rule.Of(1+random.IntN(3), tangle(depth+1), tangle(depth+1), tangle(depth+1))
		case kind == 3:
			return &rule.Rule{Kind: rule.KindCredits, Credits: credit.Amount(1+random.IntN(8)) * credit.One}
		case kind == 4:
			return &rule.Rule{Kind: rule.KindCourses, Count: 1 + random.IntN(2), Pool: rule.Pool{From: []string{code(), code(), code()}}}
		}
		return &rule.Rule{Code: code(), Concurrent: concurrent && random.IntN(3) == 0}
	}
	courses := make([]catalog.Course, size)
	for i := range courses {
		courses[i] = catalog.Course{Code: fmt.Sprint("C", i), Credits: credit.Exactly(credit.Amount(random.IntN(4)) * credit.One)}
		if random.IntN(3) > 0 {
			courses[i].Prerequisites = tangle(0)
		}
	}
	return catalog.New(catalog.Contents{Courses: courses, Settings: catalog.InferSettings(courses)})
}

// mayTake judges a course's requisites by the plain meaning, given those finished and those beside it.
func mayTake(kase *plan.Case, id catalog.ID, finished, beside []catalog.ID) bool {
	return kase.Option(id).Need.Met(func(leaf *plan.Need) (weight int64) {
		for i, other := range slices.Concat(finished, beside) {
			if leaf.Pool.Has(other) && (i < len(finished) || leaf.Timing != plan.Before) {
				weight += leaf.Weight(kase.Option(other).Credits, false)
			}
		}
		return weight
	})
}

func TestLayersEqualTakingAllThatCanBeTakenEachTerm(t *testing.T) {
	for seed := range uint64(500) {
		cat := tangledCatalog(rand.New(rand.NewPCG(seed, 0)), 9, true)
		kase, report := planner.Newcomer(cat), planner.Check(cat)
		var finished []catalog.ID
		for layer := 0; ; layer++ {
			var term []catalog.ID
			for id := range catalog.ID(len(cat.Courses)) {
				if !slices.Contains(finished, id) {
					term = append(term, id)
				}
			}
			for range cat.Courses {
				beside := slices.Clone(term)
				term = slices.DeleteFunc(term, func(id catalog.ID) bool { return !mayTake(kase, id, finished, beside) })
			}
			if len(term) == 0 {
				require.Len(t, report.Layers, layer, "seed %d", seed)
				break
			}
			require.Equal(t, term, report.Layers[layer], "seed %d", seed)
			finished = append(finished, term...)
		}
		require.Equal(t, len(finished) < len(cat.Courses), report.HasErrors(), "seed %d", seed)
	}
}

// largeCatalog has subjects of 100 courses that lean on each other and on earlier subjects.
func largeCatalog(size int) *catalog.Catalog {
	random := rand.New(rand.NewPCG(1, 1))
	code := func(i int) string { return fmt.Sprintf("S%d %d", i/100, 100+i%100) }
	courses := make([]catalog.Course, size)
	for i := range courses {
		courses[i] = catalog.Course{Code: code(i), Credits: credit.Exactly(3 * credit.One)}
		near := func() *rule.Rule { return rule.Course(code(i - 1 - random.IntN(i%100))) }
		switch {
		case i%100 == 99:
			courses[i].Prerequisites = &rule.Rule{Kind: rule.KindCredits, Credits: credit.Amount(30+random.IntN(60)) * credit.One}
		case i%100 >= 10:
			courses[i].Prerequisites = rule.All(near(), rule.Course(code(random.IntN(i))), rule.Any(near(), near()))
		}
	}
	return catalog.New(catalog.Contents{Courses: courses, Settings: catalog.InferSettings(courses)})
}

func BenchmarkCheck(b *testing.B) {
	cat := largeCatalog(100_000)
	for b.Loop() {
		planner.Check(cat)
	}
}

func BenchmarkMetrics(b *testing.B) {
	cat := largeCatalog(100_000)
	for b.Loop() {
		planner.MetricsOf(cat, nil)
	}
}
