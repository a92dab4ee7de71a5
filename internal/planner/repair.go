package planner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// Repaired is the valid plan that is nearest to a draft.
type Repaired struct {
	// Status is Optimal where no fewer changes would do. Conflict says why where it is Infeasible.
	Status   plan.Status    `json:"status"`
	Conflict *plan.Conflict `json:"conflict,omitempty"`
	// Changes has one edit each. Their entries count in the draft that was repaired, so apply them together.
	Changes []Fix `json:"changes"`
	Draft   Draft `json:"draft"`
}

// Repair makes a draft valid by moving, adding and removing as few courses as it can. Pins stay.
func Repair(ctx context.Context, cat *catalog.Catalog, draft Draft, options GenerateOptions) (Repaired, error) {
	r, err := newRework(cat, draft, options)
	if err != nil {
		return Repaired{}, err
	}
	return r.outcome(ctx, r.fewestChanges(ctx, options.Search))
}

// fewestChanges looks first among the plans that end within a year of the draft, since the solver reasons far better
// about full terms when they are few. A longer plan is then wanted only if it changes less.
func (r *rework) fewestChanges(ctx context.Context, options solve.Options) solve.Result {
	if _, limited := options.AtMost[plan.Terms]; limited || r.search.Request.Terms > 0 {
		return r.nearest(ctx, options)
	}
	horizon := len(r.before.Loads) + len(r.search.Calendar.Seasons)
	short := r.nearest(ctx, limitedTo(options, plan.Terms, horizon))
	if !short.Status.HasPlan() {
		return r.nearest(ctx, options)
	}
	options.Work = cmp.Or(options.Work, probeWork)
	longer := r.nearest(ctx, limitedTo(options, plan.Changes, short.Totals.Changes-1))
	if longer.Status.HasPlan() {
		return longer
	}
	if longer.Status != plan.Infeasible {
		short.Status = plan.Feasible
	}
	return short
}

func limitedTo(options solve.Options, measure plan.Measure, most int) solve.Options {
	limits := map[plan.Measure]int64{}
	maps.Copy(limits, options.AtMost)
	limits[measure], options.AtMost = int64(most), limits
	return options
}

// withCustomCourses gives each custom entry a row, so that the solver can keep or move it, and lists every entry's row.
func withCustomCourses(l *plan.Layout) (*catalog.Catalog, []catalog.ID) {
	cat, ids := l.Case.Catalog, make([]catalog.ID, len(l.Takings))
	var rows []catalog.Course
	for i, t := range l.Takings {
		if ids[i] = t.Course; t.Custom {
			ids[i] = catalog.ID(len(cat.Courses) + len(rows))
			rows = append(rows, catalog.Course{Code: fmt.Sprint("(custom)", i), Credits: credit.Exactly(t.Credits), Offered: catalog.EveryTerm()})
		}
	}
	if len(rows) == 0 {
		return cat, ids
	}
	contents := cat.Contents
	contents.Courses = slices.Concat(cat.Courses, rows)
	return catalog.New(contents), ids
}

// editsBetween keeps the entries that are in place, moves those whose course is wanted elsewhere, and removes the rest.
func editsBetween(before *plan.Layout, ids []catalog.ID, wanted []plan.Placement) []Edit {
	wanted = slices.Clone(wanted)
	var displaced []int
	for i, id := range ids {
		if at := slices.Index(wanted, plan.Placement{Course: id, Term: before.Takings[i].Term}); at >= 0 {
			wanted = slices.Delete(wanted, at, at+1)
		} else {
			displaced = append(displaced, i)
		}
	}
	var edits []Edit
	for _, i := range displaced {
		edit := Edit{Kind: EditRemove, Entry: i}
		if at := slices.IndexFunc(wanted, func(p plan.Placement) bool { return p.Course == ids[i] }); at >= 0 {
			edit.Kind, edit.Term = EditMove, wanted[at].Term
			wanted = slices.Delete(wanted, at, at+1)
		}
		edits = append(edits, edit)
	}
	for _, placement := range wanted {
		edits = append(edits, Edit{Kind: EditAdd, Code: before.Case.Catalog.Course(placement.Course).Code, Term: placement.Term})
	}
	return edits
}
