package prose

import (
	"slices"

	"termwise/internal/catalog/rule"
)

// sentences reads the whole text. A label holds until its sentence ends, and then the cell's own does again.
func (p *passage) sentences(ts tokens, cell role) {
	heading, labelled, start := cell, false, 0
	for from, at := 0, 0; at <= len(ts); at++ {
		isLabel := at < len(ts) && ts.labelAt(at)
		if at < len(ts) && !isLabel && !ts[at].has(stop) {
			continue
		}
		words := ts[from:at:at]
		if !words.only(filler | separator) {
			if !labelled {
				start = words[0].start
			}
			if !p.description || labelled || p.statesRequisite(words) {
				p.cited = append(p.cited, p.text[start:words[len(words)-1].end])
				p.sentence(words, heading, labelled)
			}
			labelled = false
		}
		switch from = at + 1; {
		case isLabel && (heading != advice || !labelled):
			heading, labelled, start = ts[at].is&(label|prior|equivalent), true, ts[at].start
		case !isLabel && !labelled && (heading&(excluded|crossListed|advice|corequisite) == 0 || at == len(ts) || ts[at].value != "\n" || !ts.at(from, course)):
			heading = cell
		}
	}
}

func (p *passage) sentence(ts tokens, heading role, labelled bool) {
	switch {
	case heading&advice != 0:
	case heading&(excluded|equivalent) != 0:
		p.list(&p.reading.Antirequisites, ts, "excluded: ")
	case heading&crossListed != 0:
		p.list(&p.reading.SameAs, ts, "")
	case heading&afterwards != 0:
		p.list(&p.reading.NotAfter, ts, "not after: ")
	default:
		p.started = p.started || labelled
		p.requisite(p.withoutExclusions(ts), heading, labelled)
	}
}

// statesRequisite reports whether a description's sentence with no label is worth reading.
func (p *passage) statesRequisite(ts tokens) bool {
	switch {
	case ts.holds(course) && (isExclusion(ts) || slices.ContainsFunc(ts, func(t token) bool { return t.has(timing) && t.has(must) })):
		return true
	case ts.has(restricted) && ts.has(recognised&^restricted) && ts.skip(0, filler) == ts.index(restricted):
		return true
	case ts.holds(course) && ts.has(must|prerequisite) && ts.only(filler|separator|course|quantity|grade|timing|bracket|opener|consent|authority|equivalent):
		return !ts.says("for", "to")
	}
	return p.started && (ts.has(consent|standing|restricted|grade|timing) || ts.holds(course|recognised) && unknownWords(ts) < 3)
}

// list reads codes that need no grammar. What is no course becomes a condition that starts with the prefix.
func (p *passage) list(codes *[]string, ts tokens, prefix string) {
	p.addCodes(codes, ts)
	for from := 0; from < len(ts); {
		to := ts.until(from, comma|semicolon)
		if !ts.holds(course) {
			to = len(ts)
		}
		if words := ts[from:to].trim(separator | colon); !words.holds(course) && !words.only(filler|nothing) {
			if prefix == "" || !words.holds(recognised) {
				p.doubt("%s names no course that could be recognised.", quote(p.source(words)))
			}
			if prefix != "" {
				p.before = append(p.before, rule.Condition(prefix+p.source(words)))
			}
		}
		from = to + 1
	}
}

func (p *passage) addCodes(codes *[]string, ts tokens) {
	for _, leaf := range ts.leaves() {
		if leaf.Code != "" && !p.isOwn(leaf) && !slices.Contains(*codes, leaf.Code) {
			*codes = append(*codes, leaf.Code)
		}
	}
}

func (p *passage) isOwn(leaf *rule.Rule) bool { return leaf.Code != "" && leaf.Code == p.own }

func isExclusion(ts tokens) bool {
	return ts.has(negation|excluded) && ts.has(course) && ts.has(unit|enrol|afterwards|restricted|prior|thisCourse|may|excluded) && !ts.has(advice|timing|nothing) &&
		!ts.says("without", "non", "unless")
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
		} else if !isExclusion(ts[start:to]) || !p.exclusion(ts[start:to]) {
			from = to + 1
			continue
		}
		ts, from = slices.Delete(ts, start, to), start+1
	}
	return ts
}

