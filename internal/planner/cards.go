package planner

import (
	"context"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
	"termwise/internal/sched"
)

// mostAlternatives is how many courses are offered in place of one.
const mostAlternatives = 40

// Fits says, for each term of the plan and the one after, whether an entry could be moved there: it would
// have no problem of its own and give none to another course. Leaving a term too light does not count.
func Fits(l *plan.Layout, entry int) []bool {
	w := newWorkbench(l)
	fits := make([]bool, min(len(l.Loads)+1, catalog.MaxTerms))
	for term := range fits {
		fits[term] = w.openTo(l.Takings[entry].Course, term) && w.settles(w.try(Edit{Kind: EditMove, Entry: entry, Term: term}), entry, entry)
	}
	return fits
}

// settles reports whether a moved or added entry is at peace where a trial has put it. Its index is the
// one in the trial, and its place the one that faults use.
func (w *workbench) settles(t *trial, index, place int) bool {
	if t == nil {
		return false
	}
	for f := range t.faults {
		switch f.kind {
		case plan.Underload:
		case plan.Overload:
			if t.Takings[index].RunsIn(f.place) {
				return false
			}
		case plan.Requisite, plan.NotOffered, plan.TermOff, plan.TooLate, plan.TooLong:
			if f.place == place || !w.faults[f] {
				return false
			}
		default:
			if !w.faults[f] {
				return false
			}
		}
	}
	return true
}

// Slack says, for each entry, how many terms later it could start with the plan ending no later, if the
// courses that rely on it move too. It heeds offerings, terms off and pins, but not how full the terms are.
func Slack(l *plan.Layout) []int {
	w := &workbench{Layout: l}
	latest := make([]int, len(l.Takings))
	span := func(i int) int { return l.Takings[i].Last - l.Takings[i].Term }
	changed := true
	limit := func(i, most int) {
		t := &l.Takings[i]
		if most = max(most, t.Term); most >= latest[i] {
			return
		}
		for most > t.Term && !w.runsFrom(t.Course, most, span(i)) {
			most--
		}
		latest[i], changed = most, true
	}
	for i, t := range l.Takings {
		if latest[i] = len(l.Loads); w.pinned(i) {
			latest[i] = t.Term
		}
		limit(i, len(l.Loads)-1-span(i))
	}
	reliances := l.Reliances()
	for changed {
		changed = false
		for _, r := range slices.Backward(reliances) {
			switch r.Timing {
			case plan.Before:
				limit(r.On, latest[r.Taking]-1-span(r.On))
			case plan.ByThen:
				limit(r.On, latest[r.Taking])
			case plan.SameTerm:
				limit(r.On, latest[r.Taking])
				limit(r.Taking, latest[r.On]+span(r.On))
			}
		}
		for i, t := range l.Takings {
			if t.Option != nil {
				for other := range l.Among(&plan.Pool{Courses: t.Option.NotAfter}) {
					limit(i, latest[other]+span(other))
				}
			}
		}
	}
	for i, t := range l.Takings {
		latest[i] -= t.Term
	}
	return latest
}

func (w *workbench) runsFrom(id catalog.ID, term, moreTerms int) bool {
	for later := range moreTerms {
		if !w.openTo(catalog.None, term+1+later) {
			return false
		}
	}
	return w.openTo(id, term)
}

// Alternatives lists courses that could take an entry's place in its term, with no new problem and
// no requirement lost. When the context ends it returns those found so far.
func Alternatives(ctx context.Context, l *plan.Layout, entry int) []catalog.ID {
	return FirstAlternatives(ctx, l, entry, mostAlternatives)
}

// FirstAlternatives is the start of [Alternatives], found sooner.
func FirstAlternatives(ctx context.Context, l *plan.Layout, entry, most int) []catalog.ID {
	claims, err := l.Allocate(ctx)
	if err != nil {
		return nil
	}
	w, term := newWorkbench(l), l.Takings[entry].Term
	met, counted := countTrue(requirementsMet(ctx, l)), l.CountedAt(term)
	var sure, assumed []catalog.ID
	for _, id := range standIns(l, entry, l.Uses(claims)[entry]) {
		if len(sure) == most || len(sure)+len(assumed) == mostAlternatives || sched.Yield(ctx) != nil {
			break
		}
		if !w.openTo(id, term) || slices.Contains(l.Case.Catalog.Twins(id), l.Takings[entry].Course) {
			continue
		}
		if option := l.Case.Option(id); option.Bar != plan.BarNone || option.Retake || !option.Need.Met(counted) {
			continue
		}
		t := w.try(Edit{Kind: EditRemove, Entry: entry}, Edit{Kind: EditAdd, Code: l.Case.Catalog.Course(id).Code, Term: term})
		switch {
		case t == nil || t.caused > 0 || countTrue(requirementsMet(ctx, t.Layout)) < met:
		case l.Case.Option(id).Assumption:
			assumed = append(assumed, id)
		default:
			sure = append(sure, id)
		}
	}
	return append(sure, assumed[:min(len(assumed), most-len(sure))]...)
}

// standIns lists the courses worth trying, the most likely first: those that count for what the entry is
// first used for or, where it has no use, those of the same credits.
func standIns(l *plan.Layout, entry int, uses []plan.Use) (ids []catalog.ID) {
	if at := slices.IndexFunc(uses, func(use plan.Use) bool { return use.Purpose != plan.ForPin }); at >= 0 {
		for leaf := range l.NeedOf(uses[at]).Leaves() {
			ids = append(ids, leaf.Pool.Courses...)
		}
		ids = plan.Distinct(ids)
	} else {
		for id := range everyID(l.Case.Catalog) {
			if credits, _ := l.Case.Worth(id); credits == l.Takings[entry].Credits {
				ids = append(ids, id)
			}
		}
	}
	solve.SortByTaste(l.Case, ids)
	return ids
}
