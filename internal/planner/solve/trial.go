package solve

import (
	"cmp"
	"math"
	"slices"

	"termwise/internal/planner/solve/place"
)

// tryPoint places the items of a whole solution. Whatever comes of it, the solution is then cut off.
func (c *chooser) tryPoint() {
	values := slices.Clone(c.program.low)
	for column, v := range c.variables {
		values[v] = int64(math.Round(c.point[column]))
	}
	if !c.allows(values) {
		c.giveUpOn(values) // rounding hid a broken row
		return
	}
	outcome := c.place(values, trialSteps)
	if outcome != place.Found && c.question.floorTerms > 0 && c.topUp(values) && c.tighten() {
		return
	}
	if outcome == place.Undecided && c.by != nil {
		if c.placeByCalendar(values) {
			c.tighten()
			return
		}
		if c.failures = max(c.failures, termFailures); c.fractional() != place.NoItem {
			return // to branch on terms
		}
	}
	plain := outcome == place.Impossible
	if outcome == place.Undecided {
		if c.cutByClashes(values, false) {
			return
		}
		outcome = c.place(values, c.budget/2) // not all of it, since another set may be easier
	}
	switch {
	case outcome == place.Found:
		c.tighten()
	case outcome == place.Impossible:
		c.failures++
		c.learnFrom(values, plain)
	case !c.wantsCalendar() && !c.cutByClashes(values, true):
		c.failures++
		c.giveUpOn(values)
	}
}

func (c *chooser) allows(values []int64) bool {
	c.meter.Spend(int64(c.choiceRows))
	return !slices.ContainsFunc(c.program.rows[:c.choiceRows], func(r row) bool { return !r.holds(values) })
}

func (c *chooser) giveUpOn(values []int64) {
	c.unsure = true
	c.forbid(values, c.openItems())
}

// tighten asks from now on for a plan that beats the best, and reports whether the search is over instead.
func (c *chooser) tighten() (done bool) {
	if which := c.question.objective; which == noMeasure {
		c.done = true
	} else {
		c.question.limits[which] = c.best.scores[which] - c.step(which)
		cutoff := atMost(c.question.limits[which]-c.costs[which].base, c.costs[which].terms)
		c.program.rows = append(c.program.rows, cutoff)
		c.addRow(cutoff)
	}
	return c.done
}

// topUp places a choice without the minimum loads, and then fills the light terms with courses that need nothing.
func (c *chooser) topUp(values []int64) bool {
	problem := choosing(c.problem, values)
	itemTerms, outcome := place.NewSearch(problem.WithoutMinimums(), c.solver.options.Memory/2, true).Run(trialSteps, c.meter)
	if outcome != place.Found {
		return false
	}
	values, left := slices.Clone(values), slices.Clone(problem.Limits)
	put := func(item int32, term int) {
		l, load := &left[term], c.items[item].Load
		l.MinLoad, l.MaxLoad, l.MinItems, l.MaxItems = l.MinLoad-load, l.MaxLoad-load, l.MinItems-1, l.MaxItems-1
		itemTerms[item], values[item] = term, 1
	}
	var spare []int32
	for i := range c.possible {
		if t := c.takings[c.takingOf[i]]; values[i] == 1 {
			put(i, itemTerms[i])
		} else if t.option.Takings == 1 && c.plain(t.option.Course) {
			spare = append(spare, i)
		}
	}
	for term := range left {
		for l := &left[term]; l.MinLoad > 0 || l.MinItems > 0; {
			fitting := slices.DeleteFunc(slices.Clone(spare), func(i int32) bool {
				return values[i] == 1 || !c.items[i].Open.Has(term) || c.items[i].Load > l.MaxLoad || l.MaxItems == 0
			})
			if c.meter.Spend(int64(len(spare))); len(fitting) == 0 {
				return false
			}
			gap := func(i int32) int64 { return max(2*(l.MinLoad-c.items[i].Load), c.items[i].Load-l.MinLoad) }
			put(slices.MinFunc(fitting, func(a, b int32) int {
				return cmp.Or(cmp.Compare(gap(a), gap(b)), cmp.Compare(c.distasteFor(c.takings[c.takingOf[a]]), c.distasteFor(c.takings[c.takingOf[b]])))
			}), term)
		}
	}
	found, which := c.solutionOf(values, itemTerms), c.question.objective
	if !c.allows(values) || which != noMeasure && found.scores[which] > c.question.limits[which] {
		return false
	}
	c.best = found
	return true
}

func (c *chooser) solutionOf(values []int64, itemTerms []int) *solution {
	found := &solution{model: c.model, values: values[:len(c.model.program.low)], terms: itemTerms}
	if c.solver.score(found); c.question.objective == distaste {
		found.scores[distaste] = found.distaste()
	}
	return found
}

// place looks for terms for the chosen items, and keeps the plan if it finds them.
func (c *chooser) place(values []int64, budget int64) place.Outcome {
	itemTerms, outcome := c.solver.search(c.model, choosing(c.problem, values), c.question, budget)
	if outcome == place.Found {
		c.best = c.solutionOf(values, itemTerms)
	}
	return outcome
}

// choosing is a problem with just the items that some values choose.
func choosing(problem place.Problem, values []int64) *place.Problem {
	problem.Presence = make([]place.Presence, len(problem.Items))
	for i := range problem.Presence {
		problem.Presence[i] = place.Presence(values[i])
	}
	return &problem
}
