package app

import (
	"fmt"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/draw"
	"termwise/internal/planner/plan"
)

// GraphPart names what to draw of a catalog. The zero value is an overview.
type GraphPart struct{ Course, Subject, Program string }

// DrawCatalog lays out a part of a catalog.
func DrawCatalog(cat *catalog.Catalog, report *planner.CheckReport, part GraphPart) (*draw.Diagram, error) {
	var what, typed string
	var names []string
	switch {
	case part.Course != "":
		if id, ok := cat.Lookup(part.Course); ok {
			return draw.Neighbourhood(cat, report, id), nil
		}
		what, typed, names = "course", part.Course, cat.Codes()
	case part.Subject != "":
		if diagram := draw.Subject(cat, report, part.Subject); len(diagram.Nodes) > 0 {
			return diagram, nil
		}
		what, typed = "subject", part.Subject
		for i := range cat.Courses {
			names = append(names, cat.Courses[i].Subject())
		}
	case part.Program != "":
		if program, ok := cat.Program(part.Program); ok {
			return draw.Program(cat, report, program), nil
		}
		what, typed = "program", part.Program
		for _, program := range cat.Programs {
			names = append(names, program.Name)
		}
	default:
		return draw.Overview(cat, report), nil
	}
	return nil, &Error{NotFound, fmt.Sprintf("the catalog has no %s %q%s", what, typed, catalog.DidYouMean(typed, names))}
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
