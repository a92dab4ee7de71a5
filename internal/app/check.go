package app

import (
	"context"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/sched"
)

// CheckedCatalog is the whole report on a catalog, in the form that is printed as JSON.
type CheckedCatalog struct {
	Courses    []CheckedCourse   `json:"courses"`
	Layers     [][]string        `json:"layers"`
	Findings   []catalog.Finding `json:"findings"`
	Complexity float64           `json:"complexity"`
	Programs   []catalog.Program `json:"programs"`
}

// CheckedCourse is a course as it was understood, with its place in the catalog.
type CheckedCourse struct {
	// ID is the course's id in a Curricular Analytics file.
	ID          string        `json:"id,omitempty"`
	Code        string        `json:"code"`
	Title       string        `json:"title"`
	Description string        `json:"description"`
	Tags        []string      `json:"tags"`
	Credits     credit.Amount `json:"credits"`
	// MaxCredits is the high end of a range.
	MaxCredits credit.Amount `json:"max_credits,omitempty"`

	Prerequisites      string   `json:"prerequisites"`
	Corequisites       string   `json:"corequisites"`
	StrictCorequisites []string `json:"strict_corequisites"`
	Antirequisites     []string `json:"antirequisites"`
	NotAfter           []string `json:"not_after"`
	SameAs             []string `json:"same_as"`
	Offered            string   `json:"offered"`
	Repeat             int      `json:"repeat"`
	Length             int      `json:"length"`

	// Layer is the earliest term, from 1, or nil for a course that can never be taken.
	Layer   *int                  `json:"layer"`
	Metrics planner.CourseMetrics `json:"metrics"`
}

// CheckCatalog finds a catalog's faults, layers and metrics.
func CheckCatalog(ctx context.Context, cat *catalog.Catalog) (*CheckedCatalog, error) {
	checking := sched.Spawn(ctx, "check", func(context.Context) (*planner.CheckReport, error) { return planner.Check(cat), nil })
	measuring := sched.Spawn(ctx, "metrics", func(context.Context) (planner.Metrics, error) { return planner.MetricsOf(cat, nil), nil })
	report, err := checking.Await(ctx)
	if err != nil {
		return nil, err
	}
	metrics, err := measuring.Await(ctx)
	if err != nil {
		return nil, err
	}
	return checkedCatalog(cat, report, metrics), nil
}

func checkedCatalog(cat *catalog.Catalog, report *planner.CheckReport, metrics planner.Metrics) *CheckedCatalog {
	checked := &CheckedCatalog{
		Courses: make([]CheckedCourse, len(cat.Courses)), Layers: make([][]string, len(report.Layers)),
		Findings: report.Findings, Complexity: metrics.Total.Complexity, Programs: neverNil(cat.Programs),
	}
	for i, layer := range report.Layers {
		checked.Layers[i] = planner.CodesOf(cat, layer)
	}
	for i := range cat.Courses {
		checked.Courses[i] = checkedCourse(&cat.Courses[i], report.Layer[i], metrics.Each[i])
	}
	return checked
}

func checkedCourse(course *catalog.Course, layer int, metrics planner.CourseMetrics) CheckedCourse {
	checked := CheckedCourse{
		ID: course.ExternalID, Code: course.Code, Title: course.Title, Description: course.Description,
		Tags: neverNil(course.Tags), Credits: course.Credits.Min,
		Prerequisites: course.Prerequisites.String(), Corequisites: course.Corequisites.String(),
		StrictCorequisites: neverNil(course.StrictCorequisites), Antirequisites: neverNil(course.Antirequisites),
		NotAfter: neverNil(course.NotAfter), SameAs: neverNil(course.SameAs),
		Offered: course.Offered.String(), Repeat: course.Repeat, Length: course.Length, Metrics: metrics,
	}
	if course.Credits.Variable() {
		checked.MaxCredits = course.Credits.Max
	}
	if layer != planner.NoLayer {
		checked.Layer = new(layer + 1)
	}
	return checked
}

// neverNil makes an empty list print as [] and not as null.
func neverNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
