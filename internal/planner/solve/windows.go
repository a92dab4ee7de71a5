package solve

import (
	"slices"

	"termwise/internal/planner/solve/place"
)

// mostSpans bounds the sets of terms whose room is watched.
const mostSpans = 96

// window is the possible items that are open in the same terms.
type window struct {
	open place.Terms
	// fixed is the load of those that every plan has, and loads are the columns of the others.
	fixed int64
	loads []term
	load  float64 // at the last point
}

// confinement is a set of terms, and the windows that lie within it.
type confinement struct {
	room    int64
	windows []*window
}

// findConfinements lists the sets of terms that could overflow with the items that can go nowhere else:
// a season or two, and the terms from or up to some point.
func (c *chooser) findConfinements() {
	count := len(c.problem.Limits)
	if count > maxCalendarTerms {
		return
	}
	var offered, spans []place.Terms
	byOpen := map[place.Terms]*window{}
	for i := range c.possible {
		open := c.open(i)
		if byOpen[open] == nil {
			byOpen[open] = &window{open: open}
			c.windows = append(c.windows, byOpen[open])
			if all := c.items[i].Open.And(place.Span(0, count-1)); !slices.Contains(offered, all) {
				offered = append(offered, all)
			}
		}
		if w := byOpen[open]; c.columnOf[i] == place.NoItem {
			w.fixed += c.items[i].Load
		} else {
			w.loads = append(w.loads, term{c.columnOf[i], c.items[i].Load})
		}
	}
	add := func(span place.Terms) {
		if len(spans) < mostSpans && !slices.Contains(spans, span) {
			spans = append(spans, span)
		}
	}
	for at := 1; at < count; at++ {
		add(place.Span(0, at-1))
		add(place.Span(at, count-1))
	}
	for at, one := range offered {
		for _, other := range offered[:at+1] {
			add(one.Or(other))
		}
	}
	for _, span := range spans {
		var within confinement
		for term := span.Next(0); term != place.Never; term = span.Next(term + 1) {
			within.room += c.problem.Limits[term].MaxLoad
		}
		for _, w := range c.windows {
			if w.open.Within(&span) {
				within.windows = append(within.windows, w)
			}
		}
		c.confinements = append(c.confinements, within)
	}
	c.meter.Spend(int64(len(c.items) + len(spans)*len(c.windows)>>2))
}

// cutByWindows cuts off a point that has more in some terms than they hold.
func (c *chooser) cutByWindows() (cut bool) {
	for _, w := range c.windows {
		w.load = float64(w.fixed)
		for _, t := range w.loads {
			w.load += float64(t.coef) * c.point[t.variable]
		}
	}
	c.meter.Spend(int64(len(c.windows)*len(c.confinements)>>5 + 1))
	for _, within := range c.confinements {
		load := 0.0
		for _, w := range within.windows {
			load += w.load
		}
		if load <= float64(within.room)+1e-3 {
			continue
		}
		var loads []term
		room := within.room
		for _, w := range within.windows {
			loads, room = append(loads, w.loads...), room-w.fixed
		}
		c.addFreeRow(atMost(room, loads))
		cut = true
	}
	return cut
}
