package prose

import (
	"slices"
	"strconv"

	"termwise/internal/catalog/rule"
)

// phrases fuses the words of one level of brackets into quantities, choices, standings and timings.
func (p *passage) phrases(ts tokens, nested bool) tokens {
	for i := 0; i < len(ts); i++ {
		switch t := &ts[i]; {
		case t.has(bracket) && p.isListMarker(t.inner) && len(t.inner) == 1 && !ts.at(i-1, course):
			t.is, t.inner, t.value = filler, nil, listMarker
		case t.has(bracket) && t.inner.has(advice) && t.inner.only(advice|filler) && (t.inner.says("preferred") || ts.at(i+1, or) || ts.at(i-2, or)):
			t.is, t.inner = filler, nil // a preference among choices
		case t.has(bracket) && isNote(t.inner):
			inner := t.inner.trim(separator | stop)
			inner[0].start, inner[len(inner)-1].end = t.start, t.end
			ts = slices.Replace(ts, i, i+1, inner...)
			i += len(inner) - 1
		case t.has(number | article):
			if ts.at(i+1, bracket) && len(ts[i+1].inner) == 1 && ts[i+1].inner[0].value == t.value {
				ts = ts.fuse(i, i+2, *t) // "two (2)"
			}
			ts = p.choice(ts, i)
			ts = p.quantity(ts, i)
		case t.has(level|subject) && !ts.at(i-1, level|subject):
			ts = p.quantity(ts, i)
		case t.has(example) && i > 0 && ts.at(ts.skip(i+1, comma|filler), course):
			from, end := ts.skipBack(i, comma), ts.skip(i+1, comma|filler)
			for next := end; ts.at(next, course); next = ts.skip(end, comma|or|slash) {
				end = next + 1
			}
			ts, i = ts.fuse(from, end, token{is: bracket, inner: slices.Clone(ts[i:end])}), from
		case t.has(standing):
			ts = standings(ts, i)
		case t.has(course) && t.value == p.own && (ts.pointsAhead(i) || ts.at(i+1, may|must|prerequisite) && !ts.at(i-1, separator)):
			t.is = filler | thisCourse
		case t.has(course) && (ts.pointsAhead(i) && ts[:i].says("before", "prior to", "prereq") || ts.at(i-2, prerequisite|must) && ts[i-1].value == "for"):
			ts[i-1].is = negation // the course named is the later one
		case t.has(except) && ts.at(ts.skip(i+1, filler|authority), consent):
			t.is = or
		case t.value == "only" && ts.at(i+1, number) && ts[i+1].value == "1" && !p.degree && ts[ts.since(i, stop|semicolon):ts.until(i, stop|semicolon)].says("credit"):
			t.is |= negation // "only one of A and B may be taken for credit"
		case t.has(concurrent) && (nested || !ts.labelAt(i)), t.has(enrol) && ts.offersEnrolment(i):
			ts, i = timings(ts, i)
		}
	}
	return ts
}

// pointsAhead reports whether the course here is one that the text leads to: "required for A", "before taking A".
func (ts tokens) pointsAhead(i int) bool {
	lead := ts[ts.skipBack(i, filler|enrol):i]
	return lead.says("before", "prior to") && !lead.has(colon|thisCourse) && !ts.at(i-len(lead)-1, timing) ||
		lead.has(must|prerequisite) && lead.says("for") && !lead.has(colon|unit|thisCourse)
}

// offersEnrolment reports whether the word is that of "credit or registration in A", or of "enrolled in or have completed A".
func (ts tokens) offersEnrolment(i int) bool {
	next := ts.skip(i+1, filler|choose)
	if ts[ts.since(i, stop|semicolon|comma|and):i].has(negation) {
		return false
	} else if ts.at(next, or) {
		list := ts.skip(next+1, filler)
		return ts[next:list].has(prior) && (ts.checkableAt(list) || ts.at(list, number))
	}
	joiner := ts.skipBack(i, filler) - 1
	if !ts.at(joiner, or|slash) || !ts.checkableAt(next) && !ts.at(next, number) {
		return false
	}
	from := ts.skipBack(joiner, filler|grade)
	return ts[from:joiner].has(prior) && !ts.at(from-1, course|bracket|quantity)
}

