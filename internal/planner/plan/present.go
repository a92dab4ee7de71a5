package plan

import "slices"

// Schedule writes the plan out, with the status Feasible and no bounds. The claims are those of the solver or the audit.
func (l *Layout) Schedule(claims []Claim) Schedule {
	s := l.Case.EmptySchedule(Feasible)
	s.Totals, s.Assumes, s.Warnings = l.Totals(), l.Assumptions(), l.Warnings()
	listings := 0
	for _, load := range l.Loads {
		listings += load.Courses
	}
	s.Terms = make([]ScheduledTerm, len(l.Loads))
	room := make([]ScheduledCourse, listings)
	for term, load := range l.Loads {
		s.Terms[term] = ScheduledTerm{Name: l.Case.TermName(term), Credits: load.Credits, Courses: room[:0:load.Courses]}
		room = room[load.Courses:]
	}
	needed := l.trace(claims, nil)
	// With nothing asked for, no course is a filler.
	asked := l.Case.Request.Goal != "" || len(claims) > 0
	for _, i := range l.Order() {
		t := &l.Takings[i]
		for term := t.Term; term <= t.Last; term++ {
			s.Terms[term].Courses = append(s.Terms[term].Courses, ScheduledCourse{
				Code: t.Code, Title: t.Title, Credits: t.LoadIn(term), Custom: t.Custom, Note: t.Note,
				Free: asked && !needed[i] && !t.Chosen && t.Option != nil && !t.Void && !t.retake(),
			})
		}
	}
	held := make([]bool, l.units())
	for r, claim := range claims {
		l.hold(claim, held)
		s.Requirements = append(s.Requirements, l.filled(&l.Case.Requirements[r], held))
	}
	return s
}

// EmptySchedule is a schedule of no terms that carries the request.
func (c *Case) EmptySchedule(status Status) Schedule {
	request := c.Request
	return Schedule{
		Format: Format, Status: status, Request: &request,
		Terms: []ScheduledTerm{}, Requirements: []FilledRequirement{}, Assumes: []Assumption{}, Warnings: c.Warnings(),
	}
}

// Assumptions lists the conditions that the plan takes on trust, from the branches that it uses.
func (l *Layout) Assumptions() []Assumption {
	assumptions := []Assumption{}
	for _, i := range l.byTerm {
		if t := &l.Takings[i]; l.assumed(i) {
			for _, condition := range t.Option.Need.conditions(l.CountedAt(t.Term)) {
				assumptions = append(assumptions, Assumption{Course: t.Code, Condition: condition})
			}
		}
	}
	return assumptions
}

// Order lists the takings by term, and within a term with each after the corequisites that it relies on.
func (l *Layout) Order() []int {
	order, listed := slices.Clone(l.byTerm), make([]bool, len(l.Takings))
	var current int
	counted := l.counting(func(i int, leaf *Need) bool {
		return (listed[i] || i == current) && l.Takings[i].InTime(leaf.Timing, l.Takings[current].Term)
	})
	// waitsFor finds a course of the same term, not yet listed, that would bring this one closer.
	waitsFor := func(i int) int {
		t := &l.Takings[i]
		if current = i; t.Option != nil && t.Option.concurrent {
			for _, leaf := range t.Option.Need.Lacking(counted) {
				for other := range l.Among(leaf.Pool) {
					if leaf.Timing != Before && other != i && !listed[other] && l.Takings[other].Term == t.Term {
						return other
					}
				}
			}
		}
		return -1
	}
	for at, end := 0, 0; at < len(order); at++ {
		for end < len(order) && l.Takings[order[end]].Term == l.Takings[order[at]].Term {
			end++
		}
		rest := order[at:end]
		next := slices.IndexFunc(rest, func(i int) bool { return waitsFor(i) < 0 })
		if next < 0 {
			// All of them wait, so following the waits leads into a loop of mutual corequisites.
			inLoop := rest[0]
			for range 2 * len(rest) {
				inLoop = waitsFor(inLoop)
			}
			next = slices.Index(rest, inLoop)
		}
		chosen := rest[next]
		copy(rest[1:], rest[:next])
		rest[0], listed[chosen] = chosen, true
	}
	return order
}
