package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

func requirements(programs []catalog.Program) []string {
	var lines []string
	for _, program := range programs {
		for _, r := range program.Requirements {
			lines = append(lines, fmt.Sprintf("%s|%s|%s|%t", program.Name, r.Name, r.Rule, r.Overlap))
		}
	}
	return lines
}

func readPrograms(t *testing.T, file string) (*sheet.Import, error) {
	read := mustRead(t, "code,credits\nA 1,3\nA 2,3\nA 3,3\n")
	return read, sheet.ReadPrograms("dir/Arts.csv", strings.NewReader(file), &read.Contents, sheet.Options{})
}

func TestEveryWayOfSavingGivesTheSamePrograms(t *testing.T) {
	for name, file := range map[string]string{
		"clean":           "program,requirement,rule,overlap\nArts,Core,A 1 and A 2,\nArts,Total,9 credits,yes\n",
		"other headers":   "Degrees 2027\n\nMajor;Block;Requirements;Double count\nArts;Core;A 1, A 2;No\nARTS.;Total;9 credits;TRUE\n",
		"a row a course":  "Program,Group,Course,Overlap\nArts,Core,A 1,\n,,A 2,\n,,A 2,\n,Total,9 credits,x\n",
		"named by file":   "requirement,courses,credits required,overlap\nCore,A 1 and A 2,,\nTotal,,9,yes\n",
		"a later sheet":   workbook(t, "Courses\ncode\nA 1", "More\nprogram,requirement,rule,overlap\nArts,Core,A 1 and A 2\nArts,Total,9 credits,yes"),
		"a list unquoted": "overlap,program,requirement,rule\n,Arts,Core,A 1,A 2\nyes,Arts,Total,9 credits\n",
	} {
		read, err := readPrograms(t, file)
		require.NoError(t, err, name)
		assert.Equal(t, []string{"Arts|Core|A 1 and A 2|false", "Arts|Total|9 credits|true"}, requirements(read.Programs), name)
		assert.Empty(t, read.Findings, name)
	}
}

func TestAColumnCanSayHowManyToChoose(t *testing.T) {
	read, err := readPrograms(t, "program,requirement,course,choose,credits required\nP,Two,A 1,2\n,,A 2\n,,A 3\n,Six,\"A 1, A 2, A 3\",,6\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"P|Two|2 of (A 1, A 2, A 3)|false", "P|Six|6 credits from (A 1, A 2, A 3)|false"}, requirements(read.Programs))
}

func TestBadProgramsChangeNothing(t *testing.T) {
	for file, want := range map[string]string{
		"code,title\nA 1,x\n":                             `name one "program"`,
		"program,requirement\nP,Core\n":                   `name one "rule"`,
		"program,requirement,rule\n":                      "no requirement",
		"program,requirement,rule\nP,Core,A 1\nP,More,\n": `row 3, column rule: the requirement "More" asks for nothing`,
		"program,requirement,rule,overlap\nP,C,A 1,A 2\n": `row 2, column overlap: "A 2" is neither yes nor no`,
	} {
		read, err := readPrograms(t, file)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, read.Programs)
	}
}

func TestAWorkbookBringsItsPrograms(t *testing.T) {
	read := mustRead(t, workbook(t, "A\nprogram,requirement,rule\nP,Core,A 1", "B\ncode,title,credits\nA 1", "Old\ncode,credits\nZ 1,1"))
	assert.Equal(t, []string{"P|Core|A 1|false"}, requirements(read.Programs))
	assert.Equal(t, []string{"unread-text 0"}, findings(read), "a sheet that was left out is named")
}

func TestASecondChoiceUnderOneNameAsksForASecondCourse(t *testing.T) {
	read, err := readPrograms(t, "program,requirement,rule\nP,Elective,one of A 1 or A 2\nP,Elective,one of A 1 or A 2\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"P|Elective|A 1 or A 2|false", "P|Elective (2)|A 1 or A 2|false"}, requirements(read.Programs))

	var file strings.Builder
	require.NoError(t, sheet.WriteWorkbook(&file, &read.Contents))
	assert.Equal(t, read.Programs, mustRead(t, file.String()).Programs)
}
