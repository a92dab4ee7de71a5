package draw

import (
	"math"
	"slices"
)

// arc keeps one node at least so many columns to the left of another.
type arc struct{ from, to, least int }

// other is the end of the arc that is not v.
func (a arc) other(v int) int { return a.from + a.to - v }

// simplex is a spanning tree of arcs at their least length, which hangs from a root in the first column.
type simplex struct {
	arcs     []arc
	touching [][]int // the arcs at each node
	column   []int
	up       []int // the arc to each node's parent
	pull     []int // what the arcs lose in length, in sum, as a node's subtree moves one column right
	moving   []bool
}

// shortestColumns gives the columns that make the arcs shortest in sum, by the network simplex method
// (Gansner, Koutsofios, North and Vo 1993). Each arc must lead to a higher node.
func shortestColumns(nodes int, arcs []arc) []int {
	root := nodes
	s := simplex{column: make([]int, nodes+1), up: make([]int, nodes), pull: make([]int, nodes+1), moving: make([]bool, nodes+1)}
	for _, a := range arcs {
		s.pull[a.from]++
		s.pull[a.to]--
	}
	for v := range nodes {
		s.up[v], arcs = len(arcs), append(arcs, arc{root, v, 0})
	}
	s.arcs, s.touching = arcs, grouped(nodes+1, func(add func(node, arc int)) {
		for i, a := range arcs {
			add(a.from, i)
			add(a.to, i)
		}
	})
	for v := range nodes {
		for _, i := range s.touching[v] {
			if a := arcs[i]; a.to == v && s.slack(a) < 0 {
				s.column[v], s.up[v] = s.column[a.from]+a.least, i
			}
		}
	}
	for v := nodes - 1; v >= 0; v-- {
		s.pull[s.parent(v)] += s.pull[v]
	}
	const mostPasses = 50 // pivots that move nothing could go round for ever
	var subtree []int
	for pass, pivoted := 0, true; pivoted && pass < mostPasses; pass++ {
		pivoted = false
		for v := nodes - 1; v >= 0; v-- {
			if s.pull[v] != 0 && s.pull[v] > 0 == (arcs[s.up[v]].to == v) {
				subtree, pivoted = s.pivot(append(subtree[:0], v)), true
			}
		}
	}
	return slices.Clip(s.column[:nodes])
}

func (s *simplex) slack(a arc) int { return s.column[a.to] - s.column[a.from] - a.least }

func (s *simplex) parent(v int) int { return s.arcs[s.up[v]].other(v) }

// pivot moves the subtree of one node away from its parent until an arc stops it, and hangs it from that arc.
func (s *simplex) pivot(subtree []int) []int {
	top, root := subtree[0], len(s.up)
	for at := 0; at < len(subtree); at++ {
		v := subtree[at]
		s.moving[v] = true
		for _, i := range s.touching[v] {
			if child := s.arcs[i].other(v); child != root && s.up[child] == i {
				subtree = append(subtree, child)
			}
		}
	}
	pull, room, stop, stopped := s.pull[top], math.MaxInt, 0, 0
	for _, v := range subtree {
		for _, i := range s.touching[v] {
			if a := s.arcs[i]; !s.moving[a.other(v)] && pull > 0 == (a.from == v) && s.slack(a) < room {
				room, stop, stopped = s.slack(a), i, v
			}
		}
	}
	for _, v := range subtree {
		s.column[v] += room * max(-1, min(pull, 1))
		s.moving[v] = false
	}
	for v := s.parent(top); v != root; v = s.parent(v) {
		s.pull[v] -= pull
	}
	for v := s.arcs[stop].other(stopped); v != root; v = s.parent(v) {
		s.pull[v] += pull
	}
	// The way from the stopped node up to the old top now leads down.
	for v, below := stopped, 0; ; {
		next := s.parent(v)
		s.up[v], stop = stop, s.up[v]
		s.pull[v], below = pull-below, s.pull[v]
		if v == top {
			return subtree
		}
		v = next
	}
}
