package web

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

const (
	ordersPerPage = 10
	// These bound paging, whose time grows with the page's number and the length of an order.
	mostOrderPages  = 10_000
	mostStepsPassed = 20_000_000
	// stepsAtEachEnd is how much of a long order is shown. Orders that follow each other differ at the end.
	stepsAtEachEnd = 30
	// doublingsInDoubt is the width of an interval past which an estimate's digits mean nothing.
	doublingsInDoubt = 4
)

type orderingsPage struct {
	scopePage
	*app.Orders
	Listed [][]planner.Step
	// Random marks an order that was drawn. Page is 0 then.
	Random      bool
	Page, Pages int
}

func (s *server) showOrderings(c echo.Context, scope scopePage) error {
	scope = scope.through(orderingsLens)
	if c.QueryParam("grouping") != "" {
		return s.showGrouping(c, scope)
	}
	job, err := s.app.Orders(user(c), scope.Scope)
	if err != nil {
		return err
	}
	counting := working{Heading: "Counting the orders", CancelLabel: "Cancel", catalogID: scope.Info.ID}
	return scope.orPickAgain(c, whenDone(c, job, counting, func(orders *app.Orders) (err error) {
		p := orderingsPage{scopePage: scope, Orders: orders}
		if orders.NoPlan != "" {
			return show(c, nothingToOrderView(scope, orders.NoPlan))
		}
		p.Pages = min(mostOrderPages, mostStepsPassed/ordersPerPage/max(len(orders.Steps), 1))
		if count := orders.Count; count.IsInt64() && count.Int64() < int64(ordersPerPage*p.Pages) {
			p.Pages = max(int(count.Int64()+ordersPerPage-1)/ordersPerPage, 1)
		}
		if seed, notSeed := strconv.ParseUint(c.QueryParam("random"), 10, 64); notSeed == nil {
			p.Random = true
			p.Listed, err = s.app.RandomOrder(ctx(c), orders, seed)
		} else {
			asked, _ := strconv.Atoi(c.QueryParam("page"))
			p.Page = min(max(asked, 1), p.Pages)
			p.Listed, err = s.app.ListOrders(ctx(c), orders, (p.Page-1)*ordersPerPage, ordersPerPage)
		}
		if err != nil {
			return err
		}
		return show(c, orderingsView(p))
	}))
}

func (p orderingsPage) randomLink() string {
	return p.here("random", strconv.FormatUint(uint64(rand.Uint32()), 10))
}

func (p orderingsPage) countWords() string {
	words := planner.CountWords(p.Count)
	switch {
	case p.High.BitLen()-p.Low.BitLen() > doublingsInDoubt && strings.Contains(words, "×"):
		return "Roughly " + words[strings.LastIndex(words, "10^"):] + " valid orders"
	case !p.Exact:
		return "About " + words + " valid orders"
	case words == "1":
		return "1 valid order"
	}
	return words + " valid orders"
}

// orderedWords says whose orders these are.
func (p scopePage) orderedWords() string {
	switch {
	case p.Scope.Plan != nil:
		return "this plan"
	case p.Part.Program != "":
		return "a new student’s best plan for " + p.Part.Program
	case p.Part.Course != "":
		return "a new student’s best way to " + p.Part.Course
	}
	return "the whole catalog"
}

// shownStep is a step of an order, or a run of them that is left out.
type shownStep struct {
	Text string
	// Differs marks a step that the order above has elsewhere.
	Differs bool
}

// stepsOf writes the nth order that is listed. All but the first leave out the start that they share with the one above.
func (p orderingsPage) stepsOf(nth int) (shown []shownStep) {
	const leadIn = 3
	order := p.Listed[nth]
	differs := func(at int) bool { return nth > 0 && !slices.Equal(order[at], p.Listed[nth-1][at]) }
	from := 0
	for nth > 0 && from < len(order) && !differs(from) {
		from++
	}
	if from -= leadIn; from > leadIn {
		shown = append(shown, shownStep{Text: "The same first " + counted(from, "step")})
	} else {
		from = 0
	}
	for at := from; at < len(order); at++ {
		if skipped := len(order) - at - stepsAtEachEnd; at == from+stepsAtEachEnd && skipped > 2*stepsAtEachEnd {
			shown, at = append(shown, shownStep{Text: counted(skipped, "more step")}), at+skipped
		}
		shown = append(shown, shownStep{strings.Join(planner.CodesOf(p.Catalog, order[at]), " with "), differs(at)})
	}
	return shown
}

type groupingPage struct {
	scopePage
	*app.Groupings
	// Nth counts from 1.
	Nth int
}

func (s *server) showGrouping(c echo.Context, scope scopePage) error {
	if !scope.Scope.CanBeGrouped() {
		return show(c, nothingToOrderView(scope, "Nobody takes a whole catalog. Choose a program or a course to see ways to spread it over semesters."))
	}
	asked, _ := strconv.Atoi(c.QueryParam("grouping"))
	asked = min(max(asked, 1), app.MostGroupings)
	job, err := s.app.Groupings(user(c), scope.Scope, asked)
	if err != nil {
		return err
	}
	searching := working{Heading: "Looking for a plan as short", CancelLabel: "Cancel", catalogID: scope.Info.ID}
	return scope.orPickAgain(c, whenDone(c, job, searching, func(found *app.Groupings) error {
		if found.NoPlan != "" {
			return show(c, nothingToOrderView(scope, found.NoPlan))
		}
		return show(c, groupingView(groupingPage{scope, found, len(found.Schedules)}))
	}))
}

// moved reports whether the first grouping lacks a course in this term.
func (p groupingPage) moved(term int, course plan.ScheduledCourse) bool {
	terms := p.Schedules[0].Terms
	return term >= len(terms) || !slices.ContainsFunc(terms[term].Courses, func(other plan.ScheduledCourse) bool { return other.Code == course.Code })
}
