package sheet

import (
	"slices"
	"strings"

	"termwise/internal/catalog"
)

// The fields of a transcript, besides those that a catalog has too.
const (
	gradeField       Field = "grade"
	markField        Field = "mark"
	statusField      Field = "status"
	earnedField      Field = "credits_earned"
	institutionField Field = "institution"
	countsAsField    Field = "counts_as"
)

var transcriptVocabulary = vocabulary{
	Code: catalogVocabulary[Code], courseLabel: catalogVocabulary[courseLabel], identifier: names("courseid moduleid unitid"),
	Subject: catalogVocabulary[Subject], Number: catalogVocabulary[Number],
	Title:   names("title coursetitle coursename moduletitle modulename unittitle description descr name"),
	Credits: slices.Concat(catalogVocabulary[Credits], names("attempted creditsattempted attemptedcredits unitsattempted hoursattempted attemptedhours")),

	earnedField:      names("earned creditsearned earnedcredits unitsearned hoursearned earnedhours"),
	gradeField:       names("grade finalgrade lettergrade officialgrade coursegrade result gr"),
	markField:        names("mark finalmark score percent percentage"),
	statusField:      names("status coursestatus outcome type"),
	someTerm:         names("term semester quarter session termtaken semestertaken termname termcode when"),
	someYear:         names("year academicyear"),
	institutionField: names("institution transferinstitution sourceinstitution transferfrom transferredfrom takenat"),
	countsAsField:    names("countsas equivalent equivalentcourse equivalency articulatesto transfersas"),
}

// transcriptHeader is nil unless the file is one plain table. A page copied from a browser
// has headers too, but between them stand headings that say where and when.
func transcriptHeader(tables []*table) *header {
	headers, err := findHeaders(tables, transcriptVocabulary)
	if err != nil {
		return nil
	}
	h := headers[0]
	h.findCode()
	isHeading := func(r row) bool {
		return r.width == 1 && h.width > 1 && !codeShape.MatchString(r.cells[0]) || isSectionHeading(r.cells[0])
	}
	if !h.namesCourses() || h.known == 1 && h.width > 1 ||
		h.sheet == "" && (slices.ContainsFunc(h.samples, isHeading) || slices.ContainsFunc(h.above, func(r row) bool { return isSectionHeading(r.cells[0]) })) {
		return nil
	}
	return h
}

func (h *header) namesCourses() bool { return h.has(Code) || h.has(Number) }

func (h *header) courseCode(r row) string {
	if h.has(Code) {
		return h.cell(r, Code)
	}
	return joinCode(h.cell(r, Subject), h.cell(r, Number))
}

// attemptIn reads a row's cells. An institution that is the student's own is left out.
func (h *header) attemptIn(r row, home string) attempt {
	a := attempt{
		code: h.courseCode(r), title: h.cell(r, Title), term: h.cell(r, someTerm),
		grade: h.cell(r, gradeField), mark: h.cell(r, markField), status: h.cell(r, statusField),
		credits: h.cell(r, Credits), earned: h.cell(r, earnedField), countsAs: h.cell(r, countsAsField),
	}
	if year := h.cell(r, someYear); yearShape.MatchString(year) && !yearShape.MatchString(a.term) {
		a.term = strings.TrimSpace(a.term + " " + year)
	}
	if place := h.cell(r, institutionField); !saysNothing(place) && !strings.EqualFold(place, home) && !slices.Contains(homeWords, keyword(place)) {
		a.institution = place
	}
	return a
}

var homeWords = names("home here resident institution institutional internal local")

// homeInstitution finds the name for the catalog's own institution in a table that names one on
// every row: the commonest, if the catalog has nearly all of its courses.
func (h *header) homeInstitution(cat *catalog.Catalog) string {
	if !h.has(institutionField) {
		return ""
	}
	courses, ours, commonest := map[string]int{}, map[string]int{}, ""
	for r, err := range h.body() {
		code, place := h.courseCode(r), strings.ToLower(h.cell(r, institutionField))
		if err != nil || code == "" {
			continue
		}
		if _, ok := cat.Lookup(code); ok {
			ours[place]++
		}
		if courses[place]++; ours[place] > ours[commonest] {
			commonest = place
		}
	}
	if 10*courses[""] > courses[commonest] || ours[commonest] < 3 || 5*ours[commonest] < 4*courses[commonest] {
		return ""
	}
	return commonest
}

func readTranscriptTable(h *header, cat *catalog.Catalog) ([]TranscriptRow, error) {
	var rows []TranscriptRow
	home := h.homeInstitution(cat)
	for r, err := range h.body() {
		if err != nil {
			return nil, err
		}
		a := h.attemptIn(r, home)
		if isFurniture(r) || a.code == "" && a.title == "" {
			continue
		}
		if len(rows) == maxTranscriptRows {
			return nil, tooLongTranscript(h.name(), r.number)
		}
		read, err := a.read(cat)
		if err != nil {
			read.Note = "Its credits were left out: " + err.Error() + "."
		}
		read.Row, read.Text = r.number, strings.Join(r.filled(), ", ")
		rows = append(rows, read)
	}
	return rows, nil
}
