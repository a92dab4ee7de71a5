package plan

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
)

// NoCourseLimit is [Limits.MaxCourses] where the request sets none.
const NoCourseLimit = math.MaxInt32

// Limits bound the load of one term.
type Limits struct {
	MaxCredits, MinCredits credit.Amount
	MaxCourses, MinCourses int
}

// Off reports whether the student is away, so that the term holds nothing.
func (l Limits) Off() bool { return l.MaxCredits == 0 }

// Calendar is the terms that a student could study in, counted from 0 up to [catalog.MaxTerms].
type Calendar struct {
	// Seasons are those studied every year, in calendar order.
	Seasons []catalog.Season

	terms    []catalog.Term
	usual    Limits
	bySeason map[catalog.Season]credit.Amount
	byTerm   map[catalog.Term]credit.Amount
	// completed counts the record's courses by term, where there is a minimum for them to count toward.
	completed map[catalog.Term]int
}

// Term is the term at this index.
func (c *Calendar) Term(index int) catalog.Term { return c.terms[index] }

// Index finds a term, or reports that the student does not study in it.
func (c *Calendar) Index(term catalog.Term) (int, bool) {
	return slices.BinarySearchFunc(c.terms, term, catalog.Term.Compare)
}

// Limits are those of the term at this index.
func (c *Calendar) Limits(index int) Limits {
	limits := c.usual
	if most, ok := c.byTerm[c.terms[index]]; ok {
		limits.MaxCredits = most
	} else if most, ok := c.bySeason[c.terms[index].Season]; ok {
		limits.MaxCredits = most
	}
	if limits.Off() {
		return Limits{}
	}
	limits.MinCredits = min(limits.MinCredits, limits.MaxCredits)
	limits.MinCourses = max(limits.MinCourses-c.completed[c.terms[index]], 0)
	return limits
}

// NextToBegin is the first term in one of the seasons that has not begun by this day.
func NextToBegin(today time.Time, seasons []catalog.Season) catalog.Term {
	current := catalog.Term{Season: catalog.Winter, Year: today.Year()}
	springBegins := time.January
	if slices.Contains(seasons, catalog.Winter) {
		springBegins = time.April
	}
	switch month := today.Month(); {
	case month >= time.September:
		current.Season = catalog.Fall
	case month >= time.June:
		current.Season = catalog.Summer
	case month >= springBegins:
		current.Season = catalog.Spring
	}
	return current.Next(seasons)
}

func newCalendar(settings catalog.Settings, request *Request, today time.Time) (*Calendar, error) {
	c := &Calendar{Seasons: settings.Seasons}
	if len(request.Seasons) > 0 {
		c.Seasons = nil
		for _, name := range request.Seasons {
			season, err := settings.ParseSeason(name)
			if err != nil {
				return nil, &RequestError{"seasons", err.Error()}
			}
			c.Seasons = append(c.Seasons, season)
		}
		slices.Sort(c.Seasons)
		c.Seasons = slices.Compact(c.Seasons)
	}
	if err := c.layOutTerms(settings, request, today); err != nil {
		return nil, err
	}
	if request.MinCourses > 0 {
		c.completed = map[catalog.Term]int{}
		for _, course := range request.Completed {
			if term, err := settings.ParseTerm(course.Term); err == nil {
				c.completed[term]++
			}
		}
	}
	return c, c.setLimits(settings, request)
}

func (c *Calendar) layOutTerms(settings catalog.Settings, request *Request, today time.Time) (err error) {
	start := NextToBegin(today, c.Seasons)
	if request.Start != "" {
		if start, err = settings.ParseTerm(request.Start); err != nil {
			return &RequestError{"start", err.Error()}
		}
	}
	c.terms = make([]catalog.Term, 0, catalog.MaxTerms)
	for term := start; len(c.terms) < catalog.MaxTerms; term = term.Next(c.Seasons) {
		c.terms = append(c.terms, term)
	}
	for _, name := range request.ExtraTerms {
		term, err := settings.ParseTerm(name)
		if err != nil {
			return &RequestError{"extra_terms", err.Error()}
		}
		if at, known := c.Index(term); !known && at > 0 {
			c.terms = slices.Insert(c.terms, at, term)[:catalog.MaxTerms]
		}
	}
	if request.Terms < 0 || request.Terms > catalog.MaxTerms {
		return &RequestError{"terms", fmt.Sprintf("%d is outside the limit of 1 to %d terms", request.Terms, catalog.MaxTerms)}
	}
	return nil
}

func (c *Calendar) setLimits(settings catalog.Settings, request *Request) error {
	c.usual = Limits{
		MaxCredits: *cmp.Or(request.MaxCredits, &settings.Cap), MinCredits: request.MinCredits,
		MaxCourses: min(cmp.Or(request.MaxCourses, NoCourseLimit), NoCourseLimit), MinCourses: request.MinCourses,
	}
	switch {
	case c.usual.MaxCourses < 0:
		return &RequestError{"max_courses", "the number is below zero"}
	case c.usual.MinCourses < 0 || c.usual.MinCourses > catalog.MaxCourses:
		return &RequestError{"min_courses", "the number is outside 0 to 200,000"}
	case c.usual.MinCourses > c.usual.MaxCourses:
		return &RequestError{"min_courses", fmt.Sprintf("%d is more than max_courses, %d", c.usual.MinCourses, c.usual.MaxCourses)}
	case c.usual.MinCredits > c.usual.MaxCredits:
		return &RequestError{"min_credits", fmt.Sprintf("%s is more than the cap of %s", c.usual.MinCredits, c.usual.MaxCredits.Words())}
	case len(request.TermCredits) == 0:
		return nil
	}
	c.bySeason, c.byTerm = map[catalog.Season]credit.Amount{}, map[catalog.Term]credit.Amount{}
	for _, name := range slices.Sorted(maps.Keys(request.TermCredits)) {
		if season, err := settings.ParseSeason(name); err == nil {
			c.bySeason[season] = request.TermCredits[name]
		} else if term, err := settings.ParseTerm(name); err == nil {
			c.byTerm[term] = request.TermCredits[name]
		} else {
			return &RequestError{"term_credits", fmt.Sprintf(`%q is neither a season nor a term such as "Fall 2028"`, name)}
		}
	}
	return nil
}
