package draw

import (
	"math"
	"slices"
)

// align gives each slot its height, near those that it joins, and returns the lowest edge of any.
func (g *grid) align(top float64) (bottom float64) {
	offsets, heights := make([]float64, len(g.slots)), make([]float64, len(g.columns)) // when each column is packed
	for c, column := range g.columns {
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
		heights[c] = y
	}
	if len(g.ways) > 0 {
		g.drawTogether(offsets, heights)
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

// drawTogether centres the columns, moves each slot toward those that it joins, and straightens their edges.
func (g *grid) drawTogether(offsets, heights []float64) {
	const rounds, slack = 10, 1.2
	for c, column := range g.columns {
		for _, s := range column {
			g.slots[s].y -= heights[c] / 2
		}
	}
	var blocks []block
	band := slack * slices.Max(heights)
	for round := range rounds {
		for _, column := range g.away(round % 2) {
			blocks = g.settle(column, offsets, band, blocks[:0])
		}
	}
	for side := range 2 {
		for _, column := range g.away(side) {
			for at := range column {
				g.straighten(column, at, side, offsets)
			}
			for at := range slices.Backward(column) {
				g.straighten(column, at, side, offsets)
			}
		}
	}
}

// block is a run of slots that touch, and the weighted sum of the shifts that they would like.
type block struct {
	end         int
	sum, weight float64
}

// settle moves a column's slots as near their neighbours as their order allows, by pooling adjacent violators.
func (g *grid) settle(column []int, offsets []float64, height float64, blocks []block) []block {
	const inertia = 0.05
	lowest := 0.0 // the columns stay within a band of this height around zero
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
		blocks, lowest = append(blocks, b), height/2-offsets[s]-g.slots[s].height/2
	}
	start := 0
	for _, b := range blocks {
		for _, s := range column[start:b.end] {
			g.slots[s].y = offsets[s] + max(-height/2, min(b.sum/b.weight, lowest))
		}
		start = b.end
	}
	return blocks
}

// straighten brings a slot level with its neighbour on one side, if there is room and it is not level with one already.
// A lane goes any distance for that, and a node only a little way.
func (g *grid) straighten(column []int, at, side int, offsets []float64) {
	s := &g.slots[column[at]]
	level := func(l link) bool { return g.slots[l.slot].y == s.y }
	if slices.ContainsFunc(s.beside[left], level) || side == right && slices.ContainsFunc(s.beside[right], level) {
		return
	}
	least, most := math.Inf(-1), math.Inf(1)
	if !s.lane() {
		least, most = s.y-courseHeight/2, s.y+courseHeight/2
	}
	if at > 0 {
		least = max(least, g.slots[column[at-1]].y+offsets[column[at]]-offsets[column[at-1]])
	}
	if at+1 < len(column) {
		most = min(most, g.slots[column[at+1]].y+offsets[column[at]]-offsets[column[at+1]])
	}
	for _, l := range s.beside[side] {
		if y := g.slots[l.slot].y; least <= y && y <= most {
			s.y = y
			return
		}
	}
}
