package prose

import (
	"slices"

	"termwise/internal/catalog/rule"
)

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
		case t.has(bracket) && whole != nil && (t.inner.at(0, and|including|with) || t.inner.at(0, timing) && !t.inner.at(0, may) && t.inner[1:].only(course|separator)):
			whole = rule.All(whole, p.expression(t.inner))
		case t.has(bracket) && words.at(i-1, preposition) && words.has(quantity) && !t.inner.holds(course):
			spare = append(spare, *t) // "8 credits in [biology or botany]"
		case t.has(bracket) && whole != nil:
			whole = rule.All(whole, p.remark(t, whole))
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
		case t.has(quantity) && words.at(len(words)-1, bracket) && i < len(words)-1 && t.rule.Count == 1 && words[len(words)-1].inner.has(course) &&
			words[len(words)-1].inner.only(course|comma|or|equivalent):
			return p.bracketed(&words[len(words)-1], true)
		case t.has(quantity) && words.at(i+1, bracket) && t.rule.Count == 1 && words[i+1].inner.at(0, example) && words[i+1].inner.has(course):
			return rule.Any(append(words[i+1].inner.leaves(), t.rule)...)
		case t.has(course | quantity):
			whole, count = rule.All(whole, t.rule), count+1
		case t.has(orAbove) && whole != nil && words.at(i-1, course):
			whole = rule.Any(whole, rule.Condition("a higher course"))
		case t.has(equivalent) && whole == nil:
			if i == 0 && words[1].value == "to" {
				p.doubt("%s was read as asking for that course or its like, and not as another name of this one.", quote(p.source(words)))
			}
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
	case spare.has(consent) && spare.only(consent|authority) && count == 1 && words.says("by", "upon"):
		return rule.All(whole, rule.Condition(p.uniform(spare)))
	case words.at(words.skip(0, filler), course) && spare[:1].says("within", "unless") && !spare.holds(course):
		return rule.All(whole, rule.Condition(p.source(words)))
	case spare.has(mention|negation|excluded|atMost|except|formerly) || whole == nil || anyLeaf(whole, p.isOwn):
		return nil
	case !words.holds(course), spare.has(recognised) && !anyLeaf(whole, p.isListed):
		return nil
	case words.at(words.index(course)-1, colon) && !p.resemblesTitle(whole.Code, p.source(spare)):
		// It is a label, and there is no telling of what.
	case p.isTitle(spare, whole):
		return whole
	}
	p.doubt("%s was not fully understood; its courses were read as needed.", quote(p.source(words)))
	return rule.All(whole, rule.Condition(p.source(words)))
}

// examples reads "a course in statistics, such as A": the example will do, and so may another.
func (p *passage) examples(words, shown tokens) *rule.Rule {
	p.doubt("%s names courses only as examples; any of them was read as enough.", quote(p.source(words)))
	return rule.Any(append(shown.leaves(), rule.Condition(p.source(words)))...)
}

// isListed reports whether the catalog has the course, or at least its subject.
func (p *passage) isListed(leaf *rule.Rule) bool {
	lead, _ := splitCode(leaf.Code)
	return p.find(leaf.Code) != nil || p.subjects[rule.Key(lead)] != ""
}
