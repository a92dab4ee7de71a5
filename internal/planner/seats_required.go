package planner

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// detour asks whether a student could finish without one course, and with no further assumption.
// It ignores loads and the calendar, so its "no" is certain.
type detour struct {
	layout  *plan.Layout
	starts  map[catalog.ID]int // the first term of each planned course
	without *plan.Taking
	open    map[catalog.ID]bool
}

func newDetour(l *plan.Layout) *detour {
	d := &detour{layout: l, starts: map[catalog.ID]int{}, open: map[catalog.ID]bool{}}
	for _, placement := range slices.Backward(l.Placements()) {
		d.starts[placement.Course] = placement.Term
	}
	return d
}

func (d *detour) exists(without *plan.Taking, uses []plan.Use) bool {
	d.without = without
	clear(d.open)
	c := d.layout.Case
	// What the plan uses the course for is the likeliest to fail.
	for _, use := range uses {
		if use.Purpose != plan.ForCourse && !d.meets(d.layout.NeedOf(use)) {
			return false
		}
	}
	return d.meets(c.Goal) && !slices.ContainsFunc(c.Requirements, func(r plan.Requirement) bool { return !d.meets(r.Need) }) &&
		!slices.ContainsFunc(c.Pins, func(pin plan.Placement) bool { return !d.canTake(pin.Course) })
}

func (d *detour) meets(need *plan.Need) bool { return need.Met(d.most) }

// most is the weight that could be counted for a leaf.
func (d *detour) most(leaf *plan.Need) int64 {
	if leaf.AtMost() || leaf.Pool.Everything {
		return leaf.Amount
	}
	total := leaf.Earned
	for _, id := range leaf.Pool.Courses {
		if total >= leaf.Amount {
			break
		}
		if d.canTake(id) {
			option := d.layout.Case.Option(id)
			total += int64(option.Takings) * leaf.Weight(option.Credits, option.Retake)
		}
	}
	return total
}

func (d *detour) canTake(id catalog.ID) bool {
	c := d.layout.Case
	if c.Catalog.Twins(id)[0] == c.Catalog.Twins(d.without.Course)[0] {
		return false
	}
	start, planned := d.starts[id]
	if planned && start < d.starts[d.without.Course] && d.layout.Case.Option(id).Length == 1 {
		return true
	}
	if open, known := d.open[id]; known {
		return open
	}
	d.open[id] = true // while it is being looked into, for the sake of mutual corequisites
	option, offered := c.Option(id), c.Catalog.Course(id).Offered
	runs := !offered.Never && (offered.Stated() || !c.Catalog.Settings.UnstatedIsNever)
	open := option.Bar == plan.BarNone && runs && (planned || !option.Assumption) && d.meets(option.Need)
	d.open[id] = open
	return open
}
