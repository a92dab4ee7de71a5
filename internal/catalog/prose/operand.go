package prose

import (
	"slices"

	"termwise/internal/catalog/rule"
)

type operandKind uint8

const (
	wording  operandKind = iota // text that may run on over the next joiner
	waiver                      // consent, or an equivalent
	settled                     // any other condition that is complete
	single                      // one course
	compound                    // anything else that can be checked
)

// operand is what stands between two joiners.
type operand struct {
	link       role // the separators before it
	kind       operandKind
	opened     bool // it has, or had, openers
	bracketed  bool
	joined     bool // its parts were joined by words, and by no bracket or slash
	openers    tokens
	words      tokens
	rule       *rule.Rule
	start, end int
}

// operands cuts a sentence at its separators and reads each piece.
func (p *passage) operands(ts tokens) []operand {
	list := make([]operand, 0, len(ts)/2+1)
	var link role
	for at := 0; at < len(ts); {
		if ts[at].has(separator | stop) {
			if link |= ts[at].is & separator; ts[at].has(stop) {
				link |= semicolon
			}
			at++
			continue
		}
		item := operand{link: link, start: ts[at].start}
		from := at
		for ; ts.at(at, filler|opener); at++ {
			if ts.opensAt(at) {
				item.openers, item.opened, from = append(item.openers, ts[at]), true, at+1
			}
		}
		for at = max(at, from); at < len(ts) && !ts.at(at, separator|stop) && (at == from || !ts.startsOperand(from, at)); {
			at++
		}
		item.words, item.end = ts[from:at:len(ts)], ts[at-1].end
		if item.words.only(filler) && (len(list) == 0 || list[len(list)-1].kind != wording || link&semicolon != 0) {
			continue
		}
		if item.link == 0 || item.link&(and|or) == and|or {
			item.link = item.link&^(and|or) | max(item.link&or, and)
		}
		p.classify(&item)
		list, link = append(list, item), 0
	}
	list = p.joinWording(list)
	for i := range list {
		if list[i].rule == nil {
			list[i].rule = p.condition(list[i].words)
		}
		if list[i].link&slash != 0 && list[i].link != slash {
			list[i].link = list[i].link&^slash | or
		}
	}
	return slices.DeleteFunc(list, func(item operand) bool { return item.rule == nil })
}

// opensAt reports whether a word such as "either" has courses to work on.
func (ts tokens) opensAt(i int) bool {
	return ts.at(i, opener) && ts.checkableAt(ts.skip(i+1, filler|choose))
}

// startsOperand reports whether a new operand begins with no joiner, as at "including" or in "majors with A".
func (ts tokens) startsOperand(from, at int) bool {
	if ts.at(at, with) && ts.checkableAt(ts.skip(at, filler|choose)) {
		return ts[from:at].has(recognised|course|quantity) && !ts[from:at].has(negation)
	}
	return ts.opensAt(at)
}

func (p *passage) classify(item *operand) {
	words := item.words
	core := words.trim(filler)
	switch {
	case len(core) == 1 && core[0].has(course):
		item.kind, item.rule = single, core[0].rule
	case len(core) == 1 && core[0].has(bracket):
		item.kind, item.rule, item.bracketed = settled, p.bracketed(&core[0], false), true
		if item.rule == nil {
			item.words = nil
		} else if checkable(item.rule) {
			item.kind = compound
		}
		if inner := core[0].inner; inner.at(0, or) {
			item.link = item.link&^and | or
		}
	case words.holds(course | quantity):
		if item.rule = p.annotated(words); checkable(item.rule) {
			item.kind = compound
		}
		if item.rule != nil && item.rule.Kind == rule.KindCourse {
			item.kind = single
		}
	case core.at(0, consent|equivalent) || core.at(0, authority) && core.at(1, consent):
		item.kind = waiver
		if core[0].has(equivalent) && item.link == comma {
			item.link |= or
		}
	case p.uniform(words) != "" || len(core) == 1 && core[0].has(quoted):
		item.kind = settled
	default:
		if row := p.titled(p.source(core)); row != nil && row.title == p.source(core) && len(core) > 1 {
			item.kind, item.rule = single, rule.Course(row.code)
		}
	}
}

