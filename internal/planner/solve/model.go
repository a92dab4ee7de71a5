package solve

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// model is a case as items to choose and place. Variable i of its program says whether item i is chosen.
type model struct {
	*scope

	// unit is the credit amount of one unit of load.
	unit     credit.Amount
	items    []place.Item
	takings  []taking
	takingOf []int32             // by item
	ofCourse map[catalog.ID]span // of takings
	limits   []place.Limit       // by term

	program program
	always  int32 // a variable fixed at 1
	leaves  []leafRow
	gates   map[gateKey]int32
	claims  [][]claim // by requirement
	costs   [measureCount]cost
	paid    []float64 // by variable: how often branching on it has paid
	least   []int64   // by variable, once [solver.required] has been asked
}

type span struct{ from, to int32 }

// taking is one way to plan a course once. Its terms are the items from first to last.
type taking struct {
	option      *plan.Option
	first, last int32
	// term is the only one that it may start in, or anyTerm.
	term int
	// nth counts the takings of the course that must come before it.
	nth          int
	pinned, kept bool // kept: the plan that changes count from has it
}

const anyTerm = -1

// bytesPerItem is about the memory that an item takes, with its rows and its place in a search.
const bytesPerItem = 2500

// newModel returns nil where the meter stops it, or where it would be past the cap on memory. It then stops the meter.
func newModel(owner *solver, floorTerms int) *model {
	kase, options, meter := owner.kase, &owner.options, owner.meter
	s, from := newScope(owner, floorTerms), options.From
	request := &kase.Request
	s.splittable = floorTerms == 0 && request.MaxCourses == 0 && request.MaxShared == nil && !slices.Contains(kase.Minimize, plan.Changes)
	for _, placement := range slices.Concat(kase.Pins, from) {
		if s.courses[placement.Course].singular = true; s.plannable(placement.Course) {
			s.keep(placement.Course, 1)
		}
	}
	goal, requirements := s.convert(kase.Goal, false), make([]*place.Need, len(kase.Requirements))
	for r, requirement := range kase.Requirements {
		requirements[r] = s.convert(requirement.Need, true)
	}
	s.complete()
	size := int64(0)
	for _, id := range s.kept {
		size += int64(s.courses[id].copies) * int64(kase.Option(id).Length) * bytesPerItem
	}
	if size > options.Memory || !meter.Running() {
		meter.Limit = meter.Used
		return nil
	}

	m := &model{scope: s, ofCourse: make(map[catalog.ID]span, len(s.kept)), gates: map[gateKey]int32{}}
	for _, build := range []func(){
		m.findUnit, func() { m.layOut(from) }, m.fillPools, m.bindItems, m.addItemRows,
		func() { m.require(goal, m.always, place.NoItem) }, func() { m.addRequirements(requirements) },
		func() { m.addCosts(from) }, m.breakSymmetry,
	} {
		if build(); !meter.Spend(int64(2 * len(m.items))) {
			return nil
		}
	}
	m.paid = make([]float64, len(m.program.low))
	return m
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (m *model) findUnit() {
	var unit int64
	for _, id := range m.kept {
		option := m.kase.Option(id)
		unit = gcd(gcd(unit, int64(option.Load(0))), int64(option.Load(option.Length-1)))
	}
	if unit == 0 {
		unit = int64(credit.One)
	}
	m.unit, m.limits = credit.Amount(unit), make([]place.Limit, catalog.MaxTerms)
	var last plan.Limits
	for term := range m.limits {
		if limits := m.kase.Calendar.Limits(term); term > 0 && limits == last {
			m.limits[term] = m.limits[term-1]
		} else {
			last, m.limits[term] = limits, place.Limit{
				MinLoad: ceilDiv(int64(limits.MinCredits), unit), MaxLoad: int64(limits.MaxCredits) / unit,
				MinItems: limits.MinCourses, MaxItems: limits.MaxCourses,
			}
		}
	}
}

// layOut gives each course a taking for every term that it is pinned to or was in, and then its free ones.
func (m *model) layOut(from []plan.Placement) {
	fixed := map[catalog.ID][]taking{}
	for at, placement := range slices.Concat(m.kase.Pins, from) {
		takings := fixed[placement.Course]
		same := slices.IndexFunc(takings, func(t taking) bool { return t.term == placement.Term })
		if same < 0 {
			same, takings = len(takings), append(takings, taking{term: placement.Term})
		}
		takings[same].pinned = takings[same].pinned || at < len(m.kase.Pins)
		takings[same].kept = at >= len(m.kase.Pins)
		fixed[placement.Course] = takings
	}
	slices.Sort(m.kept)
	m.items, m.takings = make([]place.Item, 0, len(m.kept)), make([]taking, 0, len(m.kept))
	for _, id := range m.kept {
		option, first := m.kase.Option(id), int32(len(m.takings))
		left := option.Takings
		for _, t := range fixed[id] {
			if t.option = option; t.pinned {
				left--
			}
			m.addTaking(t)
		}
		for nth := range min(left, int(m.courses[id].copies)+len(fixed[id])) {
			m.addTaking(taking{option: option, term: anyTerm, nth: nth})
		}
		m.ofCourse[id] = span{first, int32(len(m.takings))}
	}
}

func (m *model) addTaking(t taking) {
	id := t.option.Course
	opens := []place.Terms{*m.opens.runs(id)}
	if t.term != anyTerm {
		opens[0] = opens[0].And(place.Span(t.term, t.term))
	}
	if t.option.Length > 1 {
		opens = m.opens.parts(opens[0], t.option.Length)
	}
	t.first, t.last = int32(len(m.items)), int32(len(m.items)+len(opens)-1)
	order, slot := int32(slotRank), !m.courses[id].singular && m.courses[id].class == 0
	if !slot {
		order = rank(m.kase.Catalog.Course(id))
	}
	for nth, open := range opens {
		at := int32(len(m.items))
		item := place.Item{Load: int64(t.option.Load(nth) / m.unit), Open: open, Next: place.NoItem, Rank: order, Flexible: slot}
		if at < t.last {
			item.Next = at + 1
		}
		switch need := m.courses[id].need; {
		case nth > 0 || t.nth > 0 && need == nil:
			item.Need = m.after(at - 1)
		case t.nth > 0:
			item.Need = &place.Need{Amount: 2, Parts: []*place.Need{need, m.after(at - 1)}}
		default:
			item.Need = need
		}
		m.items, m.takingOf = append(m.items, item), append(m.takingOf, int32(len(m.takings)))
	}
	m.takings = append(m.takings, t)
}

// after needs one item in an earlier term.
func (m *model) after(item int32) *place.Need {
	r := &role{pool: place.Pool{Index: len(m.roles), Items: []int32{item}, Weights: []int64{1}}}
	m.roles = append(m.roles, r)
	return m.ask(r, 1)
}

func (m *model) takingsOf(id catalog.ID) []taking {
	at := m.ofCourse[id]
	return m.takings[at.from:at.to]
}

// fillPools counts a course for an earlier term by its last item, and otherwise by its first or by any.
func (m *model) fillPools() {
	for _, r := range m.roles {
		if r.leaf == nil {
			continue
		}
		courses, pool, byLoad := r.courses, &r.pool, true
		if r.everything {
			courses = m.kept
		}
		for _, id := range courses {
			if m.courses[id].copies == 0 {
				continue
			}
			for _, t := range m.takingsOf(id) {
				weight, from, to := r.weight(int64(t.option.Credits), t.option.Retake), t.first, t.last
				if pool.Timing == plan.Before {
					from = t.last
				} else if pool.Timing == plan.ByThen {
					to = t.first
				}
				for item := from; item <= to && weight > 0; item++ {
					pool.Items, pool.Weights = append(pool.Items, item), append(pool.Weights, weight)
					byLoad = byLoad && weight == m.items[item].Load*int64(m.unit)
				}
			}
		}
		if byLoad && len(pool.Items) > 1 {
			pool.PerLoad = int64(m.unit)
		}
	}
}

// bindItems keeps a course's takings in different terms, and each in order with the courses that it must not follow.
func (m *model) bindItems() {
	for _, t := range m.takings {
		for _, id := range t.option.NotAfter {
			for _, other := range m.takingsOf(id) {
				m.items[t.first].NoLaterThan = append(m.items[t.first].NoLaterThan, other.last)
			}
		}
		if t.option.Takings == 1 {
			continue
		}
		for _, id := range m.kase.Catalog.Twins(t.option.Course) {
			for _, other := range m.takingsOf(id) {
				if other.first == t.first || other.option == t.option && t.term == anyTerm && other.term == anyTerm {
					continue
				}
				for item := t.first; item <= t.last; item++ {
					for apart := other.first; apart <= other.last; apart++ {
						m.items[item].Apart = append(m.items[item].Apart, apart)
					}
				}
			}
		}
	}
}
