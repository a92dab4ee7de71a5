package draw

import "iter"

// grouped sorts values into lists by their keys, which share one array. It calls each twice.
func grouped[V any](keys int, each func(add func(key int, value V))) [][]V {
	sizes, total := make([]int, keys), 0
	each(func(key int, _ V) { sizes[key]++; total++ })
	lists, room := make([][]V, keys), make([]V, total)
	for key, size := range sizes {
		lists[key], room = room[:0:size], room[size:]
	}
	each(func(key int, value V) { lists[key] = append(lists[key], value) })
	return lists
}

// runs yields each stretch of a sorted list whose items compare equal.
func runs(sorted []int, compare func(a, b int) int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for start, end := 0, 1; end <= len(sorted); end++ {
			if end == len(sorted) || compare(sorted[start], sorted[end]) != 0 {
				if !yield(sorted[start:end:end]) {
					return
				}
				start = end
			}
		}
	}
}
