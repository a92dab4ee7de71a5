package solve

import (
	"encoding/binary"
	"math"
	"slices"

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
	sizeOf := map[int64]int{}
	for i := range c.possible {
		at, ok := sizeOf[c.items[i].Load]
		if !ok {
			at, sizeOf[c.items[i].Load] = len(c.sizes), len(c.sizes)
			c.sizes, members = append(c.sizes, size{class: place.Class{Size: c.items[i].Load, Items: 1}, column: place.NoItem}), append(members, nil)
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

// cutByPacking asks whether the terms could hold as many items of each size as the point has, whatever
// their order, and adds the cut that says why not.
func (c *chooser) cutByPacking() bool {
	classes, key := make([]place.Class, len(c.sizes)), make([]byte, 0, 4*len(c.sizes))
	var load, room, items, places float64
	for at, s := range c.sizes {
		classes[at] = s.class
		if classes[at].Demand = float64(s.fixed); s.column != place.NoItem {
			classes[at].Demand += c.point[s.column]
		}
		load, items = load+classes[at].Demand*float64(s.class.Size), items+classes[at].Demand
		key = binary.AppendVarint(key, int64(math.Round(classes[at].Demand*8)))
	}
	for _, limit := range c.problem.Limits {
		room, places = room+float64(limit.MaxLoad), places+float64(limit.MaxItems)
	}
	roomy := 2*load < room && 2*items < places && c.question.floorTerms == 0
	if roomy || c.packable[string(key)] || len(classes) > place.MaxClasses {
		return false
	}
	prices, most, broken := c.overfills(classes)
	if !broken {
		c.packable[string(key)] = true
		return false
	}
	cut := row{low: -most}
	for at, s := range c.sizes {
		if cut.low += prices[at] * s.fixed; s.column != place.NoItem && prices[at] != 0 {
			cut.terms = append(cut.terms, term{s.column, -prices[at]})
		}
	}
	c.addFreeRow(cut)
	return true
}

// overfills returns prices and the most that any plan costs under them, and whether the classes' demand costs more.
func (c *chooser) overfills(classes []place.Class) (prices []int64, most int64, broken bool) {
	packing := place.NewPacking(classes, c.problem.Limits)
	prices = packing.Prices(false, c.meter)
	for _, room := range packing.Rooms(prices, c.meter) {
		most += room
	}
	demand := 0.0
	for at, class := range classes {
		demand += class.Demand * float64(prices[at])
	}
	return prices, most, demand > float64(most)+1000
}

// cutByWindows is like cutByPacking for whole values, with items told apart by the terms open to them as well.
func (c *chooser) cutByWindows(values []int64) bool {
	var classes []place.Class
	classOf, known := map[int32]int{}, map[place.Class]int{}
	for i := range c.possible {
		class := place.Class{Size: c.items[i].Load, Items: 1, Open: c.open(i)}
		at, ok := known[class]
		if !ok {
			at, known[class], classes = len(classes), len(classes), append(classes, class)
		}
		classOf[i] = at
		classes[at].Most++
		classes[at].Demand += float64(values[i])
	}
	if len(classes) > place.MaxClasses {
		return false
	}
	prices, most, broken := c.overfills(classes)
	if !broken {
		return false
	}
	var terms []term
	for i := range c.possible {
		terms = append(terms, term{i, prices[classOf[i]]})
	}
	c.addRow(atMost(most, terms))
	return true
}

// openItems lists the items that the frame leaves to the search.
func (c *chooser) openItems() []int32 {
	count, _ := slices.BinarySearch(c.variables, int32(len(c.items)))
	return slices.Clone(c.variables[:count])
}

// forbid asks that at least one of the items be chosen differently.
func (c *chooser) forbid(values []int64, items []int32) {
	differs := row{low: 1}
	for _, i := range items {
		differs.terms, differs.low = append(differs.terms, term{i, 1 - 2*values[i]}), differs.low-values[i]
	}
	c.addRow(differs)
}

// trialSteps is the budget for asking whether part of a failed choice fails too.
const trialSteps = 4000

// learnFrom cuts off a choice that cannot be placed, and with it as many others as it can show to fail the same way.
func (c *chooser) learnFrom(values []int64) {
	problem, blamed := c.problemOf(values), c.openItems()
	if c.question.floorTerms > 0 {
		// An item that is only hoped for would also have to be hoped to fill a term, so blame is found without the minimums.
		problem.Limits = slices.Clone(problem.Limits)
		for term := range problem.Limits {
			problem.Limits[term].MinLoad, problem.Limits[term].MinItems = 0, 0
		}
	}
	// excuse hopes for some items, whatever was chosen, and leaves it so if the rest still fails.
	excuse := func(items []int32) bool {
		for _, i := range items {
			problem.Presence[i] = place.Hoped
		}
		if _, outcome := place.NewSearch(problem, c.solver.options.Memory/2).Run(trialSteps, c.meter); outcome == place.Impossible {
			return true
		}
		for _, i := range items {
			problem.Presence[i] = place.Presence(values[i])
		}
		return false
	}
	if excuse(blamed) {
		c.forbid(values, nil)
		return
	}
	if c.cutByWindows(values) {
		return
	}
	helps := make([]bool, len(c.items))
	for _, leaf := range c.leaves {
		for at := 0; values[leaf.owner] == 1 && at < len(leaf.need.Pool.Items); at++ {
			helps[leaf.need.Pool.Items[at]] = true
		}
	}
	if c.question.floorTerms == 0 || excuse(nil) {
		blamed = slices.DeleteFunc(blamed, func(i int32) bool { return values[i] == 0 && !helps[i] })
		slices.SortStableFunc(blamed, func(a, b int32) int { return int(values[a] - values[b]) })
		blamed = sift(blamed, excuse)
	}
	c.forbid(values, blamed)
}

// sift returns the items that cannot be excused, trying whole runs of them first.
func sift(items []int32, excuse func([]int32) bool) []int32 {
	if len(items) == 0 || excuse(items) {
		return nil
	} else if len(items) == 1 {
		return items
	}
	return slices.Concat(sift(items[:len(items)/2], excuse), sift(items[len(items)/2:], excuse))
}
