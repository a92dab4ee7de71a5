package app

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

const (
	// mostLikely is how many courses are offered for one row, and mostRowsLiked for how many rows.
	mostLikely, mostRowsLiked = 6, 200
	// Words are compared by their first wordStart letters. Shorter ones than shortestWord say nothing of a topic.
	wordStart, shortestWord = 6, 4
)

func stemsOf(title string) (stems []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if letters := []rune(word); len(letters) >= shortestWord {
			stems = append(stems, string(letters[:min(len(letters), wordStart)]))
		}
	}
	return plan.Distinct(stems)
}

// likelyCourses lists, by row, the courses that a row without a match may count as, the likeliest first.
func likelyCourses(cat *catalog.Catalog, rows []sheet.TranscriptRow) map[int][]catalog.ID {
	likely, titled := map[int][]catalog.ID{}, map[string][]catalog.ID{}
	for i := range cat.Courses {
		for _, stem := range stemsOf(cat.Courses[i].Title) {
			titled[stem] = append(titled[stem], catalog.ID(i))
		}
	}
	for i, row := range rows {
		if row.Matched || !row.Outcome.Counts() || len(likely) == mostRowsLiked {
			continue
		}
		ids := alikeInTitle(cat, titled, row)
		if id, ok := cat.Lookup(row.Suggestion); ok {
			ids = plan.Distinct(append([]catalog.ID{id}, ids...))
		}
		likely[i] = ids[:min(len(ids), mostLikely)]
	}
	return likely
}

// alikeInTitle ranks courses by the words that they share with a row, the rarer the better. Since credit
// is mostly given for first courses in the same subject, it favours those.
func alikeInTitle(cat *catalog.Catalog, titled map[string][]catalog.ID, row sheet.TranscriptRow) []catalog.ID {
	scores := map[catalog.ID]float64{}
	for _, stem := range stemsOf(row.Title) {
		for _, id := range titled[stem] {
			scores[id] += math.Log(float64(1+len(cat.Courses)) / float64(len(titled[stem])))
		}
	}
	theirs := catalog.Course{Code: row.Code}
	for id := range scores {
		if course := cat.Course(id); course.Subject() == theirs.Subject() {
			scores[id] *= 2
		}
		if cat.Course(id).Level() <= theirs.Level() {
			scores[id] *= 2
		}
	}
	return slices.SortedFunc(maps.Keys(scores), func(a, b catalog.ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
}
