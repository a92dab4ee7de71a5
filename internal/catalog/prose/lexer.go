package prose

import (
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog/rule"
)

// lexer turns atoms into tokens. It decides which words are courses, subjects, grades and levels.
type lexer struct {
	*passage
	atoms []atom
	out   tokens
	// lead is how the subject last named is written, for the bare numbers after it.
	lead string
	// counting is the width of a number that was no course: the next in "program 4053 or 4054" is none either.
	counting int
	// ownNumbers is set once a bare number has been one of the row's own subject.
	ownNumbers bool
	// itemised is set after "the following", whose lines are one list.
	itemised bool
	// factored is the place of the bracket in "MATH (101 or 102)", whose numbers take the subject before it.
	factored int
	// items is how many of "1.", "2." have come.
	items int
}

func (p *passage) lex() tokens {
	p.atoms = scan(p.atoms[:0], p.text)
	l := lexer{passage: p, atoms: p.atoms, out: p.flat[:0]}
	for at := 0; at < len(l.atoms); {
		at = l.next(at)
	}
	p.flat = l.out
	return l.out
}

// emit adds a token for the atoms in [from, to), and returns to.
func (l *lexer) emit(from, to int, t token) int {
	t.start, t.end = l.atoms[from].start, l.atoms[to-1].end
	l.out = append(l.out, t)
	return to
}

// atom is the atom at a place, or an empty one outside the text.
func (l *lexer) atom(at int) *atom {
	if at < 0 || at >= len(l.atoms) {
		return &noAtom
	}
	return &l.atoms[at]
}

var noAtom atom

func (l *lexer) says(at int, words ...string) bool {
	text := l.atom(at).text
	for _, word := range words {
		if len(word) == len(text) && strings.EqualFold(word, text) {
			return true
		}
	}
	return false
}

func (l *lexer) follows(roles role) bool { return l.out.at(len(l.out)-1, roles) }

func (l *lexer) next(at int) int {
	found, length := lookUp(l.atoms[at:])
	if l.atoms[at].shape == mark {
		if end := l.grade(at); end > at {
			return end
		}
		return l.mark(at, found, length)
	}
	if is := l.shortLabel(at); is != 0 {
		return l.emit(at, at+1, token{is: is})
	}
	if end := l.itemMark(at); end > at {
		return end
	}
	if end := l.level(at); end > at {
		return end
	}
	if end := l.grade(at); end > at {
		return end
	}
	if end := l.course(at, found, length); end > at {
		return l.afterCourse(end)
	}
	if l.atoms[at].shape == digits && found == nil {
		if !l.follows(formerly) {
			l.counting = len(l.atoms[at].text)
		}
		end := at + 1
		if l.atom(end).hyphened && l.atom(end).shape == digits && len(l.atom(end).text) >= len(l.atoms[at].text) && !l.degree && rolesAt(l.atoms, end+1)&levelWord == 0 {
			end++ // a range asks for its low end
		}
		return l.emit(at, end, token{is: number, value: l.atoms[at].text})
	}
	if lead, end := l.subject(at, found, length); end > at {
		if l.says(end, "(", "[") && l.serial(end+1) > end+1 && l.find(lead, l.span(end+1, l.serial(end+1))) != nil {
			l.lead, l.factored, l.ownNumbers = lead, end, false
			return end
		}
		return l.emit(at, end, token{is: subject, value: lead})
	}
	if found == nil {
		return l.emit(at, at+1, token{})
	}
	if found.is&(label|unit|courseWord|including) != 0 {
		l.counting = 0
	}
	l.itemised = l.itemised && found.is&(prerequisite|corequisite|excluded|advice) == 0 || found.phrase == "following"
	return l.emit(at, at+length, token{is: found.is, value: found.phrase})
}

// shortLabel reads a word that is a label only before a colon: the "C" of "C: GEO 101", and
// the "Restriction" that, with a course after it, means an exclusion.
func (l *lexer) shortLabel(at int) role {
	if l.atoms[at].text == "Required" && l.says(at+1, ":") && l.follows(course) {
		return prerequisite
	}
	if l.atom(at+1).text != ":" || l.byName {
		return 0
	}
	if l.follows(course|closing|grade) && l.says(at, "restriction", "restrictions", "note", "notes") {
		l.out = append(l.out, token{is: stop, start: l.atoms[at].start, end: l.atoms[at].start})
	}
	if len(l.out) > 0 && !l.follows(stop|semicolon) {
		return 0
	}
	if row, _ := l.listed(at + 2); row != nil && l.says(at, "restriction", "restrictions") {
		l.doubt("The courses after %s were read as ones that cannot also be taken.", quote(l.atoms[at].text))
		return excluded
	}
	return initials[l.atoms[at].text]
}

