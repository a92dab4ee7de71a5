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
	for stop := p.Steps + steps; p.Steps < stop; {
		line, shortfall := p.worstLine()
		if line < 0 {
			return Optimal
		}
		if column := p.enteringColumn(line, shortfall); column >= 0 {
			p.pivot(line, column, shortfall > 0)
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
func (p *Program) enteringColumn(line int, shortfall float64) int32 {
	p.filled, p.breaks = p.filled[:0], p.breaks[:0]
	for column, entry := range p.lines[line] {
		if entry == 0 {
			continue
		}
		p.filled = append(p.filled, int32(column))
		v, slope := p.nonbasic[column], math.Abs(entry)
		atLow := p.value[v] < p.low[v]+0.5*min(p.high[v]-p.low[v], 1)
		if slope > pivotTolerance && p.low[v] < p.high[v] && atLow == (entry*shortfall > 0) {
			p.breaks = append(p.breaks, breakpoint{int32(column), math.Abs(p.reduced[column]) / slope, slope})
		}
	}
	p.Steps += int64(p.size>>5 + len(p.filled)>>2)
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
			p.move(flipped.column, p.low[v]+p.high[v]-2*p.value[v])
		}
		return rest[0].column
	}
	return -1
}

func (p *Program) pivot(at int, column int32, toLow bool) {
	line, leaving, entering := p.lines[at], p.basic[at], p.nonbasic[column]
	target := p.high[leaving]
	if toLow {
		target = p.low[leaving]
	}
	inverse := 1 / line[column]
	by := (target - p.value[leaving]) * inverse
	p.value[leaving] = target
	p.value[entering] += by

	entries, norm := p.scratch[:len(p.filled)], 1.0
	for i, c := range p.filled {
		line[c] *= -inverse
		if c == column {
			line[c] = inverse
		}
		entries[i] = line[c]
		norm += line[c] * line[c]
	}
	p.norms[at] = norm
	for i, other := range p.lines {
		if factor := other[column]; factor != 0 && i != at {
			p.value[p.basic[i]] += factor * by
			p.norms[i] += substitute(other, column, p.filled, entries)
			p.Steps += int64(len(entries)>>4) + 1
		}
	}
	substitute(p.reduced, column, p.filled, entries)
	p.basic[at], p.nonbasic[column] = entering, leaving
	p.place[entering], p.place[leaving] = ^int32(at), column
	p.Steps += int64(len(p.lines) >> 3)
}

// substitute replaces a line's variable in one column by a sparse line, and returns the change in its sum of squares.
func substitute(line []float64, column int32, columns []int32, entries []float64) (change float64) {
	factor := line[column]
	line[column], change = 0, -factor*factor
	for i, c := range columns[:len(entries)] {
		before := line[c]
		after := before + factor*entries[i]
		if math.Abs(after) < negligible {
			after = 0
		}
		line[c] = after
		change += after*after - before*before
	}
	return change
}

// certifies adds up the rows with the multipliers that a line suggests, and reports whether the sum
// cannot be met inside the boxes. Any multipliers that are not negative make that a proof.
func (p *Program) certifies(line int, tooLow bool) bool {
	sum, low, magnitude := p.scratch, 0.0, 0.0
	clear(sum)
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
	for column, entry := range p.lines[line] {
		add(p.nonbasic[column], sign*entry)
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
	row := &p.rows[int(v)-p.size]
	multiplier *= p.scale[int(v)-p.size]
	for i, term := range row.Vars {
		sum[term] += multiplier * row.Coefs[i]
	}
	p.Steps += int64(len(row.Vars) >> 4)
}
