package sheet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// The fields of a table of students, besides those of a transcript and the keys of a request.
const (
	studentID       Field = "student"
	studentPrograms Field = "programs"
	studentMinors   Field = "minors"
	completedList   Field = "completed"
	currentList     Field = "in_progress"
)

// cellKind is how a cell holds a key of a request.
type cellKind uint8

const (
	textCell   cellKind = iota + 1
	numberCell          // "15"
	listCell            // "Fall; Spring"
	pairsCell           // "CS 301 = Fall 2028; CS 302 = Spring 2029"
)

// requestCells are the keys that a column can be named for.
var requestCells = wordsFor(map[cellKind]string{
	textCell:   "goal start",
	numberCell: "max_credits min_credits max_courses min_courses terms max_shared",
	listCell:   "waived_requirements waived granted denied excused seasons extra_terms avoid prefer minimize",
	pairsCell:  "substitutions term_credits pinned",
})

var studentsVocabulary = func() vocabulary {
	v := maps.Clone(transcriptVocabulary)
	v[courseLabel] = names("course module unit")
	v[Title] = names("title coursetitle coursename")
	v[studentID] = names("studentid studentnumber studentno studentnum emplid pidm sid id netid matriculationnumber student")
	v[studentPrograms] = slices.Concat(programNames, names("programmes degrees academicplan programofstudy primarymajor"))
	v[studentMinors] = names("minor minors secondmajor secondarymajor")
	v[completedList] = names("completed completedcourses coursescompleted coursestaken takencourses taken passed passedcourses courses")
	v[currentList] = names("inprogress coursesinprogress currentcourses")
	for key := range requestCells {
		v[Field(key)] = []string{headerKey(key)}
	}
	v["start"] = append(v["start"], names("startterm nextterm planfrom")...)
	v["max_credits"] = append(v["max_credits"], names("creditcap creditlimit maxload maxunits maxhours maxcreditsperterm")...)
	return v
}()

// studentRows gathers one student's rows.
type studentRows struct {
	Student
	cells   map[Field]string // the keys of the request
	courses []TranscriptRow
}

func readStudentTable(tables []*table, cat *catalog.Catalog, yield func(Student) bool) error {
	headers, err := findHeaders(tables, studentsVocabulary)
	if err != nil {
		return err
	}
	h := headers[0]
	if !h.has(studentID) {
		return h.lacks("each student's id", "id")
	}
	ids := h.column(studentID)
	if h.has(Code) || h.has(courseLabel) || h.has(identifier) || h.has(Subject) && h.has(Number) {
		h.findCode()
	} else {
		h.remap(Number, Ignored)
	}
	if !h.namesCourses() && !h.has(completedList) && !h.has(studentPrograms) && !h.has("goal") {
		return h.lacks("the students' programs or courses", "program")
	}
	if h.has(gradeField) && !h.namesCourses() && !h.has(completedList) && h.mostly(h.column(gradeField), func(cell string) bool { return isLetterGrade(cell, cat) }) {
		return h.lacks("the courses that the grades are for", "course")
	}
	lastRow := map[string]int{}
	for r := range h.body() {
		lastRow[strings.Clone(r.at(ids))] = r.number
	}
	if len(lastRow) == 0 {
		return &Error{File: h.name(), Row: h.number, Cause: "there is no student under the header"}
	}
	home, open := h.homeInstitution(cat), map[string]*studentRows{}
	for r, err := range h.body() {
		if err != nil && h.sheet != "" {
			return err
		}
		id := r.at(ids)
		if err == nil && isFurniture(r) && open[id] == nil {
			continue
		}
		s := open[id]
		if s == nil {
			s = &studentRows{Student: Student{Row: r.number, Request: plan.Request{ID: id}}, cells: map[Field]string{}}
			open[id] = s
		}
		if s.Err = cmp.Or(s.Err, err); s.Err == nil {
			s.Err = s.add(h, r, cat, home)
		}
		if id == "" || lastRow[id] == r.number {
			if delete(open, id); !yield(s.finish(h, cat)) {
				return nil
			}
		}
	}
	return nil
}

func (s *studentRows) add(h *header, r row, cat *catalog.Catalog, home string) error {
	if s.Request.ID == "" {
		return h.errorAt(r, studentID, "the row has no student id")
	}
	if h.overflow(&r, completedList, currentList) {
		return &Error{File: h.name(), Row: r.number, Cause: overflowing}
	}
	for i, field := range h.fields {
		cell := r.at(i)
		switch {
		case cell == "" || field == Ignored:
		case field == studentPrograms || field == studentMinors:
			s.addPrograms(cell, cat)
		case field == completedList || field == currentList:
			for _, a := range listedAttempts(cell, cat) {
				if err := s.addAttempt(a, cat); err != nil {
					return h.errorAt(r, field, err.Error())
				}
			}
		case requestCells[string(field)] == 0 || sameRequestCell(s.cells[field], cell) || saysNothing(cell):
		case s.cells[field] != "":
			return h.errorAt(r, field, fmt.Sprintf("%q differs from %q in an earlier row of this student", clipped(cell), clipped(s.cells[field])))
		default:
			s.cells[field] = cell
		}
	}
	if a := h.attemptIn(r, home); a.code != "" {
		if err := s.addAttempt(a, cat); err != nil {
			return &Error{File: h.name(), Row: r.number, Cause: err.Error()}
		}
	} else if h.namesCourses() && !saysNothing(a.grade) {
		return h.errorAt(r, gradeField, "the row has a grade, but no course")
	}
	return nil
}

