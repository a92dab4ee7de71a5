package plan

import (
	"iter"
	"math"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Timing says which planned courses count for a requisite of a course that starts in some term.
type Timing uint8

// The timings.
const (
	Before   Timing = iota // those finished in an earlier term
	ByThen                 // those started in that term or earlier
	SameTerm               // those running in that term
)

// Need is a rule as it stands for one student: codes are courses, and whatever cannot be checked
// is settled. A nil *Need is met. A group with fewer Parts than its Amount can never be met.
type Need struct {
	// Rule is what the need came from. It is nil on a group that joins several rules.
	Rule *rule.Rule
	// Amount is how many Parts must be met or, on a leaf, how much [Need.Weight] must be counted.
	Amount int64
	Parts  []*Need
	// Assumes lists the conditions and unknown codes that a group takes as met.
	Assumes []string

	// Pool is what a leaf counts. It is nil on a group.
	Pool   *Pool
	Timing Timing
	// Earned is the weight of the completed courses in Pool.
	Earned int64
}

// Pool is the courses that a leaf counts, with cross-listings and substitutes taken in.
type Pool struct {
	// Everything makes every planned course count; Courses is then empty.
	Everything bool
	Courses    []catalog.ID // in order
	Records    []int        // indexes into Case.Record, in order
}

// Has reports whether a planned taking of the course counts.
func (p *Pool) Has(id catalog.ID) bool {
	_, found := slices.BinarySearch(p.Courses, id)
	return found || p.Everything
}

// Named reports whether the need is a leaf that asks for one course by name.
func (n *Need) Named() bool { return n.Pool != nil && n.Rule.Kind == rule.KindCourse }

// AtMost reports whether the need is a leaf that limits what a requirement counts.
func (n *Need) AtMost() bool { return n.Pool != nil && n.Rule.AtMost }

// Weight is what one taking of a course in a leaf's pool adds to it.
func (n *Need) Weight(credits credit.Amount, retake bool) int64 {
	switch {
	case retake && !n.Named():
		return 0
	case n.Rule.Kind == rule.KindCredits:
		return int64(credits)
	}
	return 1
}

// Met evaluates the need, given the weight counted for each leaf, completed courses included.
func (n *Need) Met(counted func(leaf *Need) int64) bool {
	switch {
	case n == nil:
		return true
	case n.AtMost():
		return counted(n) <= n.Amount
	case n.Pool != nil:
		return counted(n) >= n.Amount
	}
	missing := n.Amount
	for _, part := range n.Parts {
		if missing > 0 && part.Met(counted) {
			missing--
		}
	}
	return missing <= 0
}

// Leaves yields every leaf, from left to right.
func (n *Need) Leaves() iter.Seq[*Need] {
	return func(yield func(*Need) bool) { n.walk(yield) }
}

func (n *Need) walk(yield func(*Need) bool) bool {
	if n == nil {
		return true
	}
	if n.Pool != nil {
		return yield(n)
	}
	for _, part := range n.Parts {
		if !part.walk(yield) {
			return false
		}
	}
	return true
}

// AllOf joins needs, leaving out nil ones.
func AllOf(needs ...*Need) *Need {
	needs = slices.DeleteFunc(needs, func(n *Need) bool { return n == nil })
	switch len(needs) {
	case 0:
		return nil
	case 1:
		return needs[0]
	}
	return &Need{Amount: int64(len(needs)), Parts: needs}
}

// Conjuncts splits a need into the parts that must each be met.
func (n *Need) Conjuncts() []*Need {
	switch {
	case n == nil || n.Pool == nil && n.Amount <= 0:
		return nil
	case n.Pool != nil || n.Amount != int64(len(n.Parts)):
		return []*Need{n}
	}
	var parts []*Need
	for _, part := range n.Parts {
		parts = append(parts, part.Conjuncts()...)
	}
	return parts
}

// branches picks the parts that a group relies on: the met ones first, and among those the cheapest.
func (n *Need) branches(counted Counter, cost func(part *Need) int) []*Need {
	if n.Amount >= int64(len(n.Parts)) {
		return n.Parts
	}
	type priced struct {
		part *Need
		cost int
	}
	prices := make([]priced, len(n.Parts))
	for i, part := range n.Parts {
		prices[i] = priced{part, math.MaxInt32}
		if part.Met(counted) {
			prices[i].cost = cost(part)
		}
	}
	slices.SortStableFunc(prices, func(a, b priced) int { return a.cost - b.cost })
	parts := make([]*Need, max(n.Amount, 0))
	for i := range parts {
		parts[i] = prices[i].part
	}
	return parts
}

// conditions lists what the branches in use take on trust.
func (n *Need) conditions(counted Counter) []string {
	if n == nil || n.Pool != nil {
		return nil
	}
	found := slices.Clone(n.Assumes)
	var ofPart map[*Need][]string
	for _, part := range n.Parts {
		if conditions := part.conditions(counted); len(conditions) > 0 {
			if ofPart == nil {
				ofPart = map[*Need][]string{}
			}
			ofPart[part] = conditions
		}
	}
	if ofPart != nil {
		for _, part := range n.branches(counted, func(part *Need) int { return len(ofPart[part]) }) {
			found = append(found, ofPart[part]...)
		}
	}
	return Distinct(found)
}
