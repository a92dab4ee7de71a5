package plan

import (
	"math"
	"slices"

	"termwise/internal/catalog/rule"
)

// overLimit is the gap of an "at most" that is exceeded.
const overLimit = 1 << 48

// ledger tracks one requirement while units are allocated.
//
// Its gap is how much is missing, in hundredths of a credit. A missing course counts as much as the
// heaviest unit, and twice that where nothing can stand in for it, so that a required course is
// not drawn away to fill electives.
type ledger struct {
	*Requirement
	layout  *Layout
	root    *tally
	adds    [][]addition // by unit
	gain    []int64      // by unit: the most that it can take off the gap
	held    []bool       // by unit
	slots   []bool       // by unit: it counts toward totals and limits only
	limited bool         // it has an "at most"
	breadth int          // how many courses could count for it

	gap      int64
	leastGap int64  // were it given every unit still on offer
	state    uint64 // equal where the future is the same
}

// tally is one node of a requirement's need.
type tally struct {
	need  *Need
	parts []*tally
	price int64 // of one missing weight, or of one part that the group lacks

	counted, offered int64
	gaps, leastGaps  []int64 // scratch, by part
}

type addition struct {
	leaf   *tally
	weight int64
}

func (l *Layout) newLedgers(slots []bool) []*ledger {
	course := int64(1)
	for unit := range l.units() {
		course = max(course, int64(l.unitCredits(unit)))
	}
	ledgers := make([]*ledger, len(l.Case.Requirements))
	for r := range ledgers {
		g := &ledger{
			Requirement: &l.Case.Requirements[r], layout: l, slots: slots,
			adds: make([][]addition, l.units()), gain: make([]int64, l.units()), held: make([]bool, l.units()),
		}
		if ledgers[r] = g; g.Need == nil {
			continue
		}
		g.root = g.newTally(g.Need, course, true)
		for unit, adds := range g.adds {
			for _, add := range adds {
				if !add.leaf.need.AtMost() {
					g.gain[unit] += min(add.weight, add.leaf.need.Amount) * add.leaf.price
				}
			}
			if g.gain[unit] == 0 {
				g.adds[unit] = nil
			}
		}
		g.refresh()
	}
	return ledgers
}

func (g *ledger) newTally(need *Need, course int64, required bool) *tally {
	t := &tally{need: need, price: course}
	if need.Pool == nil {
		var absent int64
		for _, part := range need.Parts {
			// The named courses that the student lacks are all alike, and a long list has mostly those.
			if part.Named() && !g.layout.hasAny(part) {
				if absent++; absent > need.Amount {
					continue
				}
			}
			t.parts = append(t.parts, g.newTally(part, course, required && need.Amount >= int64(len(need.Parts))))
		}
		t.gaps, t.leastGaps = make([]int64, len(t.parts)), make([]int64, len(t.parts))
		return t
	}
	if need.Rule.Kind == rule.KindCredits {
		t.price = 1
	} else if required && need.Named() {
		t.price *= 2
	}
	g.limited = g.limited || need.AtMost()
	if g.breadth += len(need.Pool.Courses); need.Pool.Everything {
		g.breadth += len(g.layout.Case.Catalog.Courses)
	}
	for unit, weight := range g.layout.weights(need) {
		if weight > 0 && (!g.slots[unit] || need.Pool.Everything || need.AtMost()) {
			g.adds[unit], t.offered = append(g.adds[unit], addition{t, weight}), t.offered+weight
		}
	}
	return t
}

// offer puts a unit on offer, or with a sign of -1 takes it off.
func (g *ledger) offer(unit int, sign int64) {
	for _, add := range g.adds[unit] {
		add.leaf.offered += sign * add.weight
	}
	g.refresh()
}

// give counts a unit, or with a sign of -1 takes it back.
func (g *ledger) give(unit int, sign int64) {
	for _, add := range g.adds[unit] {
		add.leaf.counted += sign * add.weight
	}
	g.refresh()
}

func (g *ledger) wants(unit int) bool {
	return g.gap > 0 && slices.ContainsFunc(g.adds[unit], func(add addition) bool {
		return !add.leaf.need.AtMost() && add.leaf.counted < add.leaf.need.Amount
	})
}

func (g *ledger) refresh() {
	if g.gap, g.leastGap, g.state, _ = g.root.measure(); g.gap == 0 {
		g.state = 0
	}
}

// measure also reports whether the node is open: whether a unit on offer could still change it.
func (t *tally) measure() (gap, leastGap int64, state uint64, open bool) {
	amount := t.need.Amount
	switch {
	case t.need.AtMost():
		if t.counted > amount {
			return overLimit, overLimit, 0, false
		}
		return 0, 0, uint64(t.counted), t.offered > 0
	case t.need.Pool != nil:
		missing := max(amount-t.counted, 0)
		return missing * t.price, max(missing-t.offered, 0) * t.price, uint64(missing), missing > 0 && t.offered > 0
	}
	for i, part := range t.parts {
		var partState uint64
		var partOpen bool
		t.gaps[i], t.leastGaps[i], partState, partOpen = part.measure()
		// Closed parts are told apart by their gaps alone, so it does not matter which of them were met.
		if partOpen {
			state, open = state+mix(uint64(i+1), partState), true
		} else {
			state += mix(0, uint64(t.gaps[i]))
		}
	}
	lacking := max(amount-int64(len(t.parts)), 0) * t.price
	return lacking + sumOfLeast(t.gaps, amount), lacking + sumOfLeast(t.leastGaps, amount), state, open
}

func sumOfLeast(values []int64, count int64) (sum int64) {
	if count < int64(len(values)) {
		slices.Sort(values)
		values = values[:max(count, 0)]
	}
	for _, value := range values {
		sum = min(sum+value, overLimit)
	}
	return sum
}

// mix hashes two numbers into one, with the finaliser of SplitMix64.
func mix(a, b uint64) uint64 {
	for _, x := range [...]uint64{0x9e3779b97f4a7c15, b} {
		a += x
		a = (a ^ a>>30) * 0xbf58476d1ce4e5b9
		a = (a ^ a>>27) * 0x94d049bb133111eb
		a ^= a >> 31
	}
	return a
}

// trimmed gives back the units that add nothing, the planned ones first, and returns the rest.
func (g *ledger) trimmed() []bool {
	counted := g.layout.countedAmong(g.held)
	met, progress := g.Need.Met(counted), g.Need.progress(counted)
	for unit := len(g.held) - 1; unit >= 0; unit-- {
		if g.held[unit] {
			g.held[unit] = false
			g.held[unit] = g.Need.Met(counted) != met || math.Abs(g.Need.progress(counted)-progress) > 1e-12
		}
	}
	return g.held
}
