package app

import (
	"maps"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// Comparison is two plans side by side, from the first term of either to the last.
type Comparison struct {
	Sides [2]Side
	Terms []ComparedTerm
	// Later is how many terms after the first plan the second ends. It is below zero where that ends sooner.
	Later int
	// Carried are the credits of the first plan that the second takes too, in any term.
	Carried credit.Amount
}

// Side is one plan of a [Comparison].
type Side struct {
	*PlanView
	// Finish names its last term, and is empty where it has none.
	Finish string
	// Credits are all that it attempts in the terms compared.
	Credits credit.Amount
}

// ComparedTerm is one term in both plans.
type ComparedTerm struct {
	Name  string
	Cells [2]ComparedCell
}

// ComparedCell is one term in one plan.
type ComparedCell struct {
	Courses []ComparedCourse
	Credits credit.Amount
	Off     bool
}

// ComparedCourse is a course in a term, and how that differs in the other plan.
type ComparedCourse struct {
	Code, Title string
	Credits     credit.Amount
	// Failed marks an attempt that earned nothing, and Again a later one at the same course.
	Failed, Again bool
	// Free marks a free elective, and Continued a later term of a course that runs for several.
	Free, Continued bool
	// Only marks a course that the other plan lacks. Otherwise OtherTerm is where that has it, if not here.
	Only      bool
	OtherTerm string
}

// dated is a course that a plan has in some term, planned or completed.
type dated struct {
	ComparedCourse
	term      catalog.Term
	completed bool
}

// ComparePlans sets two plans side by side. They may be on different catalogs.
func ComparePlans(before, after *PlanView) Comparison {
	c := Comparison{Sides: [2]Side{{PlanView: before}, {PlanView: after}}}
	from := slices.MinFunc([]*plan.Calendar{before.Layout.Case.Calendar, after.Layout.Case.Calendar},
		func(a, b *plan.Calendar) int { return a.Term(0).Compare(b.Term(0)) })
	lists := [2][]dated{before.datedFrom(from), after.datedFrom(from)}
	c.Carried = pairUp(lists[0], lists[1], before.Snapshot.Catalog.Settings)

	terms := termsOf(c.Sides, lists)
	for _, term := range terms {
		compared := ComparedTerm{Name: before.Snapshot.Catalog.Settings.TermName(term)}
		for s, side := range c.Sides {
			at, studied := side.Layout.Case.Calendar.Index(term)
			compared.Cells[s].Off = studied && side.Layout.Case.Calendar.Limits(at).Off()
		}
		c.Terms = append(c.Terms, compared)
	}
	ends := [2]int{-1, -1}
	for s, list := range lists {
		for _, course := range list {
			at, _ := slices.BinarySearchFunc(terms, course.term, catalog.Term.Compare)
			cell := &c.Terms[at].Cells[s]
			cell.Courses, cell.Credits = append(cell.Courses, course.ComparedCourse), cell.Credits+course.Credits
			c.Sides[s].Credits, ends[s] = c.Sides[s].Credits+course.Credits, max(ends[s], at)
		}
		if ends[s] >= 0 {
			c.Sides[s].Finish = c.Terms[ends[s]].Name
		}
	}
	c.Later = ends[1] - ends[0]
	return c
}

// termsOf lists, in order, every term that either plan spans.
func termsOf(sides [2]Side, lists [2][]dated) []catalog.Term {
	terms := map[catalog.Term]bool{}
	for s, side := range sides {
		for at := range side.Layout.Loads {
			terms[side.Layout.Case.Calendar.Term(at)] = true
		}
		for _, course := range lists[s] {
			terms[course.term] = true
		}
	}
	return slices.SortedFunc(maps.Keys(terms), catalog.Term.Compare)
}

// datedFrom lists what the plan holds from the start of a calendar on, with the completed courses that fall there.
func (v *PlanView) datedFrom(from *plan.Calendar) (list []dated) {
	failed := map[string]bool{}
	for _, row := range v.Record() {
		failed[rule.Key(row.Code)] = !row.Passed
		if term, err := v.Snapshot.Catalog.Settings.ParseTerm(row.Term); err == nil && term.Compare(from.Term(0)) >= 0 {
			course := ComparedCourse{Code: row.Code, Title: row.Title, Failed: !row.Passed}
			if row.Credits != nil {
				course.Credits = *row.Credits
			}
			length := 1
			if ours, ok := ourCourse(v.Snapshot.Catalog, row.Completed); ok {
				length = max(ours.Length, 1)
			}
			at, _ := from.Index(term)
			for left := course.Credits; length > 0; length-- {
				course.Credits = left / credit.Amount(length)
				list, left = append(list, dated{course, term, true}), left-course.Credits
				course.Continued = true
				at = min(at+1, catalog.MaxTerms-1)
				term = from.Term(at)
			}
		}
	}
	free := v.Schedule.FreeCodes()
	for _, i := range v.Layout.Order() {
		t := &v.Layout.Takings[i]
		course := ComparedCourse{Code: t.Name(), Again: failed[rule.Key(t.Name())], Free: free[t.Code]}
		if t.Code != "" {
			course.Title = t.Title
		}
		for term := t.Term; term <= t.Last; term++ {
			course.Credits, course.Continued = t.LoadIn(term), term > t.Term
			list = append(list, dated{course, v.Layout.Case.Calendar.Term(term), false})
		}
	}
	return list
}

// pairUp matches the courses of two plans, first those in the same term, marks the differences, and sums the credits matched.
// What is left of the free electives is then matched by credits, since any course would do for one.
func pairUp(left, right []dated, settings catalog.Settings) (carried credit.Amount) {
	for _, list := range [][]dated{left, right} {
		for i := range list {
			list[i].Only = true
		}
	}
	byCode := func(d *dated) string { return rule.Key(d.Code) }
	asSlot := func(d *dated) string {
		if d.Free {
			return " " + d.Credits.String() // no code's key has a space
		}
		return byCode(d)
	}
	return pairBy(byCode, left, right, settings) + pairBy(asSlot, left, right, settings)
}

func pairBy(key func(*dated) string, left, right []dated, settings catalog.Settings) (carried credit.Amount) {
	unpaired := map[string][]*dated{}
	for i := range right {
		unpaired[key(&right[i])] = append(unpaired[key(&right[i])], &right[i])
	}
	for _, sameTerm := range []bool{true, false} {
		for i := range left {
			l := &left[i]
			candidates := unpaired[key(l)]
			at := slices.IndexFunc(candidates, func(r *dated) bool { return r.Only && (r.term == l.term) == sameTerm })
			if !l.Only || at < 0 {
				continue
			}
			r := candidates[at]
			if l.Only, r.Only = false, false; !sameTerm {
				l.OtherTerm, r.OtherTerm = settings.TermName(r.term), settings.TermName(l.term)
			}
			r.Free = r.Free || l.Free && r.completed
			if !l.Failed {
				carried += l.Credits
			}
		}
	}
	return carried
}
