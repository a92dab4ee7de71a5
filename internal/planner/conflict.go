package planner

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
	"termwise/internal/sched"
)

const (
	// explanationTime bounds the search for one explanation. What it has by then is true, but may not be minimal.
	explanationTime = 2 * time.Second
	// probeWork bounds each of the searches that an explanation makes.
	probeWork = 3_000_000
	// setUpWork is what a search is taken to cost before its first step.
	setUpWork = 20_000
	// asideWork bounds all the searches for something that is said beside a plan, which should not keep the plan waiting.
	asideWork = 12_000_000
	// glanceWork bounds one such search by itself.
	glanceWork = asideWork / 20
)

// causeKind orders causes as they are told.
type causeKind uint8

const (
	// What the student asks for.
	causeGoal        causeKind = iota // need
	causeRequirement                  // index, need
	causePin                          // course, index of its term
	// What the catalog says, or the student's own list does, of one course.
	causeRequisite // course, need
	causeBar       // course
	causeOffering  // course
	causeExclusion // course, other
	causeNotAfter  // course, other
	// The student's limits.
	causeTerms
	causeCap
	causeTermCap // name
	causeMaxCourses
	causeMinCredits
	causeMinCourses
	causeMaxShared
	// All that the catalog says of the courses, where there was no time to find what of it matters.
	causeCatalog
)

// cause is one wish, limit or fact that may stand in a plan's way.
type cause struct {
	kind          causeKind
	course, other catalog.ID
	index         int
	need          *plan.Need
	name          string
}

// inquiry finds a minimal set of causes that leaves no plan, by dropping all those that it can.
type inquiry struct {
	kase   *plan.Case
	atMost map[plan.Measure]int64
	causes []*cause
	gone   map[*cause]bool
	// work is the steps that its searches may still take. No one of them gets more than a twentieth of what they began with.
	work, workEach int64
	// telling is how many more causes may prove necessary before the rest would not be told anyway.
	telling int
}

// conflictOf explains a case that has no plan. It outlives a deadline, which was for the search, but not a cancel.
func conflictOf(ctx context.Context, c *plan.Case) *plan.Conflict {
	bounded, cancel := sched.Within(context.WithoutCancel(ctx), explanationTime)
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			cancel()
		}
	})()
	return noPlan(c, blame(bounded, c, nil))
}

func noPlan(c *plan.Case, causes []*cause) *plan.Conflict {
	conflict := tell(c, causes)
	conflict.Message = "There is no plan. " + conflict.Message
	return conflict
}

// blame returns the causes that together leave no plan within the limits, given that there is none.
func blame(ctx context.Context, c *plan.Case, atMost map[plan.Measure]int64) []*cause {
	return blameWithin(ctx, c, atMost, math.MaxInt64)
}

func blameWithin(ctx context.Context, c *plan.Case, atMost map[plan.Measure]int64, work int64) []*cause {
	wishes, limits := wishesOf(c), limitsOf(c)
	q := &inquiry{kase: c, atMost: atMost, work: work, telling: math.MaxInt, workEach: min(work/20, probeWork), causes: slices.Concat(wishes, limits), gone: map[*cause]bool{}}
	if at := slices.IndexFunc(wishes, q.plainlyImpossible); at >= 0 {
		q.drop(ctx, slices.Delete(slices.Clone(wishes), at, at+1))
	}
	q.sift(ctx, limits)
	q.sift(ctx, wishes)
	facts := factsBehind(c, q.standing(wishes))
	q.causes = append(q.causes, facts...)
	if atMost != nil && len(q.standing(limits)) > 0 {
		q.telling = mostFacts + 1 // where a load is among them, many facts make no chain, and are only summed up
	}
	// The facts furthest from the wishes go first, which leaves the most direct reason.
	farthestFirst := slices.Clone(facts)
	slices.Reverse(farthestFirst)
	if q.sift(ctx, farthestFirst); q.cutShort(ctx) && len(q.standing(facts)) > mostFacts {
		// Most of those left are bystanders, and the wishes fail all the same with every fact in force.
		return append(q.standing(slices.Concat(wishes, limits)), &cause{kind: causeCatalog})
	}
	return q.standing(slices.Concat(wishes, facts, limits))
}

func (q *inquiry) cutShort(ctx context.Context) bool {
	return q.work <= 0 || q.telling == 0 || ctx.Err() != nil
}

func (q *inquiry) standing(causes []*cause) []*cause {
	return slices.DeleteFunc(slices.Clone(causes), func(c *cause) bool { return q.gone[c] })
}

