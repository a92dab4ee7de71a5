package solve

import (
	"cmp"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// leafRow is a leaf of an item's need, which must hold wherever the guard is set.
type leafRow struct {
	owner, guard int32
	need         *place.Need
}

// gateKey names a threshold on a large pool, which many items may share.
type gateKey struct {
	pool   *place.Pool
	amount int64
}

// maxOwnRow is the largest pool that gets a row for each item that needs it.
const maxOwnRow = 12

// addItemRows says what choosing an item implies, whatever its term.
func (m *model) addItemRows() {
	p := &m.program
	for range m.items {
		p.newVariable(0, 1)
	}
	m.always = p.newVariable(1, 1)
	for i := range int32(len(m.items)) {
		if m.require(m.items[i].Need, i, i); m.items[i].Next != place.NoItem {
			p.implies(i, m.items[i].Next)
		}
	}
	for _, pin := range m.kase.Pins {
		var terms []term
		for _, t := range m.takingsOf(pin.Course) {
			if t.pinned {
				terms = append(terms, term{t.first, 1})
			}
		}
		p.atLeast(1, terms...)
	}
	for _, id := range m.kept {
		m.limitTakings(id)
		m.addExclusions(id)
	}
}

// limitTakings is added once for all the codes of a course.
func (m *model) limitTakings(id catalog.ID) {
	twins := m.kase.Catalog.Twins(id)
	if len(twins) == 1 && len(m.takingsOf(id)) == 1 {
		return
	}
	var terms []term
	for _, twin := range twins {
		if twin < id && m.courses[twin].copies > 0 {
			return
		}
		for _, t := range m.takingsOf(twin) {
			terms = append(terms, term{t.first, 1})
		}
	}
	m.program.rows = append(m.program.rows, atMost(int64(m.kase.Option(id).Takings), terms))
}

func (m *model) addExclusions(id catalog.ID) {
	for _, other := range m.kase.Catalog.Excludes(id) {
		if other < id || m.courses[other].copies == 0 {
			continue
		}
		for _, mine := range m.takingsOf(id) {
			for _, theirs := range m.takingsOf(other) {
				if mine.nth == 0 && theirs.nth == 0 {
					m.program.atLeast(-1, term{mine.first, -1}, term{theirs.first, -1})
				}
			}
		}
	}
}

// require adds rows so that the guard implies the need of an item, or of the goal.
func (m *model) require(need *place.Need, guard, owner int32) {
	m.program.expand(need, guard, func(leaf *place.Need, guard int32) {
		if owner != place.NoItem {
			m.leaves = append(m.leaves, leafRow{owner, guard, leaf})
		}
		if owner != place.NoItem && len(leaf.Pool.Items) > maxOwnRow {
			m.program.implies(guard, m.gate(leaf))
		} else {
			m.program.rows = append(m.program.rows, leafTerms(leaf, guard, func(item int32) bool { return item != owner || leaf.Pool.Timing != plan.Before }))
		}
	})
}

// expand gives each part of a choice a guard of its own, and hands the leaves on.
func (p *program) expand(need *place.Need, guard int32, addLeaf func(leaf *place.Need, guard int32)) {
	switch {
	case need == nil:
	case need.Pool != nil:
		addLeaf(need, guard)
	case int(need.Amount) == len(need.Parts):
		for _, part := range need.Parts {
			p.expand(part, guard, addLeaf)
		}
	default:
		terms := []term{{guard, -need.Amount}}
		for _, part := range need.Parts {
			own := p.newVariable(0, 1)
			p.expand(part, own, addLeaf)
			terms = append(terms, term{own, 1})
		}
		p.atLeast(0, terms...)
	}
}

// leafTerms is the row by which a guard implies a leaf, over the items that count.
func leafTerms(leaf *place.Need, guard int32, counts func(item int32) bool) row {
	terms := append(make([]term, 0, len(leaf.Pool.Items)+1), term{guard, -leaf.Amount})
	for at, item := range leaf.Pool.Items {
		if item == guard && counts(item) {
			terms[0].coef += leaf.Pool.Weights[at]
		} else if counts(item) {
			terms = append(terms, term{item, leaf.Pool.Weights[at]})
		}
	}
	return row{terms: terms}
}

// gate returns a variable that says that a threshold is reached. Items that wait for the
// threshold themselves cannot help to reach it, so its row leaves them out.
func (m *model) gate(leaf *place.Need) int32 {
	key := gateKey{leaf.Pool, leaf.Amount}
	if _, ok := m.gates[key]; !ok {
		m.gates[key] = m.program.newVariable(0, 1)
		w := waiting{model: m, gate: leaf, known: make([]int8, len(m.items))}
		m.program.rows = append(m.program.rows, leafTerms(leaf, m.gates[key], func(item int32) bool { return !w.waits(item) }))
	}
	return m.gates[key]
}

// waiting finds the items that cannot start before a threshold is reached.
type waiting struct {
	*model

	gate  *place.Need
	known []int8 // by item: 1 where it waits, -1 where it may not
}

func (w *waiting) waits(item int32) bool {
	if w.known[item] == 0 {
		if w.known[item] = -1; w.gate.Pool.Timing == plan.Before && w.blocks(w.items[item].Need) {
			w.known[item] = 1
		}
	}
	return w.known[item] == 1
}

func (w *waiting) blocks(need *place.Need) bool {
	if need == nil {
		return false
	}
	missing := need.Amount
	for _, part := range need.Parts {
		if !w.blocks(part) {
			missing--
		}
	}
	if pool := need.Pool; pool == w.gate.Pool {
		return need.Amount >= w.gate.Amount
	} else if pool != nil {
		if len(pool.Items) > maxOwnRow || pool.Timing != plan.Before {
			return false
		}
		for at, item := range pool.Items {
			if !w.waits(item) {
				missing -= pool.Weights[at]
			}
		}
	}
	return missing > 0
}

// breakSymmetry makes courses that are alike in every way be chosen in one order, the best liked first.
func (m *model) breakSymmetry() {
	type likeness struct {
		kind
		runs *place.Terms
	}
	var alike []taking
	for _, t := range m.takings {
		if t.option.Takings == 1 && m.plain(t.option.Course) {
			alike = append(alike, t)
		}
	}
	slices.SortStableFunc(alike, func(a, b taking) int {
		return cmp.Compare(m.taste.distaste(a.option.Course), m.taste.distaste(b.option.Course))
	})
	previous := map[likeness]int32{}
	for _, t := range alike {
		key := likeness{m.kindOf(t.option.Course), m.opens.runs(t.option.Course)}
		if better, ok := previous[key]; ok && !key.retake {
			m.program.implies(t.first, better)
		}
		previous[key] = t.first
	}
}
