package planner

import (
	"context"
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// PutOff looks for the latest term that an entry could wait until, with no new problem and no later finish. It
// gives the moves, the entry's own first, or nil. Courses that rely on it wait too, and others make room.
func PutOff(ctx context.Context, l *plan.Layout, entry int) []Edit {
	w, slack, reliances := newWorkbench(l), Slack(l), l.Reliances()
	from := l.Takings[entry].Term
	for term := from + slack[entry]; term > from && sched.Yield(ctx) == nil; term-- {
		if !w.openTo(l.Takings[entry].Course, term) {
			continue
		}
		t := w.try(w.waitingFor(Edit{Kind: EditMove, Entry: entry, Term: term}, reliances, slack)...)
		for t != nil && t.caused > 0 {
			t = w.makeRoom(ctx, t)
		}
		if t != nil && len(t.Loads) <= len(l.Loads) {
			return t.edits
		}
	}
	return nil
}

// waitingFor is a move, and those that keep the courses which rely on it in time, as far as their slack goes.
func (w *workbench) waitingFor(move Edit, reliances []plan.Reliance, slack []int) []Edit {
	late := slices.Clone(w.Takings)
	delay := func(i, terms int) { late[i].Term, late[i].Last = late[i].Term+terms, late[i].Last+terms }
	delay(move.Entry, move.Term-late[move.Entry].Term)
	for changed := true; changed; {
		changed = false
		for _, r := range reliances {
			waits := r.Taking
			if r.Timing == plan.SameTerm && late[r.On].Last < late[r.Taking].Term {
				waits = r.On
			}
			inPlace := late[r.On].InTime(r.Timing, late[r.Taking].Term) && w.openTo(late[waits].Course, late[waits].Term)
			if !inPlace && waits != move.Entry && late[waits].Term < w.Takings[waits].Term+slack[waits] {
				delay(waits, 1)
				changed = true
			}
		}
	}
	edits := []Edit{move}
	for i := range late {
		if i != move.Entry && late[i].Term != w.Takings[i].Term {
			edits = append(edits, Edit{Kind: EditMove, Entry: i, Term: late[i].Term})
		}
	}
	return edits
}

// makeRoom adds one move out of a term that a trial has overfilled, which leaves it with fewer new faults. It gives nil where none does.
func (w *workbench) makeRoom(ctx context.Context, t *trial) *trial {
	for i, taking := range t.Takings {
		full := fault{kind: plan.Overload, place: taking.Term}
		if !t.faults[full] || w.faults[full] || w.pinned(i) || slices.ContainsFunc(t.edits, func(e Edit) bool { return e.Entry == i }) {
			continue
		}
		for term := range w.termsNear(taking.Course, taking.Term) {
			if term >= len(t.Loads) || t.Loads[term].Credits+taking.LoadIn(taking.Term) > w.Case.Calendar.Limits(term).MaxCredits || sched.Yield(ctx) != nil {
				continue
			}
			if next := w.try(append(slices.Clip(t.edits), Edit{Kind: EditMove, Entry: i, Term: term})...); next != nil && next.caused < t.caused {
				return next
			}
		}
	}
	return nil
}
