package draw

import (
	"cmp"
	"math"
	"slices"

	"termwise/internal/planner"
)

// rank gives each node a column, so that edges lead to the right and are short.
func (d *Diagram) rank(place []int) {
	arcs := make([]arc, 0, len(d.Edges)+len(d.Nodes))
	for _, e := range d.Edges {
		if from, to := place[e.From], place[e.To]; from != to {
			arcs = append(arcs, arc{min(from, to), max(from, to), 1})
		}
	}
	columns := shortestColumns(len(d.Nodes), arcs)
	for v := range d.Nodes {
		d.Nodes[v].column = columns[place[v]]
	}
}

// places puts all nodes in one order that every edge follows, but for the way back in a loop.
func (d *Diagram) places(report *planner.CheckReport) []int {
	loop, inputs := d.graph(everyEdge).Components(), d.inputs()
	layer, order := make([]uint, len(d.Nodes)), make([]int, len(d.Nodes))
	for v, node := range d.Nodes {
		if order[v], layer[v] = v, math.MaxUint; !node.Joint() {
			layer[v] = uint(report.Layer[node.Course]) // NoLayer comes last
		}
	}
	slices.SortFunc(order, func(v, w int) int { return cmp.Or(loop[v]-loop[w], cmp.Compare(layer[v], layer[w]), v-w) })
	place, seen, next := make([]int, len(order)), make([]bool, len(order)), 0
	var visit func(v int, latest uint)
	visit = func(v int, latest uint) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, edge := range inputs[v] {
			e := &d.Edges[edge]
			// Within a layer, the way back is a choice that is not needed, or the corequisite of a cycle.
			if d.Nodes[e.From].Joint() || layer[e.From] < latest || layer[e.From] == latest && e.Corequisite != e.InCycle {
				visit(e.From, latest)
			}
		}
		place[v] = next
		next++
	}
	for _, v := range order {
		visit(v, layer[v])
	}
	return place
}

// parts splits the nodes into connected parts, the largest first, each starting in the first column.
// The courses with no edge at all fill a grid, which is the last part.
func (d *Diagram) parts() [][]int {
	both := d.graph(everyEdge)
	for _, e := range d.Edges {
		both.AddEdge(e.To, e.From)
	}
	parts := make([][]int, len(d.Nodes))
	for v, part := range both.Components() {
		parts[part] = append(parts[part], v)
	}
	slices.SortStableFunc(parts, func(a, b []int) int { return len(b) - len(a) })
	joined := 0
	var wide []int // the columns that hold courses
	for ; joined < len(parts) && len(parts[joined]) > 1; joined++ {
		first := d.Nodes[slices.MinFunc(parts[joined], func(v, w int) int { return d.Nodes[v].column - d.Nodes[w].column })].column
		for _, v := range parts[joined] {
			if d.Nodes[v].column -= first; !d.Nodes[v].Joint() {
				wide = append(wide, d.Nodes[v].column)
			}
		}
	}
	const leastGridColumns = 4
	wide = slices.Compact(slices.Sorted(slices.Values(append(wide, 0))))
	for len(wide) < leastGridColumns {
		wide = append(wide, wide[len(wide)-1]+1)
	}
	alone := slices.Sorted(slices.Values(slices.Concat(parts[joined:]...)))
	for i, v := range alone {
		d.Nodes[v].column = wide[i%len(wide)]
	}
	return append(parts[:joined], alone)
}
