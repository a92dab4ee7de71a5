package planner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/planner/solve"
	"termwise/internal/sheet/sheettest"
)

// brief bounds a search by its steps, so that a test ends the same way on every machine.
var brief = planner.GenerateOptions{Search: solve.Options{Work: 1_000_000}}

func generated(t *testing.T, c *plan.Case) (plan.Schedule, *plan.Layout) {
	t.Helper()
	schedule, err := planner.Generate(t.Context(), c.Catalog, c.Request, brief)
	require.NoError(t, err)
	opened, entries, err := plan.Open(c.Catalog, &schedule, nil, plantest.Today)
	require.NoError(t, err)
	return schedule, opened.Lay(entries)
}

func explained(t *testing.T, cat *catalog.Catalog, request string) (plan.Schedule, planner.Explanation) {
	t.Helper()
	schedule, err := planner.Generate(t.Context(), cat, plantest.Request(t, request), brief)
	require.NoError(t, err)
	explanation, err := planner.Explain(t.Context(), cat, &schedule, brief)
	require.NoError(t, err)
	return schedule, explanation
}

func explainCatalog(t *testing.T) *catalog.Catalog {
	return sheettest.Catalog(t, `
		code,credits,prerequisites,antirequisites,offered
		A 1,3,,,
		A 2,3,A 1,,
		A 3,3,A 2,,Spring
		B 1,3,,B 2,
		B 2,3,,,
		BIG 1,20,,,
		FIELD 1,3,,,Summer
		LOOP 1,3,LOOP 2,,
		LOOP 2,3,LOOP 1,,
		M 2,3,"A 1 or ""placement""",,
		S 1,3,"""audition""",,
		S 2,3,"""audition""",,`, `
		program,requirement,rule,overlap
		P,Core,A 2,
		P,Choice,B 1 or B 2,
		P,Total,12 credits,yes
		Q,First,A 1,
		Q,Second,A 1,
		R,Core,A 2,`)
}

func TestWhyNoPlan(t *testing.T) {
	cat := explainCatalog(t)
	for _, tt := range []struct{ request, reason, remedy string }{
		{`{"goal":"A 1 and BIG 1"}`, "Your goal needs BIG 1. BIG 1 is 20 credits. A term holds at most 18 credits.", "Allow 20 credits a term"},
		{`{"goal":"A 2 and B 1","avoid":["A 1"]}`,
			"Your goal needs A 2. A 2 needs A 1 first. A 1 is on your list of courses to avoid.", "Stop avoiding A 1"},
		{`{"goal":"B 1","pinned":{"A 2":"Fall 2027"}}`, "A 2 is pinned to Fall 2027. A 2 needs A 1 first. The plan starts in Fall 2027.", "Unpin A 2"},
		{`{"goal":"A 2","terms":1}`, "Your goal needs A 2. A 2 needs A 1 first. You asked for exactly 1 term.", "Take 2 terms"},
		{`{"goal":"FIELD 1"}`,
			"Your goal needs FIELD 1. FIELD 1 only runs in Summer. You study in Spring and Fall, from Fall 2027.", "Study in Summer 2028 too"},
		{`{"goal":"A 1 and B 1 and B 2"}`, "Your goal needs B 1 and B 2. B 1 and B 2 cannot both be taken.", "Ask to count B 2 in place of B 1"},
		{`{"goal":"LOOP 1"}`, "Your goal needs LOOP 1. LOOP 1 needs LOOP 2 first. LOOP 2 needs LOOP 1 first.",
			"Ask for permission to take LOOP 2 without its requisites"},
		{`{"programs":["Q"]}`, "First (Q) needs A 1. Second (Q) needs A 1. A course counts for only one requirement of a program.",
			"Ask to have First (Q) waived"},
		{`{"programs":["P","R"],"max_shared":1}`, "Core (P) needs A 2. Core (R) needs A 2. Your programs may share at most 1 credit.",
			"Let your programs share 3 credits"},
		{`{"goal":"1 course from (Z *)"}`, "Your goal needs 1 course from Z *. The catalog and your record hold no such course.", ""},
		{`{"goal":"12 credits from (A *)"}`,
			"Your goal needs 12 credits from A *. The catalog and your record hold only 9 credits of such courses.", ""},
		{`{"goal":"BIG 1 and FIELD 1"}`,
			"Your goal needs FIELD 1. FIELD 1 only runs in Summer. You study in Spring and Fall, from Fall 2027.",
			"Study in Summer 2028 too and allow 20 credits a term"},
	} {
		schedule, explanation := explained(t, cat, tt.request)
		require.Equal(t, plan.Infeasible, schedule.Status, tt.request)
		assert.Equal(t, "There is no plan. "+tt.reason, schedule.Conflict.Message)
		assert.Equal(t, tt.remedy, append(explanation.Remedies, planner.Remedy{})[0].Label, tt.request)
	}
}

