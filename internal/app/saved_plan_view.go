package app

import (
	"context"
	"time"

	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
)

// evaluationTime is how long a page waits for a plan's checks. It shows the rest as not yet checked.
const evaluationTime = time.Second

var boardParts = append([]planner.Part{planner.PartSlack}, planner.Checks...)

// PlanView is a plan, saved or not, set out and evaluated.
type PlanView struct {
	Snapshot *Snapshot
	Layout   *plan.Layout
	planner.Evaluation
	// Proof holds the schedule. For a plan that was changed by hand it holds nothing else.
	store.Proof
	// GradesHidden marks a shared plan that was judged without its grades.
	GradesHidden bool
}

func (a *App) viewPlan(ctx context.Context, snap *Snapshot, document store.Document) (*PlanView, error) {
	return promptly(ctx, a, "view plan", func(ctx context.Context) (*PlanView, error) {
		student, err := plan.NewDraftCase(snap.Catalog, document.Request, a.now())
		if err != nil {
			return nil, err
		}
		view := &PlanView{Snapshot: snap, Layout: student.Lay(document.Entries)}
		timed, cancel := sched.Within(ctx, evaluationTime)
		defer cancel()
		if view.Evaluation, err = planner.Evaluate(timed, a.pool, view.Layout, boardParts...); err != nil {
			return nil, err
		}
		if document.Proof != nil {
			view.Proof = *document.Proof
			return view, nil
		}
		if view.Schedule = view.Layout.Schedule(view.Claims); !view.Valid {
			view.Schedule.Status = plan.Unknown
		}
		return view, nil
	})
}
