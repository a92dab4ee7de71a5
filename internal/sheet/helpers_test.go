package sheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

func tryRead(t testing.TB, text string, options sheet.Options) (*sheet.Import, error) {
	return sheet.ReadCatalog(t.Context(), "c.csv", strings.NewReader(text), options)
}

func mustRead(t testing.TB, text string) *sheet.Import {
	t.Helper()
	read, err := tryRead(t, text, sheet.Options{})
	require.NoError(t, err)
	return read
}

// outline gives each course as "code|title|credits|prerequisites".
func outline(courses []catalog.Course) []string {
	var lines []string
	for _, c := range courses {
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s", c.Code, c.Title, c.Credits, c.Prerequisites))
	}
	return lines
}

// findings gives each finding but the note on default credits as "kind row courses".
func findings(read *sheet.Import) []string {
	var lines []string
	for _, f := range read.Findings {
		if f.Kind != catalog.DefaultCredits {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d %s", f.Kind, f.Row, strings.Join(f.Courses, ","))))
		}
	}
	return lines
}

// workbook makes an xlsx file of sheets, each given as its name and then rows of cells joined by commas.
func workbook(t testing.TB, sheets ...string) string {
	book := excelize.NewFile()
	for i, text := range sheets {
		lines := strings.Split(text, "\n")
		if i == 0 {
			require.NoError(t, book.SetSheetName("Sheet1", lines[0]))
		}
		_, err := book.NewSheet(lines[0])
		require.NoError(t, err)
		for row, line := range lines[1:] {
			require.NoError(t, book.SetSheetRow(lines[0], fmt.Sprintf("A%d", row+1), new(strings.Split(line, ","))))
		}
	}
	var file bytes.Buffer
	require.NoError(t, book.Write(&file))
	return file.String()
}

// bomb is a small archive that says it unpacks to more than the limit.
func bomb(t testing.TB) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: sheet.MaxFileSize + 1})
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	return file.String()
}
