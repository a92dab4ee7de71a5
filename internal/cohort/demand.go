package cohort

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner"
)

// wholeSeat is one seat in the units that shares are summed in. Whole numbers give the same sum in any order.
const wholeSeat = 1 << 24

// Demand is the seats wanted of one course in one term.
type Demand struct {
	Course string `json:"course"`
	Term   string `json:"term"`
	// Seats counts the plans with the course in the term.
	Seats int `json:"seats"`
	// Required counts those of them whose student cannot finish without the course.
	Required int `json:"required"`
}

// Share is what one course gets in one term when each elective seat is spread evenly over the courses that could fill it.
type Share struct {
	Course string  `json:"course"`
	Term   string  `json:"term"`
	Seats  float64 `json:"seats"`
}

// TermDemand is a term that some plan uses.
type TermDemand struct {
	Name string `json:"name"`
	// Open counts the seats that almost any course would fill.
	Open int `json:"open"`
}

type cell struct {
	course catalog.ID
	term   catalog.Term
}

type cellSums struct {
	seats, required int
	shares          int64
}

// tally sums plans. Its size depends on the catalog and the calendar, not on the number of students.
type tally struct {
	cells map[cell]*cellSums
	open  map[catalog.Term]int
}

func newTally() tally { return tally{map[cell]*cellSums{}, map[catalog.Term]int{}} }

func (t tally) at(course catalog.ID, term catalog.Term) *cellSums {
	sums := t.cells[cell{course, term}]
	if sums == nil {
		sums = &cellSums{}
		t.cells[cell{course, term}] = sums
		t.open[term] += 0
	}
	return sums
}

func (t tally) add(seats Seats) {
	for _, seat := range seats {
		sums := t.at(seat.Course, seat.Term)
		sums.seats++
		switch seat.Kind {
		case planner.RequiredSeat:
			sums.required++
		case planner.OpenSeat:
			t.open[seat.Term]++
		case planner.ElectiveSeat:
			share := wholeSeat / int64(1+len(seat.Alternatives))
			sums.shares += share
			for _, other := range seat.Alternatives {
				t.at(other, seat.Term).shares += share
			}
		}
	}
}

// writeTo lists the sums in the order of the catalog, and then of the calendar.
func (t tally) writeTo(r *Report, cat *catalog.Catalog) {
	for _, term := range slices.SortedFunc(maps.Keys(t.open), catalog.Term.Compare) {
		r.Terms = append(r.Terms, TermDemand{cat.Settings.TermName(term), t.open[term]})
	}
	inOrder := func(a, b cell) int { return cmp.Or(cmp.Compare(a.course, b.course), a.term.Compare(b.term)) }
	for _, at := range slices.SortedFunc(maps.Keys(t.cells), inOrder) {
		sums, course, term := t.cells[at], cat.Course(at.course).Code, cat.Settings.TermName(at.term)
		if sums.seats > 0 {
			r.Demand = append(r.Demand, Demand{course, term, sums.seats, sums.required})
		}
		if share := math.Round(100*float64(sums.shares)/wholeSeat) / 100; share > 0 {
			r.Electives = append(r.Electives, Share{course, term, share})
		}
	}
}
