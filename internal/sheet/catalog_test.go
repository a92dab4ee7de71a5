package sheet_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/sheet"
)

func TestEveryWayOfSavingGivesTheSameCourses(t *testing.T) {
	const clean = "code,title,credits,prerequisites\nFR 1,Français,7.5,\nFR 2,Lire & écrire,3,FR 1\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	require.NoError(t, err)
	files := map[string]string{
		"clean":                  clean,
		"a mark and CRLF":        "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                     strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 with tabs":       utf16,
		"decomposed accents":     strings.ReplaceAll(clean, "ç", "c\u0327"),
		"a late first accent":    strings.Repeat(",,,\n", 600) + clean,
		"semicolons":             "sep=;\ncode;title;credits;prerequisites\nFR 1;Français;7,5;\nFR 2;Lire & écrire;3,0;FR 1",
		"other headers":          "Pre-Requisite(s),Units (ECTS),COURSE NAME,Course #\nNone,7.5 credits,Français,FR 1\nFR 1,3 hours.,Lire &amp; écrire,FR 2\n",
		"a misspelt header":      strings.Replace(clean, "prerequisites", "Prerequsites", 1),
		"a longer header":        strings.Replace(clean, "prerequisites", "Required prereq courses", 1),
		"titles and totals":      "Courses,,,\n# Exported today\n,,,\ncode,title,credits,prerequisites\nYear 1,,,\nFR 1,Français,7.5,\n\ncode,title,credits,prerequisites\nFR 2,Lire & écrire,3,FR 1\nTotal,,10.5,\n",
		"padding":                "code , title , credits , prerequisites ,\n FR\u00A01 , \"Français\", 7.5 ,,\nFR 2, Lire & écrire, 3, \"FR 1\"  \n",
		"subject and number":     "Course ID,Dept,Catalog Nbr,Title,Hours,Prereqs\n9001,FR,1,Français,7.5,\n9002,,2.0,Lire & écrire,3,FR 1\n",
		"subject and whole code": "Department,Course Number,Title,Credits,Prereqs\nFrench,FR 1,Français,7.5,\nFrench,FR 2,Lire & écrire,3,FR 1\n",
		"subject and course":     "Subject,Course,Title,Credits,Prereqs\nFR,1,Français,7.5,\nFR,2,Lire & écrire,3,FR 1\n",
		"a subject code":         "Subject Code,Subject Name,Credit Points,Requisites\nFR 1,Français,7.5,\nFR 2,Lire & écrire,3,FR 1\n",
		"a serial number":        "No.,Course,Name,Credits,Prereq,Prerequisite for\n1,FR 1,Français,7.5,,FR 2\n2,FR 2,Lire & écrire,3,FR 1,\n",
		"an id and a course":     "Course ID,Course,Credits,Needs\nFR 1,Français,7.5,\nFR 2,Lire & écrire,3,FR 1\n",
		"a row twice":            clean + "fr1,Français,7.50,\n",
		"a workbook":             workbook(t, "Notes\nExported today", "Data\n\n,code,title,credits,prerequisites\n,FR 1,Français,7.5\n,FR 2,Lire & écrire,3,FR 1"),
		"a sheet for each year":  workbook(t, "One\ncode,title,credits,needs\nFR 1,Français,7.5", "Two\ncode,title,credits,needs\nFR 2,Lire & écrire,3,FR 1"),
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			read := mustRead(t, file)
			assert.Equal(t, []string{"FR 1|Français|7.5|", "FR 2|Lire & écrire|3|FR 1"}, outline(read.Courses))
			assert.Empty(t, read.Findings)
		})
	}
}

