package prose

import (
	"slices"
	"strings"

	"termwise/internal/catalog/rule"
)

// expression reads a sentence, or the inside of a bracket. From the loosest to the tightest, operands are
// joined by semicolons, by commas, by "and", by "or" and by slashes.
func (p *passage) expression(ts tokens) *rule.Rule {
	list := p.operands(p.notes(p.withoutAdvice(ts)))
	list = p.bindPairs(list)
	for i := len(list) - 1; i >= 0; i-- {
		for len(list[i].openers) > 0 {
			list, i = p.open(list, i)
		}
	}
	return p.series(list)
}

// collapse puts one operand with this rule in the place of those in [from, to).
func collapse(list []operand, from, to int, whole *rule.Rule) []operand {
	list[from].rule, list[from].end, list[from].kind = whole, list[to-1].end, max(list[from].kind, compound)
	list[from].bracketed = false
	if !checkable(whole) {
		list[from].kind = settled
	}
	return slices.Delete(list, from+1, to)
}

// bindPairs joins what stands around a slash, and a lecture with its lab.
func (p *passage) bindPairs(list []operand) []operand {
	for i := len(list) - 1; i > 0; i-- {
		before, after := &list[i-1], &list[i]
		switch {
		case len(after.openers) > 0:
		case (after.link == and || after.link == slash) && before.kind == single && after.kind == single && p.isLabOf(before.rule, after.rule) &&
			!(after.link == slash && (before.link == slash || i+1 < len(list) && list[i+1].link == slash)):
			list = collapse(list, i-1, i+1, rule.All(before.rule, after.rule))
		case after.link == slash:
			list = collapse(list, i-1, i+1, rule.Any(before.rule, after.rule))
		}
	}
	return list
}

// isLabOf goes by the code, or by a title that adds "Laboratory" to the lecture's.
func (p *passage) isLabOf(lecture, lab *rule.Rule) bool {
	if rest, ok := strings.CutPrefix(lab.Code, lecture.Code); ok && lecture.Code != "" && rest == "L" {
		return true
	}
	first, second := p.find(lecture.Code), p.find(lab.Code)
	if first == nil || second == nil || len(first.title) < 8 || strings.Contains(first.title, "Lab") {
		return false
	}
	return strings.Contains(second.title, " Lab") && strings.HasPrefix(second.title, first.title[:8]) && sameSubject(lecture, lab)
}

// open applies the innermost word that takes a list at this operand, and returns where the result is.
func (p *passage) open(list []operand, i int) (shorter []operand, at int) {
	last := len(list[i].openers) - 1
	word := list[i].openers[last]
	list[i].openers = list[i].openers[:last]
	end := i + 1
	switch {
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
		for end < len(list) && list[end].link&(or|semicolon) == 0 && (end < i+2 || !strings.HasPrefix(word.value, "both")) {
			end++
		}
		if end < len(list) && list[end].link == or && end > i+1 && list[end].kind == single {
			return list, i
		}
		return collapse(list, i, end, p.series(list[i:end])), i
	case word.has(either) && end < len(list) && list[end].link == and:
		for end < len(list) && list[end].link&semicolon == 0 && (list[end].link&comma == 0 || list[end].link&or != 0) {
			end++
		}
		return collapse(list, i, end, joinRuns(list[i:end], or, rule.Any, allOf)), i
	}
	if groups, end := p.itemised(list, i); groups != nil && strings.Contains(word.value, ":") {
		return collapse(list, i, end, p.chosen(word.rule, groups)), i
	}
	end = p.endOfChoice(list, i, word.rule != nil && (word.rule.Count != 1))
	return collapse(list, i, end, p.chosen(word.rule, list[i:end])), i
}

