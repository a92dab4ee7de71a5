package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"termwise/internal/catalog/credit"
	"termwise/internal/sched"
)

// progressSteps bounds the search for more progress. The search for more requirements met has no bound.
const progressSteps = 4000

// Allocate gives the completed and planned courses to requirements: first so that the most are met,
// then so that the least is missing. It fails only where the context ends first.
//
// Beside chosen courses, the others are free slots, which count for more than a total only where that does better.
func (l *Layout) Allocate(ctx context.Context) ([]Claim, error) {
	slots := make([]bool, l.units())
	if slices.ContainsFunc(l.Takings, func(t Taking) bool { return t.Chosen }) {
		for i, t := range l.Takings {
			slots[len(l.Case.Record)+i] = !t.Chosen
		}
	}
	claims, reached, err := l.allocate(ctx, slots)
	if err != nil || reached.gap == 0 || !slices.Contains(slots, true) {
		return claims, err
	}
	if others, withSlots, err := l.allocate(ctx, make([]bool, l.units())); err != nil || withSlots != reached {
		return others, err
	}
	return claims, nil
}

// allocate counts the units that are marked as slots toward totals only.
func (l *Layout) allocate(ctx context.Context, slots []bool) (_ []Claim, total score, _ error) {
	ledgers := l.newLedgers(slots)
	for _, group := range l.rivals(ledgers) {
		a := l.newAllocation(group)
		if err := a.run(ctx); err != nil {
			return nil, total, err
		}
		total.met, total.gap = total.met+a.best.met, total.gap+a.best.gap
	}
	claims := make([]Claim, len(ledgers))
	for r, ledger := range ledgers {
		claims[r] = l.claimOf(ledger.trimmed())
	}
	return claims, total, nil
}

// rivals groups the ledgers that compete for units, in an order that does not depend on the file's.
func (l *Layout) rivals(ledgers []*ledger) [][]*ledger {
	rest := slices.Clone(ledgers)
	slices.SortStableFunc(rest, func(a, b *ledger) int {
		return cmp.Or(strings.Compare(a.Program, b.Program), cmp.Compare(a.breadth, b.breadth), strings.Compare(a.Name, b.Name))
	})
	limited := l.Case.Request.MaxShared != nil
	compete := func(a, b *ledger) bool {
		switch {
		case a.Overlap || b.Overlap:
			return false
		case a.Program != b.Program:
			return limited
		}
		for unit := range a.adds {
			if a.adds[unit] != nil && b.adds[unit] != nil {
				return true
			}
		}
		return false
	}
	var groups [][]*ledger
	for len(rest) > 0 {
		joined := map[*ledger]bool{rest[0]: true}
		for queue := rest[:1:1]; len(queue) > 0; queue = queue[1:] {
			for _, other := range rest {
				if !joined[other] && compete(queue[0], other) {
					joined[other], queue = true, append(queue, other)
				}
			}
		}
		groups = append(groups, slices.DeleteFunc(slices.Clone(rest), func(g *ledger) bool { return !joined[g] }))
		rest = slices.DeleteFunc(rest, func(g *ledger) bool { return joined[g] })
	}
	return groups
}

// choice is the question of where one unit goes in one program.
type choice struct {
	unit    int
	options []*ledger // the most promising first
	// shareable marks a unit that another program could count too, under a limit.
	shareable bool
	// gainLeft is the most that this choice and all later ones can take off the gaps.
	gainLeft int64
}

type score struct {
	met int
	gap int64
}

// allocation is a branch-and-bound search over the choices, which skips states that it has seen.
type allocation struct {
	layout  *Layout
	ledgers []*ledger
	choices []choice

	given, bestGiven []*ledger
	best             score
	seen             map[uint64]bool
	steps            int
	gaps             []int64
}

