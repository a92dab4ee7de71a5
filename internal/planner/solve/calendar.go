package solve

import (
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// maxCalendarCells is the most pairs of an item and a term for which the calendar is put in the program.
const maxCalendarCells = 8000

// wantsCalendar is called when a choice fails for reasons of timing. Forbidding such choices one by one can
// take for ever, so where the calendar is small enough it ends the search, to start again with it.
func (c *chooser) wantsCalendar() bool {
	cells := 0
	for i := range c.possible {
		cells += c.latest[i] - c.problem.Earliest[i]
	}
	c.needsCalendar = !c.timed && cells <= maxCalendarCells
	c.done = c.done || c.needsCalendar
	return c.needsCalendar
}

// calendar adds to a frame's program a variable for each item and term, which says that the item is in
// that term or an earlier one. The search never branches on them: they are there for what their fractions rule out.
type calendar struct {
	*frame

	by    [][]int32 // by item, and by term from -1
	never int32
	gates map[timedGate]int32
}

type timedGate struct {
	gateKey

	term int
}

func (f *frame) addCalendar() {
	f.timed = true
	c := calendar{frame: f, by: make([][]int32, len(f.items)), never: f.program.newVariable(0, 0), gates: map[timedGate]int32{}}
	for i := range f.possible {
		c.addTerms(i)
	}
	for i := range f.possible {
		for term := range f.problem.Limits {
			if guard := c.by[i][term+1]; guard != c.by[i][term] {
				f.program.expand(f.items[i].Need, guard, func(leaf *place.Need, guard int32) { c.addLeaf(leaf, guard, term) })
			}
		}
	}
	for term, limit := range f.problem.Limits {
		c.addLimit(term, limit)
	}
}

func (c *calendar) addTerms(item int32) {
	open, by := c.open(item), []int32{c.never}
	for term := range c.problem.Limits {
		variable := by[term]
		if term == open.Last() {
			variable = item
		} else if open.Has(term) {
			variable = c.program.newVariable(0, 1)
		}
		if variable != by[term] && by[term] != c.never {
			c.program.implies(by[term], variable)
		}
		by = append(by, variable)
	}
	c.by[item] = by
}

func (c *calendar) addLeaf(leaf *place.Need, guard int32, at int) {
	pool := leaf.Pool
	if len(pool.Items) > maxOwnRow {
		key := timedGate{gateKey{pool, leaf.Amount}, at}
		gate, known := c.gates[key]
		if !known {
			gate = c.program.newVariable(0, 1)
			c.gates[key] = gate
		}
		if c.program.implies(guard, gate); known {
			return
		}
		guard = gate
	}
	terms := []term{{guard, -leaf.Amount}}
	for position, item := range pool.Items {
		if c.by[item] == nil {
			continue
		}
		if by := c.by[item][at+1-pool.Lag()]; by == guard {
			terms[0].coef += pool.Weights[position]
		} else if by != c.never {
			terms = append(terms, term{by, pool.Weights[position]})
		}
	}
	c.program.atLeast(0, terms...)
}

// inTerm sums a weight over the items in a term.
func (c *calendar) inTerm(at int, weight func(load int64) int64) (terms []term) {
	for i := range c.possible {
		if now, before, coef := c.by[i][at+1], c.by[i][at], weight(c.items[i].Load); now != before && coef != 0 {
			terms = append(terms, term{now, coef})
			if before != c.never {
				terms = append(terms, term{before, -coef})
			}
		}
	}
	return terms
}

func (c *calendar) addLimit(at int, limit place.Limit) {
	load, count := c.inTerm(at, func(load int64) int64 { return load }), c.inTerm(at, func(int64) int64 { return 1 })
	c.program.rows = append(c.program.rows, atMost(limit.MaxLoad, load))
	if limit.MinLoad > 0 {
		c.program.atLeast(limit.MinLoad, load...)
	}
	if limit.MinItems > 0 {
		c.program.atLeast(int64(limit.MinItems), count...)
	}
	if limit.MaxItems < plan.NoCourseLimit {
		c.program.rows = append(c.program.rows, atMost(int64(limit.MaxItems), count))
	}
	// Whole items of a size leave a remainder that fractions would fill.
	for _, size := range c.commonSizes() {
		if limit.MaxLoad%size != 0 {
			c.program.rows = append(c.program.rows, atMost(limit.MaxLoad/size, c.inTerm(at, func(load int64) int64 { return load / size })))
		}
	}
}

// commonSizes lists the loads that at least a tenth of the possible items have.
func (c *calendar) commonSizes() (sizes []int64) {
	tally, count := map[int64]int{}, 0
	for range c.possible {
		count++
	}
	for i := range c.possible {
		load := c.items[i].Load
		if tally[load]++; tally[load] == count/10+1 && load > 0 {
			sizes = append(sizes, load)
		}
	}
	return sizes
}
