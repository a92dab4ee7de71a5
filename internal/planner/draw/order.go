package draw

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// grid is one part of a diagram, with a slot for each node and for each edge's way through a column.
type grid struct {
	slots   []slot
	columns [][]int // of slots, from the top
	place   []int   // of each slot in its column
}

type slot struct {
	column    int
	node      int      // or -1 for an edge
	beside    [2][]int // the slots that it joins on the left, and on the right
	height, y float64  // y is the middle
}

const (
	left = iota
	right
)

func (g *grid) add(column, node int, height float64) int {
	for len(g.columns) <= column {
		g.columns = append(g.columns, nil)
	}
	g.slots, g.place = append(g.slots, slot{column: column, node: node, height: height}), append(g.place, len(g.columns[column]))
	g.columns[column] = append(g.columns[column], len(g.slots)-1)
	return len(g.slots) - 1
}

func (g *grid) join(a, b int) {
	g.slots[a].beside[right], g.slots[b].beside[left] = append(g.slots[a].beside[right], b), append(g.slots[b].beside[left], a)
}

// The effort spent on crossings: several starts for a small part, and one for a huge one.
const (
	mostStarts    = 4
	slotsInStarts = 1500
	sweeps        = 6
	mostSiftings  = 4
	widestSifted  = 400
)

// untangle orders each column for few crossings: barycentre sweeps from several starts, each finished by sifting.
func (g *grid) untangle() {
	best, fewest := slices.Clone(g.place), g.crossings()
	keep := func() int {
		crossings := g.crossings()
		if crossings < fewest {
			fewest = crossings
			copy(best, g.place)
		}
		return crossings
	}
	random := rand.New(rand.NewPCG(1, 2))
	for start := 0; fewest > 0 && start < mostStarts && start*len(g.slots) < slotsInStarts; start++ {
		g.orderByWalk(random)
		for sweep := range sweeps {
			g.sweep((start + sweep) % 2)
		}
		crossings := keep()
		for sifting := range mostSiftings {
			for _, column := range g.columns {
				g.sift(column, sifting%2 == 0)
			}
			was := crossings
			if crossings = keep(); crossings == was && sifting > 0 {
				break
			}
		}
	}
	g.place = best
	for s, at := range best {
		g.columns[g.slots[s].column][at] = s
	}
}

// orderByWalk lists slots as a depth-first walk meets them, which leaves a tree with no crossing.
func (g *grid) orderByWalk(random *rand.Rand) {
	filled, seen := make([]int, len(g.columns)), make([]bool, len(g.slots))
	var visit func(s int)
	visit = func(s int) {
		if seen[s] {
			return
		}
		column := g.slots[s].column
		seen[s], g.place[s], g.columns[column][filled[column]] = true, filled[column], s
		filled[column]++
		for _, side := range g.slots[s].beside {
			for _, other := range side {
				visit(other)
			}
		}
	}
	for _, s := range random.Perm(len(g.slots)) {
		visit(s)
	}
}

// sweep sorts each column by where its neighbours on one side are. A slot with none keeps its place.
func (g *grid) sweep(side int) {
	type keyed struct {
		slot   int
		centre float64
	}
	var moving []keyed
	for i := range g.columns {
		column := g.columns[i]
		if side == right {
			column = g.columns[len(g.columns)-1-i]
		}
		moving = moving[:0]
		for _, s := range column {
			if others := g.slots[s].beside[side]; len(others) > 0 {
				sum := 0
				for _, other := range others {
					sum += g.place[other]
				}
				moving = append(moving, keyed{s, float64(sum) / float64(len(others))})
			}
		}
		slices.SortFunc(moving, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.centre, b.centre), g.place[a.slot]-g.place[b.slot]) })
		next := 0
		for at, s := range column {
			if len(g.slots[s].beside[side]) > 0 {
				column[at], g.place[moving[next].slot] = moving[next].slot, at
				next++
			}
		}
	}
}

// sift moves each slot of a column to where it crosses least. Ties go up or down, to get off a plateau.
func (g *grid) sift(column []int, tiesGoDown bool) {
	if len(column) > widestSifted {
		return
	}
	for _, s := range slices.Clone(column) {
		others := slices.Delete(column, g.place[s], g.place[s]+1)
		bestAt, cost, least := 0, 0, 0
		for at, other := range others {
			if cost += g.costOfPassing(s, other); cost < least || cost == least && tiesGoDown {
				bestAt, least = at+1, cost
			}
		}
		for at, other := range slices.Insert(others, bestAt, s) {
			g.place[other] = at
		}
	}
}

// costOfPassing is the change in crossings when a slot goes from above another to below it.
func (g *grid) costOfPassing(s, other int) (cost int) {
	for side := range 2 {
		for _, a := range g.slots[s].beside[side] {
			for _, b := range g.slots[other].beside[side] {
				cost += max(-1, min(g.place[b]-g.place[a], 1))
			}
		}
	}
	return cost
}

// crossings counts them with a Fenwick tree of the edges' right ends (Barth, Jünger and Mutzel 2002).
func (g *grid) crossings() (count int) {
	for i := 1; i < len(g.columns); i++ {
		tree, ends := make([]int, len(g.columns[i])+1), 0
		for _, s := range g.columns[i-1] {
			for _, end := range g.slots[s].beside[right] {
				count += ends
				for at := g.place[end] + 1; at > 0; at -= at & -at {
					count -= tree[at]
				}
			}
			for _, end := range g.slots[s].beside[right] {
				ends++
				for at := g.place[end] + 1; at < len(tree); at += at & -at {
					tree[at]++
				}
			}
		}
	}
	return count
}
