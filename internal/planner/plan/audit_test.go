package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/sheet/sheettest"
)

func TestAuditReportsEachRequirement(t *testing.T) {
	cat := sheettest.Catalog(t, "code\nCS 101\nCS 301\nCS 302\nCS 303\nCS 304\nCS 305", `
		program,requirement,rule,overlap
		P,Electives,9 credits from (CS 3xx),
		P,Core,CS 101 and CS 301 and CS 305,
		P,Portfolio,"""a portfolio""",
		P,Total,6 credits,yes`)
	verdict := plantest.Verify(t, plantest.Lay(t, cat, `{"programs":["P"],"completed":["CS 101","CS 301"]}`, "CS 302"))
	electives, core, portfolio, total := verdict.Requirements[0], verdict.Requirements[1], verdict.Requirements[2], verdict.Requirements[3]

	assert.Equal(t, []string{"CS 101", "CS 301"}, core.Done, "a required course is not drawn away to electives")
	assert.Equal(t, plan.Progress{Done: 2, Needed: 3, Unit: "courses"}, core.Progress)
	assert.Equal(t, "CS 305", core.Missing)
	assert.Equal(t, []string{"CS 302"}, electives.Planned)
	assert.Equal(t, plan.Progress{Planned: 3, Needed: 9, Unit: "credits"}, electives.Progress)
	assert.Equal(t, "6 more credits from CS 3xx", electives.Missing)
	assert.Equal(t, []string{"CS 303", "CS 304", "CS 305"}, electives.CouldFill)
	assert.Equal(t, plan.StateByHand, portfolio.State)
	assert.Equal(t, []string{"a portfolio"}, portfolio.ByHand)
	assert.Equal(t, plan.StateDone, total.State)
	assert.Len(t, verdict.Problems, 2)
}

// mostMet tries every way of giving units to requirements, with the check of claims as the only judge.
func mostMet(l *plan.Layout) int {
	c := *l.Case
	var units []plan.Claim
	for index := range c.Record {
		units = append(units, plan.Claim{Records: []int{index}})
	}
	for i, taking := range l.Takings {
		if !taking.Void && (taking.Option == nil || !taking.Option.Retake) {
			units = append(units, plan.Claim{Placements: []int{i}})
		}
	}
	var subsets []plan.Claim
	for set := range 1 << len(units) {
		var claim plan.Claim
		for u, unit := range units {
			if set>>u&1 == 1 {
				claim.Records, claim.Placements = append(claim.Records, unit.Records...), append(claim.Placements, unit.Placements...)
			}
		}
		subsets = append(subsets, claim)
	}
	most := 0
	var try func(next int, chosen []plan.Requirement, claims []plan.Claim)
	try = func(next int, chosen []plan.Requirement, claims []plan.Claim) {
		if most = max(most, len(chosen)); len(chosen)+len(l.Case.Requirements)-next <= most {
			return
		}
		with := append(slices.Clip(chosen), l.Case.Requirements[next])
		var enough []int
		for set, claim := range subsets {
			if slices.ContainsFunc(enough, func(smaller int) bool { return smaller&set == smaller }) {
				continue
			}
			c.Requirements = with
			part := *l
			if part.Case = &c; part.CheckClaims(append(slices.Clip(claims), claim)) == nil {
				enough = append(enough, set)
				try(next+1, with, append(slices.Clip(claims), claim))
			}
		}
		try(next+1, chosen, claims)
	}
	try(0, nil, nil)
	return most
}

func TestAuditMeetsTheMostInAnyOrder(t *testing.T) {
	for seed := range uint64(400) {
		sample := plantest.Random(t, seed)
		l := plantest.Scatter(sample.Case, seed)
		if len(sample.Case.Requirements) == 0 || len(l.Takings)+len(sample.Case.Record) > 6 {
			continue
		}
		audit, err := l.Audit(t.Context())
		require.NoError(t, err)
		met := slices.DeleteFunc(slices.Clone(audit.Requirements), func(s plan.Standing) bool { return !s.Met })
		require.Len(t, met, mostMet(l), "seed %d%v%v", seed, sample, l.Entries())

		backwards, unneeded := *sample.Case, *sample.Case
		backwards.Requirements, unneeded.Requirements = slices.Clone(backwards.Requirements), slices.Clone(backwards.Requirements)
		slices.Reverse(backwards.Requirements)
		require.ElementsMatch(t, summaries(audit.Requirements), summaries(plantest.Verify(t, backwards.Lay(l.Entries())).Requirements), "seed %d", seed)
		for r := range unneeded.Requirements {
			unneeded.Requirements[r].Need = nil
		}
		require.NoError(t, unneeded.Lay(l.Entries()).CheckClaims(audit.Claims), "nothing counts twice: seed %d%v", seed, sample)
	}
}

func summaries(standings []plan.Standing) (lines []string) {
	for _, s := range standings {
		lines = append(lines, fmt.Sprint(s.FilledRequirement, s.Met, s.Progress))
	}
	return lines
}

// BenchmarkAudit has ten requirements that compete for 36 courses, and cannot all be met.
func BenchmarkAudit(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	codes := make([]string, 80)
	for i := range codes {
		codes[i] = fmt.Sprint("C ", 100+i)
	}
	programs := "program,requirement,rule\n"
	for r := range 10 {
		var pool []string
		for _, i := range random.Perm(len(codes))[:20] {
			pool = append(pool, codes[i])
		}
		programs += fmt.Sprintf("P,Part %d,\"4 of (%s)\"\n", r, strings.Join(pool, ", "))
	}
	l := plantest.Lay(b, sheettest.Catalog(b, "code\n"+strings.Join(codes, "\n"), programs), `{"programs":["P"]}`, strings.Join(codes[:36], ","))
	for b.Loop() {
		plantest.Verify(b, l)
	}
}
