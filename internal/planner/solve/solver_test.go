package solve

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/sheet/sheettest"
)

func TestABoundDoesNotOutliveThePlanThatItWasProvenFor(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code,   credits, prerequisites
		FAST1,  9,       consent of instructor
		SLOW1,  1,
		SLOW2,  1,       SLOW1
	`)
	kase, err := plan.NewCase(cat, plantest.Request(t, `{"goal": "FAST1 or SLOW2"}`), plantest.Today)
	require.NoError(t, err)

	// A round that leaves the assumptions open still settles the later measures, for the plan that it has.
	s := newSolver(t.Context(), kase, Options{})
	inOneTerm := s.limits(0)
	inOneTerm[terms] = 1
	s.consider(question{limits: inOneTerm, objective: noMeasure}, firstBudget)
	s.minimize(2, firstBudget)
	s.narrow(3, firstBudget)
	require.Equal(t, 9*credit.One, s.bounds.totals().Credits)

	assert.Equal(t, plan.Optimal, s.run())
	assert.Equal(t, plan.Totals{Terms: 2, Credits: 2 * credit.One, Peak: credit.One}, s.bounds.totals())
}
