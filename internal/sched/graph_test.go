package sched

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLayers(t *testing.T) {
	const a, b, c, d = 0, 1, 2, 3
	beside := func(g *Graph, from, to int) { g.Add(Edge{From: from, To: to, Weight: 1, SameLayer: true}) }
	edges := func(g *Graph, ends ...int) {
		for pair := range slices.Chunk(ends, 2) {
			g.AddEdge(pair[0], pair[1])
		}
	}
	tests := []struct {
		name          string
		build         func(g *Graph)
		layers, loops [][]int
		behind        []int
	}{
		{name: "diamond", layers: [][]int{{a}, {b, c}, {d}},
			build: func(g *Graph) { edges(g, a, c, a, b, b, d, c, d) }},
		{name: "a loop and a node behind it", layers: [][]int{}, loops: [][]int{{a, c, b}}, behind: []int{d},
			build: func(g *Graph) { edges(g, a, c, c, b, b, a, b, d) }},
		{name: "a node that needs itself", layers: [][]int{{b, c, d}}, loops: [][]int{{a}},
			build: func(g *Graph) { edges(g, a, a) }},
		{name: "a loop behind a loop is its own cycle", layers: [][]int{}, loops: [][]int{{a, b}, {c, d}},
			build: func(g *Graph) { edges(g, a, b, b, a, b, c, c, d, d, c) }},
		{name: "a loop with a way out", layers: [][]int{{c, d}, {a}, {b}},
			build: func(g *Graph) { edges(g, a, b, b, a, c, a); g.Need(a, 1) }},
		{name: "a loop whose way out is blocked is only behind", layers: [][]int{{d}}, loops: [][]int{{c}}, behind: []int{a, b},
			build: func(g *Graph) { edges(g, a, b, b, a, c, a, c, c); g.Need(a, 1) }},
		{name: "mutual same-layer edges", layers: [][]int{{c, d}, {a, b}},
			build: func(g *Graph) { beside(g, a, b); beside(g, b, a); edges(g, c, a) }},
		{name: "mutual same-layer edges through an or", layers: [][]int{{a, b}, {c}, {d}},
			build: func(g *Graph) {
				or := g.AddJoint()
				g.Need(or, 1)
				beside(g, b, or)
				beside(g, d, or)
				beside(g, a, b)
				edges(g, or, a, a, c, c, d)
			}},
		{name: "one strict edge makes a cycle", layers: [][]int{{c, d}}, loops: [][]int{{a, b}},
			build: func(g *Graph) { beside(g, a, b); edges(g, b, a) }},
		{name: "weights", layers: [][]int{{a}, {b}, {c, d}},
			build: func(g *Graph) {
				edges(g, a, b, b, c)
				for _, from := range []int{a, b, c} {
					g.Add(Edge{From: from, To: d, Weight: 300})
				}
				g.Need(d, 500)
			}},
		{name: "excluded and unsatisfiable nodes", layers: [][]int{{c}}, behind: []int{a, b, d},
			build: func(g *Graph) { edges(g, a, b, c, d); g.Exclude(a); g.Need(d, 2) }},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := NewGraph(4)
			tt.build(g)
			got := g.Layers()
			var loops [][]int
			for _, cycle := range got.Cycles {
				loops = append(loops, cycle.Loop)
			}
			assert.Equal(t, tt.layers, got.Layers)
			assert.Equal(t, tt.loops, loops)
			assert.Equal(t, tt.behind, got.Behind)
		})
	}
}

func randomGraph(r *rand.Rand, nodes, edges int) *Graph {
	g := new(Graph)
	for v := range nodes {
		if r.IntN(4) == 0 {
			g.AddJoint()
		} else {
			g.AddNode()
		}
		if r.IntN(3) == 0 {
			g.Need(v, r.IntN(4))
		}
		if r.IntN(30) == 0 {
			g.Exclude(v)
		}
	}
	for range edges {
		g.Add(Edge{From: r.IntN(nodes), To: r.IntN(nodes), Weight: r.IntN(3), SameLayer: r.IntN(2) == 0})
	}
	return g
}

// layersByDefinition starts with all nodes in layer 0 and moves the unsatisfied ones on.
func layersByDefinition(g *Graph) []int {
	layer := make([]int, g.Len())
	for moved := true; moved; {
		moved = false
		for v, node := range g.nodes {
			weight, all := 0, true
			for _, e := range g.edges {
				if e.To != v {
					continue
				}
				shares := e.SameLayer || g.nodes[e.From].joint
				if from := layer[e.From]; from != Blocked && (from < layer[v] || from == layer[v] && shares) {
					weight += e.Weight
				} else {
					all = false
				}
			}
			if met := all && !node.hasNeed || node.hasNeed && weight >= node.need; layer[v] != Blocked && (!met || slices.Contains(g.excluded, v)) {
				moved = true
				if layer[v]++; layer[v] > g.Len() {
					layer[v] = Blocked
				}
			}
		}
	}
	return layer
}