// itemMark reads the "2." or "b." that opens an item of a list, and the "Option 2:" that opens another way.
func (l *lexer) itemMark(at int) int {
	text := l.atoms[at].text
	if l.degree || l.byName {
		return at
	}
	if l.says(at, "option", "set", "path", "alternative") && len(l.atom(at+1).text) == 1 && l.says(at+2, ":", "-", "–", ")") {
		if l.says(at+1, "1", "a") {
			return l.emit(at, at+3, token{is: filler})
		}
		return l.emit(at, at+3, token{is: or | semicolon})
	}
	if len(text) != 1 || int(text[0]) != '1'+l.items && int(text[0]) != 'a'+l.items || !l.says(at+1, ".") || l.atom(at+2).glued || l.atom(at+2).text == "" ||
		l.items == 0 && len(l.out) > 0 && !l.follows(label|colon|stop|opener) {
		return at
	}
	l.items++
	return l.emit(at, at+2, token{is: filler, value: listMarker})
}

// headsLines reports whether the lines after this one are the items of "one of" or "all of the following".
func (l *lexer) headsLines() bool {
	last := l.out.skipBack(len(l.out), colon) - 1
	return last >= 0 && (l.out[last:].says("following", "following requirements") || l.out.at(last, choose|all) ||
		l.out[last:].says("of", "from") && l.out.at(last-1, number|courseWord|unit))
}

func (l *lexer) mark(at int, found *entry, length int) int {
	text := l.atoms[at].text
	if closer, ok := quoteMarks[text]; ok {
		if n := slices.IndexFunc(l.atoms[at+1:], func(a atom) bool { return a.text == closer }); n > 0 {
			if rolesAt(l.atoms, at+1)&corequisite == 0 {
				return l.quotation(at, at+n+2)
			}
			l.atoms[at+n+1].text = ")" // a quoted corequisite is read like any other
			return l.emit(at, at+1, token{is: opening})
		}
	}
	switch {
	case strings.Contains(footnotes, text) && l.follows(course):
		l.starred = append(l.starred, l.out[len(l.out)-1:].leaves()...)
		return at + 1
	case text == "|":
		return l.emit(at, at+1, token{is: or})
	case found == nil:
		return l.emit(at, at+1, token{})
	case text == "\n" && l.headsLines() && !l.onPage:
		l.itemised = true
		return l.emit(at, at+1, token{is: colon | filler, value: ":"})
	case found.is == stop && !l.endsSentence(at):
		return at + 1
	case text == "\n" && l.itemised:
		return l.emit(at, at+1, token{is: semicolon})
	case text == "+" && l.atoms[at].glued && !l.follows(course|closing):
		return l.emit(at, at+1, token{is: orAbove})
	case found.is&(stop|semicolon) != 0:
		l.counting, l.itemised = 0, l.itemised && found.is != stop
	}
	return l.emit(at, at+length, token{is: found.is, value: found.phrase})
}

const footnotes = "*†‡¹²³"

var quoteMarks = map[string]string{`"`: `"`, "''": "''", "“": "”", "`": "`"}

func (l *lexer) quotation(from, to int) int {
	inside := l.text[l.atoms[from].end:l.atoms[to-1].start]
	if l.find(inside) != nil || l.atoms[from].text == "`" && rule.Key(inside) != "" {
		return l.emit(from, to, token{is: course, rule: rule.Course(inside)})
	}
	return l.emit(from, to, token{is: quoted, value: inside})
}

// endsSentence tells a full stop from an abbreviation's, and a new line from a wrapped one.
func (l *lexer) endsSentence(at int) bool {
	before, after := l.atom(at-1), l.atom(at+1)
	runsOn := after.shape == letters && !isCapitalised(after.text)
	if l.atoms[at].text == "\n" {
		return (!runsOn || l.itemised) && !l.follows(separator|colon|opening|preposition|label|opener) &&
			rolesAt(l.atoms, at+1)&(separator|opening|closing) == 0
	}
	if l.follows(course | grade | closing) {
		return after.text != ","
	}
	if l.follows(prerequisite|corequisite) && (len(l.out) == 1 || l.out.at(len(l.out)-2, stop|semicolon)) {
		return false // "Coreq. GEO 101"
	}
	initial := before.shape == letters && len(before.text) == 1
	return !initial && after.text != "," && (!runsOn || before.shape == digits)
}

