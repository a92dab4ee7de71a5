package cohort_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
	"termwise/internal/batch/batchtest"
	"termwise/internal/catalog"
	"termwise/internal/cohort"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/sheet/sheettest"
)

func college(t *testing.T) *catalog.Catalog {
	return sheettest.Catalog(t, `
		code,  title, credits, prerequisites, offered, length
		A 1,   =1+1,  3,       ,              ,
		A 2,   ,      3,       A 1,           ,
		B 1,   ,      3,       ,              ,
		E 1,   ,      3,       B 1,           ,
		E 2,   ,      3,       B 1,           Spring,
		E 3,   ,      3,       B 1,           Fall,
		T 1,   ,      6,       ,              ,        2
		Z 1,   ,      3,       ,              ,
	`, `
		program, requirement, rule,              overlap
		Major,   Core,        A 2,
		Major,   Elective,    E 1 or E 2 or E 3,
		Minor,   Core,        A 1,
		Minor,   Total,       6 credits,         yes
	`)
}

// forecast runs on an embedded queue, for students who start in Fall 2027.
func forecast(t *testing.T, f cohort.Forecast, students string) *cohort.Report {
	t.Helper()
	queue, err := batch.Open(t.Context(), batch.Options{Dir: batchtest.Dir(t)})
	require.NoError(t, err)
	defer queue.Close()
	var worker sync.WaitGroup
	defer worker.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	worker.Go(func() { assert.NoError(t, batch.Worker{Handlers: cohort.Handlers()}.Serve(ctx, queue)) })
	f.Students = sheet.ReadStudents("students", strings.NewReader(students), f.Catalog, sheet.Options{})
	f.Today, f.Verify = time.Date(2027, time.May, 9, 0, 0, 0, 0, time.UTC), true
	report, err := f.Run(ctx, queue, batch.Hash{})
	require.NoError(t, err)
	return report
}

func TestRequiredSeatsStandApartFromElectives(t *testing.T) {
	cat := college(t)
	report := forecast(t, cohort.Forecast{Catalog: cat}, "id,program,prefer\n1,Major,E 1\n2,Major,E 1\n3,Minor,Z 1")
	var file strings.Builder
	require.NoError(t, report.WriteCSV(&file, cat))
	rows := strings.Fields(strings.NewReplacer("\ufeff", "", " ", "").Replace(file.String()))
	assert.Equal(t, []string{
		"course,title,term,expected,required,elective,in_plans",
		"A1,'=1+1,Fall2027,3,3,0,3",
		"A2,,Spring2028,2,2,0,2",
		"B1,,Fall2027,2,2,0,2", // no rule names it, but every elective needs it
		"E1,,Spring2028,1,0,1,2",
		"E2,,Spring2028,1,0,1,0", // E 3 does not run then
		"Z1,,Fall2027,0,0,0,1",
	}, rows)
	assert.Equal(t, []cohort.TermDemand{{Name: "Fall 2027", Open: 1}, {Name: "Spring 2028"}}, report.Terms)
}

func TestASequenceIsSpreadOverOtherSequences(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites\nSPAN 1,\nSPAN 2,SPAN 1\nFREN 1,\nFREN 2,FREN 1")
	for _, goal := range []string{"SPAN 2 or FREN 2", "(SPAN 1 and SPAN 2) or (FREN 1 and FREN 2)"} {
		assert.Equal(t, []cohort.Share{
			{"SPAN 1", "Fall 2027", 0.5}, {"SPAN 2", "Spring 2028", 0.5}, {"FREN 1", "Fall 2027", 0.5}, {"FREN 2", "Spring 2028", 0.5},
		}, forecast(t, cohort.Forecast{Catalog: cat}, "id,goal\n1,"+goal).Electives, goal)
	}
}

func TestABadStudentFailsAlone(t *testing.T) {
	report := forecast(t, cohort.Forecast{Catalog: college(t)}, `{"id": "good", "goal": "T 1"}
		{"id": "misspelt", "gaol": "A 1"}
		{"id": "lost", "goal": "Q 9"}
		not JSON
		{"id": "stuck", "goal": "A 2", "avoid": ["A 1"]}
		{"id": "good", "goal": "A 1"}`)
	assert.Equal(t, []int{6, 1, 1}, []int{report.Students, report.Planned, report.Proven})
	require.Len(t, report.Failed, 5)
	for i, want := range [][2]string{{"misspelt", "goal"}, {"lost", "Q 9"}, {"row 4", "row 4"}, {"stuck", "A 2 needs A 1"}, {"good", "row 1 has the same id"}} {
		assert.Equal(t, want[0], report.Failed[i].ID)
		assert.Contains(t, report.Failed[i].Reason, want[1])
	}
	assert.Equal(t, []cohort.Demand{{"T 1", "Fall 2027", 1, 1}, {"T 1", "Spring 2028", 1, 1}}, report.Demand)
}

