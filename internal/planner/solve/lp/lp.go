// Package lp is a sparse dual simplex for searches that add rows and change bounds as they go.
//
// Every variable is boxed, so any basis is dual feasible once the nonbasic variables sit at the
// right bounds, and each Solve carries on from the last. Rounding can cost time but never a wrong
// proof: Infeasible is reported only after its certificate has been checked against the rows as given.
package lp

import (
	"math"
	"slices"
)

// Row asks that the sum of Coefs[i] * Vars[i] be at least Low.
type Row struct {
	Vars  []int32
	Coefs []float64
	Low   float64
	// Tag is the caller's name for the row.
	Tag int
}

// Program minimises a linear cost over boxed variables.
//
// Its basis is square in the caller's variables, with a row for each nonbasic one, so rows that do not bind
// come and go without changing it. Of the tableau, only the line of each pivot is ever worked out.
type Program struct {
	// Steps counts the work done, in units of a few dozen multiplications.
	Steps int64

	size  int       // variables 0..size-1 are the caller's; each later one is the sum of a row
	cost  []float64 // by caller's variable
	low   []float64 // by variable, as are the next three
	high  []float64
	value []float64
	place []int32 // its column, or the complement of its line
	rows  []Row   // by variable less size
	scale []float64
	spare []int32 // the variables of dropped rows

	nonbasic []int32   // by column
	reduced  []float64 // by column
	basic    []int32   // by line
	norms    []float64 // by line: 1 + the sum of its squares
	// moved says that the basic variables have yet to follow the others.
	moved bool

	basis       factors
	factored    int // the basis's size when it was last factored
	elimination elimination

	line    []float64 // by column: the one last worked out
	filled  []int32   // its columns that are not zero
	columns []triple
	breaks  []breakpoint
}

// New returns a program with no rows. It takes over the slices.
func New(cost, low, high []float64) *Program {
	n := len(cost)
	p := &Program{
		size: n, cost: cost, low: low, high: high,
		value: make([]float64, n), place: make([]int32, n),
		nonbasic: make([]int32, n), reduced: make([]float64, n), line: make([]float64, n), columns: make([]triple, n),
	}
	p.restart()
	return p
}

func (p *Program) spend(multiplications int) { p.Steps += int64(multiplications/24) + 1 }

// restart returns to the basis of rows alone, which clears whatever rounding has built up.
func (p *Program) restart() {
	rows := slices.DeleteFunc(slices.Concat(p.basic, p.nonbasic), func(v int32) bool { return int(v) < p.size })
	p.basic, p.norms, p.factored = p.basic[:0], p.norms[:0], 0
	p.basis.reset()
	for v := range int32(p.size) {
		p.nonbasic[v], p.place[v], p.reduced[v] = v, v, p.cost[v]
		p.value[v] = p.restingValue(v)
	}
	for _, v := range rows {
		p.addLine(v)
	}
}

func (p *Program) restingValue(v int32) float64 {
	if p.reduced[p.place[v]] < 0 {
		return p.high[v]
	}
	return p.low[v]
}

// rowOf is the row that a variable is the sum of, and what its coefficients are to be multiplied by.
func (p *Program) rowOf(v int32) (*Row, float64) {
	return &p.rows[int(v)-p.size], p.scale[int(v)-p.size]
}

// Value is a variable's value in the last solution.
func (p *Program) Value(v int32) float64 { return p.value[v] }

// Rows counts the rows.
func (p *Program) Rows() int { return len(p.basic) }

// Bytes is about the memory that the basis holds.
func (p *Program) Bytes() int64 { return int64(p.basis.size()) * 24 }

// SetBounds gives a variable another box.
func (p *Program) SetBounds(v int32, low, high float64) {
	if p.low[v] == low && p.high[v] == high {
		return
	}
	if p.low[v], p.high[v] = low, high; p.place[v] >= 0 && p.value[v] != p.restingValue(v) {
		p.value[v], p.moved = p.restingValue(v), true
	}
}

// Add adds a row, and keeps its slices.
func (p *Program) Add(row Row) {
	v := int32(len(p.value))
	if last := len(p.spare) - 1; last >= 0 {
		v, p.spare = p.spare[last], p.spare[:last]
	} else {
		p.low, p.high, p.value = append(p.low, 0), append(p.high, math.Inf(1)), append(p.value, 0)
		p.place, p.rows, p.scale = append(p.place, 0), append(p.rows, Row{}), append(p.scale, 0)
	}
	largest := math.SmallestNonzeroFloat32
	for _, coef := range row.Coefs {
		largest = max(largest, math.Abs(coef))
	}
	p.rows[int(v)-p.size], p.scale[int(v)-p.size], p.low[v] = row, 1/largest, row.Low/largest
	p.addLine(v)
}

func (p *Program) addLine(v int32) {
	row, scale := p.rowOf(v)
	p.value[v] = 0
	for i, term := range row.Vars {
		p.value[v] += row.Coefs[i] * scale * p.value[term]
	}
	p.place[v] = ^int32(len(p.basic))
	p.basic, p.norms = append(p.basic, v), append(p.norms, 1+p.findLine(v))
}

// findLine writes a basic variable in terms of the nonbasic ones, and returns the sum of the squares.
func (p *Program) findLine(v int32) (squares float64) {
	if clear(p.line); int(v) < p.size {
		p.line[v] = 1
	} else {
		p.addRowTo(p.line, v, 1)
	}
	p.spend(p.basis.divideRow(p.line) + p.size)
	p.filled = p.filled[:0]
	for column, entry := range p.line {
		if entry != 0 && math.Abs(entry) >= negligible {
			p.filled, squares = append(p.filled, int32(column)), squares+entry*entry
		}
	}
	return squares
}

// DropSlack removes the rows that the last solution meets without resting on them, and reports their tags.
func (p *Program) DropSlack(dropped func(tag int)) {
	kept := 0
	for i, v := range p.basic {
		if int(v) >= p.size && p.value[v] >= p.low[v]-feasibilityTolerance {
			dropped(p.rows[int(v)-p.size].Tag)
			p.spare = append(p.spare, v)
			continue
		}
		p.basic[kept], p.norms[kept], p.place[v] = v, p.norms[i], ^int32(kept)
		kept++
	}
	p.basic, p.norms = p.basic[:kept], p.norms[:kept]
}
