package sched

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// An Edge says that From comes before To.
type Edge struct {
	From, To int
	// Weight is what the edge counts towards the [Graph.Need] of To. AddEdge uses 1.
	Weight int
	// SameLayer lets From share the layer of To. It is implied when From is a joint.
	SameLayer bool
}

// A Graph is a directed graph over the nodes 0 to Len()-1. It may hold loops
// and repeated edges. The zero value is an empty graph.
//
// Any number of goroutines may query a graph once it is no longer changed.
type Graph struct {
	nodes    []graphNode
	edges    []Edge
	excluded []int
	links    atomic.Pointer[links] // built by the first query after a change
}

type graphNode struct {
	need           int
	hasNeed, joint bool
}

// NewGraph returns a graph of the given number of nodes and no edges.
func NewGraph(nodes int) *Graph {
	return &Graph{nodes: make([]graphNode, nodes)}
}

// Len returns the number of nodes, joints included.
func (g *Graph) Len() int { return len(g.nodes) }

// AddNode adds a node and returns its id.
func (g *Graph) AddNode() int {
	g.changed()
	g.nodes = append(g.nodes, graphNode{})
	return len(g.nodes) - 1
}

// AddJoint adds a node that only combines its inputs, as a bracket does in a
// rule. A joint takes no layer, so edges out of it add none: whether an input
// may share a layer is said on the edge into the joint. Lists and counts of
// nodes leave joints out.
func (g *Graph) AddJoint() int {
	id := g.AddNode()
	g.nodes[id].joint = true
	return id
}

// Grow makes room for this many more edges.
func (g *Graph) Grow(edges int) { g.edges = slices.Grow(g.edges, edges) }

// AddEdge puts from in an earlier layer than to, with a weight of 1.
func (g *Graph) AddEdge(from, to int) { g.Add(Edge{From: from, To: to, Weight: 1}) }

// Add adds an edge. It panics on an unknown node or a negative weight.
func (g *Graph) Add(e Edge) {
	if min(e.From, e.To, e.Weight) < 0 || max(e.From, e.To) >= len(g.nodes) {
		panic(fmt.Sprintf("sched: bad edge %+v in a graph of %d nodes", e, len(g.nodes)))
	}
	g.changed()
	g.edges = append(g.edges, e)
}

// Need makes node wait only until the weights of its met edges add up to
// weight: 1 is an "or" of plain edges. Without it a node waits for every edge.
func (g *Graph) Need(node, weight int) {
	g.changed()
	g.nodes[node].need, g.nodes[node].hasNeed = weight, true
}

// Exclude keeps node out of every layer, and with it all that cannot do without it.
func (g *Graph) Exclude(node int) { g.excluded = append(g.excluded, node) }

func (g *Graph) changed() {
	if g.links.Load() != nil {
		g.links.Store(nil)
	}
}

// adjacency lists the successors of every node in one flat array.
type adjacency struct {
	start []int32 // the successors of v are to[start[v]:start[v+1]]
	to    []int32
}

func (a adjacency) len() int           { return len(a.start) - 1 }
func (a adjacency) of(v int32) []int32 { return a.to[a.start[v]:a.start[v+1]] }

// arc is an edge at its smallest.
type arc struct{ from, to int32 }

// newAdjacency groups arcs by their source, keeping their order.
func newAdjacency(nodes int, arcs []arc) adjacency {
	start := make([]int32, nodes+2)
	for _, a := range arcs {
		start[a.from+2]++
	}
	accumulate(start)
	to := make([]int32, len(arcs))
	for _, a := range arcs {
		to[start[a.from+1]] = a.to
		start[a.from+1]++
	}
	return adjacency{start[:nodes+1], to}
}

// filter returns the graph of the edges that keep accepts. It passes each
// edge's source and its position in a.to.
func (a adjacency) filter(keep func(from, edge int32) bool) adjacency {
	kept := adjacency{start: make([]int32, len(a.start))}
	for v := range int32(a.len()) {
		for e := a.start[v]; e < a.start[v+1]; e++ {
			if keep(v, e) {
				kept.to = append(kept.to, a.to[e])
			}
		}
		kept.start[v+1] = int32(len(kept.to))
	}
	return kept
}

// reversed turns every edge round. Each list of the result is ascending.
func (a adjacency) reversed() adjacency {
	start := make([]int32, len(a.start)+1)
	for _, w := range a.to {
		start[w+2]++
	}
	accumulate(start)
	to := make([]int32, len(a.to))
	for v := range int32(a.len()) {
		for _, w := range a.of(v) {
			to[start[w+1]] = v
			start[w+1]++
		}
	}
	return adjacency{start[:len(a.start)], to}
}

func accumulate(counts []int32) {
	var sum int32
	for i, count := range counts {
		sum += count
		counts[i] = sum
	}
}

// reached marks the nodes at the end of a path of one edge or more from a root.
func (a adjacency) reached(roots []int32) []bool {
	seen := make([]bool, a.len())
	for stack := slices.Clone(roots); len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, w := range a.of(v) {
			if !seen[w] {
				seen[w] = true
				stack = append(stack, w)
			}
		}
	}
	return seen
}

// links is a graph laid out for walking.
type links struct {
	adjacency
	weight    []int  // by position in to
	sameLayer []bool // likewise
	need      []int  // by node
	backward  atomic.Pointer[adjacency]
}

func (g *Graph) linked() *links {
	if l := g.links.Load(); l != nil {
		return l
	}
	// Grouping the edges' indices gives their order; the targets then replace them.
	arcs := make([]arc, len(g.edges))
	for i, e := range g.edges {
		arcs[i] = arc{int32(e.From), int32(i)}
	}
	l := &links{
		adjacency: newAdjacency(len(g.nodes), arcs),
		weight:    make([]int, len(arcs)),
		sameLayer: make([]bool, len(arcs)),
		need:      make([]int, len(g.nodes)),
	}
	for at, i := range l.to {
		e := g.edges[i]
		if !g.nodes[e.To].hasNeed {
			e.Weight = 1 // every edge is waited for, even one of no weight
		}
		l.to[at], l.weight[at] = int32(e.To), e.Weight
		l.sameLayer[at] = e.SameLayer || g.nodes[e.From].joint
		l.need[e.To]++
	}
	for v, node := range g.nodes {
		if node.hasNeed {
			l.need[v] = node.need
		}
	}
	g.links.Store(l)
	return l
}

func (l *links) predecessors() adjacency {
	if l.backward.Load() == nil {
		l.backward.Store(new(l.reversed()))
	}
	return *l.backward.Load()
}
