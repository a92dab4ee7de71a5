package prose

import (
	"slices"
	"strings"
)

// withoutAdvice leaves out what is only recommended.
func (p *passage) withoutAdvice(ts tokens) tokens {
	ts = p.withoutHints(ts)
	for cue := ts.index(advice); cue >= 0; cue = ts.index(advice) {
		clause := ts.since(cue, semicolon|stop)
		lead := ts.skipBack(cue, filler)
		from, to := clause, ts.until(cue, semicolon|comma|stop)
		pause, joiner := ts.since(lead, comma), ts.since(lead, and|with)
		required := slices.IndexFunc(ts[clause:lead], func(t token) bool { return t.value == "required" })
		switch {
		case ts.checkableAt(ts.skip(cue+1, filler|choose)) || ts[cue+1:min(cue+2, len(ts))].says("that") || !ts[clause:cue].holds(course|quantity) && ts[cue:to].holds(course):
			from, to = max(clause, ts.since(cue, comma|course|quantity|bracket)), ts.until(cue, semicolon|stop)
		case required >= 0:
			from = clause + required
		case p.text[ts[lead].start] == '(' || p.text[ts[lead].start] == '[':
			from = ts.since(lead, separator)
		case joiner > clause && ts[clause:joiner].holds(course) && ts[joiner:lead].holds(course) && !ts[clause:max(joiner-2, clause)].has(comma|and) && !ts[joiner:cue].says("are", "both") &&
			(ts.at(joiner-1, with) || ts[lead:cue].says("is") || ts.at(joiner-2, comma)):
			from = joiner - 1
			p.doubt("In %s, only the last part was read as recommended.", quote(p.source(ts[clause:cue+1])))
		case pause > clause && clause == 0 && p.read == 0 && ts[:pause].holds(course|quantity|consent) && !ts.at(pause, and|or) && !ts[:pause].has(example):
			from = pause
			p.doubt("In %s, only what follows the last comma was read as recommended.", quote(p.source(ts[:cue+1])))
		}
		for next := ts.until(to+1, semicolon|comma|stop); to > cue+1 && ts.at(to, comma) && !ts[to:min(next, len(ts))].holds(course|quantity|recognised|advice); {
			to, next = next, ts.until(next+1, semicolon|comma|stop) // "recommended for law, business, or arts"
		}
		if rest := ts.skip(to, comma|filler|negation|except); ts.at(rest, advice) {
			to = ts.until(rest, semicolon|comma|stop) // "recommended, but not required"
		} else if to+2 < len(ts) && ts.at(to+2, advice) {
			to = ts.until(to+2, semicolon|comma|stop)
		}
		ts = slices.Delete(ts, from, to)
	}
	return ts
}

// withoutHints leaves out clauses such as "intended for majors" and "some calculus is assumed", which bar nobody.
func (p *passage) withoutHints(ts tokens) tokens {
	for cue := ts.until(0, hint); cue < len(ts); cue = ts.until(cue+1, hint) {
		from, to := ts.startOfHint(cue), ts.until(cue, semicolon|stop)
		for i := to - 1; i > cue; i-- {
			if ts.at(i, comma|or) && !ts[cue:i].holds(course) && ts.at(ts.skip(i, separator|filler), course|consent|authority) {
				to = i
			}
		}
		if from < 0 {
			continue
		}
		words := ts[from:to]
		firm := words.has(consent|restricted) || words.says("only", "students only") || words.has(must) && !strings.HasPrefix(ts[cue].value, "no ")
		if firm || ts[cue].has(filler) && words.holds(course|quantity|standing) || words.holds(course) && words.has(negation) {
			continue
		}
		if words.holds(course) {
			p.doubt("%s was read as advice, which asks for nothing.", quote(p.source(words.trim(separator))))
		}
		ts, cue = slices.Delete(ts, from, to), from-1
	}
	return ts
}

// startOfHint is where the words that a hint speaks of begin. It is -1 where they are a demand, as in "A is expected".
func (ts tokens) startOfHint(cue int) int {
	clause := ts.since(cue, semicolon|stop)
	if lead := ts.skipBack(cue, filler); ts.at(lead-1, comma) || ts.at(lead-1, and) && !ts[cue].has(filler) && ts[clause:lead].holds(course|restricted) {
		return lead - 1
	} else if lead == clause+1 && ts[lead:cue].says("is") && !ts[cue].has(filler) && ts.at(clause, course) {
		return clause // "GEO 300 is intended for majors"
	}
	for i := cue - 1; i >= clause; i-- {
		if !ts[i : i+1].holds(course | quantity | consent | standing | restricted) {
			continue
		}
		if next := ts.until(i, separator); next < cue && !ts[i].has(restricted) {
			return next
		}
		return -1
	}
	return clause
}
