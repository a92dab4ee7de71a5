package place

import (
	"context"
	"slices"

	"termwise/internal/sched"
)

// Search is the search for one problem. It can be run again to carry on where it stopped.
type Search struct {
	memory    int64
	oneThread bool
	problem   *Problem
	// relaxed is the same search without minimum loads. Far more loads dominate others there, so it proves
	// more quickly that there is no plan, and where terms are full its plan meets the minimums anyway.
	relaxed *Search
	in      *instance
	round   int
	priced  bool
	// spent is the steps of its own rounds, and total includes those of relaxed.
	spent, total int64
}

// NewSearch returns a search that has not begun. Memory caps its beams, in bytes; oneThread keeps it on the caller's goroutine.
func NewSearch(p *Problem, memory int64, oneThread bool) *Search {
	s := &Search{problem: p, memory: memory, oneThread: oneThread}
	if slices.ContainsFunc(p.Limits, Limit.hasMinimum) {
		s.relaxed = NewSearch(p.WithoutMinimums(), memory, oneThread)
	}
	return s
}

// tastes take turns, since each finds plans that the others miss.
var tastes = []taste{{urgency: 0.3, bulk: 0.02}, {urgency: 0.03, bulk: 0.1}, {urgency: 1}, {urgency: 0.1, bulk: 0.3}}

// headStart is the steps that a relaxed search gets before the full one begins.
const headStart = 30_000

// parallelWidth is the narrowest beam that is worth a task of its own.
const parallelWidth = 32

// Run searches in rounds until the search as a whole has spent about budget steps, or the meter
// stops it. With Found it returns each item's term.
func (s *Search) Run(budget int64, meter *Meter) ([]int, Outcome) {
	for first := s.total == 0; meter.Running() && (first || s.total < budget); first = false {
		before := meter.Used
		terms, outcome := s.advance(meter)
		if s.total += meter.Used - before + 1; outcome != Undecided {
			return terms, outcome
		}
	}
	return nil, Undecided
}

// advance runs one round. While there is a relaxed search it gets most of the work.
func (s *Search) advance(meter *Meter) ([]int, Outcome) {
	if s.relaxed != nil && s.relaxed.spent < 8*s.spent+headStart {
		terms, outcome := s.relaxed.advance(meter)
		if outcome != Found {
			return nil, outcome
		}
		if s.relaxed = nil; !s.problem.Fills(terms) {
			terms = s.problem.Polish(terms, nil, meter)
		}
		if s.problem.Fills(terms) {
			return terms, Found
		}
	}
	before := meter.Used
	terms, outcome := s.runRound(meter)
	s.round, s.spent = s.round+1, s.spent+meter.Used-before
	if outcome == Found {
		terms = s.in.itemTerms(terms)
	}
	return terms, outcome
}

// runRound brings in each costlier aid only once the beams have spent about as much as it will.
func (s *Search) runRound(meter *Meter) ([]int, Outcome) {
	switch {
	case s.round == 0:
		if s.in = newInstance(s.problem, meter); s.in == nil || len(s.in.blocks) == 0 && s.in.lastMinimum >= 0 {
			return nil, Impossible
		} else if len(s.in.blocks) == 0 {
			return nil, Found
		}
		if s.in.setGauges(); !s.in.narrow(1, meter) {
			return nil, Impossible
		}
		return s.in.forward.beam(1, tastes[0], meter)
	case len(s.in.blocks) > maxClosureBlocks:
	case s.round == 1:
		s.in.forward.buildClosures()
		s.in.backward.buildClosures()
		if !s.in.narrow(20, meter) {
			return nil, Impossible
		}
		s.in.forward.findBetters(meter)
		if s.in.reversible {
			s.in.backward.findBetters(meter)
		}
	case !s.priced && s.spent > s.in.pricingSteps():
		s.priced = true
		if s.in.addPriceGauge(4*s.spent, meter) && !s.in.narrow(20, meter) {
			return nil, Impossible
		}
		s.round = min(s.round, 3)
	}
	return s.runBeams(meter)
}

func (s *Search) runBeams(meter *Meter) ([]int, Outcome) {
	// Each direction keeps a trail of every step, and two layers of twice the width with their tables.
	set := int64(8 * wordsFor(len(s.in.blocks)))
	widest := s.memory / 2 / (int64(len(s.in.Limits))*(set+4) + 12*set + 256)
	width, t := int(max(min(int64(1)<<min(s.round, 40), widest), 1)), tastes[s.round%len(tastes)]
	if s.round >= 24 {
		t.urgency *= 24 / float64(s.round) // a beam that can grow no wider must at least differ from the last
	}
	forward := func(meter *Meter) answer { return answerOf(s.in.forward.beam(width, t, meter)) }
	backward := func(meter *Meter) answer { return answerOf(s.in.backward.beam(width, t, meter)) }
	var first, second answer
	switch {
	case !s.in.reversible:
		first = forward(meter)
	case s.oneThread || width < parallelWidth:
		if first = forward(meter); first.outcome == Undecided {
			second = backward(meter)
		}
	default:
		first, second = inParallel(meter, forward, backward)
	}
	if first.outcome == Undecided {
		first = second
	}
	return first.terms, first.outcome
}

type answer struct {
	terms   []int
	outcome Outcome
}

func answerOf(terms []int, outcome Outcome) answer { return answer{terms, outcome} }

// inParallel gives the answers, and charges the steps, that running one after the other would.
func inParallel(meter *Meter, forward, backward func(*Meter) answer) (first, second answer) {
	ctx, cancel := context.WithCancel(meter.ctx)
	defer cancel()
	own := NewMeter(ctx, meter.Limit-meter.Used)
	task := sched.Spawn(ctx, "backward beam", func(ctx context.Context) (answer, error) {
		own.ctx = ctx
		return backward(own), nil
	})
	if first = forward(meter); first.outcome != Undecided {
		return first, second
	}
	second, err := task.Await(ctx)
	if err != nil && ctx.Err() == nil {
		panic(err) // the task returns no error of its own, so this carries its panic
	}
	if err == nil {
		meter.Spend(own.Used)
	}
	meter.look()
	return first, second
}

// pricingSteps is about what the packing relaxation costs to solve.
func (in *instance) pricingSteps() int64 {
	return int64(40 * len(in.blocks) * min(len(in.blocks), 150))
}
