package prose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

type lineKind uint8

const (
	blankLine       lineKind = iota // or a table's header, or a course's credits
	courseLine                      // "CS 101 Programming 4"
	groupLine                       // "Either these courses", "or both of"
	headingLine                     // "Core courses (12 credits)"
	instructionLine                 // "Choose two of the following"
	totalLine                       // "Total credits 120"
	sentenceLine
)

// line is one line of a degree's web page.
type line struct {
	kind   lineKind
	text   string
	name   string     // of a heading
	rule   *rule.Rule // a course line's courses, or the amount that any other line states
	link   role       // "or" or "and", where a course line goes on from the one before
	orNext bool       // it ends in "or"
	bare   bool       // a course line with no title
	grade  string     // that an instruction asks for in each course of its list
	// proviso is a second amount that an instruction or a total states, and that is no limit that was understood.
	proviso string
	limits  []limit
	doubts  []string
}

func (r *Reader) readLine(text string) line {
	text = strings.TrimSpace(strings.TrimLeft(text, " \t-–•·▪*#>"))
	p := r.begin("", text)
	defer p.release()
	p.degree, p.onPage = true, true
	ts := p.nest(p.lex())
	if ts.at(0, number) && ts.at(1, course) && len(ts[0].value) <= 2 || ts.at(0, number) && ts.at(1, stop) {
		ts = ts[1:].trim(stop) // "1. CS 101"
	}
	l := line{text: text, orNext: ts.at(len(ts)-1, or)}
	first := ts.skip(0, and|or)
	switch {
	case ts.at(first, course) && !p.hasVerb(ts), ts.at(first, bracket) && ts[first].inner.at(0, course):
		l.kind, l.link, l.bare = courseLine, ts[:first].roles(), p.text[ts[len(ts)-1].start:] == ts[len(ts)-1].value
		l.rule = p.expression(withoutTitles(ts))
	case ts.only(number|or|colon|unit|orAbove) || isTableHeader(text) || first > 0 && !ts.holds(course|quantity|choose) && ts.at(0, and):
	case len(ts) > first && ts.at(0, either|or) && ts[first:].only(filler):
		l.kind = groupLine
	default:
		ts, l.limits = p.limits(ts)
		if p.describe(&l, ts); l.kind != sentenceLine {
			l.proviso = p.proviso(ts)
		}
	}
	l.doubts = p.reading.Doubts
	return l
}

// proviso finds "including one at the 400 level" or "of which 24 must be in the humanities".
func (p *passage) proviso(ts tokens) string {
	for i := ts.until(0, number|quantity|choose) + 1; i < len(ts); i++ {
		if (ts[i].has(including) || ts[i].value == "which") && ts[i:].has(number|quantity|choose) {
			return p.source(ts[ts.skipBack(i, preposition):].trim(stop | colon))
		}
	}
	return ""
}

// hasVerb tells a sentence about a course from a row of a list.
func (p *passage) hasVerb(ts tokens) bool {
	return slices.ContainsFunc(ts, func(t token) bool {
		return (t.has(may|must|negation|consent|substitute|advice) || t.value == "is" || t.value == "are") && !isCapitalised(p.text[t.start:t.end])
	})
}

// withoutTitles keeps a row's courses, their grades and what joins them.
func withoutTitles(ts tokens) tokens {
	var kept tokens
	for i, t := range ts {
		choice := t.has(bracket) && (len(kept) == 0 || t.inner.at(0, or) || ts.at(i-1, separator)) && t.inner.holds(course)
		if t.has(course|grade) || choice || t.has(consent|equivalent) && ts.at(i-1, or) {
			kept = append(kept, ts[ts.skipBack(i, separator):i+1]...)
		}
	}
	return kept
}

func isTableHeader(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains([]string{"code", "course", "title", "name", "number", "credits", "credit", "hours", "units", "list", "|"}, word)
	})
}

var degreeName = regexp.MustCompile(`\p{Lu}\pL?\.\p{Lu}\pL?\.$`) // ends in "B.S."

// leastTotal is the size from which credits with no pool are taken as the degree's total.
const leastTotal = 60 * credit.One

