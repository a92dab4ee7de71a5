package sched

import "math"

// components numbers the strongly connected components so that every edge
// stays in its component or leads to a higher one. It is Tarjan's algorithm
// with a stack of its own, so that depth costs no call frames.
func (a adjacency) components() (of []int32, count int) {
	type frame struct{ node, edge, low int32 }
	const closed = math.MaxInt32
	var (
		start, to = a.start, a.to
		visit     = make([]int32, a.len()) // 0 before the visit, then a place in open, counted from 1
		open      = make([]int32, 0, a.len())
		path      = make([]frame, 0, a.len())
	)
	of = make([]int32, a.len())
	// Components are found last first, so starting from the end keeps unrelated nodes in order.
	for root := int32(a.len()) - 1; root >= 0; root-- {
		if visit[root] != 0 {
			continue
		}
		open, visit[root] = append(open, root), 1
		for v, edge, low := root, start[root], int32(1); ; {
			if edge < start[v+1] {
				w := to[edge]
				edge++
				if visit[w] != 0 {
					low = min(low, visit[w])
					continue
				}
				path, open = append(path, frame{v, edge, low}), append(open, w)
				v, edge, low = w, start[w], int32(len(open))
				visit[v] = low
				continue
			}
			if low == visit[v] {
				for _, w := range open[low-1:] {
					visit[w], of[w] = closed, int32(count)
				}
				open = open[:low-1]
				count++
			}
			if len(path) == 0 {
				break
			}
			parent := path[len(path)-1]
			path = path[:len(path)-1]
			v, edge, low = parent.node, parent.edge, min(parent.low, low)
		}
	}
	for v := range of {
		of[v] = int32(count) - 1 - of[v]
	}
	return of, count
}

// Components numbers the groups of nodes that all lead to each other, so that
// every edge stays in its group or leads to a higher one.
func (g *Graph) Components() []int {
	of, _ := g.linked().components()
	groups := make([]int, len(of))
	for v, group := range of {
		groups[v] = int(group)
	}
	return groups
}
