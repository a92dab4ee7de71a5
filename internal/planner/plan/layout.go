package plan

import (
	"cmp"
	"iter"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
)

// Layout is a plan set out on a case's calendar, ready to be judged. It is safe for concurrent use.
type Layout struct {
	Case *Case
	// Takings are in the order of the entries or placements that the layout was made from.
	Takings []Taking
	// Loads has an entry for each term of the plan.
	Loads []Load

	byTerm []int              // the takings, in order of first term
	latest map[catalog.ID]int // the last taking that counts, by first twin
}

// Taking is one planned taking of a course.
type Taking struct {
	Placement     // its Course is None for a custom or an unknown course
	Last      int // the index of its last term
	Code      string
	Title     string
	Credits   credit.Amount
	Option    *Option // nil where Course is None
	Custom    bool
	// Chosen and Note are those of its [Entry].
	Chosen bool
	Note   string
	// Void marks a taking that earns and meets nothing: an unknown course, or one more than the course allows.
	Void bool

	previous int // the taking of the same course before it, or -1
}

// Load is how full one term is.
type Load struct {
	Credits credit.Amount
	Courses int
}

// Name is the code, or the title of a custom course that has no code.
func (t *Taking) Name() string { return cmp.Or(t.Code, t.Title, "Placeholder") }

// RunsIn reports whether the taking fills a place in the term at this index.
func (t *Taking) RunsIn(term int) bool { return t.Term <= term && term <= t.Last }

// LoadIn is what the taking weighs in one of its terms.
func (t *Taking) LoadIn(term int) credit.Amount {
	if t.Option == nil {
		return t.Credits
	}
	return t.Option.Load(term - t.Term)
}

func (t *Taking) retake() bool { return t.Option != nil && t.Option.Retake }

func (t *Taking) weight(leaf *Need) int64 { return leaf.Weight(t.Credits, t.retake()) }

// InTime reports whether the taking is placed so as to count for a course that starts in the term.
func (t *Taking) InTime(timing Timing, term int) bool {
	switch timing {
	case Before:
		return t.Last < term
	case ByThen:
		return t.Term <= term
	}
	return t.RunsIn(term)
}

// Place sets out a plan that the solver made.
func (c *Case) Place(placements []Placement) *Layout {
	takings := make([]Taking, len(placements))
	for i, placement := range placements {
		takings[i] = c.taking(placement)
	}
	return c.layOut(takings)
}

// Lay sets out a plan made by hand.
func (c *Case) Lay(entries []Entry) *Layout {
	takings := make([]Taking, len(entries))
	for i, entry := range entries {
		term := min(max(entry.Term, 0), catalog.MaxTerms-1)
		if id, ok := c.Catalog.Lookup(entry.Code); ok && !entry.Custom {
			takings[i] = c.taking(Placement{id, term})
		} else {
			takings[i] = Taking{
				Placement: Placement{catalog.None, term}, Last: term,
				Code: entry.Code, Title: entry.Title, Credits: entry.Credits, Custom: entry.Custom, Void: !entry.Custom,
			}
		}
		takings[i].Chosen, takings[i].Note = entry.Chosen, entry.Note
	}
	return c.layOut(takings)
}

func (c *Case) taking(placement Placement) Taking {
	course, option := c.Catalog.Course(placement.Course), c.Option(placement.Course)
	return Taking{
		Placement: placement, Last: min(placement.Term+option.Length, catalog.MaxTerms) - 1,
		Code: course.Code, Title: course.Title, Credits: option.Credits, Option: option,
	}
}

func (c *Case) layOut(takings []Taking) *Layout {
	l := &Layout{Case: c, Takings: takings, byTerm: make([]int, len(takings)), latest: make(map[catalog.ID]int, len(takings))}
	terms := c.Request.Terms
	for i := range takings {
		l.byTerm[i], terms = i, max(terms, takings[i].Last+1)
	}
	slices.SortFunc(l.byTerm, func(a, b int) int { return cmp.Or(takings[a].Term-takings[b].Term, a-b) })
	l.Loads = make([]Load, terms)
	for _, i := range l.byTerm {
		t := &takings[i]
		for term := t.Term; term <= t.Last; term++ {
			l.Loads[term].Credits += t.LoadIn(term)
			l.Loads[term].Courses++
		}
		if t.Option == nil {
			continue
		}
		t.previous = l.latestOf(t.Course)
		earlier := 0
		for at := t.previous; at >= 0; at = takings[at].previous {
			earlier++
		}
		if t.Void = earlier >= t.Option.Takings || earlier > 0 && takings[t.previous].Last >= t.Term; !t.Void {
			l.latest[c.Catalog.Twins(t.Course)[0]] = i
		}
	}
	return l
}

