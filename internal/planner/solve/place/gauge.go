package place

import (
	"cmp"
	"slices"
)

// maxSubsetSum is the largest cap for which the reachable loads are tracked one by one.
const maxSubsetSum = 2047

// gauge gives each block a price, and each term the most that the blocks in it can cost. Blocks that must
// lie within some terms can then cost no more than those terms have room for. The first gauge is the load.
type gauge struct {
	price []int64 // by block
	room  []int64 // by term
}

func (in *instance) newGauge(price func(*block) int64, room func(Limit) int64) gauge {
	g := gauge{make([]int64, len(in.blocks)), make([]int64, len(in.Limits))}
	for b := range in.blocks {
		g.price[b] = price(&in.blocks[b])
	}
	for term, limit := range in.Limits {
		g.room[term] = room(limit)
	}
	return g
}

func sum(values []int64) (total int64) {
	for _, value := range values {
		total += value
	}
	return total
}

// setGauges sets the load, the count of items, and those counts of large blocks that come near to binding.
func (in *instance) setGauges() {
	in.gauges = []gauge{in.newGauge(func(b *block) int64 { return b.size }, func(l Limit) int64 { return l.MaxLoad })}
	if in.counted {
		in.gauges = append(in.gauges, in.newGauge(func(b *block) int64 { return int64(b.items) }, func(l Limit) int64 { return int64(l.MaxItems) }))
	}
	if sum(in.gauges[0].price)*2 < sum(in.gauges[0].room) {
		return
	}
	for parts := int64(2); parts <= 7; parts++ {
		whole := func(size int64) int64 { return parts * size / (in.maxLoad + 1) }
		g := in.newGauge(func(b *block) int64 { return whole(b.size) }, func(l Limit) int64 { return whole(l.MaxLoad) })
		if price := sum(g.price); price > 0 && price*5 >= sum(g.room)*4 {
			in.gauges = append(in.gauges, g)
		}
	}
}

// lowerRooms lowers each term's room for load to the most that the blocks open in it can add up to.
func (in *instance) lowerRooms(meter *Meter) {
	if in.maxLoad > maxSubsetSum {
		return
	}
	room, sums := in.gauges[0].room, make(bitset, wordsFor(int(in.maxLoad)+1))
	for term := range room {
		clear(sums)
		sums.add(0)
		for b := 0; b < len(in.blocks) && !sums.has(int32(room[term])); b++ {
			if in.blocks[b].open.Has(term) {
				sums.addShifted(sums, in.blocks[b].size)
				meter.Used += int64(len(sums) >> 2)
			}
		}
		room[term] = sums.lastUpTo(room[term])
	}
}

// checkSpans checks every span of terms against every gauge, and closes a span to a block that it has
// no room left for. It reports whether everything fits, and whether it closed anything.
func (in *instance) checkSpans(meter *Meter) (fits, closed bool) {
	n := int32(len(in.blocks))
	heads, dues, byHead := make([]int, n), make([]int, n), make([]int32, n)
	for b := range n {
		heads[b], dues[b], byHead[b] = in.forward.head(b), in.forward.due(b), b
	}
	slices.SortFunc(byHead, func(a, b int32) int { return cmp.Compare(heads[b], heads[a]) })
	dueIn := make([]int64, len(in.Limits))
	for _, g := range in.gauges {
		clear(dueIn)
		dearest := slices.Max(g.price)
		for at, b := range byHead {
			dueIn[dues[b]] += g.price[b]
			if at+1 < len(byHead) && heads[byHead[at+1]] == heads[b] {
				continue
			}
			spare := int64(0)
			for last := heads[b]; last < len(dueIn); last++ {
				if spare += g.room[last] - dueIn[last]; spare < 0 {
					return false, closed
				} else if spare < dearest && dueIn[last] > 0 {
					closed = in.closeSpan(g, heads[b], last, spare, heads, dues) || closed
					meter.Used += int64(n >> 3)
				}
			}
			meter.Spend(int64(len(dueIn)-heads[b]) >> 3)
		}
	}
	return true, closed
}

func (in *instance) closeSpan(g gauge, first, last int, spare int64, heads, dues []int) (closed bool) {
	for b, price := range g.price {
		if price > spare && (heads[b] < first || dues[b] > last) && heads[b] <= last && dues[b] >= first {
			open := &in.blocks[b].open
			for term := open.Next(first); term <= last; term = open.Next(term) {
				open.Remove(term)
				closed = true
			}
		}
	}
	return closed
}

// meetsMinimums checks that the first terms, and the last, can be given their minimum loads.
func (s *side) meetsMinimums() bool {
	arrivals := make([]Limit, len(s.in.Limits))
	for b := range s.inOrder {
		arrivals[s.head(b)].MaxLoad += s.in.blocks[b].size
		arrivals[s.head(b)].MaxItems += s.in.blocks[b].items
	}
	load, items := int64(0), 0
	for step, arrived := range arrivals {
		limit := s.in.Limits[s.term(step)]
		load, items = load+arrived.MaxLoad-limit.MinLoad, items+arrived.MaxItems-limit.MinItems
		if load < 0 || items < 0 || s.in.gauges[0].room[s.term(step)] < limit.MinLoad {
			return false
		}
	}
	return true
}

// narrow closes terms to blocks for up to this many rounds, and reports whether a plan may still exist.
func (in *instance) narrow(rounds int, meter *Meter) bool {
	for ; ; rounds-- {
		if !in.forward.raiseHeads(meter) || !in.backward.raiseHeads(meter) {
			return false
		}
		if rounds == 0 || !meter.Running() {
			break
		}
		in.lowerRooms(meter)
		fits, closed := in.checkSpans(meter)
		if !fits {
			return false
		}
		if !closed {
			break
		}
	}
	return in.lastMinimum < 0 || in.forward.meetsMinimums() && in.backward.meetsMinimums()
}
