package web

import (
	"slices"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// planPage is what the pages of a saved and of an unsaved plan share.
type planPage struct {
	*app.PlanView
	Links courseLinks
	Years [][]termColumn
}

type termColumn struct {
	Index   int
	Name    string
	Credits credit.Amount
	Limits  plan.Limits
	Cards   []courseCard
	// Faulty marks a term that holds too much or too little.
	Faulty bool
}

type courseCard struct {
	*plan.Taking
	Entry int
	// Load is what it weighs in this term.
	Load credit.Amount
	// Free marks a course that is there only for its credits.
	Free bool
	// Continued marks a later term of a course that runs for several.
	Continued bool
	// Critical marks a course that keeps the plan from being shorter.
	Critical, Pinned bool
	// Retired marks a course that the catalog has lost, or never offers.
	Retired           bool
	Assumes, Problems []string
}

func (c courseCard) tone() tone {
	if len(c.Problems) > 0 {
		return bad
	}
	return toneIf(len(c.Assumes), warn)
}

// isSlot reports whether the card holds a place for a course that is yet to be chosen.
func (c courseCard) isSlot() bool { return c.Free || c.Custom }

func (c courseCard) heading() string {
	if c.Free {
		return "Free elective"
	}
	return c.Name()
}

// fault is the card's first problem, without the name that heads the card anyway.
func (c courseCard) fault() string {
	if rest, ok := strings.CutPrefix(c.Problems[0], c.Name()+" needs "); ok {
		return "Needs " + rest
	}
	return c.Problems[0]
}

func (c courseCard) subtitle() string {
	switch {
	case c.Free:
		return strings.TrimSpace("Such as " + c.Code + " " + c.Title)
	case c.Continued:
		return c.Title + " (continued)"
	case c.Custom && c.Code == "":
		return "Your own entry"
	case c.Title == c.Code:
		return ""
	}
	return c.Title
}

func newPlanPage(view *app.PlanView, planID string) planPage {
	return planPage{view, courseLinks{view.Snapshot.Catalog, view.Snapshot.Info.ID, planID}, yearsOf(view, len(view.Layout.Loads))}
}

// cardsOf makes a card for each entry.
func cardsOf(view *app.PlanView) []courseCard {
	l, free, assumes := view.Layout, view.Schedule.FreeCodes(), map[string][]string{}
	for _, assumption := range view.Assumes {
		assumes[assumption.Course] = plan.Distinct(append(assumes[assumption.Course], assumption.Condition))
	}
	cards := make([]courseCard, len(l.Takings))
	for i := range cards {
		t := &l.Takings[i]
		cards[i] = courseCard{
			Taking: t, Entry: i, Free: free[t.Code] && !t.Chosen, Assumes: assumes[t.Code],
			Critical: slices.Contains(view.Critical, t.Code), Pinned: slices.Contains(l.Case.Pins, t.Placement),
			Retired: !t.Custom && (t.Option == nil || l.Case.Catalog.Course(t.Course).Offered.Never),
		}
	}
	for _, problem := range view.Problems {
		if problem.Taking >= 0 {
			cards[problem.Taking].Problems = append(cards[problem.Taking].Problems, problem.Message)
		}
	}
	return cards
}

// yearsOf sets out so many terms, no fewer than the plan has, with free electives last in each.
func yearsOf(view *app.PlanView, terms int) (years [][]termColumn) {
	l, cards := view.Layout, cardsOf(view)
	columns := make([]termColumn, terms)
	for _, free := range []bool{false, true} {
		for _, i := range l.Order() {
			for card, term := cards[i], cards[i].Term; card.Free == free && term <= card.Last; term++ {
				card.Load, card.Continued = card.LoadIn(term), term > card.Term
				columns[term].Cards, columns[term].Credits = append(columns[term].Cards, card), columns[term].Credits+card.Load
			}
		}
	}
	for _, problem := range view.Problems {
		if problem.Kind == plan.Overload || problem.Kind == plan.Underload {
			columns[problem.TermIndex].Faulty = true
		}
	}
	calendar := l.Case.Calendar
	for i, column := range columns {
		column.Index, column.Name, column.Limits = i, l.Case.TermName(i), calendar.Limits(i)
		if studyYear(calendar, calendar.Term(i)) >= len(years) {
			years = append(years, nil)
		}
		years[len(years)-1] = append(years[len(years)-1], column)
	}
	return years
}

// studyYear counts years from 0, each running from the season in which the plan starts.
func studyYear(calendar *plan.Calendar, term catalog.Term) int {
	start := calendar.Term(0)
	if term.Season < start.Season {
		return term.Year - start.Year - 1
	}
	return term.Year - start.Year
}

// goalWords names what the plan is for.
func (p planPage) goalWords() string { return goalWords(p.Snapshot.Catalog, p.Layout.Case.Request) }

func goalWords(cat *catalog.Catalog, request plan.Request) string {
	parts := slices.Clone(request.Programs)
	if goal := strings.TrimSpace(request.Goal); strings.EqualFold(goal, plan.GoalAll) {
		parts = append(parts, "Every course")
	} else if id, ok := cat.Lookup(goal); ok {
		course := cat.Course(id)
		if parts = append(parts, course.Code); len(parts) == 1 && course.Title != course.Code {
			parts[0] = strings.TrimSpace(course.Code + " " + course.Title)
		}
	} else if rule.Key(goal) != "" {
		parts = append(parts, goal)
	}
	return clipped(plan.List(parts, "and"), app.MaxNameLength-1)
}

func (p planPage) headline() string {
	terms := p.Schedule.Terms
	switch {
	case len(p.Layout.Takings) == 0 && p.Valid && len(p.Layout.Case.Record) > 0:
		return "Nothing is left to take"
	case len(p.Layout.Takings) == 0:
		return "Nothing is planned yet"
	case !p.Valid:
		return "Runs to " + terms[len(terms)-1].Name
	}
	return "Finish in " + terms[len(terms)-1].Name
}

// byHand lists what the requirements ask for that no catalog can check.
func (p planPage) byHand() (list []string) {
	for _, standing := range p.Requirements {
		for _, condition := range standing.ByHand {
			list = append(list, standing.Requirement+": "+condition)
		}
	}
	return list
}
