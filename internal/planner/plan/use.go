package plan

import "slices"

// Purpose is the kind of a [Use].
type Purpose uint8

// The purposes.
const (
	ForPin Purpose = iota
	ForGoal
	ForRequirement // Use.Index is in Case.Requirements
	ForCourse      // Use.Index is in Layout.Takings
)

// Use is one reason why a course is in a plan.
type Use struct {
	Purpose Purpose
	Index   int
	// Leaf is what the course counts for. It is nil for a pin.
	Leaf *Need
}

// Uses lists, for each taking, what relies on it. A taking with no use is there only for its credits.
func (l *Layout) Uses(claims []Claim) [][]Use {
	uses := make([][]Use, len(l.Takings))
	l.trace(claims, func(taking int, use Use) { uses[taking] = append(uses[taking], use) })
	return uses
}

// NeedOf is the whole need that a use serves. It is nil for a pin.
func (l *Layout) NeedOf(use Use) *Need {
	switch use.Purpose {
	case ForGoal:
		return l.Case.Goal
	case ForRequirement:
		return l.Case.Requirements[use.Index].Need
	case ForCourse:
		return l.Takings[use.Index].Option.Need
	}
	return nil
}

// Reliance says that one taking counts on another being in time.
type Reliance struct {
	Taking, On int
	Timing     Timing
}

// Reliances lists, in order of term, the takings that each one's requisites count on, also for a total
// of credits. A course that is repeated counts on its last taking being over.
func (l *Layout) Reliances() []Reliance {
	var reliances []Reliance
	t := tracer{Layout: l, needed: slices.Repeat([]bool{true}, len(l.Takings)), totals: true, report: func(on int, use Use) {
		reliances = append(reliances, Reliance{use.Index, on, use.Leaf.Timing})
	}}
	for _, i := range l.byTerm {
		if taking := &l.Takings[i]; taking.Option != nil && !taking.Void && taking.previous >= 0 {
			reliances = append(reliances, Reliance{i, taking.previous, Before})
		}
		t.followRequisites(i)
	}
	return reliances
}

// tracer follows needs down from the goal, the requirements and the pins. Where a need has a choice,
// it leans on courses that are needed anyway.
type tracer struct {
	*Layout
	needed []bool
	queue  []int
	totals bool // it also follows the leaves that any course counts for
	report func(taking int, use Use)
}

// support is how one need may be met.
type support struct {
	use     Use
	counted Counter
	earned  Counter
	counts  func(taking int, leaf *Need) bool
}

// trace finds the takings that have a use. It reports each use, where report is not nil.
func (l *Layout) trace(claims []Claim, report func(taking int, use Use)) []bool {
	t := tracer{Layout: l, needed: make([]bool, len(l.Takings)), queue: make([]int, 0, len(l.Takings)), report: report}
	for _, pin := range l.Case.Pins {
		if i := slices.IndexFunc(l.Takings, func(taking Taking) bool { return taking.Placement == pin }); i >= 0 {
			t.mark(i, Use{Purpose: ForPin})
		}
	}
	t.follow(l.Case.Goal, &support{Use{Purpose: ForGoal}, l.CountedInAll(), OnlyEarned, func(int, *Need) bool { return true }})
	held := make([]bool, l.units())
	for _, overlap := range [...]bool{false, true} {
		for r, claim := range claims {
			if requirement := &l.Case.Requirements[r]; requirement.Overlap == overlap {
				l.hold(claim, held)
				t.follow(requirement.Need, &support{
					Use{Purpose: ForRequirement, Index: r}, l.countedAmong(held), l.earnedAmong(held),
					func(i int, _ *Need) bool { return held[l.unitOf(i)] },
				})
			}
		}
	}
	for next := 0; next < len(t.queue) && (report != nil || len(t.queue) < len(l.Takings)); next++ {
		t.followRequisites(t.queue[next])
	}
	return t.needed
}

func (t *tracer) followRequisites(i int) {
	if taking := &t.Takings[i]; taking.Option != nil && taking.Option.Need != nil {
		inTime := func(other int, leaf *Need) bool { return t.Takings[other].InTime(leaf.Timing, taking.Term) }
		t.follow(taking.Option.Need, &support{Use{Purpose: ForCourse, Index: i}, t.counting(inTime), OnlyEarned, inTime})
	}
}

func (t *tracer) mark(taking int, use Use) {
	if !t.needed[taking] {
		t.needed[taking], t.queue = true, append(t.queue, taking)
	}
	if t.report != nil && (use.Purpose != ForCourse || use.Index != taking) {
		t.report(taking, use)
	}
}

func (t *tracer) follow(need *Need, s *support) {
	switch {
	case need == nil:
	case need.Pool != nil:
		t.draw(need, s, func(taking int) { t.mark(taking, Use{s.use.Purpose, s.use.Index, need}) })
	default:
		for _, part := range need.branches(s.counted, func(part *Need) int { return t.cost(part, s) }) {
			t.follow(part, s)
		}
	}
}

// reluctance is 0 for a taking that is needed anyway, 1 for another that was chosen, and 2 for a free slot.
func (t *tracer) reluctance(taking int) int {
	switch {
	case t.needed[taking]:
		return 0
	case t.Takings[taking].Chosen:
		return 1
	}
	return 2
}

// cost is highest for the parts that would draw on courses with no other use.
func (t *tracer) cost(need *Need, s *support) (cost int) {
	for leaf := range need.Leaves() {
		t.draw(leaf, s, func(taking int) { cost += 1 << (10 * t.reluctance(taking)) })
	}
	return cost
}

// draw visits enough takings to meet a leaf, starting with those that are needed anyway.
func (t *tracer) draw(leaf *Need, s *support, visit func(taking int)) {
	if leaf.Pool.Everything && !t.totals || leaf.AtMost() {
		return
	}
	missing := leaf.Amount - s.earned(leaf)
	for reluctance := range 3 {
		for i := range t.Among(leaf.Pool) {
			if missing <= 0 {
				return
			}
			if weight := t.Takings[i].weight(leaf); t.reluctance(i) == reluctance && weight > 0 && s.counts(i, leaf) {
				missing -= weight
				visit(i)
			}
		}
	}
}
