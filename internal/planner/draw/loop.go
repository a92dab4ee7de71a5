package draw

import (
	"fmt"

	"termwise/internal/catalog"
)

// Loop shows a cycle as a ring that runs clockwise. Each code comes before the next, and the last before the first.
// Past so many courses, one joint stands for the rest.
func Loop(cat *catalog.Catalog, codes []string, most int) *Diagram {
	const gap, bow = 28, 30
	ids := make([]catalog.ID, min(len(codes), most))
	for i := range ids {
		ids[i], _ = cat.Lookup(codes[i])
	}
	d := newBuilder(cat, ids).Diagram
	if d.Omitted = len(codes) - len(ids); d.Omitted > 0 {
		d.Nodes = append(d.Nodes, Node{Course: catalog.None, Label: fmt.Sprintf("%d more", d.Omitted), Width: courseWidth, Height: courseHeight})
	}
	// The first node is at the top left. The way leads down the right side, and back up the left.
	count := len(d.Nodes)
	right, left := count/2, count-count/2
	drop := float64(left-1) * (courseHeight + gap)
	for i := range d.Nodes {
		node := &d.Nodes[i]
		node.InCycle, node.X, node.Y = true, gap/2, bow
		if i >= 1 && i <= right {
			node.X, node.Y = node.X+courseWidth+gap, node.Y+float64(i-1)*drop/float64(max(right-1, 1))
		} else if i > right {
			node.Y += float64(count-i) * (courseHeight + gap)
		}
		d.Width = max(d.Width, node.X+courseWidth+gap/2)
	}
	d.Height = drop + courseHeight + 2*bow
	for i := range d.Nodes {
		next := (i + 1) % count
		from, to := d.Nodes[i].Middle(), d.Nodes[next].Middle()
		if count == 1 {
			from.X, to.X = from.X-courseWidth/4, to.X+courseWidth/4
		}
		// An edge leaves by the top on the left side and by the bottom on the right, and arrives the other way about.
		leaves, arrives := side(i == 0 || i > right), -side(next == 0 || next > right)
		if count == 1 {
			arrives = leaves
		}
		from.Y, to.Y = from.Y+leaves*courseHeight/2, to.Y+arrives*courseHeight/2
		reach := float64(gap) / 2
		if leaves == arrives {
			reach = bow
		}
		curve := []Point{from, {from.X, from.Y + leaves*reach}, {to.X, to.Y + arrives*reach}, to}
		if leaves == arrives && from.Y != to.Y {
			// A lone node on the right is higher than the next, which it enters from the side.
			to = Point{to.X + courseWidth/2, to.Y - courseHeight/2}
			curve = []Point{from, {from.X, to.Y}, {from.X, to.Y}, to}
		}
		d.Edges = append(d.Edges, Edge{From: i, To: next, InCycle: true, Curve: curve})
	}
	return d
}

// side is the way from a node's middle to its top, or else to its bottom.
func side(top bool) float64 {
	if top {
		return -1
	}
	return 1
}
