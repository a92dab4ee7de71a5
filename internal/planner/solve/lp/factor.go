package lp

import (
	"math"
	"slices"
)

// factors is a square matrix as a product of matrices that each differ from the identity in one row.
type factors struct {
	list    []factor
	indices []int32
	entries []float64
}

// factor is one such row. Its entries off the diagonal are at from:to.
type factor struct {
	at, from, to int32
	inverse      float64 // of the diagonal entry
}

// triple is an element of three vectors, which are quicker solved for together.
type triple struct{ value, column, overlap float64 }

func (f *factors) reset() { f.list, f.indices, f.entries = f.list[:0], f.indices[:0], f.entries[:0] }

func (f *factors) size() int { return len(f.list) + len(f.indices) }

// put adds an entry to the factor that [factors.finish] will end.
func (f *factors) put(index int32, entry float64) {
	f.indices, f.entries = append(f.indices, index), append(f.entries, entry)
}

func (f *factors) finish(at int32, diagonal float64) {
	from, to := int32(0), int32(len(f.indices))
	if len(f.list) > 0 {
		from = f.list[len(f.list)-1].to
	}
	if from < to || diagonal != 1 {
		f.list = append(f.list, factor{at, from, to, 1 / diagonal})
	}
}

// divideRow multiplies a row by the matrix's inverse, and returns how much work that took.
func (f *factors) divideRow(row []float64) (work int) {
	for _, one := range f.list {
		if row[one.at] == 0 {
			continue
		}
		share := row[one.at] * one.inverse
		if math.Abs(share) < negligible {
			row[one.at] = 0
			continue
		}
		row[one.at] = share
		entries := f.entries[one.from:one.to]
		for i, index := range f.indices[one.from:one.to] {
			row[index] -= share * entries[i]
		}
		work += len(entries)
	}
	return work + len(f.list)
}

// divideColumns multiplies the matrix's inverse by three columns.
func (f *factors) divideColumns(columns []triple) {
	for _, one := range slices.Backward(f.list) {
		sum, own := dot(columns, f.indices[one.from:one.to], f.entries[one.from:one.to]), &columns[one.at]
		*own = triple{(own.value - sum.value) * one.inverse, (own.column - sum.column) * one.inverse, (own.overlap - sum.overlap) * one.inverse}
	}
}

func dot(columns []triple, indices []int32, entries []float64) (sum triple) {
	entries = entries[:len(indices)]
	for i, index := range indices {
		t, entry := &columns[index], entries[i]
		sum = triple{sum.value + entry*t.value, sum.column + entry*t.column, sum.overlap + entry*t.overlap}
	}
	return sum
}
