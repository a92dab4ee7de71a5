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
		case before.kind == waiver && before.link&or != 0 && before.words.at(0, with) && after.link == comma:
			list = collapse(list, i-1, i+1, rule.All(after.rule, before.rule)) // "A or, with permission, B"
		case (after.link == and || after.link == slash) && before.kind == single && after.kind == single && p.isLabOf(before.rule, after.rule) &&
			(after.link == and || before.link != slash && (i+1 == len(list) || list[i+1].link != slash)):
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

// series reads operands with no opener left.
func (p *passage) series(list []operand) *rule.Rule {
	if len(list) == 1 {
		return list[0].rule
	}
	p.closeAlternatives(list)
	return p.split(list, semicolon)
}

// longList is the length from which "A, B, C, D or E" in one subject is a choice, and no longer four courses.
const longList = 5

// closeAlternatives gives the commas of "A, B, or C" the meaning of their last word.
func (p *passage) closeAlternatives(list []operand) {
	for i := len(list) - 1; i > 1; i-- {
		if list[i].link&^comma != or {
			continue
		}
		first := i
		for first > 1 && list[first-1].link == comma && namesCourses(list[first-1].rule) && namesCourses(list[first-2].rule) {
			first--
		}
		if first == i || !p.isChoice(list[first-1:i+1], i+1 < len(list) && list[i+1].link == comma) {
			continue
		}
		for at := first; at <= i; at++ {
			list[at].link = or
		}
	}
}

// isChoice reports whether courses joined by commas, and a last item after "or", are all alternatives.
func (p *passage) isChoice(items []operand, commaFollows bool) bool {
	const long = "The commas in %s could mean \"and\" or \"or\"; in so long a list, they were read as \"or\"."
	head, last := items[0], items[len(items)-1]
	oneSubject := func(items []operand) bool {
		return !slices.ContainsFunc(items, func(item operand) bool { return !sameSubject(item.rule, last.rule) })
	}
	switch {
	case p.areRivals(head.rule, items[1].rule):
		if last.link == or || !namesCourses(last.rule) {
			p.doubt("The commas in %s were read as \"or\", since its first two courses cannot both be taken.", p.excerpt(items))
		}
	case !namesCourses(last.rule):
		if len(items) <= longList || last.link == or || head.link&(comma|or) != 0 ||
			slices.ContainsFunc(items[:len(items)-1], func(item operand) bool { return item.kind != single }) {
			return false
		}
		p.doubt(long, p.excerpt(items))
	case last.link == or:
		if len(items) < longList || head.link == or || commaFollows || !oneSubject(items) {
			return false
		}
		p.doubt(long, p.excerpt(items))
	case len(items) > 3 && !sameSubject(head.rule, items[1].rule) && oneSubject(items[1:]):
		p.doubt("In %s, the first course could be needed as well; it was read as one of the choices.", p.excerpt(items))
	}
	return true
}

// areRivals reports whether the catalog says that nobody takes both of two courses.
func (p *passage) areRivals(a, b *rule.Rule) bool {
	first, second := p.find(a.Code), p.find(b.Code)
	bars := func(row, other *listing) bool {
		return slices.ContainsFunc(row.rivals, func(code string) bool { return p.find(code) == other })
	}
	return first != nil && second != nil && (bars(first, second) || bars(second, first))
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
		if pause&semicolon != 0 {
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
	if last := parts[end-1]; pause == comma && end > 2 && last.link&or != 0 && last.joined && last.rule.IsAll() && parts[end-2].rule.IsAll() &&
		!slices.ContainsFunc(parts[1:end-1], func(part operand) bool { return part.link != comma }) {
		p.doubt("%s was read as a choice between two groups of courses.", p.excerpt(list))
		end-- // "A, B and C, or D and E"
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
	if ands && ors && arePairs(list) {
		p.doubt("%s mixes \"and\" with \"or\" without brackets; it was read as a choice among its groups.", p.excerpt(list))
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

// arePairs reports whether "A and B or C and D" is plainly a choice of pairs: its "or" stands out
// from its "and", or each pair is a sequence of two courses and the middle two are none.
func arePairs(list []operand) bool {
	if len(list)%2 != 0 {
		return false
	}
	written, numbered := true, true
	for i := 1; i < len(list); i++ {
		between := i%2 == 0
		if list[i].link&^(and|or) != 0 || between != (list[i].link == or) || list[i].kind != single || list[0].kind != single {
			return false
		}
		written = written && (i == 1 || between == (list[i].weight > list[1].weight))
		numbered = numbered && between != isSequel(list[i-1].rule.Code, list[i].rule.Code)
	}
	return written || numbered
}

// isSequel reports whether two codes differ only in that the second's last sign is the next: 101 and 102, 5A and 5B.
func isSequel(first, second string) bool {
	last := len(first) - 1
	return last > 0 && len(second) == len(first) && first[:last] == second[:last] && first[last]+1 == second[last]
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
