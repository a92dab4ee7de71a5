package draw

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
)

// mostInProgram is the size past which a program's picture leaves out its widest choices.
const mostInProgram = 80

// Program shows the courses of a program. Of too many, it keeps those that leave a student the least choice.
func Program(cat *catalog.Catalog, report *planner.CheckReport, program *catalog.Program) *Diagram {
	// A course's breadth is the number of options in the narrowest choice that has it. A mere prerequisite has 0.
	breadth := map[catalog.ID]int{}
	var measure func(r *rule.Rule, options int)
	measure = func(r *rule.Rule, options int) {
		var named []catalog.ID
		if id, known := cat.Lookup(r.Code); known {
			named = cat.Twins(id)
		} else if len(r.Pool.From) > 0 && !r.AtMost {
			named = cat.Members(r.Pool)
			options *= len(named)
		} else if r.Kind == rule.KindGroup && !r.IsAll() {
			options *= len(r.Parts)
		}
		for _, id := range named {
			if breadth[id] == 0 || options < breadth[id] {
				breadth[id] = options
			}
		}
		for _, part := range r.Parts {
			measure(part, min(options, catalog.MaxCourses))
		}
	}
	for _, requirement := range program.Requirements {
		measure(requirement.Rule, 1)
	}
	ids := distinct(cat, planner.ProgramCourses(cat, program))
	slices.SortStableFunc(ids, func(a, b catalog.ID) int { return breadth[a] - breadth[b] })
	kept := len(ids)
	if kept > mostInProgram {
		// A choice is shown whole or not at all, and what is required always is.
		cut := max(breadth[ids[mostInProgram]], 2)
		if at := slices.IndexFunc(ids, func(id catalog.ID) bool { return breadth[id] >= cut }); at > 0 {
			kept = at
		}
	}
	d := Courses(cat, report, ids[:kept])
	d.Omitted += len(ids) - kept
	for i := range d.Nodes {
		d.Nodes[i].Elective = breadth[d.Nodes[i].Course] > 1
	}
	return d
}
