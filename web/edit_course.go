package web

import (
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog/prose"
	"termwise/internal/sheet"
)

// showCourseEditor opens a course, or with no code the form for a new one.
func showCourseEditor(c echo.Context, e editor) error {
	edit := app.CourseEdit{Cells: sheet.Cells{}}
	if code := c.QueryParam("code"); code != "" {
		id, err := app.FindCourse(e.Catalog, code)
		if err != nil {
			return err
		}
		course := e.Catalog.Course(id)
		edit.Was, edit.Cells = course.Code, sheet.CellsOf(course, e.Catalog.Settings)
	}
	return show(c, courseEditorView(e, edit))
}

func (s *server) editCourse(c echo.Context, e editor) error {
	edit := app.CourseEdit{Was: c.FormValue("was"), Cells: sheet.Cells{}, Fate: app.Fate(c.FormValue("fate"))}
	for _, name := range sheet.CourseFields {
		edit.Cells[name] = c.FormValue(string(name))
	}
	if c.FormValue("read") != "" {
		return show(c, courseEditorView(e, edit))
	}
	return s.propose(c, e, edit)
}

// requirementCell stands for a program's rule, where a course's field would.
const requirementCell sheet.Field = "requirement"

// ruleReadout is how a typed rule is understood.
type ruleReadout struct {
	prose.Reading
	Error string
}

func (e editor) read(cell sheet.Field, code, text string) (r ruleReadout) {
	var err error
	if cell == requirementCell {
		var block prose.Block
		block, err = e.Reader().ReadRequirement(text)
		r.Prerequisites, r.Doubts = block.Rule, block.Doubts
	} else {
		r.Reading, err = sheet.ReadRequisites(e.Reader(), cell, code, text)
	}
	if err != nil {
		r.Error = sentence(err.Error())
	}
	return r
}

// showReading answers a rule as it is typed, with that part of the form alone.
func showReading(c echo.Context, e editor) error {
	cell := sheet.Field(c.FormValue("cell"))
	return show(c, readout(e, cell, e.read(cell, c.FormValue("code"), c.FormValue("text"))))
}
