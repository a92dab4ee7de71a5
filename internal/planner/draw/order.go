package draw

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// The effort spent on crossings. Work counts the items that loops go through, so that every machine draws alike.
const (
	workPerEdge   = 2800
	workPerSlot   = 400
	mostWork      = 20_000_000
	workPerVisit  = 15 // of a slot, in a walk, a sweep or a count
	sweeps        = 4
	leastSize     = 25 // slots: a smaller part gets as many tries, which cost it little
	slotsPerStart = 5
	throwsPerSlot = 2 // in a row and in vain
)

// ordering is a search for the order of each column that has the fewest crossings.
type ordering struct {
	*grid
	place     []int // of each slot in its column
	state     []int // holds place and the columns, to be copied as one
	crossings int
	work      int
	random    *rand.Rand
	sifter
	scratch []int
}

// untangle takes the best of several quick orders, and then improves it by trial: it throws one slot
// elsewhere, lets those around it follow, and keeps the result unless that is worse.
func (g *grid) untangle() {
	if g.inOneRow() {
		return
	}
	o := newOrdering(g)
	best, fewest := make([]int, len(o.state)), math.MaxInt
	keepBest := func() {
		if o.crossings <= fewest {
			fewest = o.crossings
			copy(best, o.state)
		} else {
			o.crossings = fewest
			copy(o.state, best)
		}
	}
	budget, size := g.budget(), max(len(g.slots), leastSize)
	for start := 0; fewest > 0 && o.work < budget/3 && start*slotsPerStart < size; start++ {
		o.walk()
		for sweep := range sweeps {
			o.sweep((start + sweep) % 2)
		}
		o.count()
		keepBest()
	}
	for side := range 2 {
		for _, column := range o.away(side) {
			for _, s := range o.scratch[:copy(o.scratch, column)] {
				if o.crossings > 0 && o.work < budget {
					o.sift(s, side)
				}
			}
		}
	}
	keepBest()
	for inVain := 0; fewest > 0 && o.work < budget && inVain < size*throwsPerSlot; inVain++ {
		if o.throw(o.random.IntN(len(g.slots))); o.crossings < fewest {
			inVain = 0
		}
		keepBest()
	}
}

func (g *grid) budget() int {
	edges := 0
	for _, w := range g.ways {
		edges += len(w.edges)
	}
	return min(edges*workPerEdge+len(g.slots)*workPerSlot, mostWork)
}

func (g *grid) inOneRow() bool {
	return !slices.ContainsFunc(g.columns, func(column []int) bool { return len(column) > 1 })
}

func newOrdering(g *grid) *ordering {
	n := len(g.slots)
	o := &ordering{grid: g, sifter: newSifter(g), state: make([]int, n, 2*n), scratch: make([]int, 2*n+1), random: rand.New(rand.NewPCG(1, 2))}
	o.place = o.state
	for c, column := range g.columns {
		o.state = append(o.state, column...)
		g.columns[c] = o.state[len(o.state)-len(column):]
	}
	return o
}

// away yields the columns, going away from one side.
func (g *grid) away(side int) iter.Seq2[int, []int] {
	if side == right {
		return slices.Backward(g.columns)
	}
	return slices.All(g.columns)
}

// walk lists slots as a random depth-first walk meets them, which keeps each branch of a tree together.
func (o *ordering) walk() {
	o.work += workPerVisit * len(o.slots)
	filled := make([]int, len(o.columns))
	for s := range o.place {
		o.place[s] = -1
	}
	var visit func(s int)
	visit = func(s int) {
		if o.place[s] >= 0 {
			return
		}
		c := o.slots[s].column
		o.place[s], o.columns[c][filled[c]] = filled[c], s
		filled[c]++
		for _, links := range &o.slots[s].beside {
			turn := 0
			if len(links) > 1 {
				turn = o.random.IntN(len(links))
			}
			for _, l := range links[turn:] {
				visit(l.slot)
			}
			for _, l := range links[:turn] {
				visit(l.slot)
			}
		}
	}
	visit(o.random.IntN(len(o.slots)))
	for s := range o.slots {
		visit(s)
	}
}

// sweep sorts each column by the mean place of its neighbours on one side. A slot with none stays where it is.
func (o *ordering) sweep(side int) {
	const fineness, placeBits = 256, 24 // a key is the mean, and then the old place
	o.work += workPerVisit * len(o.slots)
	for _, column := range o.away(side) {
		was := o.scratch[:copy(o.scratch, column)]
		keys := was[len(was):]
		for at, s := range was {
			if links := o.slots[s].beside[side]; len(links) > 0 {
				sum := 0
				for _, l := range links {
					sum += o.place[l.slot]
				}
				keys = append(keys, fineness*sum/len(links)<<placeBits|at)
			}
		}
		slices.Sort(keys)
		for at, s := range was {
			if len(o.slots[s].beside[side]) > 0 {
				column[at], keys = was[keys[0]%(1<<placeBits)], keys[1:]
				o.place[column[at]] = at
			}
		}
	}
}

// count finds the crossings with a Fenwick tree of the edges' right ends (Barth, Jünger and Mutzel 2002).
func (o *ordering) count() {
	o.work += workPerVisit * len(o.slots)
	o.crossings = 0
	for c := 1; c < len(o.columns); c++ {
		tree, ends := o.scratch[:len(o.columns[c])+1], 0
		clear(tree)
		for _, s := range o.columns[c-1] {
			for _, l := range o.slots[s].beside[right] {
				below := ends
				for at := o.place[l.slot] + 1; at > 0; at -= at & -at {
					below -= tree[at]
				}
				o.crossings += below * l.weight
			}
			for _, l := range o.slots[s].beside[right] {
				ends += l.weight
				for at := o.place[l.slot] + 1; at < len(tree); at += at & -at {
					tree[at] += l.weight
				}
			}
		}
	}
}