func TestLayouts(t *testing.T) {
	tests := []struct {
		name, file     string
		layout         sheet.Layout
		want, findings []string
	}{
		{"source and target", "source,target,value\nA 1,Signals and Systems,1\nB 1,Signals and Systems,1\nA 1,Signals and Systems,1\nSignals and Systems,C 1\nD 1,\n", sheet.EdgeList,
			[]string{"A 1||3|", "Signals and Systems||3|A 1 and B 1", "B 1||3|", "C 1||3|`Signals and Systems`", "D 1||3|"}, nil},
		{"a row for each prerequisite", "course,credits,prerequisite\nC 1,4,A 1\nC 1,4,Linear Algebra\nA 1,2,None\n", sheet.EdgeList,
			[]string{"C 1||4|A 1 and Linear Algebra", "A 1||2|", "Linear Algebra||3|"}, nil},
		{"merged cells", "course,title,prerequisite\nC 1,Third,A 1\n,,B 1\n", sheet.EdgeList, []string{"C 1|Third|3|A 1 and B 1", "A 1||3|", "B 1||3|"}, nil},
		{"a column for each prerequisite", "Course,Prereq 1,Prerequisite 2\nA 1\nB 1\nC 1,A 1,B 1\n", sheet.CourseRows, []string{"A 1||3|", "B 1||3|", "C 1||3|A 1 and B 1"}, nil},
		{"numbered columns", "Course,PrerequisiteCount,0,1\nA 1,0\nC 1,2,A 1,B 1\n", sheet.CourseRows, []string{"A 1||3|", "C 1||3|A 1 and B 1"}, nil},
		{"numbered columns of other things", "Course,1,2\nA 1,x,\nC 1,,x\n", sheet.CourseRows, []string{"A 1||3|", "C 1||3|"}, nil},
		{"a list with no quotes", "course,prerequisites\nA 1,\nB 1,\nC 1,A 1,B 1\n", sheet.CourseRows, []string{"A 1||3|", "B 1||3|", "C 1||3|A 1 and B 1"}, nil},
		{"a condition with no outer quotes", "code,prerequisites\nA 1,\nB 1,A 1 or \"consent\"\n", sheet.CourseRows, []string{"A 1||3|", `B 1||3|A 1 or "consent"`}, nil},
		{"names alone", "id,name,requires\n1,Logic,\n2,Sets,Logic\n", sheet.CourseRows, []string{"Logic||3|", "Sets||3|Logic"}, nil},
		{"ids that rules use", "id,name,requires\n1,Logic,\n2,Sets,1\n", sheet.CourseRows, []string{"1|Logic|3|", "2|Sets|3|1"}, nil},
		{"prerequisites in the description", "code,description\nA 1,Easy.\nA 2,Harder. Prerequisite: A 1.\n", sheet.CourseRows, []string{"A 1||3|", "A 2||3|A 1"}, nil},
		{"least and most credits", "code,min credits,max credits\nA 1,1,4\nA 2,3,\n", sheet.CourseRows, []string{"A 1||1-4|", "A 2||3|"}, nil},
		{"repeats with no number", "code,repeat\nA 1,N\nA 2,Y\n", sheet.CourseRows, []string{"A 1||3|", "A 2||3|"}, []string{"unread-text 3 A 2"}},
		{"one code with two meanings", "code,title\nA 1,First\na1,Second\n", sheet.CourseRows, []string{"A 1|First|3|"}, []string{"duplicate 3 A 1"}},
		{"two versions of a rule", "code,prerequisites\nA 1,\nB 1,\nC 1,A 1 or B 1\nC 1,A 1\n", sheet.CourseRows,
			[]string{"A 1||3|", "B 1||3|", "C 1||3|A 1 or B 1"}, []string{"duplicate 5 C 1"}},
		{"too many cells", "code,prerequisites,title\nC 1,A 1,B 1,Third\n", sheet.CourseRows, []string{"C 1|B 1|3|A 1"}, []string{"bad-value 2 C 1"}},
		{"rows as a spreadsheet numbers them", "code,title,credits\nA 1,\"Two\nlines\",3\n\n,Lost,3\n,Heading,\n", sheet.CourseRows,
			[]string{"A 1|Two lines|3|"}, []string{"bad-value 4", "unread-text 5"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			read := mustRead(t, tt.file)
			assert.Equal(t, tt.want, outline(read.Courses))
			assert.Equal(t, tt.layout, read.Layout)
			assert.Equal(t, tt.findings, findings(read))
		})
	}
}

func TestCredits(t *testing.T) {
	for cell, want := range map[string]string{
		"0": "0", "3.000": "3", "7,5": "7.5", "1-4": "1-4", "1 – 4 units": "1-4", "3 OR 4 hours.": "3-4", "0 TO 16 hours.": "0-16",
		"(3 cr.)": "3", "6ECTS": "6", "4 credit hours": "4", "Variable (1-3)": "1-3", "３": "3", "3.5E+00": "3.5", "3.3300000000000001": "3.33",
	} {
		read := mustRead(t, "code;credits\nA 1;"+cell)
		assert.Equal(t, want, read.Courses[0].Credits.String(), cell)
		assert.Empty(t, read.Findings, cell)
	}
	for _, cell := range []string{"-4", "three", "NaN", "inf", "#DIV/0!", "about 3", "1.234", "1,000", "4-1", "3-0-3", "1/2", "4-Jan", "0x10"} {
		read := mustRead(t, "code;Units\nA 1;"+cell)
		assert.Equal(t, []string{"bad-value 2 A 1"}, findings(read), cell)
		assert.Contains(t, read.Findings[0].Message, "column Units", cell)
		assert.True(t, read.Courses[0].Broken, cell)
	}
}

