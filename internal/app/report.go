package app

import (
	"context"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// PlanReport is a schedule and whatever else was asked for, in the form that is printed as JSON.
type PlanReport struct {
	plan.Schedule
	Explanation *planner.Explanation `json:"explanation,omitzero"`
	Others      []plan.Schedule      `json:"others,omitzero"`
}

// Extras say how long to search, and what a [PlanReport] holds besides its schedule.
type Extras struct {
	TimeLimit time.Duration
	Explain   bool
	Others    int
}

// Extend adds what was asked for to a report that has its schedule.
func (r *PlanReport) Extend(ctx context.Context, cat *catalog.Catalog, extras Extras) error {
	if extras.Explain {
		explanation, err := planner.Explain(ctx, cat, &r.Schedule, planner.GenerateOptions{})
		if err != nil {
			return err
		}
		r.Explanation = &explanation
	}
	if extras.Others == 0 {
		return nil
	}
	ctx, cancel := sched.Within(ctx, extras.TimeLimit)
	defer cancel()
	others, err := planner.OtherPlans(ctx, cat, &r.Schedule, extras.Others, planner.GenerateOptions{})
	r.Others = neverNil(others)
	return err
}

// ReportPlan finds the best plan in a catalog that the user has loaded, and waits for it.
func (a *App) ReportPlan(ctx context.Context, user *User, snap *Snapshot, request plan.Request, extras Extras) (*PlanReport, error) {
	return runJob(ctx, a, user, "plan", func(ctx context.Context) (*PlanReport, error) {
		schedule, err := BestPlan(ctx, snap.Catalog, request, extras.TimeLimit)
		if err != nil {
			return nil, err
		}
		report := &PlanReport{Schedule: schedule}
		return report, report.Extend(ctx, snap.Catalog, extras)
	})
}

// ReportVerdict verifies a schedule, by its own request if it has one, in a catalog that the user has loaded.
func (a *App) ReportVerdict(ctx context.Context, user *User, snap *Snapshot, schedule *plan.Schedule) (plan.Verdict, error) {
	return runJob(ctx, a, user, "verify", func(ctx context.Context) (plan.Verdict, error) {
		return VerifySchedule(ctx, snap.Catalog, schedule, nil)
	})
}

// ReportCheck gives the whole report on a catalog that the user has loaded.
func (a *App) ReportCheck(ctx context.Context, user *User, checked *Checked) (*CheckedCatalog, error) {
	return runJob(ctx, a, user, "check", func(context.Context) (*CheckedCatalog, error) {
		return checkedCatalog(checked.Catalog, checked.Report, checked.metrics()), nil
	})
}

// ReportCourses describes some courses as the whole report does.
func (a *App) ReportCourses(ctx context.Context, snap *Snapshot, ids []catalog.ID) ([]CheckedCourse, error) {
	return promptly(ctx, a, "describe courses", func(context.Context) ([]CheckedCourse, error) {
		courses := make([]CheckedCourse, len(ids))
		for i, id := range ids {
			courses[i] = checkedCourse(snap.Catalog.Course(id), snap.Report.Layer[id], snap.metrics().Each[id])
		}
		return courses, nil
	})
}

// ImportReport says what an import stored, in the form that is printed as JSON.
type ImportReport struct {
	ID       string            `json:"id"`
	Name     string            `json:"name"`
	Version  int               `json:"version"`
	Courses  int               `json:"courses"`
	Programs int               `json:"programs"`
	Findings []catalog.Finding `json:"findings"`
}

// ImportReport describes the version.
func (s *Snapshot) ImportReport() ImportReport {
	return ImportReport{s.Info.ID, s.Info.Name, s.Version.Number, s.Version.Courses, s.Version.Programs, s.Report.Findings}
}

// ReadUploads is [App.StartImport] for a caller who waits, and for whom a file that cannot be read is an error.
func (a *App) ReadUploads(ctx context.Context, user *User, catalogID string, courses, programs Upload, encoding string) (*Preview, error) {
	in, err := a.newImport(ctx, user, catalogID, courses, programs)
	if err != nil {
		return nil, err
	}
	in.Reading.Encoding = encoding
	job, err := a.startPreview(user, in)
	preview, err := collect(ctx, a, job, err)
	if err == nil && preview.Problem != nil {
		err = preview.Problem
	}
	return preview, err
}

// StorePreview is [App.ConfirmImport] for a caller who waits.
func (a *App) StorePreview(ctx context.Context, user *User, preview *Preview, name string) (*Snapshot, error) {
	draft, err := a.draftOf(ctx, user, preview, name)
	if err != nil {
		return nil, err
	}
	return runJob(ctx, a, user, "store catalog", func(ctx context.Context) (stored *Snapshot, err error) {
		sched.Block(ctx, func() { stored, err = a.publish(ctx, draft, preview.Checked) })
		return stored, err
	})
}
