// Package lp is a small dual simplex for searches that add rows and change bounds as they go.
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

// Program minimises a linear cost over boxed variables. Its tableau is dense, with a line for each
// row and a column for each variable, which suits a few hundred of each.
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
	lines    [][]float64
	norms    []float64 // by line: 1 + the sum of its squares
	unused   [][]float64

	filled  []int32
	breaks  []breakpoint
	scratch []float64
}

// New returns a program with no rows. It takes over the slices.
func New(cost, low, high []float64) *Program {
	n := len(cost)
	p := &Program{
		size: n, cost: cost, low: low, high: high,
		value: make([]float64, n), place: make([]int32, n),
		nonbasic: make([]int32, n), reduced: make([]float64, n), scratch: make([]float64, n),
	}
	p.restart()
	return p
}

// restart returns to the basis of rows alone, which clears whatever rounding has built up.
func (p *Program) restart() {
	var rows []int32
	for _, v := range slices.Concat(p.basic, p.nonbasic) {
		if int(v) >= p.size {
			rows = append(rows, v)
		}
	}
	p.unused = append(p.unused, p.lines...)
	p.basic, p.lines, p.norms = p.basic[:0], p.lines[:0], p.norms[:0]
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

// Value is a variable's value in the last solution.
func (p *Program) Value(v int32) float64 { return p.value[v] }

// Rows counts the rows.
func (p *Program) Rows() int { return len(p.lines) }

// Bytes is about the memory that the tableau holds.
func (p *Program) Bytes() int64 { return int64(len(p.lines)+len(p.unused)) * int64(p.size) * 8 }

// SetBounds gives a variable another box.
func (p *Program) SetBounds(v int32, low, high float64) {
	if p.low[v] == low && p.high[v] == high {
		return
	}
	p.low[v], p.high[v] = low, high
	if column := p.place[v]; column >= 0 {
		p.move(column, p.restingValue(v)-p.value[v])
	}
}

// move shifts a nonbasic variable, and the basic ones with it.
func (p *Program) move(column int32, by float64) {
	if by == 0 {
		return
	}
	p.value[p.nonbasic[column]] += by
	for i, line := range p.lines {
		p.value[p.basic[i]] += line[column] * by
	}
	p.Steps += int64(len(p.lines) >> 3)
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
	var line []float64
	if last := len(p.unused) - 1; last >= 0 {
		line, p.unused = p.unused[last], p.unused[:last]
		clear(line)
	} else {
		line = make([]float64, p.size)
	}
	row, sum := &p.rows[int(v)-p.size], 0.0
	for i, term := range row.Vars {
		coef := row.Coefs[i] * p.scale[int(v)-p.size]
		sum += coef * p.value[term]
		if at := p.place[term]; at >= 0 {
			line[at] += coef
		} else {
			for column, entry := range p.lines[^at][:len(line)] {
				line[column] += coef * entry
			}
			p.Steps += int64(p.size >> 5)
		}
	}
	norm := 1.0
	for _, entry := range line {
		norm += entry * entry
	}
	p.value[v], p.place[v] = sum, ^int32(len(p.lines))
	p.basic, p.lines, p.norms = append(p.basic, v), append(p.lines, line), append(p.norms, norm)
	p.Steps += int64(p.size>>4) + 1
}

// DropSlack removes the rows that the last solution meets without resting on them, and reports their tags.
func (p *Program) DropSlack(dropped func(tag int)) {
	kept := 0
	for i, v := range p.basic {
		if int(v) >= p.size && p.value[v] >= p.low[v]-feasibilityTolerance {
			dropped(p.rows[int(v)-p.size].Tag)
			p.spare, p.unused = append(p.spare, v), append(p.unused, p.lines[i])
			continue
		}
		p.basic[kept], p.lines[kept], p.norms[kept], p.place[v] = v, p.lines[i], p.norms[i], ^int32(kept)
		kept++
	}
	p.basic, p.lines, p.norms = p.basic[:kept], p.lines[:kept], p.norms[:kept]
}
