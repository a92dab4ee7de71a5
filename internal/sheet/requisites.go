package sheet

import (
	"cmp"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

type requisiteField struct {
	field Field
	cell  prose.Cell
}

var requisiteFields = []requisiteField{
	{Prerequisites, prose.Prerequisites}, {Corequisites, prose.Corequisites}, {StrictCorequisites, prose.StrictCorequisites},
	{Antirequisites, prose.Antirequisites}, {NotAfter, prose.NotAfter}, {SameAs, prose.SameAs},
}

// readRequisites reads every cell of an entry that can name other courses, and returns the doubts.
func (b *builder) readRequisites(e *entry, course *catalog.Course) (doubts []string, err error) {
	if b.layout == CurricularAnalytics {
		b.linkByID(e, course)
		return nil, nil
	}
	course.SameAs, course.Antirequisites = nil, nil
	read := func(from requisiteField, text string) error {
		reading, err := b.prose.Read(from.cell, e.code, text)
		if err != nil {
			return e.header.errorAt(e.row, from.field, err.Error())
		}
		if b.layout == EdgeList && from.field == Prerequisites && b.isOneCourse(text) && isName(text, reading) {
			reading = prose.Reading{Prerequisites: rule.Course(text)}
		}
		reading.AddTo(course)
		doubts = append(doubts, reading.Doubts...)
		return nil
	}
	for _, from := range requisiteFields {
		for _, text := range e.cellsOf(from.field) {
			if err := read(from, text); err != nil {
				return nil, err
			}
		}
	}
	// An export has said all that its descriptions say, and may have corrected it.
	if course.Description != "" && e.cell(Prerequisites) == "" && e.linked == nil && course.Prerequisites == nil && !e.header.has(Wording) {
		if err := read(requisiteField{Description, prose.Description}, course.Description); err != nil {
			return nil, err
		}
	}
	for _, correction := range b.corrections[rule.Key(e.code)] {
		wording := WordingOf(course)
		if oneLine(correction.Wording) != oneLine(wording) {
			continue
		}
		course.Prerequisites, doubts = nil, nil
		if err := read(requisiteFields[0], correction.Rule); err != nil {
			return nil, err
		}
		if correction.Corequisites != nil {
			course.Corequisites = nil
			if err := read(requisiteFields[1], *correction.Corequisites); err != nil {
				return nil, err
			}
		}
		course.Wording = wording
	}
	if course.Wording == "" {
		course.Wording = e.cell(Wording)
	}
	for _, codes := range []*[]string{&course.StrictCorequisites, &course.Antirequisites, &course.NotAfter, &course.SameAs} {
		*codes = distinct(*codes)
	}
	return doubts, nil
}

// WordingOf is the text that a course's prerequisites were read from, canonical or not.
func WordingOf(course *catalog.Course) string {
	return cmp.Or(course.Wording, course.Prerequisites.String())
}

// isName reports whether text that stands where a course should is just a course's name:
// it was read as one, or else as neither a rule nor a known condition, such as consent.
func isName(text string, reading prose.Reading) bool {
	read := reading.Prerequisites
	return read != nil && (read.Kind == rule.KindCondition && len(reading.Doubts) > 0 || read.Kind == rule.KindCourse && rule.Key(read.Code) == rule.Key(text))
}

// namedCodes lists the courses that a course's requisites ask for.
func namedCodes(course *catalog.Course) []string {
	codes := slices.Clone(course.StrictCorequisites)
	for leaf := range rule.All(course.Prerequisites, course.Corequisites).Leaves() {
		if leaf.Kind == rule.KindCourse {
			codes = append(codes, leaf.Code)
		}
	}
	return codes
}

// codeSet holds codes by their keys.
type codeSet map[string]bool

func newCodeSet(courses []catalog.Course) codeSet {
	set := make(codeSet, len(courses))
	for i := range courses {
		set.add(courses[i].Code)
		for _, code := range courses[i].SameAs {
			set.add(code)
		}
	}
	return set
}

// add reports whether the code is new.
func (s codeSet) add(code string) bool {
	size := len(s)
	s[rule.Key(code)] = true
	return len(s) > size
}
