package draw

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestColumnsMakeArcsAsShortAsBruteForceDoes(t *testing.T) {
	const nodes = 6
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var arcs []arc
		for range 3 + random.IntN(8) {
			to := 1 + random.IntN(nodes-1)
			arcs = append(arcs, arc{random.IntN(to), to, 1})
		}
		// length is that of the arcs among the nodes that have a column so far.
		length := func(columns []int) (sum int, allowed bool) {
			for _, a := range arcs {
				if a.to < len(columns) {
					if columns[a.to] <= columns[a.from] {
						return 0, false
					}
					sum += columns[a.to] - columns[a.from]
				}
			}
			return sum, true
		}
		least := math.MaxInt
		var extend func(columns []int)
		extend = func(columns []int) {
			if sum, allowed := length(columns); allowed && len(columns) == nodes {
				least = min(least, sum)
			} else if allowed {
				for column := range nodes {
					extend(append(columns, column))
				}
			}
		}
		extend(nil)
		got, allowed := length(shortestColumns(nodes, slices.Clone(arcs)))
		require.True(t, allowed, "seed %d", seed)
		require.Equal(t, least, got, "seed %d", seed)
	}
}

// randomGrid has nodes in so many columns, and edges of any length.
func randomGrid(random *rand.Rand, nodes, columns, edges int) *grid {
	d, all := &Diagram{Nodes: make([]Node, nodes)}, random.Perm(nodes)
	for v := range d.Nodes {
		d.Nodes[v].column = v % columns
	}
	for range edges {
		d.Edges = append(d.Edges, Edge{From: random.IntN(nodes), To: random.IntN(nodes)})
	}
	return d.grids([][]int{all})[0]
}

func crossingsByPairs(g *grid) (count int) {
	for _, column := range g.columns[:len(g.columns)-1] {
		for at, upper := range column {
			for _, lower := range column[at+1:] {
				next := g.columns[g.slots[upper].column+1]
				for _, a := range g.slots[upper].beside[right] {
					for _, b := range g.slots[lower].beside[right] {
						if slices.Index(next, a.slot) > slices.Index(next, b.slot) {
							count += a.weight * b.weight
						}
					}
				}
			}
		}
	}
	return count
}

func TestTheSearchKeepsCountOfItsCrossings(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		o := newOrdering(randomGrid(random, 30, 5, 40))
		o.walk()
		o.count()
		for range 20 {
			require.Equal(t, crossingsByPairs(o.grid), o.crossings, "seed %d", seed)
			o.throw(random.IntN(len(o.slots)))
		}
	}
}

func TestEdgesShareALaneOnlyWhereThatAddsNoCrossingAndNoDoubt(t *testing.T) {
	shared := 0
	for seed := range uint64(50) {
		g := randomGrid(rand.New(rand.NewPCG(seed, 2)), 20, 5, 40)
		g.untangle()
		before := crossingsByPairs(g)
		g.bundle()
		require.LessOrEqual(t, crossingsByPairs(g), before, "seed %d", seed)
		for _, w := range g.ways {
			met := false
			for _, s := range w.slots[1 : len(w.slots)-1] {
				several := func(links []link) bool {
					return slices.ContainsFunc(links, func(l link) bool { return l.slot != links[0].slot })
				}
				met = met || several(g.slots[s].beside[left])
				require.False(t, met && several(g.slots[s].beside[right]), "seed %d", seed)
			}
		}
		shared += len(g.slots) - len(slices.Concat(g.columns...))
	}
	require.Positive(t, shared)
}

func TestATreeHasNoCrossing(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 3))
		d := &Diagram{Nodes: make([]Node, 120)}
		for v := 1; v < len(d.Nodes); v++ {
			parent := random.IntN(v)
			d.Nodes[v].column, d.Edges = d.Nodes[parent].column+1+random.IntN(2), append(d.Edges, Edge{From: parent, To: v})
		}
		g := d.grids([][]int{random.Perm(len(d.Nodes))})[0]
		g.untangle()
		require.Zero(t, crossingsByPairs(g), "seed %d", seed)
	}
}
