package solve

import (
	"maps"
	"slices"

	"termwise/internal/planner/solve/place"
)

// The calendar is put in the program up to this many terms, and this many pairs of an item and a term.
// With more terms than that, time is so plentiful that its fractions rule out nothing.
const (
	maxCalendarTerms = 40
	maxCalendarCells = 8000
)

// wantsCalendar is called when a choice fails for reasons of timing. Forbidding such choices one by one can
// take for ever, so once that has cost about what the calendar will, it ends the search, to start again with it.
// If that has failed before, the two ways share the budget.
func (c *chooser) wantsCalendar() bool {
	cells := 0
	for _, alike := range c.alikeItems() {
		cells += c.latest[alike[0]] - c.problem.Earliest[alike[0]]
	}
	patience := c.budget / 2
	if c.budget <= firstBudget {
		patience = min(patience, int64(cells*cells/8))
	}
	c.needsCalendar = c.firstCount == 0 && len(c.problem.Limits) <= maxCalendarTerms && cells <= maxCalendarCells && c.meter.Used-c.began >= patience
	c.done = c.done || c.needsCalendar
	return c.needsCalendar
}

// calendar adds to a frame's program a variable for each item and term, which says that the item is in
// that term or an earlier one. The search branches first on how many items of each size a term has.
type calendar struct {
	*frame

	never int32
	gates map[timedGate]int32
}

type timedGate struct {
	gateKey

	term int
}

func (f *frame) addCalendar() {
	f.by, f.alike = make([][]int32, len(f.items)), f.alikeItems()
	c := calendar{frame: f, never: f.program.newVariable(0, 0), gates: map[timedGate]int32{}}
	for _, alike := range f.alike {
		c.addTerms(alike)
	}
	for i := range f.possible {
		if c.by[i] == nil {
			continue
		}
		for term := range f.problem.Limits {
			if guard := c.by[i][term+1]; guard != c.by[i][term] {
				f.program.expand(f.items[i].Need, guard, func(leaf *place.Need, guard int32) { c.addLeaf(leaf, guard, term) })
			}
		}
	}
	c.addLimits()
}

// alikeItems groups the possible items. Those of a group differ in nothing that the calendar knows.
func (f *frame) alikeItems() (groups [][]int32) {
	type likeness struct {
		kind
		open place.Terms
	}
	known := map[likeness]int{}
	for i := range f.possible {
		t, at := &f.takings[f.takingOf[i]], len(groups)
		id, once := t.option.Course, t.option.Takings == 1 && t.option.Length == 1
		if once && f.items[i].Need == nil && !f.courses[id].singular && f.bulks[i] == (bulk{f.items[i].Load, 1}) {
			key := likeness{f.kindOf(id), f.open(i)}
			if _, ok := known[key]; !ok {
				known[key] = at
			}
			at = known[key]
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], i)
	}
	return groups
}

// addTerms gives the first of some alike items the variables that count them all.
func (c *calendar) addTerms(alike []int32) {
	all, most := alike[0], int64(len(alike))
	if most > 1 {
		all = c.program.newVariable(0, most)
		terms := []term{{all, -1}}
		for _, i := range alike {
			terms = append(terms, term{i, 1})
		}
		c.program.rows = append(c.program.rows, row{terms: terms}, atMost(0, terms))
	}
	open, by := c.open(alike[0]), []int32{c.never}
	for term := range c.problem.Limits {
		variable := by[term]
		if term == open.Last() {
			variable = all
		} else if open.Has(term) {
			variable = c.program.newVariable(0, most)
		}
		if variable != by[term] && by[term] != c.never {
			c.program.implies(by[term], variable)
		}
		by = append(by, variable)
	}
	c.by[alike[0]] = by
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

// countIn returns a variable for how many of some items are in a term.
func (c *calendar) countIn(at int, items []int32) (variable int32, possible bool) {
	var terms []term
	most := int64(0)
	for _, i := range items {
		if now, before := c.by[i][at+1], c.by[i][at]; now != before {
			if terms, most = append(terms, term{now, 1}), most+c.program.high[now]; before != c.never {
				terms = append(terms, term{before, -1})
			}
		}
	}
	if most == 0 {
		return 0, false
	}
	variable = c.program.newVariable(0, most)
	terms = append(terms, term{variable, -1})
	c.program.rows = append(c.program.rows, row{terms: terms}, atMost(0, terms))
	return variable, true
}

// count is a variable for the number of items of one bulk in a term.
type count struct {
	bulk

	variable int32
}

// addLimits bounds each term through its count of each bulk.
func (c *calendar) addLimits() {
	ofBulk := map[bulk][]int32{}
	for i := range c.leaders {
		if c.by[i] != nil {
			ofBulk[c.bulks[i]] = append(ofBulk[c.bulks[i]], i)
		}
	}
	bulks := slices.SortedFunc(maps.Keys(ofBulk), compareBulk)
	c.firstCount, c.counts = int32(len(c.program.low)), make([][]count, len(c.problem.Limits))
	for at, limit := range c.problem.Limits {
		var load, items []term
		for _, b := range bulks {
			if variable, possible := c.countIn(at, ofBulk[b]); possible {
				load, items = append(load, term{variable, b.load}), append(items, term{variable, int64(b.items)})
				c.counts[at] = append(c.counts[at], count{b, variable})
			}
		}
		c.program.rows = append(c.program.rows, atMost(limit.MaxLoad, load), atMost(int64(limit.MaxItems), items),
			row{load, limit.MinLoad}, row{items, int64(limit.MinItems)})
	}
}

// placeByCalendar looks for a plan that has each chosen item in a term where the point has some of it.
func (c *chooser) placeByCalendar(values []int64) bool {
	problem := choosing(c.problem, values)
	problem.Items = slices.Clone(problem.Items)
	for _, alike := range c.alike {
		by, before := c.by[alike[0]], 0.0
		for _, i := range alike {
			if values[i] == 0 {
				continue
			}
			var open place.Terms
			for term := range problem.Limits {
				if c.valueOf(by[term]) < before+1-1e-6 && c.valueOf(by[term+1]) > before+1e-6 {
					open.Add(term)
				}
			}
			problem.Items[i].Open, before = problem.Items[i].Open.And(open), before+1
		}
	}
	itemTerms, outcome := place.NewSearch(problem, c.solver.options.Memory/2, true).Run(trialSteps, c.meter)
	if outcome == place.Found {
		c.best = c.solutionOf(values, itemTerms)
	}
	return outcome == place.Found
}

func (c *chooser) valueOf(v int32) float64 {
	if column := c.columnOf[v]; column != place.NoItem {
		return c.point[column]
	}
	return float64(c.program.low[v])
}
