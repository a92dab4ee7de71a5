package solve

import "termwise/internal/planner/solve/place"

// program is integer variables with bounds, and rows over them.
type program struct {
	low, high []int64
	rows      []row
	// trail records the bounds that were narrowed, so that a search can take them back.
	trail []change
}

// row asks that the sum of its terms be at least low.
type row struct {
	terms []term
	low   int64
}

type term struct {
	variable int32
	coef     int64
}

type change struct {
	variable  int32
	low, high int64
}

func (p *program) newVariable(low, high int64) int32 {
	p.low, p.high = append(p.low, low), append(p.high, high)
	return int32(len(p.low) - 1)
}

func (p *program) atLeast(low int64, terms ...term) { p.rows = append(p.rows, row{terms, low}) }

// implies asks that one 0/1 variable be set wherever another is.
func (p *program) implies(when, then int32) { p.atLeast(0, term{then, 1}, term{when, -1}) }

func atMost(most int64, terms []term) row {
	negated := make([]term, len(terms))
	for i, t := range terms {
		negated[i] = term{t.variable, -t.coef}
	}
	return row{negated, -most}
}

func (p *program) fixed(v int32) bool { return p.low[v] == p.high[v] }

func (p *program) narrow(v int32, low, high int64) {
	p.trail = append(p.trail, change{v, p.low[v], p.high[v]})
	p.low[v], p.high[v] = max(p.low[v], low), min(p.high[v], high)
}

// undo takes back every change since the trail had this length.
func (p *program) undo(length int) {
	for at := len(p.trail) - 1; at >= length; at-- {
		c := p.trail[at]
		p.low[c.variable], p.high[c.variable] = c.low, c.high
	}
	p.trail = p.trail[:length]
}

// propagate narrows bounds until every row could be met by itself, or reports that one cannot.
// It sweeps back and forth, so that chains in either direction settle quickly.
func (p *program) propagate(meter *place.Meter) bool {
	for sweep, settled := 0, -1; settled != len(p.trail); sweep++ {
		settled = len(p.trail)
		terms := 0
		for at := range p.rows {
			if sweep%2 == 1 {
				at = len(p.rows) - 1 - at
			}
			if terms += len(p.rows[at].terms) + 2; !p.enforce(&p.rows[at]) {
				meter.Spend(int64(terms >> 3))
				return false
			}
		}
		meter.Spend(int64(terms >> 3))
	}
	return true
}

func (p *program) enforce(r *row) bool {
	spare, widest := -r.low, int64(0)
	for _, t := range r.terms {
		low, high := t.coef*p.low[t.variable], t.coef*p.high[t.variable]
		spare += max(low, high)
		widest = max(widest, high-low, low-high)
	}
	if spare < 0 || widest <= spare {
		return spare >= 0
	}
	for _, t := range r.terms {
		v := t.variable
		if width := p.high[v] - p.low[v]; t.coef*width > spare {
			p.narrow(v, p.high[v]-spare/t.coef, p.high[v])
		} else if -t.coef*width > spare {
			p.narrow(v, p.low[v], p.low[v]+spare/-t.coef)
		}
	}
	return true
}

// holds reports whether whole values meet the row.
func (r *row) holds(values []int64) bool {
	sum := int64(0)
	for _, t := range r.terms {
		sum += t.coef * values[t.variable]
	}
	return sum >= r.low
}

// strengthen cuts off fractions and no whole solution: no variable needs to weigh more than what is
// missing, and weights with a common divisor can only meet multiples of it. It reports whether the row can fail at all.
func (p *program) strengthen(r *row) bool {
	missing := r.low
	for _, t := range r.terms {
		missing -= min(t.coef*p.low[t.variable], t.coef*p.high[t.variable])
	}
	if missing <= 0 {
		return false
	}
	var divisor int64
	for _, t := range r.terms {
		if weight := max(t.coef, -t.coef); weight < missing && divisor != 1 {
			divisor = gcd(weight, divisor)
		}
	}
	if divisor == 0 {
		divisor = missing
	}
	missing = ceilDiv(missing, divisor)
	r.low = missing
	for i := range r.terms {
		t := &r.terms[i]
		if t.coef > 0 {
			t.coef = min(ceilDiv(t.coef, divisor), missing)
			r.low += t.coef * p.low[t.variable]
		} else {
			t.coef = -min(ceilDiv(-t.coef, divisor), missing)
			r.low += t.coef * p.high[t.variable]
		}
	}
	return true
}
