package solve

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// role is a way to be useful: membership of a pool that some need counts.
type role struct {
	// leaf says how members are weighed.
	leaf       *plan.Need
	courses    []catalog.ID
	everything bool
	// records are the completed courses that a requirement may count. Other needs have them taken off.
	records []int
	claims  bool
	amount  int64 // the most that any need asks of it
	// pool gets its items once they are laid out.
	pool place.Pool
}

func (r *role) weight(credits int64, retake bool) int64 {
	return r.leaf.Weight(credit.Amount(credits), retake)
}

type singleKey struct {
	course catalog.ID
	timing plan.Timing
}

type sharedKey struct {
	pool      *plan.Pool
	timing    plan.Timing
	byCredits bool
}

// convert turns a need over courses into one over pools of items, and notes the roles that it gives.
// A requirement's need is one that claims: it must be given each course, completed ones too.
func (s *scope) convert(need *plan.Need, claims bool) *place.Need {
	switch {
	case need == nil || !s.meter.Spend(4):
		return nil
	case need.Pool != nil:
		return s.convertLeaf(need, claims)
	}
	amount, parts := need.Amount, make([]*plan.Need, 0, len(need.Parts))
	for _, part := range need.Parts {
		if !claims && part.Met(plan.OnlyEarned) {
			amount--
		} else {
			parts = append(parts, part)
		}
	}
	if amount <= 0 {
		return nil
	}
	if amount < int64(len(parts)) {
		if list := s.asList(parts, amount, claims); list != nil {
			return list
		}
	}
	group := &place.Need{Amount: amount, Parts: make([]*place.Need, 0, len(parts))}
	for _, part := range parts {
		if converted := s.convert(part, claims); converted != nil {
			group.Parts = append(group.Parts, converted)
		} else {
			group.Amount--
		}
	}
	switch {
	case group.Amount <= 0:
		return nil
	case group.Amount == 1 && len(group.Parts) == 1:
		return group.Parts[0]
	}
	return group
}

// asList makes one pool of a choice among named courses, so that the alike ones are seen to be alike.
// It returns nil where a course could then be counted for two of the names, or twice for one.
func (s *scope) asList(parts []*plan.Need, amount int64, claims bool) *place.Need {
	r := &role{leaf: parts[0], claims: claims}
	for _, part := range parts {
		if !part.Named() || part.Timing != r.leaf.Timing {
			return nil
		}
		courses, takings := s.stillWanted(part), len(part.Pool.Records)
		for at, id := range courses {
			if at == 0 || s.kase.Catalog.Twins(id)[0] != s.kase.Catalog.Twins(courses[0])[0] {
				takings += s.kase.Option(id).Takings
			}
		}
		if amount > 1 && takings > 1 {
			return nil
		}
		r.courses, r.records = append(r.courses, courses...), append(r.records, part.Pool.Records...)
	}
	listed := len(r.courses) + len(r.records)
	slices.Sort(r.courses)
	slices.Sort(r.records)
	r.courses, r.records = slices.Compact(r.courses), slices.Compact(r.records)
	if amount > 1 && len(r.courses)+len(r.records) < listed {
		return nil
	}
	return s.ask(s.addRole(r), amount)
}

// stillWanted lists the courses of a named leaf, less a retake whose pass is good enough already.
func (s *scope) stillWanted(leaf *plan.Need) []catalog.ID {
	if leaf.Earned == 0 {
		return leaf.Pool.Courses
	}
	return slices.DeleteFunc(slices.Clone(leaf.Pool.Courses), func(id catalog.ID) bool {
		option := s.kase.Option(id)
		return option.Takings == 0 || option.Retake && slices.Contains(leaf.Pool.Records, s.improves(id))
	})
}

// improves is the pass that a retake of a course would improve.
func (s *scope) improves(id catalog.ID) int {
	passes := s.kase.RecordOf(id)
	return passes[len(passes)-1]
}

func (s *scope) convertLeaf(leaf *plan.Need, claims bool) *place.Need {
	r := role{leaf: leaf, courses: leaf.Pool.Courses, everything: leaf.Pool.Everything}
	if claims {
		if leaf.Amount == 0 && !leaf.AtMost() {
			return nil
		} else if leaf.Named() {
			r.courses = s.stillWanted(leaf)
		}
		r.claims, r.records = true, leaf.Pool.Records
		return s.ask(s.addRole(new(r)), leaf.Amount)
	}
	amount := leaf.Amount - leaf.Earned
	switch {
	case amount <= 0:
		return nil
	case !leaf.Named():
		key := sharedKey{leaf.Pool, leaf.Timing, r.weight(2, false) == 2}
		if s.shared[key] == nil {
			s.shared[key] = s.addRole(new(r))
		}
		return s.ask(s.shared[key], amount)
	case len(r.courses) == 1:
		key := singleKey{r.courses[0], leaf.Timing}
		if s.singles[key] == nil {
			s.singles[key] = s.addRole(new(r))
		}
		return s.ask(s.singles[key], amount)
	}
	return s.ask(s.addRole(new(r)), amount)
}

func (s *scope) addRole(r *role) *role {
	r.pool = place.Pool{Index: len(s.roles), Timing: r.leaf.Timing}
	s.roles = append(s.roles, r)
	s.join(r)
	return r
}

func (s *scope) ask(r *role, amount int64) *place.Need {
	r.amount = max(r.amount, amount)
	return &place.Need{Amount: amount, Pool: &r.pool}
}
