package app

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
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

// aboutLevel matches the words of a title that say how deep a course goes, and not into what.
var aboutLevel = regexp.MustCompile(`^(intro|general$|college$|principles|basic|elementary$|fundamental|foundation|beginning|intermediate|advanced|survey$|topics|with$)`)

func stemsOf(title string) (stems []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if letters := []rune(word); len(letters) >= shortestWord && !aboutLevel.MatchString(word) {
			stems = append(stems, string(letters[:min(len(letters), wordStart)]))
		}
	}
	return plan.Distinct(stems)
}

func coursesByStem(cat *catalog.Catalog) map[string][]catalog.ID {
	titled := map[string][]catalog.ID{}
	for i := range cat.Courses {
		for _, stem := range stemsOf(cat.Courses[i].Title) {
			titled[stem] = append(titled[stem], catalog.ID(i))
		}
	}
	return titled
}

// likelyCourses lists, by row, the courses that a row without a match may count as, the likeliest first.
func likelyCourses(cat *catalog.Catalog, rows []sheet.TranscriptRow) map[int][]catalog.ID {
	likely := map[int][]catalog.ID{}
	titled := sync.OnceValue(func() map[string][]catalog.ID { return coursesByStem(cat) })
	for i, row := range rows {
		if row.Matched || !row.Outcome.Counts() || len(likely) == mostRowsLiked {
			continue
		}
		ids := alikeInTitle(cat, titled(), row)
		if id, ok := cat.Lookup(row.Suggestion); ok {
			ids = plan.Distinct(append([]catalog.ID{id}, ids...))
		}
		likely[i] = ids[:min(len(ids), mostLikely)]
	}
	return likely
}

// alikeInTitle ranks the courses that share words with a row: rare words, short titles and first courses lead.
// One in another subject must have the same words.
func alikeInTitle(cat *catalog.Catalog, titled map[string][]catalog.ID, row sheet.TranscriptRow) []catalog.ID {
	scores, stems := map[catalog.ID]float64{}, stemsOf(row.Title)
	for _, stem := range stems {
		for _, id := range titled[stem] {
			scores[id] += math.Log(float64(1+len(cat.Courses)) / float64(len(titled[stem])))
		}
	}
	theirs := catalog.Course{Code: row.Code}
	for id := range scores {
		course := cat.Course(id)
		ours := stemsOf(course.Title)
		if scores[id] /= math.Sqrt(float64(len(ours))); course.Level() <= theirs.Level() {
			scores[id] *= 3
		}
		akin := strings.HasPrefix(course.Subject(), theirs.Subject()) || strings.HasPrefix(theirs.Subject(), course.Subject())
		if !akin && !slices.Equal(ours, stems) {
			delete(scores, id)
		}
	}
	return slices.SortedFunc(maps.Keys(scores), func(a, b catalog.ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
}
