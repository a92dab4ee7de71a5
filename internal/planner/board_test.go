package planner_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/sheet/sheettest"
)

func boardCatalog(t *testing.T) *catalog.Catalog {
	return sheettest.Catalog(t, `
		code,credits,prerequisites,offered
		CS 101,3,,
		CS 201,3,CS 101,
		CS 301,3,CS 201,Fall
		CS 302,3,CS 101,
		CS 303,3,CS 101,Spring
		CS 304,3,CS 301,
		ART 100,3,,`, `
		program,requirement,rule
		CS,Elective,3 credits from (CS 3xx)`)
}

func applied(t *testing.T, l *plan.Layout, edits []planner.Edit) *plan.Layout {
	t.Helper()
	draft, err := planner.Draft{Request: l.Case.Request, Entries: l.Entries()}.Apply(l.Case, edits)
	require.NoError(t, err)
	c, err := plan.NewDraftCase(l.Case.Catalog, draft.Request, plantest.Today)
	require.NoError(t, err)
	return c.Lay(draft.Entries)
}

func TestEvaluateRunsOnlyWhatIsAskedFor(t *testing.T) {
	l := plantest.Lay(t, boardCatalog(t), `{"programs":["CS"]}`, "CS 201")
	whole, err := planner.Evaluate(t.Context(), nil, l)
	require.NoError(t, err)
	assert.Equal(t, plantest.Verify(t, l), whole.Verdict)
	assert.Nil(t, whole.Metrics)

	part, err := planner.Evaluate(t.Context(), nil, l, planner.PartLoads, planner.PartMetrics, planner.PartSlack)
	require.NoError(t, err)
	assert.Empty(t, part.Problems)
	assert.False(t, part.Valid, "unchecked is not valid")
	assert.Len(t, part.Metrics.Courses, 1)
	assert.Equal(t, []int{0}, part.Slack)
}

func TestEvaluateNamesWhatTheDeadlineCutOff(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	late, err := planner.Evaluate(ctx, nil, plantest.Lay(t, boardCatalog(t), `{}`, "CS 101"))
	require.NoError(t, err)
	assert.Equal(t, planner.Checks, late.Unchecked)
	assert.False(t, late.Valid)
}

func TestFixes(t *testing.T) {
	cat := boardCatalog(t)
	for _, tt := range []struct {
		request, terms string
		want           []string
	}{
		{`{}`, "| CS 101, CS 201", []string{"Move CS 101 to Fall 2027", "Move CS 201 to Fall 2028", "I have permission to take CS 201"}},
		{`{}`, "| CS 201", []string{"Add CS 101 to Fall 2027", "I have permission to take CS 201"}},
		{`{}`, "CS 101 | | CS 303", []string{"Move CS 303 to Spring 2028", "Remove CS 303 from Fall 2028"}},
		{`{"max_credits":3}`, "CS 101, ART 100 | | CS 201", []string{
			"Move ART 100 to Spring 2028", "Move CS 101 to Spring 2028", "Allow 6 credits in Fall 2027",
		}},
		{`{}`, "ATR 100", []string{"Remove ATR 100 from Fall 2027", "Remove ATR 100 from Fall 2027 and add ART 100 to Fall 2027"}},
		{`{"min_credits":3}`, "CS 101 | | CS 201", []string{
			"Move CS 201 to Spring 2028", "Move CS 101 to Spring 2028", "Add a free elective of 3 credits to Spring 2028", "Take Spring 2028 off",
		}},
	} {
		l := plantest.Lay(t, cat, tt.request, tt.terms)
		var labels []string
		for _, fix := range planner.Fixes(t.Context(), l, plantest.Verify(t, l).Problems[0]) {
			labels = append(labels, fix.Label)
		}
		assert.Equal(t, tt.want, labels, tt.terms)
	}
}