// level reads "200-level", "level 2", "2xxx" and "300+ level". Its value is a pattern such as "2xx".
func (l *lexer) level(at int) int {
	first, second := l.atom(at), l.atom(at+1)
	switch {
	case first.shape == digits && second.glued && strings.Trim(second.text, "xX*") == "" && len(first.text+second.text) >= 3 &&
		(len(second.text) > 1 || len(first.text)+1 == l.width):
		return l.emit(at, at+2, token{is: level, value: first.text + strings.Repeat("x", len(second.text))})
	case first.shape == digits && len(first.text) < l.width && strings.HasPrefix(l.text[first.end:], "**"):
		stars := len(l.text[first.end:]) - len(strings.TrimLeft(l.text[first.end:], "*"))
		return l.emit(at, at+1+stars, token{is: level, value: first.text + strings.Repeat("x", stars)})
	case first.shape == digits && isRound(first.text):
		next := at + 1
		for next < at+12 && (l.says(next, "-", "+", "or", "and", ",", "/") || l.atom(next).shape == digits && isRound(l.atom(next).text)) {
			next++
		}
		if rolesAt(l.atoms, next)&levelWord == 0 {
			return at
		}
		if second.text == "-" {
			return l.emit(at, at+2, token{is: level, value: l.levelPattern(first.text)})
		}
		return l.emit(at, at+1, token{is: level, value: l.levelPattern(first.text)})
	case l.says(at, "numbered") && second.shape == digits && isRound(second.text) && rolesAt(l.atoms, at+2)&orAbove != 0:
		return l.emit(at, at+2, token{is: level, value: l.levelPattern(second.text)})
	case l.says(at, "stage", "level") && slices.Contains(romans, second.text):
		return l.emit(at, at+2, token{is: level, value: l.levelPattern(strconv.Itoa(1 + slices.Index(romans, second.text)))})
	case second.shape == digits && (len(second.text) == 1 || isRound(second.text)) && l.says(at, "level", "lv", "lvl", "stage"):
		return l.emit(at, at+2, token{is: level, value: l.levelPattern(second.text)})
	}
	return at
}

var romans = []string{"I", "II", "III", "IV"}

func isRound(digits string) bool { return len(digits) >= 3 && strings.Trim(digits[1:], "0") == "" }

func (l *lexer) levelPattern(digits string) string {
	return digits[:1] + strings.Repeat("x", max(l.width, 3)-1)
}

// grade reads "a minimum grade of C-", "B or better" and "a mark of at least 70".
func (l *lexer) grade(at int) int {
	next, named, bounded := at, false, false
	for ; next < at+10; next++ {
		if l.says(next, "grade", "grades", "mark", "marks") || l.says(next, "score") && l.says(next+3, "%") && !l.follows(topic) {
			named = true
		} else if named && l.says(next, "no", "not") && l.says(next+1, "less", "lower") && l.says(next+2, "than") {
			bounded, next = true, next+2
		} else if l.says(next, "minimum", "min", "least", "≥") || l.says(next, ">") && l.says(next+1, "=") || bounded && l.says(next, "=") || named && l.says(next, "of", ":") {
			bounded = true
		} else if !l.says(next, "at", "final", "letter") && (next == at || !l.says(next, "of", ".") && l.atom(next).text != "a" && l.atom(next).text != "an") {
			break
		}
	}
	value, end := l.gradeValue(next)
	if value == "" {
		return at
	}
	percent := l.atom(end-1).text == "%"
	if l.says(end, "(") && strings.Contains(l.atom(end+1).text, ".") && l.says(end+2, ")") {
		end += 3 // "C (2.0)"
	}
	for next := end + 1; named && l.says(end, ",", "or"); next = end + 1 { // "A, B, or C"
		if l.says(next, "or") {
			next++
		}
		lower, after := l.gradeValue(next)
		if lower == "" || lower[0] != value[0]+1 || l.atom(next).shape != letters || l.atom(after).shape == digits {
			break
		}
		value, end = lower, after
	}
	if named && l.says(end, "or", "/") && l.says(end+1, "S", "P", "CR") && l.atom(end+2).shape != digits {
		end += 2 // a pass with no rank meets any minimum
	}
	if l.says(end, "grade", "standing") && !named && !l.says(end+1, "point", "of", "no", "not") && l.atom(next).shape == letters {
		named, end = true, end+1
	}
	if found, length := lookUp(l.atoms[end:]); found != nil && found.is&orAbove != 0 {
		bounded, end = true, end+length
	}
	named = named || l.isBareGrade(next, end) || bounded && len(value) == 3 && value[1] == '.' && l.atom(end-1).shape == letters // "2.0 or better"
	if l.atom(next).shape == digits && !percent && (!named || !bounded && len(value) == 2 && value <= "12") || !named && !bounded && !percent {
		return at
	}
	return l.emit(at, end, token{is: grade, value: value})
}

// isBareGrade reports whether a letter with no word such as "grade" is one: "with a B", "a C in".
func (l *lexer) isBareGrade(from, to int) bool {
	if !l.says(from-1, "a", "an") || l.atom(from).shape == digits {
		return false
	}
	return l.says(to, "in") || l.says(from-2, "with") && (to == len(l.atoms) || rolesAt(l.atoms, to)&(separator|stop|closing) != 0)
}

