package solve_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
	"termwise/internal/sheet/sheettest"
)

func caseOf(tb testing.TB, cat *catalog.Catalog, requestJSON string) *plan.Case {
	tb.Helper()
	request, err := plan.ReadRequest([]byte(requestJSON))
	require.NoError(tb, err)
	request.Start = "Fall 2027"
	kase, err := plan.NewCase(cat, request, time.Time{})
	require.NoError(tb, err)
	return kase
}

// written prints a plan with "|" between its terms.
func written(cat *catalog.Catalog, result solve.Result) string {
	terms := make([]string, result.Totals.Terms)
	for _, placement := range result.Placements {
		terms[placement.Term] = strings.TrimSpace(terms[placement.Term] + " " + cat.Course(placement.Course).Code)
	}
	return strings.Join(terms, " | ")
}

// packing is bin packing with precedences whose items are about half a term each, which is the hard kind.
func packing(tb testing.TB, courses int) *catalog.Catalog {
	tb.Helper()
	random, rows := rand.New(rand.NewPCG(1, 5)), []string{"code,credits,prerequisites"}
	for i := range courses {
		var needs []string
		for j := max(i-12, 0); j < i; j++ {
			if random.IntN(9) == 0 {
				needs = append(needs, fmt.Sprint("T", j))
			}
		}
		rows = append(rows, fmt.Sprintf("T%d,%d,%s", i, 200+random.IntN(550), strings.Join(needs, " and ")))
	}
	return sheettest.Catalog(tb, strings.Join(rows, "\n"))
}

const packingRequest = `{"max_credits": 1000, "minimize": ["terms"]}`

func TestPicksAmongEquallyGoodPlans(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code,   credits, prerequisites
		ART101, 3,
		ART480, 3,
		BIO210, 3,
		CS100,  3,
		CS101,  3,
		CS150,  3,
		CS490,  3,
		ZERO1,  0,
	`)
	tests := []struct{ name, request, want string }{
		{"an elective is low and near the student's subjects", `{"goal": "CS490 and 6 credits", "max_credits": 3}`, "CS100 | CS490"},
		{"a preferred course wins", `{"goal": "CS101 and 6 credits", "max_credits": 3, "prefer": ["ART 4xx"]}`, "CS101 | ART480"},
		{"nothing idle is planned where credits are not minimised", `{"goal": "CS101", "minimize": ["terms"]}`, "CS101"},
		{"empty terms come last", `{"goal": "CS101 and CS490", "terms": 4}`, "CS101 | CS490 |  | "},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			result := solve.Solve(t.Context(), caseOf(t, cat, tt.request), solve.Options{})
			assert.Equal(t, plan.Optimal, result.Status)
			assert.Equal(t, tt.want, written(cat, result))
		})
	}
}

func TestTheMajorStartsAtOnceAndTheThesisWaits(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code,   title
		GEN001, Study Skills
		GEN002, Independent Study
		GEN003, World Cinema
		CS110,  Senior Thesis
		CS150,  Programming
		CS250,  Algorithms
	`)
	result := solve.Solve(t.Context(), caseOf(t, cat, `{"goal": "CS110 and CS150 and CS250 and 15 credits", "max_credits": 3}`), solve.Options{})
	assert.Regexp(t, `^CS150 \| CS250 \| GEN00[13] \| GEN00[13] \| CS110$`, written(cat, result))
}