// exclusion reports whether it could tell which courses the clause bars, and which way.
func (p *passage) exclusion(ts tokens) bool {
	cue := ts.index(afterwards)
	if cue < 0 && !ts.has(all|thisCourse) {
		cue = slices.IndexFunc(ts, func(t token) bool { return t.has(prior) && !t.has(unit) })
	}
	switch {
	case ts.has(quantity):
		return false
	case cue < 0 && !ts.has(unit|all|excluded|with|choose):
		return false
	case cue < 0:
		if others := ts.leaves(); len(others) > 0 && !slices.ContainsFunc(others, func(leaf *rule.Rule) bool { return !p.isOwn(leaf) }) {
			return false
		}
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
	p.addCodes(&p.reading.NotAfter, finished)
	return true
}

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
		if rest := ts.skip(to, comma|filler|negation|except); ts.at(rest, advice) {
			to = ts.until(rest, semicolon|comma|stop) // "recommended, but not required"
		} else if to+2 < len(ts) && ts.at(to+2, advice) {
			to = ts.until(to+2, semicolon|comma|stop)
		}
		ts = slices.Delete(ts, from, to)
	}
	return ts
}

// requisite reads a sentence that asks for something.
func (p *passage) requisite(ts tokens, heading role, labelled bool) {
	alternative := ts.at(ts.skip(0, colon|semicolon), or)
	if ts = p.withoutAdvice(ts).trim(separator | colon); len(ts) == 0 || ts.at(0, nothing) && !ts.holds(course|recognised) {
		return
	}
	target := &p.before
	if heading&corequisite != 0 && heading&prior == 0 {
		target = &p.beside
	} else if heading&corequisite != 0 {
		allow(ts.leaves())
	}
	leaves := ts.leaves()
	var asked *rule.Rule
	switch unknown := unknownWords(ts); {
	case len(*target) > 0 && !checkable((*target)[len(*target)-1]) && ts.has(may) && ts.has(enrol) && ts.has(consent) && len(leaves) == 0:
		// "Others may enroll by permission" softens the restriction before it.
		last := &(*target)[len(*target)-1]
		*last = rule.Any(*last, p.condition(ts[ts.index(consent):]))
		return
	case ts.has(substitute) && ts.holds(course) && p.substitution(ts):
		return
	case ts.holds(course) && ts.has(substitute) && p.read > 0,
		ts.holds(course) && unknown > 0 && slices.ContainsFunc(leaves, p.isOwn),
		len(leaves) > 0 && !labelled && !alternative && p.read > 0 && (unknown > 3 || ts.has(negation) || unknown > 0 && ts.has(thisCourse)):
		asked, leaves = rule.Condition(p.source(ts)), nil
		p.doubt("%s was not understood, so it is kept as a condition.", quote(p.source(ts)))
	default:
		asked = p.expression(ts)
	}
	p.named, p.read = append(p.named, leaves...), p.read+1
	if alternative && len(*target) > 0 {
		asked, *target = rule.Any(rule.All(*target...), asked), nil
	}
	if asked != nil {
		*target = append(*target, asked)
	}
}

// substitution reads "B may be substituted for A", and reports whether an earlier sentence asked for A.
func (p *passage) substitution(ts tokens) bool {
	cue := ts.index(substitute)
	pivot := cue + slices.IndexFunc(ts[cue:], func(t token) bool { return t.value == "for" || t.value == "of" })
	if pivot <= cue || ts.has(negation) || !ts[:pivot].holds(course) {
		return false
	}
	replaced := ts[pivot:].leaves()
	isReplaced := func(leaf *rule.Rule) bool {
		return leaf.Code != "" && slices.ContainsFunc(replaced, func(other *rule.Rule) bool { return other.Code == leaf.Code })
	}
	if !slices.ContainsFunc(p.named, isReplaced) {
		return false
	}
	other := p.expression(slices.DeleteFunc(slices.Clone(ts[:pivot]), func(t token) bool { return t.has(substitute) || t.value == "them" }))
	for _, asked := range [][]*rule.Rule{p.before, p.beside} {
		for i := range asked {
			asked[i] = replaceLeaves(asked[i], isReplaced, other)
		}
	}
	return true
}

// replaceLeaves offers another way for some leaves. Unlike [rule.Rule.Map] it copies none, so later notes still reach them.
func replaceLeaves(r *rule.Rule, fits func(*rule.Rule) bool, other *rule.Rule) *rule.Rule {
	if r.Kind != rule.KindGroup && fits(r) {
		return rule.Any(r, other)
	} else if r.Kind != rule.KindGroup {
		return r
	}
	parts := make([]*rule.Rule, len(r.Parts))
	for i, part := range r.Parts {
		parts[i] = replaceLeaves(part, fits, other)
	}
	return rule.Of(r.Count, parts...)
}

func unknownWords(ts tokens) (count int) {
	for i := range ts {
		if ts[i].is == 0 {
			count++
		}
	}
	return count
}
