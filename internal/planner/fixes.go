package planner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

const (
	// mostFixes is how many ways of moving, adding or removing courses are offered for one problem.
	mostFixes = 3
	// mostSupplies is how many courses one fix may move or add.
	mostSupplies = 4
)

// Fix is a change that cures a problem.
type Fix struct {
	Label string `json:"label"`
	Edits []Edit `json:"edits"`
	// Causes counts the new problems that it brings with terms, requisites or the goal.
	Causes int `json:"causes,omitempty"`
}

// Fixes lists ways to cure one of a plan's problems, the most harmless first. The verifier has passed each
// as a cure. When the context ends it returns those found so far.
func Fixes(ctx context.Context, l *plan.Layout, problem plan.Problem) []Fix {
	f := &fixer{workbench: newWorkbench(l), problem: problem, fault: faultOf(l, problem, nil)}
	f.rearrange(ctx)
	slices.SortStableFunc(f.cures, func(a, b *trial) int {
		return cmp.Or(a.caused-b.caused, max(len(a.Loads), len(l.Loads))-max(len(b.Loads), len(l.Loads)), len(a.edits)-len(b.edits))
	})
	f.cures = f.cures[:min(len(f.cures), mostFixes)]
	f.relax(ctx)
	fixes := make([]Fix, len(f.cures))
	for i, cure := range f.cures {
		fixes[i] = fixOf(l, cure.edits)
		fixes[i].Causes = cure.caused
	}
	return fixes
}

func fixOf(l *plan.Layout, edits []Edit) Fix {
	words := make([]string, len(edits))
	for i, edit := range edits {
		words[i] = editWords(l, edit)
	}
	return Fix{Label: joinCommands(words), Edits: edits}
}

// joinCommands makes one sentence of several that each start with a verb.
func joinCommands(commands []string) string {
	for i := 1; i < len(commands); i++ {
		commands[i] = strings.ToLower(commands[i][:1]) + commands[i][1:]
	}
	return plan.List(commands, "and")
}

type fixer struct {
	*workbench
	problem plan.Problem
	fault   fault
	cures   []*trial
	claim   plan.Claim // of the unmet requirement, before any edit
}

// rearrange looks for cures that move, add or remove courses.
func (f *fixer) rearrange(ctx context.Context) {
	p := f.problem
	switch p.Kind {
	case plan.UnknownCourse:
		if code := catalog.Nearest(f.Takings[p.Taking].Code, f.Case.Catalog.Codes()); code != "" {
			f.offer(ctx, Edit{Kind: EditRemove, Entry: p.Taking}, Edit{Kind: EditAdd, Code: code, Term: p.TermIndex})
		}
		f.offerRemoval(ctx, p.Taking)
	case plan.Repeated, plan.Barred, plan.Excluded:
		if p.Kind == plan.Repeated && f.Takings[p.Taking].Option.Takings > 1 {
			f.offerMove(ctx, p.Taking)
		}
		f.offerRemoval(ctx, p.Taking)
		f.offerRemoval(ctx, p.Other)
	case plan.Requisite:
		f.offerSupplies(ctx)
		f.offerMove(ctx, p.Taking)
	case plan.TooLate, plan.NotOffered, plan.TermOff, plan.TooLong:
		f.offerMove(ctx, p.Taking)
		f.offerMove(ctx, p.Other)
		f.offerRemoval(ctx, p.Taking)
	case plan.OffPin:
		pin := f.Case.Pins[p.Other]
		if p.Taking >= 0 {
			f.offer(ctx, Edit{Kind: EditMove, Entry: p.Taking, Term: pin.Term})
		} else {
			f.offer(ctx, Edit{Kind: EditAdd, Code: f.Case.Catalog.Course(pin.Course).Code, Term: pin.Term})
		}
	case plan.Overload, plan.Underload:
		f.offerRebalancing(ctx)
	case plan.UnmetGoal:
		f.offerSupplies(ctx)
	case plan.Unmet:
		if claims, err := f.Allocate(ctx); err == nil {
			f.claim = claims[p.Other]
			f.offerSupplies(ctx)
		}
	}
}

