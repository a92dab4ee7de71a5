package prose

import (
	"slices"

	"termwise/internal/catalog/rule"
)

func isExclusion(ts tokens) bool {
	if denial := ts.index(negation); ts.at(denial+1, enrol) && !ts.has(may|thisCourse) && ts.says("not") {
		return false // "not enrolled in Law, and A"
	}
	return ts.has(negation|excluded) && ts.has(course) && ts.has(unit|enrol|afterwards|restricted|prior|thisCourse|may|excluded) && !ts.has(advice|timing|nothing) &&
		!ts.says("without", "non", "unless", "until", "before", "prior to", "must")
}

// withoutExclusions moves clauses such as "not open to students with credit for A" to the lists that bar a course.
func (p *passage) withoutExclusions(ts tokens) tokens {
	for from := 0; from < len(ts) && ts.holds(negation|excluded); {
		to := ts.until(from, semicolon)
		start := from
		// In "A and B, not open to ...", what comes before the comma is still needed.
		if cue := ts[from:to].index(negation | excluded); cue > 0 && !ts[from:from+cue].has(afterwards) {
			if start = max(ts.since(from+cue, comma), from); ts.at(start, and|or|course) && !ts.at(start+1, negation) {
				start = from
			}
		}
		if last := to - 1; last > from && ts[last].has(bracket) && isExclusion(ts[last].inner) && p.exclusion(ts[last].inner) {
			start = last
		} else if !isExclusion(ts[start:to]) {
			from = to + 1
			continue
		} else if !p.exclusion(ts[start:to]) {
			ts, from = p.unread(ts, start, to), start+1
			continue
		}
		ts, from = slices.Delete(ts, start, to), start+1
	}
	return ts
}

// exclusion reports whether it could tell which courses the clause bars, and which way.
func (p *passage) exclusion(ts tokens) bool {
	cue, denial := ts.index(afterwards), ts.index(negation)
	if cue < 0 && !ts.has(all|thisCourse) {
		cue = slices.IndexFunc(ts, func(t token) bool { return t.has(prior) && !t.has(unit) })
	}
	switch {
	case ts.has(quantity), denial >= 0 && ts[denial+1:].says("not", "no"):
		return false
	case cue < 0 && !ts.has(unit|all|excluded|with|choose):
		return false
	case cue < 0:
		others := ts.leaves()
		if len(others) > 0 && !slices.ContainsFunc(others, func(leaf *rule.Rule) bool { return !p.isOwn(leaf) }) {
			return false
		}
		if len(others) == 2 && ts.says("both") && !ts.has(thisCourse) && !ts.says("this", "it") && !slices.ContainsFunc(others, p.isOwn) {
			p.doubt("%s does not name this course, but was read as barring both others.", quote(p.source(ts)))
		}
		p.doubtWordy(ts)
		p.addCodes(&p.reading.Antirequisites, ts)
		return true
	}
	finished := ts[cue:]
	if denial := finished.index(negation | excluded); denial >= 0 {
		finished = finished[:denial] // "Students with credit for A may not take B"
	}
	barred := slices.Concat(ts[:cue], ts[cue+len(finished):]).leaves()
	if !finished.holds(course) || len(barred) > 0 && !slices.ContainsFunc(barred, p.isOwn) {
		return false
	}
	if finished.has(all) || finished.has(grade) && !finished.has(prior) {
		p.doubt("%s was read as if any one of its courses, with any grade, bars this one.", quote(p.source(ts)))
	}
	p.doubtWordy(ts)
	p.addCodes(&p.reading.NotAfter, finished)
	return true
}

// doubtWordy doubts an exclusion that says more than which courses it bars.
func (p *passage) doubtWordy(ts tokens) {
	if unknownWords(ts) > 3 || ts.has(topic|consent|standing) {
		p.doubt("%s was read only as barring the courses that it names.", quote(p.source(ts)))
	}
}
