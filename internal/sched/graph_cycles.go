package sched

import "slices"

// A Cycle is a group of nodes that would block each other even if all else were met.
type Cycle[K comparable] struct {
	// Loop is one loop through the group: each node comes before the next, and
	// the last before the first. It starts at its earliest-added node.
	Loop []K
	// Group holds all the nodes, on that loop or on others, in the order they were added.
	Group []K
}

// explain sorts the blocked nodes into cycles and those behind something else.
func (g *Graph) explain(blocked []int32) (cycles []Cycle[int], behind []int) {
	core, ids, group := g.linked().deadlocked(blocked)
	inCycle := make([]bool, len(g.nodes))
	cycleOf := make([]int, len(ids)) // by group, counted from 1
	cameFrom := slices.Repeat([]int32{-1}, len(ids))
	for v, id := range ids {
		if g.nodes[id].joint {
			continue
		}
		if cycleOf[group[v]] == 0 {
			cycles = append(cycles, Cycle[int]{})
			cycleOf[group[v]] = len(cycles)
		}
		cycle := &cycles[cycleOf[group[v]]-1]
		cycle.Group = append(cycle.Group, int(id))
		inCycle[id] = true
		if cycle.Loop != nil {
			continue
		}
		for _, w := range core.loopFrom(int32(v), cameFrom) {
			if !g.nodes[ids[w]].joint {
				cycle.Loop = append(cycle.Loop, int(ids[w]))
			}
		}
	}
	for i := range cycles {
		loop := cycles[i].Loop
		first := slices.Index(loop, slices.Min(loop))
		cycles[i].Loop = slices.Concat(loop[first:], loop[:first])
	}
	for _, v := range blocked {
		if !inCycle[v] && !g.nodes[v].joint {
			behind = append(behind, int(v))
		}
	}
	return cycles, behind
}

// deadlocked narrows the blocked nodes to the strongly connected groups that
// stay blocked when every edge from outside is granted. It returns their
// graph, the id in l of each of its nodes, and each one's group.
func (l *links) deadlocked(blocked []int32) (core *links, ids, group []int32) {
	core, ids = l.within(blocked, make([]int32, l.len())), blocked
	for {
		group, _ = core.components()
		all := make([]int32, len(ids))
		for v := range all {
			all[v] = int32(v)
		}
		core = core.within(all, group)
		var still, stillIDs []int32
		layerOf, _ := core.place(slices.Clone(core.need))
		for v, layer := range layerOf {
			if layer == Blocked {
				still, stillIDs = append(still, int32(v)), append(stillIDs, ids[v])
			}
		}
		if len(still) == len(ids) {
			return core, ids, group
		}
		core, ids = core.within(still, group), stillIDs
	}
}

// within returns the graph of the given nodes, renumbered from 0, and of their
// edges that stay in one group. Every other edge counts as met.
func (l *links) within(nodes, group []int32) *links {
	edges := 0
	for _, v := range nodes {
		edges += len(l.of(v))
	}
	sub := &links{
		adjacency: adjacency{make([]int32, len(nodes)+1), make([]int32, 0, edges)},
		weight:    make([]int, 0, edges),
		sameLayer: make([]bool, 0, edges),
		need:      make([]int, len(nodes)),
	}
	renumbered := slices.Repeat([]int32{-1}, l.len())
	for i, v := range nodes {
		renumbered[v], sub.need[i] = int32(i), l.need[v]
	}
	offered := make([]int, len(nodes))
	for v, from := range renumbered {
		for e := l.start[v]; e < l.start[v+1]; e++ {
			switch to := renumbered[l.to[e]]; {
			case to < 0:
			case from < 0 || group[v] != group[l.to[e]]:
				sub.need[to] -= l.weight[e]
			case l.weight[e] > 0:
				sub.to = append(sub.to, to)
				sub.weight = append(sub.weight, l.weight[e])
				sub.sameLayer = append(sub.sameLayer, l.sameLayer[e])
				offered[to] += l.weight[e]
			}
		}
		if from >= 0 {
			sub.start[from+1] = int32(len(sub.to))
		}
	}
	// Needing more than is offered is no fault of a loop.
	for v := range sub.need {
		sub.need[v] = min(sub.need[v], offered[v])
	}
	return sub
}

// loopFrom returns a shortest loop that leaves v for a later layer, or nil if
// v has no such edge. Searches in separate groups can share cameFrom.
func (l *links) loopFrom(v int32, cameFrom []int32) []int32 {
	var queue []int32
	visit := func(w, from int32) {
		if cameFrom[w] < 0 {
			cameFrom[w] = from
			queue = append(queue, w)
		}
	}
	for e := l.start[v]; e < l.start[v+1]; e++ {
		if !l.sameLayer[e] {
			visit(l.to[e], v)
		}
	}
	if len(queue) == 0 {
		return nil
	}
	for i := 0; cameFrom[v] < 0; i++ {
		for _, w := range l.of(queue[i]) {
			visit(w, queue[i])
		}
	}
	loop := []int32{v}
	for w := cameFrom[v]; w != v; w = cameFrom[w] {
		loop = append(loop, w)
	}
	slices.Reverse(loop)
	return loop
}
