package plan_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/sheet/sheettest"
)

func college(t testing.TB) *catalog.Catalog {
	return sheettest.Catalog(t, `
		code,credits,prerequisites,corequisites,strict_corequisites,antirequisites,not_after,same_as,offered,repeat,length
		A 1,3,,,,,,,,,
		A 2,3,A 1 (min C),,,,,,,,
		A 3,3,A 2 and (B 1 or 9 credits),,,,,,,,
		B 1,3,,,,,,X 1,,,
		X 1,3,,,,,,,,,
		LAB 1,1,,,A 1,,,,,,
		CO 1,3,,B 1,,,,,,,
		ALT 1,3,,,,A 1,,,,,
		EASY 1,3,,,,,A 2,,,,
		SP 1,3,,,,,,,Spring,,
		MUS 1,1,,,,,,,,2,
		TH 1,8,,,,,,,,,2
		TH 2,1-4,TH 1,,,,,,,,
		ASK 1,3,"(A 1 and ""audition"") or (B 1 and ""portfolio"")",,,,,,,,`)
}

func TestVerify(t *testing.T) {
	cat := college(t)
	for _, tt := range []struct {
		name, request, terms string
		want                 []string
	}{
		{"a good plan", `{}`, "LAB 1, A 1 | A 2, B 1, CO 1 | A 3", nil},
		{"same term is too late", `{}`, "A 1, A 2", []string{"A 2 needs A 1 with at least C first."}},
		{"each missing part is its own problem", `{}`, "A 1 | A 3", []string{"A 3 needs A 2 first.", "A 3 needs B 1 or 6 more credits first."}},
		{"a twin meets the rule", `{}`, "X 1, CO 1", nil},
		{"corequisite", `{}`, "CO 1 | B 1", []string{"CO 1 needs B 1 in the same term or earlier."}},
		{"strict corequisite", `{}`, "A 1 | LAB 1", []string{"LAB 1 needs A 1 in the same term."}},
		{"strict corequisite completed", `{"completed":["A 1"]}`, "LAB 1", nil},
		{"low grade", `{"completed":[{"code":"A 1","grade":"D"}]}`, "A 2", []string{"A 2 needs A 1 with at least C first."}},
		{"retake", `{"completed":[{"code":"A 1","grade":"D"}]}`, "A 1 | A 2", nil},
		{"completed again", `{"completed":["A 1"]}`, "A 1", []string{"A 1 is already completed."}},
		{"twice", `{}`, "B 1 | X 1", []string{"X 1 is already planned for Fall 2027 as B 1, and counts only once."}},
		{"repeats", `{}`, "MUS 1, MUS 1 | MUS 1 | MUS 1", []string{
			"MUS 1 is already planned for Fall 2027, and can be taken only once a term.",
			"MUS 1 is already planned for Spring 2028, and counts only 2 times.",
		}},
		{"unknown", `{}`, "GONE 1", []string{"GONE 1 is not in the catalog."}},
		{"antirequisite", `{}`, "ALT 1 | A 1", []string{"A 1 cannot be taken as well as ALT 1."}},
		{"antirequisite completed", `{"completed":["ALT 1"]}`, "A 1", []string{"A 1 cannot be taken as well as ALT 1, which you have completed."}},
		{"not after", `{}`, "A 1 | A 2 | EASY 1", []string{"EASY 1 cannot be taken after A 2."}},
		{"not after allows the same term", `{}`, "A 1 | A 2, EASY 1", nil},
		{"season", `{}`, "SP 1", []string{"SP 1 only runs in Spring, not in Fall 2027."}},
		{"a long course must be over", `{}`, "TH 1 | TH 2", []string{"TH 2 needs TH 1 first."}},
		{"through a term off", `{"term_credits":{"Spring 2028":0}}`, "TH 1", []string{"TH 1 falls in Spring 2028, which is a term off."}},
		{"cap", `{"max_credits":6}`, "TH 1 | A 1", []string{"Spring 2028 has 7 credits, over the limit of 6."}},
		{"minimum binds a gap", `{"min_courses":1}`, "A 1 | | A 2", []string{"Spring 2028 has 0 courses, under the minimum of 1."}},
		{"minimum binds asked terms", `{"min_credits":3,"terms":2}`, "A 1", []string{"Spring 2028 has 0 credits, under the minimum of 3."}},
		{"too long", `{"terms":1}`, "TH 1", []string{"TH 1 ends after Fall 2027, the last of 1 term."}},
		{"pin", `{"pinned":{"A 1":"Spring 2028"}}`, "A 1", []string{"A 1 is pinned to Spring 2028, but planned for Fall 2027."}},
		{"avoided", `{"avoid":["X 1"]}`, "B 1", []string{"B 1 is on your list of courses to avoid."}},
		{"denied", `{"denied":["audition","portfolio"]}`, "A 1, B 1 | ASK 1", []string{
			`ASK 1 needs "audition" (which you do not have) or "portfolio" (which you do not have).`,
		}},
		{"goal", `{"goal":"A 2 and 2 courses from (MUS *)"}`, "MUS 1", []string{"Your goal still needs A 2 and 1 more course from MUS *."}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			verdict := plantest.Verify(t, plantest.Lay(t, cat, tt.request, tt.terms))
			var messages []string
			for _, problem := range verdict.Problems {
				messages = append(messages, problem.Message)
			}
			assert.Equal(t, tt.want, messages)
			assert.Equal(t, tt.want == nil, verdict.Valid)
		})
	}
}

