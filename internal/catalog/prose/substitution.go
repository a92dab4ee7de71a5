package prose

import (
	"slices"

	"termwise/internal/catalog/rule"
)

// maxSubstituted bounds a rule's leaves, which each substitution can multiply.
const maxSubstituted = 200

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
	size := len(slices.Collect(rule.All(slices.Concat(p.before, p.beside)...).Leaves()))
	if size*len(ts[:pivot].leaves()) > maxSubstituted || !slices.ContainsFunc(p.named, isReplaced) {
		return false
	}
	other := p.expression(slices.DeleteFunc(slices.Clone(ts[:pivot]), func(t token) bool { return t.has(substitute) }))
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
