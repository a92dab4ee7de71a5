// Package place puts a fixed set of items in terms, or proves that they do not fit.
//
// It fills one term at a time, in a beam that widens until it finds a plan or holds every state
// that could lead to one. Bounds and dominance rules keep those states few. The package knows
// nothing of courses: an item lasts one term, and a longer course is a chain of them.
package place

import (
	"slices"

	"termwise/internal/planner/plan"
)

// NoItem is [Item.Next] of an item that ends its course, and the term of an item that is not placed.
const NoItem = -1

// Item is something to put in one term.
type Item struct {
	Load int64
	Open Terms
	Need *Need
	// Next must be in the very next term.
	Next int32
	// NoLaterThan and Apart bind only where both items are chosen. Apart is listed on both.
	NoLaterThan, Apart []int32
	// Rank orders items for the polish: lower ones are better earlier.
	Rank int32
	// Flexible makes the item as good in one term as in another. Its rank still pushes others earlier or later.
	Flexible bool
}

// Need is met when Amount of its Parts are or, on a leaf, when the items of its Pool that are in time weigh that much.
type Need struct {
	Amount int64
	Parts  []*Need
	Pool   *Pool
}

// Met reports whether the items that count are enough. A nil need is met.
func (n *Need) Met(counts func(pool *Pool, item int32) bool) bool {
	if n == nil {
		return true
	}
	missing := n.Amount
	for _, part := range n.Parts {
		if missing > 0 && part.Met(counts) {
			missing--
		}
	}
	for at := 0; n.Pool != nil && at < len(n.Pool.Items) && missing > 0; at++ {
		if counts(n.Pool, n.Pool.Items[at]) {
			missing -= n.Pool.Weights[at]
		}
	}
	return missing <= 0
}

// Pool is weighted items, which many needs may share.
type Pool struct {
	// Index numbers the pools of a problem from 0.
	Index   int
	Items   []int32
	Weights []int64
	Timing  plan.Timing
	// PerLoad, where above zero, is what every item weighs for each unit of its load.
	PerLoad int64
}

// Lag is how many terms after one of its items a pool's need can be met.
func (p *Pool) Lag() int {
	if p.Timing == plan.Before {
		return 1
	}
	return 0
}

// Limit bounds one term. No item is open in a term that is off.
type Limit struct {
	MinLoad, MaxLoad   int64
	MinItems, MaxItems int
}

func (l Limit) hasMinimum() bool { return l.MinLoad > 0 || l.MinItems > 0 }

// Presence says whether an item is to be placed.
type Presence uint8

// The presences.
const (
	Absent Presence = iota
	Chosen
	// Hoped relaxes the problem: the item takes no room, yet counts for needs from its earliest term on.
	Hoped
)

// Problem is items, and the terms that they may go in.
type Problem struct {
	Items    []Item
	Pools    int
	Limits   []Limit
	Presence []Presence
	// Earliest holds a lower bound on each item's term. Nil means 0.
	Earliest []int
}

// WithoutMinimums is the same problem with no minimum loads.
func (p *Problem) WithoutMinimums() *Problem {
	relaxed := *p
	relaxed.Limits = slices.Clone(p.Limits)
	for term := range relaxed.Limits {
		relaxed.Limits[term].MinLoad, relaxed.Limits[term].MinItems = 0, 0
	}
	return &relaxed
}

// Fills reports whether items in these terms give every term its minimum load.
func (p *Problem) Fills(terms []int) bool {
	missing := slices.Clone(p.Limits)
	for i, term := range terms {
		if term != NoItem {
			missing[term].MinLoad -= p.Items[i].Load
			missing[term].MinItems--
		}
	}
	return !slices.ContainsFunc(missing, Limit.hasMinimum)
}

// Outcome is how a search ended.
type Outcome uint8

// The outcomes.
const (
	Undecided Outcome = iota
	Found
	Impossible
)
