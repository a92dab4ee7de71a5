package solve

import (
	"cmp"
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// solution is a valid plan, in the terms of the model that it came from.
type solution struct {
	model  *model
	values []int64 // by variable
	terms  []int   // by item
	scores scores
}

// chosen lists the chosen takings in order of term, then of course.
func (s *solution) chosen() []int32 {
	var chosen []int32
	for at, t := range s.model.takings {
		if s.values[t.first] == 1 {
			chosen = append(chosen, int32(at))
		}
	}
	slices.SortFunc(chosen, func(a, b int32) int {
		return cmp.Or(s.terms[s.model.takings[a].first]-s.terms[s.model.takings[b].first], int(a-b))
	})
	return chosen
}

func (s *solution) placements() []plan.Placement {
	placements := make([]plan.Placement, 0, len(s.terms))
	for _, at := range s.chosen() {
		t := &s.model.takings[at]
		placements = append(placements, plan.Placement{Course: t.option.Course, Term: s.terms[t.first]})
	}
	return placements
}

func (s *solution) claims() []plan.Claim {
	if len(s.model.claims) == 0 {
		return nil
	}
	placementOf := make([]int, len(s.model.takings))
	for position, at := range s.chosen() {
		placementOf[at] = position
	}
	return s.model.claimsIn(s.values, placementOf)
}

// fillsTerms reports whether every term up to the last has its minimum load.
func (s *solution) fillsTerms() bool {
	return (&place.Problem{Items: s.model.items, Limits: s.model.limits[:s.scores[terms]]}).Fills(s.terms)
}

// holds reports whether a need is met for an item in a term.
func (s *solution) holds(need *place.Need, term int) bool {
	return need.Met(func(pool *place.Pool, item int32) bool {
		other := s.terms[item]
		return other != place.NoItem && other <= term-pool.Lag() && (pool.Timing != plan.SameTerm || other == term)
	})
}
