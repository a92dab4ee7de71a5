package draw

import (
	"cmp"
	"slices"
)

// grid is one part of a diagram in columns of slots. Twins, which are nodes of one column with the same edges,
// share a slot. An edge has a slot, its lane, in each column that it passes through.
type grid struct {
	slots   []slot
	columns [][]int // of slots, from the top
	ways    []way
}

type slot struct {
	column    int
	nodes     []int     // none in a lane
	style     int       // of a lane's edges, and their direction
	beside    [2][]link // to the left, and to the right
	height, y float64   // y is the middle
}

func (s *slot) lane() bool { return s.nodes == nil }

const (
	left = iota
	right
)

// link leads to a slot in the next column, and stands for so many edges.
type link struct{ slot, weight int }

// way is the slots, from the left, of all the edges between two sets of twins.
type way struct{ edges, slots []int }

// twinOrder compares nodes so that twins are equal. A node with several edges has no twin if one of them is long,
// as its long edge may do better on the other side of a column.
func (d *Diagram) twinOrder() func(v, w int) int {
	type end struct{ node, style int }
	ends := grouped(len(d.Nodes), func(add func(int, end)) {
		for i := range d.Edges {
			e := &d.Edges[i]
			add(e.From, end{e.To, e.style()})
			add(e.To, end{e.From, e.style()})
		}
	})
	byEnd := func(a, b end) int { return cmp.Or(a.node-b.node, a.style-b.style) }
	for v, list := range ends {
		slices.SortFunc(list, byEnd)
		if len(list) > 1 && slices.ContainsFunc(list, func(e end) bool { return apart(&d.Nodes[v], &d.Nodes[e.node]) > 1 }) {
			ends[v] = append(list[:0], end{v, -1})
		}
	}
	return func(v, w int) int {
		if a, b := &d.Nodes[v], &d.Nodes[w]; a.column != b.column || a.Height != b.Height {
			return cmp.Or(a.column-b.column, int(a.Height-b.Height))
		}
		return slices.CompareFunc(ends[v], ends[w], byEnd)
	}
}

func apart(a, b *Node) int { return max(a.column-b.column, b.column-a.column) }

// grids makes a grid of each part.
func (d *Diagram) grids(parts [][]int) (grids []*grid) {
	leaving := grouped(len(d.Nodes), func(add func(node, edge int)) {
		for i := range d.Edges {
			if first, last := d.ends(&d.Edges[i]); d.Nodes[first].column < d.Nodes[last].column {
				add(first, i)
			}
		}
	})
	unlike, slotOf := d.twinOrder(), make([]int, len(d.Nodes))
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		slices.SortFunc(part, func(v, w int) int { return cmp.Or(unlike(v, w), v-w) })
		g := &grid{slots: make([]slot, 0, 2*len(part))}
		for twins := range runs(part, unlike) {
			for _, v := range twins {
				slotOf[v] = len(g.slots)
			}
			first := &d.Nodes[twins[0]]
			g.slots = append(g.slots, slot{column: first.column, nodes: twins, height: float64(len(twins))*(first.Height+nodeGap) - nodeGap})
		}
		g.addWays(d, leaving, slotOf)
		g.columns = grouped(d.Nodes[part[len(part)-1]].column+1, func(add func(column, s int)) {
			for s := range g.slots {
				add(g.slots[s].column, s)
			}
		})
		g.link()
		grids = append(grids, g)
	}
	return grids
}

func (g *grid) addWays(d *Diagram, leaving [][]int, slotOf []int) {
	target := func(edge int) int {
		_, last := d.ends(&d.Edges[edge])
		return slotOf[last]
	}
	style := func(edge int) int {
		e := &d.Edges[edge]
		if first, _ := d.ends(e); first != e.From {
			return styles + e.style()
		}
		return e.style()
	}
	unlike := func(e, f int) int { return cmp.Or(target(e)-target(f), style(e)-style(f)) }
	for from, source := range g.slots {
		edges := leaving[source.nodes[0]]
		for _, twin := range source.nodes[1:] {
			edges = append(edges, leaving[twin]...)
		}
		slices.SortFunc(edges, unlike)
		for alike := range runs(edges, unlike) {
			to := target(alike[0])
			slots := append(make([]int, 0, g.slots[to].column-source.column+1), from)
			for column := source.column + 1; column < g.slots[to].column; column++ {
				slots = append(slots, len(g.slots))
				g.slots = append(g.slots, slot{column: column, style: style(alike[0])})
			}
			g.ways = append(g.ways, way{alike, append(slots, to)})
		}
	}
}

func (g *grid) link() {
	links := grouped(2*len(g.slots), func(add func(int, link)) {
		for _, w := range g.ways {
			for at, s := range w.slots[1:] {
				add(2*s+left, link{w.slots[at], len(w.edges)})
				add(2*w.slots[at]+right, link{s, len(w.edges)})
			}
		}
	})
	for s := range g.slots {
		g.slots[s].beside = [2][]link(links[2*s:])
	}
}

// bundle lets edges share their lanes for as long as they lie side by side, which adds no crossing: first those
// from one node, and then those to one node. Edges never part after they have met, so each way can be followed.
func (g *grid) bundle() {
	into, forks := make([]int, len(g.slots)), make([]bool, len(g.slots))
	for side := range 2 {
		for c, column := range g.away(side) {
			kept := column[:0]
			for _, s := range column {
				into[s] = s
				if here := &g.slots[s]; here.lane() {
					next := here.beside[side][0].slot
					forks[s] = forks[next] || slices.ContainsFunc(here.beside[side], func(l link) bool { return l.slot != next })
					if above := len(kept) - 1; above >= 0 && !forks[s] && !forks[kept[above]] {
						if other := &g.slots[kept[above]]; other.lane() && other.style == here.style && into[other.beside[side][0].slot] == into[next] {
							into[s] = kept[above]
							continue
						}
					}
				}
				kept = append(kept, s)
			}
			g.columns[c] = kept
		}
		for _, w := range g.ways {
			for at, s := range w.slots {
				w.slots[at] = into[s]
			}
		}
		g.link()
	}
}

// apply gives each node its height, and each edge its height in each column that it touches.
func (g *grid) apply(d *Diagram, lanes [][]float64) {
	for i := range g.slots {
		s := &g.slots[i]
		for at, v := range s.nodes {
			d.Nodes[v].Y = s.y - s.height/2 + float64(at)*(d.Nodes[v].Height+nodeGap)
		}
	}
	for _, w := range g.ways {
		for _, edge := range w.edges {
			first, last := d.ends(&d.Edges[edge])
			heights := make([]float64, len(w.slots))
			for at, s := range w.slots {
				heights[at] = g.slots[s].y
			}
			heights[0], heights[len(heights)-1] = d.Nodes[first].Middle().Y, d.Nodes[last].Middle().Y
			lanes[edge] = heights
		}
	}
}
