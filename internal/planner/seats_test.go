package planner_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/planner/solve"
)

func TestNoPlanDoesWithoutARequiredSeat(t *testing.T) {
	options, required := solve.Options{Work: 1_000_000}, 0
	for seed := range uint64(400) {
		sample := plantest.Random(t, seed)
		c := sample.Case
		booking, err := planner.Book(t.Context(), c, options)
		require.NoError(t, err)
		for _, seat := range booking.Seats {
			if seat.Kind != planner.RequiredSeat {
				continue
			}
			required++
			without, err := plan.NewCase(c.Catalog, c.Request, plantest.Today)
			require.NoError(t, err)
			for i := range c.Catalog.Courses {
				id := catalog.ID(i)
				planned := slices.ContainsFunc(booking.Seats, func(s planner.Seat) bool { return s.Course == id })
				if option := *c.Option(id); option.Assumption && !planned || slices.Contains(c.Catalog.Twins(seat.Course), id) {
					option.Bar, option.Takings = plan.BarAvoided, 0
					without.Suppose(&option)
				}
			}
			require.Empty(t, solve.Solve(t.Context(), without, options).Placements, "seed %d, %s\n%s", seed, c.Catalog.Course(seat.Course).Code, sample)
		}
	}
	require.Greater(t, required, 100)
}
