package sheet

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// maxTranscriptRows is far more than any student has.
const maxTranscriptRows = 5000

// TranscriptRow is one course of a transcript, as it was understood.
type TranscriptRow struct {
	Row   int
	Text  string // as it stood in the transcript
	Title string
	plan.Completed
	Outcome Outcome
	// Matched reports whether it is, or counts as, a course of the catalog.
	Matched bool
	// Suggestion is a course of the catalog that a row without a match may count as.
	Suggestion string
	// Note is a sentence for the student, where the row needs one.
	Note string
}

// CompletedIn lists the rows for a request. Failures stay, since they earn nothing; unclear rows
// and passes that a later one replaced do not, but for those that could hold a course's best grade.
func CompletedIn(rows []TranscriptRow) []plan.Completed {
	var completed []plan.Completed
	for _, r := range rows {
		if r.Outcome != Unclear && (r.Outcome != Repeated || r.Matched) {
			completed = append(completed, r.Completed)
		}
	}
	return completed
}

// ReadTranscript reads completed courses from a table, or from the text of a transcript as pasted.
// Of the options it uses the encoding.
func ReadTranscript(name string, r io.Reader, cat *catalog.Catalog, options Options) ([]TranscriptRow, error) {
	data, err := readBytes(name, r)
	if err != nil {
		return nil, err
	}
	tables, err := tablesOf(name, data, options.Encoding)
	if err != nil {
		return nil, err
	}
	var rows []TranscriptRow
	if h := transcriptHeader(tables); h != nil {
		rows, err = readTranscriptTable(h, cat)
	} else if isWorkbook(data) {
		err = &Error{File: name, Cause: `no sheet has a column of courses: name one "code", and another "grade"`}
	} else {
		rows, err = readTranscriptText(name, data, cat, options.Encoding)
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, &Error{File: name, Cause: `no course was found: give one a line, as in "CS 101 Programming 4.0 A-"`}
	}
	markUngraded(rows, cat.Settings)
	markRepeats(rows, cat)
	explain(rows, cat)
	return rows, nil
}

func tooLongTranscript(file string, number int) error {
	return &Error{File: file, Row: number, Cause: "the transcript is past the limit of 5,000 rows"}
}

// attempt is what a transcript says of one course, still as text.
type attempt struct {
	code, title, term     string
	grade, mark, status   string
	credits, earned       string
	institution, countsAs string
}

// read gives an attempt its meaning. The error is about its credits, without which the row is still of use.
func (a attempt) read(cat *catalog.Catalog) (TranscriptRow, error) {
	r := TranscriptRow{Title: a.title}
	r.Completed = plan.Completed{Code: plainCode(cmp.Or(a.code, a.title)), Term: a.term, Institution: a.institution}
	if !saysNothing(a.countsAs) {
		r.CountsAs = plainCode(a.countsAs)
	}
	credits, given, err := readCredits(cmp.Or(a.credits, a.earned))
	earned, earnedGiven, _ := readCredits(a.earned)
	r.Grade, r.Outcome = a.result(cat.Settings.Grades, earnedGiven && earned.Min == 0 && credits.Min > 0)
	if given && err == nil {
		r.Credits = new(cmp.Or(earned.Min, credits.Min))
	}
	ours := &r.Code
	if r.CountsAs != "" {
		ours = &r.CountsAs
	}
	if id, ok := cat.Lookup(*ours); ok && (r.Institution == "" || r.CountsAs != "") {
		course := cat.Course(id)
		*ours, r.Matched, r.Title = course.Code, true, cmp.Or(r.Title, course.Title)
		// A course that runs for several terms is listed with a share of its credits in each.
		if r.Credits != nil && (course.Credits == credit.Exactly(*r.Credits) || course.Length > 1 || *r.Credits == 0 && !r.Outcome.Counts()) {
			r.Credits = nil
		}
	}
	return r, err
}

