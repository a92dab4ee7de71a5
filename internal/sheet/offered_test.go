package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"termwise/internal/catalog"
)

func TestSeasonsAsTyped(t *testing.T) {
	for cell, want := range map[string]string{
		"FA, SP": "Fall; Spring", "fall only": "Fall", "Autumn/Spring": "Fall; Spring", "F, W, S, Su": "Fall; Winter; Spring; Summer",
		"FWS": "Fall; Winter; Spring", "Fall & Spring semesters.": "Fall; Spring", "Summer II": "Summer", "Fall; fall": "Fall",
		"Every Fall": "Fall", "every term": "Spring; Summer; Fall", "N/A": "", "Yes": "", "No": "never", "never": "never", "Not currently offered": "never",
		"Fall odd years; Spring": "Fall odd years; Spring", "Spring; Fall (even years)": "Spring; Fall even years",
		"Fall, odd-numbered years": "Fall odd years", "odd Fall, even Spring": "Fall odd years; Spring even years",
		"Fall odd Spring even": "Fall odd years; Spring even years", "Fall and Spring odd years": "Fall odd years; Spring odd years",
		"odd years": "Spring odd years; Summer odd years; Fall odd years",
		"Fall 2028": "Fall 2028", "2028 Fall, 2029 Spring": "Fall 2028; Spring 2029", "Fall 2027, 2029": "Fall 2027; Fall 2029",
		"not Fall 2031": "not Fall 2031", "Fall; not Fall 2031; Spring": "Fall; Spring; not Fall 2031", "all except summer": "not Summer",
		"Fall, except 2031": "Fall; not Spring 2031; not Summer 2031; not Fall 2031",
	} {
		read := mustRead(t, "code\toffered\nA 1\t"+cell)
		assert.Equal(t, want, read.Courses[0].Offered.String(), cell)
		assert.Empty(t, findings(read), cell)
	}
}

func TestUnsureSeasonsAreFlagged(t *testing.T) {
	for cell, want := range map[string]string{
		"Fall, alternate years": "unread-text", "on demand": "unread-text", "Fall (online)": "unread-text", "not offered 2027-28": "unread-text",
		"Blursday": "bad-value", "Fall; Sprng": "bad-value", "7": "bad-value", "not": "bad-value",
	} {
		assert.Equal(t, []string{want + " 2 A 1"}, findings(mustRead(t, "code\toffered\nA 1\t"+cell)), cell)
	}
}

func TestLocalSeasonNamesBecomeSettings(t *testing.T) {
	for cells, want := range map[[2]string][]string{
		{"T1, T3", "t2"}:                   {"T1; T3", "T2", "T1", "T2", "T3"},
		{"Semester 1 and 2", "Sem 2"}:      {"Semester 1; Semester 2", "Semester 2", "Semester 1", "Semester 2"},
		{"S1/Summer", "second semester"}:   {"S1; Summer", "S2", "S1", "S2"},
		{"Q1 odd years", "Q4"}:             {"Q1 odd years", "Q4", "Q1", "Q2", "Q3", "Q4"},
		{"Michaelmas, Trinity", "hilary"}:  {"Michaelmas; Trinity", "Hilary", "Hilary", "Trinity", "Michaelmas"},
		{"Fall, Spring", "Summer session"}: {"Fall; Spring", "Summer", "Spring", "Fall"},
	} {
		read := mustRead(t, "code\toffered\nA 1\t"+cells[0]+"\nA 2\t"+cells[1])
		got := []string{read.Settings.OfferingName(read.Courses[0].Offered), read.Settings.OfferingName(read.Courses[1].Offered)}
		for _, season := range read.Settings.Seasons {
			got = append(got, read.Settings.SeasonName(season))
		}
		assert.Equal(t, want, got)
	}
}

func TestATermColumnMaySayWhenCoursesRun(t *testing.T) {
	for file, want := range map[string]catalog.Offering{
		"code,Semester\nA 1,Fall":        {In: []catalog.Window{{Season: catalog.Fall}}},
		"code,Semester\nA 1,3":           {}, // its place in a suggested plan
		"code,Term\nA 1,Fall 2019":       {}, // the date of the export
		"code,Year,Term\nA 1,2019,Fall":  {},
		"code,Fall,Spring\nA 1,x,\nA 2,": {In: []catalog.Window{{Season: catalog.Fall}}},
	} {
		assert.Equal(t, want, mustRead(t, file).Courses[0].Offered, file)
	}
}
