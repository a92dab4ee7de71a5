package app

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"termwise/internal/store"
)

// nameless matches what files and folders are called whatever college they are from.
var nameless = regexp.MustCompile(`(?i)^((courses?|class(es)?|catalog(ue)?s?|list|data|export|template|sheet|book|untitled|spreadsheet|copy|of|downloads|desktop|documents|tmp)|[\d _()./\\-])*$`)

// CatalogName names a catalog after its file or, where that says nothing of the college, after the file's folder.
func CatalogName(path string) string {
	for _, name := range []string{strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), filepath.Base(filepath.Dir(path))} {
		if !nameless.MatchString(name) {
			return shortName(strings.ReplaceAll(name, "_", " "))
		}
	}
	return "My catalog"
}

// unusedName numbers a name that another catalog has, so that menus tell them apart.
func unusedName(name string, others []store.Catalog) string {
	unused := name
	for n := 2; slices.ContainsFunc(others, func(c store.Catalog) bool { return c.Name == unused }); n++ {
		unused = fmt.Sprintf("%s (%d)", name, n)
	}
	return unused
}

// RenameCatalog gives a catalog another name, in all its versions.
func (a *App) RenameCatalog(ctx context.Context, user *User, id, name string) error {
	if _, err := a.catalogInfo(ctx, user, id, Edit); err != nil {
		return err
	}
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	return a.store.RenameCatalog(ctx, id, name)
}
