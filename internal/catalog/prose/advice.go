package prose

import "slices"

// withoutAdvice leaves out what is only recommended.
func (p *passage) withoutAdvice(ts tokens) tokens {
	for cue := ts.index(advice); cue >= 0; cue = ts.index(advice) {
		clause := ts.since(cue, semicolon|stop)
		lead := ts.skipBack(cue, filler)
		from, to := clause, ts.until(cue, semicolon|comma|stop)
		pause := ts.since(lead, comma)
		required := slices.IndexFunc(ts[clause:lead], func(t token) bool { return t.value == "required" })
		switch {
		case ts.checkableAt(ts.skip(cue+1, filler|choose)) || !ts[clause:cue].holds(course|quantity) && ts[cue:to].holds(course):
			from, to = max(clause, ts.since(cue, comma|course|quantity|bracket)), ts.until(cue, semicolon|stop)
		case required >= 0:
			from = clause + required
		case p.text[ts[lead].start] == '(' || p.text[ts[lead].start] == '[':
			from = ts.since(lead, separator)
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
