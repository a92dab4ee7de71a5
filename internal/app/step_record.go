package app

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

// recordKey is the same for the rows of a record that are attempts at one course.
type recordKey struct{ code, institution string }

func keyOf(c plan.Completed) recordKey { return recordKey{rule.Key(c.Code), rule.Key(c.Institution)} }

// WithRecord adds courses to a request's record, in place of what it said of the same courses. A start that
// their terms have reached moves past them, and the pins that it passes are dropped.
func WithRecord(settings catalog.Settings, request plan.Request, courses []plan.Completed) plan.Request {
	given := map[recordKey]bool{}
	for _, course := range courses {
		given[keyOf(course)] = true
	}
	request.Completed = append(omitting(request.Completed, func(c plan.Completed) bool { return given[keyOf(c)] }), courses...)

	start, err := settings.ParseTerm(request.Start)
	if err != nil {
		return request // with no start of its own, it begins with the next term to come
	}
	seasons := settings.Seasons
	if len(request.Seasons) > 0 {
		seasons = omitting(catalog.Seasons[:], func(season catalog.Season) bool {
			return !slices.ContainsFunc(request.Seasons, func(name string) bool {
				named, err := settings.ParseSeason(name)
				return err == nil && named == season
			})
		})
	}
	for _, course := range courses {
		if term, err := settings.ParseTerm(course.Term); err == nil && term.Compare(start) >= 0 && len(seasons) > 0 {
			start = term.Next(seasons)
			request.Start, request.Terms = settings.TermName(start), 0
		}
	}
	request.Pinned = maps.Clone(request.Pinned)
	maps.DeleteFunc(request.Pinned, func(_, name string) bool {
		term, err := settings.ParseTerm(name)
		return err == nil && term.Compare(start) < 0
	})
	return request
}

// Complete adds courses to a plan's record, as [WithRecord] does, and takes those now earned off the board.
func Complete(courses []plan.Completed) Step {
	return func(d *draft) (string, error) {
		if len(courses) == 0 {
			return "", &Error{Invalid, "Tick at least one course."}
		}
		label := "Record " + plan.Count(len(courses), "course")
		if len(courses) == 1 {
			label = "Record " + courses[0].Code
		}
		return label, d.askWithRecord(WithRecord(d.Case.Catalog.Settings, d.Request, courses))
	}
}

// askWithRecord is [draft.ask] for a request with more in its record. It takes the courses now earned off the board.
func (d *draft) askWithRecord(request plan.Request) error {
	before := d.layout()
	if err := d.ask(request); err != nil {
		return err
	}
	var earned []planner.Edit
	removed := map[catalog.ID]int{}
	for _, i := range before.Order() {
		t := &before.Takings[i]
		if t.Option == nil {
			continue
		}
		passes := d.Case.RecordOf(t.Course)
		retaken := t.Option.Retake && len(passes) > 0 && d.Case.Record[passes[0]].Grade != before.Case.Record[before.Case.RecordOf(t.Course)[0]].Grade
		if retaken || len(passes) > len(before.Case.RecordOf(t.Course))+removed[t.Course] {
			removed[t.Course]++
			earned = append(earned, planner.Edit{Kind: planner.EditRemove, Entry: i})
		}
	}
	return d.apply(earned...)
}

// onRow makes a change to a row that must be in the plan's record.
func onRow(row int, change func(*draft, plan.Completed) (string, error)) Step {
	return func(d *draft) (string, error) {
		if row < 0 || row >= len(d.Request.Completed) {
			return "", &Error{Invalid, "That course is no longer among the completed ones."}
		}
		return change(d, d.Request.Completed[row])
	}
}

// Forget takes one row out of a plan's record.
func Forget(row int) Step {
	return onRow(row, func(d *draft, completed plan.Completed) (string, error) {
		label := "Remove " + completed.Code + " from the completed courses"
		return label, d.adjust(func(r *plan.Request) { r.Completed = slices.Delete(slices.Clone(r.Completed), row, row+1) })
	})
}

// CountAs lets a row of a plan's record count as a course of the catalog, which then leaves the board.
func CountAs(row int, code string) Step {
	return onRow(row, func(d *draft, completed plan.Completed) (string, error) {
		id, err := d.course(code)
		if err != nil {
			return "", err
		}
		request := d.Request
		request.Completed = slices.Clone(request.Completed)
		request.Completed[row].CountsAs = d.Case.Catalog.Course(id).Code
		return "Count " + completed.Code + " as " + request.Completed[row].CountsAs, d.askWithRecord(request)
	})
}

