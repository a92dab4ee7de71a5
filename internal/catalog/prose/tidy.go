package prose

import (
	"slices"
	"strings"

	"termwise/internal/catalog/rule"
)

// tidy drops the parts of a rule that add nothing to their siblings.
func tidy(r *rule.Rule) *rule.Rule {
	if r == nil || r.Kind != rule.KindGroup {
		return r
	}
	parts := make([]*rule.Rule, len(r.Parts))
	for i, part := range r.Parts {
		parts[i] = tidy(part)
	}
	if r = rule.Of(r.Count, parts...); !r.IsAll() && !r.IsAny() {
		return r
	}
	// A part adds nothing to an "and" where another implies it, nor to an "or" where it implies another.
	covers := implies
	if r.IsAny() {
		covers = func(a, b *rule.Rule) bool { return implies(b, a) }
	}
	kept := parts[:0]
	for _, part := range r.Parts {
		if at := slices.IndexFunc(kept, func(other *rule.Rule) bool { return covers(other, part) || covers(part, other) }); at < 0 {
			kept = append(kept, part)
		} else if !covers(kept[at], part) {
			kept[at] = part
		}
	}
	if r.IsAny() {
		return rule.Any(kept...)
	}
	return rule.All(kept...)
}

// implies reports whether meeting one leaf plainly meets another.
func implies(a, b *rule.Rule) bool {
	switch {
	case a.Kind != b.Kind || a.Concurrent && !b.Concurrent:
		return false
	case a.Kind == rule.KindCourse:
		return a.Code == b.Code && (b.MinGrade == "" || a.MinGrade == b.MinGrade || isTransferGrade(a.MinGrade))
	case a.Kind == rule.KindCondition:
		return a.Text == b.Text
	}
	return isTotal(a) && isTotal(b) && a.Credits >= b.Credits
}

// isTransferGrade tells the "TC" of "A (min C) or A (min TC)". Being on no scale, it would let any grade pass.
func isTransferGrade(grade string) bool { return strings.HasPrefix(grade, "T") }
