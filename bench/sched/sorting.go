package main

import (
	"log"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"termwise/internal/sched"
)

func (s *shape) ours() *sched.Graph {
	g := sched.NewGraph(s.len())
	for v := range s.len() {
		for _, p := range s.parents(v) {
			g.AddEdge(p, v)
		}
	}
	return g
}

func (s *shape) gonum() *simple.DirectedGraph {
	g := simple.NewDirectedGraph()
	for v := range s.len() {
		g.AddNode(simple.Node(v))
	}
	for v := range s.len() {
		for _, p := range s.parents(v) {
			g.SetEdge(simple.Edge{F: simple.Node(p), T: simple.Node(v)})
		}
	}
	return g
}

// looped adds an edge from the last task back to its first ancestor, which blocks most of the graph.
func (s *shape) looped() *shape {
	last := s.len() - 1
	root := last
	for len(s.parents(root)) > 0 {
		root = s.parents(root)[0]
	}
	return newShape(s.name, s.len(), func(v int) []int {
		if v == root {
			return []int{last}
		}
		return s.parents(v)
	})
}

// sorting pairs Layers with topo.Sort, which both order a graph or refuse it,
// and Components with TarjanSCC, which both group the nodes of its cycles.
// The last column does more than either peer: it also traces a loop and finds what is behind it.
func (b *bench) sorting() {
	b.row("Sorting a built graph (ns per node)", "Layers", "topo.Sort", "looped: Components", "TarjanSCC", "Layers")
	var overSort, overTarjan worst
	for _, s := range shapes() {
		plain, looped := s.ours(), s.looped().ours()
		peerPlain, peerLooped := s.gonum(), s.looped().gonum()
		if len(plain.Layers().Layers) != len(s.layers()) || len(looped.Layers().Cycles) != 1 ||
			slices.Max(looped.Components())+1 != len(topo.TarjanSCC(peerLooped)) {
			log.Fatalf("%v: wrong layers or cycles", s)
		}
		ns := race(3, max(1, s.repeats()-2),
			timed(func() { plain.Layers() }), timed(func() { _, err := topo.Sort(peerPlain); must(err) }),
			timed(func() { looped.Components() }), timed(func() { topo.TarjanSCC(peerLooped) }),
			timed(func() { looped.Layers() }))
		b.row(s.String(), figures(float64(s.len()), ns...))
		overSort.add(ns[1]/ns[0], s)
		overTarjan.add(ns[3]/ns[2], s)
	}
	b.judgeWorst("Layers: over topo.Sort", overSort, 20)
	b.judgeWorst("Cycles: over TarjanSCC", overTarjan, 20)
}
