package place

import (
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// instance is the chosen items of a problem, as blocks.
type instance struct {
	*Problem

	blocks    []block
	blockOf   []int32 // by item
	forward   side
	backward  side
	gauges    []gauge
	guide     int // the gauge that says best which loads are wasteful
	maxLoad   int64
	mostItems int // in one block
	// lastMinimum is the last term with a minimum load, or -1.
	lastMinimum int
	// reversible says that order is all that binds the blocks, so the search may also run from the last term.
	reversible bool
	counted    bool // some term limits the number of items
}

// block is items that must share a term.
type block struct {
	size     int64
	items    int
	rank     int32
	flexible bool
	// offered is the terms that it could be in if nothing else were planned; open is those that remain.
	offered, open Terms
	// needs are those that leave a choice. The others are edges.
	needs   []*blockNeed
	roles   []role
	follows []int32
	apart   []int32
	// tied marks a block that could break something by moving to an earlier term.
	tied bool
}

type blockNeed struct {
	amount int64
	parts  []*blockNeed
	tally  *tally
}

// tally is a pool over blocks.
type tally struct {
	blocks  []int32
	weights []int64
	timing  plan.Timing
	hoped   []int64 // by term: the weight that hoped items give
}

// role is a block's weight in a tally.
type role struct {
	tally  *tally
	weight int64
}

// met evaluates the need for a term, given the blocks in earlier terms and those in it.
func (n *blockNeed) met(term int, earlier, now bitset) bool {
	missing := n.amount
	for _, part := range n.parts {
		if missing > 0 && part.met(term, earlier, now) {
			missing--
		}
	}
	if t := n.tally; t != nil {
		if t.hoped != nil {
			missing -= t.hoped[term]
		}
		for i, b := range t.blocks {
			if t.timing != plan.SameTerm && earlier.has(b) || t.timing != plan.Before && now.has(b) {
				missing -= t.weights[i]
			}
		}
	}
	return missing <= 0
}

func (b *block) needsMet(term int, earlier, now bitset) bool {
	for _, need := range b.needs {
		if !need.met(term, earlier, now) {
			return false
		}
	}
	return true
}

// edge puts one item or block no later than another, or strictly before it.
type edge struct {
	from, to int32
	strict   bool
}

type choice struct {
	item int32
	need *Need
}

type builder struct {
	*instance

	chosen  []int32
	edges   []edge
	choices []choice
	tallies []*tally
}

// newInstance returns nil where the items plainly cannot be placed.
func newInstance(p *Problem, meter *Meter) *instance {
	own := *p
	own.Earliest = p.EarliestTerms(meter)
	b := builder{instance: &instance{Problem: &own, lastMinimum: -1, blockOf: make([]int32, len(p.Items))}}
	for term, limit := range p.Limits {
		b.maxLoad = max(b.maxLoad, limit.MaxLoad)
		b.counted = b.counted || limit.MinItems > 0 || limit.MaxLoad > 0 && limit.MaxItems < len(p.Items)
		if limit.hasMinimum() {
			b.lastMinimum = term
		}
	}
	for i, presence := range p.Presence {
		if b.blockOf[i] = NoItem; presence == Chosen {
			if own.Earliest[i] == Never {
				return nil
			}
			b.blockOf[i] = int32(len(b.chosen))
			b.chosen = append(b.chosen, int32(i))
		}
	}
	for _, i := range b.chosen {
		b.split(i, p.Items[i].Need)
		for _, other := range p.Items[i].NoLaterThan {
			if p.Presence[other] == Chosen {
				b.edges = append(b.edges, edge{from: i, to: other})
			}
		}
	}
	meter.Spend(int64(8*len(b.chosen) + 2*len(b.edges)))
	if !b.formBlocks() || !b.describeBlocks() {
		return nil
	}
	return b.instance
}

// split turns what a need cannot do without into edges, and keeps the rest as a choice.
func (b *builder) split(i int32, need *Need) {
	if need == nil {
		return
	}
	if need.Pool == nil {
		possible := make([]*Need, 0, 16)
		for _, part := range need.Parts {
			if int(need.Amount) == len(need.Parts) || b.possible(part) {
				possible = append(possible, part)
			}
		}
		if len(possible) != int(need.Amount) {
			b.choices = append(b.choices, choice{i, need})
			return
		}
		for _, part := range possible {
			b.split(i, part)
		}
		return
	}
	pool, missing := need.Pool, need.Amount
	spare := b.presentWeight(pool) - need.Amount
	for at, member := range pool.Items {
		if b.Presence[member] == Chosen && pool.Weights[at] > spare {
			missing -= pool.Weights[at]
			b.edges = append(b.edges, edge{member, i, pool.Timing == plan.Before})
			if pool.Timing == plan.SameTerm {
				b.edges = append(b.edges, edge{from: i, to: member})
			}
		}
	}
	if missing > 0 {
		b.choices = append(b.choices, choice{i, need})
	}
}

func (b *builder) presentWeight(pool *Pool) (weight int64) {
	for at, member := range pool.Items {
		if b.Earliest[member] != Never {
			weight += pool.Weights[at]
		}
	}
	return weight
}

func (b *builder) possible(need *Need) bool {
	return need.Met(func(_ *Pool, item int32) bool { return b.Earliest[item] != Never })
}

// formBlocks joins the items on a loop of edges, and numbers the blocks so that every edge leads to a later one.
func (b *builder) formBlocks() bool {
	count := len(b.chosen)
	for {
		graph := sched.NewGraph(count)
		for _, e := range b.edges {
			if from, to := b.blockOf[e.from], b.blockOf[e.to]; from != to {
				graph.AddEdge(int(from), int(to))
			} else if e.strict {
				return false
			}
		}
		layering := graph.Layers()
		number := make([]int32, count)
		if len(layering.Cycles) == 0 {
			for at, node := range slices.Concat(layering.Layers...) {
				number[node] = int32(at)
			}
		} else {
			count = joinCycles(layering.Cycles, number)
		}
		for _, i := range b.chosen {
			b.blockOf[i] = number[b.blockOf[i]]
		}
		if len(layering.Cycles) == 0 {
			b.blocks = make([]block, count)
			return true
		}
	}
}

// joinCycles numbers the nodes anew, with one number for each cycle's group, and returns how many numbers it used.
func joinCycles(cycles []sched.Cycle[int], number []int32) (count int) {
	for node := range number {
		number[node] = NoItem
	}
	for at, cycle := range cycles {
		for _, node := range cycle.Group {
			number[node] = int32(at)
		}
	}
	count = len(cycles)
	for node := range number {
		if number[node] == NoItem {
			number[node] = int32(count)
			count++
		}
	}
	return count
}

func (b *builder) describeBlocks() bool {
	b.reversible = len(b.choices) == 0
	every := Span(0, len(b.Limits)-1)
	for _, i := range b.chosen {
		item, own := &b.Items[i], b.blockOf[i]
		blk := &b.blocks[own]
		if blk.items == 0 {
			blk.offered, blk.open, blk.flexible = every, every, item.Flexible
		}
		blk.size, blk.items, blk.rank = blk.size+item.Load, blk.items+1, max(blk.rank, item.Rank)
		b.mostItems = max(b.mostItems, blk.items)
		blk.offered, blk.open = blk.offered.And(item.Open), blk.open.And(Span(b.Earliest[i], Never))
		if item.Next != NoItem && b.Presence[item.Next] == Chosen {
			next := &b.blocks[b.blockOf[item.Next]]
			next.follows = append(next.follows, own)
			blk.tied, next.tied, b.reversible = true, true, false
		}
		for _, other := range item.Apart {
			if b.blockOf[other] == own {
				return false
			} else if b.blockOf[other] != NoItem {
				blk.apart, blk.tied = append(blk.apart, b.blockOf[other]), true
			}
		}
	}
	b.closeFullTerms()
	if len(b.choices) > 0 {
		b.tallies = make([]*tally, b.Pools)
	}
	for _, c := range b.choices {
		blk := &b.blocks[b.blockOf[c.item]]
		blk.needs = append(blk.needs, b.overBlocks(blk, c.need))
	}
	b.forward, b.backward = b.newSide(false), b.newSide(true)
	return true
}

// closeFullTerms takes from each block the terms that it alone would overfill.
func (b *builder) closeFullTerms() {
	lowest := Limit{MaxLoad: b.maxLoad, MaxItems: len(b.Items)}
	for _, limit := range b.Limits {
		lowest.MaxLoad, lowest.MaxItems = min(lowest.MaxLoad, limit.MaxLoad), min(lowest.MaxItems, limit.MaxItems)
	}
	for i := range b.blocks {
		blk := &b.blocks[i]
		if blk.size > lowest.MaxLoad || blk.items > lowest.MaxItems {
			for term, limit := range b.Limits {
				if blk.size > limit.MaxLoad || blk.items > limit.MaxItems {
					blk.offered.Remove(term)
				}
			}
		}
		blk.open = blk.open.And(blk.offered)
	}
}

func (b *builder) overBlocks(owner *block, need *Need) *blockNeed {
	over := &blockNeed{amount: need.Amount}
	for _, part := range need.Parts {
		over.parts = append(over.parts, b.overBlocks(owner, part))
	}
	if pool := need.Pool; pool != nil {
		if b.tallies[pool.Index] == nil {
			b.tallies[pool.Index] = b.newTally(pool)
		}
		over.tally = b.tallies[pool.Index]
		owner.tied = owner.tied || pool.Timing == plan.SameTerm
	}
	return over
}

func (b *builder) newTally(pool *Pool) *tally {
	t := &tally{timing: pool.Timing}
	for at, member := range pool.Items {
		weight := pool.Weights[at]
		if own := b.blockOf[member]; own != NoItem {
			t.blocks, t.weights = append(t.blocks, own), append(t.weights, weight)
			blk := &b.blocks[own]
			blk.tied = blk.tied || pool.Timing == plan.SameTerm
			if last := len(blk.roles) - 1; last >= 0 && blk.roles[last].tally == t {
				blk.roles[last].weight += weight
			} else {
				blk.roles = append(blk.roles, role{t, weight})
			}
		} else if from := b.Earliest[member] + pool.Lag(); from < len(b.Limits) {
			if t.hoped == nil {
				t.hoped = make([]int64, len(b.Limits))
			}
			t.hoped[from] += weight
		}
	}
	for term := 1; term < len(t.hoped); term++ {
		t.hoped[term] += t.hoped[term-1]
	}
	return t
}

// itemTerms gives each chosen item the term of its block.
func (in *instance) itemTerms(blockTerms []int) []int {
	terms := make([]int, len(in.Items))
	for i, b := range in.blockOf {
		if terms[i] = NoItem; b != NoItem {
			terms[i] = blockTerms[b]
		}
	}
	return terms
}
