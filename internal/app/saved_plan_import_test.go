package app

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
	"termwise/internal/sheet/sheettest"
	"termwise/internal/store"
)

// college is a shared catalog in which A 2 needs A 1.
func college(t *testing.T, a *App) *Snapshot {
	snap, err := a.Publish(t.Context(), Operator(), "College", sheettest.Catalog(t, "code,prerequisites\nA 1,\nA 2,A 1").Contents)
	require.NoError(t, err)
	return snap
}

// saidToBeBest is an export with these lists of courses as its terms.
func saidToBeBest(terms ...string) []byte {
	return fmt.Appendf(nil, `{"status": "optimal", "request": {"goal": "A 2"}, "terms": [{"courses": [%s]}]}`, strings.Join(terms, `]}, {"courses": [`))
}

func TestAnImportedPlanIsOptimalOnlyWhereThatIsProven(t *testing.T) {
	a, _ := stillApp(t)
	snap, user := college(t, a), &User{}
	for want, terms := range map[plan.Status][]string{
		plan.Optimal:  {`"A 1"`, `"A 2"`},
		plan.Feasible: {`"A 1"`, ``, `"A 2"`},
		plan.Unknown:  {`"A 2"`, `"A 1"`},
	} {
		id, err := a.ImportPlan(t.Context(), user, snap, "Mine", saidToBeBest(terms...))
		require.NoError(t, err)
		require.NoError(t, a.EditPlan(t.Context(), user, id, 1, NotePlan("A note changes no course.")))
		saved, err := a.Plan(t.Context(), user, id)
		require.NoError(t, err)
		assert.Equal(t, want, saved.Schedule.Status)
	}
}

func TestAProofDoesNotShowHiddenNotes(t *testing.T) {
	a, _ := stillApp(t)
	ctx, user := t.Context(), &User{}
	id, err := a.ImportPlan(ctx, user, college(t, a), "Mine", saidToBeBest(`{"code": "A 1", "note": "failed twice"}`, `"A 2"`))
	require.NoError(t, err)
	for _, grades := range []bool{true, false} {
		link, err := a.AddShare(ctx, user, store.Share{PlanID: id, Grades: grades})
		require.NoError(t, err)
		shared, err := a.SharedPlan(ctx, &User{}, link)
		require.NoError(t, err)
		export, err := json.Marshal(shared.Export())
		require.NoError(t, err)
		assert.Equal(t, grades, strings.Contains(string(export), "failed twice"))
	}
}

func TestAHugePlanIsRefused(t *testing.T) {
	a, _ := stillApp(t)
	snap := college(t, a)
	for _, size := range []int{store.MaxPlanSize, 2 * store.MaxPlanSize} {
		export := fmt.Appendf(nil, `{"terms": [{"courses": [{"code": "A 1", "note": %q}]}]}`, strings.Repeat("x", size))
		_, err := a.ImportPlan(t.Context(), &User{}, snap, "Mine", export)
		assert.Contains(t, Explain(err).Message, "limit of 4 MiB")
	}
}
