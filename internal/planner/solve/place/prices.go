package place

import (
	"cmp"
	"math"
	"slices"

	"termwise/internal/planner/solve/lp"
)

// MaxClasses is the most classes that a [Packing] should be given.
const MaxClasses = 400

// priceScale turns the program's prices into whole numbers. Every fraction down to sixteenths comes out exact.
const priceScale = 720720

// Class is items that are alike to a [Packing].
type Class struct {
	Size  int64
	Items int // how many items each member counts as
	Open  Terms
	// Demand is how many members must be placed, and Most how many one term could hold.
	Demand float64
	Most   int
}

// Packing is the bin-packing relaxation of a problem: order is forgotten, and a term may hold any
// mixture of the loads that fit in it. Its dual gives prices under which the demand is dearest
// beside the room that the terms have.
type Packing struct {
	classes []Class
	limits  []Limit
	clashes []bitset // by class: those that cannot share its term; nil where none do
	groups  []termGroup
	signed  bool // minimum loads make it useful for an item to have a price below zero

	prices  []int64
	order   []int32 // the classes that could add to a load, best first
	table   []int64 // by position in order and capacity: the most that the rest can add
	divisor int64   // scales loads down to the table's columns
	columns int64
}

// termGroup is terms with the same limit and the same open classes.
type termGroup struct {
	terms []int
	open  bitset
}

// NewPacking returns the relaxation for these classes.
func NewPacking(classes []Class, limits []Limit) *Packing {
	p := &Packing{classes: classes, limits: limits}
	var most int64
	for term, open := range newBitsets(len(limits), len(classes)) {
		for c := range classes {
			if classes[c].Open.Has(term) {
				open.add(int32(c))
			}
		}
		at := slices.IndexFunc(p.groups, func(g termGroup) bool { return limits[g.terms[0]] == limits[term] && slices.Equal(g.open, open) })
		if at < 0 {
			at, p.groups = len(p.groups), append(p.groups, termGroup{open: open})
		}
		p.groups[at].terms = append(p.groups[at].terms, term)
		p.signed = p.signed || limits[term].hasMinimum()
		most = max(most, limits[term].MaxLoad)
	}
	p.divisor = most/1024 + 1
	p.columns = most/p.divisor + 1
	return p
}

// Clash says that two classes, of one member each, cannot share a term.
func (p *Packing) Clash(a, b int) {
	if p.clashes == nil {
		p.clashes = newBitsets(len(p.classes), len(p.classes))
	}
	p.clashes[a].add(int32(b))
	p.clashes[b].add(int32(a))
}

// Prices solves the dual by adding each term's dearest load as a row until none is too dear.
// With informative set every term keeps some weight, so that the prices still say which loads are
// wasteful when the demand fits; otherwise they are of use only when it does not.
func (p *Packing) Prices(informative bool, budget int64, meter *Meter) []int64 {
	n, stop := len(p.classes), meter.Used+budget
	cost, low, high := make([]float64, n+len(p.groups)), make([]float64, n+len(p.groups)), make([]float64, n+len(p.groups))
	for c, class := range p.classes {
		// The small extra breaks ties, and gives a price to classes that are not in demand.
		cost[c], high[c] = -class.Demand-1e-6*(1+float64(c*7%11)/11), 1
		if p.signed {
			low[c] = -1
		}
	}
	for g, group := range p.groups {
		cost[n+g], high[n+g] = float64(len(group.terms)), 64
		if informative {
			low[n+g] = 0.25
		} else if p.signed {
			low[n+g] = -64
		}
	}
	program, prices := lp.New(cost, low, high), make([]int64, n)
	for added := true; added && meter.Used < stop; {
		before := program.Steps
		outcome := program.Solve(stepsBetweenLooks)
		if !meter.Spend(program.Steps-before+1) || outcome == lp.Infeasible {
			break
		} else if outcome == lp.Unfinished {
			continue
		}
		for c := range prices {
			prices[c] = int64(math.Round(program.Value(int32(c)) * priceScale))
		}
		if program.Rows() > 2*len(cost)+16 {
			program.DropSlack(func(int) {})
		}
		added = p.addDearLoads(program, prices, meter)
	}
	return prices
}

func (p *Packing) addDearLoads(program *lp.Program, prices []int64, meter *Meter) (added bool) {
	p.setPrices(prices, meter)
	for g := range p.groups {
		weight := int32(len(p.classes) + g)
		search := p.dearestLoad(&p.groups[g], int64(program.Value(weight)*priceScale)+64, meter)
		if !search.found {
			continue
		}
		row := lp.Row{Vars: []int32{weight}, Coefs: []float64{1}}
		for _, c := range search.bestLoad {
			row.Vars, row.Coefs = append(row.Vars, c), append(row.Coefs, -1)
		}
		before := program.Steps
		program.Add(row)
		meter.Spend(program.Steps - before)
		added = true
	}
	return added
}

// NoLoad is the room of a term that no load can fill to its minimum.
const NoLoad = -1 << 40

// Rooms is the most that each term's load can cost under any prices.
func (p *Packing) Rooms(prices []int64, meter *Meter) []int64 {
	p.setPrices(prices, meter)
	rooms := make([]int64, len(p.limits))
	for g := range p.groups {
		search := p.dearestLoad(&p.groups[g], NoLoad, meter)
		if search.steps >= maxLoadSteps {
			search.best = p.table[p.limits[p.groups[g].terms[0]].MaxLoad/p.divisor]
		}
		for _, term := range p.groups[g].terms {
			rooms[term] = search.best
		}
	}
	return rooms
}

