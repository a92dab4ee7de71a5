// Package rule is the tree of a requisite or a requirement, and its canonical text.
//
// [Parse] reads what [Rule.String] prints. A nil *Rule asks for nothing, and every
// method accepts one. Rules are never modified once built, so they may be shared.
package rule

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"termwise/internal/catalog/credit"
)

// Kind says which fields of a [Rule] apply.
type Kind uint8

// The kinds of rule.
const (
	KindCourse    Kind = iota // Code, MinGrade, Concurrent
	KindGroup                 // Count of Parts: all of them is "and", one is "or"
	KindCredits               // Credits from Pool; AtMost, Concurrent
	KindCourses               // Count courses from Pool; AtMost, Concurrent
	KindCondition             // Text, which the product cannot check
)

// Rule is one node of the tree.
type Rule struct {
	Kind       Kind
	Concurrent bool // the same term is early enough
	AtMost     bool // a limit on what a requirement counts, not a need
	Code       string
	MinGrade   string
	Text       string
	Count      int
	Credits    credit.Amount
	Pool       Pool
	Parts      []*Rule
}

// Key is the form in which codes are compared: upper case, with no spaces, "_" or "-".
func Key(code string) string {
	if key := AppendKey(make([]byte, 0, 32), code); string(key) != code {
		return string(key)
	}
	return code
}

// AppendKey appends a code's [Key].
func AppendKey(key []byte, code string) []byte {
	for _, r := range code {
		switch {
		case 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
			key = append(key, byte(r))
		case r != '_' && r != '-' && r != '`' && !unicode.IsSpace(r):
			key = utf8.AppendRune(key, unicode.ToUpper(r))
		}
	}
	return key
}

// Course asks for one course.
func Course(code string) *Rule {
	return &Rule{Kind: KindCourse, Code: oneLine(strings.ReplaceAll(code, "`", ""))}
}

// Condition quotes something that cannot be checked. Double quotes inside become single ones.
func Condition(text string) *Rule {
	return &Rule{Kind: KindCondition, Text: oneLine(strings.ReplaceAll(text, `"`, "'"))}
}

// oneLine leaves single spaces between words. Most text has them already, and is not copied.
func oneLine(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// All joins rules with "and", leaving out nil ones and flattening nested ones.
func All(parts ...*Rule) *Rule {
	if only, ok := sole(parts); ok {
		return only
	}
	flat := flatten(parts, (*Rule).IsAll)
	return group(len(flat), flat)
}

// Any joins rules with "or", leaving out nil ones and flattening nested ones.
func Any(parts ...*Rule) *Rule {
	if only, ok := sole(parts); ok {
		return only
	}
	return group(1, flatten(parts, (*Rule).IsAny))
}

// sole reports whether there is at most one rule to join, as there mostly is, so that nothing need be built.
func sole(parts []*Rule) (only *Rule, ok bool) {
	for _, part := range parts {
		if part != nil && only != nil {
			return nil, false
		} else if part != nil {
			only = part
		}
	}
	return only, true
}

// Of asks for count of the parts, or for all of them where there are no more than that.
func Of(count int, parts ...*Rule) *Rule {
	parts = flatten(parts, func(*Rule) bool { return false })
	switch {
	case count <= 0:
		return nil
	case count >= len(parts):
		return All(parts...)
	case count == 1:
		return Any(parts...)
	}
	return group(count, parts)
}

func flatten(parts []*Rule, opens func(*Rule) bool) []*Rule {
	flat := make([]*Rule, 0, len(parts))
	for _, part := range parts {
		if opens(part) {
			flat = append(flat, part.Parts...)
		} else if part != nil {
			flat = append(flat, part)
		}
	}
	return flat
}

func group(count int, parts []*Rule) *Rule {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return &Rule{Kind: KindGroup, Count: count, Parts: parts}
}

// IsAll reports whether the rule is an "and".
func (r *Rule) IsAll() bool { return r != nil && r.Kind == KindGroup && r.Count == len(r.Parts) }

// IsAny reports whether the rule is an "or".
func (r *Rule) IsAny() bool { return r != nil && r.Kind == KindGroup && r.Count == 1 }

// Leaves yields every node that is not a group, from left to right.
func (r *Rule) Leaves() iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) { r.walk(yield) }
}

func (r *Rule) walk(yield func(*Rule) bool) bool {
	if r == nil {
		return true
	}
	if r.Kind != KindGroup {
		return yield(r)
	}
	for _, part := range r.Parts {
		if !part.walk(yield) {
			return false
		}
	}
	return true
}

// Map builds the rule again with each leaf replaced by what change makes of a copy of it.
// A leaf changed to nil is left out.
func (r *Rule) Map(change func(leaf Rule) *Rule) *Rule {
	if r == nil {
		return nil
	}
	if r.Kind != KindGroup {
		return change(*r)
	}
	parts := make([]*Rule, len(r.Parts))
	for i, part := range r.Parts {
		parts[i] = part.Map(change)
	}
	return Of(r.Count, parts...)
}

// MarshalText writes the canonical text.
func (r *Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads the canonical text.
func (r *Rule) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err != nil {
		return err
	}
	if parsed == nil {
		return &SyntaxError{Column: 1, Cause: "the rule is empty"}
	}
	*r = *parsed
	return nil
}
