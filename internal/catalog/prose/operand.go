package prose

import (
	"slices"
	"strings"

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
	titled     bool // its words are a course's title
	bracketed  bool
	marked     bool // a letter or a number opens it, as an item of a list
	headed     bool // a colon or a new line follows its openers
	gathered   bool // an opener has made one rule of its list
	adjacent   bool // no word or mark stands before it: at most a new line
	weight     int8 // of its joiner: a sign such as "&" is less than a word, and capitals are more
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
	listing := false // an opener has come, so courses side by side are the items of its list
	for at := 0; at < len(ts); {
		if ts[at].has(separator | stop) {
			if link |= ts[at].is & separator; ts[at].has(stop) {
				link |= semicolon
			}
			at++
			continue
		}
		item := operand{link: link, start: ts[at].start, marked: ts[at].value == listMarker}
		if at > 0 {
			joiner := p.source(ts[at-1 : at])
			item.adjacent, item.weight = link == 0 || link == semicolon && joiner == "\n", weightOf(joiner)
		}
		from := at
		for ; ts.at(at, filler|opener); at++ {
			if ts.opensAt(at) {
				item.openers, item.opened, from = append(item.openers, ts[at]), true, at+1
				item.headed, listing = item.headed || ts.headsList(at), true
			}
		}
		for at = max(at, from); at < len(ts) && !ts.at(at, separator|stop) && (at == from || !ts.startsOperand(from, at, listing)); {
			at++
		}
		item.words, item.end = ts[from:at:len(ts)], ts[at-1].end
		if item.words.only(filler) && (len(list) == 0 || list[len(list)-1].kind != wording || link&semicolon != 0) {
			continue
		}
		switch {
		case item.link == 0 && item.headed, item.marked && !listing && len(list) > 0 && list[0].marked:
			item.link |= semicolon
		case item.link == 0 && listing && !item.opened && item.words.at(0, course):
			item.link = comma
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
			if list[i].rule = p.condition(list[i].words); checkable(list[i].rule) {
				list[i].kind = compound
			}
		}
		if list[i].link&slash != 0 && list[i].link != slash {
			list[i].link = list[i].link&^slash | or
		}
	}
	return slices.DeleteFunc(list, func(item operand) bool { return item.rule == nil })
}

func weightOf(joiner string) int8 {
	switch {
	case len(joiner) == 1:
		return -1
	case isUpper(joiner):
		return 1
	}
	return 0
}

// opensAt reports whether a word such as "either" has courses to work on.
func (ts tokens) opensAt(i int) bool {
	return ts.at(i, opener) && ts.checkableAt(ts.skip(i+1, filler|choose)) ||
		ts.at(i, including) && ts.at(i-1, quantity|comma) && ts[i:ts.until(i, separator)].holds(course)
}

// headsList reports whether the token is an opener such as "one of:" or "all of the following:".
func (ts tokens) headsList(i int) bool {
	return ts.at(i, choose|all) && (strings.ContainsAny(ts[i].value, ":\n") || ts.at(i, filler) && ts[i:ts.skip(i+1, filler)].says(":"))
}

// startsOperand reports whether a new operand begins with no joiner, as at "including" or in "majors with A".
func (ts tokens) startsOperand(from, at int, listing bool) bool {
	if listing && ts.at(from, course) && ts.at(at, course) && ts[from:at].only(course|bracket) || ts[at].value == listMarker && ts.at(at-1, course) {
		return true
	}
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
		item.titled = len(core) > 1 && p.titled(p.source(core)) != nil
	}
}

// bracketed reads the inside of a bracket. One that holds just "A, B or C" is there to set off a choice.
func (p *passage) bracketed(t *token, oneOf bool) *rule.Rule {
	inner := t.inner
	plain := inner.only(course|comma|or) && inner.has(comma) && inner.at(len(inner)-2, or) && inner.index(or) == len(inner)-2
	if plain && p.text[t.start] == '(' || oneOf && inner.only(course|comma|or|equivalent) {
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
			item.link&and != 0 && (item.link&comma != 0 || last.words.has(quantity)) && item.words.at(item.words.skip(0, filler), enrol)
		apart := item.link&semicolon != 0 && (!last.words.has(restricted) || item.words.has(may|must|consent|restricted|prior))
		apart = apart || item.link == comma && !last.words.has(recognised|quantity) && isCapitalised(p.text[item.start:])
		apart = apart || item.words.has(quantity) || (last.titled || item.titled) && !last.words.has(recognised|quantity)
		adjoining := cap(last.words) > cap(item.words) && len(item.words) > 0
		if !runsOn || tied || !adjoining || apart || last.rule != nil || item.rule != nil || item.opened {
			out = append(out, item)
			continue
		}
		last.words, last.end = last.words[:cap(last.words)-cap(item.words)+len(item.words)], item.end
	}
	return out
}
