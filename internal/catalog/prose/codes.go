package prose

import (
	"cmp"
	"strconv"
	"strings"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// course reads a code at this place, given the vocabulary's phrase there, and returns where it ends.
func (l *lexer) course(at int, found *entry, length int) int {
	first := &l.atoms[at]
	isWord := found != nil && found.is != 0
	if row, end := l.listed(at); row != nil && end-at >= length && !l.counts(at, end) {
		// "a 100" and "is 200" are English, and so is "one" where a course is named One.
		if !isWord || end-at > length && isCapitalised(first.text) && found.is&(and|or) == 0 ||
			strings.HasPrefix(row.code, first.text) || end > at+1 && l.atoms[at+1].glued {
			return l.emitCourse(at, end, row.code)
		}
	}
	if l.says(at-1, "SAT", "ACT") {
		return at // "SAT Math 560" is a score
	}
	if end := l.numericCode(at); end > at {
		return end
	}
	if end := l.subjectsAndNumber(at, found, length); end > at {
		return end
	}
	if first.shape == digits {
		return l.bareNumber(at)
	}
	if end := l.sibling(at); end > at || isWord {
		return max(at, end)
	}
	last := at // the subject's last word
	if second := l.atom(at + 1); second.shape == letters && isUpper(first.text) && isUpper(second.text) && (second.hyphened || l.twoWords) && rolesAt(l.atoms, at+1) == 0 {
		last++
	}
	if end := l.serial(last + 1); end > last+1 && l.looksLikeCode(last, end) {
		return l.emitCourse(at, end, l.span(at, end))
	}
	return at
}

// numericCode reads a code such as 15-999 or 01:198:999, which the catalog lacks but has the like of.
// One without its first part takes that of its own row.
func (l *lexer) numericCode(at int) int {
	if len(l.outlines) == 0 || l.atoms[at].shape != digits {
		return at
	}
	const mostAtoms = 6
	if school, _, ok := strings.Cut(l.ownLead, ":"); ok && l.says(at+1, ":") && l.serial(at+2) == at+3 && l.atom(at+2).glued && !l.says(at+3, ":") {
		return l.emitCourse(at, at+3, school+":"+l.span(at, at+3))
	}
	for end := min(at+mostAtoms, len(l.atoms)); end > at+1; end-- {
		if l.outlines[outlineOf(l.span(at, end))] && l.endsWord(end) && rolesAt(l.atoms, end)&unit == 0 {
			return l.emitCourse(at, end, l.span(at, end))
		}
	}
	return at
}

// sibling reads a code that is cut short after another: the "B" of "MATH 20A, B", the "W12" of "COMS W11 or W12".
func (l *lexer) sibling(at int) int {
	word, before := l.atoms[at].text, l.out.skipBack(len(l.out), separator&^semicolon)-1
	if len(word) > 2 || !isUpper(word) || before == len(l.out)-1 || !l.out.at(before, course) {
		return at
	}
	lead, serial := splitCode(l.out[before].value)
	if end := l.serial(at + 1); end > at+1 {
		subject, _, infixed := strings.Cut(strings.TrimSpace(lead), " ")
		if infixed && l.atom(at+1).glued && (strings.HasSuffix(lead, " "+word) || l.find(subject, l.span(at, end)) != nil) {
			return l.emitCourse(at, end, subject+" "+l.span(at, end))
		}
		return at
	}
	if row := l.find(lead, serial[:countDigits(serial)], word); row != nil && serial != "" && (l.atom(at+1).shape != letters || rolesAt(l.atoms, at+1) != 0) {
		return l.emitCourse(at, at+1, row.code)
	}
	return at
}

// lettered lists the courses with this number and each of the letters, or nothing unless the catalog has them all.
func (l *lexer) lettered(lead, number, letters string) (parts []*rule.Rule) {
	for _, letter := range letters {
		row := l.find(lead, number, string(letter))
		if row == nil {
			return nil
		}
		parts = append(parts, rule.Course(row.code))
	}
	return parts
}

// letterRange reads the rest of a sequence such as "MATH 20A-C", "20A-B-C" or "20A-20B".
func (l *lexer) letterRange(at int) int {
	const alphabet = "ABCDEFGH"
	last := &l.out[len(l.out)-1]
	if !l.atom(at).hyphened {
		return at
	}
	lead, serial := splitCode(last.value)
	number, letter := serial[:countDigits(serial)], serial[countDigits(serial):]
	for len(letter) == 1 && l.atom(at).hyphened {
		next := at
		if l.atom(at).text == number {
			next++
		}
		from, to := strings.Index(alphabet, letter), strings.Index(alphabet, l.atom(next).text)
		if from < 0 || to <= from || len(l.atom(next).text) > 1 {
			break
		}
		for _, part := range alphabet[from+1 : to+1] {
			last.rule = rule.All(last.rule, rule.Course(lead+number+string(part)))
		}
		letter, last.end, at = l.atoms[next].text, l.atoms[next].end, next+1
	}
	return at
}

func (l *lexer) span(from, to int) string { return l.text[l.atoms[from].start:l.atoms[to-1].end] }

func (l *lexer) emitCourse(from, to int, codes ...string) int {
	var named *rule.Rule
	for _, code := range codes {
		if named == nil {
			named = rule.Course(code)
		} else {
			named = rule.Any(named, rule.Course(code))
		}
	}
	l.lead, _ = splitCode(codes[0])
	l.counting = 0
	return l.emit(from, to, token{is: course, rule: named, value: codes[0]})
}

// listed finds the longest code of the catalog that the text spells out here.
func (l *lexer) listed(at int) (row *listing, end int) {
	key := make([]byte, 0, 64)
	for next := at; next < len(l.atoms); next++ {
		a := &l.atoms[next]
		if a.text == "-" {
			continue
		}
		// "CS 1 a course" does not name CS 1A, nor "CS 1-2" CS 12.
		runsOn := len(key) > 0 && '0' <= key[len(key)-1] && key[len(key)-1] <= '9' && a.shape == digits
		if a.text == "\n" || row != nil && !a.glued && (runsOn || a.text == "a" && isUpper(row.code)) {
			break
		}
		key = appendKey(key, a.text)
		known, ok := l.listings[string(key)]
		if !ok {
			break
		}
		if known != nil && l.endsWord(next+1) {
			row, end = known, next+1
		}
	}
	return row, end
}

// endsWord reports whether a code can end before this atom. "CS101or" lacks only a space.
func (l *lexer) endsWord(at int) bool {
	a := l.atom(at)
	return !a.glued || a.shape == mark || a.shape == letters && (len(a.text) > 3 || l.says(at, "or", "and"))
}

// counts reports whether what could be a code is the number of "30 credits" or "2 of".
func (l *lexer) counts(from, to int) bool {
	return l.atoms[from].shape == digits && to == from+1 && !l.dotted && (rolesAt(l.atoms, to)&(unit|levelWord) != 0 ||
		len(l.atoms[from].text) <= 2 && (l.says(to, "of", "from", "years", "year", "yrs") || rolesAt(l.atoms, to)&courseWord != 0))
}

// serial is where a course number that starts here ends: "101", "101L", "1A03".
func (l *lexer) serial(at int) int {
	if l.atom(at).shape != digits || len(l.atom(at).text) > 6 {
		return at
	}
	end := at + 1
	for !l.endsWord(end) {
		if a := l.atom(end); len(a.text) > 1 && strings.Trim(a.text, "xX") == "" || a.text == "x" || l.says(end, "st", "nd", "rd", "th") || rolesAt(l.atoms, end)&(unit|topic) != 0 {
			return at
		}
		end++
	}
	if rolesAt(l.atoms, end)&levelWord != 0 && isRound(l.atoms[at].text) || l.atom(end).text == "%" {
		return at
	}
	return end
}

// subjectCode reads one of the catalog's subjects, which may be several words.
func (l *lexer) subjectCode(at int) (lead string, end int) {
	key := make([]byte, 0, 32)
	for next := at; next < min(at+5, len(l.atoms)); next++ {
		key = appendKey(key, l.atoms[next].text)
		if _, ok := l.listings[string(key)]; !ok && !l.dotted {
			break
		}
		if written := l.subjects[string(key)]; written != "" {
			lead, end = written, next+1
		}
	}
	return lead, end
}

// subjectsAndNumber reads "GEO 999", "Geology 101", "PHIL/PSYC 2120" and "CA (or FPA) 360".
func (l *lexer) subjectsAndNumber(at int, found *entry, length int) int {
	if l.dotted {
		return l.dottedCode(at)
	}
	lead, next := l.subjectCode(at)
	byName := lead == "" && found != nil && found.subjects != nil
	switch {
	case byName:
		lead, next = l.discipline(found), at+length
	case found != nil && found.is != 0 && (!isUpper(l.atoms[at].text) || found.is&(and|or) != 0):
		return at
	case lead == "" && l.says(at+1, "/") && isCapitalised(l.atoms[at].text):
		lead, next, byName = l.atoms[at].text+" ", at+1, !isUpper(l.atoms[at].text)
	}
	if lead == "" {
		return at
	}
	leads := append(make([]string, 0, 4), lead)
	for len(leads) < 8 {
		if l.says(next, "/") && l.atom(next+1).shape == letters {
			_, end := l.subjectCode(next + 1)
			leads, next = append(leads, l.leadOf(next+1)), max(end, next+2)
		} else if l.says(next, "(") && l.says(next+1, "or") && l.atom(next+2).shape == letters && l.says(next+3, ")") {
			leads, next = append(leads, l.leadOf(next+2)), next+4
		} else {
			break
		}
	}
	if l.says(next, ".", ":", "–", "*") && l.atom(next).glued &&
		(l.atom(next+1).glued || l.atom(next+1).shape == digits && l.find(lead, l.atom(next+1).text) != nil) {
		next++
	}
	end := l.serial(next)
	if end == next || l.counts(next, end) {
		return at
	}
	serial := l.span(next, end)
	var codes []string
	for _, lead := range leads {
		if row, last := l.withSerial(lead, next, end); row != nil {
			codes, end = append(codes, row.code), last
		}
	}
	// "Chemistry 12" is a school course.
	if codes == nil && (!l.fitsWidth(serial) && !isUpper(l.atoms[at].text) || byName || strings.Contains(serial, ".")) {
		return at
	}
	if codes == nil {
		codes = []string{lead + serial}
		if parts := l.lettered(lead, serial[:countDigits(serial)], serial[countDigits(serial):]); len(parts) > 1 {
			l.emitCourse(at, end, parts[0].Code)
			l.out[len(l.out)-1].rule = rule.All(parts...) // "MATH 20AB"
			return end
		}
	}
	return l.emitCourse(at, end, codes...)
}

func (l *lexer) leadOf(at int) string {
	if lead, end := l.subjectCode(at); end > at {
		return lead
	}
	return l.atoms[at].text + " "
}

// withSerial finds the course with this subject and the number in [from, to). Where a course runs in
// lettered parts, "Ph 1 b" names a part of "Ph 1 abc", and the end moves past the letters.
func (l *lexer) withSerial(lead string, from, to int) (row *listing, end int) {
	serial, parts := l.span(from, to), ""
	if word := l.atom(to).text; word != "" && strings.Contains("abc", word) && !isUpper(lead) || len(word) > 1 && strings.Contains("abc", word) {
		parts = word
	}
	if row = l.find(lead, serial, parts); row != nil {
		return row, to + min(len(parts), 1)
	}
	if row = l.withOtherZeros(lead, serial); row != nil {
		return row, to
	}
	if trimmed := strings.TrimRight(serial, "abc"); !isUpper(lead) || len(serial)-len(trimmed) > 1 {
		serial = trimmed
	}
	for _, whole := range [...]string{"", " abc", " ab", " bc", " a"} {
		if row = l.find(lead, serial, whole); row != nil && strings.HasSuffix(row.code, whole) {
			return row, to + min(len(parts), 1)
		}
	}
	return nil, to
}

// withOtherZeros finds MATH 20 under "MATH 020", and MATH 020 under "MATH 20".
func (l *lexer) withOtherZeros(lead, serial string) *listing {
	bare := strings.TrimLeft(serial, "0")
	return cmp.Or(l.find(lead, bare), l.find(lead, strings.Repeat("0", max(l.width-countDigits(bare), 0)), bare))
}

// dottedCode reads a code such as 6.431 or 21G.999 that the catalog lacks.
func (l *lexer) dottedCode(at int) int {
	end := at + 1
	for l.atom(end).glued && (l.atom(end).shape != mark || l.says(end, ".") && l.atom(end+1).glued && l.atom(end+1).shape != mark) {
		end++
	}
	lead, serial := splitCode(l.span(at, end))
	if len(serial) < 2 || !strings.HasSuffix(lead, ".") || l.subjects[rule.Key(lead[:len(lead)-1])] == "" {
		return at
	}
	return l.emitCourse(at, end, lead+serial)
}

func (l *lexer) fitsWidth(serial string) bool {
	width := countDigits(serial)
	return width == l.width || l.lowNumbers && width <= 3
}

// looksLikeCode reports whether a word and a number are a code of a subject that the catalog lacks.
func (l *lexer) looksLikeCode(from, to int) bool {
	word, serial := l.atoms[from].text, l.span(from+1, to)
	if len(word) < 2 || len(word) > 8 || !isCapitalised(word) || strings.Contains(serial, ".") || l.counts(from+1, to) {
		return false
	}
	if isUpper(word) {
		return l.fitsWidth(serial) || countDigits(serial) >= 3
	}
	return len(word) <= 4 && countDigits(serial) == l.width && l.width >= 3 && !l.says(from, "fall", "year", "room", "plan", "term")
}

// bareNumber reads a number that takes the subject named before it, or else that of its own row.
func (l *lexer) bareNumber(at int) int {
	end := l.serial(at)
	if end == at || l.counts(at, end) || l.counting == len(l.atoms[at].text) || l.says(end, "+") || l.dotted || strings.Contains(l.atoms[at].text, ".") {
		return at
	}
	serial := l.span(at, end)
	before := l.out.skipBack(len(l.out), filler) - 1
	if l.out.at(before, opening) {
		// The numbers in "Diplomas only (7001, 7002)" belong to the words before the bracket.
		if outer := l.out.skipBack(before, opening|filler) - 1; outer >= 0 && !l.out.at(outer, separator|stop|label|course|closing|grade|concurrent|enrol|number|choose) {
			before = outer
		}
	}
	listed := before < 0 || l.out.at(before, separator|opening|stop|label|grade|concurrent|including|example|number) ||
		l.out.at(before, enrol) && l.out.at(before-1, concurrent) || l.follows(preposition) && l.out.at(len(l.out)-2, afterwards)
	next := l.atom(end)
	alone := next.shape != letters || next.hyphened && isCapitalised(next.text) || rolesAt(l.atoms, end)&^(topic|level|orAbove|courseWord) != 0
	afterCourse := l.lead != "" && l.out.at(l.out.skipBack(len(l.out), separator|opening|closing|grade|filler|formerly|number)-1, course)
	if l.ownNumbers && l.follows(opening) {
		afterCourse = false // "[101 or ART 101], [102 or ART 102]"
	}
	if l.says(at-1, "(", "[") && l.factored == at-1 && at > 1 {
		listed, afterCourse = true, true
	}
	if len(l.atoms[at].text) < 3 && (!afterCourse || !alone) || rolesAt(l.atoms, end)&topic != 0 && !afterCourse {
		return at
	}
	named, last := l.withSerial(l.lead, at, end)
	own, ownEnd := l.withSerial(l.ownLead, at, end)
	switch {
	case !listed && (own == nil || l.out.at(before, recognised|subject) || isCapitalised(l.atom(at-1).text)):
		return at
	case named != nil && l.lead != "" && (afterCourse || own == nil):
		if own != nil && own != named && own.code != l.own && !l.follows(slash) && (l.ownNumbers || l.follows(comma)) {
			l.doubt(whichSubject, serial, named.code, own.code)
		}
		return l.emitCourse(at, last, named.code)
	case own != nil && afterCourse && !l.ownNumbers && (l.follows(or|slash) || l.subjects[rule.Key(l.lead)] == ""):
		l.doubt(whichSubject, serial, l.lead+serial, own.code)
		return l.emitCourse(at, end, l.lead+serial)
	case own != nil && l.ownLead != "":
		l.ownNumbers = true
		return l.emitCourse(at, ownEnd, own.code)
	case !l.fitsWidth(serial) || !alone:
		return at
	case afterCourse:
		return l.emitCourse(at, end, l.lead+serial)
	case l.ownLead != "":
		l.ownNumbers = true
		return l.emitCourse(at, end, l.ownLead+serial)
	}
	return at
}

const whichSubject = "The number %s could be %s or %s; it was read as the first."

// afterCourse reads what clings to the course just read: a range, a lab, a grade, a title.
func (l *lexer) afterCourse(at int) int {
	last := &l.out[len(l.out)-1]
	if last.rule.Kind != rule.KindCourse {
		return l.title(at, last.value)
	}
	code := last.value
	lead, serial := splitCode(code)
	if end := l.letterRange(at); end > at {
		return end
	}
	switch next := l.atom(at + 1); {
	case l.isCredits(at, code):
		at++
	case l.says(at, "/") && l.isCredits(at+1, code):
		at += 2
	case l.atom(at).hyphened && l.atom(at).shape == digits:
		at = l.courseRange(at, at)
	case l.says(at, "-", "–", "through", "thru", "to"):
		at = l.courseRange(at, at+1)
	case l.says(at, "/", "or", "and", "&") && next.shape == letters && len(next.text) <= 2 && isUpper(next.text) && l.atom(at+2).shape != digits && serial != "":
		other := l.find(lead, serial[:countDigits(serial)], next.text)
		if lab := cmp.Or(l.find(code, next.text), other); lab != nil && next.text == "L" && !l.says(at, "or") {
			last.rule, last.end, at = rule.All(last.rule, rule.Course(lab.code)), next.end, at+2
		}
	case l.says(at, "(", "[") && len(next.text) <= 2 && next.shape == letters:
		if value, end := l.gradeValue(at + 1); value != "" && l.says(end, ")", "]") {
			last.rule.MinGrade, last.end, at = value, l.atom(end).end, end+1
		}
	}
	return l.title(at, code)
}

// isCredits reports whether a number after a code is that course's size, as in "GEO 101 3.00".
func (l *lexer) isCredits(at int, code string) bool {
	if l.dotted || l.onPage || !strings.Contains(l.atom(at).text, ".") || rolesAt(l.atoms, at+1)&(orAbove|topic|unit) != 0 {
		return false
	}
	size, err := credit.Parse(l.atom(at).text)
	row := l.find(code)
	return err == nil && row != nil && row.credits == size
}

// courseRange reads the end of "CS 101-102", which is two courses, or of "CS 100-189", which is any in the range.
func (l *lexer) courseRange(at, second int) int {
	last := &l.out[len(l.out)-1]
	lead, serial := splitCode(last.value)
	if again, end := l.subjectCode(second); again == lead && lead != "" {
		second = end
	}
	end := l.serial(second)
	if end == second || l.counts(second, end) {
		return at
	}
	low, _ := strconv.Atoi(serial[:countDigits(serial)])
	high, _ := strconv.Atoi(l.atoms[second].text)
	if high <= low || serial == "" {
		return at
	}
	last.end = l.atoms[end-1].end
	if high-low <= 2 && second <= at+1 && !l.says(at, "through", "thru", "to") {
		last.rule = rule.All(last.rule, rule.Course(lead+l.span(second, end)))
		if middle := l.find(lead, strconv.Itoa(low+1)); high-low == 2 && middle != nil {
			last.rule = rule.All(last.rule, rule.Course(middle.code))
		}
		return end
	}
	last.is, last.rule = quantity, &rule.Rule{Kind: rule.KindCourses, Count: 1, Pool: rule.Pool{From: []string{lead + strconv.Itoa(low) + ".." + strconv.Itoa(high)}}}
	if !l.degree {
		l.doubt("%s was read as any one course in that range.", quote(l.text[last.start:last.end]))
	}
	return end
}
