package prose

import (
	"slices"

	"termwise/internal/catalog/rule"
)

// token is a word, a phrase, a course or a pair of brackets with what they hold.
type token struct {
	is         role
	start, end int
	// value is a vocabulary phrase, the digits of a number or level, a grade, or how a subject is written.
	value string
	rule  *rule.Rule // of a course, a quantity or a choice
	inner tokens     // of a bracket
}

type tokens []token

func (t *token) has(roles role) bool { return t.is&roles != 0 }

// at reports whether there is a token at this place with one of the roles.
func (ts tokens) at(i int, roles role) bool { return 0 <= i && i < len(ts) && ts[i].has(roles) }

// index is the place of the first token with one of the roles, or -1.
func (ts tokens) index(roles role) int {
	for i := range ts {
		if ts[i].has(roles) {
			return i
		}
	}
	return -1
}

func (ts tokens) has(roles role) bool { return ts.index(roles) >= 0 }

func (ts tokens) roles() (every role) {
	for i := range ts {
		every |= ts[i].is
	}
	return every
}

// says reports whether a token is one of these phrases of the vocabulary.
func (ts tokens) says(phrases ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return slices.Contains(phrases, t.value) })
}

// skip is the first place from i on whose token has none of the roles.
func (ts tokens) skip(i int, roles role) int {
	for ts.at(i, roles) {
		i++
	}
	return i
}

// skipBack is the first place of the run of tokens with these roles that ends before i.
func (ts tokens) skipBack(i int, roles role) int {
	for ts.at(i-1, roles) {
		i--
	}
	return i
}

// until is the first place from i on whose token has one of the roles, or the end.
func (ts tokens) until(i int, roles role) int {
	for i < len(ts) && !ts[i].has(roles) {
		i++
	}
	return i
}

// since is the place after the last token before i that has one of the roles, or the start.
func (ts tokens) since(i int, roles role) int {
	for i > 0 && !ts[i-1].has(roles) {
		i--
	}
	return i
}

// only reports whether every token has one of the roles.
func (ts tokens) only(roles role) bool { return ts.skip(0, roles) == len(ts) }

func (ts tokens) trim(roles role) tokens {
	ts = ts[ts.skip(0, roles):]
	return ts[:ts.skipBack(len(ts), roles)]
}

// holds is has, looking inside brackets too.
func (ts tokens) holds(roles role) bool {
	for i := range ts {
		if ts[i].has(roles) || ts[i].inner.holds(roles) {
			return true
		}
	}
	return false
}

// checkableAt reports whether the token at this place names courses.
func (ts tokens) checkableAt(i int) bool {
	return 0 <= i && i < len(ts) && ts[i:i+1].holds(course|quantity)
}

// leaves lists the courses and quantities, those in brackets too.
func (ts tokens) leaves() []*rule.Rule {
	var found []*rule.Rule
	for i := range ts {
		if ts[i].has(course | quantity) {
			found = slices.AppendSeq(found, ts[i].rule.Leaves())
		}
		found = append(found, ts[i].inner.leaves()...)
	}
	return found
}

// fuse puts one token in the place of those in [from, to).
func (ts tokens) fuse(from, to int, fused token) tokens {
	fused.start, fused.end = ts[from].start, ts[to-1].end
	return slices.Replace(ts, from, to, fused)
}
