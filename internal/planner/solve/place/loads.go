package place

import "math/bits"

// partial is a load in the making. It is dominated if it ends with addGap of room left, since a block
// that was passed over would then fit, or with swapGap, since a better block could replace one in it.
type partial struct {
	size, price     int64
	items           int
	value           float64
	addGap, swapGap int64
	unsure          bool
}

// extend tries each candidate from a position on as the next block of a load, and then the load as it is.
func (f *filler) extend(from int, load partial) {
	at := from
	for ; at < len(f.candidates); at++ {
		c := &f.candidates[at]
		blk := &f.in.blocks[c.block]
		if c.size > f.maxLoad-load.size && !c.mandatory && f.betters == nil {
			continue
		}
		if f.steps--; f.steps <= 0 || !f.promising(at, &load) {
			break
		}
		allowed := f.hasCompany(c.block)
		if allowed && load.size+c.size <= f.maxLoad && load.items+c.items <= f.maxItems && !f.now.hasAny(blk.apart) {
			f.take(at, load)
		}
		if c.mandatory || f.finished {
			break
		}
		if allowed && !c.unsure && !blk.tied {
			f.pass(c, &load)
		}
	}
	if at == len(f.candidates) {
		f.offer(&load)
	}
	for i := range f.candidates[from:at] {
		f.passed.remove(f.candidates[from+i].block)
	}
}

func (f *filler) hasCompany(b int32) bool {
	for _, other := range f.byThen[b] {
		if !f.earlier.has(other) && !f.now.has(other) {
			return false
		}
	}
	return true
}

// promising reports whether the candidates from a position on could make a load worth offering.
func (f *filler) promising(at int, load *partial) bool {
	rest, room := &f.candidates[at].rest, f.maxLoad-load.size
	gap := load.swapGap
	if load.items+rest.items < f.limit.MaxItems-f.in.mostItems {
		gap = min(gap, load.addGap)
	}
	most := min(room, rest.size)
	if f.sumWords > 0 {
		most = bitset(f.sums[at*f.sumWords:]).lastUpTo(most)
	}
	return load.size+most >= f.minLoad && f.limit.MaxLoad-load.size-most < gap &&
		load.price+rest.price >= f.minPrice && float64(load.price)+(float64(most)+1e-3)*rest.priceRate+1 >= float64(f.minPrice) &&
		f.cost-load.value-min(rest.value, (float64(most)+1e-3)*rest.valueRate) < f.next.cutoff
}

func (f *filler) take(at int, load partial) {
	c := &f.candidates[at]
	if f.betters != nil {
		for w, word := range f.betters[c.block] {
			for word &= f.passed[w]; word != 0; word &= word - 1 {
				load.swapGap = min(load.swapGap, f.in.blocks[w<<6+bits.TrailingZeros64(word)].size-c.size)
			}
		}
		if load.swapGap == 0 {
			return
		}
	}
	load.size, load.price, load.items, load.value = load.size+c.size, load.price+c.price, load.items+c.items, load.value+c.value
	load.unsure = load.unsure || c.unsure
	f.now.add(c.block)
	f.taken = append(f.taken, c.block)
	f.extend(at+1, load)
	f.taken = f.taken[:len(f.taken)-1]
	f.now.remove(c.block)
}

// pass leaves out a block that is free to come now.
func (f *filler) pass(c *candidate, load *partial) {
	if f.mayAdd {
		load.addGap = min(load.addGap, c.size)
	}
	if f.worses == nil {
		return
	}
	f.passed.add(c.block)
	for w, word := range f.worses[c.block] {
		for word &= f.now[w]; word != 0; word &= word - 1 {
			load.swapGap = min(load.swapGap, c.size-f.in.blocks[w<<6+bits.TrailingZeros64(word)].size)
		}
	}
}

// offer adds a finished load to the next layer if it passes every test.
func (f *filler) offer(load *partial) {
	room := f.limit.MaxLoad - load.size
	if load.size < f.minLoad || load.items < f.limit.MinItems || room >= load.swapGap || f.cost-load.value >= f.next.cutoff ||
		room >= load.addGap && load.items+f.in.mostItems <= f.limit.MaxItems {
		return
	}
	for _, s := range f.shortfalls {
		prices, missing := f.in.gauges[s.gauge].price, s.amount
		for _, b := range f.taken {
			if f.dues[b] <= s.due {
				missing -= prices[b]
			}
		}
		if missing > 0 {
			return
		}
	}
	if load.unsure {
		for _, b := range f.taken {
			if !f.in.blocks[b].needsMet(f.step, f.earlier, f.now) {
				return
			}
		}
	}
	if load.items == f.left && f.mayAdd {
		f.finished = true
		return
	}
	f.steps -= 2
	copy(f.union, f.earlier)
	f.union.addAll(f.now)
	f.next.add(f.union, f.cost-load.value, f.parent)
}