// isLetterGrade tells a course's grade from a year of study or an average, which a column "grade" may hold too.
func isLetterGrade(cell string, cat *catalog.Catalog) bool {
	_, outcome := readGrade(cell, cat.Settings.Grades)
	return outcome != Unclear && !startsWithDigit(cell)
}

func sameRequestCell(a, b string) bool {
	first, isNumber := readNumber(a)
	second, _ := readNumber(b)
	return keyword(a) == keyword(b) || isNumber && first != 0 && first == second
}

func (s *studentRows) addPrograms(cell string, cat *catalog.Catalog) {
	if slices.Contains(s.Request.Programs, cell) || saysNothing(cell) {
		return
	}
	listed := []string{cell}
	if _, whole := programNamed(cat, cell); !whole {
		listed = splitList(cell)
	}
	for i := range listed {
		listed[i], _ = programNamed(cat, listed[i])
	}
	s.Request.Programs = distinct(append(s.Request.Programs, listed...))
}

// programNamed also finds "Biology B.S." under "Biology BS", unless two programs would fit. A name that it lacks comes back as it is.
func programNamed(cat *catalog.Catalog, name string) (string, bool) {
	if _, ok := cat.Program(name); ok {
		return name, true
	}
	undotted := func(text string) string { return rule.Key(strings.ReplaceAll(folded(text), ".", "")) }
	var fitting []string
	for _, program := range cat.Programs {
		if undotted(program.Name) == undotted(name) {
			fitting = append(fitting, program.Name)
		}
	}
	if len(fitting) != 1 {
		return name, false
	}
	return fitting[0], true
}

func (s *studentRows) addAttempt(a attempt, cat *catalog.Catalog) error {
	read, err := a.read(cat)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", read.Code, err)
	case read.Outcome == Unclear:
		return fmt.Errorf("%s has the grade %q, which this catalog does not know", read.Code, clipped(read.Grade))
	case len(s.courses) == maxTranscriptRows:
		return errors.New("the student is past the limit of 5,000 courses")
	}
	s.courses = append(s.courses, read)
	return nil
}

// listedAttempts reads a cell such as "CS 101 (A); CS 102: F; MATH 120".
func listedAttempts(cell string, cat *catalog.Catalog) []attempt {
	if saysNothing(cell) {
		return nil
	}
	var attempts []attempt
	for _, item := range splitList(strings.ReplaceAll(cell, "|", ";")) {
		if _, ok := cat.Lookup(item); ok && strings.Count(item, " ") < 2 {
			attempts = append(attempts, attempt{code: item})
			continue
		}
		for _, words := range splitCourses(splitWords(item), cat) {
			term, words := cutTerm(words, cat.Settings)
			a := readCourseLine(words, cat).attempt
			if a.term = term; a.code == "" && a.title == "" {
				a = attempt{code: item}
			}
			attempts = append(attempts, a)
		}
	}
	return attempts
}

// finish has the request's own reader read the keys, so that a cell means what its JSON would.
func (s *studentRows) finish(h *header, cat *catalog.Catalog) Student {
	s.Undeclared = len(s.Request.Programs) == 0 && s.cells["goal"] == "" && (h.has(studentPrograms) || h.has("goal") || len(cat.Programs) > 0)
	markRepeats(s.courses, cat)
	s.Request.Completed = CompletedIn(s.courses)
	if s.Err != nil || len(s.cells) == 0 {
		return s.Student
	}
	keys := make(map[Field]json.RawMessage, len(s.cells))
	for field, cell := range s.cells {
		keys[field] = cellJSON(cell, requestCells[string(field)])
	}
	request, err := plan.ReadRequest(mustJSON(keys))
	if err != nil {
		s.Err = &Error{File: h.name(), Row: s.Row, Cause: err.Error()}
		return s.Student
	}
	request.ID, request.Programs, request.Completed = s.Request.ID, s.Request.Programs, s.Request.Completed
	s.Request = request
	return s.Student
}

func cellJSON(cell string, kind cellKind) json.RawMessage {
	if number, ok := readNumber(cell); ok && kind == numberCell {
		return json.RawMessage(strconv.FormatFloat(number, 'f', -1, 64))
	}
	switch {
	case kind >= listCell && strings.ContainsAny(cell[:1], "[{") && json.Valid([]byte(cell)):
		return json.RawMessage(cell)
	case kind == listCell:
		return mustJSON(splitList(cell))
	case kind == pairsCell:
		pairs := map[string]string{}
		for _, item := range splitList(cell) {
			key, value, _ := strings.Cut(strings.Replace(item, ":", "=", 1), "=")
			pairs[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
		return mustJSON(pairs)
	}
	return mustJSON(cell)
}

// mustJSON encodes types that cannot fail to.
func mustJSON[T string | []string | map[string]string | map[Field]json.RawMessage](value T) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}
