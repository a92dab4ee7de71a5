package draw

import (
	"cmp"
	"slices"

	"termwise/internal/planner"
)

// markCycles marks the loops whose courses can never be taken.
func (d *Diagram) markCycles(report *planner.CheckReport) {
	blocked := func(node int) bool {
		return d.Nodes[node].Joint() || report.Layer[d.Nodes[node].Course] == planner.NoLayer
	}
	between := func(e Edge) bool { return blocked(e.From) && blocked(e.To) }
	loop := d.graph(between).Components()
	for i, e := range d.Edges {
		if between(e) && loop[e.From] == loop[e.To] {
			d.Edges[i].InCycle, d.Nodes[e.To].InCycle = true, true
		}
	}
}

// markCritical marks the chain that takes the most terms, where each choice goes its quickest way.
// It follows the edges that lead to a later place. The catalog's layers tell whether the ways that are out of view are any quicker.
func (b *builder) markCritical(place, layer []int) {
	binds := func(e Edge) bool {
		from, to := &b.Nodes[e.From], &b.Nodes[e.To]
		return !e.Optional || !from.Joint() && !to.Joint() && layer[from.Course] != planner.NoLayer && layer[from.Course] < layer[to.Course]
	}
	into := make([][]int, len(b.Nodes))
	order := make([]int, len(b.Nodes))
	for i, e := range b.Edges {
		if binds(e) && place[e.From] < place[e.To] {
			into[e.To] = append(into[e.To], i)
		}
	}
	for v := range order {
		order[v] = v
	}
	slices.SortStableFunc(order, func(v, w int) int { return place[v] - place[w] })
	start, decider := make([]int, len(b.Nodes)), slices.Repeat([]int{-1}, len(b.Nodes))
	allows := func(edge int) int {
		e := b.Edges[edge]
		if e.Corequisite || b.Nodes[e.From].Joint() {
			return start[e.From]
		}
		return start[e.From] + 1
	}
	last := -1
	for _, v := range order {
		if len(into[v]) == 0 {
			continue
		}
		slices.SortStableFunc(into[v], func(e, f int) int { return allows(e) - allows(f) })
		decider[v] = into[v][min(cmp.Or(b.needs[v], len(into[v])), len(into[v]))-1]
		if start[v] = allows(decider[v]); !b.Nodes[v].Joint() && (last < 0 || cmp.Or(start[v]-start[last], last-v) > 0) {
			last = v
		}
	}
	for v := last; v >= 0 && decider[v] >= 0; v = b.Edges[decider[v]].From {
		e := &b.Edges[decider[v]]
		e.Critical, b.Nodes[e.From].Critical, b.Nodes[e.To].Critical = true, true, true
	}
}
