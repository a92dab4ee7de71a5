package sheet_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/sheet/sheettest"
)

func college(t testing.TB) *catalog.Catalog {
	return sheettest.Catalog(t, `
		code,      title,            credits
		CS 101,    Programming,      4
		CS 101A,   Programming Lab,  1
		CS 102,    Programming in C, 4
		MATH 120,  Calculus I,       4
		MATH 121,  Calculus II,      4
		ENG 110,   Writing,          3
		RES 400,   Research,         1-4`, `
		program,requirement,rule
		"Computing, B.S.",Core,CS 102
		Maths,Core,MATH 121`)
}

func describe(c plan.Completed) string {
	words := []string{c.Code}
	for _, part := range [][2]string{{" ", c.Grade}, {" @", c.Term}, {" from ", c.Institution}, {" as ", c.CountsAs}} {
		if part[1] != "" {
			words = append(words, part[0]+part[1])
		}
	}
	if c.Credits != nil {
		words = append(words, fmt.Sprintf(" [%s]", c.Credits))
	}
	return strings.Join(words, "")
}

func TestTranscripts(t *testing.T) {
	tests := []struct {
		name, text string
		want       []string
	}{
		{"a plain list", "cs101\nMATH 120, ENG 110 (B+); CS 102: f\n", []string{
			"CS 101: passed", "MATH 120: passed", "ENG 110 B+: passed", "CS 102 F: failed"}},
		{"a plain list keeps what matches nothing", "CS 101\nBasket weaving\nART 9", []string{
			"CS 101: passed", "Basket weaving: passed?", "ART 9: passed?"}},
		{"a grade is no part of the code", "CS 101 A\nCS 101A B", []string{"CS 101 A: passed", "CS 101A B: passed"}},
		{"the end of a title is no grade", "MATH 120 Calculus I\nCS 102 Programming in C 4.00\nPHYS 7 Mechanics I 3.00 B\nART 12 Drawing I 3.00", []string{
			"MATH 120: passed", "CS 102: passed", "PHYS 7 B [3]: passed?", "ART 12 [3]: passed?"}},
		{"attempted, earned, grade and points", `
			Name: A Student      ID: 20931
			2025 Fall Semester
			Course   Description   Attempted Earned Grade Points
			CS 101   Programming   4.00 0.00 F 0.000
			MATH 120 Calc I 4.00 4.00 D 4.000
			ENG 110  Writing   3.00  0.00  W  0.000
			Term GPA 0.500 Term Totals 11.00 4.00 4.000
			Spring 2026
			CS 101   Programming   4.00 4.00 A- 14.800
			MATH 120 Calc I 4.00 4.00 B 12.000
			RES 400  Research  2.00  2.00  ZZ
			Fall 2026
			CS 102   C Programming   4.00 0.00 0.000`, []string{
			"CS 101 F @Fall 2025: failed", "MATH 120 D @Fall 2025: repeated later", "ENG 110 W @Fall 2025: withdrawn",
			"CS 101 A- @Spring 2026: passed", "MATH 120 B @Spring 2026: passed", "RES 400 ZZ @Spring 2026 [2]: unclear", "CS 102 @Fall 2026: in progress"}},
		{"a page copied from a browser", "TRANSFER CREDIT ACCEPTED BY INSTITUTION\nFall 2023:\tLakeside Community College\n" +
			"Subject\tCourse\tTitle\tGrade\tCredit Hours\tQuality Points\tR\n" +
			"ENG\t110\tWriting\tTR\t3.000\t0.00\nHIST\t1XX\tElective\tTR\t3.000\t0.00\nHIST\t1XX\tElective\tTR\t3.000\t0.00\n" +
			"INSTITUTION CREDIT\nTerm: Fall 2025\nSubject\tCourse\tLevel\tTitle\tGrade\tCredit Hours\tQuality Points\tR\n" +
			"CS\t101\tUG\tProgramming\tF\t4.000\t0.00\tE\nMATH\t120\tUG\tCalculus I\tA\t4.000\t16.00\tI\nCurrent Term:\t8.000\t4.000\n" +
			"COURSES IN PROGRESS\nTerm: Spring 2026\nCS\t101\tUG\tProgramming\t4.000\n", []string{
			"ENG 110 TR @Fall 2023: transfer or exam credit",
			"HIST 1XX TR @Fall 2023 from Lakeside Community College [3]: transfer or exam credit?",
			"HIST 1XX TR @Fall 2023 from Lakeside Community College [3]: transfer or exam credit?",
			"CS 101 F @Fall 2025: failed", "MATH 120 A @Fall 2025: passed", "CS 101 @Spring 2026: in progress"}},
		{"another college's code is not ours", `
			Transfer Credit from Hill College
			CS 101 Using Spreadsheets 3.00 A
			MAT 2A Calculus 4.00 B -> MATH 120
			Test Credits
			AP Calculus BC 5 MATH 121 4.00
			AP Biology 4
			Fall 2025
			ENG 110 Writing 3.00 B`, []string{
			"CS 101 A from Hill College [3]: passed?", "MAT 2A B from Hill College as MATH 120: passed",
			"AP Calculus BC from Exam credit as MATH 121: transfer or exam credit", "AP Biology from Exam credit: transfer or exam credit?",
			"ENG 110 B @Fall 2025: passed"}},
		{"no grade in a term that is over", "Fall 2025\nCS 101 Programming 4.0 0.0\nSpring 2026\nENG 110 Writing 3.0 3.0 B", []string{
			"CS 101 @Fall 2025: unclear", "ENG 110 B @Spring 2026: passed"}},
		{"marks", "CS 101 Programming 4.00 4.00 85 HD\nCS 102 Programming in C 4.00 0.00 42 FL\nENG 110 Writing 3.00 0.00 40", []string{
			"CS 101 85: passed", "CS 102 F: failed", "ENG 110 F: failed"}},
		{"grades on the four-point scale", "CS 101 Programming 4.0 3.7\nCS 102 4.00 4.00 1.70 6.80\nENG 110 Writing 3.0 2.0 6.0\nMATH 120: 2.3\nMATH 121 4.0 4.0 12.0", []string{
			"CS 101 3.7: passed", "CS 102 1.70: passed", "ENG 110 2.0: passed", "MATH 120 2.3: passed", "MATH 121: passed"}},
		{"a table", "Subject;Number;Grade;Credits;Term;Institution;Counts as\nCS;101;b+;4;Fall 2025;;\nCS;102;Withdrawn;4;;;\n" +
			"MATH;120;A;3,5;;Hill College;\nMAT;3;A;5;;Hill College;math121\nRES;400;IP;2;;;\n", []string{
			"CS 101 B+ @Fall 2025: passed", "CS 102 W: withdrawn", "MATH 120 A from Hill College [3.5]: passed?",
			"MAT 3 A from Hill College as MATH 121 [5]: passed", "RES 400 [2]: in progress"}},
		{"a table that names our own institution", "course,status,institution\nCS 101,Completed,State\nCS 102,Dropped,State\nENG 110,,State\nMATH 120,,Hill\n", []string{
			"CS 101: passed", "CS 102 W: withdrawn", "ENG 110: passed", "MATH 120 from Hill: passed?"}},
		{"a table with no header", "CS 101,A,4\nCS 102,F,4\n", []string{"CS 101 A: passed", "CS 102 F: failed"}},
	}
	cat := college(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			rows, err := sheet.ReadTranscript("", strings.NewReader(tt.text), cat, sheet.Options{})
			require.NoError(t, err)
			var got []string
			for _, r := range rows {
				got = append(got, describe(r.Completed)+": "+string(r.Outcome)+map[bool]string{false: "?"}[r.Matched])
			}
			assert.Equal(t, tt.want, got)
			_, err = plan.NewCase(cat, plan.Request{Completed: sheet.CompletedIn(rows)}, time.Now())
			assert.NoError(t, err)
		})
	}
}

