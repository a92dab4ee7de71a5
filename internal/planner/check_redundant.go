package planner

import (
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
	for id := range everyID(cat) {
		if layer[id] != NoLayer {
			g.addCourse(id)
		}
	}
	kept, implied := g.Reduce()
	others, another := make([]int, g.Len()), make([]int, g.Len())
	for _, edge := range kept {
		if !edge.SameLayer {
			others[edge.To]++
			another[edge.To] = edge.From
		}
	}
	var findings []catalog.Finding
	for _, edge := range implied {
		if edge.SameLayer || g.graded[edge] || others[edge.To] == 0 {
			continue
		}
		taker, split := g.owner[edge.To]
		if !split {
			taker = catalog.ID(edge.To)
		}
		course, needless, other := cat.Course(taker), cat.Courses[edge.From].Code, "another of its prerequisites"
		if others[edge.To] == 1 {
			other = cat.Courses[another[edge.To]].Code
		}
		message := course.Code + " need not list " + needless + ": " + other + " already needs it."
		findings = append(findings, catalog.NewFinding(catalog.Redundant, course.Row, message, course.Code, needless))
	}
	return findings
}

// addCourse adds the edges into a course.
func (g musts) addCourse(id catalog.ID) {
	course := g.cat.Course(id)
	var earlier, byThen, graded []catalog.ID
	collect := func(r *rule.Rule, concurrent bool) {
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
	for _, leaf := range unavoidable(course.Prerequisites) {
		collect(leaf, false)
	}
	for _, leaf := range unavoidable(course.Corequisites) {
		collect(leaf, true)
	}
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
	for _, other := range slices.Compact(earlier) {
		g.Add(sched.Edge{From: int(other), To: before})
	}
	for _, other := range graded {
		g.graded[sched.Edge{From: int(other), To: before}] = true
	}
	for _, other := range byThen {
		g.Add(sched.Edge{From: int(other), To: int(id), SameLayer: true})
	}
}
