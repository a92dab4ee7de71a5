package place

import "slices"

// EarliestTerms raises each chosen item's earliest term until its offering, its load and its need
// allow it, taking every other item to be as early as it can. Never marks one that cannot be placed.
func (p *Problem) EarliestTerms(meter *Meter) []int {
	e := earliest{Problem: p, term: make([]int, len(p.Items)), curves: make([]curve, p.Pools), seenIn: make([]int32, len(p.Items))}
	copy(e.term, p.Earliest)
	for i, presence := range p.Presence {
		if presence == Absent {
			e.term[i] = Never
		}
	}
	for e.changed = true; e.changed && meter.Spend(int64(len(p.Items))); {
		e.changed = false
		if e.pass++; e.pass == suspectPass {
			e.dropLoops()
		}
		for i := range p.Items {
			e.raise(int32(i))
		}
	}
	return e.term
}

// suspectPass is the pass by which terms that still rise may well be those of a loop, which would rise to the last term.
const suspectPass = 6

// dropLoops gives up on the items that wait for each other's earlier terms.
func (e *earliest) dropLoops() {
	reached := make([]bool, len(e.Items))
	for more := true; more; {
		more = false
		for i := range e.Items {
			if !reached[i] && e.term[i] != Never && (e.Presence[i] == Hoped || e.Items[i].Need.Met(func(pool *Pool, item int32) bool {
				return reached[item] || pool.Lag() == 0 && e.term[item] != Never
			})) {
				reached[i], more = true, true
			}
		}
	}
	for i := range reached {
		if !reached[i] {
			e.term[i] = Never
		}
	}
}

type earliest struct {
	*Problem

	term    []int
	curves  []curve
	seenIn  []int32 // the last pass that looked at each item
	pass    int32
	changed bool
}

// curve is the most that a pool can weigh by the end of each term. It ends once it stops rising.
type curve struct {
	pass   int32
	weight []int64
}

// raise works depth first, so that one pass settles everything that is not on a loop.
func (e *earliest) raise(i int32) {
	if e.seenIn[i] == e.pass || e.Presence[i] != Chosen || e.term[i] == Never {
		return
	}
	e.seenIn[i] = e.pass
	item := &e.Items[i]
	term := item.Open.Next(max(e.term[i], e.metFrom(item.Need)))
	for term < len(e.Limits) && item.Load > e.Limits[term].MaxLoad {
		term = item.Open.Next(term + 1)
	}
	if term >= len(e.Limits) {
		term = Never
	}
	if term > e.term[i] {
		e.term[i], e.changed = term, true
	}
}

func (e *earliest) metFrom(need *Need) int {
	switch {
	case need == nil:
		return 0
	case need.Pool != nil:
		return min(e.weighsBy(need.Pool, need.Amount)+need.Pool.Lag(), Never)
	case int(need.Amount) > len(need.Parts):
		return Never
	}
	terms := make([]int, 0, 16)
	for _, part := range need.Parts {
		terms = append(terms, e.metFrom(part))
	}
	slices.Sort(terms)
	return terms[need.Amount-1]
}

// weighsBy is the first term by the end of which a pool can weigh this much.
func (e *earliest) weighsBy(pool *Pool, amount int64) int {
	if amount == 1 && pool.PerLoad == 0 && len(pool.Items) <= 8 {
		first := Never
		for _, member := range pool.Items {
			e.raise(member)
			first = min(first, e.term[member])
		}
		return first
	}
	c := &e.curves[pool.Index]
	if c.pass != e.pass {
		c.pass = e.pass
		c.weight = e.trace(pool, c.weight[:0])
	}
	if term, _ := slices.BinarySearch(c.weight, amount); term < len(c.weight) {
		return term
	}
	return Never
}

func (e *earliest) trace(pool *Pool, weight []int64) []int64 {
	total, hoped := int64(0), false
	for i, member := range pool.Items {
		if term := e.term[member]; term != Never {
			for len(weight) <= term {
				weight = append(weight, 0)
			}
			weight[term] += pool.Weights[i]
			total += pool.Weights[i]
			hoped = hoped || e.Presence[member] == Hoped
		}
	}
	var offered, taken int64
	for term := 0; taken < total && term < len(e.Limits); term++ {
		if term == len(weight) {
			weight = append(weight, 0)
		}
		offered += weight[term]
		if pool.PerLoad > 0 && !hoped {
			taken = min(offered, taken+pool.PerLoad*e.Limits[term].MaxLoad)
		} else {
			taken = offered
		}
		weight[term] = taken
	}
	return weight
}
