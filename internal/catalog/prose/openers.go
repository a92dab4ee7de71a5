package prose

import (
	"slices"
	"strings"

	"termwise/internal/catalog/rule"
)

// open applies the innermost word that takes a list at this operand, and returns where the result is.
func (p *passage) open(list []operand, i int) (shorter []operand, at int) {
	last := len(list[i].openers) - 1
	word := list[i].openers[last]
	list[i].openers = list[i].openers[:last]
	end := i + 1
	nests := list[i].headed && list[i].gathered
	list[i].gathered = word.has(choose | all)
	switch {
	case nests && word.has(choose|all):
		return p.openOutline(list, i, word), i
	case word.has(including):
		for end < len(list) && list[end].link&semicolon == 0 && (list[end].link&or == 0 || list[end].kind == single ||
			list[end].link == or && !hasTotal(list[end].rule) || list[end].kind == compound && !hasTotal(list[end].rule)) {
			end++
		}
		if i == 0 && end > 1 {
			p.doubt("All of %s were read as needed.", p.excerpt(list[:end]))
		}
		list = collapse(list, i, end, p.series(list[i:end]))
		if i > 0 && len(list[i].openers) == 0 {
			return collapse(list, i-1, i+1, rule.All(list[i-1].rule, list[i].rule)), i - 1
		}
		return list, i
	case word.has(all):
		if word.value == "all of" && list[i].rule.IsAny() && !list[i].words.has(bracket) && (end == len(list) || list[end].opened) {
			return collapse(list, i, end, rule.All(list[i].rule.Parts...)), i // "all of A/B"
		}
		for end < len(list) && !list[end].headed && (list[end].link&(or|semicolon) == 0 || list[i].headed && list[end].adjacent) &&
			(end < i+2 || !strings.HasPrefix(word.value, "both")) {
			end++
		}
		if end < len(list) && list[end].link == or && end > i+1 && list[end].kind == single {
			return list, i
		}
		return collapse(list, i, end, p.series(list[i:end])), i
	case word.has(either) && end < len(list) && (list[end].link == and || list[end].marked):
		for end < len(list) && list[end].link&semicolon == 0 && (list[end].link&comma == 0 || list[end].link&or != 0) {
			end++
		}
		return collapse(list, i, end, joinRuns(list[i:end], or, rule.Any, allOf)), i
	}
	if groups, end := p.itemised(list, i); groups != nil {
		return collapse(list, i, end, p.chosen(word.rule, groups)), i
	}
	end = p.endOfChoice(list, i, word.rule != nil && (word.rule.Count != 1))
	return collapse(list, i, end, p.chosen(word.rule, list[i:end])), i
}

// openOutline reads "one of the following: all of: A, B; one of: C, D", whose items are lists with headings of their own.
func (p *passage) openOutline(list []operand, i int, word token) []operand {
	if i > 0 && slices.ContainsFunc(list[:i], func(item operand) bool { return len(item.openers) > 1 }) {
		p.doubt("Lists stand inside lists in %s; the inner one was read as running to the end.", p.excerpt(list))
	}
	if word.has(all) {
		return collapse(list, i, len(list), p.series(list[i:]))
	}
	return collapse(list, i, len(list), p.chosen(word.rule, p.parts(list[i:], semicolon|or)))
}

// itemised reads the list of "one of: A and B; C; or D", or of "one of: A and B, C and D". It gives nil for any other.
func (p *passage) itemised(list []operand, from int) (groups []operand, end int) {
	if !list[from].headed {
		return nil, from
	}
	for end = from + 1; end < len(list) && list[end].link != semicolon|and && !list[end].headed && (list[end].link&semicolon == 0 || namesCourses(list[end].rule)); {
		end++
	}
	first := slices.IndexFunc(list[from+1:end], func(item operand) bool { return item.link&semicolon != 0 })
	if first < 0 && end >= from+4 && list[from+1].link == and && list[from+2].link&^or == comma && list[from+3].link == and {
		return p.parts(list[from:end], comma), end
	}
	if first < 0 || slices.ContainsFunc(list[from+1:from+1+first], func(item operand) bool { return item.link&(or|comma) != 0 }) {
		return nil, end
	}
	return p.parts(list[from:end], semicolon), end
}

// endOfChoice is where the list of "one of" ends.
func (p *passage) endOfChoice(list []operand, from int, several bool) int {
	closed := false // an "or" has come, so a bare comma starts something else
	for end := from + 1; end < len(list); end++ {
		item, link := &list[end], list[end].link
		switch {
		case link&semicolon != 0, item.marked && !list[from].words.says(listMarker), list[from].bracketed && end == from+1 && link&(comma|or) == 0:
			return end
		case item.kind < single && (several || link&or == 0 && (closed || end+1 == len(list) || list[end+1].link&and != 0) || item.kind == waiver):
			return end
		case link&or != 0:
			closed = true
		case closed && link == and && list[end-1].link == comma|or && item.kind == single:
			p.doubt("In %s, the last course could belong to the last choice only; it was read as needed with any.", p.excerpt(list[from:end+1]))
			return end
		case closed || item.opened || hasTotal(item.rule):
			return end
		case link&and != 0 && item.kind == single && (several || end == from+1 || sameSubject(list[end-1].rule, item.rule)):
			if !several {
				p.doubt("In %s, the last course could be needed as well; it was read as one of the choices.", p.excerpt(list[from:end+1]))
			}
			return end + 1
		case link&and != 0:
			return end
		}
	}
	return len(list)
}

func sameSubject(a, b *rule.Rule) bool {
	first, _ := splitCode(a.Code)
	second, _ := splitCode(b.Code)
	return first == second
}

// chosen is the rule for a number of courses or credits from a list. A nil count is one.
func (p *passage) chosen(count *rule.Rule, list []operand) *rule.Rule {
	parts := rulesOf(list)
	if len(list) == 1 && list[0].rule.Kind == rule.KindGroup && (list[0].bracketed || count != nil && count.Count > 1) {
		parts = list[0].rule.Parts // "two of (A, B, C)"
	}
	switch {
	case count == nil:
		return rule.Any(parts...)
	case count.Kind == rule.KindCredits || count.Count > 1 && slices.ContainsFunc(parts, func(part *rule.Rule) bool { return len(part.Pool.From) > 0 }):
		count.Pool.From = patternsOf(slices.Collect(rule.All(parts...).Leaves()))
		return count
	case count.Count > len(parts):
		p.doubt("The text asks for %d of %s, which lists fewer; it was read as all of them.", count.Count, p.excerpt(list))
	}
	return rule.Of(count.Count, parts...)
}
