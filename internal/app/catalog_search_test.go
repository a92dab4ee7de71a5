package app

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

func TestTheIndexPassesOverNoMatch(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("aaAAbÁ1 -")), 1, 7, -1)
	rapid.Check(t, func(t *rapid.T) {
		course := catalog.Course{Code: text.Draw(t, "code"), Title: text.Draw(t, "title"), Description: text.Draw(t, "description")}
		index, typed := newSearchIndex(catalog.New(catalog.Contents{Courses: []catalog.Course{course}})), text.Draw(t, "typed")
		if words := strings.Fields(searchable(typed)); index.entries[0].match(rule.Key(typed), words) != noMatch {
			require.Equal(t, []catalog.ID{0}, index.candidates(words))
		}
	})
}
