package solve

import (
	"cmp"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// bulk is what an item brings to its term, with those that always come with it.
type bulk struct {
	load  int64
	items int
}

func (b bulk) class() place.Class { return place.Class{Size: b.load, Items: b.items} }

func compareBulk(a, b bulk) int { return cmp.Or(cmp.Compare(a.load, b.load), a.items-b.items) }

// bundle finds the items that are chosen together and share a term, as a lecture and its lab, and gives
// each set's whole bulk to one of them. Otherwise the relaxations would fill gaps with the labs.
func (f *frame) bundle() {
	f.bulks = make([]bulk, len(f.items))
	leaders := make([]int32, len(f.items))
	for i := range f.possible {
		f.bulks[i], leaders[i] = bulk{f.items[i].Load, 1}, i
	}
	leaderOf := func(i int32) int32 {
		for leaders[i] != i {
			i = leaders[i]
		}
		return i
	}
	needs := map[[2]int32]bool{}
	for _, leaf := range f.leaves {
		timing := leaf.need.Pool.Timing
		if timing == plan.Before || leaf.guard != leaf.owner || f.program.high[leaf.owner] == 0 {
			continue
		}
		for item := range f.essentials(leaf) {
			needs[[2]int32{leaf.owner, item}] = true
			together := needs[[2]int32{item, leaf.owner}] || timing == plan.SameTerm && f.program.low[leaf.owner] == 1
			if a, b := leaderOf(item), leaderOf(leaf.owner); together && a != b {
				f.bulks[a] = bulk{f.bulks[a].load + f.bulks[b].load, f.bulks[a].items + f.bulks[b].items}
				f.bulks[b], leaders[b] = bulk{}, a
			}
		}
	}
}

// leaders yields the possible items that stand for their bundles.
func (f *frame) leaders(yield func(int32) bool) {
	for i, b := range f.bulks {
		if b.items > 0 && f.program.high[i] == 1 && !yield(int32(i)) {
			return
		}
	}
}
