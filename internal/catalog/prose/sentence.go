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
	case heading&excluded != 0 && isExclusion(ts) && ts.has(afterwards) && p.exclusion(ts):
		// The sentence says which way it holds, whatever its label.
	case heading&(excluded|equivalent) != 0:
		p.list(&p.reading.Antirequisites, ts, "excluded: ")
	case heading&crossListed != 0 && (unknownWords(ts) > 0 || ts.has(except|negation)):
		if ts.holds(course) || !p.description {
			p.doubt("%s was not understood, so no course was taken to be the same as this one.", quote(p.source(ts)))
		}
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
	case ts.has(restricted) && ts.has(recognised&^restricted) && ts.skip(0, filler) == ts.index(restricted) && !ts.says("open to", "available to"):
		return true
	case ts.holds(course) && ts.has(must|prerequisite) && ts.only(filler|separator|course|quantity|grade|timing|bracket|opener|consent|authority|equivalent):
		return !ts.says("for", "to")
	}
	return p.started && (ts.has(consent|standing|restricted|grade|timing) || ts.holds(course|recognised) && unknownWords(ts) < 3 && !ts.says("will"))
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

// requisite reads a sentence that asks for something.
func (p *passage) requisite(ts tokens, heading role, labelled bool) {
	if p.read > 0 && ts[:min(len(ts), 1)].says("followed by") {
		return
	}
	alternative := ts[:ts.skip(0, colon|semicolon|or)].has(or)
	if ts = p.withoutAdvice(ts).trim(separator | colon); p.asksNothing(ts) {
		return
	}
	if last := ts.since(len(ts), semicolon); last > 0 && !alternative && softens(ts[last:]) {
		p.requisite(ts[:last-1:last-1], heading, labelled)
		p.requisite(ts[last:], heading, false)
		return
	}
	target := &p.before
	if heading&corequisite != 0 && heading&prior == 0 {
		target = &p.beside
	} else if heading&corequisite != 0 {
		allow(ts.leaves())
	}
	ts = p.withoutCeilings(ts)
	leaves := ts.leaves()
	var asked *rule.Rule
	switch {
	case len(*target) > 0 && softens(ts):
		last := &(*target)[len(*target)-1]
		*last = rule.Any(*last, p.condition(ts[ts.skipBack(ts.index(consent), authority):]))
		return
	case ts.has(substitute) && ts.holds(course) && p.substitution(ts):
		return
	case ts.has(loosening) && len(*target) > 0 && (!labelled || ts.at(ts.skip(0, filler), loosening)) && !ts.has(negation):
		asked, leaves, alternative = rule.Condition(p.source(ts)), nil, true
	case p.read > 0 && !labelled && ts.at(0, pointer) && !ts.has(must):
		return
	case len(leaves) > 0 && !labelled && !alternative && p.read > 0 && p.isCommentary(ts):
		asked, leaves = rule.Condition(p.source(ts)), nil
		p.doubt(notUnderstood, quote(p.source(ts)))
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

// softens reports whether a clause, such as "others may enroll by permission", opens another way past the one before it.
func softens(ts tokens) bool {
	return ts.has(consent) && (ts.has(may) && ts.has(enrol) || ts[:min(2, len(ts))].says("other", "others")) &&
		!ts.holds(course|quantity) && !ts.has(must) && !ts.says("only", "not", "no", "cannot", "without")
}

// asksNothing reports whether a sentence only describes its course: its old code, its own credits or its seats.
func (p *passage) asksNothing(ts tokens) bool {
	switch {
	case len(ts) == 0, ts.at(0, formerly) && ts.only(formerly|course|filler|separator):
		return true
	case p.read > 0 && ts[:1].says("previously") && ts[1:].only(course|separator), ts.at(0, nothing) && ts[1:].only(bracket) && ts.holds(advice):
		return true
	case len(ts) == 1 && ts[0].has(bracket):
		return ts[0].inner.at(0, formerly)
	case len(ts) == 1 && ts[0].has(quantity) && isTotal(ts[0].rule) && p.read > 0:
		row := p.find(p.own)
		return row != nil && row.credits == ts[0].rule.Credits
	case ts.at(0, restricted) && ts.at(1, number) && ts[2:].only(filler):
		return true
	}
	return (ts.at(0, nothing) || isAside(ts)) && !ts.holds(course|recognised|quantity|quoted)
}

// isAside reports whether a sentence speaks only of fees, grading, repeats or terms.
func isAside(ts tokens) bool {
	return ts.has(aside) && (!ts.has(must) || ts.says("fee", "fees") && !ts.has(and|semicolon))
}

// isCommentary reports whether a sentence after the first only speaks of the courses that it names.
func (p *passage) isCommentary(ts tokens) bool {
	unknown, named := unknownWords(ts), ts.index(course)
	switch {
	case unknown > 2 || ts.has(negation|substitute|earlierOnly) || ts.at(0, mention) && !ts.has(must):
		return true
	case !ts.holds(course):
		return false
	case named > 0 && ts[:ts.skip(0, filler|separator)].says("for") && saysAny(p.source(ts[:named]), "student", "major"):
		return true // "For students in the life sciences, A" is no demand on the others
	case ts.has(may) && !ts.has(timing), ts.at(ts.skip(0, filler), including):
		return true
	case named > 0 && !ts.has(must|recognised&^equivalent|quantity) && (ts.at(0, equivalent) || unknownWords(ts[ts.since(named, separator):named]) > 0):
		return true // "Overlaid with A"
	case named > 0 && ts[ts.since(named, thisCourse):named].has(enrol) && ts[:named].has(thisCourse):
		return true // "This course is needed to register in A"
	}
	return unknown > 0 && (ts.has(thisCourse|topic) || slices.ContainsFunc(ts.leaves(), p.isOwn))
}

// withoutCeilings quotes "no more than 6 credits of A, B may count", whose courses are no requisites.
func (p *passage) withoutCeilings(ts tokens) tokens {
	for i := 0; i < len(ts); i++ {
		if ts[i].has(atMost) && ts.at(ts.skip(i+1, filler&^choose), choose) && ts[i].value != "final" {
			from := ts.since(i, separator)
			ts, i = p.unread(ts, from, ts.until(i, semicolon)), from
		}
	}
	return ts
}

// unread makes one condition of the tokens in [from, to), whatever courses they name.
func (p *passage) unread(ts tokens, from, to int) tokens {
	from = min(ts.skip(from, separator), to-1)
	p.doubt(notUnderstood, quote(p.source(ts[from:to])))
	return ts.fuse(from, to, token{is: quoted, value: p.source(ts[from:to])})
}

func unknownWords(ts tokens) (count int) {
	for i := range ts {
		if ts[i].is == 0 {
			count++
		}
	}
	return count
}
