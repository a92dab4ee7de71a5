package solve

import (
	"cmp"
	"context"
	"math"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// firstBudget is the steps that a question gets in the first round. Each round has four times the last.
const firstBudget = 400_000

// solver settles the measures of one case.
type solver struct {
	ctx     context.Context //nolint:containedctx // a solver lasts for one call
	kase    *plan.Case
	options Options
	meter   *place.Meter
	order   []measure
	taste   *taste
	// choosy says that the student's wishes are worth a search of their own among the best plans.
	choosy   bool
	model    *model
	followed map[catalog.ID]bool
	searches map[searchKey]*place.Search // those left undecided

	best *solution
	// bounds[m] is proven among the plans that are no worse than best in the measures before m.
	bounds scores
}

func newSolver(ctx context.Context, kase *plan.Case, options Options) *solver {
	options.Memory = cmp.Or(options.Memory, DefaultMemory)
	s := &solver{
		ctx: ctx, kase: kase, options: options, meter: place.NewMeter(ctx, cmp.Or(options.Work, math.MaxInt64/2)),
		taste: newTaste(kase, &options), choosy: len(kase.Request.Prefer)+len(options.Unlike)+len(options.Like) > 0,
		searches: map[searchKey]*place.Search{}, followed: map[catalog.ID]bool{},
	}
	for _, name := range kase.Minimize {
		s.order = append(s.order, measureOf[name])
	}
	s.bounds[terms] = int64(kase.Request.Terms)
	return s
}

// run gives every open measure some budget in each round, so that a hard proof for one
// does not keep the later ones from improving.
func (s *solver) run() plan.Status {
	if s.goalOverflows() {
		return plan.Infeasible
	}
	if s.kase.Request.Terms > 0 && len(s.order) > 0 && s.order[0] == peak && !s.options.AnyPlan && s.meter.Spend(0) {
		s.narrow(0, firstBudget) // over a given number of terms, an even plan is as easy to find as any
	}
	for budget := int64(firstBudget); s.meter.Spend(0); budget = min(4*budget, math.MaxInt64/8) {
		if s.best == nil && !s.findFirst(budget) {
			return plan.Infeasible
		}
		if s.best != nil && s.options.AnyPlan {
			return plan.Feasible
		}
		for position, share := 0, budget; s.best != nil && position < len(s.order); position++ {
			m := s.order[position]
			if m.additive() {
				s.minimize(position, share)
			} else {
				s.narrow(position, share)
			}
			if s.bounds[m] < s.best.scores[m] {
				share = budget / 8 // a better value of this measure would undo the work on later ones
			}
		}
		if s.best != nil && s.proven() {
			return plan.Optimal
		}
	}
	if s.best == nil {
		return plan.Unknown
	}
	return plan.Feasible
}

// goalOverflows reports whether the courses that the goal names outweigh all the terms that a plan may have.
// It spares building a model of a whole large catalog.
func (s *solver) goalOverflows() bool {
	goal := s.kase.Goal
	if goal == nil || len(goal.Parts) <= catalog.MaxTerms || int(goal.Amount) < len(goal.Parts) {
		return false
	}
	room, counted := credit.Amount(0), make([]bool, len(s.kase.Catalog.Courses))
	for term := range catalog.MaxTerms {
		room += s.kase.Calendar.Limits(term).MaxCredits
	}
	for _, part := range goal.Parts {
		if part.Named() && part.Earned == 0 && len(part.Pool.Courses) == 1 && !counted[part.Pool.Courses[0]] {
			credits, _ := s.kase.Worth(part.Pool.Courses[0])
			room, counted[part.Pool.Courses[0]] = room-credits, true
		}
	}
	return room < 0
}

func (s *solver) proven() bool {
	return !slices.ContainsFunc(s.order, func(m measure) bool { return s.bounds[m] < s.best.scores[m] })
}

// limits admits the plans that are as good as the best in the measures before a position in the order.
func (s *solver) limits(position int) scores {
	limits := scores{unlimited, int64(cmp.Or(s.kase.Request.Terms, catalog.MaxTerms)), unlimited, unlimited, unlimited, unlimited}
	for name, most := range s.options.AtMost {
		limits[measureOf[name]] = min(limits[measureOf[name]], most)
	}
	for _, m := range s.order[:position] {
		limits[m] = s.best.scores[m]
	}
	return limits
}

// findFirst looks for any plan, and reports whether there may be one.
func (s *solver) findFirst(budget int64) bool {
	objective := noMeasure
	if len(s.order) > 0 && s.order[0].additive() && !s.options.AnyPlan {
		objective = s.order[0]
	}
	a := s.consider(question{limits: s.limits(0), objective: objective}, budget)
	s.noteBound(objective, a)
	return a.best != nil || !a.complete
}

func (s *solver) noteBound(objective measure, a answer) {
	switch {
	case objective == noMeasure:
	case a.complete && s.best != nil:
		s.bounds[objective] = s.best.scores[objective]
	case s.best != nil:
		s.bounds[objective] = max(s.bounds[objective], min(a.bound, s.best.scores[objective]))
	}
}

func (s *solver) minimize(position int, budget int64) {
	m, limits := s.order[position], s.limits(position)
	if s.bounds[m] < s.best.scores[m] && s.meter.Running() {
		limits[m] = s.best.scores[m] - 1
		s.noteBound(m, s.consider(question{limits: limits, objective: m}, budget))
	}
}

// consider asks for a plan within the limits, and keeps it as the best.
func (s *solver) consider(q question, budget int64) answer {
	request := &s.kase.Request
	if q.limits[terms] < int64(request.Terms) || slices.Min(q.limits[:]) < 0 {
		return answer{complete: true}
	}
	ask := s.ask
	if s.hasMinimum() && request.Terms == 0 {
		ask = s.askEachLength
	}
	q.floorTerms = s.floorTerms()
	a := ask(q, budget)
	if a.best != nil {
		s.adopt(a.best)
	}
	return a
}

// adopt makes a plan the best. One that gives way in a measure admits plans that the bounds on later ones left out.
func (s *solver) adopt(better *solution) {
	loosened := false
	for _, m := range s.order {
		if loosened && (m != terms || s.kase.Request.Terms == 0) {
			s.bounds[m] = 0
		}
		loosened = loosened || s.best != nil && better.scores[m] > s.best.scores[m]
	}
	s.best = better
}

// modelFor returns a model with enough courses to fill this many terms, or nil once the search must stop.
func (s *solver) modelFor(floorTerms int) *model {
	if s.model == nil || s.model.floorTerms < floorTerms {
		if floorTerms > s.kase.Request.Terms {
			floorTerms = max(2*floorTerms, 12)
		}
		s.model = newModel(s, floorTerms)
	}
	return s.model
}

type searchKey struct {
	model                  *model
	terms, peak            int64
	floorTerms, finaleFrom int
	chosen                 string
}

// maxKeptSearches bounds the memory of the searches that wait for a larger budget.
const maxKeptSearches = 16

// search places a set of items, carrying on from where it stopped if it has been asked before.
func (s *solver) search(m *model, problem *place.Problem, q question, budget int64) ([]int, place.Outcome) {
	chosen := make([]byte, len(problem.Presence))
	for i, presence := range problem.Presence {
		chosen[i] = byte(presence)
	}
	key := searchKey{m, q.limits[terms], q.limits[peak], q.floorTerms, q.finaleFrom, string(chosen)}
	search := s.searches[key]
	if delete(s.searches, key); search == nil {
		search = place.NewSearch(problem, s.options.Memory/2, s.options.OneThread)
	}
	itemTerms, outcome := search.Run(budget, s.meter)
	if outcome == place.Undecided {
		if len(s.searches) == maxKeptSearches {
			clear(s.searches)
		}
		s.searches[key] = search
	}
	return itemTerms, outcome
}
