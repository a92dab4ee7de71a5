package planner_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet/sheettest"
)

func ordersInWords(cat *catalog.Catalog, orders [][]planner.Step) (words []string) {
	for _, order := range orders {
		var steps []string
		for _, step := range order {
			steps = append(steps, strings.Join(planner.CodesOf(cat, step), "+"))
		}
		words = append(words, strings.Join(steps, " "))
	}
	return words
}

func TestOrderings(t *testing.T) {
	for name, tt := range map[string]struct{ csv, want, leftOut string }{
		"a corequisite comes first":      {"code,corequisites\nA1,B1\nB1,", "B1 A1", ""},
		"strict corequisites are a step": {"code,strict_corequisites\nA1,\nL1,A1\nB1,", "A1+L1 B1, B1 A1+L1", ""},
		"a repeated lab comes first":     {"code,prerequisites,strict_corequisites,repeat\nA1,,L1,\nA2,A1,L1,\nL1,,,2", "L1 A1 A2", ""},
		"mutual ones are a step":         {"code,corequisites\nA1,L1\nL1,A1", "A1+L1", ""},
		"also through a choice":          {"code,corequisites\nA1,L1 or L2\nL1,A1\nL2,A1", "A1+L1+L2", ""},
		"but not with a way out":         {"code,corequisites\nA1,L1 or B1\nL1,A1\nB1,", "B1 A1 L1", ""},
		"not_after fixes the order":      {"code,not_after\nB1,\nA1,B1", "A1 B1", ""},
		"cross-listings are one course":  {"code,same_as,prerequisites\nA1,B1,\nB1,,\nX1,,B1", "A1 X1", ""},
		"a cycle is left out":            {"code,prerequisites\nA1,A2\nA2,A1\nB1,", "B1", "A1 A2"},
	} {
		t.Run(name, func(t *testing.T) {
			cat := sheettest.Catalog(t, tt.csv)
			o := planner.CatalogOrderings(cat)
			assert.Equal(t, tt.want, strings.Join(ordersInWords(cat, o.Page(0, 10)), ", "))
			assert.EqualValues(t, strings.Count(tt.want, ",")+1, o.Count.Int64())
			assert.Equal(t, tt.leftOut, strings.Join(planner.CodesOf(cat, o.LeftOut), " "))
		})
	}
}

func TestOrderingsOfAPlanCountWhatIsCompleted(t *testing.T) {
	cat := sheettest.Catalog(t, "code,credits,prerequisites\nA1,3,\nB1,3,\nC1,3,\nX1,3,A1 and 6 credits\nZ1,3,")
	kase, err := plan.NewCase(cat, plan.Request{Completed: []plan.Completed{{Code: "A1"}}}, time.Time{})
	require.NoError(t, err)
	o := planner.NewOrderings(kase, []catalog.ID{1, 2, 3})
	assert.Equal(t, []string{"B1 C1 X1", "B1 X1 C1", "C1 B1 X1", "C1 X1 B1"}, ordersInWords(cat, o.Page(0, 10)))
	assert.Equal(t, []string{"B1 X1 C1", "C1 B1 X1"}, ordersInWords(cat, o.Page(1, 2)))
}

func TestOrderingsEqualBruteForce(t *testing.T) {
	for seed := range uint64(400) {
		cat := tangledCatalog(rand.New(rand.NewPCG(seed, 4)), 7, false)
		kase := planner.Newcomer(cat)
		var count func(finished []catalog.ID) int64
		count = func(finished []catalog.ID) (ways int64) {
			for id := range catalog.ID(len(cat.Courses)) {
				if !slices.Contains(finished, id) && mayTake(kase, id, finished, nil) {
					ways += count(append(finished, id))
				}
			}
			return max(ways, 1)
		}
		require.Equal(t, count(nil), planner.CatalogOrderings(cat).Count.Int64(), "seed %d", seed)
	}
}

func TestCountWords(t *testing.T) {
	assert.Equal(t, "1,680,384", planner.CountWords(big.NewInt(1680384)))
	assert.Equal(t, "8.15 × 10^47", planner.CountWords(new(big.Int).MulRange(1, 40)))
}