// relax looks for cures that change the request.
func (f *fixer) relax(ctx context.Context) {
	p, code := f.problem, ""
	if len(p.Courses) > 0 {
		code = p.Courses[0]
	}
	switch p.Kind {
	case plan.Requisite:
		f.offer(ctx, Edit{Kind: EditExcuse, Code: code})
	case plan.Barred:
		f.offer(ctx, Edit{Kind: EditAllow, Code: code})
	case plan.OffPin:
		f.offer(ctx, Edit{Kind: EditUnpin, Code: code})
	case plan.TooLong:
		f.offer(ctx, Edit{Kind: EditExtend, Term: len(f.Loads) - 1})
	case plan.Overload, plan.TermOff:
		f.offer(ctx, Edit{Kind: EditCap, Term: p.TermIndex, Credits: f.Loads[p.TermIndex].Credits})
	case plan.Underload:
		if short := f.Case.Calendar.Limits(p.TermIndex).MinCredits - f.Loads[p.TermIndex].Credits; short > 0 {
			f.offer(ctx, Edit{Kind: EditFill, Term: p.TermIndex, Credits: short})
		}
		if f.Loads[p.TermIndex].Courses == 0 {
			f.offer(ctx, Edit{Kind: EditCap, Term: p.TermIndex})
		}
	}
}

func (f *fixer) offer(ctx context.Context, edits ...Edit) {
	if t := f.try(edits...); f.cured(ctx, t) {
		f.cures = append(f.cures, t)
	}
}

func (f *fixer) cured(ctx context.Context, t *trial) bool {
	if t == nil || f.problem.Kind != plan.Unmet {
		return t != nil && !t.faults[f.fault]
	}
	if !f.problem.Need.Met(f.counted(t.Layout)) {
		return false
	}
	met := requirementsMet(ctx, t.Layout)
	return met != nil && met[f.problem.Other]
}

// requirementsMet gives nil where the context ends first.
func requirementsMet(ctx context.Context, l *plan.Layout) []bool {
	claims, err := l.Allocate(ctx)
	if err != nil {
		return nil
	}
	met := make([]bool, len(claims))
	for r, claim := range claims {
		met[r] = l.Case.Requirements[r].Need.Met(l.CountedFor(claim))
	}
	return met
}

func countTrue(values []bool) (count int) {
	for _, value := range values {
		if value {
			count++
		}
	}
	return count
}

func (f *fixer) offerRemoval(ctx context.Context, entry int) {
	if entry >= 0 {
		f.offer(ctx, Edit{Kind: EditRemove, Entry: entry})
	}
}

func (f *fixer) offerMove(ctx context.Context, entry int) {
	if entry < 0 || f.pinned(entry) {
		return
	}
	taking := &f.Takings[entry]
	if t := f.bestTerm(ctx, nil, Edit{Kind: EditMove, Entry: entry, Term: taking.Term}, taking.Course,
		func(term int) bool { return term != taking.Term }, func(t *trial) bool { return f.cured(ctx, t) }); t != nil {
		f.cures = append(f.cures, t)
	}
}

// bestTerm tries an edit, after some others, in the terms near its own, and keeps the one that harms least.
func (f *fixer) bestTerm(ctx context.Context, before []Edit, edit Edit, id catalog.ID, suits func(term int) bool, works func(*trial) bool) (best *trial) {
	for term := range f.termsNear(id, edit.Term) {
		if sched.Yield(ctx) != nil || best != nil && best.caused == 0 {
			break
		}
		if edit.Term = term; suits(term) {
			if t := f.try(append(slices.Clip(before), edit)...); t != nil && (best == nil || t.caused < best.caused) && works(t) {
				best = t
			}
		}
	}
	return best
}

// hasEnough reports whether there are as many harmless cures as will be shown.
func (f *fixer) hasEnough() bool {
	return len(slices.DeleteFunc(slices.Clone(f.cures), func(t *trial) bool { return t.caused > 0 })) >= mostFixes
}

func (f *fixer) offerRebalancing(ctx context.Context) {
	term := f.problem.TermIndex
	for entry := len(f.Takings) - 1; entry >= 0 && sched.Yield(ctx) == nil && !f.hasEnough(); entry-- {
		switch t := &f.Takings[entry]; {
		case f.problem.Kind == plan.Overload && t.RunsIn(term):
			f.offerMove(ctx, entry)
		case f.problem.Kind == plan.Underload && !t.RunsIn(term) && !f.pinned(entry) && f.openTo(t.Course, term):
			f.offer(ctx, Edit{Kind: EditMove, Entry: entry, Term: term})
		}
	}
}

