package lp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/solve/lp"
)

func TestCarriesOnAfterRowsAndBoundsChange(t *testing.T) {
	p := lp.New([]float64{2, 3}, []float64{0, 0}, []float64{4, 4})
	p.Add(lp.Row{Vars: []int32{0, 1}, Coefs: []float64{1, 1}, Low: 5})
	require.Equal(t, lp.Optimal, p.Solve(1000))
	assert.InDeltaSlice(t, []float64{4, 1}, []float64{p.Value(0), p.Value(1)}, 1e-9)

	p.Add(lp.Row{Vars: []int32{0, 1}, Coefs: []float64{-1, 1}, Low: 0})
	require.Equal(t, lp.Optimal, p.Solve(1000))
	assert.InDeltaSlice(t, []float64{2.5, 2.5}, []float64{p.Value(0), p.Value(1)}, 1e-9)

	p.SetBounds(1, 0, 2)
	assert.Equal(t, lp.Infeasible, p.Solve(1000))
	p.SetBounds(1, 3, 4)
	require.Equal(t, lp.Optimal, p.Solve(1000))
	assert.InDelta(t, 2, p.Value(0), 1e-9)
}

// A solution that meets every row and costs no more than a valid bound is optimal, so no other solver is needed to judge it.
func TestRandomProgramsMeetTheirOwnBound(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		n := 3 + random.IntN(25)
		cost, inside := make([]float64, n), make([]float64, n)
		for v := range cost {
			cost[v], inside[v] = float64(random.IntN(9)-3), random.Float64()
		}
		p := lp.New(slices.Clone(cost), make([]float64, n), slices.Repeat([]float64{1}, n))
		var rows []lp.Row
		for range 2 * n {
			var row lp.Row
			for _, v := range random.Perm(n)[:3] {
				coef := float64(random.IntN(11) - 5)
				row.Vars, row.Coefs, row.Low = append(row.Vars, int32(v)), append(row.Coefs, coef), row.Low+coef*inside[v]
			}
			row.Low = math.Floor(row.Low)
			rows = append(rows, row)
			p.Add(row)
			require.Equal(t, lp.Optimal, p.Solve(1e6), "seed %d", seed)
		}
		for _, row := range rows {
			sum := 0.0
			for i, v := range row.Vars {
				sum += row.Coefs[i] * p.Value(v)
			}
			require.GreaterOrEqual(t, sum, row.Low-1e-6, "seed %d", seed)
		}
		total := 0.0
		for v := range cost {
			total += cost[v] * p.Value(int32(v))
		}
		require.InDelta(t, total, p.Bound(cost, make([]float64, n)), 1e-4, "seed %d", seed)
	}
}
