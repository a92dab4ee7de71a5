package cohort

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

// Report is a forecast's result. The same students and catalog give the same report on any workers.
type Report struct {
	Students int `json:"students"`
	Planned  int `json:"planned"`
	// Proven counts the plans that are proven best.
	Proven int `json:"proven"`
	// Failed are in the order of the file.
	Failed []Failure `json:"failed"`
	// Warnings are in the order of the file.
	Warnings  []Warning    `json:"warnings"`
	Terms     []TermDemand `json:"terms"`
	Demand    []Demand     `json:"demand"`
	Electives []Share      `json:"electives"`
	WhatIf    *Impact      `json:"what_if,omitempty"`
}

// Failure is a student who has no plan.
type Failure struct {
	ID     string `json:"id"`
	Row    int    `json:"row"`
	Reason string `json:"reason"`
}

// Warning is a likely slip in the requests of some students, such as a completed course that the catalog lacks.
type Warning struct {
	Message  string `json:"message"`
	Students int    `json:"students"`
	// Row is that of the first of them.
	Row int `json:"row"`
}

// Words gives the warning with whom it concerns.
func (w Warning) Words() string {
	who := "Row " + strconv.Itoa(w.Row)
	if w.Students > 1 {
		who += " and " + plan.Count(w.Students-1, "other")
	}
	return who + ": " + w.Message
}

// Cell joins what a report says of one course in one term.
type Cell struct {
	Seats, Required int
	Elective        float64
}

// Expected is the seats to plan for: the required ones, and the course's share of electives.
func (c Cell) Expected() float64 { return math.Round(100*(float64(c.Required)+c.Elective)) / 100 }

// Line is one course, with a cell for each of the report's terms.
type Line struct {
	Course string
	Cells  []Cell
	Total  Cell
}

// Lines lays a report out as a table, with the most wanted course first.
func (r *Report) Lines() []Line {
	columns, rows := map[string]int{}, map[string]int{}
	for i, term := range r.Terms {
		columns[term.Name] = i
	}
	var lines []Line
	add := func(course, term string, more Cell) {
		if _, ok := rows[course]; !ok {
			rows[course] = len(lines)
			lines = append(lines, Line{Course: course, Cells: make([]Cell, len(r.Terms))})
		}
		line := &lines[rows[course]]
		for _, cell := range [...]*Cell{&line.Cells[columns[term]], &line.Total} {
			*cell = Cell{cell.Seats + more.Seats, cell.Required + more.Required, cell.Elective + more.Elective}
		}
	}
	for _, d := range r.Demand {
		add(d.Course, d.Term, Cell{Seats: d.Seats, Required: d.Required})
	}
	for _, share := range r.Electives {
		add(share.Course, share.Term, Cell{Elective: share.Seats})
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Total.Expected(), a.Total.Expected()) })
	return lines
}

// WriteCSV writes a row for each course and term or, where the report is of a what-if, for each student who is set back.
func (r *Report) WriteCSV(w io.Writer, cat *catalog.Catalog) error {
	if r.WhatIf != nil {
		return r.WhatIf.writeCSV(w)
	}
	decimal := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	rows := [][]string{{"course", "title", "term", "expected", "required", "elective", "in_plans"}}
	for _, line := range r.Lines() {
		id, _ := cat.Lookup(line.Course)
		for i, c := range line.Cells {
			if c != (Cell{}) {
				rows = append(rows, []string{
					line.Course, cat.Course(id).Title, r.Terms[i].Name,
					decimal(c.Expected()), strconv.Itoa(c.Required), decimal(c.Elective), strconv.Itoa(c.Seats),
				})
			}
		}
	}
	return sheet.WriteCSV(w, slices.Values(rows))
}

// WriteFailuresCSV writes a row for each student who has no plan.
func (r *Report) WriteFailuresCSV(w io.Writer) error {
	rows := [][]string{{"id", "row", "reason"}}
	for _, failure := range r.Failed {
		rows = append(rows, []string{failure.ID, strconv.Itoa(failure.Row), failure.Reason})
	}
	return sheet.WriteCSV(w, slices.Values(rows))
}
