package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// Fate is what an edit does with its course or program.
type Fate string

// The fates. A retired course is never offered again, but still counts for those who took it.
const (
	Keep   Fate = ""
	Retire Fate = "retire"
	Remove Fate = "remove"
)

// CourseEdit adds, changes, retires or removes a course.
type CourseEdit struct {
	// Was is the course's code before the edit. It is empty for a new course.
	Was   string
	Cells sheet.Cells
	Fate  Fate
}

func (e CourseEdit) overwrites(others Difference) []Change {
	return changesTo(others.Courses, e.Was, e.Cells[sheet.Code])
}

func changesTo(changes []Change, names ...string) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return rule.Key(name) == rule.Key(c.Name) })
	})
}

// row finds the course that has a code as its own, and not as another name.
func row(cat *catalog.Catalog, code string) (catalog.ID, bool) {
	id, ok := cat.Lookup(code)
	return id, ok && rule.Key(cat.Course(id).Code) == rule.Key(code)
}

func (e CourseEdit) apply(base *Checked, draft *store.Draft) error {
	contents := draft.Contents
	id, exists := row(base.Catalog, e.Was)
	if e.Fate == Keep {
		return e.change(base, draft, id, exists)
	}
	if !exists {
		return &Error{Invalid, fmt.Sprintf("The catalog has no course %q.", e.Was)}
	}
	code := contents.Courses[id].Code
	switch {
	case e.Fate == Retire:
		contents.Courses[id].Offered, draft.Note = catalog.Offering{Never: true}, "Retired "+code
	case len(contents.Courses) == 1:
		return &Error{Invalid, "A catalog needs at least one course."}
	default:
		contents.Courses, draft.Note = slices.Delete(contents.Courses, int(id), int(id)+1), "Removed "+code
		dropFindings(contents, code, true)
	}
	return nil
}

func (e CourseEdit) change(base *Checked, draft *store.Draft, id catalog.ID, exists bool) error {
	contents := draft.Contents
	var was catalog.Course
	if exists {
		was = contents.Courses[id]
	}
	edited, err := e.Cells.Read(was, contents.Settings, base.Reader())
	if err != nil {
		return err
	}
	if other, taken := row(base.Catalog, edited.Code); taken && (!exists || other != id) {
		return &sheet.Error{Column: string(sheet.Code), Cause: base.Catalog.Course(other).Code + " is in the catalog already"}
	}
	switch {
	case !exists && len(contents.Courses) >= catalog.MaxCourses:
		return &Error{Invalid, "The catalog is at the limit of 200,000 courses."}
	case !exists:
		contents.Courses, draft.Note = append(contents.Courses, edited.Course), "Added "+edited.Code
	case rule.Key(was.Code) != rule.Key(edited.Code):
		// Rules and transcripts that have the old code go on meaning this course.
		edited.SameAs = append(slices.DeleteFunc(edited.SameAs, func(code string) bool { return rule.Key(code) == rule.Key(edited.Code) }), was.Code)
		contents.Courses[id], draft.Note = edited.Course, "Renumbered "+was.Code+" as "+edited.Code
	default:
		contents.Courses[id], draft.Note = edited.Course, "Changed "+edited.Code
	}
	dropFindings(contents, cmp.Or(was.Code, edited.Code), edited.Reread)
	if len(edited.Doubts) > 0 {
		message := edited.Code + ": " + strings.Join(edited.Doubts, " ")
		contents.Findings = append(contents.Findings, catalog.NewFinding(catalog.UnreadText, edited.Row, message, edited.Code))
	}
	return nil
}

// dropFindings forgets the errors that an import found in a course's row and, if asked, its doubts.
func dropFindings(contents *catalog.Contents, code string, doubtsToo bool) {
	contents.Findings = slices.DeleteFunc(contents.Findings, func(f catalog.Finding) bool {
		return len(f.Courses) > 0 && f.Courses[0] == code && (f.Severity == catalog.Error || doubtsToo && f.Kind == catalog.UnreadText)
	})
}