// Substitute lets one course meet whatever asks for another.
func Substitute(asked, given string) Step {
	return func(d *draft) (string, error) {
		id, err := d.course(asked)
		if err != nil {
			return "", err
		}
		cat, given := d.Case.Catalog, strings.TrimSpace(given)
		asked := cat.Course(id).Code
		if other, ok := cat.Lookup(given); ok {
			given = cat.Course(other).Code
		}
		if given == asked {
			return "", &Error{Invalid, "A course cannot stand in for itself."}
		}
		return "Count " + given + " in place of " + asked, d.adjust(func(r *plan.Request) { r.Substitutions[asked] = given })
	}
}

// WaiveCourse lets a course meet requisites without being taken.
func WaiveCourse(code string) Step {
	return func(d *draft) (string, error) {
		id, err := d.course(code)
		if err != nil {
			return "", err
		}
		code := d.Case.Catalog.Course(id).Code
		return "Waive " + code, d.adjust(func(r *plan.Request) { r.Waived = plan.Distinct(append(slices.Clone(r.Waived), code)) })
	}
}

// WaiveRequirement takes a requirement as met.
func WaiveRequirement(name string) Step {
	return func(d *draft) (string, error) {
		return "Waive " + name, d.adjust(func(r *plan.Request) {
			r.WaivedRequirements = plan.Distinct(append(slices.Clone(r.WaivedRequirements), name))
		})
	}
}

// Grant says that a condition which the catalog cannot check holds for the student.
func Grant(condition string) Step {
	return func(d *draft) (string, error) {
		return "I meet “" + condition + "”", d.adjust(func(r *plan.Request) { r.Granted = plan.Distinct(append(slices.Clone(r.Granted), condition)) })
	}
}

// Exception is a substitution, waiver or permission: something that a plan rests on, and that an adviser must know of.
type Exception struct {
	Text     string
	withdraw func(*plan.Request)
}

// Exceptions lists those of a request.
func Exceptions(request plan.Request) (list []Exception) {
	for _, asked := range slices.Sorted(maps.Keys(request.Substitutions)) {
		list = append(list, Exception{request.Substitutions[asked] + " counts in place of " + asked, func(r *plan.Request) { delete(r.Substitutions, asked) }})
	}
	add := func(before, after string, of func(*plan.Request) *[]string) {
		for _, item := range *of(&request) {
			list = append(list, Exception{before + item + after, func(r *plan.Request) {
				*of(r) = omitting(*of(r), func(other string) bool { return other == item })
			}})
		}
	}
	add("", " is waived, and earns no credit", func(r *plan.Request) *[]string { return &r.Waived })
	add("The requirement “", "” is waived", func(r *plan.Request) *[]string { return &r.WaivedRequirements })
	add("Permission to take ", " without its requisites", func(r *plan.Request) *[]string { return &r.Excused })
	add("The condition “", "” is met", func(r *plan.Request) *[]string { return &r.Granted })
	return list
}

// Withdraw takes back the exception at a place in the list of [Exceptions].
func Withdraw(nth int) Step {
	return func(d *draft) (string, error) {
		list := Exceptions(d.Request)
		if nth < 0 || nth >= len(list) {
			return "", &Error{Invalid, "That exception is no longer in the plan."}
		}
		return "Withdraw: " + list[nth].Text, d.adjust(list[nth].withdraw)
	}
}

// ourCourse finds the course of the catalog that a row of a record stands for.
func ourCourse(cat *catalog.Catalog, row plan.Completed) (*catalog.Course, bool) {
	id, ok := cat.Lookup(cmp.Or(row.CountsAs, row.Code))
	if !ok || row.Institution != "" && row.CountsAs == "" {
		return nil, false
	}
	return cat.Course(id), true
}

// RecordRow is a row of a plan's record, with what the catalog says of it.
type RecordRow struct {
	plan.Completed
	Title string
	// Ours reports whether it is, or counts as, a course of the catalog. Credits is filled in where it is.
	Ours, Passed bool
}

// Record lists the plan's completed courses, in the order that [Forget] counts them.
func (v *PlanView) Record() []RecordRow {
	return RecordRows(v.Snapshot.Catalog, v.Layout.Case.Request.Completed)
}

// RecordRows adds what a catalog says to each row of a record.
func RecordRows(cat *catalog.Catalog, record []plan.Completed) (rows []RecordRow) {
	for _, completed := range record {
		row := RecordRow{Completed: completed}
		row.Passed, _ = cat.Settings.Grades.Passes(row.Grade)
		if course, ok := ourCourse(cat, completed); ok {
			row.Ours, row.Title, row.Credits = true, course.Title, cmp.Or(row.Credits, new(course.Credits.Min))
		}
		rows = append(rows, row)
	}
	return rows
}
