package solve

import (
	"math"
	"slices"

	"termwise/internal/planner/solve/lp"
	"termwise/internal/planner/solve/place"
)

// chooser picks the items of a plan by branch and cut. Its linear program knows the rules but not the calendar.
// What it learns of the calendar comes from the placer, as cuts, each time that a set of items does not fit.
type chooser struct {
	*frame

	solver      *solver
	question    question
	budget      int64
	meter       *place.Meter
	began, stop int64 // the meter's readings at the start, and when the budget is spent

	// free has a column for each variable that the frame leaves open, and then one for each size's count.
	free              program
	columnOf          []int32 // by variable; NoItem where it is fixed
	variables         []int32 // by column
	rootLow, rootHigh []int64 // by column, before any branching
	sizes             []size
	windows           []*window
	confinements      []confinement
	relaxed           *lp.Program
	inRelaxed         []bool    // by row of free
	crowded           int       // how many rows relaxed may have before the slack ones are dropped
	point             []float64 // by column: the last solution of relaxed
	urgency           []float64 // by column: how much branching on it has paid
	steeredBy         measure   // the objective or, where there is none, credits
	objective         []float64 // steeredBy by column, on the scale of relaxed's cost
	reduced           []float64
	scale             float64 // of relaxed's cost to the objective measure
	offset            int64   // the objective's value with every column at 0
	packable          map[string]bool

	best *solution
	// bound is proven for the objective. Unsure is set once any part of the search is left open.
	bound    int64
	unsure   bool
	done     bool
	failures int // choices that could not be placed
	// countsFirst says which way of branching has its turn, which ends at the meter's reading turnEnd.
	countsFirst, turnOver bool
	turnEnd               int64
	// needsCalendar ends the search so that it can start again with the terms in its program.
	needsCalendar bool
}

// answer is what one question brought.
type answer struct {
	best *solution
	// complete says that there is no plan within the limits that beats best, or none at all.
	complete bool
	bound    int64
}

// choose answers one question about the model in about budget steps.
func (s *solver) choose(q question, budget int64) answer {
	m := s.modelFor(q.floorTerms)
	if m == nil {
		return answer{}
	}
	f := newFrame(m, q, s.meter)
	if f == nil {
		return answer{complete: true}
	}
	c := &chooser{frame: f, solver: s, question: q, budget: budget, meter: s.meter, began: s.meter.Used, stop: s.meter.Used + budget}
	if slices.Equal(f.program.low, f.program.high) {
		outcome := c.place(f.program.low, budget)
		return answer{best: c.best, complete: outcome != place.Undecided}
	}
	f.bundle()
	c.solve()
	if c.needsCalendar {
		timed := &chooser{frame: f, solver: s, question: c.question, budget: budget, meter: s.meter, stop: c.stop + 2*budget, best: c.best, bound: c.bound}
		f.addCalendar()
		c = timed
		c.solve()
	}
	return answer{best: c.best, complete: !c.unsure, bound: c.bound}
}

func (c *chooser) solve() {
	if c.program.propagate(c.meter) {
		c.reduce()
		c.search()
	}
}

func (c *chooser) reduce() {
	c.columnOf = make([]int32, len(c.program.low))
	for v := range int32(len(c.columnOf)) {
		if c.columnOf[v] = place.NoItem; !c.program.fixed(v) {
			c.columnOf[v], c.variables = c.free.newVariable(c.program.low[v], c.program.high[v]), append(c.variables, v)
		}
	}
	c.countSizes()
	c.findConfinements()
	c.rootLow, c.rootHigh = slices.Clone(c.free.low), slices.Clone(c.free.high)
	for _, r := range c.program.rows {
		c.addRow(r)
	}
	n := len(c.free.low)
	c.point, c.urgency, c.reduced, c.packable = make([]float64, n), make([]float64, n), make([]float64, n), map[string]bool{}
	c.guessUrgency()
	low, high := make([]float64, n), make([]float64, n)
	for column := range low {
		low[column], high[column] = float64(c.free.low[column]), float64(c.free.high[column])
	}
	c.relaxed = lp.New(c.guide(), low, high)
	c.meter.Spend(int64(len(c.program.rows) + n))
}

// addRow adds a row over the model's variables.
func (c *chooser) addRow(r row) {
	open := 0
	least := int64(0)
	for _, t := range r.terms {
		least += min(t.coef*c.program.low[t.variable], t.coef*c.program.high[t.variable])
		if c.columnOf[t.variable] != place.NoItem {
			open++
		}
	}
	if least >= r.low {
		return
	}
	over := row{make([]term, 0, open), r.low}
	for _, t := range r.terms {
		if column := c.columnOf[t.variable]; column == place.NoItem {
			over.low -= t.coef * c.program.low[t.variable]
		} else if t.coef != 0 {
			over.terms = append(over.terms, term{column, t.coef})
		}
	}
	c.addFreeRow(over)
}

