package app

import (
	"path/filepath"
	"regexp"
	"strings"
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
