package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/sheet"
)

func TestTypedCourses(t *testing.T) {
	for text, want := range map[string][]string{
		"Calculus 2: Calculus 1": {"Calculus 2||3|Calculus 1", "Calculus 1||3|"},
		"- Physics II (4): physics i, Linear Algebra\r\n\r\n- Physics I: none": {"Physics II||4|Physics I and Linear Algebra", "Physics I||3|", "Linear Algebra||3|"},
		"Probability and Statistics\nML: Probability and Statistics and (Python or Java)": {
			"Probability and Statistics||3|", "ML||3|`Probability and Statistics` and (Python or Java)", "Python||3|", "Java||3|"},
		"CS 101\nCS 201: CS 102\nCS 201 needs CE 101":     {"CS 101||3|", "CS 201||3|CS 102 and CE 101", "CS 102||3|", "CE 101||3|"},
		"Thesis: 30 credits and permission of instructor": {`Thesis||3|30 credits and "permission of instructor"`},
		"A\nB: A\nC: A, B, D":                             {"A||3|", "B||3|A", "C||3|A and B and D", "D||3|"},
	} {
		read, err := sheet.ReadTyped(t.Context(), text, sheet.Options{})
		require.NoError(t, err, text)
		assert.ElementsMatch(t, want, outline(read.Courses), text)
		assert.Empty(t, findings(read), text)
	}
}

func TestAMistypedNameGetsAQuestion(t *testing.T) {
	const text = "Calculus 1\nCalculus 2: Calculus 1\nMechanics: Calclus 2"
	_, err := sheet.ReadTyped(t.Context(), text, sheet.Options{})
	assert.ErrorContains(t, err, `row 3: "Calclus 2" has no line; did you mean "Calculus 2"?`)

	read, err := sheet.ReadTyped(t.Context(), text, sheet.Options{AddMissing: true})
	require.NoError(t, err)
	assert.Len(t, read.Courses, 4)
}

func TestTypedTextWithNoCourse(t *testing.T) {
	for text, want := range map[string]string{" \n": "there are no courses", "A\n: A": "row 2: the line has no course"} {
		_, err := sheet.ReadTyped(t.Context(), text, sheet.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAShortenedNameIsAskedAbout(t *testing.T) {
	_, err := sheet.ReadTyped(t.Context(), "Calculus 1\nCalculus 2\nWaves: calc 2", sheet.Options{})
	require.ErrorContains(t, err, `did you mean "Calculus 2"?`)
	_, err = sheet.ReadTyped(t.Context(), "Calculus III\nWaves: Calculus II", sheet.Options{})
	require.NoError(t, err)
}
