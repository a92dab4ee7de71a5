package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"termwise/internal/catalog/rule"
)

// Field is what a column holds. Its value is the header that the product writes.
type Field string

// The fields of a catalog.
const (
	Ignored            Field = "ignored"
	Code               Field = "code"
	Subject            Field = "subject"
	Number             Field = "number"
	Title              Field = "title"
	Description        Field = "description"
	Tags               Field = "tags"
	Credits            Field = "credits"
	MaxCredits         Field = "max_credits"
	Prerequisites      Field = "prerequisites"
	Corequisites       Field = "corequisites"
	StrictCorequisites Field = "strict_corequisites"
	Antirequisites     Field = "antirequisites"
	NotAfter           Field = "not_after"
	SameAs             Field = "same_as"
	Offered            Field = "offered"
	Repeat             Field = "repeat"
	Length             Field = "length"

	// Source is needed by Target, in an edge list.
	Source Field = "source"
	Target Field = "target"

	// These let an export carry all of a catalog.
	Wording    Field = "original_wording"
	ExternalID Field = "external_id"
	Problem    Field = "unresolved_error"
	Settings   Field = "catalog_settings"
)

// Names that hold one thing in some files and another in others. Their cells decide.
const (
	courseLabel Field = "course"
	identifier  Field = "id"
	someTerm    Field = "term"
	someYear    Field = "year"
)

// Fields lists what a column of a catalog can be mapped to, for a menu.
var Fields = []Field{
	Ignored, Code, Subject, Number, Title, Description, Tags, Credits, MaxCredits, Prerequisites, Corequisites,
	StrictCorequisites, Antirequisites, NotAfter, SameAs, Offered, Repeat, Length,
	Source, Target, Wording, ExternalID, Problem, Settings,
}

// Column is one column of a file, as it was understood.
type Column struct {
	Header string
	Field  Field
	// Sample is its first cell that is not empty.
	Sample string
}

var catalogVocabulary = vocabulary{
	Code:        names("code coursecode modulecode unitcode classcode papercode fullcode coursekey nodename sigle código codigo kürzel kurskod"),
	courseLabel: names("course courses module unit class paper cours curso kurs"),
	identifier:  names("courseid moduleid unitid classid crseid id"),
	Subject:     names("subjectcode subj subjcode prefix courseprefix coursesubject subject deptcode departmentcode dept acronym department rubric"),
	Number: names("number coursenumber courseno coursenum coursenbr catalognumber cataloguenumber catalognbr catalogno " +
		"crsenumb crsenum crseno crse subjectnumber modulenumber classnumber num nbr no"),
	Title: names("title coursetitle coursename name moduletitle modulename unittitle unitname classtitle classname subjectname " +
		"subjecttitle longtitle courselongtitle fulltitle shorttitle titre título titulo titel nombre"),
	Description: names("description coursedescription catalogdescription longdescription desc descr descrlong summary overview synopsis"),
	Tags:        names("tags tag attributes courseattributes categories category labels keywords gened"),
	Credits: names("credits credit credithours credithrs units unitsofcredit creditpoints creditvalue coursecredits semesterhours " +
		"mincredits creditsmin minimumcredits minunits unitsmin unitsminimum credithrlow ects ectscredits uoc cr crhrs cp ch sch " +
		"points hours hrs crédits créditos creditos"),
	MaxCredits: names("maxcredits creditsmax maximumcredits maxunits unitsmax unitsmaximum credithrhigh"),
	Prerequisites: names("prerequisites prerequisite prereqs prereq prerequisitecourses requisites requires requiredcourses " +
		"requisite dependson dependencies needs enrolmentrequirements enrollmentrequirements requirements prérequis prerrequisitos voraussetzungen"),
	Corequisites:       names("corequisites corequisite coreqs coreq concurrent concurrentwith"),
	StrictCorequisites: names("strictcorequisites strictcorequisite strictcoreqs strictcoreq takenwith sameterm"),
	Antirequisites: names("antirequisites antirequisite antireqs antireq exclusions exclusion excludes excluded preclusions preclusion " +
		"incompatible incompatiblewith prohibitions mutuallyexclusive"),
	NotAfter: names("notafter"),
	SameAs:   names("sameas crosslisted crosslistedas crosslistedwith crosslistings crosslisting crosslist equivalents equivalent equivalentcourses aliases"),
	Offered: names("offered termsoffered termoffered semestersoffered semesteroffered quartersoffered whenoffered offeredin typicallyoffered " +
		"offerings offering offeringterms availability available seasons season"),
	someTerm: names("terms semesters quarters trimesters term semester quarter trimester session teachingperiod when"),
	someYear: names("year academicyear"),
	Repeat:   names("repeat repeats repeatlimit maxrepeats timesforcredit"),
	Length:   names("length lengthinterms termslong numberofterms"),
	Source:   names("source from"),
	Target:   names("target to"),

	Wording: names("originalwording"), ExternalID: names("externalid"), Problem: names("unresolvederror"), Settings: names("catalogsettings"),
}

