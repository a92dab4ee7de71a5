package draw

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

// The most in one picture.
const (
	mostCourses    = 125
	mostEdges      = 400
	mostNeighbours = 24 // on each side
)

// Neighbourhood shows what a course needs and what it unlocks, the nearest first, with no edge that goes round it.
func Neighbourhood(cat *catalog.Catalog, report *planner.CheckReport, id catalog.ID) *Diagram {
	needs := reach(id, func(id catalog.ID) []catalog.ID { return planner.Requisites(cat, id) })
	unlocks := reach(id, report.Unlocks)
	var ids []catalog.ID
	sides := map[catalog.ID]flank{}
	for side, found := range [...][]catalog.ID{before: needs, after: unlocks} {
		for _, near := range found[:min(len(found), 1+mostNeighbours)] {
			ids, sides[near] = append(ids, near), sides[near]|flank(side)
		}
	}
	d := among(cat, report, ids, sides)
	d.Omitted = len(distinct(cat, slices.Concat(needs, unlocks)))
	for i := range d.Nodes {
		if node := &d.Nodes[i]; !node.Joint() {
			node.Focus = cat.Twins(node.Course)[0] == cat.Twins(id)[0]
			d.Omitted--
		}
	}
	return d
}

// reach lists a course and all that next leads to from it, the nearest first.
func reach(from catalog.ID, next func(catalog.ID) []catalog.ID) []catalog.ID {
	found, seen := []catalog.ID{from}, map[catalog.ID]bool{from: true}
	for i := 0; i < len(found); i++ {
		for _, id := range next(found[i]) {
			if !seen[id] {
				seen[id], found = true, append(found, id)
			}
		}
	}
	return found
}

// Overview shows a small catalog whole and, of a large one, the surroundings of the course that unlocks the most.
func Overview(cat *catalog.Catalog, report *planner.CheckReport) *Diagram {
	ids := make([]catalog.ID, len(cat.Courses))
	for i := range ids {
		ids[i] = catalog.ID(i)
	}
	if len(ids) <= mostCourses {
		return Courses(cat, report, ids)
	}
	d := Neighbourhood(cat, report, slices.MaxFunc(ids, func(a, b catalog.ID) int { return len(report.Unlocks(a)) - len(report.Unlocks(b)) }))
	d.Omitted = len(ids) - len(slices.DeleteFunc(slices.Clone(d.Nodes), func(n Node) bool { return n.Joint() }))
	return d
}

// Courses shows any courses with the requisites among them. Of too many, it keeps those that unlock
// the most, and then those that need something. Where they make too many edges, it leaves out the last.
func Courses(cat *catalog.Catalog, report *planner.CheckReport, ids []catalog.ID) *Diagram {
	return among(cat, report, ids, nil)
}

func among(cat *catalog.Catalog, report *planner.CheckReport, ids []catalog.ID, sides map[catalog.ID]flank) *Diagram {
	ids = distinct(cat, ids)
	if len(ids) > mostCourses {
		links := make(map[catalog.ID]int, len(ids))
		for _, id := range ids {
			links[id] = len(report.Unlocks(id)) + min(len(planner.Requisites(cat, id)), 1)
		}
		slices.SortStableFunc(ids, func(a, b catalog.ID) int { return links[b] - links[a] })
	}
	for kept := min(len(ids), mostCourses); ; kept = kept * 4 / 5 {
		b := newBuilder(cat, slices.Sorted(slices.Values(ids[:kept])))
		b.Omitted = len(ids) - kept
		b.sides = sides
		b.linkRequisites()
		b.hideMutual()
		b.hideRedundant()
		b.markCycles(report)
		b.markCritical(b.places(report), report.Layer)
		if b.joinShared(); len(b.Edges) <= mostEdges {
			b.rank(b.places(report))
			b.layOut(b.parts())
			return b.Diagram
		}
	}
}

// distinct keeps the first of the rows that are one course.
func distinct(cat *catalog.Catalog, ids []catalog.ID) []catalog.ID {
	seen := make(map[catalog.ID]bool, len(ids))
	return slices.DeleteFunc(slices.Clone(ids), func(id catalog.ID) bool {
		first := cat.Twins(id)[0]
		again := seen[first]
		seen[first] = true
		return again
	})
}

// Plan shows a plan with its terms as columns. Its choices are made, so it has no joints.
func Plan(kase *plan.Case, placements []plan.Placement) *Diagram {
	placements = slices.SortedStableFunc(slices.Values(placements), func(a, b plan.Placement) int { return a.Term - b.Term })
	ids, terms := make([]catalog.ID, len(placements)), 0
	for i, placement := range placements {
		ids[i], terms = placement.Course, placement.Term+1
	}
	b := newBuilder(kase.Catalog, ids)
	all, termOf := make([]int, len(ids)), make([]int, len(ids))
	for i, placement := range placements {
		all[i], termOf[i], b.Nodes[i].column = i, placement.Term, placement.Term
	}
	b.linkPlanned(kase)
	b.hideMutual()
	b.hideRedundant()
	b.markCritical(termOf, nil) // no edge is optional
	for term := range terms {
		b.Headings = append(b.Headings, Heading{Text: kase.TermName(term)})
	}
	b.layOut([][]int{all})
	return b.Diagram
}
