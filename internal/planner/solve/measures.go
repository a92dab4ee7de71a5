package solve

import (
	"math"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
)

// measure indexes [scores].
type measure int

const (
	assumptions measure = iota
	terms
	credits
	peak
	changes
	// distaste is what the polish minimises, once the case's own measures are settled.
	distaste
	measureCount
	noMeasure = measureCount
)

var measureOf = map[plan.Measure]measure{
	plan.Assumptions: assumptions, plan.Terms: terms, plan.Credits: credits, plan.Peak: peak, plan.Changes: changes,
}

// additive reports whether a measure depends on the choice of courses alone, and so is a sum over variables.
func (m measure) additive() bool { return m != terms && m != peak }

// scores holds a value, or a limit, for each measure. Credits are in hundredths.
type scores [measureCount]int64

const unlimited = math.MaxInt64 / 4

func (s scores) totals() plan.Totals {
	return plan.Totals{
		Assumptions: int(s[assumptions]), Terms: int(s[terms]), Changes: int(s[changes]),
		Credits: credit.Amount(s[credits]), Peak: credit.Amount(s[peak]),
	}
}

// cost is an additive measure: base plus the sum of its terms.
type cost struct {
	base  int64
	terms []term
}

func (c *cost) add(variable int32, coef int64) {
	if coef != 0 {
		c.terms = append(c.terms, term{variable, coef})
	}
}

func (m *model) addCosts(from []plan.Placement) {
	for i, item := range m.items {
		m.costs[credits].add(int32(i), item.Load*int64(m.unit))
	}
	for _, id := range m.kept {
		if m.kase.Option(id).Assumption {
			m.costs[assumptions].add(m.anyOf(m.takingsOf(id)), 1)
		}
	}
	if !slices.Contains(m.kase.Minimize, plan.Changes) {
		return
	}
	// A course costs one change for each of its old takings that is not kept, and one for each beyond their number.
	before := countCourses(from)
	m.costs[changes].base = int64(len(from))
	for _, id := range m.kept {
		extra := m.program.newVariable(0, int64(len(m.takingsOf(id))))
		terms := []term{{extra, 1}}
		for _, t := range m.takingsOf(id) {
			if terms = append(terms, term{t.first, -1}); t.kept {
				m.costs[changes].add(t.first, -1)
			}
		}
		m.program.atLeast(-before[id], terms...)
		m.costs[changes].add(extra, 1)
	}
}

func countCourses(placements []plan.Placement) map[catalog.ID]int64 {
	counts := map[catalog.ID]int64{}
	for _, placement := range placements {
		counts[placement.Course]++
	}
	return counts
}

// anyOf is a variable that is set wherever one of the takings is chosen.
func (m *model) anyOf(takings []taking) int32 {
	if takings[0].term == anyTerm || len(takings) == 1 {
		return takings[0].first
	}
	some := m.program.newVariable(0, 1)
	for _, t := range takings {
		m.program.implies(t.first, some)
	}
	return some
}

// costOf works out the distaste only when it is asked for, since a fixed list of courses has no use for it.
func (m *model) costOf(which measure) *cost {
	if c := &m.costs[distaste]; which == distaste && c.terms == nil {
		for _, t := range m.takings {
			c.add(t.first, m.distasteFor(t))
		}
	}
	return &m.costs[which]
}

func (m *model) distasteFor(t taking) int64 {
	return m.taste.distaste(t.option.Course) + repeatCost*int64(min(t.nth, 3))
}

func (s *solution) distaste() (total int64) {
	for _, t := range s.model.takings {
		if s.values[t.first] == 1 {
			total += s.model.distasteFor(t)
		}
	}
	return total
}

// score measures a solution from its placements, so that it owes nothing to the variables that bound the measures.
func (s *solver) score(found *solution) {
	var loads [catalog.MaxTerms]int64
	m, sc := found.model, scores{terms: int64(s.kase.Request.Terms)}
	previous := catalog.None
	for _, t := range m.takings {
		if found.values[t.first] == 0 {
			continue
		}
		start := found.terms[t.first]
		for nth := range t.option.Length {
			loads[start+nth] += int64(t.option.Load(nth))
			sc[peak] = max(sc[peak], loads[start+nth])
		}
		sc[terms], sc[credits] = max(sc[terms], int64(start+t.option.Length)), sc[credits]+int64(t.option.Credits)
		if t.option.Assumption && t.option.Course != previous {
			sc[assumptions]++
		}
		previous = t.option.Course
	}
	if slices.Contains(s.order, changes) {
		sc[changes] = countChanges(s.options.From, found.placements())
	}
	found.scores = sc
}

func countChanges(from, to []plan.Placement) int64 {
	count, before := int64(len(from)), countCourses(from)
	for _, placement := range to {
		if before[placement.Course]--; before[placement.Course] < 0 {
			count++
		}
		if slices.Contains(from, placement) {
			count--
		}
	}
	return count
}

// step is the least by which a measure can change.
func (m *model) step(which measure) int64 {
	if which == credits || which == peak {
		return int64(m.unit)
	}
	return 1
}
