package sheet_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/sheet"
	"termwise/internal/sheet/sheettest"
)

func TestADamagedSheetIsRefusedAndNotReadInPart(t *testing.T) {
	var whole bytes.Buffer
	require.NoError(t, sheet.WriteWorkbook(&whole, &sheettest.Catalog(t, "code,title\nA 1,Arts\nA 2,Crafts\nA 3,Design").Contents))
	archive, err := zip.NewReader(bytes.NewReader(whole.Bytes()), int64(whole.Len()))
	require.NoError(t, err)
	for name, damage := range map[string]func(string) string{
		"a bare ampersand": func(text string) string { return strings.Replace(text, "Crafts", "Arts & Crafts", 1) },
		"cut short":        func(text string) string { return strings.Split(text, `<row r="4"`)[0] },
	} {
		var damaged bytes.Buffer
		repacked := zip.NewWriter(&damaged)
		for _, part := range archive.File {
			text, err := fs.ReadFile(archive, part.Name)
			require.NoError(t, err)
			copied, err := repacked.Create(part.Name)
			require.NoError(t, err)
			_, err = io.WriteString(copied, damage(string(text)))
			require.NoError(t, err)
		}
		require.NoError(t, repacked.Close())
		_, err := sheet.ReadCatalog(t.Context(), "catalog.xlsx", &damaged, sheet.Options{})
		assert.ErrorContains(t, err, "damaged", name)
	}
}
