package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"termwise/internal/catalog"
)

// origin is where the courses under a heading were earned.
type origin uint8

const (
	atHome origin = iota
	underWay
	elsewhere
	byExam
)

var (
	originHeadings = []struct {
		origin origin
		shape  *regexp.Regexp
	}{
		{atHome, regexp.MustCompile(`(?i)^\W*(?:institution(?:al)? credit|beginning of .*record|(?:under)?graduate (?:academic )?record|resident credit)`)},
		{underWay, regexp.MustCompile(`(?i)^\W*(?:(?:courses?|work|course\(s\)) )?(?:in[ -]progress|currently enrolled|current (?:courses|enrol+ment))\W*$`)},
		{byExam, regexp.MustCompile(`(?i)^\W*(?:(?:test|exam(?:ination)?|ap|ib) credits?|credits? by exam\w*|` +
			`advanced placement(?: credits?| exams?)?|international baccalaureate)\D*$`)},
		{elsewhere, regexp.MustCompile(`(?i)^\W*transfer(?:red)?(?: (?:credits?|courses?|work|coursework)\b|\W*$| from\b)`)},
	}
	institutionName = regexp.MustCompile(`(?i)\b(?:university|college|institute|polytechnic|univ|cc)\b`)
	afterFrom       = regexp.MustCompile(`(?i)(?:\bfrom\b|:| - )\s*(\S.*)$`)
	summaryLine     = regexp.MustCompile(`(?i)\b(?:gpa|wam|totals?|cumulative|standing|page \d)\b|^(?:current term|overall|attempt)`)
	examLine        = regexp.MustCompile(`^(?:AP|IB|CLEP|A[- ]Level)\b`)
	periodWord      = regexp.MustCompile(`(?i)\b(?:semester|quarter|term|session)\b:?`)
)

func headingOrigin(line string) (origin, bool) {
	for _, heading := range originHeadings {
		if heading.shape.MatchString(line) {
			return heading.origin, true
		}
	}
	return atHome, false
}

func isSectionHeading(line string) bool {
	_, ok := headingOrigin(line)
	return ok || strings.HasPrefix(folded(line), "term:")
}

// transcriptText reads line by line, remembering what the headings above have said.
type transcriptText struct {
	cat         *catalog.Catalog
	rows        []TranscriptRow
	stray       []TranscriptRow // lines that are neither headings nor plainly courses
	graded      bool            // some line has a grade or credits
	term        string
	origin      origin
	institution string
	sectionFrom int // the first row under the last heading
}

func readTranscriptText(file string, data []byte, cat *catalog.Catalog, encoding string) ([]TranscriptRow, error) {
	text, err := decode(file, data, encoding)
	if err != nil {
		return nil, err
	}
	t, number := &transcriptText{cat: cat}, 0
	for line := range strings.Lines(text) {
		if number++; number > 10*maxTranscriptRows || len(line) > maxTypedSize || len(t.rows)+len(t.stray) > maxTranscriptRows {
			return nil, tooLongTranscript(file, number)
		}
		if line = typedBullet.ReplaceAllString(tidy(line), ""); line != "" {
			t.readLine(number, line)
		}
	}
	// In a plain list every line is meant as a course. In a transcript the rest is names and addresses.
	if !t.graded && len(t.rows) > 0 {
		t.rows = append(t.rows, t.stray...)
		slices.SortStableFunc(t.rows, func(a, b TranscriptRow) int { return cmp.Compare(a.Row, b.Row) })
	}
	return t.rows, nil
}

func (t *transcriptText) readLine(number int, text string) {
	words := splitWords(text)
	term, rest := cutTerm(words, t.cat.Settings)
	line := readCourseLine(rest, t.cat)
	if !line.known && (line.code == "" || !line.hasResult()) && t.readHeading(text, term, rest) {
		return
	}
	if line.code == "" && summaryLine.MatchString(text) {
		return
	}
	pieces := splitCourses(rest, t.cat)
	if t.origin == elsewhere || len(pieces) == 1 {
		t.add(number, text, cmp.Or(term, t.term), line)
		return
	}
	for _, piece := range pieces {
		t.add(number, joinWords(piece), cmp.Or(term, t.term), readCourseLine(piece, t.cat))
	}
}

func (t *transcriptText) readHeading(text, term string, rest []word) bool {
	if origin, ok := headingOrigin(text); ok {
		t.origin, t.institution, t.sectionFrom, t.term = origin, "", len(t.rows), term
		if from := afterFrom.FindStringSubmatch(text); from != nil && origin == elsewhere {
			t.institution = strings.Trim(from[1], " -=*:")
		}
		return true
	}
	others := strings.Trim(joinWords(rest), " -=*:")
	switch {
	case t.origin == elsewhere && institutionName.MatchString(text) && !strings.ContainsAny(others, "0123456789"):
		t.institution, t.sectionFrom, t.term = others, len(t.rows), term
	case term == "" || summaryLine.MatchString(text):
		return false
	case t.origin >= elsewhere && len(t.rows) > t.sectionFrom && others == "":
		t.origin, t.term = atHome, term
	default:
		t.term = term
	}
	return true
}

func (t *transcriptText) add(number int, text, term string, line courseLine) {
	a := line.attempt
	a.term = term
	_, outcome := readGrade(a.grade, t.cat.Settings.Grades)
	exam := t.origin == byExam || !line.known && examLine.MatchString(text)
	switch {
	case exam && !line.known:
		a.institution, a.countsAs = "Exam credit", line.other
		if a.grade, a.mark = "", ""; line.code == "" && !strings.ContainsAny(a.credits, ".,") {
			a.credits = "" // a bare number is the exam's score
		}
		fallthrough
	case exam:
		a.status = "exam"
	case t.origin == underWay:
		a.status = "in progress"
	case t.origin == elsewhere && (line.other != "" || !line.known || outcome != Transferred):
		// Only a transfer grade shows that the registrar has put the course under one of our codes.
		a.institution, a.countsAs = cmp.Or(t.institution, "Another institution"), line.other
	}
	read, _ := a.read(t.cat)
	read.Row, read.Text = number, oneLine(text)
	namesExam := exam && (a.credits != "" || a.countsAs != "" || examLine.MatchString(text))
	if line.code == "" && !namesExam && (a.grade == "" || a.credits == "") {
		read = TranscriptRow{Row: number, Text: read.Text, Outcome: Passed}
		read.Code = plainCode(text)
		t.stray = append(t.stray, read)
		return
	}
	t.graded = t.graded || line.hasResult()
	t.rows = append(t.rows, read)
}

// cutTerm finds a term at either end of a line: "Fall 2026", "Term: 2026 Fall Semester".
func cutTerm(words []word, settings catalog.Settings) (term string, rest []word) {
	for size := min(4, len(words)); size >= 2; size-- {
		for _, from := range []int{0, len(words) - size} {
			text := strings.Trim(joinWords(words[from:from+size]), " -=*:()")
			if !yearShape.MatchString(text) {
				continue
			}
			for _, name := range []string{text, periodWord.ReplaceAllString(text, "")} {
				if found, err := settings.ParseTerm(name); err == nil {
					return settings.TermName(found), slices.Concat(words[:from], words[from+size:])
				}
			}
		}
	}
	return "", words
}
