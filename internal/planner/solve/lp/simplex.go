package lp

import "math"

// Outcome is how a Solve ended.
type Outcome uint8

// The outcomes.
const (
	Optimal Outcome = iota
	Infeasible
	// Unfinished means that the steps ran out, or that rounding spoiled a proof. Solve may be called again.
	Unfinished
)

const (
	feasibilityTolerance = 1e-8
	pivotTolerance       = 1e-7
	negligible           = 1e-11
)

type breakpoint struct {
	column       int32
	ratio, slope float64
}

// Solve pivots until the program is solved, or for about this many steps.
func (p *Program) Solve(steps int64) Outcome {
	if p.moved {
		p.follow(0)
	}
	for stop := p.Steps + steps; p.Steps < stop; {
		line, shortfall := p.worstLine()
		if line < 0 {
			return Optimal
		}
		if p.basis.size() > 3*p.factored+8*p.size && !p.refactor() {
			p.restart()
			break
		}
		squares := p.findLine(p.basic[line])
		if column := p.enteringColumn(shortfall); column >= 0 {
			p.pivot(line, column, shortfall > 0, squares)
		} else if p.certifies(line, shortfall > 0) {
			return Infeasible
		} else {
			p.restart()
			break
		}
	}
	return Unfinished
}

// worstLine picks, by steepest edge, a basic variable that is outside its box, and says how far it must rise.
func (p *Program) worstLine() (line int, shortfall float64) {
	line, worst := -1, 0.0
	for i, v := range p.basic {
		gap := p.low[v] - p.value[v]
		if gap <= feasibilityTolerance {
			if gap = p.high[v] - p.value[v]; gap >= -feasibilityTolerance {
				continue
			}
		}
		if score := gap * gap / max(p.norms[i], 1); score > worst {
			line, shortfall, worst = i, gap, score
		}
	}
	p.Steps += int64(len(p.basic)>>4) + 1
	return line, shortfall
}

// enteringColumn is the long-step ratio test: it flips the variables that are cheapest to move to their
// other bound, until one can close the gap. It returns -1 where all together cannot.
func (p *Program) enteringColumn(shortfall float64) int32 {
	p.breaks = p.breaks[:0]
	for _, column := range p.filled {
		entry := p.line[column]
		v, slope := p.nonbasic[column], math.Abs(entry)
		atLow := p.value[v] < p.low[v]+0.5*min(p.high[v]-p.low[v], 1)
		if slope > pivotTolerance && p.low[v] < p.high[v] && atLow == (entry*shortfall > 0) {
			p.breaks = append(p.breaks, breakpoint{column, math.Abs(p.reduced[column]) / slope, slope})
		}
	}
	p.Steps += int64(len(p.filled) >> 2)
	gap := math.Abs(shortfall)
	for passed := range p.breaks {
		rest, best := p.breaks[passed:], 0
		for i, b := range rest {
			// Among near ties the largest pivot is the steadiest.
			if b.ratio < rest[best].ratio-1e-10 || b.ratio < rest[best].ratio+1e-10 && b.slope > rest[best].slope {
				best = i
			}
		}
		p.Steps += int64(len(rest) >> 4)
		rest[0], rest[best] = rest[best], rest[0]
		v := p.nonbasic[rest[0].column]
		if gap -= rest[0].slope * (p.high[v] - p.low[v]); gap > feasibilityTolerance {
			continue
		}
		for _, flipped := range p.breaks[:passed] {
			v := p.nonbasic[flipped.column]
			p.value[v] = p.low[v] + p.high[v] - p.value[v]
		}
		return rest[0].column
	}
	return -1
}

// pivot exchanges the variable of the line that was last worked out with that of a column.
func (p *Program) pivot(at int, column int32, toLow bool, squares float64) {
	leaving, entering := p.basic[at], p.nonbasic[column]
	if p.value[leaving] = p.high[leaving]; toLow {
		p.value[leaving] = p.low[leaving]
	}
	price := p.reduced[column] / p.line[column]
	for _, other := range p.filled {
		if other != column {
			p.basis.put(other, p.line[other])
			p.reduced[other] -= price * p.line[other]
			p.columns[other].overlap = p.line[other]
		}
	}
	p.basis.finish(column, p.line[column])
	p.reduced[column], p.columns[column].column = price, 1
	p.basic[at], p.nonbasic[column] = entering, leaving
	p.place[entering], p.place[leaving] = ^int32(at), column
	p.follow(squares)
	p.norms[at] = 1 + (1+squares-p.line[column]*p.line[column])/(p.line[column]*p.line[column])
}

// follow works out the basic variables from the others. After a pivot on a line with this sum of squares, it also
// brings the norms up to date, from each line's entry in the pivot's column and its overlap with the pivot's line.
func (p *Program) follow(squares float64) {
	for column, v := range p.nonbasic {
		p.columns[column].value = p.value[v]
	}
	p.basis.divideColumns(p.columns)
	work := p.basis.size() + p.size + 4*len(p.basic)
	for i, v := range p.basic {
		var t triple
		if int(v) < p.size {
			t = p.columns[v]
		} else {
			row, scale := p.rowOf(v)
			t, work = dot(p.columns, row.Vars, row.Coefs), work+len(row.Vars)
			t = triple{t.value * scale, t.column * scale, t.overlap * scale}
		}
		if p.value[v] = t.value; t.column != 0 {
			p.norms[i] = max(p.norms[i]+t.column*(t.column*(1-squares)-2*t.overlap), 1+t.column*t.column)
		}
	}
	clear(p.columns)
	p.moved = false
	p.spend(work)
}

// certifies adds up the rows with the multipliers that a line suggests, and reports whether the sum
// cannot be met inside the boxes. Any multipliers that are not negative make that a proof.
func (p *Program) certifies(line int, tooLow bool) bool {
	sum, low, magnitude := make([]float64, p.size), 0.0, 0.0
	add := func(v int32, multiplier float64) {
		if int(v) < p.size || multiplier <= 0 {
			return
		}
		low += multiplier * p.low[v]
		magnitude += multiplier * (1 + math.Abs(p.low[v]))
		p.addRowTo(sum, v, multiplier)
	}
	sign := 1.0
	if tooLow {
		sign = -1
	}
	add(p.basic[line], 1)
	for _, column := range p.filled {
		add(p.nonbasic[column], sign*p.line[column])
	}
	most := 0.0
	for v, coef := range sum {
		most += max(coef*p.low[v], coef*p.high[v])
	}
	return most < low-1e-11*magnitude
}

// Bound is a lower bound on another cost, from the multipliers of the last solution. It is tight where
// that cost is close to the program's own. It leaves in reduced what each variable adds on leaving its cheaper bound.
func (p *Program) Bound(cost, reduced []float64) (bound float64) {
	copy(reduced, cost)
	for column, v := range p.nonbasic {
		if multiplier := p.reduced[column]; int(v) >= p.size && multiplier > 0 {
			bound += multiplier * p.low[v]
			p.addRowTo(reduced, v, -multiplier)
		}
	}
	for v, coef := range reduced {
		bound += min(coef*p.low[v], coef*p.high[v])
	}
	return bound - 1e-7*(1+math.Abs(bound))
}

func (p *Program) addRowTo(sum []float64, v int32, multiplier float64) {
	row, scale := p.rowOf(v)
	multiplier *= scale
	for i, term := range row.Vars {
		sum[term] += multiplier * row.Coefs[i]
	}
	p.Steps += int64(len(row.Vars) >> 4)
}
