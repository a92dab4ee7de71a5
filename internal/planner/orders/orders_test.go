package orders

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// randomRules has plain edges, and nested, shared and weighted choices that may look ahead.
func randomRules(random *rand.Rand, steps int, choices bool) *Rules {
	for {
		r := NewRules(steps)
		for step := 1; step < steps; step++ {
			var needs []int
			for range random.IntN(3) {
				needs = append(needs, random.IntN(step))
			}
			for choices && random.IntN(3) == 0 {
				inputs := make([]Input, 2+random.IntN(3))
				for i := range inputs {
					inputs[i] = Input{random.IntN(len(r.nodes)), 1 + random.Int64N(2)}
				}
				r.AddChoice(1+random.Int64N(3), inputs)
				needs = append(needs, steps+random.IntN(len(r.nodes)-steps))
			}
			r.Require(step, needs)
		}
		if !slices.Contains(r.Stuck(), true) {
			return r
		}
	}
}

func (r *Rules) holds(v int, done []int) bool {
	var weight int64
	for _, in := range r.nodes[v].inputs {
		if slices.Contains(done, in.node) || in.node >= r.steps && r.holds(in.node, done) {
			weight += in.weight
		}
	}
	return weight >= r.nodes[v].need
}

func (r *Rules) bruteForce(done []int) (all [][]int) {
	if len(done) == r.steps {
		return [][]int{slices.Clone(done)}
	}
	for step := range r.steps {
		if !slices.Contains(done, step) && r.holds(step, done) {
			all = append(all, r.bruteForce(append(done, step))...)
		}
	}
	return all
}

func TestCountAndListEqualBruteForce(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := randomRules(random, 1+random.IntN(8), seed%3 > 0)
		want, tally := r.bruteForce(nil), r.Tally()
		require.True(t, tally.Exact)
		require.EqualValues(t, len(want), tally.Count.Int64(), "seed %d", seed)
		var listed [][]int
		for order := range r.All() {
			listed = append(listed, slices.Clone(order))
		}
		require.True(t, slices.EqualFunc(want, listed, slices.Equal), "seed %d", seed)
		for _, drawn := range [][]int{tally.Random(random), r.tally(0, 10).Random(random)} {
			require.True(t, slices.ContainsFunc(want, func(order []int) bool { return slices.Equal(order, drawn) }), "seed %d", seed)
		}
	}
}

func TestRandomIsUniform(t *testing.T) {
	const each = 150
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		tally := randomRules(random, 5, seed%2 == 0).Tally()
		drawn := map[string]int{}
		for range each * tally.Count.Int64() {
			drawn[fmt.Sprint(tally.Random(random))]++
		}
		assert.Len(t, drawn, int(tally.Count.Int64()))
		for order, times := range drawn {
			assert.InDelta(t, each, times, each/3, "seed %d, order %s", seed, order)
		}
	}
}

func TestIntervalHoldsTheCount(t *testing.T) {
	const cases = 100
	for _, work := range []int{0, 50_000} {
		missed := 0
		for seed := range uint64(cases) {
			r := randomRules(rand.New(rand.NewPCG(seed, 2)), 18, seed%2 == 0)
			truth, estimate := r.Tally().Count, r.tally(0, work)
			require.False(t, estimate.Exact)
			if truth.Cmp(estimate.Low) < 0 || truth.Cmp(estimate.High) > 0 {
				missed++
			}
			if work > 0 {
				assert.InDelta(t, logOf(truth), logOf(estimate.Count), 0.3, "seed %d", seed)
			}
		}
		assert.LessOrEqual(t, missed, cases/20)
	}
}

func TestNoStepsHaveOneOrder(t *testing.T) {
	tally := NewRules(0).Tally()
	assert.Equal(t, big.NewInt(1), tally.Count)
	assert.Empty(t, tally.Random(rand.New(rand.NewPCG(0, 0))))
}

func TestAChainTooLongToCountHasExactlyOneOrder(t *testing.T) {
	r := NewRules(50)
	for step := 1; step < r.steps; step++ {
		r.Require(step, []int{step - 1})
	}
	tally := r.tally(0, 0)
	assert.True(t, tally.Exact)
	assert.Equal(t, big.NewInt(1), tally.Count)
	assert.Equal(t, r.everyStep(), tally.Random(rand.New(rand.NewPCG(0, 0))))
}
