package solve

import (
	"math"

	"termwise/internal/planner/solve/place"
)

// firstTurn is the steps that the first way of branching gets. Each turn is half as long again as the last.
const firstTurn = 150_000

// search lets two ways of branching take turns. Deciding the named courses first suits a degree whose difficulty is in its
// rules, and deciding how many there are of each size suits one whose difficulty is in the arithmetic. Cuts carry over.
func (c *chooser) search() {
	for turn := int64(firstTurn); ; turn += turn / 2 {
		c.turnEnd, c.turnOver = c.meter.Used+turn, false
		if c.explore(0); c.done || !c.turnOver {
			return
		}
		c.countsFirst = !c.countsFirst
	}
}

func (c *chooser) running() bool {
	if !c.done && (!c.meter.Running() || c.meter.Used > c.stop) {
		c.done, c.unsure = true, true
	}
	return !c.done && !c.turnOver
}

// explore searches all that the current bounds allow, and leaves them as it found them.
// It reports whether it got past the first look.
func (c *chooser) explore(depth int) (branched bool) {
	defer c.free.undo(len(c.free.trail))
	last := int32(place.NoItem) // the column whose second side has only just been taken
	for c.running() && c.free.propagate(c.meter) && c.relax() {
		if c.fixByCost(depth); c.cutByWindows() || c.cutByPacking() {
			continue
		}
		column := c.fractional()
		if last = column; column == place.NoItem {
			c.tryPoint()
			continue
		}
		// With a calendar, a node costs too much to give up a tree.
		if c.turnOver = c.meter.Used > c.turnEnd && depth > 0 && c.by == nil; c.turnOver {
			break
		}
		below := int64(math.Floor(c.point[column]))
		sides := [2][2]int64{{below + 1, math.MaxInt64}, {math.MinInt64, below}}
		if c.point[column]-float64(below) < 0.3 {
			sides[0], sides[1] = sides[1], sides[0]
		}
		mark := len(c.free.trail)
		c.free.narrow(column, sides[0][0], sides[0][1])
		if !c.explore(depth + 1) {
			c.notePaid(column)
		}
		c.free.undo(mark)
		c.free.narrow(column, sides[1][0], sides[1][1])
		branched, depth = true, depth+1
	}
	if last != place.NoItem {
		c.notePaid(last)
	}
	return branched
}

// guessUrgency favours the columns that many small rows turn on, and those that paid in earlier questions.
func (c *chooser) guessUrgency() {
	for _, r := range c.free.rows {
		for _, t := range r.terms {
			if t.coef > 0 && len(r.terms) <= maxOwnRow {
				c.urgency[t.variable] += 0.1
			}
		}
	}
	for column, v := range c.variables {
		if int(v) < len(c.paid) {
			c.urgency[column] += c.paid[v]
		}
	}
}

// notePaid notes that one side of a branch ended at once.
func (c *chooser) notePaid(column int32) {
	if c.done || c.turnOver {
		return
	}
	c.urgency[column]++
	if int(column) < len(c.variables) && int(c.variables[column]) < len(c.paid) {
		c.paid[c.variables[column]]++
	}
}

// fractional picks the column to branch on.
func (c *chooser) fractional() int32 {
	best, bestScore := int32(place.NoItem), 0.0
	for column, value := range c.point {
		part := value - math.Floor(value)
		if min(part, 1-part) < 1e-6 {
			continue
		}
		if score := (min(part, 1-part) + 0.1*part + 0.05) * (1 + c.urgency[column]) * c.weight(column); score > bestScore {
			best, bestScore = int32(column), score
		}
	}
	return best
}

// termFailures is how many choices must have failed before the term of each item is branched on.
const termFailures = 3

// weight ranks the kinds of column. No single one of many alike electives moves the bound, and the placer is quicker at terms.
func (c *chooser) weight(column int) float64 {
	if column >= len(c.variables) && c.countsFirst {
		return 8
	} else if column >= len(c.variables) {
		return 0.05
	}
	switch v := c.variables[column]; {
	case int(v) < len(c.items) && c.items[v].Flexible:
		return 0.01
	case int(v) < len(c.model.program.low):
		return 1
	case v >= c.firstCount && c.failures > 0:
		return 4
	case v < c.firstCount && c.failures >= termFailures:
		return 0.004
	}
	return 0
}
