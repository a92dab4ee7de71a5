package solve

import (
	"termwise/internal/catalog"
	"termwise/internal/planner/solve/place"
)

// narrow closes in on the least terms or peak by asking about single values: first the one that the credits
// suggest, then in growing strides away from it.
func (s *solver) narrow(position int, budget int64) {
	m, limits := s.order[position], s.limits(position)
	if s.modelFor(s.floorTerms()) == nil {
		return
	}
	step := s.model.step(m)
	ceiling := s.model.heaviestCap() + step
	if s.best != nil {
		step, ceiling = min(step, s.best.model.step(m)), s.best.scores[m]
	}
	ceiling = min(ceiling, limits[m]+1)
	if m == terms && s.bounds[terms] == 0 {
		s.bounds[terms] = s.longestChain()
	}
	from, guess := s.bounds[m], s.estimate(m, limits)
	for up, down := int64(0), int64(1); s.meter.Running(); {
		first, last := ceilDiv(from, step), ceilDiv(ceiling, step)-1
		if first > last {
			return
		}
		limits[m] = step * min(max(guess/step, first), last)
		a := s.consider(question{limits: limits, objective: noMeasure}, budget)
		if s.model != nil {
			step = min(step, s.model.step(m)) // answering may have brought in courses of finer sizes
		}
		if a.best != nil {
			ceiling = a.best.scores[m]
			guess = max(ceiling-down*step, (from+ceiling)/2-step)
			down *= 2
			continue
		}
		if from = limits[m] + step; a.complete {
			s.bounds[m] = min(from, ceiling)
		}
		guess, up = min(from+up*step, (from+ceiling)/2), 2*up+1
	}
}

// estimate is the terms or the peak that would do if loads packed perfectly: those of the best plan or,
// before there is one, those of every plan.
func (s *solver) estimate(which measure, limits scores) int64 {
	m, values := s.model, []int64(nil)
	if s.best != nil {
		m, values, limits[terms] = s.best.model, s.best.values, s.best.scores[terms]
	} else {
		values = s.required(m)
	}
	var load, heaviest, count int64
	for i, item := range m.items {
		load, heaviest = load+values[i]*item.Load, max(heaviest, values[i]*item.Load)
	}
	if which == terms {
		for ; load > 0; count++ {
			load -= m.limits[count].MaxLoad
		}
		return count
	}
	for _, limit := range m.limits[:limits[terms]] {
		count += min(limit.MaxLoad, 1)
	}
	return max(heaviest, ceilDiv(load, max(count, 1))) * int64(m.unit)
}

// heaviestCap is the most credits that any term holds.
func (m *model) heaviestCap() (most int64) {
	for _, limit := range m.limits {
		most = max(most, limit.MaxLoad)
	}
	return most * int64(m.unit)
}

// longestChain is the terms that the items of every plan need, with no limit on load and the quickest way through each choice.
func (s *solver) longestChain() (count int64) {
	m := s.best.model
	problem := m.problemWithin(scores{terms: catalog.MaxTerms, peak: unlimited}, 0)
	for i := range problem.Presence {
		problem.Presence[i] = place.Chosen
	}
	for i, term := range problem.EarliestTerms(s.meter) {
		count = max(count, s.required(m)[i]*int64(term+1))
	}
	return count
}
