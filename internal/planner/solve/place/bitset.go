package place

import "math/bits"

// bitset is a view of words in an arena. The search keeps millions of them side by side, so it has no header.
type bitset []uint64

func wordsFor(size int) int { return (size + 63) >> 6 }

// newBitsets returns count sets of this size, in one allocation.
func newBitsets(count, size int) []bitset {
	words := wordsFor(size)
	arena, sets := make([]uint64, count*words), make([]bitset, count)
	for i := range sets {
		sets[i] = arena[i*words : (i+1)*words]
	}
	return sets
}

func (s bitset) has(i int32) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s bitset) add(i int32)      { s[i>>6] |= 1 << (i & 63) }
func (s bitset) remove(i int32)   { s[i>>6] &^= 1 << (i & 63) }

func (s bitset) addAll(other bitset) {
	for w, word := range other {
		s[w] |= word
	}
}

func (s bitset) hasAll(members []int32) bool {
	for _, i := range members {
		if !s.has(i) {
			return false
		}
	}
	return true
}

func (s bitset) hasAny(members []int32) bool {
	for _, i := range members {
		if s.has(i) {
			return true
		}
	}
	return false
}

func (s bitset) members(yield func(int32) bool) {
	for w, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(int32(w<<6 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// addShifted makes the set the sums of a member of from and either nothing or size.
func (s bitset) addShifted(from bitset, size int64) {
	words, offset := int(size>>6), size&63
	for w := len(s) - 1; w >= 0; w-- {
		word := from[w]
		if w >= words {
			word |= from[w-words] << offset
		}
		if w > words {
			word |= from[w-words-1] >> (64 - offset)
		}
		s[w] = word
	}
}

// lastUpTo is the greatest member that is no more than most. The set must hold 0.
func (s bitset) lastUpTo(most int64) int64 {
	w := most >> 6
	word := s[w] & (^uint64(0) >> (63 - most&63))
	for word == 0 {
		w--
		word = s[w]
	}
	return w<<6 + int64(bits.Len64(word)) - 1
}
