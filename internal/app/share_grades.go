package app

import (
	"cmp"
	"regexp"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

var gradeWords = regexp.MustCompile(`(?i)\b(\w{0,2}g\.?p\.?a|wam|atar|grades?|averages?|marks?|scores?|honou?rs|probation|(good|academic) standing)\b`)

// aboutGrades reports whether saying yes or no to a condition tells of someone's grades.
func aboutGrades(condition string) bool { return gradeWords.MatchString(condition) }

// withoutGrades is a plan with nothing in it that tells how well its owner did: no grades, no attempts that did not
// pass, no answers about averages, no notes, and none of the search's reasons, which were worked out from them.
func withoutGrades(cat *catalog.Catalog, document store.Document) store.Document {
	shown := store.Document{Request: document.Request, Entries: slices.Clone(document.Entries)}
	planned := map[catalog.ID]bool{}
	for i := range shown.Entries {
		shown.Entries[i].Note = ""
		if id, ok := cat.Lookup(shown.Entries[i].Code); ok {
			planned[cat.Twins(id)[0]] = true
		}
	}
	request, grades := &shown.Request, cat.Settings.Grades
	request.ID, request.Completed = "", nil
	for _, c := range document.Request.Completed {
		if passes, _ := grades.Passes(c.Grade); !passes {
			continue
		}
		kept := plan.Completed{Code: c.Code, Credits: c.Credits, Term: c.Term, Institution: c.Institution, CountsAs: c.CountsAs}
		// Only a course with some grade can be taken again, so a planned retake needs a bare pass to stay valid.
		if id, ok := cat.Lookup(cmp.Or(c.CountsAs, c.Code)); ok && planned[cat.Twins(id)[0]] && c.Grade != "" && len(grades.Pass) > 0 {
			kept.Grade = grades.Pass[0]
		}
		request.Completed = append(request.Completed, kept)
	}
	request.Granted = slices.DeleteFunc(slices.Clone(request.Granted), aboutGrades)
	request.Denied = slices.DeleteFunc(slices.Clone(request.Denied), aboutGrades)
	if !slices.ContainsFunc(document.Request.Completed, func(c plan.Completed) bool { return c.Grade != "" }) && samePlan(shown, document) {
		shown.Proof = document.Proof
	}
	return shown
}

// withSuggestion is a plan as a suggestion would leave it. What [withoutGrades] hides stays as the owner has it.
func withSuggestion(own store.Document, suggestion store.Suggestion) store.Document {
	merged := own
	merged.Request, merged.Entries, merged.Proof = suggestion.Request, slices.Clone(suggestion.Entries), nil
	merged.Request.ID, merged.Request.Completed = own.Request.ID, own.Request.Completed
	answers := func(suggested, owners []string) []string {
		return slices.Concat(
			slices.DeleteFunc(slices.Clone(suggested), aboutGrades),
			slices.DeleteFunc(slices.Clone(owners), func(condition string) bool { return !aboutGrades(condition) }))
	}
	merged.Request.Granted = answers(suggestion.Request.Granted, own.Request.Granted)
	merged.Request.Denied = answers(suggestion.Request.Denied, own.Request.Denied)

	type card struct{ code, title string }
	cardOf := func(e plan.Entry) card {
		if e.Code != "" {
			return card{code: e.Code}
		}
		return card{title: e.Title}
	}
	notes := map[card][]string{}
	for _, entry := range own.Entries {
		notes[cardOf(entry)] = append(notes[cardOf(entry)], entry.Note)
	}
	for i, entry := range merged.Entries {
		if left := notes[cardOf(entry)]; len(left) > 0 {
			merged.Entries[i].Note, notes[cardOf(entry)] = cmp.Or(left[0], entry.Note), left[1:]
		}
	}
	return merged
}