// stems find a field in a longer header, such as "Required prerequisites", where no header is just its name.
var stems = []struct {
	stem  string
	field Field
}{{"prereq", Prerequisites}, {"coreq", Corequisites}, {"antireq", Antirequisites}, {"offered", Offered}}

// otherSenses are words that make "prerequisite" mean something else: "Prerequisite for", "Offered by".
var otherSenses = append(names("at campus count number num has last first"), otherRelations...)

// otherRelations mark a column whose courses are no requisites, as in "Required for".
var otherRelations = append(names("for of to by"), adviceWords...)

var adviceWords = names("recommended suggested advisory optional")

// understand settles what each column of a catalog holds, with a person's choices last.
func (h *header) understand(choices map[int]Field) error {
	h.findByStem()
	if !h.has(Source) || !h.has(Target) || h.has(Code) || h.has(Prerequisites) {
		h.remap(Source, Ignored)
		h.remap(Target, Ignored)
		h.findCode()
		h.findNumberedPrerequisites()
	}
	h.findOffered()
	for i, field := range h.fields {
		if !slices.Contains(Fields, field) {
			h.fields[i] = Ignored
		}
	}
	if err := h.choose(choices); err != nil {
		return err
	}
	if !h.has(Code) && !h.has(Number) && (!h.has(Source) || !h.has(Target)) {
		err := h.lacks("the course code", "code")
		err.Columns = h.columns()
		return err
	}
	return nil
}

// choose gives columns the fields that a person picked for them.
func (h *header) choose(choices map[int]Field) error {
	for _, column := range slices.Sorted(maps.Keys(choices)) {
		field := choices[column]
		if column < 0 || column >= len(h.fields) || !slices.Contains(Fields, field) {
			return &Error{File: h.name(), Cause: fmt.Sprintf("column %d cannot be read as %q", column+1, field)}
		}
		for i := range h.fields {
			if _, chosen := choices[i]; !chosen && h.fields[i] == field && !field.manyColumns() {
				h.fields[i] = Ignored
			}
		}
		h.fields[column] = field
	}
	return nil
}

func (f Field) requisite() bool {
	return slices.ContainsFunc(requisiteFields, func(r requisiteField) bool { return r.field == f })
}

func (h *header) findByStem() {
	for _, wanted := range stems {
		if h.has(wanted.field) {
			continue
		}
		for i, cell := range h.cells {
			words := headerWords(cell)
			key := strings.Join(words, "")
			if h.fields[i] == Ignored && strings.Contains(key, wanted.stem) && !strings.HasSuffix(key, "number") && !strings.HasSuffix(key, "count") &&
				!saysAny(words, otherSenses) && !h.mostly(i, isYesOrNo) {
				h.fields[i] = wanted.field
			}
		}
	}
}

func headerWords(header string) []string {
	return strings.FieldsFunc(folded(header), func(r rune) bool { return !unicode.IsLetter(r) })
}

func saysAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func startsWithDigit(cell string) bool { return cell[0] >= '0' && cell[0] <= '9' }

func isDigits(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }

func isCourseNumber(cell string) bool {
	return startsWithDigit(cell) && !strings.Contains(strings.TrimSuffix(cell, ".0"), ".")
}