func (l *Layout) newAllocation(ledgers []*ledger) *allocation {
	var byUnit [][]choice
	for unit := range l.units() {
		var choices []choice
		for _, g := range ledgers {
			if g.adds[unit] == nil {
				continue
			}
			if len(choices) == 0 || choices[len(choices)-1].options[0].Program != g.Program {
				choices = append(choices, choice{unit: unit})
			}
			choices[len(choices)-1].options = append(choices[len(choices)-1].options, g)
		}
		for i := range choices {
			choices[i].shareable = len(choices) > 1
			slices.SortStableFunc(choices[i].options, func(a, b *ledger) int { return cmp.Compare(b.gain[unit], a.gain[unit]) })
		}
		if len(choices) > 0 {
			byUnit = append(byUnit, choices)
		}
	}
	// Units with few ways to go come first, and those that feed one requirement come together.
	slices.SortStableFunc(byUnit, func(a, b []choice) int {
		return cmp.Or(len(a)-len(b), len(a[0].options)-len(b[0].options),
			slices.Index(ledgers, a[0].options[0])-slices.Index(ledgers, b[0].options[0]))
	})
	a := &allocation{layout: l, ledgers: ledgers, choices: slices.Concat(byUnit...), seen: map[uint64]bool{}}
	var gain int64
	for i := len(a.choices) - 1; i >= 0; i-- {
		gain += a.choices[i].options[0].gain[a.choices[i].unit]
		a.choices[i].gainLeft = gain
	}
	a.given = make([]*ledger, len(a.choices))
	return a
}

func (a *allocation) run(ctx context.Context) error {
	a.best = a.bound(0)
	// Aiming high prunes hardest, so the aim comes down one requirement at a time.
	for aim := a.best.met; a.bestGiven == nil && len(a.choices) > 0; aim-- {
		a.best, a.steps = score{aim, 1 << 62}, 0
		clear(a.seen)
		if err := a.search(ctx, 0, 0, 0); err != nil {
			return err
		}
	}
	for i, g := range a.bestGiven {
		if g != nil {
			g.held[a.choices[i].unit] = true
		}
	}
	return nil
}

// bound is a score that no way of making the choices from this one on can beat.
func (a *allocation) bound(at int) score {
	var bound score
	var gain, gapNow int64
	if at < len(a.choices) {
		gain = a.choices[at].gainLeft
	}
	a.gaps = a.gaps[:0]
	for _, g := range a.ledgers {
		gapNow, bound.gap = gapNow+g.gap, bound.gap+g.leastGap
		if g.leastGap == 0 {
			a.gaps = append(a.gaps, g.gap)
		}
	}
	bound.gap = max(bound.gap, gapNow-gain)
	slices.Sort(a.gaps)
	for _, gap := range a.gaps {
		if gain -= gap; gain >= 0 {
			bound.met++
		}
	}
	return bound
}

// search makes the choices from one on. Programs is how many already count that choice's unit.
func (a *allocation) search(ctx context.Context, at, programs int, shared credit.Amount) error {
	if a.steps++; a.steps%64 == 0 {
		if err := sched.Yield(ctx); err != nil {
			return err
		}
	}
	bound := a.bound(at)
	if bound.met < a.best.met || bound.gap >= min(a.best.gap, overLimit) || a.bestGiven != nil && a.steps > progressSteps {
		return nil
	}
	if at == len(a.choices) {
		if a.bestGiven == nil {
			a.steps = 0
		}
		a.best, a.bestGiven = bound, slices.Clone(a.given)
		return nil
	}
	next := &a.choices[at]
	if at > 0 && a.choices[at-1].unit != next.unit {
		programs = 0
	}
	if a.seenBefore(at, programs, shared) {
		return nil
	}
	sharedIfGiven := shared
	if programs == 1 {
		sharedIfGiven += a.layout.unitCredits(next.unit)
	}
	allowed := programs != 1 || sharedIfGiven <= *a.layout.Case.Request.MaxShared
	for _, g := range next.options {
		g.offer(next.unit, -1)
	}
	worthLeaving := true
	for _, g := range next.options {
		if !allowed || !g.wants(next.unit) {
			continue
		}
		worthLeaving = worthLeaving && (g.limited || next.shareable)
		a.given[at] = g
		g.give(next.unit, +1)
		if err := a.search(ctx, at+1, programs+1, sharedIfGiven); err != nil {
			return err
		}
		g.give(next.unit, -1)
	}
	if a.given[at] = nil; worthLeaving {
		if err := a.search(ctx, at+1, programs, shared); err != nil {
			return err
		}
	}
	for _, g := range next.options {
		g.offer(next.unit, +1)
	}
	return nil
}

func (a *allocation) seenBefore(at, programs int, shared credit.Amount) bool {
	const mostStates = 1 << 20
	state := mix(mix(uint64(at), uint64(programs)), uint64(shared))
	for _, g := range a.ledgers {
		state = mix(state, g.state)
	}
	if a.seen[state] {
		return true
	}
	if len(a.seen) < mostStates {
		a.seen[state] = true
	}
	return false
}