// sift drops what it can, trying whole runs first.
func (q *inquiry) sift(ctx context.Context, causes []*cause) {
	if causes = q.standing(causes); len(causes) == 0 || q.cutShort(ctx) || q.drop(ctx, causes) {
		return
	}
	if len(causes) == 1 {
		q.telling--
		return
	}
	q.sift(ctx, causes[:len(causes)/2])
	q.sift(ctx, causes[len(causes)/2:])
}

// drop does without some causes if there is provably still no plan.
func (q *inquiry) drop(ctx context.Context, causes []*cause) bool {
	for _, c := range causes {
		q.gone[c] = true
	}
	if relaxed, err := q.relaxed(); err == nil {
		result := probeWithin(ctx, relaxed, q.atMost, q.workEach)
		if q.work -= setUpWork + result.Work; result.Status == plan.Infeasible {
			return true
		}
	}
	for _, c := range causes {
		delete(q.gone, c)
	}
	return false
}

// probe looks briefly for any plan.
func probe(ctx context.Context, c *plan.Case, atMost map[plan.Measure]int64) solve.Result {
	return probeWithin(ctx, c, atMost, probeWork)
}

func probeWithin(ctx context.Context, c *plan.Case, atMost map[plan.Measure]int64, work int64) solve.Result {
	return solve.Solve(ctx, c, solve.Options{AnyPlan: true, OneThread: true, Work: work, AtMost: atMost})
}

// plainlyImpossible reports whether a wish names only courses that can go in no term.
func (q *inquiry) plainlyImpossible(wish *cause) bool {
	c := q.kase
	if wish.kind == causePin {
		return c.Option(wish.course).Bar != plan.BarNone || !c.Runs(wish.course, wish.index)
	}
	return !wish.need.AtMost() && !wish.need.Met(func(leaf *plan.Need) int64 {
		if leaf.AtMost() || leaf.Named() && !slices.ContainsFunc(leaf.Pool.Courses, func(id catalog.ID) bool {
			return c.Option(id).Bar == plan.BarNone && everRuns(c, id)
		}) {
			return leaf.Earned
		}
		return leaf.Amount
	})
}

func everRuns(c *plan.Case, id catalog.ID) bool {
	for term := range catalog.MaxTerms {
		if c.Runs(id, term) {
			return true
		}
	}
	return false
}

func wishesOf(c *plan.Case) []*cause {
	var wishes []*cause
	for _, need := range c.Goal.Conjuncts() {
		wishes = append(wishes, &cause{kind: causeGoal, need: need})
	}
	for r, requirement := range c.Requirements {
		for _, need := range requirement.Need.Conjuncts() {
			wishes = append(wishes, &cause{kind: causeRequirement, index: r, need: need})
		}
	}
	for _, pin := range c.Pins {
		wishes = append(wishes, &cause{kind: causePin, course: pin.Course, index: pin.Term})
	}
	return wishes
}

// limitsOf lists the minimums first: while they stand, lifting a cap can ask more of a term.
func limitsOf(c *plan.Case) []*cause {
	var limits []*cause
	add := func(kind causeKind, set bool) {
		if set {
			limits = append(limits, &cause{kind: kind})
		}
	}
	add(causeMinCredits, c.Request.MinCredits > 0)
	add(causeMinCourses, c.Request.MinCourses > 0)
	add(causeMaxShared, c.Request.MaxShared != nil)
	add(causeMaxCourses, c.Request.MaxCourses > 0)
	for _, name := range slices.Sorted(maps.Keys(c.Request.TermCredits)) {
		limits = append(limits, &cause{kind: causeTermCap, name: name})
	}
	add(causeCap, true)
	add(causeTerms, c.Request.Terms > 0)
	return limits
}

// coursesBehind lists the courses that the wishes name, then those that their requisites name, and so on.
func coursesBehind(c *plan.Case, wishes []*cause) []catalog.ID {
	var ids []catalog.ID
	seen := make([]bool, len(c.Catalog.Courses))
	reach := func(more ...catalog.ID) {
		for _, id := range more {
			if !seen[id] {
				seen[id], ids = true, append(ids, id)
			}
		}
	}
	follow := func(need *plan.Need) {
		for leaf := range need.Leaves() {
			reach(leaf.Pool.Courses...)
		}
	}
	for _, wish := range wishes {
		if follow(wish.need); wish.kind == causePin {
			reach(wish.course)
		}
	}
	for next := 0; next < len(ids); next++ {
		if option := c.Option(ids[next]); option.Bar != plan.BarCompleted {
			follow(option.Need)
		}
	}
	return ids
}

