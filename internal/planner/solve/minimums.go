package solve

import "cmp"

func (s *solver) hasMinimum() bool {
	return s.kase.Request.MinCredits > 0 || s.kase.Request.MinCourses > 0
}

// floorTerms is how many terms the request itself binds to a minimum load.
func (s *solver) floorTerms() int {
	if s.hasMinimum() {
		return s.kase.Request.Terms
	}
	return 0
}

// askEachLength deals with minimum loads, which bind up to a last term that is not known. It tries each length
// in turn. Now and then it also leaves the later terms free, which shows when no longer plan is worth trying.
func (s *solver) askEachLength(q question, budget int64) answer {
	whole := answer{complete: true, bound: unlimited}
	// take reports whether it has found all that was asked for.
	take := func(a answer) bool {
		if whole.complete = whole.complete && a.complete; !a.complete {
			whole.bound = min(whole.bound, a.bound)
		}
		if a.best != nil && q.objective != noMeasure {
			q.limits[q.objective] = a.best.scores[q.objective] - 1
		}
		whole.best = cmp.Or(a.best, whole.best)
		return a.best != nil && q.objective == noMeasure
	}
	q.floorTerms = s.shortest(q.limits)
	floor, nextLook := int64(0), q.floorTerms
	for ; int64(q.floorTerms) <= q.limits[terms]; q.floorTerms++ {
		if q.objective != noMeasure && q.limits[q.objective] < floor {
			break
		}
		if !s.meter.Running() {
			take(answer{bound: floor})
			break
		}
		if q.floorTerms >= nextLook && int64(q.floorTerms+2) < q.limits[terms] {
			a := s.ask(q, budget)
			if a.best == nil && a.complete || a.best != nil && a.best.fillsTerms() {
				take(a)
				break
			}
			if nextLook = 2*q.floorTerms + 2; a.best != nil {
				nextLook = max(nextLook, int(a.best.scores[terms])+2)
			}
			if a.complete && q.objective != noMeasure {
				floor = a.best.scores[q.objective]
			}
		}
		exact := q
		exact.limits[terms] = int64(q.floorTerms)
		a := s.ask(exact, budget)
		if a.bound = max(a.bound, floor); take(a) {
			break
		}
	}
	return whole
}

// shortest is the bound on terms, if it holds for every plan within the limits.
func (s *solver) shortest(limits scores) int {
	for _, m := range s.order {
		if m == terms {
			return int(s.bounds[terms])
		} else if s.best == nil || limits[m] > s.best.scores[m] {
			break
		}
	}
	return 0
}
