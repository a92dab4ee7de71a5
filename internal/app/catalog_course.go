package app

import (
	"context"
	"fmt"

	"termwise/internal/catalog"
	"termwise/internal/planner"
)

// CourseDetail is what is known of one course.
type CourseDetail struct {
	*catalog.Course
	ID       catalog.ID
	Metrics  planner.CourseMetrics
	Findings []catalog.Finding
	Viewpoint
}

// Course looks up a course in a catalog that the user has loaded, as seen from a plan. Its id may be empty, or [LatestPlan].
func (a *App) Course(ctx context.Context, user *User, snap *Snapshot, code, planID string) (CourseDetail, error) {
	id, ok := snap.Catalog.Lookup(code)
	if !ok {
		return CourseDetail{}, &Error{NotFound, fmt.Sprintf("%s has no course %q%s", snap.Info.Name, code, catalog.DidYouMean(code, snap.Catalog.Codes()))}
	}
	viewpoint, err := a.viewpoint(ctx, user, snap, planID)
	course := snap.Catalog.Course(id)
	metrics, _ := snap.metrics().Of(id)
	return CourseDetail{course, id, metrics, snap.findings()[course.Code], viewpoint}, err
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
