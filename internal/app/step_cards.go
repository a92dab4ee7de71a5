package app

import (
	"cmp"
	"maps"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

// Edits makes some edits together, such as a move or a fix.
func Edits(edits ...planner.Edit) Step {
	return func(d *draft) (string, error) {
		if len(edits) == 0 {
			return "", &Error{Invalid, "There is no change to make."}
		}
		edits, before, added := slices.Clone(edits), d.layout(), 0
		for i, edit := range edits {
			if edit.Kind == planner.EditAdd {
				id, err := d.course(edit.Code)
				if err != nil {
					return "", err
				}
				edits[i].Code = d.Case.Catalog.Course(id).Code
			}
			if edit.Kind == planner.EditAdd || edit.Kind == planner.EditFill {
				added++
			}
		}
		if err := d.apply(edits...); err != nil {
			return "", err
		}
		for i := len(d.Entries) - added; i < len(d.Entries); i++ {
			d.Entries[i].Chosen = true
		}
		return planner.Describe(before, edits), nil
	}
}

// AddWhereItFits adds a course to the first term that has a place for it or, failing that, the last in which it runs.
func AddWhereItFits(code string) Step {
	return func(d *draft) (string, error) {
		id, err := d.course(code)
		if err != nil {
			return "", err
		}
		// On trial it stands after the last term, so that the term after the plan's end is open to it too.
		end := min(len(d.layout().Loads), catalog.MaxTerms-1)
		fits := planner.Fits(d.Case.Lay(append(slices.Clip(d.Entries), plan.Entry{Code: code, Term: end})), len(d.Entries))
		term := slices.Index(fits, true)
		for last := end - 1; term < 0 && last >= 0; last-- {
			if d.Case.Runs(id, last) && !d.Case.Calendar.Limits(last).Off() {
				term = last
			}
		}
		return Edits(planner.Edit{Kind: planner.EditAdd, Code: code, Term: max(term, 0)})(d)
	}
}

// AddCustom adds a placeholder, or a course that the catalog lacks.
func AddCustom(title string, credits credit.Amount, term int) Step {
	return func(d *draft) (string, error) {
		title, err := cleanName(cmp.Or(title, "Free elective"))
		if err = cmp.Or(err, checkTerm(term)); err != nil {
			return "", err
		}
		d.Entries = append(d.Entries, plan.Entry{Custom: true, Chosen: true, Title: title, Credits: credits, Term: term})
		return "Add " + title + " to " + d.Case.TermName(term), nil
	}
}

// onCard makes a change to an entry that must be in the plan.
func onCard(entry int, change func(*draft, *plan.Taking) (string, error)) Step {
	return func(d *draft) (string, error) {
		t, err := d.taking(entry)
		if err != nil {
			return "", err
		}
		return change(d, t)
	}
}

// Replace puts a course in an entry's place.
func Replace(entry int, code string) Step {
	return onCard(entry, func(d *draft, t *plan.Taking) (string, error) {
		if _, err := Edits(planner.Edit{Kind: planner.EditRemove, Entry: entry}, planner.Edit{Kind: planner.EditAdd, Code: code, Term: t.Term})(d); err != nil {
			return "", err
		}
		last := len(d.Entries) - 1
		added := d.Entries[last]
		added.Note = t.Note
		d.Entries = slices.Insert(d.Entries[:last], entry, added)
		return "Replace " + t.Name() + " with " + added.Code, nil
	})
}

// Pin holds an entry in its term.
func Pin(entry int) Step {
	return onCard(entry, func(d *draft, t *plan.Taking) (string, error) {
		if t.Option == nil {
			return "", &Error{Invalid, "Only a course of the catalog can be pinned."}
		}
		if err := d.apply(planner.Edit{Kind: planner.EditUnpin, Code: t.Code}); err != nil {
			return "", err
		}
		d.Entries[entry].Chosen = true
		term := d.Case.TermName(t.Term)
		return "Pin " + t.Code + " to " + term, d.adjust(func(r *plan.Request) { r.Pinned[t.Code] = term })
	})
}

// SetCredits chooses the credits of a custom course, or of one that has a range.
func SetCredits(entry int, credits credit.Amount) Step {
	return onCard(entry, func(d *draft, t *plan.Taking) (string, error) {
		label := "Take " + t.Name() + " for " + credits.Words()
		if t.Option == nil {
			d.Entries[entry].Credits = credits
			return label, nil
		}
		return label, d.adjust(func(r *plan.Request) {
			maps.DeleteFunc(r.Credits, func(code string, _ credit.Amount) bool {
				id, _ := d.Case.Catalog.Lookup(code)
				return id == t.Course
			})
			r.Credits[t.Code] = credits
		})
	})
}

// NoteCard sets the note on an entry.
func NoteCard(entry int, text string) Step {
	return onCard(entry, func(d *draft, t *plan.Taking) (_ string, err error) {
		d.Entries[entry].Note, err = cleanNote(text)
		return "Change the note on " + t.Name(), err
	})
}
