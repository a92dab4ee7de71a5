package solve

import (
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// The polish needs no proof, so it has budgets of its own: a few milliseconds for each part.
const (
	choosingSteps  = 20_000
	wishingSteps   = 400_000 // for choosing, where the student has wishes
	delayingSteps  = 100_000
	arrangingSteps = 60_000
)

// likeWeight puts keeping a course in its old term far ahead of the order of levels.
const likeWeight = 30

// polish picks, among the plans that are as good as the best, one that an adviser would sign.
func (s *solver) polish() {
	limits := s.limits(len(s.order))
	limits[terms] = s.best.scores[terms]
	s.chooseByTaste(limits)
	s.tidy(limits[peak])
	s.delayFinale(limits)
}

func (s *solver) chooseByTaste(limits scores) {
	m, budget := s.best.model, int64(choosingSteps)
	if s.choosy {
		budget = wishingSteps
	}
	if s.meter.Running() && !slices.Equal(s.required(m)[:len(m.items)], s.best.values[:len(m.items)]) {
		limits[distaste] = s.best.distaste() - 1
		s.consider(question{limits: limits, objective: distaste}, budget)
	}
}

func (s *solver) tidy(peakLimit int64) {
	meter := place.NewMeter(s.ctx, arrangingSteps)
	s.dropIdle(meter)
	s.arrange(peakLimit, meter)
	s.score(s.best)
	s.meter.Used += meter.Used
}

// delayFinale looks for other electives where these leave no room for a thesis in the second half, or at least after the first term.
func (s *solver) delayFinale(limits scores) {
	if s.best.scores[terms] < 3 || len(s.options.From)+len(s.options.Like) > 0 {
		return
	}
	for _, from := range []int{int(s.best.scores[terms] / 2), 1} {
		if s.best.firstFinale() >= from || !s.meter.Running() {
			return
		}
		if s.consider(question{limits: limits, objective: noMeasure, finaleFrom: from}, delayingSteps).best != nil {
			s.tidy(limits[peak])
			return
		}
	}
}

// firstFinale is the first term with a thesis or the like.
func (s *solution) firstFinale() int {
	first := place.Never
	for item, term := range s.terms {
		if term != place.NoItem && s.model.items[item].Rank == lastRank {
			first = min(first, term)
		}
	}
	return first
}

// dropIdle removes the courses that nothing needs. They can be there when credits are not minimised, or have none.
func (s *solver) dropIdle(meter *place.Meter) {
	best, m := s.best, s.best.model
	settled := slices.Contains(s.order, credits) && s.proven()
	for dropped := true; dropped; {
		dropped = false
		for _, t := range slices.Backward(m.takings) {
			if best.values[t.first] == 0 || t.kept || settled && t.option.Credits > 0 || s.required(m)[t.first] == 1 || !meter.Running() {
				continue
			}
			if fewer := best.without(t, meter); fewer != nil {
				if s.score(fewer); fewer.fillsTerms() {
					best, dropped = fewer, true
				}
			}
		}
	}
	s.best = best
}

// required is the least value of each variable that the rules alone allow.
func (s *solver) required(m *model) []int64 {
	if m.least == nil {
		p := program{low: slices.Clone(m.program.low), high: slices.Clone(m.program.high), rows: m.program.rows}
		p.propagate(s.meter)
		m.least = p.low
	}
	return m.least
}

// without is the solution less one taking, or nil where it cannot simply be left out.
func (s *solution) without(t taking, meter *place.Meter) *solution {
	m := s.model
	fewer := &solution{model: m, values: slices.Clone(s.values), terms: slices.Clone(s.terms)}
	for item := t.first; item <= t.last; item++ {
		fewer.values[item], fewer.terms[item] = 0, place.NoItem
	}
	for item, term := range fewer.terms {
		if term != place.NoItem && !fewer.holds(m.items[item].Need, term) {
			return nil
		}
	}
	// Guards and claims may fall with the item, but none may rise.
	p := program{low: slices.Clone(m.program.low), high: fewer.values, rows: m.program.rows}
	copy(p.low, fewer.values[:len(m.items)])
	if !p.propagate(meter) || slices.ContainsFunc(p.rows, func(r row) bool { return !r.holds(p.high) }) {
		return nil
	}
	return fewer
}

func (s *solver) arrange(peakLimit int64, meter *place.Meter) {
	best, m := s.best, s.best.model
	problem := m.problemWithin(scores{terms: best.scores[terms], peak: peakLimit}, int(best.scores[terms]))
	problem.Items = best.itemsWithSlots()
	var shunned func(item, term int) int
	if len(s.options.Unlike)+len(s.options.Like) > 0 {
		shown := map[plan.Placement]int{}
		for _, placement := range slices.Concat(s.options.Unlike...) {
			shown[placement]++
		}
		for _, placement := range s.options.Like {
			shown[placement] -= likeWeight
		}
		shunned = func(item, term int) int {
			return shown[plan.Placement{Course: m.takings[m.takingOf[item]].option.Course, Term: term}]
		}
	}
	s.best = &solution{model: m, values: best.values, terms: choosing(problem, best.values).Polish(best.terms, shunned, meter)}
}

// itemsWithSlots is the model's items, with those flexible that this plan has only for a credit total.
func (s *solution) itemsWithSlots() []place.Item {
	m := s.model
	if m.kase.Goal != nil || !slices.ContainsFunc(m.kase.Requirements, func(r plan.Requirement) bool { return r.Overlap }) {
		return m.items
	}
	chosen, wanted := s.chosen(), make([]bool, len(m.items))
	for r, claim := range s.claims() {
		for _, position := range claim.Placements {
			first := m.takings[chosen[position]].first
			wanted[first] = wanted[first] || !m.kase.Requirements[r].Overlap
		}
	}
	items := slices.Clone(m.items)
	for _, at := range slices.Backward(chosen) {
		t := &m.takings[at]
		if !wanted[t.first] && t.first == t.last && items[t.first].Rank != lastRank {
			items[t.first].Rank, items[t.first].Flexible = slotRank, true
			continue
		}
		for _, leaf := range m.leaves {
			if leaf.owner != t.first || len(leaf.need.Pool.Items) > maxOwnRow {
				continue
			}
			for _, item := range leaf.need.Pool.Items {
				wanted[item] = true
			}
		}
	}
	return items
}