// factsBehind lists what holds of the courses behind some wishes. What holds of other courses is never dropped.
func factsBehind(c *plan.Case, wishes []*cause) []*cause {
	var facts []*cause
	ids := coursesBehind(c, wishes)
	paired := map[[2]catalog.ID]bool{}
	for _, id := range ids {
		option := c.Option(id)
		if option.Bar == plan.BarCompleted {
			continue
		}
		if option.Bar != plan.BarNone {
			facts = append(facts, &cause{kind: causeBar, course: id})
		}
		if c.Catalog.Course(id).Offered.Stated() || c.Catalog.Settings.UnstatedIsNever {
			facts = append(facts, &cause{kind: causeOffering, course: id})
		}
		for _, other := range c.Catalog.Excludes(id) {
			first, second := c.Catalog.Twins(id)[0], c.Catalog.Twins(other)[0]
			if pair := [2]catalog.ID{min(first, second), max(first, second)}; !paired[pair] {
				paired[pair], facts = true, append(facts, &cause{kind: causeExclusion, course: id, other: other})
			}
		}
		for _, other := range option.NotAfter {
			facts = append(facts, &cause{kind: causeNotAfter, course: id, other: other})
		}
		for _, need := range option.Need.Conjuncts() {
			if !need.Met(plan.OnlyEarned) {
				facts = append(facts, &cause{kind: causeRequisite, course: id, need: need})
			}
		}
	}
	return facts
}

// relaxed is the case without the causes that are gone.
func (q *inquiry) relaxed() (*plan.Case, error) {
	original := q.kase
	request := original.Request
	request.Goal, request.Programs, request.WaivedRequirements, request.Pinned, request.Prefer = "", nil, nil, nil, nil
	request.TermCredits = maps.Clone(request.TermCredits)
	var (
		goal          []*plan.Need
		pins          []plan.Placement
		alwaysOffered []catalog.ID
		compatible    [][2]catalog.ID
	)
	requirements := make([][]*plan.Need, len(original.Requirements))
	options := map[catalog.ID]*plan.Option{}
	optionOf := func(id catalog.ID) *plan.Option {
		if options[id] == nil {
			options[id] = new(*original.Option(id))
		}
		return options[id]
	}
	for _, c := range q.causes {
		switch gone := q.gone[c]; {
		case !gone && c.kind == causeGoal:
			goal = append(goal, c.need)
		case !gone && c.kind == causeRequirement:
			requirements[c.index] = append(requirements[c.index], c.need)
		case !gone && c.kind == causePin:
			pins = append(pins, plan.Placement{Course: c.course, Term: c.index})
		case !gone && c.kind == causeBar:
			optionOf(c.course) // the bar stays even where the antirequisite behind it is dropped
		case !gone:
		case c.kind == causeRequisite:
			o := optionOf(c.course)
			o.Need = plan.AllOf(slices.DeleteFunc(o.Need.Conjuncts(), func(need *plan.Need) bool { return need == c.need })...)
		case c.kind == causeBar:
			optionOf(c.course).Bar = plan.BarNone
		case c.kind == causeNotAfter:
			o := optionOf(c.course)
			o.NotAfter = slices.DeleteFunc(slices.Clone(o.NotAfter), func(id catalog.ID) bool { return id == c.other })
		case c.kind == causeOffering:
			alwaysOffered = append(alwaysOffered, c.course)
		case c.kind == causeExclusion:
			compatible = append(compatible, [2]catalog.ID{c.course, c.other})
		default:
			c.lift(&request)
		}
	}
	relaxed, err := plan.NewDraftCase(original.Catalog.Variant(alwaysOffered, compatible), request, time.Time{})
	if err != nil {
		return nil, err
	}
	relaxed.Goal, relaxed.Pins = plan.AllOf(goal...), pins
	for r, needs := range requirements {
		if requirement := original.Requirements[r]; len(needs) > 0 {
			requirement.Need = plan.AllOf(needs...)
			relaxed.Requirements = append(relaxed.Requirements, requirement)
		}
	}
	for _, option := range options {
		relaxed.Suppose(option)
	}
	return relaxed, nil
}

// lift takes a limit out of a request that has its own TermCredits.
func (c *cause) lift(request *plan.Request) {
	switch c.kind {
	case causeTerms:
		request.Terms = 0
	case causeCap:
		request.MaxCredits = new(credit.Max)
	case causeTermCap:
		request.TermCredits[c.name] = credit.Max
	case causeMaxCourses:
		request.MaxCourses = 0
	case causeMinCredits:
		request.MinCredits = 0
	case causeMinCourses:
		request.MinCourses = 0
	case causeMaxShared:
		request.MaxShared = nil
	}
}