func TestWhyNotSoonerNamesAChainThroughChoices(t *testing.T) {
	_, explanation := explained(t, sheettest.Catalog(t, `
		code,credits,prerequisites
		A 1,3,
		A 2,3,A 1
		B 1,4,
		B 2,4,B 1
		C 3,3,A 2 or B 2`), `{"goal":"C 3"}`)
	assert.Equal(t, "3 terms is the least: A 1 → A 2 → C 3 must be taken one after another. No other choice of courses is quicker.", explanation.Sooner)
}

func TestWhyNotSoonerNamesTheLoadThatItWouldTake(t *testing.T) {
	_, explanation := explained(t, sheettest.Catalog(t, `
		code,credits,prerequisites
		Calculus,3,
		Mechanics,3,Calculus
		Thermodynamics,3,Mechanics
		Electromagnetism,3,Mechanics
		Crystallography,3,Mechanics
		Oceanography,3,Mechanics
		Meteorology,3,Mechanics`), `{"goal":"all","max_credits":12}`)
	assert.Equal(t, "4 terms is the least: to finish sooner, some term would need at least 15 credits, and your limit is 12.", explanation.Sooner)
	assert.Empty(t, explanation.Critical)
}

func waitingCatalog(t *testing.T) *catalog.Catalog {
	return sheettest.Catalog(t, `
		code,credits,prerequisites,corequisites,offered,length
		F 1,3,,,Fall,
		F 2,3,F 1,,Fall,
		F 3,3,F 2,,Fall,
		LAB 1,3,F 1,LEC 1,,
		LEC 1,3,,LAB 1,,
		LATE 1,3,,F 2,Spring,
		LONG 1,6,,,,2
		TOP 1,3,7 credits,,,
		TOP 2,3,TOP 1,,,
		FIELD 1,3,F 2,,Summer,
		PEER 1,3,"F 2 or ""equivalent"" or ""permission of instructor""",,,`)
}

func TestAChainAccountsForEveryTerm(t *testing.T) {
	for _, tt := range [][2]string{
		{`{"goal":"F 3"}`, "5 terms is the least: F 1 → F 2 → F 3 must be taken one after another. F 2 and F 3 only run in Fall."},
		{`{"goal":"LEC 1"}`, "2 terms is the least: F 1 → LAB 1 → LEC 1 must be taken in that order. LAB 1 and LEC 1 may share a term."},
		{`{"goal":"LATE 1"}`, "4 terms is the least: F 1 → F 2 → LATE 1 must be taken in that order. F 2 and LATE 1 may share a term. " +
			"F 2 only runs in Fall. LATE 1 only runs in Spring."},
		{`{"goal":"LONG 1"}`, "2 terms is the least: LONG 1 lasts 2 terms."},
		{`{"goal":"TOP 2","max_credits":6}`, "4 terms is the least: TOP 1 → TOP 2 must be taken one after another. TOP 1 needs 7 credits first, and that takes 2 terms."},
		{`{"goal":"LAB 1","term_credits":{"Spring 2028":0}}`, "3 terms is the least: F 1 → LAB 1 must be taken one after another. You are taking Spring 2028 off."},
		{`{"goal":"LAB 1","pinned":{"F 1":"Fall 2028"}}`, "4 terms is the least: F 1 → LAB 1 must be taken one after another. F 1 is pinned to Fall 2028."},
	} {
		_, explanation := explained(t, waitingCatalog(t), tt[0])
		assert.Equal(t, tt[1], explanation.Sooner)
	}
}

