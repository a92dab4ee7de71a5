// Package sheettest makes catalogs for tests out of inline CSV.
package sheettest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// Catalog reads a catalog and, if given, its programs. The text may be indented and its columns aligned.
func Catalog(t testing.TB, courses string, programs ...string) *catalog.Catalog {
	t.Helper()
	read, err := sheet.ReadCatalog(t.Context(), "catalog.csv", unindented(courses), sheet.Options{})
	require.NoError(t, err)
	for _, text := range programs {
		require.NoError(t, sheet.ReadPrograms("programs.csv", unindented(text), &read.Contents, sheet.Options{}))
	}
	return catalog.New(read.Contents)
}

func unindented(text string) *strings.Reader {
	var lines strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines.WriteString(strings.TrimLeft(line, " \t"))
	}
	return strings.NewReader(lines.String())
}
