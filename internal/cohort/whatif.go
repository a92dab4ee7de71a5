package cohort

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

// Change is something that might happen to a course. With no term and no season, it is cancelled for good.
type Change struct {
	Course string `json:"course"`
	// Term is the one term that it is cancelled in.
	Term string `json:"term,omitempty"`
	// Season is the only one that it will run in.
	Season string `json:"season,omitempty"`
}

func (c Change) String() string {
	switch {
	case c.Season != "":
		return c.Course + " moves to " + c.Season
	case c.Term != "":
		return c.Course + " is cancelled in " + c.Term
	}
	return c.Course + " is cancelled"
}

// Changed is a copy of a catalog with changes made, under each code of their courses. The error is a *[plan.RequestError].
func Changed(cat *catalog.Catalog, changes []Change) (*catalog.Catalog, error) {
	contents := cat.Contents
	contents.Courses = slices.Clone(cat.Courses)
	for _, change := range changes {
		id, ok := cat.Lookup(change.Course)
		if !ok {
			return nil, &plan.RequestError{Key: "what if", Cause: fmt.Sprintf("the catalog has no course %q%s", change.Course, catalog.DidYouMean(change.Course, cat.Codes()))}
		}
		for _, twin := range cat.Twins(id) {
			if err := change.apply(cat.Settings, &contents.Courses[twin].Offered); err != nil {
				return nil, &plan.RequestError{Key: "what if", Cause: err.Error()}
			}
		}
	}
	return catalog.New(contents), nil
}

func (c Change) apply(settings catalog.Settings, offered *catalog.Offering) error {
	switch {
	case c.Season != "":
		season, err := settings.ParseSeason(c.Season)
		*offered = catalog.Offering{In: []catalog.Window{{Season: season}}, NotIn: offered.NotIn}
		return err
	case c.Term != "":
		term, err := settings.ParseTerm(c.Term)
		if settings.Runs(*offered, term) {
			offered.NotIn = append(slices.Clone(offered.NotIn), catalog.Window{Season: term.Season, Years: catalog.Years(term.Year)})
		}
		return err
	}
	*offered = catalog.Offering{Never: true}
	return nil
}

// disturbed reports whether a plan has a course in a term where it would no longer run.
func disturbed(seats Seats, before, after *catalog.Catalog) bool {
	for _, seat := range seats {
		if before.Settings.Runs(before.Course(seat.Course).Offered, seat.Term) && !after.Settings.Runs(after.Course(seat.Course).Offered, seat.Term) {
			return true
		}
	}
	return false
}

// Impact is what some changes would do.
type Impact struct {
	Changes []Change `json:"changes"`
	// Replanned counts the students whose plan would no longer hold.
	Replanned int `json:"replanned"`
	// Delayed are those of them who would be worse off, the worst first.
	Delayed []Setback `json:"delayed"`
	// Programs are those that would be worse for a new student. Their names are the ids.
	Programs []Setback `json:"programs"`
}

// Setback is how one student would be worse off.
type Setback struct {
	ID  string `json:"id"`
	Row int    `json:"row,omitempty"`
	// Before and After count the terms left. After is 0 where there would be no plan, and Reason then says so.
	Before int    `json:"terms_before"`
	After  int    `json:"terms_after"`
	Reason string `json:"reason,omitempty"`
	// Assumes marks a new plan that rests on more conditions, such as an instructor's consent.
	Assumes bool `json:"assumes_more,omitempty"`
	// Unproven marks a delay that a longer search might shorten.
	Unproven bool `json:"unproven,omitempty"`
}

func setbackOf(id string, row int, before, after Outcome) (Setback, bool) {
	s := Setback{
		ID: id, Row: row, Before: before.Terms, After: after.Terms, Reason: after.Reason,
		Assumes: after.Assumptions > before.Assumptions, Unproven: after.Status == plan.Feasible,
	}
	return s, before.planned() && (!after.planned() || s.After > s.Before || s.Assumes)
}

// Words says what the setback is: "2 terms later".
func (s Setback) Words() string {
	if s.Reason != "" {
		return s.Reason
	}
	words := "No later"
	if s.After > s.Before {
		words = plan.Count(s.After-s.Before, "term") + " later"
		if s.Unproven {
			words = "Up to " + words
		}
	}
	if s.Assumes {
		words += ", and only with a permission or another condition"
	}
	return words
}

func worstFirst(a, b Setback) int {
	delay := func(s Setback) int { return max(s.After-s.Before, 0) }
	return cmp.Or(cmp.Compare(b.Reason, a.Reason), cmp.Compare(delay(b), delay(a)), cmp.Compare(a.Row, b.Row), cmp.Compare(a.ID, b.ID))
}

// Title names some changes, as the rest of "What if".
func Title(changes []Change) string {
	parts := make([]string, len(changes))
	for at, change := range changes {
		parts[at] = change.String()
	}
	return plan.List(parts, "and")
}

// Summary says in a sentence how many students are set back, and how.
func (i *Impact) Summary() string {
	if i.Replanned == 0 {
		return "No student's plan would have to change."
	}
	var stranded, later int
	for _, s := range i.Delayed {
		if s.Reason != "" {
			stranded++
		} else if s.After > s.Before {
			later++
		}
	}
	var parts []string
	add := func(count int, words string) {
		if count == i.Replanned {
			parts = append(parts, "they would "+words)
		} else if count > 0 {
			parts = append(parts, strconv.Itoa(count)+" would "+words)
		}
	}
	add(stranded, "have no way to finish")
	add(later, "finish later")
	add(len(i.Delayed)-stranded-later, "need a permission to finish on time")
	add(i.Replanned-len(i.Delayed), "finish as soon as before")
	return plan.Count(i.Replanned, "student") + " would need a new plan: " + plan.List(parts, "and") + "."
}

func (i *Impact) writeCSV(w io.Writer) error {
	rows := [][]string{{"id", "row", "terms_before", "terms_after", "effect"}}
	for _, s := range i.Delayed {
		after := ""
		if s.Reason == "" {
			after = strconv.Itoa(s.After)
		}
		rows = append(rows, []string{s.ID, strconv.Itoa(s.Row), strconv.Itoa(s.Before), after, s.Words()})
	}
	return sheet.WriteCSV(w, slices.Values(rows))
}
