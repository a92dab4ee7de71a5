package sched

import (
	"math"
	"slices"
)

// Blocked is the layer of a node that can never be placed.
const Blocked = -1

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
	for v, node := range g.nodes {
		if node.excluded {
			missing[v] = math.MaxInt
		}
	}
	result := Layering{Of: l.place(missing)}

	var sizes []int
	var blocked []int32
	for v, layer := range result.Of {
		if layer == Blocked {
			blocked = append(blocked, int32(v))
		} else if !g.nodes[v].joint {
			for len(sizes) <= layer {
				sizes = append(sizes, 0)
			}
			sizes[layer]++
		}
	}
	result.Layers = make([][]int, len(sizes))
	room := make([]int, len(g.nodes))
	for layer, size := range sizes {
		result.Layers[layer], room = room[:0:size], room[size:]
	}
	for v, layer := range result.Of {
		if layer != Blocked && !g.nodes[v].joint {
			result.Layers[layer] = append(result.Layers[layer], v)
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
	missing []int   // the weight that each node still waits for
	layer   []int   // Blocked until placed
	order   []int32 // the placed nodes
	current int
	knots   *knots // nil when there is no loop of same-layer edges
}

// place returns each node's layer, given the weight that it waits for. It uses up missing.
func (l *links) place(missing []int) []int {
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
	for v := range int32(l.len()) {
		p.consider(v)
	}
	for first := 0; ; {
		for next := first; anySameLayer; {
			for ; next < len(p.order); next++ {
				p.release(p.order[next], true)
			}
			if p.knots == nil || !p.untie() {
				break
			}
		}
		placed := p.order[first:]
		if len(placed) == 0 {
			return p.layer
		}
		first = len(p.order)
		p.current++
		for _, v := range placed {
			p.release(v, false)
		}
	}
}

// release meets one kind of the edges out of v.
func (p *placer) release(v int32, sameLayer bool) {
	for e := p.start[v]; e < p.start[v+1]; e++ {
		if p.sameLayer[e] == sameLayer {
			w := p.to[e]
			p.missing[w] -= p.weight[e]
			if p.missing[w] <= 0 || p.knots != nil {
				p.consider(w)
			}
		}
	}
}

func (p *placer) consider(v int32) {
	switch {
	case p.layer[v] != Blocked:
	case p.missing[v] <= 0:
		p.put(v)
	case p.knots != nil:
		p.nominate(v)
	}
}

func (p *placer) put(v int32) {
	p.layer[v] = p.current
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
	if k := p.knots; !k.candidate[v] && p.layer[v] == Blocked && p.missing[v] <= k.offered[v] {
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
	for i := 0; i < len(k.candidates); i++ {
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
	for i := 0; i < len(withdrawn); i++ {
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