func TestCustomCoursesCountTowardTotalsOnly(t *testing.T) {
	entries := []plan.Entry{{Custom: true, Code: "A 1", Credits: 900}}
	for goal, valid := range map[string]bool{"9 credits": true, "A 1": false, "3 credits from (A *)": false} {
		c := plantest.Lay(t, college(t), `{"goal":"`+goal+`"}`, "").Case
		assert.Equal(t, valid, plantest.Verify(t, c.Lay(entries)).Valid, goal)
	}
}

func TestAssumesComeFromTheBranchInUse(t *testing.T) {
	verdict := plantest.Verify(t, plantest.Lay(t, college(t), `{}`, "B 1 | ASK 1"))
	assert.Equal(t, []plan.Assumption{{Course: "ASK 1", Condition: "portfolio"}}, verdict.Assumes)
	assert.Equal(t, 1, verdict.Totals.Assumptions)
}

func TestScheduleOrdersCorequisitesAndMarksFreeCourses(t *testing.T) {
	schedule := plantest.Lay(t, college(t), `{"goal":"CO 1 and 9 credits"}`, "CO 1, A 1, B 1").Schedule(nil)
	assert.Equal(t, []plan.ScheduledCourse{
		{Code: "A 1", Credits: 300, Free: true}, {Code: "B 1", Credits: 300}, {Code: "CO 1", Credits: 300},
	}, schedule.Terms[0].Courses)
}

func TestAnExportOpensAsTheSamePlan(t *testing.T) {
	for seed := range uint64(200) {
		sample := plantest.Random(t, seed)
		l := plantest.Scatter(sample.Case, seed)
		exported, err := json.Marshal(l.Schedule(nil))
		require.NoError(t, err)
		require.NotContains(t, string(exported), "null")
		schedule, err := plan.ReadSchedule(exported)
		require.NoError(t, err)
		c, entries, err := plan.Open(sample.Case.Catalog, &schedule, nil, plantest.Today)
		require.NoError(t, err)
		require.ElementsMatch(t, l.Entries(), entries, "seed %d%v", seed, sample)
		require.Equal(t, l.Totals(), c.Lay(entries).Totals(), "seed %d%v", seed, sample)
	}
}

func TestOpenTakesTermsAndCreditsFromTheSchedule(t *testing.T) {
	schedule, err := plan.ReadSchedule([]byte(`{"terms":[
		{"name":"Spring 2030","courses":["a1"]}, {"name":"Summer 2030","courses":[{"code":"TH 2","credits":3}]},
		{"name":"Spring 2031","courses":["SP 1"]}]}`))
	require.NoError(t, err)
	c, entries, err := plan.Open(college(t), &schedule, nil, plantest.Today)
	require.NoError(t, err)
	assert.Equal(t, []plan.Entry{{Code: "A 1"}, {Code: "TH 2", Term: 1}, {Code: "SP 1", Term: 3}}, entries)
	assert.Equal(t, "Summer 2030", c.TermName(1))
	assert.EqualValues(t, 300, c.Lay(entries).Loads[1].Credits)
	assert.Nil(t, c.Goal)
}
