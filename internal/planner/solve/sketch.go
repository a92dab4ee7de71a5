package solve

import (
	"cmp"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// A threshold such as "60 credits" makes every course a candidate, and following the requisites of those that no plain course
// can replace brings in most of a catalog. So they are only sketched: kept as if they needed nothing. That admits
// more plans than there are, so a "no" still holds. Their requisites are followed only once a better plan turns on them.

// broadPool is the most courses in a pool whose members are followed from the start.
const broadPool = 64

// deferred is the courses of a kind that are left to be sketched.
type deferred struct {
	kind    kind
	enough  int
	courses []catalog.ID
}

func (s *scope) onlyInBroadPools(k kind) bool {
	for r := range s.rolesOf(k) {
		if !r.everything && len(r.courses) <= broadPool {
			return false
		}
	}
	return true
}

func (s *scope) canSketch(id catalog.ID) bool {
	option := s.kase.Option(id)
	return s.courses[id].copies == 0 && !option.Need.Met(plan.OnlyEarned) && len(option.NotAfter) == 0 && !s.followed[id] && !s.taste.prefers(id)
}

// sketch keeps enough of the deferred courses to stand in for them all.
func (s *scope) sketch() {
	for _, d := range s.deferred {
		free := slices.DeleteFunc(slices.Clone(d.courses), func(id catalog.ID) bool { return !s.unbound(id) || s.kase.Option(id).Assumption })
		cover := s.keepBest(free, d.enough, place.Terms{})
		for _, id := range d.courses {
			if s.courses[id].copies > 0 || !s.replaced(id, &cover) {
				s.keep(id, d.enough)
				s.courses[id].sketched = true
			}
		}
	}
}

func (m *model) sketched(item int32) bool {
	return m.courses[m.takings[m.takingOf[item]].option.Course].sketched
}

// sketchedKinds lists the kinds of the sketched courses in a solution. With any, it is not a real plan.
func (s *solution) sketchedKinds() (kinds []kind) {
	for _, t := range s.model.takings {
		if id := t.option.Course; s.values[t.first] == 1 && s.model.courses[id].sketched {
			kinds = append(kinds, s.model.kindOf(id))
		}
	}
	return kinds
}

// ask answers one question with a real plan, or none.
func (s *solver) ask(q question, budget int64) answer {
	var best *solution
	for q.solid = q.objective == distaste; ; {
		hopeful := s.choose(q, budget)
		if hopeful.best == nil || len(hopeful.best.sketchedKinds()) == 0 {
			hopeful.best = cmp.Or(hopeful.best, best)
			return hopeful
		}
		without := q
		without.solid = true
		solid := s.choose(without, budget)
		best = cmp.Or(solid.best, best)
		matched := solid.best != nil && (q.objective == noMeasure || solid.best.scores[q.objective] <= hopeful.best.scores[q.objective])
		if matched || !solid.complete {
			return answer{best: best, complete: matched && hopeful.complete, bound: hopeful.bound}
		}
		if solid.best != nil {
			q.limits[q.objective] = solid.best.scores[q.objective] - 1
		}
		s.follow(hopeful.best.sketchedKinds())
	}
}

// follow has the next model take the requisites of some kinds into account.
func (s *solver) follow(kinds []kind) {
	for _, d := range s.model.deferred {
		if slices.Contains(kinds, d.kind) {
			for _, id := range d.courses {
				s.followed[id] = true
			}
		}
	}
	s.model = nil
}