func (l *Layout) latestOf(id catalog.ID) int {
	if at, ok := l.latest[l.Case.Catalog.Twins(id)[0]]; ok {
		return at
	}
	return -1
}

// Among yields the takings that count for a pool.
func (l *Layout) Among(pool *Pool) iter.Seq[int] {
	return func(yield func(int) bool) {
		if pool.Everything || len(pool.Courses) > len(l.Takings) {
			for _, i := range l.byTerm {
				if t := &l.Takings[i]; !t.Void && pool.Has(t.Course) && !yield(i) {
					return
				}
			}
			return
		}
		for _, id := range pool.Courses {
			for at, ok := l.latest[id]; ok && at >= 0; at = l.Takings[at].previous {
				if !yield(at) {
					return
				}
			}
		}
	}
}

// Counter gives the weight counted for a leaf, as [Need.Met] takes it.
type Counter = func(leaf *Need) int64

// counting counts the completed courses and the takings that pass a test, up to what the leaf asks for.
func (l *Layout) counting(counts func(taking int, leaf *Need) bool) Counter {
	return func(leaf *Need) int64 { return l.count(leaf, counts) }
}

// count is apart from counting, since a loop over an iterator allocates inside a closure.
func (l *Layout) count(leaf *Need, counts func(taking int, leaf *Need) bool) int64 {
	total := leaf.Earned
	for i := range l.Among(leaf.Pool) {
		if total >= leaf.Amount {
			break
		}
		if counts(i, leaf) {
			total += l.Takings[i].weight(leaf)
		}
	}
	return total
}

// CountedAt counts for the requisites of a course that starts in the term at this index.
func (l *Layout) CountedAt(term int) Counter {
	return l.counting(func(i int, leaf *Need) bool { return l.Takings[i].InTime(leaf.Timing, term) })
}

// CountedInAll counts for the goal.
func (l *Layout) CountedInAll() Counter { return l.counting(func(int, *Need) bool { return true }) }

// Placements lists the takings that count and are of the catalog, in order of term.
func (l *Layout) Placements() []Placement {
	placements := make([]Placement, 0, len(l.Takings))
	for _, i := range l.byTerm {
		if t := &l.Takings[i]; t.Option != nil && !t.Void {
			placements = append(placements, t.Placement)
		}
	}
	return placements
}

// Courses lists the distinct courses of [Layout.Placements].
func (l *Layout) Courses() []catalog.ID {
	ids := []catalog.ID{}
	for _, placement := range l.Placements() {
		ids = append(ids, placement.Course)
	}
	return Distinct(ids)
}

// Entries lists the takings as [Case.Lay] takes them.
func (l *Layout) Entries() []Entry {
	entries := make([]Entry, len(l.Takings))
	for i, t := range l.Takings {
		if entries[i] = (Entry{Code: t.Code, Term: t.Term, Custom: t.Custom, Chosen: t.Chosen, Note: t.Note}); t.Option == nil {
			entries[i].Title, entries[i].Credits = t.Title, t.Credits
		}
	}
	return entries
}

// Totals measures the plan.
func (l *Layout) Totals() Totals {
	totals := Totals{Terms: len(l.Loads)}
	for _, load := range l.Loads {
		totals.Credits, totals.Peak = totals.Credits+load.Credits, max(totals.Peak, load.Credits)
	}
	for i := range l.Takings {
		if l.assumed(i) {
			totals.Assumptions++
		}
	}
	return totals
}

// assumed reports whether a taking is the first of a row whose requisites cannot all be checked.
func (l *Layout) assumed(i int) bool {
	t := &l.Takings[i]
	if t.Void || t.Option == nil || !t.Option.Assumption {
		return false
	}
	for at := t.previous; at >= 0; at = l.Takings[at].previous {
		if l.Takings[at].Course == t.Course {
			return false
		}
	}
	return true
}
