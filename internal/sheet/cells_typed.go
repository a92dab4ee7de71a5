package sheet

import (
	"errors"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

// Cells are one course as a person edits it: the text of each of the [CourseFields].
type Cells map[Field]string

// CourseFields are the columns that say what a course is.
var CourseFields = exported[:slices.Index(exported, Wording)]

// CellsOf writes a course as an export does.
func CellsOf(course *catalog.Course, settings catalog.Settings) Cells {
	cells := Cells{}
	for i, text := range courseCells(course, settings) {
		cells[CourseFields[i]] = text
	}
	return cells
}

// ReadRequisites reads one cell that names other courses. The error is an *[Error].
func ReadRequisites(reader *prose.Reader, field Field, code, text string) (prose.Reading, error) {
	at := slices.IndexFunc(requisiteFields, func(from requisiteField) bool { return from.field == field })
	if at < 0 {
		return prose.Reading{}, &Error{Column: string(field), Cause: "this column holds no rule"}
	}
	reading, err := reader.Read(requisiteFields[at].cell, code, text)
	if err != nil {
		return reading, &Error{Column: string(field), Cause: err.Error()}
	}
	return reading, nil
}

// Edited is a course as its cells now have it.
type Edited struct {
	catalog.Course
	// Reread reports whether a requisite was changed. Doubts are about those that were.
	Reread bool
	Doubts []string
}

// Read makes a course of the cells, as an import would. What was not changed from was stays as it is.
// The error is an *[Error] whose Column is the [Field] at fault.
func (cells Cells) Read(was catalog.Course, settings catalog.Settings, reader *prose.Reader) (Edited, error) {
	e, before := Edited{Course: was}, CellsOf(&was, settings)
	cell := func(field Field) string {
		return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(cells[field], " "), "\r\n", "\n"))
	}
	changed := func(field Field) bool { return oneLine(cell(field)) != oneLine(before[field]) }
	e.Code, e.Title, e.Description, e.Broken = plainCode(cell(Code)), oneLine(cell(Title)), cell(Description), false
	if changed(Tags) {
		e.Tags = distinct(splitList(cell(Tags)))
	}
	var codeErr, creditsErr, offeredErr, repeatErr, lengthErr error
	if rule.Key(e.Code) == "" {
		codeErr = errors.New("give the course a code")
	}
	var given bool
	if e.Credits, given, creditsErr = readCredits(cell(Credits)); creditsErr == nil && !given {
		creditsErr = errors.New("say how many credits it is worth")
	}
	if text := cell(Offered); changed(Offered) {
		read := newOfferings([]string{text}, settings.SeasonNames)
		e.Offered, offeredErr = read.offering(text, settings.Seasons), read.cells[text].err
		if doubt := read.cells[text].doubt; doubt != "" {
			offeredErr = errors.New(`that does not say plainly when it runs: write it as "Fall; Spring odd years"`)
		}
	}
	e.Repeat, repeatErr = readCount(cell(Repeat))
	e.Length, lengthErr = readLength(cell(Length))
	faults := map[Field]error{Code: codeErr, Credits: creditsErr, Offered: offeredErr, Repeat: repeatErr, Length: lengthErr}
	for _, field := range CourseFields {
		if faults[field] != nil {
			return e, &Error{Column: string(field), Cause: faults[field].Error()}
		}
	}

	rules := map[Field]**rule.Rule{Prerequisites: &e.Prerequisites, Corequisites: &e.Corequisites}
	lists := map[Field]*[]string{StrictCorequisites: &e.StrictCorequisites, Antirequisites: &e.Antirequisites, NotAfter: &e.NotAfter, SameAs: &e.SameAs}
	for _, list := range lists {
		*list = slices.Clone(*list)
	}
	// One cell's prose can fill another's field, so all are cleared before any is added to.
	var readings []prose.Reading
	for _, from := range requisiteFields {
		if !changed(from.field) {
			continue
		}
		reading, err := ReadRequisites(reader, from.field, e.Code, cell(from.field))
		if err != nil {
			return e, err
		}
		if list := lists[from.field]; list != nil {
			*list = nil
		} else {
			*rules[from.field], e.Wording = nil, ""
		}
		readings, e.Reread, e.Doubts = append(readings, reading), true, append(e.Doubts, reading.Doubts...)
	}
	for _, reading := range readings {
		reading.AddTo(&e.Course)
	}
	for _, list := range lists {
		*list = distinct(*list)
	}
	return e, nil
}
