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
		d.Width += width + math.Round(max(leastColumnGap, min(climbs[i]/4, mostColumnGap)))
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
	e.Curve = []Point{{a.X + a.Width, lane[0]}}
	bendTo := func(to Point) {
		if from := e.Curve[len(e.Curve)-1]; from != to {
			middle := (from.X + to.X) / 2
			e.Curve = append(e.Curve, Point{middle, from.Y}, Point{middle, to.Y}, to)
		}
	}
	for at := 1; at < len(lane); at++ {
		if lane[at] != lane[at-1] {
			bendTo(Point{columns[a.column+at-1].right, lane[at-1]})
			bendTo(Point{columns[a.column+at].left, lane[at]})
		}
	}
	bendTo(Point{b.X, lane[len(lane)-1]})
	if first != e.From {
		slices.Reverse(e.Curve)
	}
}
