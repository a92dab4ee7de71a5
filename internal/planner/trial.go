package planner

import (
	"iter"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// fault is what stays the same of a problem while the plan around it is edited.
type fault struct {
	kind plan.ProblemKind
	// place is the entry, or the term for a load, or the course for a pin.
	place int
	other int
	need  string
}

// faultOf numbers entries as they were before some were removed, given in order.
func faultOf(l *plan.Layout, p plan.Problem, removed []int) fault {
	original := func(entry int) int {
		for _, gone := range removed {
			if entry >= gone {
				entry++
			}
		}
		return entry
	}
	switch p.Kind {
	case plan.Overload, plan.Underload:
		return fault{kind: p.Kind, place: p.TermIndex}
	case plan.OffPin:
		return fault{kind: p.Kind, place: int(l.Case.Pins[p.Other].Course)}
	case plan.Requisite:
		return fault{kind: p.Kind, place: original(p.Taking), need: p.Need.Rule.String()}
	case plan.Excluded, plan.Repeated: // a move can shift the blame from one of the two to the other
		return fault{kind: p.Kind, place: original(max(p.Taking, p.Other)), other: original(min(p.Taking, p.Other))}
	}
	return fault{kind: p.Kind, place: original(p.Taking), other: original(p.Other)}
}

// workbench tries edits on a plan, and sees what they do to its problems.
type workbench struct {
	*plan.Layout
	draft  Draft
	faults map[fault]bool
}

// trial is a plan after some edits.
type trial struct {
	*plan.Layout
	edits  []Edit
	faults map[fault]bool
	// caused counts the faults that the plan did not have before.
	caused int
}

func newWorkbench(l *plan.Layout) *workbench {
	return &workbench{Layout: l, draft: Draft{l.Case.Request, l.Entries()}, faults: faultsOf(l, nil)}
}

func faultsOf(l *plan.Layout, removed []int) map[fault]bool {
	faults := map[fault]bool{}
	for problem := range l.PlacementProblems() {
		faults[faultOf(l, problem, removed)] = true
	}
	for problem := range l.GoalProblems {
		faults[faultOf(l, problem, nil)] = true
	}
	return faults
}

// try gives nil where the edits make a request that is not allowed.
func (w *workbench) try(edits ...Edit) *trial {
	draft, err := w.draft.Apply(w.Case, edits)
	c, removed := w.Case, []int(nil)
	sameRequest := true
	for _, edit := range edits {
		if edit.Kind == EditRemove {
			removed = append(removed, edit.Entry)
		}
		moves := edit.Kind == EditMove || edit.Kind == EditRemove
		sameRequest = sameRequest && (edit.Kind == EditAdd || edit.Kind == EditFill || moves && !w.pinned(edit.Entry))
	}
	if err == nil && !sameRequest {
		c, err = plan.NewDraftCase(c.Catalog, draft.Request, time.Time{}) // a case's request has its start
	}
	if err != nil {
		return nil
	}
	slices.Sort(removed)
	t := &trial{Layout: c.Lay(draft.Entries), edits: edits}
	t.faults = faultsOf(t.Layout, removed)
	for f := range t.faults {
		if !w.faults[f] {
			t.caused++
		}
	}
	return t
}

func (w *workbench) pinned(entry int) bool {
	return slices.Contains(w.Case.Pins, w.Takings[entry].Placement)
}

// openTo reports whether a course, or with None a custom one, could start in a term.
func (w *workbench) openTo(id catalog.ID, term int) bool {
	return !w.Case.Calendar.Limits(term).Off() && (id == catalog.None || w.Case.Runs(id, term))
}

// termsNear yields the terms open to a course, nearest first, up to two years past the plan's end.
func (w *workbench) termsNear(id catalog.ID, term int) iter.Seq[int] {
	end := min(len(w.Loads)+2*len(w.Case.Calendar.Seasons), catalog.MaxTerms)
	return func(yield func(int) bool) {
		for step := range 2 * max(end, term+1) {
			near := term + step/2
			if step%2 == 1 {
				near = term - step/2 - 1
			}
			if 0 <= near && near < end && w.openTo(id, near) && !yield(near) {
				return
			}
		}
	}
}