// supply is a course that could be moved or added to count for a leaf.
type supply struct {
	leaf   *plan.Need
	course catalog.ID
	entry  int // -1 where it is not in the plan
}

// offerSupplies starts from each of a few courses that the problem lacks, and brings in more until it is cured.
func (f *fixer) offerSupplies(ctx context.Context) {
	start := &trial{Layout: f.Layout}
	if f.problem.Kind != plan.Requisite && len(f.unmetConjuncts()) > mostSupplies {
		return
	}
	for _, first := range f.supplies(start, 2*mostFixes) {
		if f.hasEnough() {
			return
		}
		t := f.bring(ctx, start, first)
		for t != nil && !f.cured(ctx, t) {
			next := f.supplies(t, 1)
			if len(next) == 0 || len(t.edits) == mostSupplies {
				t = nil
			} else {
				t = f.bring(ctx, t, next[0])
			}
		}
		sameEdits := func(other *trial) bool {
			return !slices.ContainsFunc(other.edits, func(edit Edit) bool {
				return !slices.ContainsFunc(t.edits, func(e Edit) bool { return e.Entry == edit.Entry && e.Code == edit.Code })
			})
		}
		if t != nil && !slices.ContainsFunc(f.cures, sameEdits) {
			f.cures = append(f.cures, t)
		}
	}
}

func (f *fixer) unmetConjuncts() []*plan.Need {
	counted := f.counted(f.Layout)
	return slices.DeleteFunc(f.problem.Need.Conjuncts(), func(need *plan.Need) bool { return need.Met(counted) })
}

// counted counts for the problem's need in a plan. A requirement keeps its courses, and is given the added ones.
func (f *fixer) counted(l *plan.Layout) plan.Counter {
	switch f.problem.Kind {
	case plan.Requisite:
		return l.CountedAt(f.problem.TermIndex)
	case plan.Unmet:
		claim := f.claim
		for added := len(f.Takings); added < len(l.Takings); added++ {
			claim.Placements = append(slices.Clip(claim.Placements), added)
		}
		return l.CountedFor(claim)
	}
	return l.CountedInAll()
}

// supplies lists up to so many, with the courses that are already in the plan first.
func (f *fixer) supplies(t *trial, most int) []supply {
	var moves, additions []supply
	for _, leaf := range f.problem.Need.Lacking(f.counted(t.Layout)) {
		for entry := range t.Among(leaf.Pool) {
			late := f.problem.Kind == plan.Requisite && !t.Takings[entry].InTime(leaf.Timing, f.problem.TermIndex)
			if late && entry != f.problem.Taking && entry < len(f.Takings) && !f.pinned(entry) {
				moves = append(moves, supply{leaf, t.Takings[entry].Course, entry})
			}
		}
		for _, id := range t.Fillers([]*plan.Need{leaf}, 4*most) {
			additions = append(additions, supply{leaf, id, -1})
		}
	}
	// A course whose own requisites are in the plan causes the least trouble.
	inPlan := t.CountedInAll()
	trouble := func(s supply) int {
		option := f.Case.Option(s.course)
		return countTrue([]bool{option.Assumption, !option.Need.Met(inPlan)})
	}
	slices.SortStableFunc(additions, func(a, b supply) int { return trouble(a) - trouble(b) })
	all := slices.Concat(moves, additions)
	return all[:min(len(all), most)]
}

func (f *fixer) bring(ctx context.Context, t *trial, s supply) *trial {
	edit, length := Edit{Kind: EditMove, Entry: s.entry, Term: max(f.problem.TermIndex, 0)}, 1
	if s.course != catalog.None {
		length = f.Case.Option(s.course).Length
	}
	if s.entry < 0 {
		edit.Kind, edit.Entry, edit.Code = EditAdd, 0, f.Case.Catalog.Course(s.course).Code
	}
	inTime := func(term int) bool {
		taking := plan.Taking{Placement: plan.Placement{Term: term}, Last: term + length - 1}
		return f.problem.Kind != plan.Requisite || taking.InTime(s.leaf.Timing, f.problem.TermIndex)
	}
	return f.bestTerm(ctx, t.edits, edit, s.course, inTime, func(*trial) bool { return true })
}
