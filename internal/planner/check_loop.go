package planner

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// knot is the courses that block each other along with one of them.
type knot struct {
	kase *plan.Case
	tied map[catalog.ID]bool
}

func knotAround(cat *catalog.Catalog, id catalog.ID) knot {
	k := knot{Newcomer(cat), map[catalog.ID]bool{}}
	graph, layering := layerCourses(k.kase)
	for _, cycle := range layering.Cycles {
		if slices.Contains(cycle.Group, int(id)) {
			for _, other := range graph.courses(cycle.Group) {
				k.tied[other] = true
			}
		}
	}
	return k
}

// wait is a course that another waits for, and whether it must be over first.
type wait struct {
	course  catalog.ID
	earlier bool
}

// waits lists the courses of the knot in the parts of a need that nothing outside it can meet.
func (k knot) waits(need *plan.Need) (found []wait) {
	outside := func(leaf *plan.Need) (sum int64) {
		for id := range membersOf(k.kase.Catalog, leaf.Pool) {
			if sum < leaf.Amount && !k.tied[id] {
				sum += leaf.Weight(k.kase.Option(id).Credits, false)
			}
		}
		return sum
	}
	if need == nil || need.Met(outside) {
		return nil
	}
	for _, part := range need.Parts {
		found = append(found, k.waits(part)...)
	}
	if need.Pool != nil {
		for id := range membersOf(k.kase.Catalog, need.Pool) {
			if k.tied[id] {
				found = append(found, wait{id, need.Timing == plan.Before})
			}
		}
	}
	return found
}

// NewLoop finds a loop that a changed course closes by a requisite that was on none of its loops before.
// A check may not show that one, as it reports one loop for all the courses that block each other.
// The course's id before is [catalog.None] where it is new.
func NewLoop(before, after *catalog.Catalog, was, id catalog.ID) (catalog.Finding, bool) {
	k, known := knotAround(after, id), map[wait]bool{}
	if was != catalog.None {
		old := knotAround(before, was)
		for _, w := range old.waits(old.kase.Option(was).Need) {
			if now, listed := after.Lookup(before.Course(w.course).Code); listed {
				known[wait{now, false}], known[wait{now, w.earlier}] = true, true
			}
		}
	}
	// Along the search, earlier says whether any step so far is to an earlier term. Without one, a loop is no cycle.
	start, end := wait{id, false}, wait{id, true}
	neededBy := map[wait]wait{start: start}
	for queue := []wait{start}; len(queue) > 0; queue = queue[1:] {
		for _, w := range k.waits(k.kase.Option(queue[0].course).Need) {
			next := wait{w.course, w.earlier || queue[0].earlier}
			if _, seen := neededBy[next]; !seen && (queue[0] != start || !known[w]) {
				neededBy[next], queue = queue[0], append(queue, next)
			}
		}
		if _, closed := neededBy[end]; closed {
			var loop []catalog.ID
			for at := end; at != start; at = neededBy[at] {
				loop = append(loop, at.course)
			}
			return cycleFinding(after, loop, nil), true
		}
	}
	return catalog.Finding{}, false
}