// result weighs the grade, the mark and the status. Any of them can say that nothing was earned.
func (a attempt) result(scale catalog.Grades, earnedNothing bool) (string, Outcome) {
	grade, outcome := readGrade(a.grade, scale)
	if mark, byMark := readGrade(a.mark, scale); mark != "" && byMark != Unclear && outcome.Counts() && !slices.Contains(scale.Ranked, grade) {
		grade, outcome = mark, byMark
	}
	if _, status := readGrade(a.status, scale); status != Unclear && status != Passed && outcome.Counts() {
		if outcome = status; !status.Counts() {
			grade = gradeFor(status, scale)
		}
	}
	_, isNumber := readNumber(grade)
	switch {
	case outcome != Passed || !earnedNothing:
	case isNumber: // the pass mark may not be set, but the credits tell
		return gradeFor(Failed, scale), Failed
	case grade == "":
		return "", InProgress
	}
	return grade, outcome
}

// markUngraded doubts a course that seems to be in progress, where a later term has its grades already.
func markUngraded(rows []TranscriptRow, settings catalog.Settings) {
	var lastGraded catalog.Term
	for _, r := range rows {
		if term, err := settings.ParseTerm(r.Term); err == nil && r.Grade != "" && r.Outcome != Withdrawn && term.Compare(lastGraded) > 0 {
			lastGraded = term
		}
	}
	for i := range rows {
		r := &rows[i]
		if term, err := settings.ParseTerm(r.Term); err == nil && r.Outcome == InProgress && term.Compare(lastGraded) < 0 {
			r.Outcome, r.Note = Unclear, "Its term is over and it has no grade, so it is not counted."
		}
	}
}

// markRepeats marks the earlier passes of a course that was passed more often than it earns credit.
func markRepeats(rows []TranscriptRow, cat *catalog.Catalog) {
	type course struct{ institution, code, title string }
	passes := map[course]int{}
	for i := range slices.Backward(rows) {
		r := &rows[i]
		key, times := course{r.Institution, r.Code, r.Title}, 1
		if id, ok := cat.Lookup(cmp.Or(r.CountsAs, r.Code)); ok && r.Matched {
			key, times = course{code: cat.Course(cat.Twins(id)[0]).Code}, max(cat.Course(id).Repeat, 1)*max(cat.Course(id).Length, 1)
		} else if r.Outcome == Transferred || isPlaceholder(r.Code) {
			continue
		}
		if !r.Outcome.Counts() {
			continue
		}
		if passes[key]++; passes[key] > times {
			r.Outcome = Repeated
		}
	}
}

// isPlaceholder reports whether a code, such as "HIST 1XX", stands for any number of courses.
func isPlaceholder(code string) bool {
	key := rule.Key(code)
	return strings.Contains(key, "XX") || strings.Contains(key, "ELEC") || strings.Contains(key, "*")
}

func explain(rows []TranscriptRow, cat *catalog.Catalog) {
	var titles map[string]string
	for i := range rows {
		r := &rows[i]
		if !r.Matched {
			if titles == nil {
				titles = codesByTitle(cat)
			}
			r.Suggestion = titles[rule.Key(cmp.Or(r.Title, r.Code))]
			if id, ok := cat.Lookup(r.Code); ok && r.Suggestion == "" {
				r.Suggestion = cat.Course(id).Code
			}
		}
		r.Note = cmp.Or(r.Note, r.usualNote())
	}
}

func (r *TranscriptRow) usualNote() string {
	switch {
	case r.Outcome == Unclear:
		return fmt.Sprintf("The grade %q is not one that this catalog knows, so the course is not counted.", clipped(r.Grade))
	case r.Outcome == Repeated:
		return "You took it again, and it earns its credit once."
	case !r.Outcome.Counts():
		return "It earns no credit."
	case r.Matched:
		return ""
	case r.Credits == nil:
		return "It matches no course here and has no credits, so it adds nothing until you say what it counts as."
	case r.Institution != "":
		return "It is from elsewhere, so it counts toward totals only, unless you say what it counts as."
	}
	return "The catalog has no such course, so it counts toward totals, and where any course of its subject or level will do."
}

// codesByTitle gives "" for a title that several courses have.
func codesByTitle(cat *catalog.Catalog) map[string]string {
	codes := make(map[string]string, len(cat.Courses))
	for i := range cat.Courses {
		key := rule.Key(cat.Courses[i].Title)
		if _, taken := codes[key]; taken || key == "" {
			codes[key] = ""
		} else {
			codes[key] = cat.Courses[i].Code
		}
	}
	return codes
}
