package app

import (
	"context"
	"encoding/json"
	"fmt"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// CourseDetail is what is known of one course.
type CourseDetail struct {
	*catalog.Course
	ID       catalog.ID
	Metrics  planner.CourseMetrics
	Findings []catalog.Finding
	// Student is the case of the plan that the course is seen from, or nil.
	Student *plan.Case
}

// Course looks up a course in a catalog that the user has loaded. The plan's id may be empty.
func (a *App) Course(ctx context.Context, user *User, snap *Snapshot, code, planID string) (CourseDetail, error) {
	id, ok := snap.Catalog.Lookup(code)
	if !ok {
		return CourseDetail{}, &Error{NotFound, fmt.Sprintf("%s has no course %q%s", snap.Info.Name, code, catalog.DidYouMean(code, snap.Catalog.Codes()))}
	}
	student, err := a.student(ctx, user, snap, planID)
	if err != nil {
		return CourseDetail{}, err
	}
	course := snap.Catalog.Course(id)
	metrics, _ := snap.metrics().Of(id)
	return CourseDetail{course, id, metrics, snap.findings()[course.Code], student}, nil
}

// findingsByCourse lists a finding under the first course that it names, and a cycle under all of them.
func findingsByCourse(findings []catalog.Finding) map[string][]catalog.Finding {
	byCode := map[string][]catalog.Finding{}
	for _, finding := range findings {
		for at, code := range finding.Courses {
			if at == 0 || finding.Kind == catalog.Cycle {
				byCode[code] = append(byCode[code], finding)
			}
		}
	}
	return byCode
}

// student reads a plan's record against any version of a catalog. With no plan it is nil.
func (a *App) student(ctx context.Context, user *User, snap *Snapshot, planID string) (*plan.Case, error) {
	if planID == "" {
		return nil, nil
	}
	head, err := a.store.PlanWithout(ctx, planID, store.WholeDocument)
	if err = planAccess(user, head, View, err); err != nil {
		return nil, err
	}
	record, known := a.records.get(planRevision{planID, head.Revision})
	if !known {
		stored, err := a.store.PlanWithout(ctx, planID, store.AllButRequest)
		if err != nil {
			return nil, lookupError(err, "plan")
		}
		record = RecordOnly(stored.Request)
		text, err := json.Marshal(record)
		if err != nil {
			return nil, err
		}
		const overhead, perByte = 1 << 10, 4
		a.records.put(planRevision{planID, stored.Revision}, record, overhead+perByte*len(text))
	}
	return plan.NewDraftCase(snap.Catalog, record, a.now())
}

// RecordOnly keeps what a student has done and been allowed, and when they go on, but not what they wish for.
func RecordOnly(r plan.Request) plan.Request {
	return plan.Request{
		Start: r.Start, Seasons: r.Seasons, Completed: r.Completed, Substitutions: r.Substitutions,
		Waived: r.Waived, Granted: r.Granted, Denied: r.Denied, Excused: r.Excused,
	}
}
