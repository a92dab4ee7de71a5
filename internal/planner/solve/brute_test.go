package solve_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/planner/solve"
)

var (
	seeds     = flag.Uint64("seeds", 250, "how many random cases to compare with brute force")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first random case")
)

const (
	// horizon is the longest plan that brute force tries.
	horizon = 5
	// ampleWork is far more than these cases need, so that a search that never ends fails instead.
	ampleWork = 20_000_000
)

func eachSample(t *testing.T, test func(t *testing.T, sample plantest.Sample, random *rand.Rand)) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, plantest.Random(t, seed), rand.New(rand.NewPCG(seed, 2))) })
	}
}

func TestSolveEqualsBruteForce(t *testing.T) {
	eachSample(t, func(t *testing.T, sample plantest.Sample, _ *rand.Rand) {
		best := requireBest(t, sample, nil)

		some := solve.Solve(t.Context(), sample.Case, solve.Options{AnyPlan: true, Work: ampleWork, AtMost: map[plan.Measure]int64{plan.Terms: horizon}})
		if best == nil {
			require.Equal(t, plan.Infeasible, some.Status, "any plan%v", sample)
		} else {
			require.LessOrEqual(t, len(requireValid(t, sample, some).Loads), horizon, "any plan%v", sample)
		}
	})
}

func TestFewestChangesEqualBruteForce(t *testing.T) {
	eachSample(t, func(t *testing.T, sample plantest.Sample, random *rand.Rand) {
		var from []plan.Placement
		for term := range 3 {
			for id := range sample.Case.Catalog.Courses {
				if random.IntN(5) == 0 {
					from = append(from, plan.Placement{Course: catalog.ID(id), Term: term})
				}
			}
		}
		repair := *sample.Case
		repair.Minimize = append([]plan.Measure{plan.Changes}, repair.Minimize...)
		sample.Case = &repair
		// Changes cannot prune a partial plan, which makes the largest cases slow.
		if len(repair.Catalog.Courses) <= 5 {
			requireBest(t, sample, from)
		}
	})
}

// requireBest compares the solver with brute force, and returns the plan that brute force found, if any.
func requireBest(t *testing.T, sample plantest.Sample, from []plan.Placement) *plan.Layout {
	result := solve.Solve(t.Context(), sample.Case, solve.Options{From: from, Work: ampleWork})
	best := plantest.Best(t, sample.Case, horizon, from)
	if best == nil && result.Status == plan.Infeasible {
		return nil
	}
	about := fmt.Sprintf("%vfrom %v\nsolver: %v", sample, from, result.Placements)
	if best != nil {
		about += fmt.Sprintf("\nbrute force: %v", best.Placements())
	}
	require.Equal(t, plan.Optimal, result.Status, about)
	found := requireValid(t, sample, result)
	scores := plantest.Scores(found, from)
	require.Equal(t, scores, result.Totals.In(sample.Case.Minimize), "totals%s", about)
	require.Equal(t, scores, result.Bounds.In(sample.Case.Minimize), "bounds%s", about)
	if len(found.Loads) <= horizon {
		require.NotNil(t, best, about)
		require.Equal(t, plantest.Scores(best, from), scores, about)
	} else if best != nil {
		require.LessOrEqual(t, slices.Compare(scores, plantest.Scores(best, from)), 0, about)
	}
	return best
}

func requireValid(t *testing.T, sample plantest.Sample, result solve.Result) *plan.Layout {
	require.Contains(t, []plan.Status{plan.Optimal, plan.Feasible}, result.Status, "%v", sample)
	layout := sample.Case.Place(result.Placements)
	require.NoError(t, layout.Certify(result.Claims), "%v%v %v", sample, result.Placements, result.Claims)
	require.Empty(t, plantest.Verify(t, layout).Problems, "%v%v", sample, result.Placements)
	return layout
}
