package place

import (
	"cmp"
	"math"
	"slices"
)

// filler lists the loads that can follow a state, leaving out those that break a gauge and those
// that another load dominates.
type filler struct {
	*side

	meter *Meter
	taste taste
	dues  []int
	// wanted is when each block had best be done: its due step, or sooner where a choice may rest on it.
	wanted  []int
	byDue   []int32
	order   []int32   // in which a load takes blocks; one that must be there by then comes first
	weights []float64 // what each block costs while it is left
	rooms   [][]int64 // by gauge: the room in all steps before each
	later   []Limit   // by step: the minimums of all later ones

	step     int
	limit    Limit
	values   []float64 // weights, with urgency at this step
	next     *layer
	finished bool

	earlier, now, ready, passed, union bitset

	parent     int32
	left       int // items not in earlier
	cost       float64
	candidates []candidate
	taken      []int32
	shortfalls []shortfall
	sums       []uint64 // by candidate: the loads that it and those after it can add up to
	sumWords   int
	minLoad    int64
	maxLoad    int64
	minPrice   int64
	maxItems   int
	mayAdd     bool // a block that fits and is free to come now must come now
	steps      int64
}

type candidate struct {
	block       int32
	size, price int64
	items       int
	value       float64
	mandatory   bool
	// unsure marks a block whose choices are met only with help from the same term.
	unsure bool
	rest   remainder // of this candidate and those after it
}

type remainder struct {
	size, price          int64
	items                int
	value                float64
	priceRate, valueRate float64 // the most for a unit of size
}

// shortfall is what a load must cost under a gauge, in blocks that are due by some step.
type shortfall struct {
	gauge, due int
	amount     int64
}

func newFiller(s *side, t taste, meter *Meter) *filler {
	in, n := s.in, len(s.in.blocks)
	f := &filler{side: s, meter: meter, taste: t, dues: make([]int, n), byDue: make([]int32, n), values: make([]float64, n)}
	sets := newBitsets(5, n)
	f.earlier, f.now, f.ready, f.passed, f.union = sets[0], sets[1], sets[2], sets[3], sets[4]
	for b := range int32(n) {
		f.dues[b], f.byDue[b] = s.due(b), b
	}
	slices.SortFunc(f.byDue, func(a, b int32) int { return f.dues[a] - f.dues[b] })
	for _, g := range in.gauges {
		rooms := make([]int64, len(in.Limits)+1)
		for step := range in.Limits {
			rooms[step+1] = rooms[step] + g.room[s.term(step)]
		}
		f.rooms = append(f.rooms, rooms)
	}
	if in.lastMinimum >= 0 {
		f.later = make([]Limit, len(in.Limits))
		for step := len(in.Limits) - 2; step >= 0; step-- {
			limit := in.Limits[s.term(step+1)]
			f.later[step] = Limit{MinLoad: f.later[step+1].MinLoad + limit.MinLoad, MinItems: f.later[step+1].MinItems + limit.MinItems}
		}
	}
	if in.maxLoad <= maxSubsetSum {
		f.sumWords = wordsFor(int(in.maxLoad) + 1)
	}
	f.findWanted()
	f.weigh()
	f.arrange()
	meter.Spend(int64(4 * n))
	return f
}

// findWanted passes each block's haste on to what it needs, and to the earliest way through each of its choices.
func (f *filler) findWanted() {
	f.wanted = f.dues
	if f.in.reversible {
		return
	}
	f.wanted = slices.Clone(f.dues)
	for range 3 {
		for b := range f.opposite().inOrder {
			for _, other := range f.before[b] {
				f.wanted[other] = min(f.wanted[other], f.wanted[b]-1)
			}
			for _, other := range f.byThen[b] {
				f.wanted[other] = min(f.wanted[other], f.wanted[b])
			}
			for _, need := range f.in.blocks[b].needs {
				f.hasten(need, b)
			}
		}
	}
}

func (f *filler) hasten(need *blockNeed, owner int32) {
	for _, part := range need.parts {
		f.hasten(part, owner)
	}
	if t := need.tally; t != nil && sum(t.weights) <= 3*need.amount && len(t.blocks)*2 <= len(f.dues)+2 {
		for _, b := range t.blocks {
			if f.head(b) < f.head(owner) {
				f.wanted[b] = min(f.wanted[b], max(f.wanted[owner]-1, f.head(b)))
			}
		}
	}
}

// weigh prices the blocks by the guiding gauge, mixed with their size.
func (f *filler) weigh() {
	in := f.in
	prices := in.gauges[in.guide].price
	rate := float64(sum(in.gauges[0].price)) / float64(max(sum(prices), 1))
	f.weights = make([]float64, len(in.blocks))
	for b := range in.blocks {
		share := float64(in.blocks[b].size) / float64(max(in.maxLoad, 1))
		priced := float64(prices[b]) * rate / float64(max(in.maxLoad, 1))
		f.weights[b] = (0.8*priced+0.2*share)*(1+f.taste.bulk*share-f.lateness(b)/2) + 1e-6
	}
}

// lateness is where in the plan a block's rank would put it, from 0 to 1.
func (f *filler) lateness(b int) float64 {
	if f.taste.late == nil {
		return 0
	}
	return min(f.taste.late[b]/float64(len(f.in.Limits)), 1)
}

