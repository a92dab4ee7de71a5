package draw

import (
	"math"
	"slices"
)

// layOut stacks the parts, whose nodes have their columns, and routes the edges.
func (d *Diagram) layOut(parts [][]int) {
	top := float64(margin)
	if len(d.Headings) > 0 {
		top += headingHeight
	}
	lanes := make([][]float64, len(d.Edges)) // each edge's height in each column that it touches, from the left
	for _, g := range d.grids(parts) {
		g.untangle()
		g.bundle()
		top = g.align(top) + 2*nodeGap
		g.apply(d, lanes)
	}
	d.Height = top - 2*nodeGap + margin
	columns := d.spaceColumns(lanes)
	for i := range d.Nodes {
		node := &d.Nodes[i]
		node.X = columns[node.column].middle() - node.Width/2
	}
	for i := range d.Headings {
		d.Headings[i].At = Point{columns[i].middle(), margin + headingHeight/4}
	}
	for i := range d.Edges {
		d.route(&d.Edges[i], lanes[i], columns)
	}
	// Marked edges come last, to be drawn over those that share their way.
	marked := func(e Edge) bool { return e.Critical || e.InCycle }
	d.Edges = append(slices.DeleteFunc(slices.Clone(d.Edges), marked), slices.DeleteFunc(d.Edges, func(e Edge) bool { return !marked(e) })...)
}

// ends lists an edge's nodes from left to right.
func (d *Diagram) ends(e *Edge) (first, last int) {
	if d.Nodes[e.From].column > d.Nodes[e.To].column {
		return e.To, e.From
	}
	return e.From, e.To
}

// align gives each slot its height, near those that it joins, and returns the lowest edge of any.
func (g *grid) align(top float64) (bottom float64) {
	offsets, tallest := make([]float64, len(g.slots)), 0.0 // when each column is packed
	for _, column := range g.columns {
		y := 0.0
		for at, s := range column {
			switch {
			case at == 0:
			case !g.slots[s].lane() && !g.slots[column[at-1]].lane():
				y += nodeGap
			default:
				y += laneGap
			}
			offsets[s] = y + g.slots[s].height/2
			g.slots[s].y = offsets[s]
			y += g.slots[s].height
		}
		tallest = max(tallest, y)
	}
	const rounds, slack = 10, 1.2
	var blocks []block
	for round := range rounds {
		for i := range g.columns {
			if round%2 == 1 {
				i = len(g.columns) - 1 - i
			}
			blocks = g.settle(g.columns[i], offsets, slack*tallest, blocks[:0])
		}
	}
	highest := math.Inf(1)
	for _, column := range g.columns {
		if len(column) > 0 {
			highest = min(highest, g.slots[column[0]].y-g.slots[column[0]].height/2)
		}
	}
	for i := range g.slots {
		s := &g.slots[i]
		s.y = math.Round(s.y + top - highest)
		bottom = max(bottom, s.y+s.height/2)
	}
	return bottom
}

// block is a run of slots that touch, and the weighted sum of the shifts that they would like.
type block struct {
	end         int
	sum, weight float64
}

// settle moves a column's slots as near their neighbours as their order allows, by pooling adjacent violators.
func (g *grid) settle(column []int, offsets []float64, height float64, blocks []block) []block {
	const inertia = 0.05
	room := height
	for at, s := range column {
		b := block{at + 1, inertia * (g.slots[s].y - offsets[s]), inertia}
		for _, side := range g.slots[s].beside {
			for _, other := range side {
				weight := float64(other.weight)
				if g.slots[s].lane() && g.slots[other.slot].lane() {
					weight *= 4 // keeps long edges straight
				}
				b.sum, b.weight = b.sum+weight*(g.slots[other.slot].y-offsets[s]), b.weight+weight
			}
		}
		for ; len(blocks) > 0; blocks = blocks[:len(blocks)-1] {
			above := blocks[len(blocks)-1]
			if above.sum/above.weight <= b.sum/b.weight {
				break
			}
			b.sum, b.weight = b.sum+above.sum, b.weight+above.weight
		}
		blocks, room = append(blocks, b), height-offsets[s]-g.slots[s].height/2
	}
	start := 0
	for _, b := range blocks {
		for _, s := range column[start:b.end] {
			g.slots[s].y = offsets[s] + max(0, min(b.sum/b.weight, room))
		}
		start = b.end
	}
	return blocks
}

// span is the room that a column takes from left to right.
type span struct{ left, right float64 }

func (s span) middle() float64 { return (s.left + s.right) / 2 }

// spaceColumns makes each column as wide as its nodes, and each gap wider where edges climb steeply.
func (d *Diagram) spaceColumns(lanes [][]float64) []span {
	widths := slices.Repeat([]float64{courseWidth}, len(d.Headings))
	for _, node := range d.Nodes {
		for len(widths) <= node.column {
			widths = append(widths, 0)
		}
		widths[node.column] = max(widths[node.column], node.Width)
	}
	climbs := make([]float64, len(widths))
	for i, lane := range lanes {
		first, _ := d.ends(&d.Edges[i])
		for at := 1; at < len(lane); at++ {
			gap := d.Nodes[first].column + at - 1
			climbs[gap] = max(climbs[gap], math.Abs(lane[at]-lane[at-1]))
		}
	}
	columns := make([]span, len(widths))
	d.Width = margin
	for i, width := range widths {
		columns[i] = span{d.Width, d.Width + width}
		d.Width += width + math.Round(max(leastColumnGap, min(climbs[i]/5, mostColumnGap)))
	}
	return columns
}

func (d *Diagram) route(e *Edge, lane []float64, columns []span) {
	first, last := d.ends(e)
	a, b := &d.Nodes[first], &d.Nodes[last]
	if a.column == b.column {
		// It bows out into the gap on the right, which is free of nodes.
		from, to := Point{a.X + a.Width, a.Y + a.Height*3/4}, Point{b.X + b.Width, b.Y + b.Height/4}
		bow := from.X + leastColumnGap*3/4
		e.Curve = []Point{from, {bow, from.Y}, {bow, to.Y}, to}
		return
	}
	e.Curve = append(make([]Point, 0, 6*len(lane)), Point{a.X + a.Width, lane[0]})
	bendTo := func(to Point) {
		if from := e.Curve[len(e.Curve)-1]; from != to {
			middle := (from.X + to.X) / 2
			e.Curve = append(e.Curve, Point{middle, from.Y}, Point{middle, to.Y}, to)
		}
	}
	for at := 1; at < len(lane); at++ {
		bendTo(Point{columns[a.column+at-1].right, lane[at-1]})
		bendTo(Point{columns[a.column+at].left, lane[at]})
	}
	bendTo(Point{b.X, lane[len(lane)-1]})
	if first != e.From {
		slices.Reverse(e.Curve)
	}
}
