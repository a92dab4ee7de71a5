package app

import (
	"maps"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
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

// FinishTerm records the courses that end by a term as completed, and starts the plan from the next.
func FinishTerm(term int) Step {
	return onTerm(term, func(d *draft, name string) (string, error) { return "Finish " + name, d.finishThrough(term, -1) })
}

// finishThrough moves the entries that end by a term into the record, and the start past it. One entry, or -1, has failed.
//
// A course that runs on is not completed, and must open nothing before it ends. So it stays pinned, the
// plan starts with it, and the terms that are over have room for nothing else.
func (d *draft) finishThrough(last, failed int) error {
	if err := checkTerm(last + 1); err != nil {
		return err
	}
	record, before, start := slices.Clone(d.Request.Completed), d.layout(), last+1
	if err := d.unpinTerms(0, last+1); err != nil {
		return err
	}
	var left []plan.Entry
	for i, t := range before.Takings {
		switch {
		case t.Last > last:
			left, start = append(left, d.Entries[i]), min(start, t.Term)
		case !t.Void:
			record = append(record, d.attempt(&t, i == failed))
		}
	}
	d.Entries = left
	running := d.layout()
	return d.adjust(func(r *plan.Request) {
		r.Completed, r.Start, r.Terms = record, d.Case.TermName(start), max(r.Terms-start, 0)
		for term := start; term <= last; term++ {
			maps.DeleteFunc(r.TermCredits, func(name string, _ credit.Amount) bool { return d.names(term)(name) })
			r.TermCredits[d.Case.TermName(term)] = max(running.Loads[term].Credits, 1) // 0 would be a term off
		}
		for _, t := range running.Takings {
			if t.Term <= last {
				r.Pinned[t.Code] = d.Case.TermName(t.Term)
			}
			// It has begun, so failing a corequisite does not undo it.
			if t.Term <= last && failed >= 0 && slices.Contains(planner.Requisites(d.Case.Catalog, t.Course), before.Takings[failed].Course) {
				r.Excused = append(slices.Clip(r.Excused), t.Code)
			}
		}
	})
}

// attempt is the row of the record for a taking that is over.
func (d *draft) attempt(t *plan.Taking, failed bool) plan.Completed {
	completed := plan.Completed{Code: t.Name(), Term: d.Case.TermName(t.Term)}
	if t.Custom {
		completed.Credits, completed.Institution = new(t.Credits), "Your own entry"
	} else if d.Case.Catalog.Course(t.Course).Credits.Variable() {
		completed.Credits = new(t.Credits)
	}
	if failed {
		completed.Grade = append(slices.Clip(d.Case.Catalog.Settings.Grades.Fail), "0")[0]
	}
	return completed
}
