package app

import (
	"context"
	"encoding/json"
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// LatestPlan stands for the id of the user's most recently written plan on a catalog, if they have one.
const LatestPlan = "latest"

// Viewpoint is the plan from which a user looks at a catalog.
type Viewpoint struct {
	// Plans are those of theirs on any version of the catalog.
	Plans []store.PlanName
	// PlanID is the one chosen, and Student its record read against this version. With none, both are empty.
	PlanID  string
	Student *plan.Case
}

func (a *App) viewpoint(ctx context.Context, user *User, snap *Snapshot, planID string) (v Viewpoint, _ error) {
	plans, err := a.PlanNames(ctx, user)
	if err != nil {
		return v, err
	}
	v.Plans = slices.DeleteFunc(plans, func(p store.PlanName) bool { return p.CatalogID != snap.Info.ID })
	if planID == "" || planID == LatestPlan && len(v.Plans) == 0 {
		return v, nil
	}
	at := slices.IndexFunc(v.Plans, func(p store.PlanName) bool { return p.ID == planID || planID == LatestPlan })
	if at < 0 {
		return v, notFound("plan")
	}
	v.PlanID = v.Plans[at].ID
	record, err := a.record(ctx, planRevision{v.PlanID, v.Plans[at].Revision})
	if err == nil {
		v.Student, err = plan.NewDraftCase(snap.Catalog, record, a.now())
	}
	return v, err
}

// record is what the student of an authorised plan has done. Requests share it, so nothing may modify it.
func (a *App) record(ctx context.Context, of planRevision) (plan.Request, error) {
	if record, ok := a.records.get(of); ok {
		return record, nil
	}
	stored, err := a.store.PlanWithout(ctx, of.id, store.AllButRequest)
	if err != nil {
		return plan.Request{}, lookupError(err, "plan")
	}
	record := RecordOnly(stored.Request)
	text, err := json.Marshal(record)
	if err == nil {
		const overhead, perByte = 1 << 10, 4
		a.records.put(planRevision{of.id, stored.Revision}, record, overhead+perByte*len(text))
	}
	return record, err
}

// RecordOnly keeps what a student has done and been allowed, and when they go on, but not what they wish for.
func RecordOnly(r plan.Request) plan.Request {
	return plan.Request{
		Start: r.Start, Seasons: r.Seasons, Completed: r.Completed, Substitutions: r.Substitutions,
		Waived: r.Waived, Granted: r.Granted, Denied: r.Denied, Excused: r.Excused,
	}
}
