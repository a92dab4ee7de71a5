package place

import (
	"slices"
)

// The weights of what makes one valid plan less pleasant than another.
const (
	shortfallCost = 1e6  // for each unit of load or item that a term is below its minimum
	emptyTermCost = 1000 // for each term that follows an empty one
	shunnedCost   = 3
	balanceCost   = 2
	latenessCost  = 0.001
)

// Polish rearranges a plan so that lower ranks come first, loads are even and empty terms come late.
// The plan must be valid but for minimum loads, which Polish tries to reach and never gives up.
// Shunned, which may be nil, counts how much an item should stay out of a term.
func (p *Problem) Polish(terms []int, shunned func(item, term int) int, meter *Meter) []int {
	in := newInstance(p, meter)
	if in == nil || len(in.blocks) == 0 {
		return terms
	}
	if in.setGauges(); !in.narrow(0, meter) {
		return terms
	}
	blockTerms := make([]int, len(in.blocks))
	for item, b := range in.blockOf {
		if b != NoItem {
			blockTerms[b] = terms[item]
		}
	}
	pl := newPolisher(in, shunned, meter)
	best := pl.improve(blockTerms)
	// Chains can trap single moves, so a plan that is still far out of order is also built afresh.
	for width := 1; width <= 4 && pl.disorder(blockTerms) > 0.5*float64(len(in.blocks)) && meter.Running(); width *= 4 {
		if fresh, outcome := in.forward.beam(width, taste{urgency: 0.1, late: pl.to}, meter); outcome == Found {
			if pl.improve(fresh) < best {
				blockTerms = fresh
			}
			break
		}
	}
	return in.itemTerms(blockTerms)
}

type polisher struct {
	*instance

	meter *Meter
	// from and to are the terms that each block's rank would span if the ranks were laid end to end.
	from, to  []float64
	shunned   map[[2]int]int // by block and term
	terms     []int
	loads     []Limit // MaxLoad and MaxItems hold what each term has
	termCosts []float64
	inTerm    []bitset
	earlier   bitset
}

func newPolisher(in *instance, shunned func(item, term int) int, meter *Meter) *polisher {
	n := len(in.blocks)
	pl := &polisher{instance: in, meter: meter, from: make([]float64, n), to: make([]float64, n), earlier: make(bitset, wordsFor(n))}
	byRank := slices.Collect(in.forward.inOrder)
	slices.SortFunc(byRank, func(a, b int32) int { return int(in.blocks[a].rank - in.blocks[b].rank) })
	termsPerBlock := float64(len(in.Limits)) / float64(n)
	for first, end := 0, 0; first < n; first = end {
		for end < n && in.blocks[byRank[end]].rank == in.blocks[byRank[first]].rank {
			end++
		}
		for _, b := range byRank[first:end] {
			if pl.to[b] = Never; !in.blocks[b].flexible {
				head, due := float64(in.forward.head(b)), float64(in.forward.due(b))
				pl.from[b], pl.to[b] = min(float64(first)*termsPerBlock-0.5, due), max(float64(end)*termsPerBlock-0.5, head)
			}
		}
	}
	for item, b := range in.blockOf {
		for term := 0; shunned != nil && b != NoItem && term < len(in.Limits); term++ {
			if pl.shunned == nil {
				pl.shunned = map[[2]int]int{}
			}
			pl.shunned[[2]int{int(b), term}] += shunned(item, term)
		}
	}
	return pl
}

func (pl *polisher) misplacement(b int32, term int) float64 {
	off := max(pl.from[b]-float64(term), float64(term)-pl.to[b], 0)
	return off * off
}

func (pl *polisher) disorder(terms []int) (total float64) {
	for b, term := range terms {
		total += pl.misplacement(int32(b), term)
	}
	return total
}

func (pl *polisher) blockCost(b int32, term int) float64 {
	cost := pl.misplacement(b, term) + latenessCost*float64(term)
	if len(pl.forward.before[b]) > 0 && !pl.blocks[b].flexible {
		cost += latenessCost * float64(term) // of two alike, a sequel comes first, while what it follows is fresh
	}
	if pl.shunned != nil {
		cost += shunnedCost * float64(pl.shunned[[2]int{int(b), term}])
	}
	return cost
}

func (pl *polisher) holds(term int, moreLoad int64, moreItems int) bool {
	return pl.loads[term].MaxLoad+moreLoad <= pl.Limits[term].MaxLoad && pl.loads[term].MaxItems+moreItems <= pl.Limits[term].MaxItems
}

// termCost is the cost of a term with some load and items more than it has.
func (pl *polisher) termCost(term int, moreLoad int64, moreItems int) (cost float64) {
	load, items, limit := pl.loads[term].MaxLoad+moreLoad, pl.loads[term].MaxItems+moreItems, &pl.Limits[term]
	share := float64(load) / float64(max(pl.maxLoad, 1))
	if cost = balanceCost * share * share; items == 0 {
		cost = emptyTermCost * float64(len(pl.Limits)-1-term)
	}
	cost += shortfallCost * float64(max(limit.MinLoad-load, 0)+int64(max(limit.MinItems-items, 0)))
	return cost
}