func TestEveryFixCuresItsProblem(t *testing.T) {
	fixed := map[plan.ProblemKind]bool{}
	for seed := range uint64(150) {
		sample := plantest.Random(t, seed)
		l := plantest.Scatter(sample.Case, seed)
		before := plantest.Verify(t, l).Problems
		for _, problem := range before {
			alike := func(problems []plan.Problem) int {
				return len(slices.DeleteFunc(slices.Clone(problems), func(p plan.Problem) bool { return p.Message != problem.Message }))
			}
			for _, fix := range planner.Fixes(t.Context(), l, problem) {
				fixed[problem.Kind] = true
				if fix.Causes == 0 {
					after := plantest.Verify(t, applied(t, l, fix.Edits)).Problems
					require.Less(t, alike(after), alike(before), "seed %d: %s %s%v%v", seed, problem.Message, fix.Label, sample, l.Entries())
				}
			}
		}
	}
	assert.Len(t, fixed, 14, "every kind of problem has had a fix")
}

func TestFitsSlackAndAlternatives(t *testing.T) {
	cat := boardCatalog(t)
	l := plantest.Lay(t, cat, `{"programs":["CS"],"max_credits":6}`, "CS 101, ART 100 | CS 201 | CS 301 | ")
	assert.Equal(t, []bool{false, true, false, false}, planner.Fits(l, 2))
	assert.Equal(t, []bool{true, true, true, true}, planner.Fits(l, 1))
	assert.Equal(t, []int{0, 2, 0, 0}, planner.Slack(l))
	assert.Equal(t, []string{"CS 302"}, planner.CodesOf(cat, planner.Alternatives(t.Context(), l, 3)))
}

func TestUsingAllSlackBreaksNothingButLoads(t *testing.T) {
	for seed := range uint64(300) {
		sample := plantest.Random(t, seed)
		schedule, l := generated(t, sample.Case)
		if schedule.Status != plan.Optimal {
			continue
		}
		entries := l.Entries()
		for i, slack := range planner.Slack(l) {
			entries[i].Term += slack
		}
		late := l.Case.Lay(entries)
		require.Len(t, late.Loads, len(l.Loads))
		for _, problem := range plantest.Verify(t, late).Problems {
			require.Contains(t, []plan.ProblemKind{plan.Overload, plan.Underload}, problem.Kind, "seed %d: %s%v%v", seed, problem.Message, sample, entries)
		}
	}
}

func TestAPinMovesWithItsCard(t *testing.T) {
	l := plantest.Lay(t, boardCatalog(t), `{"pinned":{"cs101":"Fall 2027"}}`, "CS 101")
	moved := applied(t, l, []planner.Edit{{Kind: planner.EditMove, Term: 1}})
	assert.Equal(t, map[string]string{"CS 101": "Spring 2028"}, moved.Case.Request.Pinned)
	assert.Equal(t, map[string]string{"cs101": "Fall 2027"}, l.Case.Request.Pinned)

	_, err := planner.Draft{}.Apply(l.Case, []planner.Edit{{Kind: planner.EditRemove, Entry: 3}})
	assert.EqualError(t, err, "the plan has no card 4")
}

func TestRepairChangesTheLeast(t *testing.T) {
	l := plantest.Lay(t, boardCatalog(t), `{"max_credits":6}`, "ART 100, GONE 1 | CS 101, CS 201 | CS 301")
	draft := planner.Draft{Request: l.Case.Request, Entries: append(l.Entries(), plan.Entry{Custom: true, Title: "Internship", Credits: 300, Term: 2})}
	repaired, err := planner.Repair(t.Context(), l.Case.Catalog, draft, planner.GenerateOptions{})
	require.NoError(t, err)
	require.Len(t, repaired.Changes, 2)
	assert.Equal(t, "Remove GONE 1 from Fall 2027", repaired.Changes[0].Label)
	assert.Equal(t, "Move CS 101 to Fall 2027", repaired.Changes[1].Label)
	assert.Equal(t, "Internship", repaired.Draft.Entries[4].Title)
}

