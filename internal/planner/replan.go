package planner

import (
	"context"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// nearingWork bounds the search for the fewest changes among plans that are known to be good enough.
const nearingWork = 7_000_000

// Replan finds the best plan that keeps a draft's pins and custom courses in their terms. Of the plans
// with no more assumptions, terms and credits than that one, or than allowed, it takes the nearest to the draft that it can find.
func Replan(ctx context.Context, cat *catalog.Catalog, draft Draft, allowed plan.Totals, options GenerateOptions) (Repaired, error) {
	r, err := newRework(cat, draft, options)
	if err != nil {
		return Repaired{}, err
	}
	for i, t := range r.before.Takings {
		if t.Custom {
			r.search.Pins = append(r.search.Pins, plan.Placement{Course: r.ids[i], Term: t.Term})
		}
	}
	alike := options.Search
	alike.Like = r.placements()
	best := solve.Solve(ctx, r.search, alike)
	if changes := len(r.edits(best)); best.Status.HasPlan() && len(draft.Entries) > 0 && changes > 0 {
		options.Search.AtMost = map[plan.Measure]int64{
			plan.Assumptions: int64(max(best.Totals.Assumptions, allowed.Assumptions)),
			plan.Terms:       int64(max(best.Totals.Terms, allowed.Terms)),
			plan.Changes:     int64(changes - 1),
			plan.Credits:     int64(max(best.Totals.Credits, allowed.Credits)),
		}
		// An even load gives way to fewer changes, unless the student has put it ahead of another measure.
		if measures := r.search.Minimize; slices.Contains(measures[:len(measures)-1], plan.Peak) {
			options.Search.AtMost[plan.Peak] = int64(max(best.Totals.Peak, allowed.Peak))
		}
		options.Search.Work = nearingWork
		if near := r.nearest(ctx, options.Search); near.Status.HasPlan() && len(r.edits(near)) < changes {
			near.Status = best.Status
			best = near
		}
	}
	return r.outcome(ctx, best)
}

// rework is a draft made ready for the solver.
type rework struct {
	draft  Draft
	before *plan.Layout
	// search is the draft's case, on a catalog in which each entry has the row that ids gives.
	search *plan.Case
	ids    []catalog.ID
}

func newRework(cat *catalog.Catalog, draft Draft, options GenerateOptions) (*rework, error) {
	c, err := plan.NewDraftCase(cat, draft.Request, options.today())
	if err != nil {
		return nil, err
	}
	r := &rework{draft: draft, before: c.Lay(draft.Entries)}
	cat, r.ids = withCustomCourses(r.before)
	if r.search, err = plan.NewDraftCase(cat, c.Request, options.today()); err != nil {
		return nil, err
	}
	r.search.Goal, r.search.Requirements = c.Goal, c.Requirements
	return r, nil
}

// nearest searches for the plan with the fewest changes from the draft.
func (r *rework) nearest(ctx context.Context, options solve.Options) solve.Result {
	search := *r.search
	search.Minimize, options.From = append([]plan.Measure{plan.Changes}, search.Minimize...), r.placements()
	return solve.Solve(ctx, &search, options)
}

// placements are those of the draft, once each.
func (r *rework) placements() (placements []plan.Placement) {
	for i, id := range r.ids {
		if placement := (plan.Placement{Course: id, Term: r.before.Takings[i].Term}); id != catalog.None && !slices.Contains(placements, placement) {
			placements = append(placements, placement)
		}
	}
	return placements
}

func (r *rework) edits(result solve.Result) []Edit {
	return editsBetween(r.before, r.ids, result.Placements)
}

func (r *rework) outcome(ctx context.Context, result solve.Result) (repaired Repaired, err error) {
	repaired = Repaired{Status: result.Status, Changes: []Fix{}, Draft: r.draft}
	if result.Status == plan.Infeasible {
		repaired.Conflict = conflictOf(ctx, r.before.Case)
	}
	if !result.Status.HasPlan() {
		return repaired, nil
	}
	schedule, err := scheduleOf(r.search, result)
	if err != nil {
		return Repaired{}, err
	}
	edits := r.edits(result)
	for _, edit := range edits {
		repaired.Changes = append(repaired.Changes, fixOf(r.before, []Edit{edit}))
	}
	repaired.Draft, err = r.draft.Apply(r.before.Case, edits)
	free := schedule.FreeCodes()
	for i, entry := range repaired.Draft.Entries {
		// A slot that is still there stays one for as long as the audit can do without it.
		wasSlot := slices.ContainsFunc(r.draft.Entries, func(was plan.Entry) bool { return was.Code == entry.Code && !was.Chosen })
		repaired.Draft.Entries[i].Chosen = entry.Chosen || !wasSlot && !free[entry.Code]
	}
	return repaired, err
}
