package planner

import (
	"cmp"
	"math"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/sched"
)

// CourseMetrics are the measures of Curricular Analytics. A path's length is its number of courses.
type CourseMetrics struct {
	// Blocking is how many other courses the course leads to.
	Blocking int `json:"blocking"`
	// Delay is the length of the longest path through the course.
	Delay int `json:"delay"`
	// Centrality sums the lengths of the whole paths that have the course strictly inside. It is exact up to 2^53.
	Centrality float64 `json:"centrality"`
	// Complexity is Blocking plus Delay; in a quarter system, two thirds of that, to one decimal.
	Complexity float64 `json:"complexity"`
}

// Metrics are the measures of a set of courses, with the requisites among them alone.
type Metrics struct {
	Courses []catalog.ID    // in order
	Each    []CourseMetrics // for each of Courses
	Total   CourseMetrics
}

// Of finds one course's measures.
func (m Metrics) Of(id catalog.ID) (CourseMetrics, bool) {
	if at, found := slices.BinarySearch(m.Courses, id); found {
		return m.Each[at], true
	}
	return CourseMetrics{}, false
}

// MetricsOf measures some courses, such as those of a program or a plan, or the whole catalog where ids is nil.
// Every course that a requisite names is an edge, in whichever branch of a choice.
func MetricsOf(cat *catalog.Catalog, ids []catalog.ID) Metrics {
	m := Metrics{Courses: slices.Compact(slices.Sorted(slices.Values(ids)))}
	if ids == nil {
		m.Courses = slices.Collect(everyID(cat))
	}
	requisites := requisitesAmong(cat, m.Courses)
	graph := graphOf(requisites)
	layering := graph.Layers()
	if len(layering.Cycles) > 0 {
		openLoops(cat, m.Courses, requisites, graph.Components())
		graph = graphOf(requisites)
		layering = graph.Layers()
	}
	into, onward := countPaths(requisites, slices.Concat(layering.Layers...))

	m.Each = make([]CourseMetrics, len(m.Courses))
	tenths := 0
	for v, blocking := range graph.DescendantCounts() {
		each := CourseMetrics{Blocking: blocking, Delay: into[v].longest + 1 + onward[v].longest}
		if into[v].longest > 0 && onward[v].longest > 0 {
			each.Centrality = min((into[v].lengths+into[v].count)*onward[v].count+onward[v].lengths*into[v].count, math.MaxFloat64)
		}
		complexity := 10 * (each.Blocking + each.Delay)
		if cat.Settings.Quarters {
			complexity = (2*complexity + 1) / 3
		}
		each.Complexity = float64(complexity) / 10
		m.Each[v] = each
		m.Total.Blocking += each.Blocking
		m.Total.Delay += each.Delay
		m.Total.Centrality = min(m.Total.Centrality+each.Centrality, math.MaxFloat64)
		tenths += complexity
	}
	m.Total.Complexity = float64(tenths) / 10
	return m
}

// requisitesAmong lists each course's requisites by their positions in ids, which is in order.
func requisitesAmong(cat *catalog.Catalog, ids []catalog.ID) [][]int {
	requisites := make([][]int, len(ids))
	for v, id := range ids {
		for _, other := range Requisites(cat, id) {
			if at, found := slices.BinarySearch(ids, other); found {
				requisites[v] = append(requisites[v], at)
			}
		}
	}
	return requisites
}

func graphOf(requisites [][]int) *sched.Graph {
	graph := sched.NewGraph(len(requisites))
	for v, list := range requisites {
		for _, before := range list {
			graph.AddEdge(before, v)
		}
	}
	return graph
}

// openLoops drops the edges of a loop that lead back to a course of an earlier layer or, within a layer, row.
func openLoops(cat *catalog.Catalog, ids []catalog.ID, requisites [][]int, component []int) {
	_, layering := layerCourses(Newcomer(cat))
	layer := func(v int) uint { return uint(layering.Of[ids[v]]) } // NoLayer comes last
	for v := range requisites {
		requisites[v] = slices.DeleteFunc(requisites[v], func(before int) bool {
			return component[before] == component[v] && cmp.Or(cmp.Compare(layer(before), layer(v)), before-v) > 0
		})
	}
}

// paths sums up the ways from a course to one end of the graph. Lengths leave the course itself out.
type paths struct {
	count, lengths float64
	longest        int
}

func (p *paths) extend(next paths) {
	p.count += next.count
	p.lengths += next.lengths + next.count
	p.longest = max(p.longest, next.longest+1)
}

// countPaths sums up the paths from the sources into each course, and onward from it to the sinks.
func countPaths(requisites [][]int, order []int) (into, onward []paths) {
	into, onward = make([]paths, len(order)), make([]paths, len(order))
	for _, v := range order {
		for _, before := range requisites[v] {
			into[v].extend(into[before])
		}
		into[v].count = max(into[v].count, 1)
	}
	for _, v := range slices.Backward(order) {
		onward[v].count = max(onward[v].count, 1)
		for _, before := range requisites[v] {
			onward[before].extend(onward[v])
		}
	}
	return into, onward
}