func TestRepairChangesNoMoreThanASearchOfEveryLength(t *testing.T) {
	whole, compared := brief, 0
	whole.Search.AtMost = map[plan.Measure]int64{plan.Terms: catalog.MaxTerms}
	for seed := range uint64(100) {
		sample := plantest.Random(t, seed)
		draft := planner.Draft{Request: sample.Case.Request, Entries: plantest.Scatter(sample.Case, seed).Entries()}
		want, err := planner.Repair(t.Context(), sample.Case.Catalog, draft, whole)
		require.NoError(t, err)
		got, err := planner.Repair(t.Context(), sample.Case.Catalog, draft, brief)
		require.NoError(t, err)
		if want.Status == plan.Optimal {
			require.Equal(t, plan.Optimal, got.Status, "seed %d", seed)
			require.Len(t, got.Changes, len(want.Changes), "seed %d", seed)
			compared++
		}
	}
	assert.Greater(t, compared, 20)
}

func TestRepairGivesAValidPlan(t *testing.T) {
	for seed := range uint64(200) {
		sample := plantest.Random(t, seed)
		draft := planner.Draft{Request: sample.Case.Request, Entries: plantest.Scatter(sample.Case, seed).Entries()}
		repaired, err := planner.Repair(t.Context(), sample.Case.Catalog, draft, brief)
		require.NoError(t, err, "seed %d%v", seed, sample)
		if repaired.Status == plan.Optimal || repaired.Status == plan.Feasible {
			require.Equal(t, draft.Request, repaired.Draft.Request, "seed %d", seed)
			require.Empty(t, plantest.Verify(t, sample.Case.Lay(repaired.Draft.Entries)).Problems, "seed %d%v%v", seed, sample, draft.Entries)
		}
	}
}

func TestAFreeSlotIsNamedOnlyWhereThePlanNeedsIt(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code,credits,prerequisites
		ART 100,3,
		ART 101,3,
		ART 200,3,ART 100 or ART 101
		CS 101,3,`, `
		program,requirement,rule
		Art,Drawing,ART 100 or ART 101
		Art,Studio,ART 200
		Art,Computing,CS 101`)
	for chosen, wantFree := range map[string]bool{"ART 101": true, "CS 101": false} {
		l := plantest.Lay(t, cat, `{"programs":["Art"]}`, "ART 100, "+chosen+" | ART 200")
		entries := l.Entries()
		entries[1].Chosen, entries[2].Chosen = true, true
		l = l.Case.Lay(entries)
		claims, err := l.Allocate(t.Context())
		require.NoError(t, err)
		schedule := l.Schedule(claims)
		assert.Equal(t, wantFree, schedule.FreeCodes()["ART 100"], "beside %s", chosen)
	}
}

func TestAPlanThatIsPutOffStaysValidAndAsShort(t *testing.T) {
	waited := 0
	for seed := range uint64(300) {
		sample := plantest.Random(t, seed)
		schedule, l := generated(t, sample.Case)
		if !schedule.Status.HasPlan() {
			continue
		}
		for entry := range l.Takings {
			if edits := planner.PutOff(t.Context(), l, entry); edits != nil {
				late := applied(t, l, edits)
				require.Greater(t, late.Takings[entry].Term, l.Takings[entry].Term)
				require.LessOrEqual(t, len(late.Loads), len(l.Loads))
				require.Empty(t, plantest.Verify(t, late).Problems, "seed %d%v%v", seed, sample, edits)
				waited++
			}
		}
	}
	assert.Greater(t, waited, 20)
}

func TestPutOffHeedsHowFullTheTermsAre(t *testing.T) {
	for _, tt := range []struct{ name, request, terms, want string }{
		{"room later", `{"max_credits":6}`, "ART 100, CS 101 | CS 201 | CS 301", "Move ART 100 to Fall 2028"},
		{"only an earlier term has room", `{"max_credits":6}`, "ART 100, CS 101 | CS 201 | CS 301, CS 302", "Move ART 100 to Fall 2028 and move CS 302 to Spring 2028"},
		{"no room", `{"max_credits":6}`, "ART 100, CS 101 | CS 201, CS 302", ""},
		{"its dependent waits too", `{}`, "CS 101 | CS 201 | ART 100", "Move CS 101 to Spring 2028 and move CS 201 to Fall 2028"},
	} {
		l, got := plantest.Lay(t, boardCatalog(t), tt.request, tt.terms), ""
		if edits := planner.PutOff(t.Context(), l, 0); edits != nil {
			got = planner.Describe(l, edits)
		}
		assert.Equal(t, tt.want, got, tt.name)
	}
}
