package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

func TestRepeatedColumnsThatAgreeAreOne(t *testing.T) {
	for text, want := range map[string]string{
		"code,credits,title,Credits,title\nA 1,4,,4.0,Art":                    "A 1|Art|4|",
		"code,Credits (min),Credits (max)\nA 1,1,4":                           "A 1||1-4|",
		"code,Title (English),Title (French)\nA 1,Drawing,Dessin":             "A 1|Drawing|3|",
		"code,prerequisites,prerequisites\nA 1,B 1,B 2":                       "A 1||3|B 1 and B 2",
		"code,Prerequisites (enforced),Prerequisites (advisory)\nA 1,B 1,B 2": "A 1||3|B 1",
	} {
		assert.Equal(t, []string{want}, outline(mustRead(t, text).Courses), text)
	}
}

func TestRepeatedColumnsThatDisagreeAreRefused(t *testing.T) {
	const text = "code,credits,credits\nA 1,3,3\nA 2,3,4"
	_, err := tryRead(t, text, sheet.Options{})
	require.EqualError(t, err, `c.csv, row 3: columns 2 (credits) and 3 (credits) are for the same thing, but one has "3" and the other "4": remove or rename one of them`)
	chosen, err := tryRead(t, text, sheet.Options{Columns: map[int]sheet.Field{2: sheet.Credits}})
	require.NoError(t, err)
	assert.Equal(t, []string{"A 1||3|", "A 2||4|"}, outline(chosen.Courses))

	const says = "are for the same thing"
	_, err = tryRead(t, "code,title,title\nA 1,Art,Craft", sheet.Options{})
	require.ErrorContains(t, err, says)
	err = sheet.ReadPrograms("p", strings.NewReader("program,rule,overlap,overlap\nArt,A 1,no,yes"), &catalog.Contents{}, sheet.Options{})
	require.ErrorContains(t, err, says)
	_, err = sheet.ReadTranscript("t", strings.NewReader("code,grade,grade\nCS 101,A,F"), college(t), sheet.Options{})
	require.ErrorContains(t, err, says)
	require.ErrorContains(t, readStudents(t, "id,course,grade,grade\n1,CS 101,A,F")[0].Err, says)
}
