package app

import (
	"context"
	"io"

	"termwise/internal/sheet"
	"termwise/internal/store"
)

// CatalogFiles are the paths of a catalog and, unless empty, its programs.
type CatalogFiles struct{ Courses, Programs, Encoding string }

// ImportFiles is the [Operator]'s import, with no preview. Under a name that is taken it makes the next version, as an upload would.
func (a *App) ImportFiles(ctx context.Context, name string, files CatalogFiles, report func(done, total int)) (*Snapshot, error) {
	target, err := a.catalogNamed(ctx, Operator(), name)
	if err != nil {
		return nil, err
	}
	var courses, programs Upload
	if courses, err = uploadOf(files.Courses); err == nil && files.Programs != "" {
		programs, err = uploadOf(files.Programs)
	}
	if err != nil {
		return nil, err
	}
	preview := &Preview{Import: Import{Courses: courses, Programs: programs}}
	var last *Snapshot
	if target.Version.Number > 0 {
		if preview.Import, err = a.newImport(ctx, Operator(), target.ID, courses, programs); err != nil {
			return nil, err
		}
		if last, err = a.snapshot(ctx, target); err != nil {
			return nil, err
		}
	}
	preview.Reading.Encoding = files.Encoding
	read, err := preview.read(ctx, report)
	if err != nil {
		return nil, err
	}
	keepPrograms(read, last)
	return a.publish(ctx, store.Draft{Catalog: target, Reading: preview.Reading, Progress: report}, newChecked(read.Contents))
}

// uploadOf reads enough of a file for its reader to tell that it is too large.
func uploadOf(path string) (Upload, error) {
	data, err := withFile(path, func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, sheet.MaxFileSize+1)) })
	return Upload{path, data}, err
}
