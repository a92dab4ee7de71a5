package prose

import (
	"cmp"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Suggestion is a rule that a condition probably means.
type Suggestion struct {
	Condition string // as [catalog.ConditionKey] gives it
	Meaning   *rule.Rule
	Courses   int // how many courses have the condition
}

// SuggestMeanings proposes meanings for the courses' conditions that have none, the commonest first.
// A standing means the credits of the years before it, at five sixths of the cap in each term.
func SuggestMeanings(courses []catalog.Course, settings catalog.Settings) []Suggestion {
	counts := map[string]int{}
	for i := range courses {
		var keys []string
		for leaf := range rule.All(courses[i].Prerequisites, courses[i].Corequisites).Leaves() {
			if leaf.Kind == rule.KindCondition {
				keys = append(keys, catalog.ConditionKey(leaf.Text))
			}
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			counts[key]++
		}
	}
	terms := credit.Amount(min(max(len(settings.Seasons), 2), 3))
	year := settings.Cap * terms * 5 / 6 / credit.One * credit.One
	reader := NewReader(nil)
	var suggestions []Suggestion
	for key, count := range counts {
		if years := reader.yearsBefore(key); years > 0 && year > 0 && settings.Meanings[key] == nil {
			meaning := &rule.Rule{Kind: rule.KindCredits, Credits: min(credit.Amount(years)*year, credit.Max)}
			suggestions = append(suggestions, Suggestion{key, meaning, count})
		}
	}
	slices.SortFunc(suggestions, func(a, b Suggestion) int {
		return cmp.Or(cmp.Compare(b.Courses, a.Courses), strings.Compare(a.Condition, b.Condition))
	})
	return suggestions
}

// yearsBefore is how many years of study a condition asks for, or 0 where it asks for something else as well.
func (r *Reader) yearsBefore(condition string) int {
	p := r.begin("", condition)
	defer p.release()
	words := p.nest(p.lex())
	if len(words) == 2 && strings.HasPrefix(words[0].value, "upper") && words.says("standing", "status") {
		return 2
	}
	rank := slices.Index(standingOrder, strings.TrimSuffix(p.uniform(words), " standing"))
	if rank == standingRanks["graduate"] {
		return 0
	}
	return rank + 1
}
