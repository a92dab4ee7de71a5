package prose

import (
	"strings"

	"termwise/internal/catalog/rule"
)

// condition quotes words that name nothing that can be checked, with a doubt unless their kind is known.
func (p *passage) condition(words tokens) *rule.Rule {
	core := words.trim(filler | separator | stop)
	if len(core) == 0 || core.only(nothing|filler) {
		return nil
	}
	if name := p.uniform(words); name != "" {
		return rule.Condition(name)
	}
	if len(core) == 1 && core[0].has(quoted) {
		return rule.Condition(core[0].value)
	}
	words = words.trim(separator | stop | colon)
	if credits := p.vagueQuantity(words); credits != nil {
		return credits
	}
	for len(words) > 1 && (words[0].has(article|with) || words[0].value == "by" || words[0].value == "the") {
		words = words[1:]
	}
	if last := len(words) - 1; words[last].value == "required" && last > 0 && !words.has(negation) {
		words = words[:max(words.skipBack(last, filler), 1)]
	}
	text := p.source(words)
	if words[0].has(restricted) && len(words) > 1 && !words[:1].says("restriction", "restrictions", "open to", "available to") {
		text = "restricted to " + p.source(words[1:])
	}
	if last := len(words) - 1; words[last:].says("requirement", "requirements") && !words.holds(course|quantity|negation) {
		// "Satisfaction of the writing requirements" is the "writing requirement".
		if first := words.skip(0, filler); first < last {
			if words[first].value == "satisfaction" {
				first = min(words.skip(first+1, filler), last)
			}
			return rule.Condition(strings.TrimSuffix(p.source(words[first:]), "s"))
		}
	}
	if row := p.titled(text); row != nil {
		if row.title != text {
			p.doubt("%s was read as %s, which has that title.", quote(text), row.code)
		}
		return rule.Course(row.code)
	}
	switch {
	case words.holds(course|quantity) || !words.holds(recognised) && (!p.byName || !isCapitalised(text) || len(words) > 8):
		p.doubt(notUnderstood, quote(text))
	case !words.holds(recognised):
		return rule.Course(text)
	}
	return rule.Condition(text)
}

// vagueQuantity reads "24 credits in the sciences": whatever the pool is, there must be that many credits.
func (p *passage) vagueQuantity(words tokens) *rule.Rule {
	at := words.index(quantity)
	if at < 0 || words[at].rule.Kind != rule.KindCredits || words.holds(course) || words.has(negation|atMost|except) {
		return nil
	}
	if words[at+1:].only(filler|enrol) && words[:at].has(recognised) {
		return rule.All(p.condition(words[:at].trim(filler)), words[at].rule)
	}
	p.doubt("Which courses count for %s was not understood, so it is kept as a condition.", quote(p.source(words)))
	return rule.All(&rule.Rule{Kind: rule.KindCredits, Credits: words[at].rule.Credits}, rule.Condition(p.source(words[words.skip(0, filler):])))
}

// titled finds the one other course with this title. A single word in lower case is a field, and no title.
func (p *passage) titled(text string) *listing {
	if len(text) > 80 || !isCapitalised(text) {
		return nil
	}
	if row := p.byTitle()[rule.Key(text)]; row != nil && row.code != p.own && (row.title == text || strings.Contains(text, " ")) {
		return row
	}
	return nil
}

// uniform gives the commonest conditions one wording each, so that granting one grants it everywhere.
func (p *passage) uniform(words tokens) string {
	const plain = filler | enrol | restricted | orAbove
	switch {
	case words.has(standing) && words.only(plain|standing):
		return words[words.index(standing)].value
	case words.has(equivalent) && words.only(plain|equivalent):
		return "equivalent"
	case !words.has(consent) || !words.only(plain|consent|authority):
		return ""
	case !words.has(authority):
		return "permission"
	case strings.Contains(words[words.index(authority)].value, "dep"):
		return "permission of department"
	}
	return "permission of instructor"
}