// bracketed reads the inside of a bracket. One that holds just "A, B or C" is there to set off a choice.
func (p *passage) bracketed(t *token, oneOf bool) *rule.Rule {
	inner := t.inner
	plain := inner.only(course|comma|or) && inner.has(comma) && inner.at(len(inner)-2, or) && inner.index(or) == len(inner)-2
	if plain && p.text[t.start] == '(' || oneOf && inner.only(course|comma|or) {
		inner = slices.Insert(inner, inner.skip(0, or), token{is: either | filler, start: t.start, end: t.start})
	}
	return p.expression(inner)
}

// joinWording mends a condition that was cut at its own commas and joiners.
func (p *passage) joinWording(list []operand) []operand {
	out := list[:0]
	for i, item := range list {
		if len(out) == 0 {
			out = append(out, item)
			continue
		}
		last := &out[len(out)-1]
		runsOn := last.kind == wording && (item.kind == wording || item.kind == settled && item.words.has(standing) &&
			(item.link&comma == 0 && last.words.has(restricted) || last.words.has(negation) || last.words.says("freshman", "freshmen", "fr", "first year"))) ||
			last.kind == waiver && item.kind == wording && item.link&(comma|semicolon) == 0 && !item.words.has(recognised)
		// "A or placement, and a major" has two conditions, since the first is only an alternative to A.
		tied := item.link&comma != 0 && (last.link == or || i+1 < len(list) && list[i+1].link == or && list[i+1].kind >= single) ||
			item.link == comma|and && item.words.at(item.words.skip(0, filler), enrol)
		apart := item.link&semicolon != 0 && (!last.words.has(restricted) || item.words.has(may|must|consent|restricted|prior))
		apart = apart || item.link == comma && !last.words.has(recognised) && isCapitalised(p.text[item.start:])
		adjoining := cap(last.words) > cap(item.words) && len(item.words) > 0
		if !runsOn || tied || !adjoining || apart || last.rule != nil || item.rule != nil || item.opened {
			out = append(out, item)
			continue
		}
		last.words, last.end = last.words[:cap(last.words)-cap(item.words)+len(item.words)], item.end
	}
	return out
}

