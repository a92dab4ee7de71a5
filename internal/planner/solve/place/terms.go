package place

import (
	"math/bits"

	"termwise/internal/catalog"
)

// Never is later than any term.
const Never = catalog.MaxTerms + 1

// Terms is a set of term indexes.
type Terms [(catalog.MaxTerms + 63) / 64]uint64

// Span is the terms from first to last, both included.
func Span(first, last int) (span Terms) {
	for w := max(first, 0) >> 6; w <= last>>6 && w < len(span); w++ {
		span[w] = ^uint64(0)
		if w == first>>6 {
			span[w] <<= first & 63
		}
		if w == last>>6 {
			span[w] &= ^uint64(0) >> (63 - last&63)
		}
	}
	return span
}

// Add puts a term in the set.
func (s *Terms) Add(term int) { s[term>>6] |= 1 << (term & 63) }

// Remove takes a term out of the set.
func (s *Terms) Remove(term int) { s[term>>6] &^= 1 << (term & 63) }

// Has reports whether a term is in the set.
func (s *Terms) Has(term int) bool { return s[term>>6]>>(term&63)&1 != 0 }

// And is the terms in both sets.
func (s *Terms) And(other Terms) Terms {
	for w := range other {
		other[w] &= s[w]
	}
	return other
}

// Or is the terms in either set.
func (s *Terms) Or(other Terms) Terms {
	for w := range other {
		other[w] |= s[w]
	}
	return other
}

// Within reports whether every term is also in the other set.
func (s *Terms) Within(other *Terms) bool { return s.And(*other) == *s }

// Next is the first term in the set from this one on, or Never.
func (s *Terms) Next(from int) int {
	for w, mask := from>>6, ^uint64(0)<<(from&63); w < len(s); w, mask = w+1, ^uint64(0) {
		if word := s[w] & mask; word != 0 {
			return w<<6 + bits.TrailingZeros64(word)
		}
	}
	return Never
}

// Last is the last term in the set, or -1.
func (s *Terms) Last() int {
	for w := len(s) - 1; w >= 0; w-- {
		if s[w] != 0 {
			return w<<6 + bits.Len64(s[w]) - 1
		}
	}
	return -1
}
