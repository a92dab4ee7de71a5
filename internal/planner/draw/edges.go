package draw

import (
	"slices"

	"termwise/internal/sched"
)

// graph has the edges that keep accepts. The weight of each is its index.
func (d *Diagram) graph(keep func(Edge) bool) *sched.Graph {
	g := sched.NewGraph(len(d.Nodes))
	for i, e := range d.Edges {
		if keep(e) {
			g.Add(sched.Edge{From: e.From, To: e.To, Weight: i})
		}
	}
	return g
}

func everyEdge(Edge) bool { return true }

// inputs lists the edges into each node.
func (d *Diagram) inputs() [][]int {
	return grouped(len(d.Nodes), func(add func(node, edge int)) {
		for i := range d.Edges {
			add(d.Edges[i].To, i)
		}
	})
}

// hideRedundant drops the requisites that a chain of others implies.
func (d *Diagram) hideRedundant() {
	// Each node starts and then ends. A corequisite starts no later than its course, and so ends no later.
	unlisted := len(d.Edges) // the weight of the others is their index
	start, end := func(v int) int { return 2 * v }, func(v int) int { return 2*v + 1 }
	g := sched.NewGraph(2 * len(d.Nodes))
	g.Grow(2 * len(d.Edges))
	for i, e := range d.Edges {
		if i == 0 || e.To != d.Edges[i-1].To {
			g.Add(sched.Edge{From: start(e.To), To: end(e.To), Weight: unlisted})
		}
		switch {
		case e.Optional || d.Nodes[e.To].Joint():
		case e.Corequisite:
			g.Add(sched.Edge{From: start(e.From), To: start(e.To), Weight: i})
			g.Add(sched.Edge{From: end(e.From), To: end(e.To), Weight: unlisted})
		default:
			g.Add(sched.Edge{From: end(e.From), To: start(e.To), Weight: i})
		}
	}
	_, implied := g.Reduce()
	hidden := make([]bool, len(d.Edges)+1)
	for _, e := range implied {
		hidden[e.Weight] = true
	}
	d.dropEdges(hidden)
}

// dropEdges removes the edges that are marked, of as many as have a mark.
func (d *Diagram) dropEdges(dropped []bool) {
	kept := d.Edges[:0]
	for i, e := range d.Edges {
		if i >= len(dropped) || !dropped[i] {
			kept = append(kept, e)
		}
	}
	d.Edges = kept
}

// hideMutual keeps one edge of the two between courses that go together: from a lecture to its lab, as catalogs list them.
func (d *Diagram) hideMutual() {
	together := map[[2]int]bool{}
	for _, e := range d.Edges {
		if e.Corequisite && e.From < e.To {
			together[[2]int{e.To, e.From}] = true
		}
	}
	d.Edges = slices.DeleteFunc(d.Edges, func(e Edge) bool { return e.Corequisite && together[[2]int{e.From, e.To}] })
}