// isNote reports whether a bracket only says something about the course before it.
func isNote(inner tokens) bool {
	return inner.has(grade|timing|advice) && inner.only(grade|timing|advice|filler|separator|stop)
}

// labelAt reports whether the token heads a list, as "Corequisite:" does, or is just a word.
func (ts tokens) labelAt(i int) bool {
	if !ts.at(i, label) && (!ts.at(i, equivalent) || !ts.at(i+1, colon) || ts.at(i-1, or)) {
		return false
	}
	if ts.at(i, corequisite) && ts.at(i-1, or) {
		return false
	}
	first := i == 0 || ts.at(i-1, stop|semicolon|colon|advice)
	switch next := ts.skip(i+1, filler&^colon); {
	case ts.at(i+1, colon):
		return true
	case ts.at(i, advice):
		return first && ts.at(i+1, prerequisite|corequisite) || ts.at(i+2, colon) && !ts.at(i-1, filler|course)
	case ts.at(i, prerequisite):
		return first && i+1 < len(ts) && ts[i+1].value != "for" && ts[i+1].value != "to" && ts[i].value != "pre" && ts[i].value != "requirements"
	case ts.at(i, excluded) && ts[next:ts.until(next, separator|stop|course)].holds(course):
		return true // a title, and its code in brackets
	default:
		return (first || ts.at(i, excluded|crossListed)) && ts.checkableAt(next)
	}
}

// choice reads "two of", "one of the following statistics courses:" and "two courses from".
func (p *passage) choice(ts tokens, i int) tokens {
	count, err := strconv.Atoi(ts[i].value)
	if ts[i].has(article) && ts.at(i+1, courseWord) {
		count, err = 1, nil
	}
	next := i + 1
	if ts.at(next, orAbove) {
		next++
	}
	if noun := ts.until(next, ^subject); noun < next+4 && ts.at(noun, courseWord) && ts[noun+1:min(noun+2, len(ts))].says(":") && (err == nil || ts[i].has(article)) {
		count, err, next = max(count, 1), nil, noun // "an introductory programming course: A or B"
	}
	if ts.at(next, courseWord) && ts.at(next+1, semicolon) && ts[next+2:min(next+3, len(ts))].says("from") {
		next += 2 // "1 course; from A, B"
	}
	end := ts.skip(next, filler)
	if err == nil && count > 0 && ts[next:end].says("following", "following requirements") {
		// The first item is a list with a heading of its own.
		if inner := ts[next:end].index(all); inner > 0 && ts[next+inner].value != "both" && ts[next+inner:end].has(colon) {
			return ts.fuse(i, next+inner, token{is: choose, value: ":", rule: &rule.Rule{Kind: rule.KindCourses, Count: count}})
		} else if ts.at(end, number) && ts.at(end+1, preposition) {
			return ts.fuse(i, end, token{is: choose, value: ":", rule: &rule.Rule{Kind: rule.KindCourses, Count: count}})
		}
	}
	if list := ts.until(end, separator|stop|course|bracket|unit|number); ts[i].has(number) && list < next+8 && ts.at(list, course) && ts[max(list-2, next):list].says("from") {
		end = list // "two drawing studios from"
	}
	if err != nil || count < 1 || count > 99 || !ts[next:end].has(preposition|colon) {
		return ts
	}
	if heading := ts.until(end, separator|stop|course|quantity|bracket|colon|unit); !ts.at(end-1, colon) && ts.at(heading, colon) && (heading < end+5 || ts[next:end].says("following")) {
		end = ts.skip(heading, filler)
	}
	if ts.at(end, semicolon) && ts.at(end-1, colon) {
		end = ts.skip(end, semicolon|filler) // the first bullet
	}
	if !ts.checkableAt(end) && !ts.at(end, concurrent|grade) && (!p.degree || ts.skip(end, filler|stop) < len(ts) && !ts.at(end, separator|atMost|bracket)) {
		return ts
	}
	return ts.fuse(i, end, token{is: choose, value: p.source(ts[i:end]), rule: &rule.Rule{Kind: rule.KindCourses, Count: count}})
}

