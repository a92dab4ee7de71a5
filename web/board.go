package web

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

const (
	// fixedProblems is how many problems come with their fixes unasked.
	fixedProblems = 4
	// foundCourses is how many courses a search on a plan's page lists.
	foundCourses = 20
	// shortProof is the length past which the reason for a plan's length is folded away.
	shortProof = 160
)

// boardPage is the board, with at most one of a card, a term and the search open beside it.
type boardPage struct {
	workPage
	Sheet planPage
	// Fixes are keyed by the problem's place in the list.
	Fixes map[int][]planner.Fix

	Card *openCard
	Term *termColumn
	// Adding is the term that the search adds to, or nil.
	Adding *termColumn
	Found  courseSearch
}

type openCard struct {
	courseCard
	app.Card
}

// courseSearch is the start of what a search found.
type courseSearch struct {
	Text, Nearest string
	Courses       []catalog.ID
	Total         int
}

// searchBeside answers the query's search or, where there is none, lists what is suggested.
func (s *server) searchBeside(c echo.Context, p workPage, suggested []catalog.ID) (courseSearch, error) {
	text := p.Query.Get("q")
	if text == "" {
		return courseSearch{Courses: suggested, Total: len(suggested)}, nil
	}
	matches, err := s.app.Search(ctx(c), user(c), p.Snapshot, app.Filter{Text: text})
	// After a course that is named outright come those in the student's own subjects.
	cat, subjects := p.Snapshot.Catalog, map[string]bool{}
	for _, id := range p.Layout.Courses() {
		subjects[cat.Course(id).Subject()] = true
	}
	named, isCode := cat.Lookup(text)
	var near, far []catalog.ID
	for _, id := range matches.Courses {
		if isCode && id == named || subjects[cat.Course(id).Subject()] {
			near = append(near, id)
		} else {
			far = append(far, id)
		}
	}
	return courseSearch{text, matches.Nearest, first(append(near, far...), foundCourses), len(matches.Courses)}, err
}

func (s *server) renderBoard(c echo.Context, work workPage) (err error) {
	p := boardPage{workPage: work, Sheet: planPage{work.PlanView, work.links(), yearsOf(work.PlanView, boardTerms(work.Layout))}}
	terms := slices.Concat(p.Sheet.Years...)
	entry, term, adding := p.opened("card", len(p.Layout.Takings)), p.opened("term", len(terms)), p.opened("add", len(terms))
	switch {
	case entry >= 0:
		p.Card = &openCard{courseCard: cardsOf(p.PlanView)[entry]}
		if p.Card.Card, err = s.app.Card(ctx(c), p.PlanView, entry); err == nil {
			p.Found, err = s.searchBeside(c, work, first(p.Card.Instead, foundCourses))
		}
	case term >= 0:
		p.Term = &terms[term]
	case adding >= 0:
		p.Adding = &terms[adding]
		p.Found, err = s.searchBeside(c, work, first(p.Wanted(), foundCourses))
	}
	if err != nil {
		return err
	}
	var toFix []int
	asked := p.opened("problem", len(p.Problems))
	for at, problem := range p.Problems {
		if at < fixedProblems || at == asked || entry >= 0 && problem.Taking == entry {
			toFix = append(toFix, at)
		}
	}
	if p.Fixes, err = s.app.Fixes(ctx(c), p.PlanView, toFix); err != nil {
		return err
	}
	return show(c, boardView(p))
}

// boardTerms counts the plan's terms and those after it, up to and with the next usual one that is not off.
// An empty board has two years' worth.
func boardTerms(l *plan.Layout) int {
	calendar := l.Case.Calendar
	last := max(len(l.Loads), 2*len(calendar.Seasons)-1)
	for extra := len(l.Case.Request.ExtraTerms) + len(l.Case.Request.TermCredits); extra > 0 && last < catalog.MaxTerms; extra-- {
		if slices.Contains(calendar.Seasons, calendar.Term(last).Season) && !calendar.Limits(last).Off() {
			break
		}
		last++
	}
	return min(last+1, catalog.MaxTerms)
}

func (s *server) liftCard(c echo.Context, saved app.SavedPlan) error {
	entry, _ := strconv.Atoi(c.QueryParam("card"))
	lifted, err := s.app.Lift(ctx(c), saved.PlanView, entry)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, lifted)
}

// open is the address of the board with one thing open.
func (p boardPage) open(name string, index int) string {
	return p.path("") + "?" + name + "=" + strconv.Itoa(index)
}

// spareTerms names the terms that could be added to a year, before the last one shown.
func (p boardPage) spareTerms(year []termColumn) (names []string) {
	calendar, seasons := p.Layout.Case.Calendar, p.SpareSeasons()
	lastYear := p.Sheet.Years[len(p.Sheet.Years)-1]
	begins, end := calendar.Term(year[0].Index), calendar.Term(lastYear[len(lastYear)-1].Index)
	if len(seasons) == 0 {
		return nil
	}
	for term := (catalog.Term{Season: begins.Season, Year: begins.Year - 1}).Next(seasons); term.Compare(end) < 0; term = term.Next(seasons) {
		ahead := studyYear(calendar, term) - studyYear(calendar, begins)
		if _, studied := calendar.Index(term); ahead > 0 {
			break
		} else if ahead == 0 && !studied {
			names = append(names, p.Snapshot.Catalog.Settings.TermName(term))
		}
	}
	return names
}

