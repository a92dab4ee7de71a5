package sheet

import (
	"regexp"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// word is a piece of a line between spaces or separators.
type word struct {
	text string
	// opens marks the first word of a column: one after a tab, a wide gap or a separator.
	opens bool
	// listed marks a word after a comma or a semicolon.
	listed bool
}

var (
	wordShape    = regexp.MustCompile(`\b\d{1,2},\d{1,3}(?:\s|$)|[^\s,;|"=:]+`)
	foreignCode  = regexp.MustCompile(`^(\p{L}[\p{L}&]{1,7})[ _-]?(?:\d[\dX*]{1,4}[A-Za-z]{0,2}|\d[A-Z]?|X{3,4}|ELEC)$`)
	markShape    = regexp.MustCompile(`^(?:3[1-9]|[4-9]\d|100|\d+%)$`)
	gradePoint   = regexp.MustCompile(`^[0-3]\.[1-46-9]$`) // credits come in halves
	oddGrade     = regexp.MustCompile(`^[A-Z]{1,3}[+-]?$`)
	trailerWords = names("r repeat repeated excluded included credits credit cr hours hrs units grade - – → -> as counts ug")
)

func splitWords(line string) []word {
	var words []word
	end := 0
	for _, at := range wordShape.FindAllStringIndex(line, -1) {
		gap, text := line[end:at[0]], strings.TrimSpace(line[at[0]:at[1]])
		words = append(words, word{text, gap != " ", strings.ContainsAny(gap, ",;")})
		end = at[0] + len(text)
	}
	return words
}

func joinWords(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

// maxCodeWords is the most words in a code, which may be a whole name.
const maxCodeWords = 8

// leadingCode counts the words of a code at the start, and reports whether the catalog has it.
func leadingCode(words []word, cat *catalog.Catalog) (size int, known bool) {
	for size = min(maxCodeWords, len(words)); size > 0; size-- {
		// "CS 101 A" is CS 101 with a grade, even where there is a CS 101A, unless the code is spelt so.
		text := joinWords(words[:size])
		if id, ok := cat.Lookup(text); ok && (size < 3 || len(words[size-1].text) > 2 || strings.EqualFold(cat.Course(id).Code, text)) {
			return size, true
		}
	}
	for size = min(2, len(words)); size > 0; size-- {
		code := foreignCode.FindStringSubmatch(joinWords(words[:size]))
		if code != nil && code[1] == strings.ToUpper(code[1]) && !summaryLine.MatchString(code[1]) {
			return size, false
		}
	}
	return 0, false
}

// splitCourses splits a list such as "CS 101 (A), CS 102, MATH 120: B+" before each code.
func splitCourses(words []word, cat *catalog.Catalog) [][]word {
	var pieces [][]word
	start := 0
	for i := 1; i < len(words); i++ {
		if !words[i].listed {
			continue
		}
		if size, _ := leadingCode(words[i:], cat); size > 0 {
			pieces, start = append(pieces, words[start:i]), i
		}
	}
	return append(pieces, words[start:])
}

// courseLine is a line taken as a code, a title and then results.
type courseLine struct {
	attempt
	known bool   // the catalog has the code
	other string // a later code on the line, which the catalog has
}

func (l courseLine) hasResult() bool { return l.grade != "" || l.mark != "" || l.credits != "" }

func readCourseLine(words []word, cat *catalog.Catalog) courseLine {
	var line courseLine
	size, known := leadingCode(words, cat)
	line.code, line.known, words = joinWords(words[:size]), known, words[size:]
	for i := range words {
		if size, known := leadingCode(words[i:], cat); known && strings.ContainsAny(joinWords(words[i:i+size]), "0123456789") {
			line.other = joinWords(words[i : i+size])
			if resultsBegin(words[:i], 0, cat.Settings.Grades) < i && slices.ContainsFunc(words[:i], isDecimal) {
				words = words[:i]
			} else {
				words = slices.Concat(words[:i], words[i+size:])
			}
			break
		}
	}
	if n := len(words); n >= 2 && gradeWords[strings.ToUpper(words[n-2].text+words[n-1].text)] == InProgress {
		line.status, words = "in progress", words[:n-2]
	}
	titleSize := 0
	if id, ok := cat.Lookup(line.code); ok {
		titleSize = leadingTitle(words, cat.Course(id).Title)
	}
	begin := resultsBegin(words, titleSize, cat.Settings.Grades)
	line.title = strings.Trim(joinWords(words[:begin]), " -–")
	line.readResults(words[begin:], cat.Settings.Grades)
	if line.known && line.grade == "" && line.mark == "" && gradePoint.MatchString(line.credits) {
		if id, _ := cat.Lookup(line.code); cat.Course(id).Credits.String() != line.credits {
			line.grade, line.credits = line.credits, ""
		}
	}
	return line
}

// leadingTitle counts the words of a title that the line starts with.
func leadingTitle(words []word, title string) int {
	key, said := rule.Key(title), ""
	for i := 0; i < len(words) && len(said) < len(key); i++ {
		if said += rule.Key(words[i].text); said == key {
			return i + 1
		}
	}
	return 0
}

func (w word) bare() string { return strings.Trim(w.text, "()[]*#") }

func isNumber(w word) bool {
	_, ok := readNumber(strings.TrimSuffix(w.bare(), "%"))
	return ok
}

func isDecimal(w word) bool { return isNumber(w) && strings.ContainsAny(w.text, ".,") }

// isGrade leaves out words of a title, such as "a" or "Audit", by their letter case and place.
func isGrade(w word, scale catalog.Grades) bool {
	grade, outcome := readGrade(w.text, scale)
	return !isNumber(w) && outcome != Unclear && (grade != "" || outcome == InProgress) &&
		(w.opens || w.text == strings.ToUpper(w.text) || w.text != w.bare() || strings.HasSuffix(w.text, "ed") || outcome == Withdrawn && len(w.text) > 4)
}

// resultsBegin finds where the title ends and the numbers and grades start.
func resultsBegin(words []word, titleSize int, scale catalog.Grades) int {
	begin := len(words)
	for begin > titleSize {
		w := words[begin-1]
		afterNumber := begin >= 2 && isDecimal(words[begin-2]) || w.opens && begin == len(words) || begin == titleSize+1 && titleSize > 0
		_, outcome := readGrade(w.text, scale)
		gradeByPlace := afterNumber && oddGrade.MatchString(w.text) || len(words) == titleSize+1 && outcome != Unclear
		if !isNumber(w) && !isGrade(w, scale) && !gradeByPlace && !slices.Contains(trailerWords, keyword(w.bare())) {
			break
		}
		begin--
	}
	if begin == titleSize || begin == len(words) {
		return begin
	}
	// In a line of columns the title keeps its last words: the "C" of "Programming in C".
	if opening := slices.IndexFunc(words[begin:], func(w word) bool { return w.opens }); opening >= 0 && !slices.ContainsFunc(words[begin:begin+opening], isDecimal) {
		return begin + opening
	}
	if words[begin].text == "I" || strings.EqualFold(words[begin-1].text, "in") {
		return begin + 1
	}
	return begin
}

// readResults takes the layouts "3.00 3.00 A 12.00", "A 3.000 12.00 E" and "6.00 6.00 85 HD".
func (l *courseLine) readResults(words []word, scale catalog.Grades) {
	var numbers []string
	gradeAt := -1 // how many numbers stand before the grade
	for i, w := range words {
		switch {
		case markShape.MatchString(w.bare()) && l.mark == "" && gradeAt < 0:
			l.mark = w.bare()
		case isNumber(w):
			if isDecimal(w) || !slices.ContainsFunc(words[i:], isDecimal) || len(numbers) > 0 {
				numbers = append(numbers, w.bare())
			}
		case slices.Contains(trailerWords, keyword(w.bare())) && w.text != "CR":
		case gradeAt < 0, gradeAt == len(numbers) && isGrade(w, scale) && len(numbers) == 0,
			gradeAt == 0 && len(numbers) > 0 && w.text != "E" && w.text != "I":
			// A later grade shows that the first was the end of the title. "E" and "I" there mark a repeat.
			l.grade, gradeAt = w.bare(), len(numbers)
		}
	}
	if len(numbers) > 0 {
		l.credits = strings.Replace(numbers[0], ",", ".", 1)
	}
	if l.grade == "" && l.mark == "" {
		l.grade = gradePointIn(numbers)
	}
	if len(numbers) > 1 && (gradeAt < 0 || gradeAt > 1) {
		if second, _ := readNumber(numbers[1]); second == 0 {
			l.earned = "0"
		}
	}
}

// gradePointIn finds a grade on the four-point scale after the credits, attempted and earned,
// and before the points, as in "5.0 3.7", "4.0 4.0 2.7" and "3.0 2.0 6.0".
func gradePointIn(numbers []string) string {
	const highest = 4.33
	values := make([]float64, len(numbers))
	for i, number := range numbers {
		values[i], _ = readNumber(number)
	}
	at := 1
	if len(values) > 1 && values[1] == values[0] {
		at++
	}
	if at >= len(values) || values[at] == 0 || values[at] > highest {
		return ""
	}
	return strings.Replace(numbers[at], ",", ".", 1)
}
