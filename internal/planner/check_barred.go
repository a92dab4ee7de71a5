package planner

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// barredByOwnRequisites finds the courses that cannot do without another that bars them, and gives that other.
func barredByOwnRequisites(kase *plan.Case) map[catalog.ID]catalog.ID {
	cat := kase.Catalog
	var excluded, tooLate []sched.Edge
	for id := range everyID(cat) {
		for _, other := range cat.Excludes(id) {
			excluded = append(excluded, sched.Edge{From: int(other), To: int(id)})
		}
		for _, other := range kase.Option(id).NotAfter {
			tooLate = append(tooLate, sched.Edge{From: int(other), To: int(id)})
		}
	}
	barred := map[catalog.ID]catalog.ID{}
	follow := func(bars []sched.Edge, sameTermToo bool) {
		if len(bars) == 0 {
			return
		}
		for i, needed := range unavoidableGraph(cat, sameTermToo).Reaches(bars) {
			if needed {
				barred[catalog.ID(bars[i].To)] = catalog.ID(bars[i].From)
			}
		}
	}
	follow(tooLate, false)
	follow(excluded, true)
	return barred
}

// unavoidableGraph links each course from those that it cannot do without. One with several codes is a choice.
func unavoidableGraph(cat *catalog.Catalog, sameTermToo bool) *sched.Graph {
	graph := sched.NewGraph(len(cat.Courses))
	for id := range everyID(cat) {
		course := cat.Course(id)
		leaves := unavoidable(course.Prerequisites)
		if sameTermToo {
			leaves = append(leaves, unavoidable(course.Corequisites)...)
			for _, code := range course.StrictCorequisites {
				leaves = append(leaves, rule.Course(code))
			}
		} else {
			leaves = slices.DeleteFunc(leaves, func(leaf *rule.Rule) bool { return leaf.Concurrent })
		}
		for _, leaf := range leaves {
			if other, ok := cat.Lookup(leaf.Code); ok && len(cat.Twins(other)) == 1 {
				graph.AddEdge(int(other), int(id))
			}
		}
	}
	return graph
}