// fit is the class of a term while a card is open.
func (p boardPage) fit(term int) string {
	if p.Card == nil || term >= len(p.Card.Fits) || term == p.Card.Term {
		return ""
	}
	return string(p.Card.Fits[term])
}

// misfit says in a word or two why the open card does not belong in a term, if that is plain.
func (p boardPage) misfit(term termColumn) string {
	card := p.Card
	switch fit := app.Fit(p.fit(term.Index)); {
	case term.Index == card.Term:
		return "here now"
	case fit == app.Fits:
	case fit == app.Full:
		return "full"
	case term.Limits.Off():
		return "term off"
	case card.Option == nil:
	case !p.Layout.Case.Runs(card.Course, term.Index):
		return "not offered"
	case !card.Option.Need.Met(p.Layout.CountedAt(term.Index)):
		return "needs others first"
	case slices.ContainsFunc(card.Unlocks, func(i int) bool { return p.Layout.Takings[i].Term <= term.Index }):
		return "needed sooner"
	}
	return ""
}

// needsPicking reports whether a problem is a gap in a requirement that no fix fills without harm.
func needsPicking(problem plan.Problem, fixes []planner.Fix) bool {
	return problem.Kind == plan.Unmet && (len(fixes) == 0 || fixes[0].Causes > 0)
}

// bestFixes leaves out the fixes that bring new problems, where the first brings none.
func bestFixes(fixes []planner.Fix) []planner.Fix {
	return slices.DeleteFunc(slices.Clone(fixes), func(fix planner.Fix) bool { return fix.Causes > 0 && fixes[0].Causes == 0 })
}

// relation is the class of a card while one is open.
func (p boardPage) relation(entry int) string {
	switch {
	case p.Card == nil:
	case entry == p.Card.Entry:
		return "opened"
	case slices.Contains(p.Card.Needs, entry):
		return "needed"
	case slices.Contains(p.Card.Unlocks, entry):
		return "unlocked"
	}
	return ""
}

// tight reports whether a card of a sound plan, other than in the last term, cannot be put off without delaying the finish.
func (p boardPage) tight(card courseCard) bool {
	return p.Slack != nil && len(p.Problems) == 0 && p.Slack[card.Entry] == 0 && !card.Pinned && !card.Free && card.Last < len(p.Layout.Loads)-1
}

func (p boardPage) slackWords(card *openCard) string {
	switch {
	case p.Slack == nil || card.Free:
		return ""
	case card.Pinned:
		return "It is pinned, so planning and repairs leave it in this term."
	case p.Slack[card.Entry] == 0:
		return "It has no slack: with the same courses, putting it off delays your finish."
	case card.PutOff == nil:
		return "We found no way to put it off that keeps every term within its limits."
	}
	until := card.PutOff[0].Term
	words := "It has " + counted(until-card.Term, "term") + " of slack: it could wait until " + p.Layout.Case.TermName(until)
	var others []string
	for _, move := range card.PutOff[1:] {
		others = append(others, p.Layout.Takings[move.Entry].Name())
	}
	if len(others) > 0 {
		words += ", with " + plan.List(others, "and") + " moved too"
	}
	return words + "."
}

// obstacle says what stands in the way of adding a course to a term, if anything.
func (p boardPage) obstacle(id catalog.ID, term int) string {
	student := p.Layout.Case
	option, counted := student.Option(id), p.Layout.CountedAt(term)
	switch {
	case option.Bar != plan.BarNone:
		return "It " + student.BarWords(option)
	case option.Retake:
		return "You have passed it already"
	case slices.Contains(p.Layout.Courses(), id) && !p.Layout.CanAdd(id):
		return "It is in your plan"
	case !student.Runs(id, term):
		return "It " + student.OfferingWords(id)
	case !option.Need.Met(counted):
		return "It needs " + option.Need.LackInTime(counted)
	}
	return ""
}

// hasOwnCap reports whether the request limits this one term.
func (p boardPage) hasOwnCap(term termColumn) bool {
	for name := range p.Stored.Request.TermCredits {
		if named, err := p.Snapshot.Catalog.Settings.ParseTerm(name); err == nil && named == p.Layout.Case.Calendar.Term(term.Index) {
			return true
		}
	}
	return false
}

func (p boardPage) isExtra(term termColumn) bool {
	calendar := p.Layout.Case.Calendar
	return term.Index > 0 && !slices.Contains(calendar.Seasons, calendar.Term(term.Index).Season)
}

// isCurrent reports whether no course of the plan ends before a term.
func (p boardPage) isCurrent(term termColumn) bool {
	return term.Index == 0 || term.Index < len(p.Layout.Loads) && !slices.ContainsFunc(p.Layout.Takings, func(t plan.Taking) bool { return t.Last < term.Index })
}

func (p boardPage) hasGoal() bool { return p.Sheet.goalWords() != "" }