func (f *filler) arrange() {
	n, steps := len(f.dues), float64(len(f.in.Limits))
	keys, wish := make([]float64, n), slices.Clone(f.byDue)
	for b := range keys {
		blk := &f.in.blocks[b]
		keys[b] = float64(f.wanted[b]) - f.taste.bulk*10*steps*float64(blk.size)/float64(max(f.in.maxLoad, 1)) + f.lateness(b)*steps
	}
	slices.SortFunc(wish, func(a, b int32) int {
		if keys[a] != keys[b] {
			return cmp.Compare(keys[a], keys[b])
		}
		return cmp.Or(cmp.Compare(f.weights[b], f.weights[a]), int(a-b))
	})
	f.order = make([]int32, 0, n)
	for _, b := range wish {
		f.enlist(b)
	}
}

func (f *filler) enlist(b int32) {
	if !f.union.has(b) {
		f.union.add(b)
		for _, other := range f.byThen[b] {
			f.enlist(other)
		}
		f.order = append(f.order, b)
	}
}

func (f *filler) begin(step int, next *layer) {
	f.step, f.limit, f.next = step, f.in.Limits[f.term(step)], next
	for b, weight := range f.weights {
		f.values[b] = weight + f.taste.urgency/float64(max(f.wanted[b]-step, 0)+1)
	}
}

// expand adds a state's successors to the next layer, in up to budget steps.
func (f *filler) expand(set bitset, parent int32, budget int64) (used int64, listedAll bool) {
	f.earlier, f.parent = set, parent
	f.meter.Spend(int64(len(f.dues)*(1+len(f.rooms))>>3) + 4)
	if !f.findCandidates() || !f.findShortfalls() {
		return 0, true
	}
	f.sumRemainders()
	budget += int64(len(f.candidates))
	f.steps = budget
	f.extend(0, partial{addGap: math.MaxInt64, swapGap: math.MaxInt64})
	f.meter.Spend(budget - f.steps)
	return budget - f.steps, f.steps > 0
}

func (f *filler) findCandidates() bool {
	term, prices := f.term(f.step), f.in.gauges[f.in.guide].price
	f.candidates, f.cost, f.left = f.candidates[:0], 0, 0
	clear(f.ready)
	copy(f.union, f.earlier)
	for _, b := range f.order {
		if f.earlier.has(b) {
			continue
		}
		f.cost += f.values[b]
		blk := &f.in.blocks[b]
		f.left += blk.items
		mandatory := f.dues[b] == f.step || f.earlier.hasAny(blk.follows)
		if f.earlier.hasAll(f.before[b]) && blk.open.Has(term) && f.union.hasAll(f.byThen[b]) {
			f.ready.add(b)
			f.union.add(b)
			f.candidates = append(f.candidates, candidate{block: b, size: blk.size, price: prices[b], items: blk.items, value: f.values[b], mandatory: mandatory})
		} else if mandatory {
			return false
		}
	}
	if f.in.reversible {
		return true
	}
	kept := f.candidates[:0]
	for _, c := range f.candidates {
		blk := &f.in.blocks[c.block]
		if c.unsure = !blk.needsMet(term, f.earlier, f.now); !c.unsure || blk.needsMet(term, f.earlier, f.ready) {
			kept = append(kept, c)
		} else if c.mandatory {
			return false
		}
		f.meter.Used += int64(len(blk.needs))
	}
	f.candidates = kept
	return true
}

// findShortfalls works out what this load must take so that the rest can fit in the later steps.
func (f *filler) findShortfalls() bool {
	f.shortfalls, f.minLoad, f.minPrice = f.shortfalls[:0], f.limit.MinLoad, 0
	for g, rooms := range f.rooms {
		prices := f.in.gauges[g].price
		var owed, worst int64
		for _, b := range f.byDue {
			if f.earlier.has(b) {
				continue
			}
			owed += prices[b]
			if amount := owed - (rooms[f.dues[b]+1] - rooms[f.step+1]); amount > worst {
				if last := len(f.shortfalls) - 1; worst > 0 && f.shortfalls[last].due == f.dues[b] {
					f.shortfalls = f.shortfalls[:last]
				}
				f.shortfalls, worst = append(f.shortfalls, shortfall{g, f.dues[b], amount}), amount
			}
		}
		if worst > rooms[f.step+1]-rooms[f.step] {
			return false
		}
		if g == f.in.guide {
			f.minPrice = worst
		}
		if g == 0 {
			f.minLoad, f.maxLoad = max(f.minLoad, worst), f.limit.MaxLoad
			if f.later != nil {
				f.maxLoad = min(f.maxLoad, owed-f.later[f.step].MinLoad)
			}
		}
	}
	f.mayAdd, f.maxItems = f.later == nil || f.later[f.step] == Limit{}, f.limit.MaxItems
	if !f.mayAdd {
		f.maxItems = min(f.maxItems, f.left-f.later[f.step].MinItems)
	}
	return f.minLoad <= f.maxLoad
}

func (f *filler) sumRemainders() {
	var rest remainder
	words := f.sumWords
	f.sums = slices.Grow(f.sums[:0], (len(f.candidates)+1)*words)[:(len(f.candidates)+1)*words]
	if words > 0 {
		clear(f.sums[len(f.candidates)*words:])
		f.sums[len(f.candidates)*words] = 1
	}
	for at := len(f.candidates) - 1; at >= 0; at-- {
		c := &f.candidates[at]
		size := float64(c.size) + 1e-9
		rest = remainder{
			rest.size + c.size, rest.price + c.price, rest.items + c.items, rest.value + c.value,
			max(rest.priceRate, float64(c.price)/size), max(rest.valueRate, c.value/size),
		}
		c.rest = rest
		bitset(f.sums[at*words:][:words]).addShifted(f.sums[(at+1)*words:][:words], c.size)
	}
	f.meter.Used += int64(len(f.candidates) * (words + 4) >> 3)
}