func TestLayersAgreeWithTheirDefinition(t *testing.T) {
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 1))
		nodes := 1 + r.IntN(12)
		g := randomGraph(r, nodes, r.IntN(2*nodes+1))
		got := g.Layers()
		require.Equal(t, layersByDefinition(g), got.Of, "seed %d", seed)

		listed := slices.Concat(append(got.Layers, got.Behind)...)
		for _, cycle := range got.Cycles {
			listed = append(listed, cycle.Group...)
			require.Subset(t, cycle.Group, cycle.Loop, "seed %d", seed)
			for i, v := range cycle.Loop {
				require.True(t, leadsThroughJoints(g, v, cycle.Loop[(i+1)%len(cycle.Loop)]), "seed %d", seed)
			}
		}
		slices.Sort(listed)
		var want []int
		for v, node := range g.nodes {
			if !node.joint {
				want = append(want, v)
			}
		}
		require.True(t, slices.Equal(want, listed), "seed %d: each node is listed once", seed)
	}
}

func leadsThroughJoints(g *Graph, from, to int) bool {
	direct := NewGraph(g.Len())
	for _, e := range g.edges {
		if e.From == from || g.nodes[e.From].joint {
			direct.Add(e)
		}
	}
	return slices.Contains(direct.Descendants(from), to)
}

func TestReachabilityAgreesWithSearch(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		nodes := 1 + r.IntN(20)
		if seed%40 == 0 {
			nodes = 3 * chunkSize
		}
		g := randomGraph(r, nodes, r.IntN(nodes+1))
		for range nodes {
			from, to := r.IntN(nodes), r.IntN(nodes)
			if from < to {
				g.AddEdge(from, to)
			}
		}
		kept, implied := g.Reduce()
		require.Len(t, g.edges, len(kept)+len(implied))
		reduced := &Graph{nodes: g.nodes, edges: kept}
		counts := g.DescendantCounts()
		var pairs []Edge
		var reaches []bool
		for v := range nodes {
			below := g.Descendants(v)
			require.True(t, slices.Equal(below, reduced.Descendants(v)), "seed %d", seed)
			if w := r.IntN(nodes); !g.nodes[w].joint && !g.nodes[v].joint {
				require.Equal(t, slices.Contains(below, w), slices.Contains(g.Ancestors(w), v), "seed %d", seed)
				pairs, reaches = append(pairs, Edge{From: v, To: w}), append(reaches, v == w || slices.Contains(below, w))
			}
			require.Len(t, slices.DeleteFunc(below, func(w int) bool { return w == v }), counts[v], "seed %d", seed)
		}
		require.True(t, slices.Equal(reaches, g.Reaches(pairs)), "seed %d", seed)
		for i, e := range kept[:min(len(kept), 30)] {
			without := &Graph{nodes: g.nodes, edges: slices.Delete(slices.Clone(kept), i, i+1)}
			onLoop := g.Reaches([]Edge{{From: e.To, To: e.From}})[0]
			require.True(t, onLoop || !without.Reaches([]Edge{e})[0], "seed %d: %v is implied", seed, e)
		}
	}
}

func TestChainOfAMillionNodes(t *testing.T) {
	const nodes = 1_000_000
	g := NewGraph(nodes)
	for v := 1; v < nodes; v++ {
		g.AddEdge(v-1, v)
	}
	assert.Len(t, g.Layers().Layers, nodes)
	assert.Equal(t, nodes-1, g.DescendantCounts()[0])
	_, implied := g.Reduce()
	assert.Empty(t, implied)

	g.AddEdge(nodes-1, 0)
	cycles := g.Layers().Cycles
	require.Len(t, cycles, 1)
	assert.Len(t, cycles[0].Loop, nodes)
}

func BenchmarkReachability(b *testing.B) {
	const nodes, width = 100_000, 1000
	r := rand.New(rand.NewPCG(1, 5))
	g := NewGraph(nodes)
	for v := width; v < nodes; v++ {
		for range 3 {
			g.AddEdge((v/width-1)*width+r.IntN(width), v)
		}
	}
	b.Run("DescendantCounts", func(b *testing.B) {
		for b.Loop() {
			g.DescendantCounts()
		}
	})
	b.Run("Reduce", func(b *testing.B) {
		for b.Loop() {
			g.Reduce()
		}
	})
}
