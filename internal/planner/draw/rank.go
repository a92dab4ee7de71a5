package draw

import (
	"cmp"
	"slices"

	"termwise/internal/planner"
	"termwise/internal/sched"
)

// rank gives each node a column, so that edges lead to the right and are short.
func (d *Diagram) rank(report *planner.CheckReport) {
	place := d.placesInLoops(report)
	before, after := make([][]int, len(d.Nodes)), make([][]int, len(d.Nodes))
	forward := sched.NewGraph(len(d.Nodes))
	for _, e := range d.Edges {
		from, to := e.From, e.To
		if place[from] > place[to] {
			from, to = to, from
		}
		if from != to {
			forward.AddEdge(from, to)
			before[to], after[from] = append(before[to], from), append(after[from], to)
		}
	}
	layering := forward.Layers()
	column, order := layering.Of, slices.Concat(layering.Layers...)
	for moved := true; moved; {
		moved = false
		for _, v := range slices.Backward(order) {
			moved = pullRight(v, column, before, after) || moved
		}
	}
	for v := range d.Nodes {
		d.Nodes[v].column = column[v]
	}
}

// pullRight moves a node one column on, with all that it would push, where that shortens the edges in sum.
func pullRight(v int, column []int, before, after [][]int) bool {
	group, gain := []int{v}, 0
	for i := 0; i < len(group); i++ {
		w := group[i]
		gain += len(after[w]) - len(before[w])
		for _, next := range after[w] {
			if column[next] == column[w]+1 && !slices.Contains(group, next) {
				group = append(group, next)
			}
		}
		// A course that leads only here comes along for nothing.
		for _, previous := range before[w] {
			if len(before[previous]) == 0 && len(after[previous]) == 1 && !slices.Contains(group, previous) {
				group = append(group, previous)
			}
		}
	}
	if gain <= 0 {
		return false
	}
	for _, w := range group {
		column[w]++
	}
	return true
}

// placesInLoops puts all nodes in one order that every edge follows, but for the way back in a loop.
func (d *Diagram) placesInLoops(report *planner.CheckReport) []int {
	loop := d.graph(everyEdge).Components()
	layer := make([]uint, len(d.Nodes)) // NoLayer comes last
	order := make([]int, len(d.Nodes))
	for v, node := range d.Nodes {
		if order[v] = v; !node.Joint() {
			layer[v] = uint(report.Layer[node.Course])
		}
	}
	slices.SortStableFunc(order, func(v, w int) int { return cmp.Or(loop[v]-loop[w], cmp.Compare(layer[v], layer[w])) })
	place := make([]int, len(order))
	for i, v := range order {
		place[v] = i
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
