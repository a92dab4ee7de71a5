package planner_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/sheet/sheettest"
)

func TestMetricsEqualListingEveryPath(t *testing.T) {
	const size = 9
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 3))
		courses, next := make([]catalog.Course, size), make([][]int, size)
		for i := range courses {
			courses[i].Code = fmt.Sprint("C", i)
			for before := range i {
				if random.IntN(3) == 0 {
					next[before] = append(next[before], i)
					courses[i].Prerequisites = rule.Of(1+random.IntN(2), courses[i].Prerequisites, rule.Course(courses[before].Code))
				}
			}
		}
		want, reached := make([]planner.CourseMetrics, size), map[[2]int]bool{}
		var follow func(path []int)
		follow = func(path []int) {
			last := path[len(path)-1]
			for _, course := range next[last] {
				follow(append(slices.Clip(path), course))
			}
			for place, course := range path {
				if course != last && !reached[[2]int{course, last}] {
					reached[[2]int{course, last}] = true
					want[course].Blocking++
				}
				want[course].Delay = max(want[course].Delay, len(path))
				if len(next[last]) == 0 && place > 0 && course != last {
					want[course].Centrality += float64(len(path))
				}
			}
		}
		for i := range courses {
			if courses[i].Prerequisites == nil {
				follow([]int{i})
			}
		}
		for i := range want {
			want[i].Complexity = float64(want[i].Blocking + want[i].Delay)
		}
		require.Equal(t, want, planner.MetricsOf(catalog.New(catalog.Contents{Courses: courses}), nil).Each, "seed %d", seed)
	}
}

func TestMetricsOfASubsetIgnoreTheRest(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites\nA1,\nB1,\nA2,A1 or B1\nA3,A2")
	metrics := planner.MetricsOf(cat, []catalog.ID{2, 0})
	first, _ := metrics.Of(0)
	assert.Equal(t, planner.CourseMetrics{Blocking: 1, Delay: 2, Complexity: 3}, first)
	_, measured := metrics.Of(1)
	assert.False(t, measured)
	assert.Equal(t, planner.CourseMetrics{Blocking: 1, Delay: 4, Complexity: 5}, metrics.Total)
}

func TestMetricsOpenALoopAtItsWayBack(t *testing.T) {
	looped := sheettest.Catalog(t, "code,prerequisites,corequisites\nM3,M2,\nM2,M1 or M3,\nM1,,\nL1,,L2\nL2,,L1")
	opened := sheettest.Catalog(t, "code,prerequisites,corequisites\nM3,M2,\nM2,M1,\nM1,,\nL1,,\nL2,,L1")
	assert.Equal(t, planner.MetricsOf(opened, nil), planner.MetricsOf(looped, nil))
}

func TestQuarterComplexityIsRoundedForEachCourse(t *testing.T) {
	cat := sheettest.Catalog(t, "code\nA1\nA2\nA3")
	cat.Settings.Quarters = true
	assert.InDelta(t, 2.1, planner.MetricsOf(cat, nil).Total.Complexity, 1e-9)
}

func TestCentralityStaysANumberWithEndlessPaths(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("code,prerequisites\nC0,\nC1,\n")
	for i := 2; i < 2000; i++ {
		fmt.Fprintf(&csv, "C%d,C%d and C%d\n", i, i-1, i-2)
	}
	_, err := json.Marshal(planner.MetricsOf(sheettest.Catalog(t, csv.String()), nil))
	assert.NoError(t, err)
}
