package planner

import (
	"context"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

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
	for i, seat := range seatsOf(l, l.Uses(result.Claims)) {
		t := &l.Takings[i]
		for term := t.Term; term <= t.Last; term++ {
			seat.Term = c.Calendar.Term(term)
			booking.Seats = append(booking.Seats, seat)
		}
	}
	return booking, nil
}

// seatsOf gives a seat for each taking, with no term.
func seatsOf(l *plan.Layout, uses [][]plan.Use) []Seat {
	d, s := newDetour(l), swaps{Layout: l, seats: make([]Seat, len(uses)), freed: make([][]int, len(uses))}
	for i := range s.seats {
		s.seats[i].Course = l.Takings[i].Course
		switch {
		case len(uses[i]) == 0:
			s.seats[i].Kind = OpenSeat
		case uses[i][0].Purpose != plan.ForPin && d.exists(&l.Takings[i], uses[i]):
			s.seats[i].Kind = ElectiveSeat
			for _, use := range uses[i] {
				if use.Purpose == plan.ForCourse {
					s.freed[use.Index] = append(s.freed[use.Index], l.Takings[i].Term)
				}
			}
		}
	}
	for _, i := range slices.Backward(l.Order()) {
		if s.seats[i].Kind == ElectiveSeat {
			s.seats[i].Kind, s.seats[i].Alternatives = s.standIns(i, uses[i])
		}
	}
	return s.seats
}

// WhyNoPlan gives the reason for a case that is proven to have no plan.
// It is bounded by work, not time, so that every machine gives the same reason.
func WhyNoPlan(ctx context.Context, c *plan.Case) string {
	return noPlan(c, blameWithin(ctx, c, nil, 20*probeWork)).Message
}
