package plantest

import (
	"slices"
	"testing"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// mostTries keeps a case with many repeats and no pruning from taking minutes.
const mostTries = 30_000

// Best tries every plan of up to so many terms, with the verifier as the only judge, and returns
// the best, or nil. Changes count from the given placements. It skips the test where there are too many plans.
func Best(t testing.TB, c *plan.Case, terms int, from []plan.Placement) *plan.Layout {
	t.Helper()
	b := brute{t: t, kase: c, terms: terms, from: from}
	b.judge(c.Place(nil))
	b.fill(nil, 0, 0)
	return b.best
}

// Scores lists a plan's values of the case's measures, in their order.
func Scores(l *plan.Layout, from []plan.Placement) []int64 {
	totals := l.Totals()
	if slices.Contains(l.Case.Minimize, plan.Changes) {
		totals.Changes = changes(from, l.Placements())
	}
	return totals.In(l.Case.Minimize)
}

// changes counts, for each course, a taking dropped and one added as a single move.
func changes(from, to []plan.Placement) (count int) {
	dropped, added := map[catalog.ID]int{}, map[catalog.ID]int{}
	for _, placement := range from {
		if !slices.Contains(to, placement) {
			dropped[placement.Course]++
			count++
		}
	}
	for _, placement := range to {
		if !slices.Contains(from, placement) {
			if added[placement.Course]++; added[placement.Course] > dropped[placement.Course] {
				count++
			}
		}
	}
	return count
}

type brute struct {
	t      testing.TB
	kase   *plan.Case
	terms  int
	from   []plan.Placement
	best   *plan.Layout
	scores []int64
	tries  int
}

// fill tries, with and without each course from next on, to complete a term and then the later ones.
func (b *brute) fill(placed []plan.Placement, term int, next catalog.ID) {
	if term == b.terms {
		return
	}
	for id := next; int(id) < len(b.kase.Catalog.Courses); id++ {
		if with := append(slices.Clip(placed), plan.Placement{Course: id, Term: term}); b.promising(b.kase.Place(with), term) {
			b.fill(with, term, id+1)
		}
	}
	l := b.kase.Place(placed)
	if !b.promising(l, term+1) || len(l.Loads) <= term && b.kase.Calendar.Limits(term).MinCredits > 0 {
		return
	}
	if next > 0 {
		b.judge(l)
	}
	b.fill(placed, term+1, 0)
}

// promising reports whether more courses, starting in the open term or later, could give a better plan.
func (b *brute) promising(l *plan.Layout, open int) bool {
	if b.tries++; b.tries > mostTries {
		b.t.Skip("too many plans to try")
	}
	if len(l.Loads) > b.terms || b.best != nil && slices.Compare(l.Totals().In(b.kase.Minimize), b.scores) >= 0 {
		return false
	}
	for problem := range l.PlacementProblems() {
		switch problem.Kind {
		case plan.OffPin:
			if b.kase.Pins[problem.Other].Term < open {
				return false
			}
		case plan.Requisite, plan.Underload:
			if problem.TermIndex < open {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (b *brute) judge(l *plan.Layout) {
	scores := Scores(l, b.from)
	if b.best != nil && slices.Compare(scores, b.scores) >= 0 {
		return
	}
	for range l.GoalProblems {
		return
	}
	if Verify(b.t, l).Valid {
		b.best, b.scores = l, scores
	}
}
