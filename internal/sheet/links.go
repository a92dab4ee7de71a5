package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// linking is the columns that say, in a file with one requisite a row or a column, what kind each is and how it joins the next.
type linking struct {
	kind  int   // "prerequisite", "corequisite"; or -1
	grade int   // or -1
	marks []int // "and", "or" and brackets
}

// requisiteKinds are the values of a column of kinds. Advice asks for nothing.
var requisiteKinds = wordsFor(map[Field]string{
	Prerequisites:      "prerequisite prereq pre",
	Corequisites:       "corequisite coreq co concurrent",
	StrictCorequisites: "strictcorequisite strictcoreq",
	Antirequisites:     "antirequisite antireq anti exclusion",
	Ignored:            "recommended suggested advisory",
})

func kindOf(cell string) Field { return requisiteKinds[strings.TrimSuffix(headerKey(cell), "s")] }

func isMark(cell string) bool {
	word := strings.Trim(keyword(cell), "() ")
	return word == "" && strings.ContainsAny(cell, "()") || isJoiner(word)
}

// findLinking knows those columns by their cells, as their headers vary.
func (h *header) findLinking() linking {
	found := linking{kind: -1, grade: -1}
	if !h.has(Source) && !h.has(Prerequisites) {
		return found
	}
	for i, field := range h.fields[:min(len(h.fields), maxColumns)] {
		samples := h.sampled(i)
		switch {
		case field != Ignored || len(samples) == 0:
		case !slices.ContainsFunc(samples, func(cell string) bool { return !isMark(cell) }):
			found.marks = append(found.marks, i)
		case h.holdsKinds(i):
			found.kind = i
		case slices.Contains(names("mingrade minimumgrade"), headerKey(h.at(i))):
			found.grade = i
		}
	}
	// With a row for each course, the grade may be the one to earn in the course itself.
	if len(found.marks) == 0 && found.kind < 0 && !h.listsRequisites() {
		found.grade = -1
	}
	return found
}

// listsRequisites reports whether the rows are plainly one for each requisite, and not for each course.
func (h *header) listsRequisites() bool {
	seen := map[[3]string]bool{}
	return h.has(Source) || slices.ContainsFunc(h.samples, func(r row) bool {
		code := [3]string{h.cell(r, Code), h.cell(r, Subject), h.cell(r, Number)}
		again := seen[code] && h.cell(r, Prerequisites) != ""
		seen[code] = true
		return again
	})
}

// holdsKinds tells the kinds of requisites from those of courses, which rows with no requisite have too.
func (h *header) holdsKinds(column int) bool {
	ofCourse := func(r row) bool { return kindOf(r.at(column)) != "" && h.cell(r, Prerequisites) == "" }
	return h.mostly(column, func(cell string) bool { return kindOf(cell) != "" }) &&
		slices.ContainsFunc(h.samples, func(r row) bool { return kindOf(r.at(column)).requisite() }) &&
		(h.listsRequisites() || !slices.ContainsFunc(h.samples, ofCourse))
}

// add gives a course the requisites of a row, and reports whether it did. A plain prerequisite is left.
func (l linking) add(e *entry, r row) bool {
	field := Prerequisites
	if kind := r.at(l.kind); kind != "" {
		field = cmp.Or(kindOf(kind), field)
	}
	if len(l.marks) == 0 && field == Prerequisites && l.grade < 0 {
		return false
	}
	var words []string
	for i, cell := range r.cells[:min(len(r.cells), len(e.header.fields))] {
		switch held := e.header.fields[i]; {
		case slices.Contains(l.marks, i):
			words = append(words, keyword(cell))
		case held != Prerequisites && held != Source || saysNothing(cell):
		case held == Source:
			words = append(words, l.graded("`"+plainCode(cell)+"`", r))
		case len(l.marks) == 1 && keyword(r.at(l.marks[0])) == "or" && len(splitList(cell)) > 1:
			words = append(words, l.graded("("+strings.Join(splitList(cell), " or ")+")", r))
		default:
			words = append(words, l.graded(cell, r))
		}
	}
	if len(e.header.cellsOf(e.header.row, Prerequisites)) <= 1 {
		arrange(words, e.linked[field])
	}
	if text := oneLine(strings.Join(words, " ")); text != "" && len(l.marks) == 0 {
		e.link(field, text, "; ")
	} else if text != "" {
		e.link(field, text, " ")
	}
	return true
}

// graded asks for a row's minimum grade, if it has one, in every course of a cell.
func (l linking) graded(cell string, r row) string {
	if saysNothing(r.at(l.grade)) {
		return cell
	}
	if listSeparator.MatchString(cell) {
		cell = "(" + cell + ")"
	}
	return cell + " (min " + r.at(l.grade) + ")"
}

// arrange puts a row's brackets around its one requisite, and its joiner on the side where the text so far lacks one.
func arrange(words []string, sofar string) {
	requisite := slices.IndexFunc(words, func(word string) bool { return word != "" && !isMark(word) })
	leads := !strings.HasSuffix(sofar, " and") && !strings.HasSuffix(sofar, " or") &&
		(sofar != "" || slices.ContainsFunc(words[:max(requisite, 0)], isJoiner))
	place := func(word string) int {
		switch {
		case isJoiner(word) && leads:
			return -2
		case isJoiner(word):
			return 2
		case !isMark(word):
			return 0
		case strings.Contains(word, "("):
			return -1
		}
		return 1
	}
	slices.SortStableFunc(words, func(a, b string) int { return place(a) - place(b) })
}

func isJoiner(word string) bool { return word == "and" || word == "or" }

func (e *entry) link(field Field, text, gap string) {
	if e.linked == nil {
		e.linked = map[Field]string{}
	}
	e.linked[field] = strings.TrimPrefix(e.linked[field]+gap+text, gap)
	e.length += utf8.RuneCountInString(text)
}
