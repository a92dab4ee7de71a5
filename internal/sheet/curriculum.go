package sheet

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// planTerm is the column that makes a Curricular Analytics file a degree plan.
const planTerm Field = "plan_term"

var curriculumVocabulary = vocabulary{
	ExternalID: names("courseid"), Title: names("coursename"), Subject: names("prefix"), Number: names("number"),
	Prerequisites: names("prerequisites"), Corequisites: names("corequisites"), StrictCorequisites: names("strictcorequisites"),
	Credits: names("credithours credits"), planTerm: names("term"),
}

// preamble finds a "key,value" row above the header.
func (h *header) preamble(key string) (value string, ok bool) {
	for _, r := range h.above {
		if cells := r.filled(); headerKey(cells[0]) == key {
			return strings.Join(cells[1:], " "), true
		}
	}
	return "", false
}

func isCurriculum(h *header) bool {
	columns := &header{row: h.row}
	columns.match(curriculumVocabulary)
	_, named := h.preamble("curriculum")
	_, listed := h.preamble("courses")
	return columns.has(ExternalID) && columns.has(Title) && (named && listed || columns.has(Subject) && columns.has(StrictCorequisites))
}

// readCurriculum reads a Curricular Analytics curriculum or degree plan. Each row is its own course,
// since only its ID tells one "Elective" from the next.
func readCurriculum(ctx context.Context, headers []*header, options Options) (*Import, error) {
	first := headers[0]
	first.match(curriculumVocabulary)
	unread := first.ignoreMisspelt(options.Columns)
	if err := first.choose(options.Columns); err != nil {
		return nil, err
	}
	g, err := gatherCurriculum(first)
	if err != nil {
		return nil, err
	}
	g.findings = unread
	result, err := build(ctx, g, options)
	if err != nil {
		return nil, err
	}
	if system, _ := first.preamble("systemtype"); strings.HasPrefix(folded(system), "quarter") && options.Settings == nil {
		result.Settings.Quarters, result.Settings.Seasons = true, slices.Clone(numberedSeasons[3])
	}
	if result.Plan, err = plannedTerms(g.entries); err != nil {
		return nil, err
	}
	first.remap(planTerm, Ignored)
	result.Columns = first.columns()
	return result, nil
}

// ignoreMisspelt follows the format, which knows a column by its exact name, so that a file has the
// same metrics here as in Curricular Analytics. Unlike that, it says what it left out.
func (h *header) ignoreMisspelt(choices map[int]Field) (findings []catalog.Finding) {
	for i, field := range h.fields {
		_, chosen := choices[i]
		if _, rank := curriculumVocabulary.lookUp(h.cells[i]); field.requisite() && rank == misspelt && !chosen {
			h.fields[i] = Ignored
			findings = append(findings, catalog.NewFinding(catalog.UnreadText, h.number, fmt.Sprintf(
				"The column %q was not read, as Curricular Analytics would not read it: if it holds %s, correct its name",
				h.cells[i], strings.ReplaceAll(string(field), "_", " "))))
		}
	}
	return findings
}

func gatherCurriculum(first *header) (*gathering, error) {
	g, h := newGathering(), first
	g.layout = CurricularAnalytics
	copies := map[string]int{}
	for r, err := range first.rows {
		if err != nil {
			return nil, err
		}
		if r.number <= first.number || strings.HasPrefix(r.cells[0], "#") || isFurniture(r) {
			continue
		}
		section := headerKey(r.filled()[0])
		if strings.HasSuffix(section, "learningoutcomes") {
			break
		}
		switch {
		case section == "additionalcourses":
		case first.sameAs(r):
			h = first
		case slices.ContainsFunc(r.cells, func(cell string) bool { return strings.EqualFold(cell, first.title(ExternalID)) }):
			h = &header{table: first.table, row: r}
			h.match(curriculumVocabulary)
		case len(g.entries) == catalog.MaxCourses:
			return nil, &Error{File: h.name(), Row: r.number, Cause: tooManyCourses}
		default:
			if err := h.reconcile(r, h.twins()); err != nil {
				return nil, err
			}
			base := curriculumCode(h, r)
			for isNew := false; !isNew; {
				copies[rule.Key(base)]++
				_, isNew = g.entryFor(numberedCopy(base, copies[rule.Key(base)]), h, r)
			}
		}
	}
	if len(g.entries) == 0 {
		return nil, &Error{File: h.name(), Row: first.number, Cause: "there is no course under the header"}
	}
	g.byID = make(map[string]*entry, len(g.entries))
	for _, e := range g.entries {
		id := plainID(e.cell(ExternalID))
		if other := g.byID[id]; other != nil {
			e.fail(catalog.Duplicate, e.number, fmt.Sprintf("%s has the Course ID %s, which %s in row %d has too", e.code, id, other.code, other.number))
		} else if id != "" {
			g.byID[id] = e
		}
	}
	return g, nil
}

// curriculumCode prefers the name to a prefix and number that only hold a place, such as "HUM XXX".
func curriculumCode(h *header, r row) string {
	if prefix, number := h.cell(r, Subject), h.cell(r, Number); rule.Key(prefix) != "" && strings.ContainsFunc(number, unicode.IsDigit) {
		return joinCode(prefix, number)
	}
	if name := plainCode(unescaped(h.cell(r, Title))); rule.Key(name) != "" {
		return name
	}
	return plainCode("Course " + h.cell(r, ExternalID))
}

const copyMark = " #"

// numberedCopy tells rows with one name apart: "Elective", "Elective #2".
func numberedCopy(code string, count int) string {
	if count == 1 {
		return code
	}
	return code + copyMark + strconv.Itoa(count)
}

// plainID undoes what a spreadsheet makes of a whole number.
func plainID(cell string) string { return strings.TrimSuffix(cell, ".0") }

// linkByID reads the three requisite cells. An ID under two kinds keeps the later column.
func (g *gathering) linkByID(e *entry, course *catalog.Course) {
	linked := codeSet{}
	codesOf := func(field Field) (codes []string) {
		for id := range strings.FieldsFuncSeq(plainID(e.cell(field)), func(r rune) bool { return strings.ContainsRune(";,.: \n", r) }) {
			code := plainCode("Course ID " + id)
			if other := g.byID[id]; other != nil {
				code = other.code
			}
			if !saysNothing(id) && linked.add(code) {
				codes = append(codes, code)
			}
		}
		return codes
	}
	allOf := func(codes []string) *rule.Rule {
		parts := make([]*rule.Rule, len(codes))
		for i, code := range codes {
			parts[i] = rule.Course(code)
		}
		return rule.All(parts...)
	}
	course.ExternalID = plainID(course.ExternalID)
	course.StrictCorequisites = codesOf(StrictCorequisites)
	course.Corequisites = allOf(codesOf(Corequisites))
	course.Prerequisites = allOf(codesOf(Prerequisites))
}

// plannedTerms lists the codes in each term of a degree plan. A course with no term is left out.
func plannedTerms(entries []*entry) ([][]string, error) {
	var terms [][]string
	for _, e := range entries {
		term, err := readCount(e.cell(planTerm))
		if err != nil || saysNothing(e.cell(planTerm)) {
			continue
		}
		if term > catalog.MaxTerms {
			return nil, e.header.errorAt(e.row, planTerm, fmt.Sprintf("%d is past the limit of %d terms", term, catalog.MaxTerms))
		}
		terms = append(terms, make([][]string, max(0, term-len(terms)))...)
		terms[term-1] = append(terms[term-1], e.code)
	}
	return terms, nil
}
