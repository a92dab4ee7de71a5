package prose

import (
	"slices"
	"strings"

	"termwise/internal/catalog/rule"
)

// notes puts each grade and timing on the courses that it covers, and takes its words away.
// A note with no course in reach stays, and ends up in a condition.
func (p *passage) notes(ts tokens) tokens {
	floor := 0 // an earlier grade has dealt with what comes before
	for i := 0; i < len(ts); i++ {
		if ts[i].inner.holds(grade) && ts[i].inner.holds(course) {
			// A bracket's own grades come before any from outside it.
			ts[i].inner, floor = p.notes(p.withoutAdvice(ts[i].inner)), i+1
		}
		if !ts[i].has(grade | timing) {
			continue
		}
		var from, to int
		if ts[i].has(grade) {
			from, to = p.placeGrade(ts, i, floor)
			if to > from {
				floor = from
			}
		} else {
			from, to = p.placeTiming(ts, i)
		}
		if to > from {
			ts, i, floor = slices.Delete(ts, from, to), from-1, min(floor, from)
		}
	}
	return ts
}

// placeGrade returns the tokens that it has used up.
func (p *passage) placeGrade(ts tokens, i, floor int) (from, to int) {
	value := ts[i].value
	require := func(leaves []*rule.Rule) {
		for _, leaf := range leaves {
			if leaf.Kind == rule.KindCourse && leaf.MinGrade == "" {
				leaf.MinGrade = value
			}
		}
	}
	from, to = ts.skipBack(i, filler), ts.skip(i+1, filler)
	if ts[i:to].has(preposition|colon) && ts.checkableAt(ts.skip(to, filler|choose|timing)) || !ts[:i].holds(course|quantity) && ts.checkableAt(to) {
		end := ts.until(to, semicolon|grade)
		if next := slices.IndexFunc(ts[to:end], func(t token) bool { return t.value == listMarker }); next > 0 && ts[from:i].says(listMarker) {
			end = to + next
		}
		if ts[i+1:to].says("following", ":") {
			end = max(end, ts.endOfHeaded(to))
		}
		require(ts[to:end].leaves())
		return from, i + 1
	}
	if to < len(ts) && !ts.at(to, separator|bracket|timing|grade|stop|including) {
		return i, i
	}
	everyOne := ts[from:to].has(all | prerequisite)
	joined := ts.skipBack(from, comma|and|semicolon)
	switch {
	case joined == 0 && len(p.named) > 0:
		require(p.named)
	case !ts.checkableAt(joined-1) && (joined == from && !ts.at(joined-1, equivalent|bracket) || !ts[:joined].holds(course)):
		return i, i
	case everyOne:
		require(ts[:joined].leaves())
	case joined < from, strings.Contains(p.source(ts[i:i+1]), "grades"):
		require(ts[min(max(floor, ts.since(joined, semicolon)), joined):joined].leaves())
	case p.text[ts[from].start] == '(' || p.text[ts[from].start] == '[' || floor > ts.since(joined, semicolon) || ts[to:ts.until(to, semicolon)].holds(grade):
		require(ts[ts.since(joined, separator&^slash):joined].leaves())
	default:
		reach := ts[ts.since(joined, semicolon|including):joined]
		if last := ts[ts.since(joined, separator&^slash):joined]; len(reach) > len(last) && reach[:len(reach)-len(last)].holds(course) && last.holds(course) {
			p.doubt("The grade of %s could be for the last course or for all of %s; it was read as for all.", value, quote(p.source(reach)))
		}
		require(reach.leaves())
	}
	return joined, to
}

