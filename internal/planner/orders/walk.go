package orders

import (
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// walk takes steps one at a time, and keeps the ready ones in a Fenwick tree so that a pick takes O(log n).
type walk struct {
	progress
	weight []int64 // by step, while it is ready
	held   []int64 // by step: what the tree holds for it
	tree   []int64
	total  int64
}

// newWalk weighs every step alike where weight is nil. No step is ready before [walk.open].
func newWalk(r *Rules, weight []int64) *walk {
	if weight == nil {
		weight = slices.Repeat([]int64{1}, r.steps)
	}
	w := &walk{progress: newProgress(r), weight: weight, held: make([]int64, r.steps), tree: make([]int64, r.steps+1)}
	w.changed = w.refresh
	return w
}

func (w *walk) open(steps []int) {
	for _, step := range steps {
		w.refresh(step)
	}
}

func (w *walk) refresh(step int) {
	if w.taken[step] || w.waits(step) {
		w.hold(step, 0)
	} else {
		w.hold(step, w.weight[step])
	}
}

func (w *walk) hold(step int, weight int64) {
	change := weight - w.held[step]
	w.held[step] = weight
	w.total += change
	for i := step + 1; change != 0 && i < len(w.tree); i += i & -i {
		w.tree[i] += change
	}
}

// at finds the ready step at this offset into the summed weights.
func (w *walk) at(offset int64) int {
	step := 0
	for span := 1 << bits.Len(uint(w.steps)); span > 0; span /= 2 {
		if step+span < len(w.tree) && w.tree[step+span] <= offset {
			step += span
			offset -= w.tree[step]
		}
	}
	return step
}

func (w *walk) advance(step int) {
	w.take(step)
	w.refresh(step)
}

func (w *walk) retreat(step int) {
	w.undo(step)
	w.refresh(step)
}

// rest takes and yields the lowest ready step, until there is none.
func (w *walk) rest() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w.total > 0 {
			step := w.at(0)
			if w.advance(step); !yield(step) {
				return
			}
		}
	}
}

// wander draws an order of one independent part, each step in proportion to its weight.
// It also returns the base-10 logarithm of one over the chance of that order.
func (w *walk) wander(part []int, random *rand.Rand) (order []int, rarity float64) {
	order = make([]int, 0, len(part))
	for w.open(part); w.total > 0; {
		step := w.at(random.Int64N(w.total))
		rarity += math.Log10(float64(w.total) / float64(w.weight[step]))
		w.advance(step)
		order = append(order, step)
	}
	for _, step := range slices.Backward(order) {
		w.retreat(step)
	}
	for _, step := range part {
		w.hold(step, 0)
	}
	return order, rarity
}

// All yields every order, lowest steps first. The slice is reused.
func (r *Rules) All() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		w := newWalk(r, nil)
		w.open(r.everyStep())
		order := slices.Collect(w.rest())
		ranks := make([]int64, len(order)) // of each step among those that were ready in its place
		for yield(order) {
			place := len(order) - 1
			for ; place >= 0; place-- {
				if w.retreat(order[place]); ranks[place]+1 < w.total {
					break
				}
				ranks[place] = 0
			}
			if place < 0 {
				return
			}
			ranks[place]++
			order[place] = w.at(ranks[place])
			w.advance(order[place])
			order = slices.AppendSeq(order[:place+1], w.rest())
		}
	}
}