// itemised reads the list of "one of: A and B; C; or D", or gives nil where no semicolon parts it.
func (p *passage) itemised(list []operand, from int) (groups []operand, end int) {
	for end = from + 1; end < len(list) && list[end].link != semicolon|and && (list[end].link&semicolon == 0 || namesCourses(list[end].rule)); {
		end++
	}
	first := slices.IndexFunc(list[from+1:end], func(item operand) bool { return item.link&semicolon != 0 })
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
		case link&semicolon != 0, list[from].bracketed && end == from+1 && link&(comma|or) == 0:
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

// series reads operands with no opener left.
func (p *passage) series(list []operand) *rule.Rule {
	if len(list) == 1 {
		return list[0].rule
	}
	p.closeAlternatives(list)
	return p.split(list, semicolon)
}

// closeAlternatives gives the commas of "A, B, or C" the meaning of their last word.
func (p *passage) closeAlternatives(list []operand) {
	for i := len(list) - 1; i > 1; i-- {
		if list[i].link != comma|or || !namesCourses(list[i].rule) {
			continue
		}
		first := i
		for first > 1 && list[first-1].link == comma && namesCourses(list[first-1].rule) && namesCourses(list[first-2].rule) {
			first--
		}
		if head := list[first-1].rule; i-first >= 2 && !sameSubject(head, list[first].rule) &&
			!slices.ContainsFunc(list[first:i+1], func(item operand) bool { return !sameSubject(item.rule, list[i].rule) }) {
			p.doubt("In %s, the first course could be needed as well; it was read as one of the choices.", p.excerpt(list[first-1:i+1]))
		}
		for at := first; at <= i && first < i; at++ {
			list[at].link = or
		}
	}
}

// parts cuts the list at one strength of pause, and reads each piece.
func (p *passage) parts(list []operand, pause role) []operand {
	var parts []operand
	for from, to := 0, 0; from < len(list); from = to {
		for to = from + 1; to < len(list) && list[to].link&pause == 0; {
			to++
		}
		part := list[from]
		part.end, part.joined = list[to-1].end, to-from > 1
		if pause == semicolon {
			part.rule = p.split(list[from:to], comma)
		} else {
			part.rule = p.mixed(list[from:to])
		}
		parts = append(parts, part)
	}
	return parts
}

// split reads operands whose strongest pause is this one.
func (p *passage) split(list []operand, pause role) *rule.Rule {
	if len(list) <= 1 {
		return allOf(list)
	}
	parts := p.parts(list, pause)
	// A condition or a credit total, after the last pause and an "or", stands in for all the rest.
	end := len(parts)
	for end > 1 && parts[end-1].link&or != 0 && (!checkable(parts[end-1].rule) || hasTotal(parts[end-1].rule)) {
		end--
	}
	if pause == comma {
		p.doubtCommas(parts[:end], end < len(parts))
	}
	return rule.Any(append([]*rule.Rule{p.mixed(parts[:end])}, rulesOf(parts[end:])...)...)
}

// doubtCommas notes a list such as "A, B or C", whose commas could mean "or".
func (p *passage) doubtCommas(parts []operand, orFollows bool) {
	for i := 1; i < len(parts); i++ {
		before, part, last := parts[i-1].rule, parts[i].rule, i == len(parts)-1
		if before.IsAll() {
			before = before.Parts[len(before.Parts)-1]
		}
		if parts[i].link != comma || !namesCourses(before) || !namesCourses(part) {
			continue
		}
		choice := part.IsAny() && parts[i].joined && before.Kind == rule.KindCourse
		if last && (choice || orFollows && part.Kind == rule.KindCourse) || !last && choice && parts[i+1].link != comma && sameSubject(before, part.Parts[0]) {
			p.doubt("The commas in %s could mean \"and\" or \"or\"; they were read as \"and\".", p.excerpt(parts[:i+1]))
		}
	}
}

// mixed reads operands of equal strength. "Or" binds tighter than "and", which is the stricter reading.
func (p *passage) mixed(list []operand) *rule.Rule {
	if len(list) <= 1 {
		return allOf(list)
	}
	var ands, ors bool
	var pending role // the joiners since the last operand that can be checked
	seen := checkable(list[0].rule)
	for _, item := range list[1:] {
		if item.link&or == 0 {
			pending |= and
		}
		if !checkable(item.rule) {
			continue
		}
		if seen {
			ands, ors = ands || pending != 0, ors || item.link&or != 0
		}
		seen, pending = true, 0
	}
	if ands && ors && repeats(list) {
		return joinRuns(list, or, rule.Any, allOf)
	}
	whole := joinRuns(list, ^or, rule.All, func(run []operand) *rule.Rule { return rule.Any(rulesOf(run)...) })
	if ands && ors {
		p.doubt("%s mixes \"and\" with \"or\" without brackets; it was given the stricter reading.", p.excerpt(list))
	}
	return whole
}

// repeats reports whether "and" must bind tighter because, as in "A and B or A and C", every alternative shares an operand.
func repeats(list []operand) bool {
	runs, counts := 1, map[string]int{}
	for i, item := range list {
		if i > 0 && item.link&or != 0 {
			runs++
		}
		if text := item.rule.String(); counts[text] == runs-1 {
			counts[text]++
		}
	}
	for _, count := range counts {
		if count == runs {
			return true
		}
	}
	return false
}

// joinRuns cuts the list at each "or" (for at = or) or at each other link, and joins the runs.
func joinRuns(list []operand, at role, join func(...*rule.Rule) *rule.Rule, read func([]operand) *rule.Rule) *rule.Rule {
	var runs []*rule.Rule
	from := 0
	for i := 1; i <= len(list); i++ {
		if i == len(list) || (list[i].link&or != 0) == (at == or) {
			runs, from = append(runs, read(list[from:i])), i
		}
	}
	return join(runs...)
}

func allOf(list []operand) *rule.Rule { return rule.All(rulesOf(list)...) }

func rulesOf(list []operand) []*rule.Rule {
	rules := make([]*rule.Rule, len(list))
	for i := range list {
		rules[i] = list[i].rule
	}
	return rules
}

func anyLeaf(r *rule.Rule, fits func(*rule.Rule) bool) bool {
	if r == nil || r.Kind != rule.KindGroup {
		return r != nil && fits(r)
	}
	return slices.ContainsFunc(r.Parts, func(part *rule.Rule) bool { return anyLeaf(part, fits) })
}

func checkable(r *rule.Rule) bool {
	return anyLeaf(r, func(leaf *rule.Rule) bool { return leaf.Kind != rule.KindCondition })
}

func namesCourses(r *rule.Rule) bool {
	return anyLeaf(r, func(leaf *rule.Rule) bool { return leaf.Kind == rule.KindCourse || leaf.Kind == rule.KindCourses })
}

func hasTotal(r *rule.Rule) bool { return anyLeaf(r, isTotal) }

func isTotal(r *rule.Rule) bool {
	return r.Kind == rule.KindCredits && r.Pool.Everything() && !r.AtMost
}
