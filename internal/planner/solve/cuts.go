package solve

import (
	"encoding/binary"
	"math"
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// size is the possible items of one load.
type size struct {
	class place.Class
	fixed int64 // how many of them every plan has
	// column counts the others that are chosen. It is NoItem where there are none.
	column int32
}

// possible yields the items that the frame has not ruled out.
func (f *frame) possible(yield func(int32) bool) {
	for i := range int32(len(f.items)) {
		if f.program.high[i] == 1 && !yield(i) {
			return
		}
	}
}

func (c *chooser) countSizes() {
	var members [][]term
	sizeOf := map[bulk]int{}
	for i := range c.leaders {
		at, ok := sizeOf[c.bulks[i]]
		if !ok {
			at, sizeOf[c.bulks[i]] = len(c.sizes), len(c.sizes)
			c.sizes, members = append(c.sizes, size{class: c.bulks[i].class(), column: place.NoItem}), append(members, nil)
		}
		s := &c.sizes[at]
		s.class.Most, s.class.Open = s.class.Most+1, s.class.Open.Or(c.open(i))
		if column := c.columnOf[i]; column == place.NoItem {
			s.fixed++
		} else {
			members[at] = append(members[at], term{column, 1})
		}
	}
	for at, terms := range members {
		if len(terms) > 0 {
			c.sizes[at].column = c.free.newVariable(0, int64(len(terms)))
			terms = append(terms, term{c.sizes[at].column, -1})
			c.free.rows = append(c.free.rows, row{terms: terms}, atMost(0, terms))
		}
	}
}

// cutByPacking cuts off a point whose sizes do not fit in all the terms together or, with a calendar, in one of them.
func (c *chooser) cutByPacking() (cut bool) {
	if c.cutSizes(c.sizes, c.problem.Limits, allTerms) {
		return true
	}
	for term, counts := range c.counts {
		sizes := make([]size, len(counts))
		for at, count := range counts {
			v := count.variable
			sizes[at] = size{class: count.class(), column: c.columnOf[v]}
			sizes[at].class.Open, sizes[at].class.Most = place.Span(0, 0), int(c.program.high[v])
			if c.program.fixed(v) {
				sizes[at].fixed = c.program.low[v]
			}
		}
		cut = c.cutSizes(sizes, c.problem.Limits[term:term+1], term) || cut
	}
	return cut
}

const allTerms = -1

// cutSizes asks whether some terms could hold as many items of each size as the point has, whatever
// their order, and adds the cut that says why not.
func (c *chooser) cutSizes(sizes []size, limits []place.Limit, which int) bool {
	classes, key := make([]place.Class, len(sizes)), binary.AppendVarint(make([]byte, 0, 4*len(sizes)), int64(which))
	var load, room, items, places float64
	for at, s := range sizes {
		classes[at] = s.class
		if classes[at].Demand = float64(s.fixed); s.column != place.NoItem {
			classes[at].Demand += c.point[s.column]
		}
		load, items = load+classes[at].Demand*float64(s.class.Size), items+classes[at].Demand*float64(s.class.Items)
		key = binary.AppendVarint(key, int64(math.Round(classes[at].Demand*8)))
	}
	for _, limit := range limits {
		room, places = room+float64(limit.MaxLoad), places+float64(limit.MaxItems)
	}
	roomy := 2*load <= room && 2*items <= places && c.question.floorTerms == 0
	if roomy || c.packable[string(key)] || len(classes) > place.MaxClasses {
		return false
	}
	prices, most, broken := c.overfills(classes, place.NewPacking(classes, limits))
	if !broken {
		c.packable[string(key)] = true
		return false
	}
	cut := row{low: -most}
	for at, s := range sizes {
		if cut.low += prices[at] * s.fixed; s.column != place.NoItem && prices[at] != 0 {
			cut.terms = append(cut.terms, term{s.column, -prices[at]})
		}
	}
	c.addFreeRow(cut)
	return true
}

// pricingSteps is the budget for the prices of one cut.
const pricingSteps = 300_000

// overfills returns prices and the most that any plan costs under them, and whether the classes' demand costs more.
func (c *chooser) overfills(classes []place.Class, packing *place.Packing) (prices []int64, most int64, broken bool) {
	prices = packing.Prices(false, pricingSteps, c.meter)
	for _, room := range packing.Rooms(prices, c.meter) {
		most += room
	}
	demand := 0.0
	for at, class := range classes {
		demand += class.Demand * float64(prices[at])
	}
	return prices, most, demand > float64(most)+1000
}

// cutByClashes is like cutByPacking for whole values, but knows that a chosen item cannot share a term with
// those that it needs first. With windows it also tells items apart by the terms open to them.
func (c *chooser) cutByClashes(values []int64, windows bool) bool {
	clashes := c.clashes(values)
	type likeness struct {
		class place.Class
		alone int32
	}
	var classes []place.Class
	classOf, known := make([]int, len(c.items)), map[likeness]int{}
	for i := range c.leaders {
		key := likeness{c.bulks[i].class(), place.NoItem}
		if windows {
			key.class.Open = c.open(i)
		}
		if slices.ContainsFunc(clashes, func(pair [2]int32) bool { return pair[0] == i || pair[1] == i }) {
			key.alone = i
		}
		at, ok := known[key]
		if !ok {
			at, known[key], classes = len(classes), len(classes), append(classes, key.class)
		}
		class := &classes[at]
		classOf[i], class.Most, class.Demand, class.Open = at, class.Most+1, class.Demand+float64(values[i]), class.Open.Or(c.open(i))
	}
	if len(classes) > place.MaxClasses || !windows && len(clashes) == 0 {
		return false
	}
	packing := place.NewPacking(classes, c.problem.Limits)
	for _, pair := range clashes {
		packing.Clash(classOf[pair[0]], classOf[pair[1]])
	}
	prices, most, broken := c.overfills(classes, packing)
	if !broken {
		return false
	}
	var terms []term
	for i := range c.leaders {
		terms = append(terms, term{i, prices[classOf[i]]})
	}
	c.addRow(atMost(most, terms))
	return true
}

// clashes lists pairs of chosen items of which one must come before the other in any plan. It leaves out
// the commonest size, which fills terms evenly whatever its order.
func (c *chooser) clashes(values []int64) (pairs [][2]int32) {
	needed, tally, commonest := map[int32][]int32{}, map[int64]int{}, int64(0)
	for _, leaf := range c.leaves {
		if values[leaf.owner] == 1 && leaf.guard == leaf.owner && leaf.need.Pool.Timing == plan.Before {
			for item := range c.essentials(leaf) {
				needed[leaf.owner] = append(needed[leaf.owner], item)
			}
		}
	}
	var chosen []int32
	for i := range c.leaders {
		if load := c.bulks[i].load; values[i] == 1 {
			if chosen, tally[load] = append(chosen, i), tally[load]+1; tally[load] > tally[commonest] {
				commonest = load
			}
		}
	}
	for _, i := range chosen {
		var reached []int32
		if c.bulks[i].load != commonest {
			reached = []int32{i}
		}
		for at := 0; at < len(reached); at++ {
			for _, other := range needed[reached[at]] {
				if slices.Contains(reached, other) {
					continue
				}
				if reached = append(reached, other); c.bulks[other].items > 0 && c.bulks[other].load != commonest {
					pairs = append(pairs, [2]int32{i, other})
				}
			}
			c.meter.Spend(int64(len(reached)>>3 + 1))
		}
	}
	return pairs
}
