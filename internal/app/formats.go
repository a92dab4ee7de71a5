package app

import (
	"bytes"
	"context"
	"io"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// The media types of exports.
const (
	CSVType      = "text/csv; charset=utf-8"
	WorkbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

// CatalogFormat is a kind of file that a catalog can be exported as.
type CatalogFormat struct {
	Suffix, MediaType string
	Write             func(w io.Writer, name string, cat *catalog.Catalog) error
}

// CatalogFormats are known by these names on pages, in the API and on the command line.
var CatalogFormats = map[string]CatalogFormat{
	"csv": {".csv", CSVType, func(w io.Writer, _ string, cat *catalog.Catalog) error {
		return sheet.WriteCatalogCSV(w, &cat.Contents)
	}},
	"programs": {"-programs.csv", CSVType, func(w io.Writer, _ string, cat *catalog.Catalog) error {
		return sheet.WriteProgramsCSV(w, cat.Programs)
	}},
	"xlsx": {".xlsx", WorkbookType, func(w io.Writer, _ string, cat *catalog.Catalog) error {
		return sheet.WriteWorkbook(w, &cat.Contents)
	}},
	"curriculum": {"-curriculum.csv", CSVType, sheet.WriteCurriculum},
}

// ExportCatalog makes a file of a catalog that the user has loaded. It is a job, as a large workbook takes seconds.
func (a *App) ExportCatalog(ctx context.Context, user *User, snap *Snapshot, format CatalogFormat) ([]byte, error) {
	return runJob(ctx, a, user, "export", func(context.Context) ([]byte, error) {
		var file bytes.Buffer
		err := format.Write(&file, snap.Info.Name, snap.Catalog)
		return file.Bytes(), err
	})
}
