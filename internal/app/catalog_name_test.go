package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"termwise/internal/app"
)

func TestCatalogName(t *testing.T) {
	for path, want := range map[string]string{
		"Hill_College 2030.xlsx":    "Hill College 2030",
		"Bookbinding.csv":           "Bookbinding",
		"北京.csv":                    "北京",
		"catalog.csv":               "My catalog",
		"Course Catalogue (2).xlsx": "My catalog",
		"Downloads/Book1.xlsx":      "My catalog",
		"Hill/courses.csv":          "Hill",
	} {
		assert.Equal(t, want, app.CatalogName(path), path)
	}
}
