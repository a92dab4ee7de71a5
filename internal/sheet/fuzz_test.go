package sheet_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// FuzzTables gives any bytes to every reader. Each must answer with a result or an [sheet.Error].
func FuzzTables(f *testing.F) {
	for _, seed := range []string{
		proseCatalog(12), degreePlan, "source,target\nA,B\nB,A\n", "Subject;Number;Units;Term\nCS;1;7,5;T1, odd years\n;2;1-4;not Fall 2031\n",
		"course,prerequisite\nA,B\nA,\"C\n,D", "program,requirement,rule,choose\nP,R,A 1,1\n", "id,course,grade,pinned\n1,CS 101,A,a=b\n",
		"Transfer credit from Hill\nMAT 2 Calculus I 4.00 B -> MATH 120\nFall 2025\nCS 101, CS 102 (F)\n", "B (4): A and C\n", `{"id":1}`,
		workbook(f, "Courses\ncode,credits,prerequisites\nA 1,3,\nA 2,4,A 1", "Programs\nprogram,requirement,rule\nP,R,A 2"),
	} {
		f.Add(seed)
	}
	cat := college(f)
	f.Fuzz(func(t *testing.T, file string) {
		answered := func(err error) {
			var bad *sheet.Error
			if err != nil {
				require.ErrorAs(t, err, &bad)
			}
		}
		read, err := tryRead(t, file, sheet.Options{AddMissing: len(file)%2 == 0})
		if answered(err); err == nil {
			indexed := catalog.New(read.Contents)
			for i, course := range read.Courses {
				id, _ := indexed.Lookup(course.Code)
				require.Equal(t, catalog.ID(i), id, "codes are distinct")
			}
			var export strings.Builder
			require.NoError(t, sheet.WriteCatalogCSV(&export, &read.Contents))
			require.Equal(t, indexed.Codes(), catalog.New(mustRead(t, export.String()).Contents).Codes())
			require.NoError(t, sheet.WriteCurriculum(io.Discard, "", indexed))
		}
		answered(sheet.ReadPrograms("", strings.NewReader(file), &catalog.Contents{Courses: cat.Courses}, sheet.Options{}))
		_, err = sheet.ReadTyped(t.Context(), file, sheet.Options{})
		answered(err)
		_, err = sheet.ReadTranscript("", strings.NewReader(file), cat, sheet.Options{})
		answered(err)
		for _, err := range sheet.ReadStudents("", strings.NewReader(file), cat, sheet.Options{}) {
			answered(err)
		}
	})
}