var standingOrder = []string{"sophomore", "junior", "senior", "graduate"}

var standingRanks = map[string]int{
	"sophomore": 0, "sophomores": 0, "soph": 0, "second year": 0, "2 nd year": 0,
	"junior": 1, "juniors": 1, "jr": 1, "third year": 1, "3 rd year": 1,
	"senior": 2, "seniors": 2, "sr": 2, "fourth year": 2, "4 th year": 2,
	"graduate": 3, "graduates": 3, "grad": 3, "postgraduate": 3,
}

// standings reads "juniors, seniors and graduate students" as the lowest of them.
// A list that stops short of the final year is a ceiling too, and keeps its own words.
func standings(ts tokens, i int) tokens {
	low, high, end := standingRanks[ts[i].value], standingRanks[ts[i].value], i+1
	for {
		next := end
		if next < len(ts) && ts[next:next+1].says("standing", "status", "student", "students", "students only") {
			end, next = next+1, next+1
		}
		if next = ts.skip(next, and|or|comma|slash); next == end || !ts.at(next, standing) {
			break
		}
		low, high, end = min(low, standingRanks[ts[next].value]), max(high, standingRanks[ts[next].value]), next+1
	}
	if low != high && high < standingRanks["senior"] {
		return ts.fuse(i, end, token{is: topic})
	}
	return ts.fuse(i, end, token{is: standing, value: standingOrder[low] + " standing"})
}

// timings gathers the words around "concurrent" into one token, which keeps their roles
// must, may and prior, and the preposition that points it at the courses after it.
func timings(ts tokens, i int) (fused tokens, at int) {
	const glue = filler | enrol | concurrent
	from, to := ts.skipBack(i, glue), i+1
	for ts.at(from-1, or|slash) {
		lead := ts.skipBack(from-1, glue|grade)
		if !ts[lead:from-1].has(prior|prerequisite|enrol) || ts.at(lead-1, course|bracket) {
			break
		}
		from = lead
	}
	for ts.at(from, prerequisite) && ts.labelAt(from) || ts.at(from, colon) {
		from++
	}
	for ts.at(to, glue) && !ts.at(to, opener) && !ts.labelAt(to) || ts.at(to, or|slash) && ts[to:ts.skip(to+1, filler)].has(prior) && (!ts[i:to].has(preposition) || ts[i:to].has(enrol)) {
		to++
	}
	if ts.at(to-1, preposition) && ts.at(to, either|all) && (to+1 == len(ts) || ts.at(to+1, stop|semicolon)) && ts.at(from-1, or) {
		return ts.fuse(from-1, to+1, token{is: timing | may | all}), from - 1 // "A or B, or concurrent enrollment in either"
	}
	is := timing | ts[from:to].roles()&(must|may|prior|with|all|thisCourse)
	if ts[from:i].says("either of", "any of") {
		is |= all
	}
	if ts.checkableAt(ts.skip(to, filler|choose|grade)) || ts.at(to, number) {
		return ts.fuseHeading(from, to, is|preposition), from
	} else if ts.at(to-1, preposition|article) {
		return ts.fuse(from, to, token{is: topic}), from
	} else if to = ts.skip(to, filler); ts.at(from-1, or) {
		from, is = from-1, is|may
	}
	return ts.fuse(from, to, token{is: is}), from
}

// fuseHeading makes a timing that points at the courses after it. A grade among its words is for them too.
func (ts tokens) fuseHeading(from, to int, is role) tokens {
	fused := token{is: is}
	if ts[from:to].says(":") {
		fused.value = ":"
	}
	at := ts[from:to].index(grade)
	if at < 0 {
		return ts.fuse(from, to, fused)
	}
	least := token{is: grade | preposition, value: ts[from+at].value, start: ts[to-1].end, end: ts[to-1].end}
	return slices.Insert(ts.fuse(from, to, fused), from+1, least)
}
