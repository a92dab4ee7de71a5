package solve

import (
	"iter"
	"slices"

	"termwise/internal/planner/solve/place"
)

// question asks for a plan within some limits, and for the least of one additive measure among those.
type question struct {
	limits scores
	// floorTerms is how many of the first terms must reach their minimum loads.
	floorTerms int
	objective  measure
	// finaleFrom is the first term for a thesis or the like.
	finaleFrom int
	// solid leaves out the courses that are only sketched.
	solid bool
}

// frame is a model under one question's limits, with all that follows from them before any choice.
type frame struct {
	*model

	program program
	// problem has every item chosen that is still possible, and its earliest term.
	problem place.Problem
	latest  []int // by item
	// choiceRows is how many of the rows are about the choice alone. Those of the calendar may follow.
	choiceRows int
	// firstCount is the first variable that counts the items of a size in a term, or 0 without a calendar.
	firstCount int32
	counts     [][]count // by term
	// by has, for the first of each group of alike items and each term from -1, a variable for how many are in that term or an earlier one.
	by, alike [][]int32
	bulks     []bulk // by item
}

// newFrame returns nil where the limits plainly leave no plan.
func newFrame(m *model, q question, meter *place.Meter) *frame {
	f := &frame{model: m, latest: make([]int, len(m.items))}
	f.program = program{low: slices.Clone(m.program.low), high: slices.Clone(m.program.high), rows: slices.Clip(m.program.rows)}
	f.problem = m.problemWithin(q.limits, q.floorTerms)
	f.problem.Earliest = make([]int, len(m.items))
	for i := range int32(len(m.items)) {
		if q.solid && m.sketched(i) {
			f.program.high[i] = 0
		}
		if m.items[i].Rank == lastRank {
			f.problem.Earliest[i] = q.finaleFrom
		}
	}
	if slices.ContainsFunc(f.problem.Limits, func(l place.Limit) bool { return l.MinLoad > l.MaxLoad }) {
		return nil
	}
	for which, limit := range q.limits {
		if limit != unlimited && measure(which).additive() {
			c := m.costOf(measure(which))
			f.program.rows = append(f.program.rows, atMost(limit-c.base, c.terms))
		}
	}
	if !f.settle(meter) {
		return nil
	}
	if slices.ContainsFunc(m.takings, func(t taking) bool { return t.kept }) {
		f.addLoadRows()
	}
	f.choiceRows = len(f.program.rows)
	return f
}

// problemWithin is the model's items and its terms, cut to the limits on terms and peak.
func (m *model) problemWithin(limits scores, floorTerms int) place.Problem {
	p := place.Problem{Items: m.items, Pools: len(m.roles), Limits: slices.Clone(m.limits[:limits[terms]]), Presence: make([]place.Presence, len(m.items))}
	for term := range p.Limits {
		limit := &p.Limits[term]
		if limit.MaxLoad = min(limit.MaxLoad, limits[peak]/int64(m.unit)); term >= floorTerms {
			limit.MinLoad, limit.MinItems = 0, 0
		}
	}
	return p
}

// settle lets the rows and the calendar narrow each other until neither can.
func (f *frame) settle(meter *place.Meter) bool {
	for i := range f.latest {
		f.latest[i] = len(f.problem.Limits) - 1
		if t := &f.takings[f.takingOf[i]]; t.term != anyTerm {
			f.latest[i] = min(f.latest[i], t.term+i-int(t.first))
		}
	}
	given := len(f.program.rows)
	for {
		if !f.program.propagate(meter) {
			return false
		}
		if slices.Equal(f.program.low, f.program.high) {
			return true // the placer does all this and more for a fixed set
		}
		settled := len(f.program.trail)
		for i := range f.items {
			f.problem.Presence[i] = place.Presence(f.program.high[i])
		}
		f.problem.Earliest = f.problem.EarliestTerms(meter)
		f.lowerLatest()
		for i, earliest := range f.problem.Earliest {
			if earliest > f.latest[i] && f.program.low[i] == 1 {
				return false
			} else if earliest > f.latest[i] && f.program.high[i] == 1 {
				f.program.narrow(int32(i), 0, 0)
			}
		}
		f.program.rows = f.program.rows[:given]
		if !f.addTimelyRows() {
			return false
		}
		if meter.Spend(int64(len(f.leaves))); len(f.program.trail) == settled {
			return true
		}
	}
}

// inTime reports whether an item can count for a leaf of an owner that starts by its latest term.
func (f *frame) inTime(leaf leafRow) func(item int32) bool {
	last := f.latest[leaf.owner] - leaf.need.Pool.Lag()
	return func(item int32) bool { return f.program.high[item] == 1 && f.problem.Earliest[item] <= last }
}

// lowerLatest passes deadlines from the items that every plan has to those that they cannot do without.
func (f *frame) lowerLatest() {
	for changed := true; changed; {
		changed = false
		for _, leaf := range slices.Backward(f.leaves) {
			if f.program.low[leaf.guard] == 0 || f.program.low[leaf.owner] == 0 {
				continue
			}
			open := f.items[leaf.owner].Open.And(place.Span(0, f.latest[leaf.owner]))
			f.latest[leaf.owner] = open.Last()
			last := f.latest[leaf.owner] - leaf.need.Pool.Lag()
			for item := range f.essentials(leaf) {
				if f.latest[item] > last {
					f.latest[item], changed = last, true
					f.program.narrow(item, 1, 1)
				}
			}
		}
	}
}

// essentials yields the items that a leaf cannot do without.
func (f *frame) essentials(leaf leafRow) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		pool, spare, inTime := leaf.need.Pool, -leaf.need.Amount, f.inTime(leaf)
		for at, item := range pool.Items {
			if inTime(item) {
				spare += pool.Weights[at]
			}
		}
		for at, item := range pool.Items {
			if pool.Weights[at] > spare && inTime(item) && !yield(item) {
				return
			}
		}
	}
}

// addTimelyRows repeats a leaf's row without the items that would come too late for it.
func (f *frame) addTimelyRows() bool {
	for _, leaf := range f.leaves {
		pool := leaf.need.Pool
		if f.program.high[leaf.guard] == 0 || f.program.high[leaf.owner] == 0 || len(pool.Items) > maxOwnRow && f.program.low[leaf.owner] == 0 {
			continue
		}
		inTime := f.inTime(leaf)
		if slices.ContainsFunc(pool.Items, func(item int32) bool { return f.program.high[item] == 1 && !inTime(item) }) {
			timely := leafTerms(leaf.need, leaf.guard, inTime)
			if f.program.rows = append(f.program.rows, timely); !f.program.enforce(&timely) {
				return false
			}
		}
	}
	return true
}

// addLoadRows keeps the items that have one term to go in within its load. That is most of them in a repair.
func (f *frame) addLoadRows() {
	loads := make([][]term, len(f.problem.Limits))
	for i := range f.possible {
		if only := f.latest[i]; f.problem.Earliest[i] == only {
			loads[only] = append(loads[only], term{i, f.items[i].Load})
		}
	}
	for at, terms := range loads {
		if len(terms) > 1 {
			f.program.rows = append(f.program.rows, atMost(f.problem.Limits[at].MaxLoad, terms))
		}
	}
}

// open is the terms that an item could be in.
func (f *frame) open(item int32) place.Terms {
	return f.items[item].Open.And(place.Span(f.problem.Earliest[item], f.latest[item]))
}