// annotated reads an operand that has other words or brackets beside its courses.
// It gives nil where the whole of it is a condition.
func (p *passage) annotated(words tokens) *rule.Rule {
	var whole *rule.Rule
	var spare tokens
	count := 0
	for i := range words {
		switch t := &words[i]; {
		case t.has(bracket) && t.inner.at(0, or) && whole != nil:
			whole = rule.Any(whole, p.bracketed(t, true))
		case t.has(bracket) && t.inner.at(0, and|including|with) && whole != nil:
			whole = rule.All(whole, p.expression(t.inner))
		case t.has(bracket) && whole != nil:
			p.remark(t)
		case t.has(bracket) && t.inner.holds(course) && t.inner.at(0, example):
			return p.examples(words, t.inner)
		case t.has(example) && words[i:].holds(course) && whole == nil:
			return p.examples(words, words[i:])
		case t.has(bracket) && t.inner.holds(course) && !t.inner.holds(negation|formerly|except):
			if spare.has(recognised) && !slices.ContainsFunc(t.inner.leaves(), p.isListed) {
				return nil
			}
			// The words before the bracket are the title of the course inside.
			whole, count = p.bracketed(t, words[:i].says("1", "any") || words.at(0, article) && words[:i].has(courseWord)), count+1
			if !spare.has(recognised&^standing | negation) {
				spare = nil
			}
		case t.has(quantity) && words.at(len(words)-1, bracket) && i < len(words)-1 && t.rule.Count == 1 && words[len(words)-1].inner.only(course|comma|or):
			return p.bracketed(&words[len(words)-1], true)
		case t.has(course | quantity):
			whole, count = rule.All(whole, t.rule), count+1
		case t.has(orAbove) && whole != nil && words.at(i-1, course):
			whole = rule.Any(whole, rule.Condition("a higher course"))
		case t.has(equivalent) && whole == nil:
			return rule.Any(rule.All(words.leaves()...), rule.Condition("equivalent"))
		case !t.has(filler|restricted|orAbove|including) && (!t.has(enrol) || whole == nil):
			spare = append(spare, *t)
		}
	}
	switch {
	case len(spare) == 0:
		if count > 1 {
			p.doubt("No word joins the courses in %s; all were read as needed.", quote(p.source(words)))
		}
		return whole
	case spare.only(enrol) && words.has(course):
		if !words.has(prior | thisCourse) {
			allow(words.leaves())
		}
		return whole
	case spare.has(negation|atMost|except|formerly) || whole == nil || anyLeaf(whole, p.isOwn):
		return nil
	case !words.holds(course):
		return p.vagueQuantity(words)
	case spare.has(recognised) && !anyLeaf(whole, p.isListed):
		return nil
	case p.isTitle(spare):
		return whole
	}
	p.doubt("%s was not fully understood; its courses were read as needed.", quote(p.source(words)))
	return rule.All(whole, rule.Condition(p.source(words)))
}

// vagueQuantity reads "24 credits in the sciences": whatever the pool is, there must be that many credits.
func (p *passage) vagueQuantity(words tokens) *rule.Rule {
	at := words.index(quantity)
	if at < 0 || words[at].rule.Kind != rule.KindCredits {
		return nil
	}
	if words[at+1:].only(filler|enrol) && words[:at].has(recognised) {
		return rule.All(p.condition(words[:at].trim(filler)), words[at].rule)
	}
	p.doubt("Which courses count for %s was not understood, so it is kept as a condition.", quote(p.source(words)))
	return rule.All(&rule.Rule{Kind: rule.KindCredits, Credits: words[at].rule.Credits}, rule.Condition(p.source(words[words.skip(0, filler):])))
}

// examples reads "a course in statistics, such as A": the example will do, and so may another.
func (p *passage) examples(words, shown tokens) *rule.Rule {
	p.doubt("%s names courses only as examples; any of them was read as enough.", quote(p.source(words)))
	return rule.Any(append(shown.leaves(), rule.Condition(p.source(words)))...)
}

// remark passes over a bracket after a course, with a doubt unless it is a title, a size or an old code.
func (p *passage) remark(t *token) {
	inner := t.inner.trim(filler | stop)
	size := len(inner) == 1 && (inner[0].has(number) || inner[0].has(quantity) && isTotal(inner[0].rule))
	if len(inner) > 0 && !size && !inner.at(0, formerly) && !inner.has(advice) && !p.isTitle(inner) {
		p.doubt("%s was read as a remark that asks for nothing.", quote(p.text[t.start:t.end]))
	}
}

// isTitle reports whether the words are capitalised, and hold nothing that could be a demand.
func (p *passage) isTitle(words tokens) bool {
	return !words.holds(course|quantity|consent|negation|standing|timing|grade|enrol) && !slices.ContainsFunc(words, func(t token) bool {
		return !t.has(filler|separator) && !isCapitalised(p.text[t.start:t.end]) && (!t.has(number) || len(t.value) > 1)
	}) && !words.has(topic)
}

// isListed reports whether the catalog has the course, or at least its subject.
func (p *passage) isListed(leaf *rule.Rule) bool {
	lead, _ := splitCode(leaf.Code)
	return p.find(leaf.Code) != nil || p.subjects[rule.Key(lead)] != ""
}
