package solve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
	"termwise/internal/sheet/sheettest"
)

func TestACourseWithRequisitesFillsAThresholdWhereNoOtherFits(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code, credits, prerequisites
		A101, 3,
		A102, 3,
		A103, 3,
		B201, 1,       A103
		C201, 1,       Z900
		Z900, 9,
	`)
	result := solve.Solve(t.Context(), caseOf(t, cat, `{"goal": "7 credits", "max_credits": 4}`), solve.Options{})
	assert.Equal(t, plan.Optimal, result.Status)
	assert.Equal(t, "A103 | A101 B201", written(cat, result))
}

func TestAThresholdDoesNotBringInTheWholeCatalog(t *testing.T) {
	rows := []string{"code,credits,prerequisites", "CAP400,3,30 credits"}
	for i := range 2000 {
		rows = append(rows, fmt.Sprintf("LOW%d,3,", i), fmt.Sprintf("UP%d,4,LOW%d and LOW%d", i, i, (i+1)%2000))
	}
	kase := caseOf(t, sheettest.Catalog(t, strings.Join(rows, "\n")), `{"goal": "CAP400", "max_credits": 15}`)
	result := solve.Solve(t.Context(), kase, solve.Options{Work: 200_000, Memory: 1 << 20})
	assert.Equal(t, plan.Optimal, result.Status)
	assert.Equal(t, plan.Totals{Terms: 3, Credits: 33 * credit.One, Peak: 15 * credit.One}, result.Totals)
}

func TestAFollowedRequisiteMayBeOfAFinerSize(t *testing.T) {
	rows := []string{"code,credits,corequisites", "CORE100,3,", "LAB100,1,", "ART100,6,"}
	for i := range 70 {
		rows = append(rows, fmt.Sprintf("ART%d,3,LAB100", 200+i))
	}
	kase := caseOf(t, sheettest.Catalog(t, strings.Join(rows, "\n")), `{"goal": "CORE100 and 3 credits from (ART *)", "minimize": ["terms", "peak"]}`)
	result := solve.Solve(t.Context(), kase, solve.Options{})
	assert.Equal(t, plan.Optimal, result.Status)
	assert.Equal(t, 7*credit.One, result.Totals.Peak)
}