// setPrices builds a knapsack table over all classes, which bounds the search in every group.
func (p *Packing) setPrices(prices []int64, meter *Meter) {
	p.prices, p.order = prices, p.order[:0]
	for c, price := range prices {
		if price > 0 || p.signed {
			p.order = append(p.order, int32(c))
		}
	}
	slices.SortFunc(p.order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.classes[b].Size, p.classes[a].Size), cmp.Compare(prices[b], prices[a]), int(a-b))
	})
	cells := (len(p.order) + 1) * int(p.columns)
	p.table = slices.Grow(p.table[:0], cells)[:cells]
	clear(p.table[cells-int(p.columns):])
	for at := len(p.order) - 1; at >= 0; at-- {
		line := p.table[int64(at)*p.columns:][:p.columns]
		copy(line, p.table[int64(at+1)*p.columns:])
		class, price := &p.classes[p.order[at]], prices[p.order[at]]
		size := class.Size / p.divisor
		// Doubling lots make up every count to Most.
		for left, lot := int64(class.Most), int64(1); price > 0 && left > 0 && min(lot, left)*size < p.columns; lot *= 2 {
			lot = min(lot, left)
			left -= lot
			with, without := line[lot*size:], line[:p.columns-lot*size]
			for i := len(with) - 1; i >= 0; i-- {
				with[i] = max(with[i], without[i]+lot*price)
			}
		}
	}
	meter.Spend(int64(cells >> 5))
}

const maxLoadSteps = 50_000

type loadSearch struct {
	*Packing

	limit          Limit
	usable         []int32 // positions in order
	load, bestLoad []int32
	best           int64
	found          bool
	steps          int64
}

// dearestLoad looks for the dearest load of a group, among those that cost more than above.
func (p *Packing) dearestLoad(group *termGroup, above int64, meter *Meter) *loadSearch {
	s := &loadSearch{Packing: p, limit: p.limits[group.terms[0]], best: above, usable: make([]int32, 0, len(p.order))}
	for at, c := range p.order {
		if group.open.has(c) && p.classes[c].Most > 0 {
			s.usable = append(s.usable, int32(at))
		}
	}
	s.extend(0, 0, 0, 0)
	meter.Spend(s.steps>>2 + int64(len(p.order)>>3))
	return s
}

// extend adds classes from a position in usable on.
func (s *loadSearch) extend(from int, size, price int64, items int) {
	if price > s.best && size >= s.limit.MinLoad && items >= s.limit.MinItems {
		s.best, s.found, s.bestLoad = price, true, append(s.bestLoad[:0], s.load...)
	}
	column := (s.limit.MaxLoad - size) / s.divisor
	for i := from; i < len(s.usable) && s.steps < maxLoadSteps; i++ {
		s.steps++
		at := s.usable[i]
		if price+s.table[int64(at)*s.columns+column] <= s.best {
			return
		}
		c := s.order[at]
		class := &s.classes[c]
		if size+class.Size > s.limit.MaxLoad || items+class.Items > s.limit.MaxItems || s.clashes != nil && s.clashes[c].hasAny(s.load) {
			continue
		}
		s.load = append(s.load, c)
		next := i
		if first := len(s.load) - class.Most; first >= 0 && s.load[first] == c {
			next++
		}
		s.extend(next, size+class.Size, price+s.prices[c], items+class.Items)
		s.load = s.load[:len(s.load)-1]
	}
}

// packing groups the blocks into classes. Where few are alike each is its own, and keeps its clashes.
func (in *instance) packing() (p *Packing, classOf []int) {
	classOf = make([]int, len(in.blocks))
	var classes, singles []Class
	known := map[Class]int{}
	for b := range in.blocks {
		class := Class{Size: in.blocks[b].size, Items: in.blocks[b].items, Open: in.blocks[b].open, Demand: 1, Most: 1}
		singles = append(singles, class)
		if at, ok := known[class]; ok {
			classOf[b] = at
			classes[at].Demand++
			classes[at].Most++
		} else {
			known[class], classOf[b], classes = len(classes), len(classes), append(classes, class)
		}
	}
	if len(classes) > MaxClasses {
		return nil, nil
	} else if len(singles) > 64 && len(classes)*2 < len(singles) || len(singles) > MaxClasses {
		return NewPacking(classes, in.Limits), classOf
	}
	p = NewPacking(singles, in.Limits)
	for b := range classOf {
		classOf[b] = b
		for other := range in.forward.allBefore[b].members {
			p.Clash(b, int(other))
		}
	}
	return p, classOf
}

// addPriceGauge adds the gauge that the packing relaxation gives in about budget steps. It guides the beams if it is the tightest.
func (in *instance) addPriceGauge(budget int64, meter *Meter) (added bool) {
	p, classOf := in.packing()
	if p == nil {
		return false
	}
	prices := p.Prices(true, budget, meter)
	g := gauge{price: make([]int64, len(in.blocks))}
	for c := range prices {
		prices[c] = max(prices[c], 0)
	}
	for b, c := range classOf {
		g.price[b] = prices[c]
	}
	g.room = p.Rooms(prices, meter)
	if guide := in.gauges[in.guide]; float64(sum(g.price))*float64(sum(guide.room)) > float64(sum(guide.price))*float64(sum(g.room)) {
		in.guide = len(in.gauges)
	}
	in.gauges = append(in.gauges, g)
	return true
}
