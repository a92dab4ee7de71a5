package app

import (
	"context"
	"fmt"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/draw"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// longestLoop is the most courses of a cycle that its own picture shows.
const longestLoop = 60

// GraphPart names what to draw of a catalog. The zero value is an overview.
type GraphPart struct {
	Course, Subject, Program string
	// Cycle is a course on the loop.
	Cycle string
}

// DrawCatalog lays out a part of a catalog.
func DrawCatalog(cat *catalog.Catalog, report *planner.CheckReport, part GraphPart) (*draw.Diagram, error) {
	if part.Cycle != "" {
		for _, finding := range report.Findings {
			if finding.Kind == catalog.Cycle && slices.Contains(finding.Courses, part.Cycle) {
				return draw.Loop(cat, finding.Courses, longestLoop), nil
			}
		}
		return nil, &Error{NotFound, fmt.Sprintf("the catalog has no cycle through %q", part.Cycle)}
	}
	if part.Course != "" {
		id, err := FindCourse(cat, part.Course)
		if err != nil {
			return nil, err
		}
		return draw.Neighbourhood(cat, report, id), nil
	}
	if program, ok := cat.Program(part.Program); ok {
		return draw.Program(cat, report, program), nil
	}
	ids, err := part.courses(cat)
	if err != nil {
		return nil, err
	}
	if ids == nil {
		return draw.Overview(cat, report), nil
	}
	return draw.Courses(cat, report, ids), nil
}

// versionPart names a picture that never changes.
type versionPart struct {
	version store.VersionID
	part    GraphPart
}

// Draw lays out a scope. Requests share the diagram, so nothing may modify it.
func (a *App) Draw(ctx context.Context, scope Scope) (*draw.Diagram, error) {
	if scope.Plan != nil {
		return promptly(ctx, a, "draw plan", func(context.Context) (*draw.Diagram, error) { return DrawSchedule(scope.Catalog, &scope.Plan.Schedule) })
	}
	key := versionPart{scope.Version.ID, scope.Part}
	if diagram, ok := a.diagrams.get(key); ok {
		return diagram, nil
	}
	return promptly(ctx, a, "draw graph", func(context.Context) (*draw.Diagram, error) {
		diagram, err := DrawCatalog(scope.Catalog, scope.Report, scope.Part)
		if err == nil {
			const perShape = 1000
			a.diagrams.put(key, diagram, perShape*(1+len(diagram.Nodes)+len(diagram.Edges))+len(fmt.Sprint(key)))
		}
		return diagram, err
	})
}

// DrawSchedule lays out a plan with its terms as columns.
func DrawSchedule(cat *catalog.Catalog, schedule *plan.Schedule) (*draw.Diagram, error) {
	kase, entries, err := plan.Open(cat, schedule, nil, time.Now())
	if err != nil {
		return nil, err
	}
	free := schedule.FreeCodes()
	diagram := draw.Plan(kase, kase.Lay(entries).Placements())
	for i, node := range diagram.Nodes {
		if free[node.Label] {
			diagram.Nodes[i].Label, diagram.Nodes[i].Title = "Free elective", "such as "+node.Label
		}
	}
	return diagram, nil
}
