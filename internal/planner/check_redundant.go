package planner

import (
	"fmt"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/sched"
)

// musts is the graph of requisites that no choice, and nobody's consent, gets around.
type musts struct {
	*sched.Graph
	cat   *catalog.Catalog
	owner map[int]catalog.ID // of the joints that stand for "before this course starts"
	// graded holds the edges that ask for a grade, which taking a later course does not imply.
	graded map[sched.Edge]bool
}

// redundantPrerequisites finds those that a course could drop with no change for any student.
func redundantPrerequisites(cat *catalog.Catalog, layer []int) []catalog.Finding {
	g := musts{sched.NewGraph(len(cat.Courses)), cat, map[int]catalog.ID{}, map[sched.Edge]bool{}}
	prerequisites := make([][]catalog.ID, len(cat.Courses))
	for id := range everyID(cat) {
		if layer[id] != NoLayer {
			prerequisites[id] = g.addCourse(id)
		}
	}
	// Each suspect is paired with the course's other prerequisites, to name one that implies it.
	var pairs []sched.Edge
	var takers []catalog.ID
	_, implied := g.Reduce()
	for _, edge := range implied {
		taker, split := g.owner[edge.To]
		if !split {
			taker = catalog.ID(edge.To)
		}
		if edge.SameLayer || g.graded[edge] {
			continue
		}
		for _, other := range prerequisites[taker] {
			if int(other) != edge.From {
				pairs, takers = append(pairs, sched.Edge{From: edge.From, To: int(other)}), append(takers, taker)
			}
		}
	}
	var findings []catalog.Finding
	last := -1
	for i, implies := range g.Reaches(pairs) {
		if !implies || last >= 0 && takers[last] == takers[i] && pairs[last].From == pairs[i].From {
			continue
		}
		last = i
		course, needless, other := cat.Course(takers[i]), cat.Courses[pairs[i].From].Code, cat.Courses[pairs[i].To].Code
		message := fmt.Sprintf("%s need not list %s: %s already needs it.", course.Code, needless, other)
		findings = append(findings, catalog.NewFinding(catalog.Redundant, course.Row, message, course.Code, needless))
	}
	return findings
}

// addCourse adds the edges into a course, and returns the courses that must be finished before it.
func (g musts) addCourse(id catalog.ID) []catalog.ID {
	course := g.cat.Course(id)
	var earlier, byThen, graded []catalog.ID
	var collect func(r *rule.Rule, concurrent bool)
	collect = func(r *rule.Rule, concurrent bool) {
		if r.IsAll() {
			for _, part := range r.Parts {
				collect(part, concurrent)
			}
		}
		if r == nil || r.Kind != rule.KindCourse {
			return
		}
		switch other, known := g.cat.Lookup(r.Code); {
		case !known || len(g.cat.Twins(other)) > 1: // cross-listed rows may differ in what they need
		case !concurrent && !r.Concurrent:
			if earlier = append(earlier, other); r.MinGrade != "" {
				graded = append(graded, other)
			}
		case g.cat.Course(other).Length == 1: // a longer one may still be running afterwards
			byThen = append(byThen, other)
		}
	}
	collect(course.Prerequisites, false)
	collect(course.Corequisites, true)
	for _, code := range course.StrictCorequisites {
		collect(rule.Course(code), true)
	}

	// A path that ends in a corequisite proves nothing about earlier terms, so prerequisites get a node of their own.
	before := int(id)
	if len(earlier) > 0 && len(byThen) > 0 {
		before = g.AddJoint()
		g.owner[before] = id
		g.Add(sched.Edge{From: before, To: int(id), SameLayer: true})
	}
	slices.Sort(earlier)
	earlier = slices.Compact(earlier)
	for _, other := range earlier {
		g.Add(sched.Edge{From: int(other), To: before})
	}
	for _, other := range graded {
		g.graded[sched.Edge{From: int(other), To: before}] = true
	}
	for _, other := range byThen {
		g.Add(sched.Edge{From: int(other), To: int(id), SameLayer: true})
	}
	return earlier
}
