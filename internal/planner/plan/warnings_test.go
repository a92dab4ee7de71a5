package plan_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
	"termwise/internal/sheet/sheettest"
)

func TestWarnings(t *testing.T) {
	cat := college(t)
	for request, want := range map[string][]string{
		`{"completed":[{"code":"A 1","grade":"85"}]}`:                             {"A 2 needs at least C in A 1. Your 85 is on another scale, and was taken as enough."},
		`{"completed":[{"code":"A 1","grade":"B"},{"code":"ZOO 1","credits":3}]}`: {},
		`{"completed":["A 1","A l"],"avoid":["B 2"]}`: {
			"The catalog has no course A l, so completing it earns no credit and meets only rules that name it.",
			"The catalog has no course B 2, so avoiding it changes nothing.",
		},
	} {
		layout := plantest.Lay(t, cat, request, "A 2")
		verdict, err := layout.Verify(t.Context())
		require.NoError(t, err)
		assert.True(t, verdict.Valid, request)
		assert.Equal(t, want, verdict.Warnings, request)
		assert.Equal(t, want, layout.Schedule(nil).Warnings, request)
	}
}

func TestAScheduleIsJudgedOnlyInTheTermsThatItNames(t *testing.T) {
	open := func(first, second string) error {
		_, _, err := plan.Open(college(t), &plan.Schedule{Terms: []plan.ScheduledTerm{{Name: first}, {Name: second}}}, nil, time.Now())
		return err
	}
	require.NoError(t, open("Semester 1", "Semester 2"))
	require.ErrorContains(t, open("Spring 2028", "Fall 2027"), "term 2: Fall 2027 is listed after Spring 2028")
	require.ErrorContains(t, open("Fall 2027", "Sumer 2028"), `term 2: "Sumer 2028" is not a term`)
}

func TestAScheduleSaysWhatARequirementTakesOnTrust(t *testing.T) {
	cat := sheettest.Catalog(t, "code\nA 1", "program,requirement,rule\nP,Core,A 1 and GONE 1")
	layout := plantest.Lay(t, cat, `{"programs":["P"]}`, "A 1")
	claims, err := layout.Allocate(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"GONE 1"}, layout.Schedule(claims).Requirements[0].ByHand)
}
