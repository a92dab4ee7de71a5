package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

// ReadCatalogFiles reads a catalog and, unless programsPath is empty, its programs.
func ReadCatalogFiles(ctx context.Context, catalogPath, programsPath string, options sheet.Options) (catalog.Contents, error) {
	read, err := withFile(catalogPath, func(r io.Reader) (*sheet.Import, error) {
		return sheet.ReadCatalog(ctx, catalogPath, r, options)
	})
	if err != nil {
		return catalog.Contents{}, err
	}
	if programsPath == "" {
		return read.Contents, nil
	}
	return withFile(programsPath, func(r io.Reader) (catalog.Contents, error) {
		err := sheet.ReadPrograms(programsPath, r, &read.Contents, options)
		return read.Contents, err
	})
}

// ReadRequestFile reads a request from a JSON file.
func ReadRequestFile(path string) (plan.Request, error) { return readJSONFile(path, plan.ReadRequest) }

// CheckRequestFile reports what keeps the request in a file from being read against a catalog.
func CheckRequestFile(cat *catalog.Catalog, path string) error {
	request, err := ReadRequestFile(path)
	if err != nil {
		return err
	}
	if _, err := plan.NewCase(cat, request, time.Now()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// ReadScheduleFile reads an export, or a plan made by hand, from a JSON file.
func ReadScheduleFile(path string) (plan.Schedule, error) {
	return readJSONFile(path, plan.ReadSchedule)
}

func readJSONFile[T any](path string, decode func([]byte) (T, error)) (value T, err error) {
	file, err := uploadOf(path)
	switch {
	case err != nil:
		return value, err
	case len(file.Data) > sheet.MaxFileSize:
		return value, fmt.Errorf("%s: the file is past the limit of 64 MiB", path)
	}
	if value, err = decode(file.Data); err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

func withFile[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return value, fmt.Errorf("%s: %w", path, failed.Err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return value, fmt.Errorf("%s: this is a folder: name a file in it", path)
	}
	return read(file)
}
