package planner

import (
	"context"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// widestChoice is the most courses that a choice may name and still say which of them a student will want.
const widestChoice = 400

// SeatKind says how surely a student will want a seat.
type SeatKind uint8

// The kinds of seat.
const (
	RequiredSeat SeatKind = iota // the student cannot finish without the course
	ElectiveSeat                 // the course is one way to meet a rule
	OpenSeat                     // almost any course would do
)

// Seat is one course in one term of a plan.
type Seat struct {
	Course catalog.ID
	Term   catalog.Term
	Kind   SeatKind
	// Alternatives are the courses that the student could take in that term in place of an elective.
	Alternatives []catalog.ID
}

// Booking is a plan as a registrar sees it.
type Booking struct {
	Status plan.Status
	Totals plan.Totals
	Seats  []Seat
}

// Book finds the plan that [Generate] would for a case, and says how surely each of its seats is wanted.
func Book(ctx context.Context, c *plan.Case, options solve.Options) (Booking, error) {
	result := solve.Solve(ctx, c, options)
	booking := Booking{Status: result.Status, Totals: result.Totals}
	if !result.Status.HasPlan() {
		return booking, nil
	}
	l, err := certified(c, result)
	if err != nil {
		return Booking{}, err
	}
	d := newDetour(l)
	for i, uses := range l.Uses(result.Claims) {
		t := &l.Takings[i]
		seat := Seat{Course: t.Course}
		switch {
		case len(uses) == 0:
			seat.Kind = OpenSeat
		case uses[0].Purpose != plan.ForPin && d.exists(t, uses):
			seat.Kind, seat.Alternatives = standInsFor(l, t, uses)
		}
		for term := t.Term; term <= t.Last; term++ {
			seat.Term = c.Calendar.Term(term)
			booking.Seats = append(booking.Seats, seat)
		}
	}
	return booking, nil
}

// WhyNoPlan gives the reason for a case that is proven to have no plan.
func WhyNoPlan(ctx context.Context, c *plan.Case) string { return conflictOf(ctx, c).Message }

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

// standInsFor lists the courses that would serve each use of a taking, and that the student could take in its term.
// It is a cheaper and looser [Alternatives], which leaves out what a swap does to the term's load.
func standInsFor(l *plan.Layout, t *plan.Taking, uses []plan.Use) (SeatKind, []catalog.ID) {
	var ids []catalog.ID
	for i, use := range uses {
		rivals := rivalsOf(l.NeedOf(use), use.Leaf)
		if i > 0 {
			rivals = slices.DeleteFunc(rivals, func(id catalog.ID) bool {
				_, found := slices.BinarySearch(ids, id)
				return !found
			})
		}
		ids = rivals
	}
	if len(ids) > widestChoice {
		return OpenSeat, nil
	}
	c, counted := l.Case, l.CountedAt(t.Term)
	listed := map[catalog.ID]bool{c.Catalog.Twins(t.Course)[0]: true}
	return ElectiveSeat, slices.DeleteFunc(ids, func(id catalog.ID) bool {
		first := c.Catalog.Twins(id)[0]
		if listed[first] || !c.Runs(id, t.Term) || !l.CanAdd(id) {
			return true
		}
		option := c.Option(id)
		listed[first] = !option.Retake && (t.Option.Assumption || !option.Assumption) && option.Length == t.Option.Length && option.Need.Met(counted)
		return !listed[first]
	})
}

// rivalsOf lists, in order, the courses of a leaf and of the other branches of the choices that it is in.
func rivalsOf(need, leaf *plan.Need) []catalog.ID {
	ids := slices.Clone(leaf.Pool.Courses)
	var holds func(*plan.Need) bool
	holds = func(n *plan.Need) bool {
		at := slices.IndexFunc(n.Parts, holds)
		if at < 0 {
			return n == leaf
		}
		for i, part := range n.Parts {
			if i != at && n.Amount < int64(len(n.Parts)) {
				for other := range part.Leaves() {
					if !other.AtMost() {
						ids = append(ids, other.Pool.Courses...)
					}
				}
			}
		}
		return true
	}
	holds(need)
	slices.Sort(ids)
	return slices.Compact(ids)
}
