package solve

import (
	"slices"

	"termwise/internal/planner/solve/place"
)

// openItems lists the items that the frame leaves to the search.
func (c *chooser) openItems() []int32 {
	count, _ := slices.BinarySearch(c.variables, int32(len(c.items)))
	return slices.Clone(c.variables[:count])
}

// forbid asks that at least one of the items be chosen differently.
func (c *chooser) forbid(values []int64, items []int32) {
	differs := row{low: 1}
	for _, i := range items {
		differs.terms, differs.low = append(differs.terms, term{i, 1 - 2*values[i]}), differs.low-values[i]
	}
	c.addRow(differs)
}

const (
	// trialSteps is the budget for asking whether a choice, or part of one, plainly fails.
	trialSteps = 4000
	// blameSteps is the budget for all the trials of one choice.
	blameSteps = 60_000
)

// learnFrom cuts off a choice that cannot be placed, and with it as many others as it can show to fail the same way.
// Unless the failure was plain to see, no part of the choice will be seen to fail in a short trial.
func (c *chooser) learnFrom(values []int64, plain bool) {
	// An item that is only hoped for would also have to be hoped to fill a term, so blame is found without the minimums.
	problem, blamed := choosing(c.problem, values).WithoutMinimums(), c.openItems()
	// excuse hopes for some items, whatever was chosen, and leaves it so if the rest still fails.
	stop := c.meter.Used + blameSteps
	excuse := func(items []int32) bool {
		if c.meter.Used > stop {
			return false
		}
		for _, i := range items {
			problem.Presence[i] = place.Hoped
		}
		if _, outcome := place.NewSearch(problem, c.solver.options.Memory/2, true).Run(trialSteps, c.meter); outcome == place.Impossible {
			return true
		}
		for _, i := range items {
			problem.Presence[i] = place.Presence(values[i])
		}
		return false
	}
	if plain && c.failures == 1 && excuse(blamed) {
		c.forbid(values, nil)
		return
	}
	if c.cutByClashes(values, false) || c.wantsCalendar() || c.cutByClashes(values, true) {
		return
	}
	helps := make([]bool, len(c.items))
	for _, leaf := range c.leaves {
		for at := 0; values[leaf.owner] == 1 && at < len(leaf.need.Pool.Items); at++ {
			helps[leaf.need.Pool.Items[at]] = true
		}
	}
	if c.question.floorTerms == 0 || excuse(nil) {
		blamed = slices.DeleteFunc(blamed, func(i int32) bool { return values[i] == 0 && !helps[i] })
		slices.SortStableFunc(blamed, func(a, b int32) int { return int(values[a] - values[b]) })
		if plain {
			blamed = sift(blamed, excuse)
		}
	}
	c.forbid(values, blamed)
}

// sift returns the items that cannot be excused, trying whole runs of them first.
func sift(items []int32, excuse func([]int32) bool) []int32 {
	if len(items) == 0 || excuse(items) {
		return nil
	} else if len(items) == 1 {
		return items
	}
	return slices.Concat(sift(items[:len(items)/2], excuse), sift(items[len(items)/2:], excuse))
}