// addFreeRow adds a row over columns. It must hold in the whole search, so it is strengthened by the first bounds.
func (c *chooser) addFreeRow(r row) {
	if root := (program{low: c.rootLow, high: c.rootHigh}); root.strengthen(&r) {
		c.free.rows = append(c.free.rows, r)
	}
}

// guide is the cost that steers the search: the objective, then few credits, then taste.
func (c *chooser) guide() []float64 {
	guide := make([]float64, len(c.free.low))
	for column, v := range c.variables {
		guide[column] = 1e-6 * (1 + float64(column*7919%1009)/1009)
		if int(v) < len(c.items) {
			dislike := float64(c.distasteFor(c.takings[c.takingOf[v]])) / maxDistaste
			if c.sketched(v) {
				dislike += 2 // more than that of any real course
			}
			guide[column] += float64(c.items[v].Load)*(1+0.01*dislike) + 1e-4*dislike
		}
	}
	c.steeredBy = c.question.objective
	if c.steeredBy == noMeasure {
		c.steeredBy = credits
	}
	if c.scale = 1 / float64(c.unit); c.steeredBy != credits {
		c.scale = 100 * slices.Max(append(guide, 1))
	}
	cost := c.costOf(c.steeredBy)
	c.objective, c.offset = make([]float64, len(guide)), cost.base
	for _, t := range cost.terms {
		column := c.columnOf[t.variable]
		if column == place.NoItem {
			c.offset += t.coef * c.program.low[t.variable]
		} else if c.objective[column] = c.scale * float64(t.coef); c.steeredBy != credits {
			guide[column] += c.objective[column]
		}
	}
	return guide
}

// relax solves the linear program, bringing in rows only as they are broken. It reports whether there is a solution.
func (c *chooser) relax() bool {
	for column := range int32(len(c.point)) {
		c.relaxed.SetBounds(column, float64(c.free.low[column]), float64(c.free.high[column]))
	}
	for c.running() {
		outcome := c.relaxed.Solve(4096)
		c.meter.Spend(c.relaxed.Steps + 1)
		if c.relaxed.Steps = 0; outcome == lp.Infeasible {
			return false
		} else if outcome == lp.Optimal && !c.addBrokenRows() {
			return true
		}
	}
	return false
}

func (c *chooser) addBrokenRows() (added bool) {
	for column := range c.point {
		c.point[column] = c.relaxed.Value(int32(column))
	}
	c.inRelaxed = append(c.inRelaxed, make([]bool, len(c.free.rows)-len(c.inRelaxed))...)
	if c.relaxed.Rows() > c.crowded {
		c.relaxed.DropSlack(func(index int) { c.inRelaxed[index] = false })
		c.crowded = c.relaxed.Rows()*9/8 + 30
	}
	for index := range c.free.rows {
		r := &c.free.rows[index]
		if c.inRelaxed[index] || !r.brokenBy(c.point) {
			continue
		}
		if c.relaxed.Bytes() > c.solver.options.Memory/2 {
			c.done, c.unsure = true, true
			return true
		}
		next := lp.Row{Vars: make([]int32, len(r.terms)), Coefs: make([]float64, len(r.terms)), Low: float64(r.low), Tag: index}
		for at, t := range r.terms {
			next.Vars[at], next.Coefs[at] = t.variable, float64(t.coef)
		}
		c.relaxed.Add(next)
		c.inRelaxed[index], added = true, true
	}
	c.meter.Spend(int64(len(c.free.rows) >> 1))
	return added
}

func (r *row) brokenBy(point []float64) bool {
	sum := 0.0
	for _, t := range r.terms {
		sum += float64(t.coef) * point[t.variable]
	}
	return sum < float64(r.low)-1e-5
}

// fixByCost settles the columns that would take the steering measure past its limit by leaving their bounds.
func (c *chooser) fixByCost(depth int) {
	limit := c.question.limits[c.steeredBy]
	if limit == unlimited && depth > 0 {
		return
	}
	least := c.relaxed.Bound(c.objective, c.reduced)
	if depth == 0 && c.best == nil && !c.unsure {
		c.bound = c.offset + int64(math.Ceil(least/c.scale))
	}
	spare := float64(limit-c.offset)*c.scale - least
	for column, cost := range c.reduced {
		if column := int32(column); spare >= 0 && math.Abs(cost) > spare+1e-6 && !c.free.fixed(column) {
			at := c.free.low[column]
			if cost < 0 {
				at = c.free.high[column]
			}
			if math.Abs(c.point[column]-float64(at)) < 1e-6 {
				c.free.narrow(column, at, at)
			}
		}
	}
}
