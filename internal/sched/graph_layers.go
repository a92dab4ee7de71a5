package sched

import (
	"math"
	"slices"
)

// Blocked is the layer of a node that can never be placed.
const Blocked = -1

// never is a weight that no edges make up for.
const never = math.MaxInt

// A Layering places every node as early as its edges allow.
// Each node but a joint is in one layer, in one cycle's group, or behind.
type Layering struct {
	// Layers holds the nodes of each layer, in ascending order.
	Layers [][]int
	// Of gives each node's layer, counted from 0, or Blocked.
	// For a joint it is the first layer that finds the joint met.
	Of []int
	// Cycles has an entry for each group of nodes that block each other.
	Cycles []Cycle[int]
	// Behind lists the other blocked nodes: those that are excluded, need more
	// than their edges offer, or wait for a blocked node.
	Behind []int
}

// Layers sorts the graph into layers and finds what stands in the way.
//
// Nodes on a loop of same-layer edges alone share a layer, and a loop that
// some node can do without blocks nothing. Neither is a cycle.
//
// It takes O(nodes + edges), except that a knot of same-layer edges is looked
// at again in each layer that brings it a new input.
func (g *Graph) Layers() Layering {
	l := g.linked()
	missing := slices.Clone(l.need)
	for _, v := range g.excluded {
		missing[v] = never
	}
	layerOf, depth := l.place(missing)

	// A counting sort by layer.
	var blocked []int32
	next := make([]int32, depth+2)
	for v, layer := range layerOf {
		if layer == Blocked {
			blocked = append(blocked, int32(v))
		} else if !g.nodes[v].joint {
			next[layer+1]++
		}
	}
	result := Layering{Of: layerOf, Layers: make([][]int, 0, depth)}
	sorted := missing // it has served, and is of the right size
	for layer := 0; next[layer+1] > 0; layer++ {
		next[layer+1] += next[layer]
		result.Layers = append(result.Layers, sorted[next[layer]:next[layer+1]:next[layer+1]])
	}
	for v, layer := range layerOf {
		if layer != Blocked && !g.nodes[v].joint {
			sorted[next[layer]] = v
			next[layer]++
		}
	}
	if len(blocked) > 0 {
		result.Cycles, result.Behind = g.explain(blocked)
	}
	return result
}

// placer is Kahn's algorithm, a layer at a time.
type placer struct {
	*links
	missing []int   // the weight that each node still waits for; never once placed
	layer   []int   // Blocked until placed
	order   []int32 // the placed nodes
	current int
	knots   *knots // nil when there is no loop of same-layer edges
}

// place returns each node's layer, given the weight that it waits for, and the
// number of layers. It uses up missing.
func (l *links) place(missing []int) (layer []int, depth int) {
	p := placer{
		links:   l,
		missing: missing,
		layer:   slices.Repeat([]int{Blocked}, l.len()),
		order:   make([]int32, 0, l.len()),
	}
	anySameLayer := slices.Contains(l.sameLayer, true)
	if anySameLayer {
		p.knots = findKnots(l)
	}
	for v, weight := range missing {
		if weight <= 0 {
			p.put(int32(v))
		} else if p.knots != nil {
			p.nominate(int32(v))
		}
	}
	for first := 0; ; {
		for next := first; anySameLayer && (next < len(p.order) || p.knots != nil && p.untie()); {
			placed := p.order[next:]
			next = len(p.order)
			p.release(placed, true)
		}
		placed := p.order[first:]
		if len(placed) == 0 {
			return p.layer, p.current
		}
		first = len(p.order)
		p.current++
		p.release(placed, false)
	}
}

// release meets one kind of the edges out of the given nodes.
func (p *placer) release(nodes []int32, sameLayer bool) {
	start, to, missing := p.start, p.to, p.missing
	kind, weight := p.sameLayer[:len(to)], p.weight[:len(to)]
	for _, v := range nodes {
		for e, end := start[v], start[v+1]; e < end; e++ {
			if w := to[e]; kind[e] == sameLayer {
				if missing[w] -= weight[e]; missing[w] <= 0 {
					p.put(w)
				} else if p.knots != nil {
					p.nominate(w)
				}
			}
		}
	}
}

func (p *placer) put(v int32) {
	p.layer[v], p.missing[v] = p.current, never
	p.order = append(p.order, v)
}

// knots tracks the loops of same-layer edges. Counting never frees their
// nodes, for each waits for another: they are placed together or not at all.
type knots struct {
	tied       []bool  // by edge: it lies on such a loop
	offered    []int   // by node: the weight of its tied edges
	support    []int   // by node: the weight of its tied edges from candidates
	candidate  []bool  // by node
	candidates []int32 // nodes that their knot might now satisfy
}

func findKnots(l *links) *knots {
	knot, _ := l.filter(func(_, e int32) bool { return l.sameLayer[e] }).components()
	k := &knots{tied: make([]bool, len(l.to)), offered: make([]int, l.len())}
	for v := range int32(l.len()) {
		for e := l.start[v]; e < l.start[v+1]; e++ {
			if w := l.to[e]; l.sameLayer[e] && knot[v] == knot[w] {
				k.tied[e] = true
				k.offered[w] += l.weight[e]
			}
		}
	}
	if !slices.Contains(k.tied, true) {
		return nil
	}
	k.support, k.candidate = make([]int, l.len()), make([]bool, l.len())
	return k
}

func (p *placer) nominate(v int32) {
	if k := p.knots; !k.candidate[v] && p.missing[v] <= k.offered[v] {
		k.candidate[v] = true
		k.candidates = append(k.candidates, v)
	}
}

// untie places the largest set of candidates that satisfy each other, and
// reports whether there was one.
func (p *placer) untie() bool {
	k := p.knots
	eachTied := func(v int32, visit func(w int32, weight int)) {
		for e := p.start[v]; e < p.start[v+1]; e++ {
			if k.tied[e] {
				visit(p.to[e], p.weight[e])
			}
		}
	}
	// Suppose that all of them are placed, with whatever they could bring along.
	for i := 0; i < len(k.candidates); i++ { //nolint:intrange // the list grows meanwhile
		if v := k.candidates[i]; p.layer[v] == Blocked {
			eachTied(v, func(w int32, weight int) {
				if p.nominate(w); k.candidate[w] {
					k.support[w] += weight
				}
			})
		}
	}
	// Then withdraw those that still fall short, until the rest stand.
	var withdrawn []int32
	check := func(v int32) {
		if k.candidate[v] && p.layer[v] == Blocked && k.support[v] < p.missing[v] {
			k.candidate[v] = false
			withdrawn = append(withdrawn, v)
		}
	}
	for _, v := range k.candidates {
		check(v)
	}
	for i := 0; i < len(withdrawn); i++ { //nolint:intrange // the list grows meanwhile
		eachTied(withdrawn[i], func(w int32, weight int) {
			if k.candidate[w] {
				k.support[w] -= weight
				check(w)
			}
		})
	}
	before := len(p.order)
	for _, v := range k.candidates {
		if k.candidate[v] && p.layer[v] == Blocked {
			p.put(v)
		}
		k.candidate[v], k.support[v] = false, 0
	}
	k.candidates = k.candidates[:0]
	return len(p.order) > before
}