// placeTiming returns the tokens that it has used up.
func (p *passage) placeTiming(ts tokens, i int) (from, to int) {
	note := ts[i]
	if note.has(preposition) {
		end := endOfList(ts, i+1)
		opens := i == 0 || ts.at(i-1, semicolon)
		if note.value == ":" {
			end = ts.endOfHeaded(i + 1)
		}
		switch {
		case opens && (note.has(may) || note.value == ":" && !note.has(must)) && p.allowAgain(ts[i:end].leaves(), ts[:i]):
			return i, end
		case opens && note.has(may) && note.has(with) && !note.has(prior) && note.value == "":
			// "May be taken concurrently with A" allows something, and asks for nothing.
			p.doubt("%s was read as asking for nothing.", quote(p.source(ts[i:end])))
			return i, end
		case opens && ts.at(end, comma) && ts.at(end+1, course) && ts[end:ts.until(end, semicolon)].only(course|comma):
			p.doubt("In %s, only the first course was read as allowed in the same term.", quote(p.source(ts[i:end+2])))
		}
		allow(ts[i:end].leaves())
		if !note.has(prior|may) && (note.has(must) || ts.at(end, filler) && ts[end:ts.skip(end, filler)].has(must)) {
			p.together = append(p.together, ts[i:end].leaves()...)
		}
		return i, i + 1
	}
	joined := ts.skipBack(i, comma|semicolon)
	clause := ts.since(joined, semicolon)
	last := ts[ts.since(joined, and|comma|semicolon):joined]
	if joiner := last.index(with); joiner > 0 && last.at(joiner-1, course) && last.at(joiner+1, course) {
		last = last[joiner+1:] // "A with B as a corequisite"
	}
	switch {
	case i+1 < len(ts) && !ts.at(i+1, separator|bracket|grade|filler|stop):
		return i, i
	case len(p.starred) > 0 && strings.ContainsAny(p.source(ts[i:i+1]), footnotes):
		allow(p.starred)
	case joined == 0 && len(p.named) > 0 && note.has(may):
		allow(p.named)
	case !last.holds(course | quantity):
		return i, i
	case note.has(may) && p.allowAgain(ts[clause:joined].leaves(), ts[:clause]):
		return clause, i + 1
	case note.has(may) && p.allowAgain(last.leaves(), ts[:joined-len(last)]):
		return joined - len(last), i + 1
	case note.has(all):
		allow(ts[clause:joined].leaves())
	default:
		if before := joined - len(last); ts.at(before-1, and) && ts.at(before-2, course) && !ts[before-2].rule.Concurrent && !ts[i+1:].has(timing) {
			p.doubt("In %s, only the last course was read as allowed in the same term.", quote(p.source(ts[before-2:i+1])))
		}
		allow(last.leaves())
		if note.has(must) && !note.has(prior) {
			p.together = append(p.together, last.leaves()...)
		}
	}
	return joined, i + 1
}

// endOfHeaded is where a list that follows a colon ends: at the next heading, for its semicolons only part its items.
func (ts tokens) endOfHeaded(from int) int {
	first := ts.until(from, course|quantity|bracket)
	for i := first; i < len(ts); i++ {
		if ts.at(i, grade|timing) && (ts.at(i, preposition) || ts.at(i+1, preposition|colon)) || ts.headsList(i) {
			return ts.skipBack(i, filler|separator)
		}
	}
	return len(ts)
}

// endOfList is where the courses that start here end. Commas count only in a list that a joiner closes.
func endOfList(ts tokens, from int) int {
	end := ts.skip(from, filler|choose|grade)
	open := ts[from:end].has(choose | either)
	for next, pending := end, false; ts.checkableAt(next); {
		if !pending || open {
			end = next + 1
		}
		after := ts.skip(next+1, and|or|comma|slash)
		joined := ts[next+1 : after].has(and | or | slash)
		if joined && !pending && ts.at(next+1, comma) && ts[next+1:after].has(and) || ts.at(after, quantity) {
			break
		}
		next, pending = after, !joined
	}
	return end
}

func allow(leaves []*rule.Rule) {
	for _, leaf := range leaves {
		leaf.Concurrent = true
	}
}

// allowAgain deals with "A and B. B may be taken concurrently." It reports whether every course was named before.
func (p *passage) allowAgain(leaves []*rule.Rule, before tokens) bool {
	earlier := slices.Concat(p.named, before.leaves())
	var again []*rule.Rule
	for _, leaf := range leaves {
		count := len(again)
		for _, other := range earlier {
			if leaf.Code != "" && other.Code == leaf.Code {
				again = append(again, other)
			}
		}
		if len(again) == count {
			return false
		}
	}
	allow(again)
	return true
}
