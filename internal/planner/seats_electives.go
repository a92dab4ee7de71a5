package planner

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// widestChoice is the most courses that a choice may name and still say which of them a student will want.
const widestChoice = 400

// swaps finds what could stand in for electives. It is a cheaper and looser [Alternatives]: it ignores
// loads, and lets a course go together with its prerequisites, as one language's sequence for another's.
type swaps struct {
	*plan.Layout
	seats []Seat
	// freed lists, for each taking, the terms of the electives that lead to it.
	freed [][]int
}

// standIns lists the courses that would serve each use of a taking, and that the student could take in its term.
// Those of the takings that rely on it must be known.
func (s swaps) standIns(taking int, uses []plan.Use) (SeatKind, []catalog.ID) {
	c, t := s.Case, &s.Takings[taking]
	var ids []catalog.ID
	for i, use := range uses {
		rivals := rivalsOf(s.NeedOf(use), use.Leaf)
		if use.Purpose == plan.ForCourse {
			rivals = append(rivals, s.lackedBy(s.seats[use.Index].Alternatives, s.Takings[use.Index].Term)...)
		}
		slices.Sort(rivals)
		ids = slices.DeleteFunc(slices.Compact(rivals), func(id catalog.ID) bool {
			_, servesEarlierUses := slices.BinarySearch(ids, id)
			return i > 0 && !servesEarlierUses
		})
	}
	if len(ids) > widestChoice {
		return OpenSeat, nil
	}
	counted := s.countedFor(taking)
	listed := map[catalog.ID]bool{c.Catalog.Twins(t.Course)[0]: true}
	ids = slices.DeleteFunc(ids, func(id catalog.ID) bool {
		first := c.Catalog.Twins(id)[0]
		if listed[first] || !c.Runs(id, t.Term) || !s.CanAdd(id) {
			return true
		}
		option := c.Option(id)
		listed[first] = !option.Retake && (t.Option.Assumption || !option.Assumption) && option.Length == t.Option.Length && option.Need.Met(counted)
		return !listed[first]
	})
	earlier := s.lackedBy(ids, t.Term) // these stand in for what leads to the taking
	return ElectiveSeat, slices.DeleteFunc(ids, func(id catalog.ID) bool { return slices.Contains(earlier, id) })
}

// lackedBy lists the courses that the plan would need besides, for some others to start in a term.
func (s swaps) lackedBy(ids []catalog.ID, term int) (lacked []catalog.ID) {
	counted := s.CountedAt(term)
	for _, id := range ids {
		for _, leaf := range s.Case.Option(id).Need.Lacking(counted) {
			if leaf.Named() {
				lacked = append(lacked, leaf.Pool.Courses...)
			}
		}
	}
	return lacked
}

// countedFor also counts a course that could be taken in place of one that leads to the taking.
func (s swaps) countedFor(taking int) plan.Counter {
	planned := s.CountedAt(s.Takings[taking].Term)
	return func(leaf *plan.Need) int64 {
		counted := planned(leaf)
		if counted >= leaf.Amount || !leaf.Named() {
			return counted
		}
		for _, term := range s.freed[taking] {
			inTime := term < s.Takings[taking].Term || leaf.Timing != plan.Before
			for _, id := range leaf.Pool.Courses {
				if inTime && s.Case.Runs(id, term) && s.CanAdd(id) && s.Case.Option(id).Need.Met(s.CountedAt(term)) {
					return leaf.Amount
				}
			}
		}
		return counted
	}
}

// rivalsOf lists the courses of a leaf and of the other branches of the choices that it is in.
func rivalsOf(need, leaf *plan.Need) []catalog.ID {
	ids := slices.Clone(leaf.Pool.Courses)
	var holds func(*plan.Need) bool
	holds = func(n *plan.Need) bool {
		at := slices.IndexFunc(n.Parts, holds)
		if at < 0 {
			return n == leaf
		}
		for i, part := range n.Parts {
			if i != at && n.Amount < int64(len(n.Parts)) {
				ids = appendNamed(ids, part)
			}
		}
		return true
	}
	holds(need)
	return ids
}

func appendNamed(ids []catalog.ID, need *plan.Need) []catalog.ID {
	for leaf := range need.Leaves() {
		if !leaf.AtMost() {
			ids = append(ids, leaf.Pool.Courses...)
		}
	}
	return ids
}