// findCode picks the column that rules name courses by, or a subject and a number.
func (h *header) findCode() {
	if h.has(Subject) && !h.has(Number) {
		for _, field := range []Field{Code, courseLabel} {
			if !h.has(Number) && h.mostly(h.column(field), isCourseNumber) {
				h.remap(field, Number)
			}
		}
	}
	if h.has(Code) || !h.has(Subject) || !h.mostly(h.column(Number), isCourseNumber) {
		if !h.has(Code) {
			h.remap(h.likeliestCode(), Code)
		}
		h.remap(Subject, Ignored)
		h.remap(Number, Ignored)
	}
	if !h.has(Title) {
		h.remap(courseLabel, Title)
	}
}

// likeliestCode passes over a column of mere serial numbers, unless the prerequisites use them.
func (h *header) likeliestCode() Field {
	candidates := []Field{identifier, Number, courseLabel, Title, Subject}
	if h.mostly(h.column(Subject), func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }) {
		candidates = slices.Insert(candidates, 0, Subject)
	}
	candidates = slices.DeleteFunc(candidates, func(field Field) bool {
		return !h.has(field) || h.known == 1 && (field == Title || field == Subject)
	})
	for _, field := range candidates {
		if column := h.column(field); !h.mostly(column, isDigits) || h.mostly(h.column(Prerequisites), h.beginsWithValueOf(column)) {
			return field
		}
	}
	if len(candidates) > 0 && h.known > 1 {
		return candidates[0]
	}
	return Code
}

// beginsWithValueOf tests whether the first entry of a list is one of a column's samples.
func (h *header) beginsWithValueOf(column int) func(cell string) bool {
	values := map[string]bool{}
	for _, cell := range h.sampled(column) {
		values[rule.Key(cell)] = true
	}
	return func(cell string) bool { return values[rule.Key(listSeparator.Split(cell, 2)[0])] }
}

// findNumberedPrerequisites takes columns headed 0, 1, 2 as prerequisites, where they hold courses.
func (h *header) findNumberedPrerequisites() {
	first := slices.IndexFunc(h.cells, isDigits)
	if h.has(Prerequisites) || first < 0 || len(h.cells[first]) > 1 {
		return
	}
	isCourse := h.beginsWithValueOf(h.column(Code))
	if h.mostly(first, func(cell string) bool { return isCourse(cell) || codeShape.MatchString(cell) }) {
		for i, cell := range h.cells {
			if isDigits(cell) {
				h.fields[i] = Prerequisites
			}
		}
	}
}

// findOffered takes a "Term" column as when courses run, unless it is the date of the export
// or the place of each course in a suggested plan.
func (h *header) findOffered() {
	dated := h.mostly(h.column(someYear), yearShape.MatchString)
	if !h.has(Offered) && !dated && h.mostly(h.column(someTerm), namesSeason) {
		h.remap(someTerm, Offered)
	}
	if h.has(Offered) {
		return
	}
	for i, cell := range h.cells[:min(len(h.cells), maxColumns)] { // a column for each season, with ticks
		if h.fields[i] == Ignored && len(cell) > 1 && namesSeason(cell) && h.mostly(i, isYesOrNo) {
			h.fields[i] = Offered
		}
	}
}

// offeredIn joins a row's seasons. A tick stands for the season that heads its column.
func (h *header) offeredIn(r row) string {
	var seasons []string
	for i, field := range h.fields {
		if field != Offered {
			continue
		}
		if ticked, isTick := readYesOrNo(r.at(i)); !isTick || r.at(i) != "" && !namesSeason(h.at(i)) {
			seasons = append(seasons, r.at(i))
		} else if ticked {
			seasons = append(seasons, h.at(i))
		}
	}
	return strings.Join(seasons, ";")
}

func (h *header) columns() []Column {
	columns := make([]Column, len(h.cells))
	for i, cell := range h.cells {
		columns[i] = Column{Header: cell, Field: h.fields[i]}
		if samples := h.sampled(i); len(samples) > 0 {
			columns[i].Sample = clipped(samples[0])
		}
	}
	return columns
}
