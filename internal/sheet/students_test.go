package sheet_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

func readStudents(t *testing.T, text string) (students []sheet.Student) {
	for student, err := range sheet.ReadStudents("s", strings.NewReader(text), college(t), sheet.Options{}) {
		require.NoError(t, err)
		students = append(students, student)
	}
	return students
}

func TestStudents(t *testing.T) {
	tests := []struct {
		name, text string
		want       []string
	}{
		{"a row a student", "Student ID,Name,Major,Minor,Completed Courses\n7,A,\"Computing, B.S.\",Maths,CS 101 (A); CS 102: F; math120\n8,B,Maths,,none\n", []string{
			"7 [Computing, B.S. Maths] [CS 101 A CS 102 F MATH 120]", "8 [Maths] []"}},
		{"a row a course, sorted by term", "EMPLID,Program,Subject,Catalog Nbr,Grade,Term\n1,Maths,CS,101,WD,Fall 2025\n2,Maths,CS,101,A,Fall 2025\n1,Maths,CS,101,B,Spring 2026\n3,Maths,,,,\n", []string{
			"2 [Maths] [CS 101 A @Fall 2025]", "1 [Maths] [CS 101 W @Fall 2025 CS 101 B @Spring 2026]", "3 [Maths] []"}},
		{"a program without its dots", "id,program\n1,\"computing, bs\"\n2,Dance\n", []string{"1 [Computing, B.S.] []", "2 [Dance] []"}},
		{"a retired course passed twice", "id,course,grade,credits\n1,OLD 5,D,3\n1,OLD 5,B,3\n", []string{"1 [] [OLD 5 B [3]]"}},
		{"a bad row fails its student only", "id,course,grade,max_credits\n1,CS 101,Q7,\n2,\"CS 101,A,\n,CS 101,A,\n4,CS 101,A,12\n4,CS 102,A,15\n5,CS 101,A,\n1,CS 102,A,\n", []string{
			"2: s, row 3, column 2: a quote", "row 4: s, row 4, column id: the row has no student id", `4: s, row 6, column max_credits: "15" differs`,
			"5 [] [CS 101 A]", `1: s, row 2: CS 101 has the grade "Q7"`}},
		{"JSON lines", "\uFEFF{\"id\":1,\"completed\":[\"CS 101\"]}\r\n\n{\"goals\":\"x\",\"id\":\"b\"}\n{broken\n{\"id\":\"" + strings.Repeat("x", 2<<20) + "\"}\n{\"programs\":[\"Maths\"]}", []string{
			"1 [] [CS 101]", "b: s, row 3: goals: there is no such key", "row 4: s, row 4: column 2", "row 5: s, row 5: the line is past the limit", "row 6 [Maths] []"}},
		{"JSON lines with comments", "# Autumn, 2027\n\n// made by hand\n{\"id\":1}\n  # the last\n{\"id\":2}\n", []string{"1 [] []", "2 [] []"}},
		{"JSON lines under a title", "Students\n{\"id\":1}\n", []string{"row 1: s, row 1", "1 [] []"}},
		{"a table with a comment", "# Autumn\nid,program\n1,Maths\n", []string{"1 [Maths] []"}},
		{"cells that differ in form only", "id,program,max_credits\n-,-,\n1,Ｍａｔｈｓ,\"7,5\"\n1,Maths,７.5\n", []string{"1 [Maths] []"}},
		{"a grade with no course", "id,course,grade\n1,,A\n", []string{"1: s, row 2, column grade: the row has a grade, but no course"}},
		{"colours from a terminal", "id,course\n1,\x1b[1;32mCS 101\x1b[0m\n", []string{"1 [] [CS 101]"}},
		{"a workbook", workbook(t, "Students\nid,program,completed\n1,Maths,CS 101,CS 102"), []string{"1 [Maths] [CS 101 CS 102]"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			students := readStudents(t, tt.text)
			require.Len(t, students, len(tt.want))
			for i, s := range students {
				if s.Err != nil {
					assert.Contains(t, s.Request.ID+": "+s.Err.Error(), tt.want[i])
					continue
				}
				var completed []string
				for _, c := range s.Request.Completed {
					completed = append(completed, describe(c))
				}
				assert.Equal(t, tt.want[i], fmt.Sprint(s.Request.ID, " ", s.Request.Programs, " ", completed))
			}
		})
	}
}

func TestAColumnCanBeAKeyOfTheRequest(t *testing.T) {
	students := readStudents(t, "id;Goal;Start term;Max credits;Max courses;Seasons;Pinned;Term credits\n1;CS 102;Fall 2027;12,5;4.0;Fall, Summer;CS 102 = Fall 2028;Summer: 6\n")
	require.NoError(t, students[0].Err)
	assert.Equal(t, plan.Request{
		ID: "1", Goal: "CS 102", Start: "Fall 2027", MaxCredits: new(credit.Amount(1250)), MaxCourses: 4, Seasons: []string{"Fall", "Summer"},
		Pinned: map[string]string{"CS 102": "Fall 2028"}, TermCredits: map[string]credit.Amount{"Summer": 600},
	}, students[0].Request)
}

func TestJSONLinesComeBeforeTheFileEnds(t *testing.T) {
	cut := errors.New("cut off")
	file := io.MultiReader(strings.NewReader(strings.Repeat(`{"id":"a"}`+"\n", 10)), iotest.ErrReader(cut))
	read := 0
	var last error
	for _, last = range sheet.ReadStudents("s", file, college(t), sheet.Options{}) {
		read++
	}
	assert.Equal(t, 11, read)
	assert.ErrorIs(t, last, cut)
}

func TestAFileWithNoStudentsIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"": "empty", "name,program\nA,Maths\n": "id", "id,email\n1,a\n": "programs or courses", "id,program\n": "no student", `[{"id":1}]`: "one request a line",
		"id,program,grade\n1,Maths,B+\n": "the courses that the grades are for",
		"# all\n[\n{\"id\":1}]":          "one request a line",
	} {
		var last error
		for _, last = range sheet.ReadStudents("s", strings.NewReader(text), college(t), sheet.Options{}) {
			continue
		}
		assert.ErrorContains(t, last, want)
	}
}

func BenchmarkReadStudents(b *testing.B) {
	var file strings.Builder
	file.WriteString("Student ID,Major,Course,Grade,Credits,Term\n")
	for row := range 40_000 * 20 {
		fmt.Fprintf(&file, "%d,Maths,MATH %d,B+,4,Fall 2026\n", row/20, 110+row%20)
	}
	cat := college(b)
	for b.Loop() {
		for student, err := range sheet.ReadStudents("s", strings.NewReader(file.String()), cat, sheet.Options{}) {
			require.NoError(b, errors.Join(err, student.Err))
		}
	}
}
