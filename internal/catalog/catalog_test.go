package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/sheet/sheettest"
)

func codes(cat *catalog.Catalog, ids []catalog.ID) (found []string) {
	for _, id := range ids {
		found = append(found, cat.Course(id).Code)
	}
	return found
}

func TestLookupIgnoresCaseAndSpacing(t *testing.T) {
	cat := sheettest.Catalog(t, "code,same_as\nCS 101,\nCS 310,PHIL 310")
	for code, want := range map[string]catalog.ID{"cs101": 0, "CS_101": 0, " Cs-101 ": 0, "phil 310": 1, "CS 1010": catalog.None, "": catalog.None} {
		id, ok := cat.Lookup(code)
		assert.Equal(t, want, id, code)
		assert.Equal(t, want != catalog.None, ok, code)
	}
}

func TestCrossListingsJoinAndShareExclusions(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code, same_as, antirequisites
		A 1,  X 9,     A 1; B 1
		B 1,  X 9,
		C 1,  B 1,
		D 1,  ,        X 9; GONE 1
		E 1,  ,`)
	assert.Equal(t, []string{"A 1", "B 1", "C 1"}, codes(cat, cat.Twins(2)))
	assert.Equal(t, []string{"D 1"}, codes(cat, cat.Excludes(2)), "a course never excludes itself")
	assert.Equal(t, []string{"A 1", "B 1", "C 1"}, codes(cat, cat.Excludes(3)))
	assert.Empty(t, cat.Excludes(4))
}

func TestTwinsPartitionAndExclusionsMirror(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		some := func() []string { return [][]string{nil, {fmt.Sprint("C ", random.IntN(15))}}[random.IntN(2)] }
		courses := make([]catalog.Course, 12)
		for i := range courses {
			courses[i] = catalog.Course{Code: fmt.Sprint("C ", i), SameAs: some(), Antirequisites: some()}
		}
		cat := catalog.New(catalog.Contents{Courses: courses})
		for id := range catalog.ID(len(courses)) {
			twins := cat.Twins(id)
			require.True(t, slices.IsSorted(twins) && slices.Contains(twins, id))
			for _, twin := range twins {
				require.Equal(t, twins, cat.Twins(twin))
			}
			for _, code := range courses[id].SameAs {
				other, _ := cat.Lookup(code)
				require.Contains(t, twins, other)
			}
			for _, code := range courses[id].Antirequisites {
				if other, ok := cat.Lookup(code); ok && !slices.Contains(twins, other) {
					require.Contains(t, cat.Excludes(id), other)
				}
			}
			for _, other := range cat.Excludes(id) {
				require.NotContains(t, twins, other)
				require.Contains(t, cat.Excludes(other), id)
			}
		}
	}
}

func TestMembersOfAPool(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code,     same_as,  tags
		CS 101,   ,         Writing
		CS 301L,  ,
		CS 310,   PHIL 310,
		CSE 300,  ,
		MATH 150, ,         writing`)
	for text, want := range map[string][]string{
		"1 courses":                                 {"CS 101", "CS 301L", "CS 310", "CSE 300", "MATH 150"},
		"1 courses from (CS *)":                     {"CS 101", "CS 301L", "CS 310"},
		"1 courses from (CS 3xx, cs310)":            {"CS 301L", "CS 310"},
		"1 courses from (PHIL *, OLD 1)":            {"CS 310"},
		"1 courses from (CS 3xx) except (PHIL 310)": {"CS 301L"},
		"1 courses from (#writing)":                 {"CS 101", "MATH 150"},
		"1 courses from (MATH 100..189)":            {"MATH 150"},
	} {
		parsed, err := rule.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, codes(cat, cat.Members(parsed.Pool)), text)
	}
}

func TestProgramsAreFoundInAnyCase(t *testing.T) {
	cat := sheettest.Catalog(t, "code\nA 1", "program,requirement,rule\nFine Art,Core,A 1")
	program, ok := cat.Program(" fine  ART ")
	require.True(t, ok)
	assert.Equal(t, "Fine Art", program.Name)
	_, ok = cat.Program("Art")
	assert.False(t, ok)
}

func TestThePartsOfACode(t *testing.T) {
	for code, want := range map[string]string{
		"CS 101L": "CS|101|1", "COMP3121": "COMP|3121|3", "6.100A": "6|100|1", "21M.301": "21M|301|3", "CSE 12": "CSE|12|0",
		"ART HIST-210": "ART HIST|210|2", "Calculus": "||0", "": "||0", "101": "|101|1", "CS ３０１": "||0",
	} {
		course := catalog.Course{Code: code}
		assert.Equal(t, want, fmt.Sprintf("%s|%s|%d", course.Subject(), course.Number(), course.Level()), code)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"max_credits", "min_credits", "CS 101", "Français"}
	for typed, want := range map[string]string{"max_credit": "max_credits", "CS 1O1": "CS 101", "francais": "Français", "weather": "", "": ""} {
		assert.Equal(t, want, catalog.Nearest(typed, names), typed)
	}
	assert.Equal(t, `; did you mean "CS 101"?`, catalog.DidYouMean("cs 11", names))
}

// BenchmarkNew has every course cross-listed with the one before, the worst case for joining them.
func BenchmarkNew(b *testing.B) {
	courses := make([]catalog.Course, 100_000)
	for i := range courses {
		courses[i] = catalog.Course{Code: fmt.Sprint("C ", i), SameAs: []string{fmt.Sprint("C ", i-1)}}
	}
	for b.Loop() {
		catalog.New(catalog.Contents{Courses: courses})
	}
}
