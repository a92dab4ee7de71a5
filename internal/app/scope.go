package app

import (
	"fmt"

	"termwise/internal/catalog"
	"termwise/internal/planner"
)

// Scope is the courses that a graph, a table of metrics or a count of orders is about.
// The user has loaded its catalog and its plan.
type Scope struct {
	*Snapshot
	Part GraphPart
	// Plan, where it is set, takes the place of Part.
	Plan *SavedPlan
}

// key tells this scope from any other.
func (s Scope) key() string {
	if s.Plan != nil {
		return fmt.Sprint(s.Plan.Stored.ID, " ", s.Plan.Stored.Revision)
	}
	return fmt.Sprintf("%d %q", s.Version.ID, s.Part)
}

func lacking(what, typed string, names []string) error {
	return &Error{NotFound, fmt.Sprintf("the catalog has no %s %q%s", what, typed, catalog.DidYouMean(typed, names))}
}

// FindCourse finds a course by its code, or says which one may have been meant.
func FindCourse(cat *catalog.Catalog, code string) (catalog.ID, error) {
	if id, ok := cat.Lookup(code); ok {
		return id, nil
	}
	return catalog.None, lacking("course", code, cat.Codes())
}

// FindProgram finds a program by name, or says which one may have been meant.
func FindProgram(cat *catalog.Catalog, name string) (*catalog.Program, error) {
	if program, ok := cat.Program(name); ok {
		return program, nil
	}
	names := make([]string, len(cat.Programs))
	for i, program := range cat.Programs {
		names[i] = program.Name
	}
	return nil, lacking("program", name, names)
}

// courses lists those of the part's subject or program. It is nil where the part names neither.
func (part GraphPart) courses(cat *catalog.Catalog) ([]catalog.ID, error) {
	switch {
	case part.Subject != "":
		if ids := cat.InSubject(part.Subject); len(ids) > 0 {
			return ids, nil
		}
		names := make([]string, len(cat.Courses))
		for i := range cat.Courses {
			names[i] = cat.Courses[i].Subject()
		}
		return nil, lacking("subject", part.Subject, names)
	case part.Program != "":
		program, err := FindProgram(cat, part.Program)
		if err != nil {
			return nil, err
		}
		return planner.ProgramCourses(cat, program), nil
	}
	return nil, nil
}

// Subjects lists the catalog's subjects in order.
func (c *Checked) Subjects() []string { return c.index().Subjects }