func TestARepeatEarnsItsCreditOnce(t *testing.T) {
	cat := college(t)
	rows, err := sheet.ReadTranscript("", strings.NewReader(
		"CS 101 Programming 4.00 0.00 D\nOLD 50 Fortran 3.00 D\nCS 101 Programming 4.00 4.00 B\nOLD 50 Fortran 3.00 A\n"), cat, sheet.Options{})
	require.NoError(t, err)
	student, err := plan.NewCase(cat, plan.Request{Completed: sheet.CompletedIn(rows)}, time.Now())
	require.NoError(t, err)
	require.Len(t, student.Record, 2)
	assert.Equal(t, "B", student.Record[0].Grade)
	assert.Equal(t, 7*credit.One, student.Record[0].Credits+student.Record[1].Credits)
}

func TestAnOutsideCourseGetsASuggestion(t *testing.T) {
	rows, err := sheet.ReadTranscript("", strings.NewReader("code,title,institution\nMAT 2B,Calculus II,Hill\n"), college(t), sheet.Options{})
	require.NoError(t, err)
	assert.Equal(t, "MATH 121", rows[0].Suggestion)
	assert.Contains(t, rows[0].Note, "counts as")
}

func TestTextWithNoCourseIsNoTranscript(t *testing.T) {
	_, err := sheet.ReadTranscript("", strings.NewReader("Dear adviser,\nthank you.\n"), college(t), sheet.Options{})
	assert.ErrorContains(t, err, "no course was found")
}
