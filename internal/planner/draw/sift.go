package draw

import "math"

// A crossing costs so much, and one more on the side that a change comes from. Of equally good places
// a slot then takes the one that passes its crossings on, along a long edge, to where they may vanish.
const crossingCost = 1 << 30

// mostFollowing bounds the slots that are sifted after one is thrown.
const mostFollowing = 60

// sifter is the working space for moving single slots.
type sifter struct {
	segments [][]segment // by column and side
	// By slot: the cost of the moving slot's link to it; what a link to it adds as the moving slot passes; and
	// what the moving slot adds by going from above it to below it.
	linked, lean, passing []int
	queued                []bool
	queue                 []follower
}

// segment is a link of the slot near.
type segment struct{ near, far, weight int32 }

// follower is a slot whose neighbour on one side has moved.
type follower struct{ slot, side int }

func newSifter(g *grid) sifter {
	n := len(g.slots)
	segments := grouped(2*len(g.columns), func(add func(int, segment)) {
		for s := range g.slots {
			for side, links := range &g.slots[s].beside {
				for _, l := range links {
					add(2*g.slots[s].column+side, segment{int32(s), int32(l.slot), int32(l.weight)})
				}
			}
		}
	})
	return sifter{segments: segments, linked: make([]int, n), lean: make([]int, n), passing: make([]int, n), queued: make([]bool, n)}
}

// throw moves a slot to a random place, sifts its neighbours and theirs for as long as they gain, and then sifts it too.
func (o *ordering) throw(s int) {
	o.weigh(s, left)
	o.move(s, o.random.IntN(len(o.columns[o.slots[s].column])))
	o.queue = o.queue[:0]
	o.queued[s] = true
	o.queueNeighbours(s)
	for at, held := 0, true; at < min(len(o.queue), mostFollowing); at++ {
		f := o.queue[at]
		if o.queued[f.slot] = false; o.sift(f.slot, f.side) {
			o.queueNeighbours(f.slot)
		}
		if held && at == len(o.queue)-1 {
			held, o.queue = false, append(o.queue, follower{s, left})
		}
	}
	clear(o.queued)
}

func (o *ordering) queueNeighbours(s int) {
	for side, links := range &o.slots[s].beside {
		for _, l := range links {
			if !o.queued[l.slot] {
				o.queued[l.slot], o.queue = true, append(o.queue, follower{l.slot, left + right - side})
			}
		}
	}
}

// sift moves a slot to where it costs least, and reports whether that is a gain.
func (o *ordering) sift(s, changed int) bool {
	o.weigh(s, changed)
	to, least, cost := 0, 0, 0
	for at, other := range o.columns[o.slots[s].column] {
		if cost += o.passing[other]; cost < least {
			to, least = at+1, cost
		}
	}
	if to > o.place[s] {
		to--
	}
	return o.move(s, to) < 0
}

// weigh fills in passing for the column of s, in time that is linear in the column's links.
func (o *ordering) weigh(s, changed int) {
	c, linked, lean, passing := o.slots[s].column, o.linked, o.lean, o.passing
	for _, other := range o.columns[c] {
		passing[other] = 0
	}
	o.work += 2*len(o.columns[c]) + workPerVisit
	for side, links := range &o.slots[s].beside {
		if len(links) == 0 {
			continue
		}
		cost, balance := crossingCost, 0 // of the links of s that end above, less those that end below
		if side == changed {
			cost++
		}
		for _, l := range links {
			linked[l.slot] += cost * l.weight
			balance -= cost * l.weight
		}
		far, segments := o.columns[c+2*side-1], o.segments[2*c+side]
		for _, other := range far {
			here := linked[other]
			lean[other], linked[other] = balance+here, 0
			balance += 2 * here
		}
		for _, e := range segments {
			passing[e.near] += int(e.weight) * lean[e.far]
		}
		o.work += len(far) + len(segments)
	}
	passing[s] = 0
}

// move puts a slot that was just weighed in another place, and returns what that costs.
func (o *ordering) move(s, to int) (cost int) {
	column := o.columns[o.slots[s].column]
	step := max(-1, min(to-o.place[s], 1))
	for at := o.place[s]; at != to; at += step {
		other := column[at+step]
		column[at], o.place[other] = other, at
		cost += step * o.passing[other]
	}
	column[to], o.place[s] = s, to
	o.crossings += int(math.Round(float64(cost) / crossingCost))
	return cost
}