func TestMissingCreditsAreOneFinding(t *testing.T) {
	read := mustRead(t, "code,credits\nA 1,4\nA 2,\nA 3,n/a\n")
	require.Len(t, read.Findings, 1)
	assert.Equal(t, catalog.DefaultCredits, read.Findings[0].Kind)
	assert.Equal(t, []string{"A 2", "A 3"}, read.Findings[0].Courses)
}

func TestBadFilesNameTheCauseAndThePlace(t *testing.T) {
	var tooMany strings.Builder
	for i := range catalog.MaxCourses + 1 {
		fmt.Fprintf(&tooMany, "C%d\n", i)
	}
	tests := []struct{ file, want string }{
		{"", "c.csv: the file is empty"},
		{" \n,,\n", "no column holds the course code"},
		{"%PDF-1.7 \xff", "this is a PDF"},
		{"PK\x03\x04 cut short", "not an xlsx workbook"},
		{"code,title\n", "row 1: no row under the header"},
		{"date,amount\n1,2\n", `row 1: no column holds the course code: name one "code" (the header has: date, amount)`},
		{"code,title\nA 1,x\nA 2,Alg\xe8bre\n", "row 3: the text is not UTF-8"},
		{"c\x00o\x00d\x00e\x00\n\x00", "which may be utf-16le"},
		{"code,title\nA 1,\"Open\nA 2,Next\n", "row 2, column 2: a quote is never closed"},
		{"code,title,credits\nA 1,5\" disks,\"3\nA 2,Next,3\n", "row 2, column 3: a quote is never closed"},
		{"code,credits\nA 1,100001\n", "row 2, column credits: 100001 credits is past the limit of 100,000"},
		{"code,length\nA 1,401\n", "limit of 400 terms"},
		{"code,Prereqs\nA 1," + strings.Repeat("B 1 or ", 3000), "row 2, column Prereqs: the rule is past the limit of 20,000 characters"},
		{"code,prerequisites\nA 1," + strings.Repeat("(", 40) + "B 1" + strings.Repeat(")", 40), "limit of 32 levels"},
		{"code\n" + strings.Repeat(",", 2<<20), "row 2: the row is past the limit of 1 MiB"},
		{"code\n" + tooMany.String(), "row 200002: the file is past the limit of 200,000 courses"},
		{strings.Repeat("x", sheet.MaxFileSize+1), "limit of 64 MiB"},
		{bomb(t), "unpacked, is past the limit of 64 MiB"},
		{"code,catalog_settings\nA 1,{}\n", "row 2, column catalog_settings"},
	}
	for _, tt := range tests {
		_, err := tryRead(t, tt.file, sheet.Options{})
		var bad *sheet.Error
		require.ErrorAs(t, err, &bad, tt.want)
		assert.ErrorContains(t, err, tt.want)
	}
}

func TestANamedEncoding(t *testing.T) {
	for _, encoding := range sheet.Encodings {
		_, err := tryRead(t, "code\nA 1\n", sheet.Options{Encoding: encoding.Name})
		assert.NotContains(t, fmt.Sprint(err), "known encoding")
	}
	read, err := tryRead(t, "code,title\nA 1,Alg\xe8bre\n", sheet.Options{Encoding: "windows-1252"})
	require.NoError(t, err)
	assert.Equal(t, "Algèbre", read.Courses[0].Title)
	_, err = tryRead(t, "code\nA 1\n", sheet.Options{Encoding: "klingon"})
	assert.ErrorContains(t, err, `"klingon" is not a known encoding`)
}

func TestColumnsCanBeMappedByHand(t *testing.T) {
	const file = "Report\nNimi,Vaatii,Hours,Op\nA 1,,40,5\nA 2,A 1,40,5\n"
	_, err := tryRead(t, file, sheet.Options{})
	var bad *sheet.Error
	require.ErrorAs(t, err, &bad)
	assert.Equal(t, sheet.Column{Header: "Vaatii", Field: sheet.Ignored, Sample: "A 1"}, bad.Columns[1])

	read, err := tryRead(t, file, sheet.Options{Columns: map[int]sheet.Field{0: sheet.Code, 1: sheet.Prerequisites, 3: sheet.Credits}})
	require.NoError(t, err)
	assert.Equal(t, []string{"A 1||5|", "A 2||5|A 1"}, outline(read.Courses))
	assert.Equal(t, sheet.Ignored, read.Columns[2].Field)
}

