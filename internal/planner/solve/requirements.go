package solve

import (
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// unit is something that a requirement can count: a taking by its index, or a pass by the complement of its.
type unit int32

// claim says whether a requirement counts a unit.
type claim struct {
	unit     unit
	variable int32
}

// weighted is a unit's weight in a leaf.
type weighted struct {
	unit   unit
	weight int64
}

func (m *model) unitsOf(r *role) []weighted {
	units := make([]weighted, 0, len(r.records)+len(r.pool.Items))
	for _, index := range r.records {
		if weight := r.weight(int64(m.kase.Record[index].Credits), false); weight > 0 {
			units = append(units, weighted{^unit(index), weight})
		}
	}
	for at, item := range r.pool.Items {
		units = append(units, weighted{unit(m.takingOf[item]), r.pool.Weights[at]})
	}
	return units
}

// holder is the unit that carries the credit: a retake is counted together with the pass that it improves.
func (m *model) holder(u unit) unit {
	if u >= 0 && m.takings[u].option.Retake {
		return ^unit(m.improves(m.takings[u].option.Course))
	}
	return u
}

// taken is the variable that says whether the plan has a unit.
func (m *model) taken(u unit) int32 {
	if u < 0 {
		return m.always
	}
	return m.takings[u].first
}

// addRequirements gives a requirement a variable for each unit that it may have to do without.
// It counts any other unit simply because the plan has it.
func (m *model) addRequirements(needs []*place.Need) {
	wanted, limited := make([][]unit, len(needs)), make([]bool, len(needs))
	type use struct {
		program string
		unit    unit
	}
	uses, programs := map[use][]int{}, map[unit][]string{}
	for r, need := range needs {
		wanted[r], limited[r] = m.wantedBy(need)
		if requirement := &m.kase.Requirements[r]; !requirement.Overlap {
			for _, u := range wanted[r] {
				key := use{requirement.Program, u}
				if uses[key] = append(uses[key], r); len(uses[key]) == 1 && m.kase.Request.MaxShared != nil {
					programs[u] = append(programs[u], key.program)
				}
			}
		}
	}
	m.claims = make([][]claim, len(needs))
	for r, need := range needs {
		requirement := &m.kase.Requirements[r]
		for _, u := range wanted[r] {
			c := claim{u, m.taken(u)}
			holder := m.holder(u)
			if limited[r] || !requirement.Overlap && (len(uses[use{requirement.Program, holder}]) > 1 || len(programs[holder]) > 1) {
				if c.variable = m.program.newVariable(0, 1); limited[r] || holder != u || len(uses[use{requirement.Program, u}]) == 1 {
					m.program.implies(c.variable, m.taken(u))
				}
				if holder != u {
					m.program.implies(c.variable, m.claimOf(r, holder))
				}
			}
			m.claims[r] = append(m.claims[r], c)
		}
		m.program.expand(need, m.always, func(leaf *place.Need, guard int32) { m.addClaimRow(r, leaf, guard) })
	}

	claimsOn := func(key use) (terms []term) {
		for _, r := range uses[key] {
			terms = append(terms, term{m.claimOf(r, key.unit), -1})
		}
		return terms
	}
	var shared []term
	for r := range needs {
		for _, u := range wanted[r] {
			key := use{m.kase.Requirements[r].Program, u}
			if m.holder(u) != u || len(uses[key]) == 0 || uses[key][0] != r {
				continue
			}
			if len(uses[key]) > 1 {
				m.program.atLeast(0, append(claimsOn(key), term{m.taken(u), 1})...)
			}
			if others := programs[u]; len(others) > 1 && others[0] == key.program {
				twice := m.program.newVariable(0, 1)
				terms := []term{{m.taken(u), 1}, {twice, int64(len(others) - 1)}}
				for _, name := range others {
					terms = append(terms, claimsOn(use{name, u})...)
				}
				m.program.atLeast(0, terms...)
				shared = append(shared, term{twice, m.creditsOf(u)})
			}
		}
	}
	if len(shared) > 0 {
		m.program.rows = append(m.program.rows, atMost(int64(*m.kase.Request.MaxShared), shared))
	}
}

func (m *model) creditsOf(u unit) int64 {
	if u < 0 {
		return int64(m.kase.Record[^u].Credits)
	}
	return int64(m.takings[u].option.Credits)
}

// wantedBy lists, in order, the units that could help to meet a need, and reports whether it also limits them.
func (m *model) wantedBy(need *place.Need) (units []unit, limited bool) {
	if need == nil {
		return nil, false
	}
	for _, part := range need.Parts {
		more, limits := m.wantedBy(part)
		units, limited = append(units, more...), limited || limits
	}
	if need.Pool != nil {
		r := m.roles[need.Pool.Index]
		if r.leaf.AtMost() {
			return nil, true
		}
		for _, w := range m.unitsOf(r) {
			units = append(units, w.unit, m.holder(w.unit))
		}
	}
	slices.Sort(units)
	return slices.Compact(units), limited
}

// claimOf is the variable by which a requirement counts a unit, or NoItem where it has no use for it.
func (m *model) claimOf(r int, u unit) int32 {
	if at, ok := slices.BinarySearchFunc(m.claims[r], u, func(c claim, u unit) int { return int(c.unit - u) }); ok {
		return m.claims[r][at].variable
	}
	return place.NoItem
}

func (m *model) addClaimRow(r int, leaf *place.Need, guard int32) {
	role := m.roles[leaf.Pool.Index]
	var terms []term
	var total int64
	for _, w := range m.unitsOf(role) {
		if variable := m.claimOf(r, w.unit); variable != place.NoItem {
			terms, total = append(terms, term{variable, w.weight}), total+w.weight
		}
	}
	if !role.leaf.AtMost() {
		m.program.atLeast(0, append(terms, term{guard, -leaf.Amount})...)
	} else if total > leaf.Amount {
		m.program.rows = append(m.program.rows, atMost(total, append(terms, term{guard, total - leaf.Amount})))
	}
}

// claimsIn reads the claims of a solution, and gives up those that a requirement can do without.
// PlacementOf gives each chosen taking's position in the plan.
func (m *model) claimsIn(values []int64, placementOf []int) []plan.Claim {
	claims := make([]plan.Claim, len(m.claims))
	for r, candidates := range m.claims {
		var units []unit
		for _, c := range candidates {
			if values[c.variable] == 1 {
				units = append(units, c.unit)
			}
		}
		for at := len(units) - 1; at >= 0 && !m.kase.Requirements[r].Overlap; at-- {
			holdsRetake := slices.ContainsFunc(units, func(u unit) bool { return u != units[at] && m.holder(u) == units[at] })
			if fewer := slices.Delete(slices.Clone(units), at, at+1); !holdsRetake && m.meets(m.kase.Requirements[r].Need, fewer) {
				units = fewer
			}
		}
		for _, u := range units {
			if u < 0 {
				claims[r].Records = append(claims[r].Records, int(^u))
			} else {
				claims[r].Placements = append(claims[r].Placements, placementOf[u])
			}
		}
		slices.Sort(claims[r].Records)
		slices.Sort(claims[r].Placements)
	}
	return claims
}

func (m *model) meets(need *plan.Need, units []unit) bool {
	return need.Met(func(leaf *plan.Need) (counted int64) {
		for _, u := range units {
			if u < 0 && slices.Contains(leaf.Pool.Records, int(^u)) {
				counted += leaf.Weight(m.kase.Record[^u].Credits, false)
			} else if u >= 0 && leaf.Pool.Has(m.takings[u].option.Course) {
				counted += leaf.Weight(m.takings[u].option.Credits, m.takings[u].option.Retake)
			}
		}
		return counted
	})
}