func TestAChainHoldsWithNoLimitOnLoad(t *testing.T) {
	chains := 0
	for seed := range uint64(600) {
		sample := plantest.Random(t, seed)
		schedule, _ := generated(t, sample.Case)
		if schedule.Status != plan.Optimal {
			continue
		}
		explanation, err := planner.Explain(t.Context(), sample.Case.Catalog, &schedule, brief)
		require.NoError(t, err)
		if !strings.Contains(explanation.Sooner, "→") || strings.Contains(explanation.Sooner, "that takes") || strings.Contains(explanation.Sooner, "without") {
			continue
		}
		chains++
		request := sample.Case.Request
		request.MaxCredits, request.Minimize = new(credit.Max), []plan.Measure{plan.Terms}
		request.MinCredits, request.MinCourses, request.MaxCourses, request.MaxShared = 0, 0, 0, nil
		unlimited, err := planner.Generate(t.Context(), sample.Case.Catalog, request, brief)
		require.NoError(t, err)
		require.Equal(t, schedule.Totals.Terms, unlimited.Totals.Terms, "seed %d: %s%v", seed, explanation.Sooner, sample)
	}
	assert.Positive(t, chains)
}

func TestOneSummerIsEnoughForASummerCourse(t *testing.T) {
	_, explanation := explained(t, waitingCatalog(t), `{"goal":"FIELD 1"}`)
	require.Len(t, explanation.Remedies, 1, "neither an idle summer nor a waiver of the goal is offered")
	assert.Equal(t, "Study in Summer 2029 too", explanation.Remedies[0].Label)
	assert.Equal(t, "Summer 2029", explanation.Remedies[0].Finish)
}

func TestReasonsNameWhatACourseIsFor(t *testing.T) {
	_, explanation := explained(t, waitingCatalog(t), `{"goal":"TOP 1"}`)
	assert.Equal(t, "It is a free elective, there only for its credits: TOP 1 needs 7 credits first.", explanation.Reasons[0].Why)
	assert.Equal(t, "It is your goal.", explanation.Reasons[len(explanation.Reasons)-1].Why)
}

func TestCommonConditionsAreAskedInPlainWords(t *testing.T) {
	_, explanation := explained(t, waitingCatalog(t), `{"goal":"PEER 1"}`)
	require.Len(t, explanation.Questions, 2)
	assert.Equal(t, "Have you done the equivalent of the prerequisites for PEER 1? It would save 3 terms.", explanation.Questions[0].Text)
	assert.Equal(t, "Do you have “permission of instructor” for PEER 1? It would save 3 terms.", explanation.Questions[1].Text)
}

func TestAFreeElectiveOffersPlainCoursesFirst(t *testing.T) {
	cat := sheettest.Catalog(t, "code,title\nA 101,\nA 190,Honours Thesis\nA 410,\nB 101,\nB 102,")
	c, err := plan.NewCase(cat, plantest.Request(t, `{"goal":"A 101 and 6 credits"}`), plantest.Today)
	require.NoError(t, err)
	l := c.Lay([]plan.Entry{{Code: "A 101"}, {Code: "B 101"}})
	assert.Equal(t, []string{"B 102", "A 410", "A 190"}, planner.CodesOf(cat, planner.Alternatives(t.Context(), l, 1)))
}

func TestWhyNotSooner(t *testing.T) {
	cat := explainCatalog(t)
	for request, want := range map[string]string{
		`{"goal":"A 3 and B 1"}`:                 "4 terms is the least: A 1 → A 2 → A 3 must be taken one after another. A 3 only runs in Spring.",
		`{"programs":["P"],"max_credits":3}`:     "4 terms is the least: you need at least 12 credits, and 3 terms hold only 9.",
		`{"goal":"A 2 or S 1"}`:                  "2 terms is the least without more courses whose conditions cannot be checked: A 1 → A 2 must be taken one after another. No other choice of courses is quicker.",
		`{"goal":"A 1 and B 1","max_courses":1}`: "2 terms is the least. Your goal needs A 1 and B 1. A term holds at most 1 course.",
		`{"goal":"A 1","terms":3}`:               "You asked for exactly 3 terms.",
	} {
		_, explanation := explained(t, cat, request)
		assert.Equal(t, want, explanation.Sooner)
	}
}