func TestACorrectionHoldsWhileItsTextIsUnchanged(t *testing.T) {
	const file = "code,prerequisites\nA 1,\nB 1,\nC 1,\nX 1,"
	for _, text := range []string{"A 1 and B 1 or C 1", "A 1 and B 1"} {
		first := mustRead(t, file+text)
		options := sheet.Options{Corrections: []sheet.Correction{{Course: "x1", Wording: sheet.WordingOf(&first.Courses[3]), Rule: "C 1"}}}
		same, err := tryRead(t, file+text, options)
		require.NoError(t, err)
		assert.Equal(t, "C 1", same.Courses[3].Prerequisites.String())
		assert.Equal(t, text, same.Courses[3].Wording)
		assert.Empty(t, same.Doubts)

		changed, err := tryRead(t, file+"B 1", options)
		require.NoError(t, err)
		assert.Equal(t, "B 1", changed.Courses[3].Prerequisites.String())
	}
}

func TestMissingPrerequisitesCanBeAdded(t *testing.T) {
	read, err := tryRead(t, "code,prerequisites,same_as\nA 1,OLD 9 or B 2,\nB 1,old9,B 2\n", sheet.Options{AddMissing: true})
	require.NoError(t, err)
	assert.Equal(t, []string{"A 1", "B 1", "OLD 9"}, catalog.New(read.Contents).Codes())
}

func TestStatedSettingsReplaceInferredOnes(t *testing.T) {
	settings := catalog.InferSettings(nil)
	settings.Cap, settings.SeasonNames = 30*credit.One, map[catalog.Season]string{catalog.Fall: "Höst termin"}
	read, err := tryRead(t, "code,offered\nA 1,höst termin\n", sheet.Options{Settings: &settings})
	require.NoError(t, err)
	assert.Equal(t, settings, read.Settings)
	assert.Equal(t, "Fall", read.Courses[0].Offered.String())
}

func TestProgressRisesToTheTotalAndCancellingStops(t *testing.T) {
	var steps []int
	_, err := tryRead(t, proseCatalog(1000), sheet.Options{Progress: func(done, total int) { steps = append(steps, 100*done/total) }})
	require.NoError(t, err)
	assert.IsIncreasing(t, steps)
	assert.Equal(t, 100, steps[len(steps)-1])

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = sheet.ReadCatalog(ctx, "c.csv", strings.NewReader(proseCatalog(10)), sheet.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

// proseCatalog has this many courses, most with a rule in words.
func proseCatalog(courses int) string {
	code := func(i int) string { return fmt.Sprintf("S%c%c %d", 'A'+i/20800%26, 'A'+i/800%26, 100+i%800) }
	rules := []string{
		"Prerequisite(s): %s or %s, and %s; or permission of instructor.",
		"%s with a minimum grade of C and one of %s, %s.",
		"Completion of 45 units, including %s or %s. %s is recommended.",
		"%s; previous or concurrent enrollment in %s or %s. Enrollment is restricted to juniors and seniors.",
	}
	var file strings.Builder
	file.WriteString("Course Code,Title,Units,Prerequisites,Terms Offered,Description\n")
	for i := range courses {
		text := "None"
		if i > 8 {
			text = fmt.Sprintf(rules[i%len(rules)], code(i/2), code(i/3), code(i/5))
		}
		fmt.Fprintf(&file, "%s,Topics in Field %d,%d units,%q,\"FA, SP\",\"A survey of the field, with readings, problem sets and a final project.\"\n", code(i), i, 3+i%2, text)
	}
	return file.String()
}

func BenchmarkReadCatalog(b *testing.B) {
	for _, courses := range []int{10_000, 100_000} {
		file := proseCatalog(courses)
		b.Run(fmt.Sprint(courses), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustRead(b, file)
			}
		})
	}
}

func TestAnUnknownColumnThatNamesCoursesGetsAWarning(t *testing.T) {
	const file = "code,take these first,old code,room\nA 1,,A 1,B 9\nA 2,A 1,A 2,B 9\nA 3,A 1 or A 2,A 3,\n"
	assert.Equal(t, []string{"unread-text 1"}, findings(mustRead(t, file)))
	read, err := tryRead(t, file, sheet.Options{Columns: map[int]sheet.Field{1: sheet.Ignored}})
	require.NoError(t, err)
	assert.Empty(t, findings(read))
}
