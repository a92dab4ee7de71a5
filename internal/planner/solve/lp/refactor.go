package lp

import (
	"math"
	"slices"
)

// pivotShare is the least that a pivot may be of the largest entry in its row.
const pivotShare = 0.1

// elimination is the workspace for factoring the kernel: the rows that are nonbasic, over the caller's variables that are basic.
type elimination struct {
	rows    []int32 // the kernel's, as variables
	columns []int32
	// users lists, by caller's variable, the positions in rows that have it. Uses counts those that are still to be eliminated.
	users [][]int32
	uses  []int32
	// open counts, by position, the columns of a row that have no pivot yet. It is done once the row has its own.
	open    []int32
	pivoted []bool // by caller's variable
	lonely  []int32
	lower   factors
	places  []int32 // by position: the column of its pivot
	reduced []float64
}

const done = math.MaxInt32

// refactor replaces the basis's factors, which grow with each pivot, by a sparse LU. It reports whether the basis is sound.
func (p *Program) refactor() bool {
	e := &p.elimination
	p.findKernel()
	p.basis.reset()
	e.lower.reset()
	clear(p.line)
	for range e.rows {
		if !p.eliminate(e.nextRow()) {
			return false
		}
	}
	for _, one := range slices.Backward(e.lower.list) {
		for at := one.from; at < one.to; at++ {
			p.basis.put(e.lower.indices[at], e.lower.entries[at])
		}
		p.basis.finish(one.at, 1)
	}
	for position, v := range e.rows {
		row, scale := p.rowOf(v)
		for i, term := range row.Vars {
			if p.place[term] >= 0 {
				p.basis.put(term, row.Coefs[i]*scale)
			}
		}
		p.basis.finish(e.places[position], 1)
	}
	p.renumber()
	p.factored = p.basis.size()
	p.spend(4*p.size + 8*p.factored)
	return true
}

func (p *Program) findKernel() {
	e := &p.elimination
	if e.users == nil {
		e.users, e.uses, e.pivoted, e.reduced = make([][]int32, p.size), make([]int32, p.size), make([]bool, p.size), make([]float64, p.size)
	}
	e.rows, e.columns, e.open, e.places, e.lonely = e.rows[:0], e.columns[:0], e.open[:0], e.places[:0], e.lonely[:0]
	for _, v := range p.basic {
		if int(v) < p.size {
			e.columns, e.users[v], e.pivoted[v] = append(e.columns, v), e.users[v][:0], false
		}
	}
	for _, v := range p.nonbasic {
		if int(v) < p.size {
			continue
		}
		row, _ := p.rowOf(v)
		open := int32(0)
		for _, term := range row.Vars {
			if p.place[term] < 0 {
				e.users[term], open = append(e.users[term], int32(len(e.rows))), open+1
			}
		}
		e.rows, e.open, e.places = append(e.rows, v), append(e.open, open), append(e.places, 0)
	}
	for _, v := range e.columns {
		if e.uses[v] = int32(len(e.users[v])); e.uses[v] == 1 {
			e.lonely = append(e.lonely, v)
		}
	}
}

// nextRow picks the position of a row that brings little fill: the last that has some column, or else the shortest.
func (e *elimination) nextRow() (position int32) {
	for len(e.lonely) > 0 {
		v := e.lonely[len(e.lonely)-1]
		e.lonely = e.lonely[:len(e.lonely)-1]
		if at := slices.IndexFunc(e.users[v], func(user int32) bool { return e.open[user] != done }); at >= 0 && !e.pivoted[v] {
			return e.users[v][at]
		}
	}
	for other, open := range e.open {
		if open <= 1 {
			return int32(other)
		} else if open < e.open[position] {
			position = int32(other)
		}
	}
	return position
}

// eliminate adds a row to both triangles.
func (p *Program) eliminate(position int32) bool {
	e, line := &p.elimination, p.line
	row, scale := p.rowOf(e.rows[position])
	e.open[position] = done
	filled, direct := p.filled[:0], true
	for i, term := range row.Vars {
		if p.place[term] >= 0 {
			continue
		}
		line[term] += row.Coefs[i] * scale
		filled, direct = append(filled, term), direct && !e.pivoted[term]
		if e.uses[term]--; e.uses[term] == 1 {
			e.lonely = append(e.lonely, term)
		}
	}
	if !direct {
		p.spend(p.basis.divideRow(line) + 2*len(e.columns))
		filled = filled[:0]
		for _, v := range e.columns {
			if line[v] != 0 {
				filled = append(filled, v)
			}
		}
	}
	pivot := e.pivotOf(line, filled)
	if p.filled = filled; pivot < 0 {
		return false
	}
	diagonal := line[pivot]
	for _, v := range filled {
		switch entry := line[v]; {
		case v == pivot || math.Abs(entry) < negligible:
		case e.pivoted[v]:
			e.lower.put(v, entry)
		default:
			p.basis.put(v, entry)
		}
		line[v] = 0
	}
	e.lower.finish(pivot, 1)
	p.basis.finish(pivot, diagonal)
	e.pivoted[pivot], e.places[position] = true, pivot
	for _, user := range e.users[pivot] {
		if e.open[user] != done {
			e.open[user]--
		}
	}
	return true
}

// pivotOf picks, of a row's entries that are large enough, the one whose column the fewest other rows have. With none it is -1.
func (e *elimination) pivotOf(line []float64, filled []int32) int32 {
	pivot, least := int32(-1), pivotTolerance
	for _, v := range filled {
		if !e.pivoted[v] {
			least = max(least, pivotShare*math.Abs(line[v]))
		}
	}
	for _, v := range filled {
		if !e.pivoted[v] && math.Abs(line[v]) >= least && (pivot < 0 || e.uses[v] < e.uses[pivot]) {
			pivot = v
		}
	}
	return pivot
}

// renumber gives each nonbasic variable the column that it has in the new factors.
func (p *Program) renumber() {
	e := &p.elimination
	copy(e.reduced, p.reduced)
	settle := func(v, column int32) {
		p.nonbasic[column], p.reduced[column], p.place[v] = v, e.reduced[p.place[v]], column
	}
	for v := range int32(p.size) {
		if p.place[v] >= 0 {
			settle(v, v)
		}
	}
	for position, v := range e.rows {
		settle(v, e.places[position])
	}
}
