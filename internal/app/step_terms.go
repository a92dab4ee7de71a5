package app

import (
	"maps"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
)

// AddTerm adds a single term outside the student's seasons, such as one summer.
func AddTerm(name string) Step {
	return func(d *draft) (string, error) {
		term, err := d.Case.Catalog.Settings.ParseTerm(name)
		if err != nil {
			return "", &Error{Invalid, err.Error()}
		}
		name := d.Case.Catalog.Settings.TermName(term)
		at, studied := d.Case.Calendar.Index(term)
		if studied || at == 0 || at == catalog.MaxTerms {
			return "", &Error{Invalid, name + " is in the plan already, or outside its years."}
		}
		return "Add " + name, d.adjust(func(r *plan.Request) {
			if r.ExtraTerms = append(slices.Clip(r.ExtraTerms), name); at < r.Terms {
				r.Terms++
			}
		})
	}
}

// onTerm makes a change to the term at an index.
func onTerm(term int, change func(d *draft, name string) (string, error)) Step {
	return func(d *draft) (string, error) {
		if err := checkTerm(term); err != nil {
			return "", err
		}
		return change(d, d.Case.TermName(term))
	}
}

// DropTerm takes away a term that [AddTerm] added. Its courses move to the next.
func DropTerm(term int) Step {
	return onTerm(term, func(d *draft, name string) (string, error) {
		if term == 0 || !slices.ContainsFunc(d.Request.ExtraTerms, d.names(term)) {
			return "", &Error{Invalid, name + " is one of your usual terms. Take it off instead."}
		}
		if err := d.unpinTerms(term, term+1); err != nil {
			return "", err
		}
		return "Remove " + name, d.adjust(func(r *plan.Request) {
			if r.ExtraTerms = omitting(r.ExtraTerms, d.names(term)); term < r.Terms {
				r.Terms--
			}
		})
	})
}

// ResetTerm gives a term its usual limit again.
func ResetTerm(term int) Step {
	return onTerm(term, func(d *draft, name string) (string, error) {
		return "Study as usual in " + name, d.adjust(func(r *plan.Request) {
			maps.DeleteFunc(r.TermCredits, func(key string, _ credit.Amount) bool { return d.names(term)(key) })
		})
	})
}

// FinishTerm records the first term's courses as completed, and starts the plan from the next.
func FinishTerm() Step {
	return func(d *draft) (string, error) {
		label := "Finish " + d.Case.TermName(0)
		return label, d.finishThrough(0, -1)
	}
}

// finishThrough moves the entries up to a term into the record, and the start past it. One entry, or -1, has failed.
func (d *draft) finishThrough(last, failed int) error {
	if err := checkTerm(last + 1); err != nil {
		return err
	}
	record, before := slices.Clone(d.Request.Completed), d.layout()
	for i, t := range before.Takings {
		if t.Term > last || t.Void {
			continue
		}
		completed := plan.Completed{Code: t.Name(), Term: d.Case.TermName(t.Term)}
		if t.Custom {
			completed.Credits, completed.Institution = new(t.Credits), "Your own entry"
		} else if d.Case.Catalog.Course(t.Course).Credits.Variable() {
			completed.Credits = new(t.Credits)
		}
		if i == failed {
			completed.Grade = append(slices.Clip(d.Case.Catalog.Settings.Grades.Fail), "0")[0]
		}
		record = append(record, completed)
	}
	if err := d.unpinTerms(0, last+1); err != nil {
		return err
	}
	d.Entries = omitting(d.Entries, func(entry plan.Entry) bool { return entry.Term <= last })
	return d.adjust(func(r *plan.Request) {
		r.Completed, r.Start, r.Terms = record, d.Case.TermName(last+1), max(r.Terms-last-1, 0)
		// A course that runs on has no card any more, but still takes up its room.
		for i, t := range before.Takings {
			for term := last + 1; i != failed && t.Term <= last && term <= t.Last; term++ {
				name := d.Case.TermName(term)
				room, lowered := r.TermCredits[name]
				if !lowered {
					room = d.Case.Calendar.Limits(term).MaxCredits
				}
				r.TermCredits[name] = max(room-t.LoadIn(term), 0)
			}
		}
	})
}
