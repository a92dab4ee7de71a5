package place

import (
	"cmp"
	"math"
	"slices"
)

// layer is the distinct sets of blocks that the first steps can hold, of which it keeps the cheapest.
type layer struct {
	words, width int
	sets         []uint64
	states       []state
	table        []int32 // open addressing over states, from 1
	// cutoff is the cost from which states are turned away, once the layer has overflowed.
	cutoff float64
}

type state struct {
	cost   float64
	hash   uint64
	parent int32
	at     int32 // its position in sets
}

func (l *layer) set(s state) bitset { return l.sets[int(s.at)*l.words:][:l.words] }

func (l *layer) reset(width int) {
	l.width, l.sets, l.states, l.cutoff = width, l.sets[:0], l.states[:0], math.Inf(1)
	l.rehash()
}

func (l *layer) rehash() {
	size := 16
	for size < 4*len(l.states) {
		size *= 2
	}
	l.table = slices.Grow(l.table[:0], size)[:size]
	clear(l.table)
	for i, s := range l.states {
		*l.slot(s.hash, nil) = int32(i + 1)
	}
}

// slot finds the entry of a set, or the empty one where it belongs.
func (l *layer) slot(hash uint64, set bitset) *int32 {
	for at := hash; ; at++ {
		entry := &l.table[at&uint64(len(l.table)-1)]
		if *entry == 0 || l.states[*entry-1].hash == hash && slices.Equal(l.set(l.states[*entry-1]), set) {
			return entry
		}
	}
}

func (l *layer) add(set bitset, cost float64, parent int32) {
	hash := uint64(0)
	for _, word := range set {
		hash = (hash ^ word) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	hash *= 0xbf58476d1ce4e5b9
	hash ^= hash >> 32
	entry := l.slot(hash, set)
	if *entry != 0 {
		return
	}
	l.states, l.sets = append(l.states, state{cost, hash, parent, int32(len(l.states))}), append(l.sets, set...)
	*entry = int32(len(l.states))
	if len(l.states) >= 2*l.width {
		l.trim()
		l.rehash()
	} else if 2*len(l.states) > len(l.table) {
		l.rehash()
	}
}

// trim keeps the cheapest states, in order of cost.
func (l *layer) trim() {
	slices.SortFunc(l.states, func(a, b state) int {
		if a.cost != b.cost {
			return cmp.Compare(a.cost, b.cost)
		}
		return int(a.at - b.at)
	})
	if len(l.states) > l.width {
		l.states = l.states[:l.width]
		l.cutoff = l.states[l.width-1].cost
	}
	sets := make([]uint64, 0, cap(l.sets))
	for i := range l.states {
		sets = append(sets, l.set(l.states[i])...)
		l.states[i].at = int32(i)
	}
	l.sets = sets
}

// taste weighs what makes a block costly to leave for later, beside its size.
type taste struct {
	urgency float64 // being nearly due
	bulk    float64 // being large, since small blocks are what fills the last gaps
	// late, which may be nil, is the last term that suits each block's rank.
	late []float64
}

// stepsPerState is the work that a beam spends on listing the loads of one state, on average.
const stepsPerState = 160

// beam fills the steps one by one, keeping up to width states at each. It returns each block's term.
// Where it never had to leave a state or a load out, failing is a proof.
func (s *side) beam(width int, t taste, meter *Meter) ([]int, Outcome) {
	f := newFiller(s, t, meter)
	words := wordsFor(len(s.in.blocks))
	current, next := &layer{words: words}, &layer{words: words}
	current.reset(1)
	current.add(make(bitset, words), 0, 0)
	var history []trail
	whole := true
	for step := range s.in.Limits {
		next.reset(width)
		f.begin(step, next)
		budget := int64(width) * stepsPerState
		for i, st := range current.states {
			share := max(2*budget/int64(len(current.states)-i+1), stepsPerState/2)
			used, listedAll := f.expand(current.set(st), int32(i), share)
			budget, whole = budget-used, whole && listedAll
			if f.finished {
				return s.unwind(history, current.set(st), st.parent), Found
			} else if !meter.Running() {
				return nil, Undecided
			}
		}
		next.trim()
		meter.Spend(int64(len(next.states)) * 8)
		whole = whole && math.IsInf(next.cutoff, 1)
		if len(next.states) == 0 {
			break
		}
		history = append(history, current.trail())
		current, next = next, current
	}
	if whole {
		return nil, Impossible
	}
	return nil, Undecided
}

// trail is what is kept of a layer, to find the way back.
type trail struct {
	sets    []uint64
	parents []int32
}

func (l *layer) trail() trail {
	t := trail{slices.Clone(l.sets), make([]int32, len(l.states))}
	for i, s := range l.states {
		t.parents[i] = s.parent
	}
	return t
}

// unwind gives each block its term, from the state whose next step takes all that is left.
func (s *side) unwind(history []trail, set bitset, parent int32) []int {
	terms := make([]int, len(s.in.blocks))
	for b := range terms {
		terms[b] = s.term(len(history))
	}
	for step := len(history) - 1; step >= 0; step-- {
		for b := range set.members {
			terms[b] = s.term(step)
		}
		set, parent = history[step].sets[int(parent)*len(set):][:len(set)], history[step].parents[parent]
	}
	return terms
}
