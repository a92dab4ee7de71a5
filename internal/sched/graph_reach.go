package sched

import (
	"cmp"
	"math/bits"
	"slices"
)

// The queries in this file follow every edge, whatever its weight and layer.

// Descendants returns, in ascending order, the nodes that a path leads to from
// any of the given ones. A given node is listed only if such a path reaches it.
func (g *Graph) Descendants(nodes ...int) []int { return g.reachedFrom(g.linked().adjacency, nodes) }

// Ancestors is like [Graph.Descendants], against the edges.
func (g *Graph) Ancestors(nodes ...int) []int { return g.reachedFrom(g.linked().predecessors(), nodes) }

func (g *Graph) reachedFrom(a adjacency, nodes []int) []int {
	roots := make([]int32, len(nodes))
	for i, v := range nodes {
		roots[i] = int32(v)
	}
	var found []int
	for v, reached := range a.reached(roots) {
		if reached && !g.nodes[v].joint {
			found = append(found, v)
		}
	}
	return found
}

// DescendantCounts returns how many other nodes each node leads to.
// Its memory is linear in the size of the graph.
func (g *Graph) DescendantCounts() []int {
	c := condense(g.linked().adjacency)
	// Each counted node has a column, and a component's columns are adjacent.
	firstColumn := make([]int32, c.len()+1)
	for v, node := range g.nodes {
		if !node.joint {
			firstColumn[c.component[v]+1]++
		}
	}
	// Only at a fork can two paths meet again, so only forks need sets.
	firstFork := int32(c.len())
	for v := range int32(c.len()) {
		firstColumn[v+1] += firstColumn[v]
		if len(c.of(v)) > 1 {
			firstFork = min(firstFork, v)
		}
	}
	pastReach := slices.Clone(firstColumn[1:]) // the column after the last that each reaches
	for v := int32(c.len()) - 1; v >= firstFork; v-- {
		for _, w := range c.of(v) {
			pastReach[v] = max(pastReach[v], pastReach[w])
		}
	}
	reach := make([]int, c.len()) // its own nodes included
	var open []int32              // those that may reach into the current chunk
	for first, end := firstColumn[firstFork], firstFork; first < firstColumn[c.len()]; first += chunkSize {
		for ; int(end) < c.len() && firstColumn[end] < first+chunkSize; end++ {
			open = append(open, end)
		}
		for _, v := range slices.Backward(open) {
			row := c.gather(v, end)
			for col := max(firstColumn[v], first); col < min(firstColumn[v+1], first+chunkSize); col++ {
				row.add(col - first)
			}
			reach[v] += row.count()
		}
		kept := open[:0]
		for _, v := range open {
			if pastReach[v] > first+chunkSize {
				kept = append(kept, v)
			} else {
				c.rows[v] = chunk{}
			}
		}
		open = kept
	}
	for v := firstFork - 1; v >= 0; v-- {
		reach[v] = int(firstColumn[v+1] - firstColumn[v])
		for _, only := range c.of(v) {
			reach[v] += reach[only]
		}
	}
	counts := make([]int, len(g.nodes))
	for v, node := range g.nodes {
		if counts[v] = reach[c.component[v]]; !node.joint {
			counts[v]--
		}
	}
	return counts
}

// Reaches reports, for each pair, whether its To is its From or a descendant
// of it. Many pairs cost little more than a few; memory is linear.
func (g *Graph) Reaches(pairs []Edge) []bool {
	c := condense(g.linked().adjacency)
	found := c.beyond(pairs, 1)
	for i, pair := range pairs {
		found[i] = found[i] || c.component[pair.From] == c.component[pair.To]
	}
	return found
}

// Reduce returns the transitive reduction: it splits the edges, in the order
// they were added, into those that are kept and those that the kept ones imply.
// Edges on a loop are all kept.
func (g *Graph) Reduce() (kept, implied []Edge) {
	c := condense(g.linked().adjacency)
	kept = make([]Edge, 0, len(g.edges))
	taken := make([]bool, len(c.to))
	for i, detour := range c.beyond(g.edges, 2) {
		e := g.edges[i]
		if from, to := c.component[e.From], c.component[e.To]; from != to {
			at, _ := slices.BinarySearch(c.of(from), to)
			at += int(c.start[from])
			if detour || taken[at] {
				implied = append(implied, e)
				continue
			}
			taken[at] = true
		}
		kept = append(kept, e)
	}
	return kept, implied
}

// chunkSize is how many targets one pass over the graph follows: a cache line a node.
const chunkSize = 512

type chunk [chunkSize / 64]uint64

func (c *chunk) add(i int32)      { c[i/64] |= 1 << (i % 64) }
func (c *chunk) has(i int32) bool { return c[i/64]&(1<<(i%64)) != 0 }

func (c *chunk) count() (n int) {
	for _, word := range c {
		n += bits.OnesCount64(word)
	}
	return n
}

// A condensation has a node for each strongly connected component. Its edges
// lead to higher nodes, and are sorted and distinct.
type condensation struct {
	adjacency
	component []int32
	rows      []chunk // the targets of the current pass that each node reaches
}

func condense(a adjacency) condensation {
	component, count := a.components()
	arcs := make([]arc, 0, len(a.to))
	for v := range int32(a.len()) {
		for _, w := range a.of(v) {
			if component[v] != component[w] {
				arcs = append(arcs, arc{component[w], component[v]})
			}
		}
	}
	sorted := newAdjacency(count, arcs).reversed()
	distinct := sorted.filter(func(v, e int32) bool { return e == sorted.start[v] || sorted.to[e] != sorted.to[e-1] })
	return condensation{distinct, component, make([]chunk, count)}
}

// gather sets the row of v to the union of the rows of its successors below end.
func (c condensation) gather(v, end int32) *chunk {
	var r0, r1, r2, r3, r4, r5, r6, r7 uint64 // in registers, which an array would not be
	for _, w := range c.of(v) {
		if w >= end {
			break
		}
		s := &c.rows[w]
		r0, r1, r2, r3, r4, r5, r6, r7 = r0|s[0], r1|s[1], r2|s[2], r3|s[3], r4|s[4], r5|s[5], r6|s[6], r7|s[7]
	}
	c.rows[v] = chunk{r0, r1, r2, r3, r4, r5, r6, r7}
	return &c.rows[v]
}

// beyond reports, for each pair, whether a path of at least steps edges (1 or
// 2) joins the components of its nodes.
func (c condensation) beyond(pairs []Edge, steps int) []bool {
	type query struct{ from, to, pair int32 }
	byChunk := make([][]query, c.len()/chunkSize+1)
	for i, pair := range pairs {
		if from, to := c.component[pair.From], c.component[pair.To]; from < to {
			byChunk[to/chunkSize] = append(byChunk[to/chunkSize], query{from, to, int32(i)})
		}
	}
	found := make([]bool, len(pairs))
	for i, queries := range byChunk {
		slices.SortFunc(queries, func(a, b query) int { return cmp.Compare(b.from, a.from) })
		first := int32(i * chunkSize)
		end := min(first+chunkSize, int32(c.len()))
		for v := end - 1; len(queries) > 0; v-- {
			row := c.gather(v, end) // two steps or more, as no row holds its own node
			far := *row
			for _, w := range c.of(v) {
				if first <= w && w < end {
					row.add(w - first)
				}
			}
			if steps == 1 {
				far = *row
			}
			for ; len(queries) > 0 && queries[0].from == v; queries = queries[1:] {
				found[queries[0].pair] = far.has(queries[0].to - first)
			}
		}
	}
	return found
}