func (l *lexer) gradeValue(at int) (value string, end int) {
	if end = at; l.says(at, "'", `"`, "“", "‘") {
		end++
	}
	quotes := end - at
	first := l.atom(end)
	value, end = first.text, end+1
	switch {
	case first.shape == digits && (countDigits(value) <= 2 || value == "100") && (quotes > 0 || l.subjects[l.atom(at-1).text] == ""):
		if l.atom(end).text == "%" {
			end++
		}
	case first.shape != letters || len(value) > 2 || !slices.Contains(gradeNames, value):
		return "", at
	case l.atom(end).shape == digits && l.find(value, l.atom(end).text) != nil:
		return "", at
	case l.atom(end).hyphened:
		value += "-"
	case l.atom(end).glued && l.says(end, "+", "-", "−", "–"):
		value, end = value+strings.NewReplacer("−", "-", "–", "-").Replace(l.atom(end).text), end+1
	}
	return value, min(end+quotes, len(l.atoms))
}

var gradeNames = []string{"A", "B", "C", "D", "P", "S", "CR", "DN", "HD", "PS", "TR", "T", "TA", "TB", "TC", "TD"}

// subject reads a subject's code, or the name of its field, where no number follows.
func (l *lexer) subject(at int, found *entry, length int) (lead string, end int) {
	if found != nil && found.subjects != nil {
		return l.discipline(found), at + length*min(len(l.discipline(found)), 1)
	}
	word := l.atoms[at].text
	if found != nil && (len(word) < 2 || !isUpper(word) || found.is&(separator|unit) != 0) {
		return "", at
	}
	if lead, end = l.subjectCode(at); end > at && isCapitalised(word) {
		return lead, end
	}
	// "criminology" in a row of CRIM.
	if own := strings.TrimRight(l.ownLead, " -_"); len(own) >= 4 && len(word) > len(own) && found == nil &&
		strings.EqualFold(word[:len(own)], own) && slices.ContainsFunc(fieldEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }) {
		return l.ownLead, at + 1
	}
	return "", at
}

var fieldEndings = []string{"logy", "ics", "graphy", "ure", "ish", "ese", "ance", "ation", "ing"}

func (l *lexer) discipline(field *entry) (lead string) {
	for _, code := range field.subjects {
		if written := l.subjects[code]; written != "" && (lead == "" || written == l.ownLead) {
			lead = written
		}
	}
	return lead
}

// nest puts what stands between brackets inside one token, and reads the phrases of each level.
func (p *passage) nest(flat tokens) tokens {
	var open []int
	out := flat[:0]
	shut := func(end int) {
		from := open[len(open)-1]
		open = open[:len(open)-1]
		out[from] = token{is: bracket, start: out[from].start, end: end, inner: p.phrases(slices.Clone(out[from+1:]), true)}
		out = out[:from+1]
	}
	unclosed := func() {
		for len(open) > 0 {
			p.doubtIn(out[open[len(open)-1]:], "A bracket is never closed in %s.")
			shut(out[len(out)-1].end)
		}
	}
	for i, t := range flat {
		switch {
		case t.has(opening):
			open, out = append(open, len(out)), append(out, t)
			if len(open) >= rule.MaxDepth {
				p.tooDeep = true
				return nil
			}
		case t.has(closing) && len(open) == 1 && p.isBracketedSentence(out, open[0]) && !flat.at(i+1, separator):
			out[open[0]].is, t.is = stop, stop
			open, out = open[:0], append(out, t)
		case t.has(closing) && len(open) > 0:
			shut(t.end)
		case t.has(closing) && p.isListMarker(out):
			out[len(out)-1].is, out[len(out)-1].value = filler, listMarker
		case t.has(closing):
			p.doubtIn(out[out.since(len(out), stop):], "A bracket is closed but never opened after %s.")
		case t.has(stop) && !flat[i:].has(closing):
			unclosed()
			fallthrough
		default:
			out = append(out, t)
		}
	}
	unclosed()
	return p.phrases(out, false)
}

// isBracketedSentence reports whether the bracket that opens here holds a labelled sentence: "(Prerequisite: A)".
func (p *passage) isBracketedSentence(ts tokens, open int) bool {
	inner := ts[open+1:]
	return inner.labelAt(0) && (open == 0 || ts.at(open-1, stop) || p.description && !ts.at(open-1, course|separator))
}

// listMarker is the value of the "(a)" or "2)" that opens an item.
const listMarker = "(a)"

// isListMarker reports whether the last token is the "a" of "a)" or the "2" of "2)".
func (p *passage) isListMarker(ts tokens) bool {
	if len(ts) == 0 || ts.at(len(ts)-1, course|grade|bracket|separator) {
		return false
	}
	text := p.source(ts[len(ts)-1:])
	return len(text) == 1 || text == "ii" || text == "iii" || text == "iv"
}