// improve moves and swaps blocks, in place, while that lowers the cost, which it returns.
func (pl *polisher) improve(terms []int) (cost float64) {
	pl.terms, pl.loads, pl.inTerm = terms, make([]Limit, len(pl.Limits)), newBitsets(len(pl.Limits), len(terms))
	pl.termCosts = make([]float64, len(pl.Limits))
	for term := range pl.termCosts {
		pl.termCosts[term] = pl.termCost(term, 0, 0)
	}
	for b, term := range terms {
		pl.put(int32(b), term, 1)
	}
	for improved := true; improved; {
		improved = false
		for b := range pl.forward.inOrder {
			improved = pl.meter.Running() && pl.relocate(b) || improved
		}
	}
	for b, term := range terms {
		cost += pl.blockCost(int32(b), term)
	}
	for term := range pl.loads {
		cost += pl.termCosts[term]
	}
	return cost
}

// put adds a block to a term, or with a sign of -1 takes it out.
func (pl *polisher) put(b int32, term, sign int) {
	pl.loads[term].MaxLoad += int64(sign) * pl.blocks[b].size
	pl.loads[term].MaxItems += sign * pl.blocks[b].items
	pl.termCosts[term] = pl.termCost(term, 0, 0)
	if pl.terms[b] = term; sign > 0 {
		pl.inTerm[term].add(b)
	} else {
		pl.inTerm[term].remove(b)
	}
}

func (pl *polisher) shift(b int32, to int) {
	if b != NoItem {
		pl.put(b, pl.terms[b], -1)
		pl.put(b, to, 1)
	}
}

// slack is the first and last terms that a block's edges allow while all else stays.
func (pl *polisher) slack(b int32) (first, last int) {
	last = len(pl.Limits) - 1
	for _, other := range pl.forward.before[b] {
		first = max(first, pl.terms[other]+1)
	}
	for _, other := range pl.forward.byThen[b] {
		first = max(first, pl.terms[other])
	}
	for _, other := range pl.backward.before[b] {
		last = min(last, pl.terms[other]-1)
	}
	for _, other := range pl.backward.byThen[b] {
		last = min(last, pl.terms[other])
	}
	return first, last
}

func (pl *polisher) relocate(b int32) bool {
	first, last := pl.slack(b)
	for to := first; to <= last; to++ {
		if to == pl.terms[b] || !pl.blocks[b].open.Has(to) {
			continue
		}
		pl.meter.Spend(int64(1 + pl.loads[to].MaxItems>>1))
		if pl.trade(b, NoItem, to) {
			return true
		}
		for other := range pl.inTerm[to].members {
			if other > b && pl.blocks[other].open.Has(pl.terms[b]) && pl.trade(b, other, to) {
				return true
			}
		}
	}
	return false
}

// trade moves a block to a term, and another, if given, the other way, where that is valid and better.
func (pl *polisher) trade(b, other int32, to int) bool {
	from, load, items := pl.terms[b], pl.blocks[b].size, pl.blocks[b].items
	if other != NoItem {
		load, items = load-pl.blocks[other].size, items-pl.blocks[other].items
	}
	if !pl.holds(to, load, items) || !pl.holds(from, -load, -items) {
		return false
	}
	change := pl.termCost(to, load, items) - pl.termCosts[to] + pl.termCost(from, -load, -items) - pl.termCosts[from] + pl.blockCost(b, to) - pl.blockCost(b, from)
	if other != NoItem {
		change += pl.blockCost(other, from) - pl.blockCost(other, to)
	}
	if change > -1e-4 {
		return false
	}
	if other != NoItem {
		if first, last := pl.slack(other); from < first || from > last {
			return false
		}
	}
	pl.shift(b, to)
	pl.shift(other, from)
	if pl.inOrder(b) && (other == NoItem || pl.inOrder(other)) && pl.choicesHold() {
		return true
	}
	pl.shift(b, from)
	pl.shift(other, to)
	return false
}

func (pl *polisher) inOrder(b int32) bool {
	first, last := pl.slack(b)
	return first <= pl.terms[b] && pl.terms[b] <= last && !pl.inTerm[pl.terms[b]].hasAny(pl.blocks[b].apart)
}

// choicesHold checks all that edges do not cover.
func (pl *polisher) choicesHold() bool {
	if pl.reversible {
		return true
	}
	pl.meter.Spend(int64(len(pl.blocks)))
	clear(pl.earlier)
	for term, now := range pl.inTerm {
		for b := range now.members {
			blk := &pl.blocks[b]
			if !blk.needsMet(term, pl.earlier, now) || len(blk.follows) > 0 && !pl.inTerm[term-1].hasAll(blk.follows) {
				return false
			}
		}
		pl.earlier.addAll(now)
	}
	return true
}