func TestReasonsAndCoverage(t *testing.T) {
	cat := explainCatalog(t)
	_, explanation := explained(t, cat, `{"programs":["P"],"avoid":["B 2"],"prefer":["M 2"]}`)
	why := map[string]string{}
	for _, reason := range explanation.Reasons {
		why[reason.Course] = reason.Why
	}
	assert.Equal(t, map[string]string{
		"A 1": "It lets you take A 2.", "A 2": "It is required for Core.", "B 1": "It counts for Choice.",
		"M 2": "It is a free elective, there only for its credits.",
	}, why)
	assert.Empty(t, explanation.Covers)

	_, explanation = explained(t, cat, `{"programs":["R"]}`)
	assert.Contains(t, explanation.Covers, "the courses of R only")
}

func TestQuestions(t *testing.T) {
	_, explanation := explained(t, explainCatalog(t), `{"goal":"M 2 and S 1 and S 2"}`)
	assert.Equal(t, []planner.Question{
		{Condition: "placement", Courses: []string{"M 2"}, Text: "Do you meet “placement” for M 2? It would save 1 term.", SavesTerms: 1},
		{Condition: "audition", Courses: []string{"S 1", "S 2"}, Text: "Do you meet “audition”? The plan assumes so for S 1 and S 2."},
	}, explanation.Questions)
}

func TestOtherPlansReallyDiffer(t *testing.T) {
	cat := explainCatalog(t)
	schedule, _ := explained(t, cat, `{"goal":"B 1 or B 2"}`)
	others, err := planner.OtherPlans(t.Context(), cat, &schedule, 3, brief)
	require.NoError(t, err)
	require.Len(t, others, 1)
	assert.Equal(t, schedule.Totals, others[0].Totals)
	assert.NotEqual(t, schedule.Terms[0].Courses, others[0].Terms[0].Courses)
}

func TestEveryAnswerIsExplainedAndEveryRemedyWorks(t *testing.T) {
	for seed := range uint64(150) {
		sample := plantest.Random(t, seed)
		schedule, l := generated(t, sample.Case)
		explanation, err := planner.Explain(t.Context(), sample.Case.Catalog, &schedule, brief)
		require.NoError(t, err)
		if schedule.Status == plan.Optimal {
			require.Empty(t, plantest.Verify(t, l).Problems, "seed %d%v", seed, sample)
			require.Len(t, explanation.Reasons, len(l.Takings))
			require.NotEmpty(t, explanation.Sooner)
			continue
		}
		require.NotEmpty(t, schedule.Conflict.Facts, "seed %d%v", seed, sample)
		for _, remedy := range explanation.Remedies {
			again, err := planner.Generate(t.Context(), sample.Case.Catalog, remedy.Request, brief)
			require.NoError(t, err)
			require.Contains(t, []plan.Status{plan.Optimal, plan.Feasible}, again.Status, "seed %d: %s%v", seed, remedy.Label, sample)
		}
	}
}

// BenchmarkAroundTheSolver is all that Generate does but search, for 50 courses.
func BenchmarkAroundTheSolver(b *testing.B) {
	courses := "code,prerequisites\nC 0,\n"
	for i := 1; i < 50; i++ {
		courses += fmt.Sprintf("C %d,C %d and C %d\n", i, i/2, i/3)
	}
	cat, request := sheettest.Catalog(b, courses), plantest.Request(b, `{}`)
	c, err := plan.NewCase(cat, request, plantest.Today)
	require.NoError(b, err)
	result := solve.Solve(b.Context(), c, brief.Search)
	for b.Loop() {
		c, err := plan.NewCase(cat, request, plantest.Today)
		require.NoError(b, err)
		l := c.Place(result.Placements)
		require.NoError(b, l.Certify(result.Claims))
		l.Schedule(result.Claims)
	}
}

func TestABriefReasonCountsManyRequirements(t *testing.T) {
	courses, programs := "code,credits\n", "program,requirement,rule\n"
	for _, letter := range "ABCDEFGHIJ" {
		courses += string(letter) + " 1,3\n"
		programs += "P,Part " + string(letter) + "," + string(letter) + " 1\n"
	}
	schedule, _ := explained(t, sheettest.Catalog(t, courses, programs), `{"programs":["P"],"terms":3,"max_credits":9}`)
	assert.Contains(t, schedule.Conflict.Message, "It comes down to 10 requirements of P.")
	assert.Contains(t, schedule.Conflict.Facts, "Part J (P) needs J 1.")
}