func TestAnotherElectiveIsPickedSoThatTheThesisCanWait(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code,  title,         prerequisites
		CS101, Programming,
		CS102, Data,          CS101
		CS103, Systems,       CS101
		CS201, Algorithms,    CS102
		CS210, Networks,      CS102
		CS390, Logic,
		CS499, Senior Thesis,
	`)
	request := `{"goal": "CS103 and CS201 and CS499 and (CS210 or CS390)", "max_credits": 6}`
	assert.Equal(t, "CS101 CS390 | CS102 CS103 | CS201 CS499", written(cat, solve.Solve(t.Context(), caseOf(t, cat, request), solve.Options{})))
}

func TestACrossListedCourseIsPlannedUnderTheCodeThatWasAskedFor(t *testing.T) {
	cat := sheettest.Catalog(t, "code,same_as\nBIO110,CHEM410\nCHEM410,")
	for _, code := range []string{"BIO110", "CHEM410"} {
		assert.Equal(t, code, written(cat, solve.Solve(t.Context(), caseOf(t, cat, `{"goal": "`+code+`"}`), solve.Options{})))
	}
}

func TestAPreparatoryCourseIsNoFreeElective(t *testing.T) {
	cat := sheettest.Catalog(t, "code,not_after\nMATH100,MATH200\nMATH200,\nART210,")
	assert.Equal(t, "MATH200 ART210", written(cat, solve.Solve(t.Context(), caseOf(t, cat, `{"goal": "MATH200 and 6 credits"}`), solve.Options{})))
}

func TestASequelFollowsSoonAndFreeElectivesComeLast(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites\nART100,\nART101,ART100\nBIO105,\nLAT101,\nLAT102,LAT101\nLAT201,",
		"program,requirement,rule,overlap\nP,Core,BIO105 and LAT101 and LAT102 and LAT201,\nP,Total,18 credits,yes")
	result := solve.Solve(t.Context(), caseOf(t, cat, `{"programs": ["P"], "max_credits": 3}`), solve.Options{})
	assert.Regexp(t, `LAT101 \| LAT102 .*LAT201 \| ART100 \| ART101$`, written(cat, result))
}

func TestALectureAndItsLabCannotFillGapsApart(t *testing.T) {
	rows := []string{"code,credits,strict_corequisites"}
	for i := range 12 {
		rows = append(rows, fmt.Sprintf("S%d,3,S%dL", i, i), fmt.Sprintf("S%dL,1,S%d", i, i))
	}
	kase := caseOf(t, sheettest.Catalog(t, strings.Join(rows, "\n")), `{"goal": "28 credits", "max_credits": 15}`)
	result := solve.Solve(t.Context(), kase, solve.Options{Work: 50_000})
	assert.Equal(t, plan.Optimal, result.Status)
	assert.Equal(t, plan.Totals{Terms: 3, Credits: 28 * credit.One, Peak: 12 * credit.One}, result.Totals)
}

func TestUnlikeGivesAnotherPlanThatIsAsGood(t *testing.T) {
	cat := sheettest.Catalog(t, "code\nA101\nA102\nA103\nA104\nA105\nA106")
	kase := caseOf(t, cat, `{"goal": "2 courses from (A1xx)", "max_credits": 3}`)
	first := solve.Solve(t.Context(), kase, solve.Options{})
	second := solve.Solve(t.Context(), kase, solve.Options{Unlike: [][]plan.Placement{first.Placements}})
	assert.Equal(t, "A101 | A102", written(cat, first))
	assert.Equal(t, "A103 | A104", written(cat, second))
	assert.Equal(t, plan.Optimal, second.Status)
}

func TestAThresholdOnALargePoolIsNotMetByThoseWhoWaitForIt(t *testing.T) {
	rows := []string{"code,credits,prerequisites", "CAP400,3,18 credits"}
	for i := range 30 {
		rows = append(rows, fmt.Sprintf("LOW%d,4,", 100+i), fmt.Sprintf("UP%d,3,18 credits", 300+i))
	}
	kase := caseOf(t, sheettest.Catalog(t, strings.Join(rows, "\n")), `{"goal": "CAP400", "max_credits": 12}`)
	result := solve.Solve(t.Context(), kase, solve.Options{Work: 100_000})
	assert.Equal(t, plan.Optimal, result.Status)
	assert.Equal(t, plan.Totals{Terms: 3, Credits: 23 * credit.One, Peak: 12 * credit.One}, result.Totals)
}

func TestABudgetOfWorkGivesTheSameAnswerOnAnyNumberOfThreads(t *testing.T) {
	kase := caseOf(t, packing(t, 150), packingRequest)
	alone := solve.Solve(t.Context(), kase, solve.Options{Work: 3_000_000, OneThread: true})
	shared := solve.Solve(t.Context(), kase, solve.Options{Work: 3_000_000})
	require.Equal(t, plan.Feasible, alone.Status, "the case must outlast the budget")
	assert.Equal(t, alone.Placements, shared.Placements)
	assert.Equal(t, alone.Bounds, shared.Bounds)
	assert.Less(t, alone.Bounds.Terms, alone.Totals.Terms)
	assert.Positive(t, alone.Bounds.Terms)
}

func TestACancelledSearchClaimsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, plan.Unknown, solve.Solve(ctx, caseOf(t, packing(t, 30), packingRequest), solve.Options{}).Status)
}

func TestASearchPastItsMemoryClaimsNothing(t *testing.T) {
	assert.Equal(t, plan.Unknown, solve.Solve(t.Context(), caseOf(t, packing(t, 30), packingRequest), solve.Options{Memory: 1000}).Status)
}

func TestAGoalThatOutweighsEveryTermIsRefusedAtOnce(t *testing.T) {
	assert.Equal(t, plan.Infeasible, solve.Solve(t.Context(), caseOf(t, packing(t, 1000), packingRequest), solve.Options{Work: 1}).Status)
}

// Whenever the work runs out, what has been claimed so far must be true.
func TestEveryEarlyStopIsHonest(t *testing.T) {
	kase := caseOf(t, packing(t, 40), `{"max_credits": 1000, "minimize": ["terms"]}`)
	best := solve.Solve(t.Context(), kase, solve.Options{})
	require.Equal(t, plan.Optimal, best.Status)
	for work := int64(1); work < best.Work; work += work/3 + 1 {
		early := solve.Solve(t.Context(), kase, solve.Options{Work: work})
		assert.NotEqual(t, plan.Infeasible, early.Status, "work %d", work)
		assert.LessOrEqual(t, early.Bounds.Terms, best.Totals.Terms, "work %d", work)
		assert.True(t, early.Status != plan.Optimal || early.Totals.Terms == best.Totals.Terms, "work %d", work)
	}
}

// BenchmarkCancel reports how long a hard search takes to return after its deadline.
func BenchmarkCancel(b *testing.B) {
	kase := caseOf(b, packing(b, 300), packingRequest)
	var worst time.Duration
	for i := 0; b.Loop(); i++ {
		deadline := time.Now().Add(time.Duration(50+i%10*300) * time.Millisecond)
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		solve.Solve(ctx, kase, solve.Options{})
		worst = max(worst, time.Since(deadline))
		cancel()
	}
	b.ReportMetric(float64(worst.Microseconds())/1000, "worst-ms-late")
}
