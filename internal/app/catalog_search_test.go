package app

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

func TestTheIndexPassesOverNoMatch(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 1)), []rune("aaAAbÁ1 -")
	text := func() (drawn string) {
		for range 1 + random.IntN(7) {
			drawn += string(alphabet[random.IntN(len(alphabet))])
		}
		return drawn
	}
	for range 20_000 {
		course, typed := catalog.Course{Code: text(), Title: text(), Description: text()}, text()
		index := newSearchIndex(catalog.New(catalog.Contents{Courses: []catalog.Course{course}}))
		if words := strings.Fields(searchable(typed)); index.entries[0].match(rule.Key(typed), words) != noMatch {
			require.Equal(t, []catalog.ID{0}, index.candidates(words), "%q in %+v", typed, course)
		}
	}
}

func TestASubjectIsListedOnceHoweverItIsSpelled(t *testing.T) {
	index := newSearchIndex(catalog.New(catalog.Contents{Courses: []catalog.Course{{Code: "bio101"}, {Code: "BIO 102"}, {Code: "Bio 103"}, {Code: "Ae 1"}}}))
	require.Equal(t, []string{"Ae", "BIO"}, index.Subjects)
}
