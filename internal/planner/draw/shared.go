package draw

import (
	"cmp"
	"slices"
)

// joinShared leads the edges into courses with the same several requisites through one "and" joint.
// Three courses that lead to forty then take 43 edges that never cross, in place of 120 that do.
func (d *Diagram) joinShared() {
	inputs := d.inputs()
	byStart := func(e, f int) int {
		return cmp.Or(d.Edges[e].From-d.Edges[f].From, d.Edges[e].style()-d.Edges[f].style())
	}
	var courses []int
	for v, edges := range inputs {
		if len(edges) > 1 && !d.Nodes[v].Joint() && !d.Nodes[v].InCycle {
			slices.SortFunc(edges, byStart)
			courses = append(courses, v)
		}
	}
	unlike := func(v, w int) int { return slices.CompareFunc(inputs[v], inputs[w], byStart) }
	slices.SortStableFunc(courses, unlike)
	replaced := make([]bool, len(d.Edges))
	for alike := range runs(courses, unlike) {
		shared := inputs[alike[0]]
		if len(alike)*len(shared) <= len(alike)+len(shared) {
			continue
		}
		joint := len(d.Nodes)
		d.Nodes = append(d.Nodes, newJoint("and"))
		for _, v := range alike {
			out := Edge{From: joint, To: v, Corequisite: true}
			for at, edge := range inputs[v] {
				out.Corequisite = out.Corequisite && d.Edges[edge].Corequisite
				if d.Edges[edge].Critical {
					out.Critical, d.Edges[shared[at]].Critical, d.Nodes[joint].Critical = true, true, true
				}
				replaced[edge] = v != alike[0]
			}
			d.Edges = append(d.Edges, out)
		}
		for _, edge := range shared {
			d.Edges[edge].To = joint
		}
	}
	d.dropEdges(replaced)
}
