package sched

// components numbers the strongly connected components so that every edge
// stays in its component or leads to a higher one. It is Tarjan's algorithm
// with a stack of its own, so that depth costs no call frames.
func (a adjacency) components() (of []int32, count int) {
	type frame struct{ node, edge, low int32 }
	var (
		visit   = make([]int32, a.len()) // 0 before the visit, -1 once in a component
		visited int32
		open    []int32
		path    []frame
	)
	of = make([]int32, a.len())
	enter := func(v int32) {
		visited++
		visit[v] = visited
		open = append(open, v)
		path = append(path, frame{v, a.start[v], visited})
	}
	// Components are found last first, so starting from the end keeps unrelated nodes in order.
	for root := int32(a.len()) - 1; root >= 0; root-- {
		if visit[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if top.edge < a.start[top.node+1] {
				w := a.to[top.edge]
				top.edge++
				if visit[w] == 0 {
					enter(w)
				} else if visit[w] > 0 {
					top.low = min(top.low, visit[w])
				}
				continue
			}
			path = path[:len(path)-1]
			if top.low < visit[top.node] {
				parent := &path[len(path)-1]
				parent.low = min(parent.low, top.low)
				continue
			}
			for w := int32(-1); w != top.node; {
				w, open = open[len(open)-1], open[:len(open)-1]
				visit[w], of[w] = -1, int32(count)
			}
			count++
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