// describe reads a line that is no row of courses.
func (p *passage) describe(l *line, ts tokens) {
	l.rule = p.statedAmount(ts)
	name := ts[:ts.until(0, bracket|colon|quantity|choose|number|atMost)]
	command := ts.says("choose", "select", "take", "complete", "following") || ts.at(0, choose|all|quantity|number) || ts.at(ts.skip(0, filler|and), choose|quantity)
	short := len(name) > 0 && len(name) <= 8 && (!strings.HasSuffix(l.text, ".") || degreeName.MatchString(l.text)) && isCapitalised(l.text) && !p.hasVerb(name)
	switch {
	case ts.holds(course):
		l.kind = sentenceLine
	case l.rule != nil && isTotal(l.rule) && (ts.says("total", "graduate", "degree", "overall") || l.rule.Credits >= leastTotal && ts.only(filler|quantity|stop)) &&
		!ts.says("following", "choose", "select") && !ts.has(courseWord):
		l.kind = totalLine
	case l.rule == nil && ts.at(0, filler) && ts[0].value == "total" && ts.has(unit) && ts.has(number):
		if total, err := credit.Parse(ts[ts.index(number)].value); err == nil {
			l.kind, l.rule = totalLine, &rule.Rule{Kind: rule.KindCredits, Credits: total}
		}
	case short && !name.says("choose", "select", "take", "complete", "following") && (name.has(courseWord|must|prerequisite) || !name.only(filler|separator)):
		l.kind, l.name = headingLine, strings.TrimRight(p.source(name), " :*†‡")
		if rest := ts[len(name):]; l.rule == nil && rest.at(0, number|colon) && namesTrack(l.name) {
			l.name = strings.TrimRight(l.text, " :") // "Option 1: Systems"
		} else if l.rule == nil && ts.holds(recognised|negation) && len(rest) > 3 {
			l.kind = sentenceLine
		}
	case command && (l.rule != nil || ts.says("following") || ts.has(all)) && unknownWords(ts) <= 4 && !ts.holds(negation|atMost|consent|advice) && (!ts.holds(grade) || l.rule == nil && ts.has(grade) && !saysAny(l.text, "average", "gpa")):
		if l.kind = instructionLine; ts.has(grade) {
			l.grade = ts[ts.index(grade)].value
		}
		if l.rule != nil && l.rule.Pool.Everything() && !ts.says("following", "below", "list") && !ts.has(choose) && unknownWords(ts) > 0 && !namesTrack(l.text) {
			p.doubt("Which courses count for %s was not understood.", quote(l.text))
		}
	case len(ts) == 0 || ts.only(filler|stop):
		l.kind = blankLine
	default:
		l.kind = sentenceLine
	}
}

// statedAmount is the number of courses or credits that a line asks for, with any pool.
func (p *passage) statedAmount(ts tokens) *rule.Rule {
	for i := range ts {
		switch t := &ts[i]; {
		case t.has(choose|quantity) && t.rule != nil:
			return t.rule
		case t.has(choose):
			return &rule.Rule{Kind: rule.KindCourses, Count: 1}
		case t.has(number) && (ts[max(i-3, 0):i].says("choose", "select", "take", "complete") || ts.at(i+1, preposition)):
			if count, err := strconv.Atoi(t.value); err == nil && 0 < count && count < 100 {
				return &rule.Rule{Kind: rule.KindCourses, Count: count}
			}
		case t.has(bracket):
			if inner := p.statedAmount(t.inner); inner != nil {
				return inner
			}
		}
	}
	return nil
}

func namesTrack(text string) bool {
	return saysAny(text, "track", "concentration", "option", "specialization", "specialisation", "emphasis", "pathway", "stream")
}

// saysAny reports whether the text has one of the words, in any case, in the singular or the plural.
func saysAny(text string, words ...string) bool {
	return slices.ContainsFunc(scan(nil, strings.ToLower(text)), func(a atom) bool {
		return slices.Contains(words, a.text) || slices.Contains(words, strings.TrimSuffix(a.text, "s"))
	})
}