func TestAMistypedCompletedCourseGetsOneWarning(t *testing.T) {
	report := forecast(t, cohort.Forecast{Catalog: college(t)}, "id,goal,completed\n1,A 2,A 1\n2,A 2,QQ 100\n3,B 1,QQ 100")
	require.Len(t, report.Warnings, 1)
	assert.Contains(t, report.Warnings[0].Words(), "Row 3 and 1 other: The catalog has no course QQ 100")
}

func TestDefaultsFillOnlyWhatAStudentLeavesOut(t *testing.T) {
	const students = "id,goal,start\n1,Z 1,\n2,,Fall 2030"
	report := forecast(t, cohort.Forecast{Catalog: college(t), Defaults: plan.Request{Goal: "B 1", Start: "Spring 2029"}}, students)
	assert.Equal(t, []cohort.Demand{{"B 1", "Fall 2030", 1, 1}, {"Z 1", "Spring 2029", 1, 1}}, report.Demand)

	report = forecast(t, cohort.Forecast{Catalog: college(t)}, students)
	assert.Equal(t, []cohort.Failure{{"2", 3, "the student has no program and no goal"}}, report.Failed, "an empty cell does not ask for the whole catalog")
}

func TestWhatIf(t *testing.T) {
	const students = "id,program,completed,prefer\nnew,Major,,E 1\nahead,Major,A 1; B 1,E 1\ndone,Major,A 1; A 2; B 1; E 1,"
	for _, tt := range []struct {
		change   cohort.Change
		summary  string
		setbacks []string
	}{
		{cohort.Change{Course: "Z 1"}, "No student's plan would have to change.", nil},
		{cohort.Change{Course: "E 1"}, "2 students would need a new plan: they would finish as soon as before.", nil},
		{cohort.Change{Course: "a1"}, "1 student would need a new plan: they would have no way to finish.", []string{"new: There is no plan.", "Major: There is no plan.", "Minor: There is no plan."}},
		{cohort.Change{Course: "A 2", Season: "Fall"}, "1 student would need a new plan: they would finish later.", []string{"new: 1 term later", "Major: 1 term later"}},
		{cohort.Change{Course: "A 2", Term: "Fall 2027"}, "1 student would need a new plan: they would finish later.", []string{"ahead: 1 term later"}},
	} {
		t.Run(tt.change.String(), func(t *testing.T) {
			impact := forecast(t, cohort.Forecast{Catalog: college(t), Changes: []cohort.Change{tt.change}}, students).WhatIf
			var setbacks []string
			for _, s := range append(impact.Delayed, impact.Programs...) {
				setbacks = append(setbacks, s.ID+": "+s.Words())
			}
			assert.Equal(t, tt.summary, impact.Summary())
			assert.Equal(t, tt.setbacks, setbacks)
		})
	}
	_, err := cohort.Changed(college(t), []cohort.Change{{Course: "A 2", Season: "Monsoon"}})
	assert.ErrorContains(t, err, `"Monsoon" is not a season`)
}

func TestSeatsCountThePlansThatGenerateGives(t *testing.T) {
	cat, random := college(t), rand.New(rand.NewPCG(1, 2))
	var students strings.Builder
	want, total := map[[2]string]int{}, 0
	for id := range 400 {
		request := plan.Request{ID: fmt.Sprint(id), Programs: []string{cat.Programs[random.IntN(2)].Name}, Start: "Fall 2027", MaxCourses: random.IntN(3)}
		for _, course := range cat.Courses {
			if random.IntN(4) == 0 {
				request.Completed = append(request.Completed, plan.Completed{Code: course.Code})
			}
		}
		require.NoError(t, json.NewEncoder(&students).Encode(request))
		schedule, err := planner.Generate(t.Context(), cat, request, planner.GenerateOptions{})
		require.NoError(t, err)
		for _, term := range schedule.Terms {
			for _, course := range term.Courses {
				want[[2]string{course.Code, term.Name}]++
				total++
			}
		}
	}
	report := forecast(t, cohort.Forecast{Catalog: cat}, students.String())
	got, spread := map[[2]string]int{}, 0.0
	for _, d := range report.Demand {
		got[[2]string{d.Course, d.Term}] = d.Seats
	}
	for _, line := range report.Lines() {
		spread += line.Total.Expected()
	}
	for _, term := range report.Terms {
		spread += float64(term.Open)
	}
	assert.Empty(t, report.Failed)
	assert.Equal(t, want, got)
	assert.InDelta(t, total, spread, 0.2, "spreading makes no seat and loses none")
}
