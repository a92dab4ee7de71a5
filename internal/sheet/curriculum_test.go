package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/sheet/sheettest"
)

const (
	curriculumColumns = "Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours,Institution,Canonical Name"
	degreePlan        = "Curriculum,\"Bells, BA\"\nDegree Plan,Four terms\nSystem Type,QUARTER\nCourses\n" + curriculumColumns + `,Term
4000000001,Ringing,BEL,10,7,,,4,,,2,
2,Ringing Lab,BEL,10L,4000000001,,4000000001,0,,,2,
# a comment
3,Elective,,,"2; 4000000001",,,3.33,,,3,
4,Elective,HUM,XXX,,3,,3,,,3,
Additional courses
Course ID,Course Name,Credit Hours,Term
7,Rhythm and Counting,2,1
Course Learning Outcomes
Course ID,Learning Outcome ID,Learning Outcome
2,1,Ring a bell
`
)

func TestADegreePlanIsRead(t *testing.T) {
	read := mustRead(t, degreePlan)
	assert.Equal(t, []string{
		"BEL 10|Ringing|4|`Rhythm and Counting`", "BEL 10L|Ringing Lab|0|", "Elective|Elective|3.33|BEL 10L and BEL 10",
		"Elective #2|Elective|3|", "Rhythm and Counting|Rhythm and Counting|2|",
	}, outline(read.Courses))
	assert.Equal(t, []string{"BEL 10"}, read.Courses[1].StrictCorequisites)
	assert.Equal(t, "Elective", read.Courses[3].Corequisites.String())
	assert.Equal(t, "4000000001", read.Courses[0].ExternalID)
	assert.Equal(t, [][]string{{"Rhythm and Counting"}, {"BEL 10", "BEL 10L"}, {"Elective", "Elective #2"}}, read.Plan)
	assert.True(t, read.Settings.Quarters)
	assert.Empty(t, read.Findings)
}

func TestABrokenCurriculumSpoilsOnlyItsRows(t *testing.T) {
	read := mustRead(t, "Curriculum,X\nCourses\n"+curriculumColumns+"\n1,One,,,9,,,3\n1,Two,,,,,,3\n,Three,,,1,,,x\n")
	assert.Equal(t, []string{"One|One|3|Course ID 9", "Two|Two|3|", "Three|Three|3|One"}, outline(read.Courses))
	assert.Equal(t, []string{"duplicate 5 Two", "bad-value 6 Three"}, findings(read))
}

func TestACurriculumReadsBackTheSame(t *testing.T) {
	first := mustRead(t, degreePlan)
	var file strings.Builder
	require.NoError(t, sheet.WriteCurriculum(&file, "Bells, BA", catalog.New(first.Contents)))
	assertSameCatalog(t, first.Contents, mustRead(t, file.String()).Contents)
}

func TestADegreePlanShowsTheBranchesTaken(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code, title,  credits, prerequisites,                          strict_corequisites
		A 1,  One,    3
		A 2,  =Two,   3
		B 1,  Other,  4
		L 1,  Lab,    1
		C 1,  Last,   3,       (A 1 or A 2) and B 1 (concurrent) and 6 credits, L 1`)
	term := func(name string, codes ...string) plan.ScheduledTerm {
		scheduled := plan.ScheduledTerm{Name: name}
		for _, code := range codes {
			id, _ := cat.Lookup(code)
			scheduled.Courses = append(scheduled.Courses, plan.ScheduledCourse{Code: code, Title: cat.Course(id).Title, Credits: cat.Course(id).Credits.Min})
		}
		return scheduled
	}
	schedule := &plan.Schedule{
		Terms:        []plan.ScheduledTerm{term("Fall 2027", "A 2"), term("Spring 2028"), term("Fall 2028", "A 1", "B 1", "L 1", "C 1")},
		Requirements: []plan.FilledRequirement{{Program: "P", Requirement: "Core", Courses: []string{"A 2"}}},
		Assumes:      []plan.Assumption{{Course: "A 2", Condition: "audition"}},
	}
	var file strings.Builder
	require.NoError(t, sheet.WriteDegreePlan(&file, "Mine", cat, schedule))
	assert.Contains(t, file.String(), "Degree Plan,Mine,")
	assert.Contains(t, file.String(), "\n5,Last,C,1,1,3,4,3,,,2\n")
	assert.Equal(t, [][]string{{"A 2"}, {"A 1", "B 1", "L 1", "C 1"}}, mustRead(t, file.String()).Plan)

	file.Reset()
	require.NoError(t, sheet.WriteScheduleCSV(&file, schedule))
	assert.Contains(t, file.String(), "\nFall 2027,A 2,'=Two,3,P: Core,audition,\nSpring 2028,,,,,,\n")
}

func TestAMisspeltColumnIsNamedAndCanBeMapped(t *testing.T) {
	file := strings.Replace(degreePlan, "Strict-Corequisites", "Strict-Corequistes", 1)
	assert.Equal(t, []string{"unread-text 5"}, findings(mustRead(t, file)))

	read, err := tryRead(t, file, sheet.Options{Columns: map[int]sheet.Field{6: sheet.StrictCorequisites}})
	require.NoError(t, err)
	assert.Equal(t, []string{"BEL 10"}, read.Courses[1].StrictCorequisites)
	assert.Empty(t, read.Findings)
}
