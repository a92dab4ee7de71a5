package web

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// smallCatalog is the most courses that one student might take all of.
const smallCatalog = 80

type requestPage struct {
	catalogPage
	Form url.Values
	// Error is about the field of FaultyKey, or about the whole form where that is empty.
	Error, FaultyKey string
	// Editing is the saved plan whose request this is, or nil for a new one.
	Editing *store.Plan
}

// showRequestForm starts from the result or the plan that the query names, if any. With
// "record" it takes only what that plan's student has done.
func (s *server) showRequestForm(c echo.Context, snap *app.Snapshot) (err error) {
	var request plan.Request
	switch query := c.QueryParams(); {
	case query.Has("result"):
		request, err = s.app.ResultRequest(ctx(c), user(c), query.Get("result"))
	case query.Has("from"):
		request, err = s.app.PlanRequest(ctx(c), user(c), query.Get("from"))
	case query.Has("record"):
		request, err = s.app.PlanRequest(ctx(c), user(c), query.Get("record"))
		request = app.RecordOnly(request)
		fallthrough
	default:
		request.Goal, request.Programs = query.Get("goal"), query["program"]
	}
	if err != nil {
		return err
	}
	return show(c, requestView(requestPage{catalogPage: newCatalogPage(c, snap), Form: formOfRequest(snap, withDefaults(snap.Catalog, request))}))
}

// withDefaults spells out what the request leaves to the catalog, so that the form shows it.
func withDefaults(cat *catalog.Catalog, request plan.Request) plan.Request {
	settings := cat.Settings
	if request.Goal == "" && len(request.Programs) == 0 && len(cat.Programs) == 0 && len(cat.Courses) <= smallCatalog {
		request.Goal = plan.GoalAll
	}
	if request.Start == "" {
		request.Start = settings.TermName(plan.NextToBegin(time.Now(), settings.Seasons))
	}
	if request.MaxCredits == nil {
		request.MaxCredits = &settings.Cap
	}
	if len(request.Seasons) == 0 {
		for _, season := range settings.Seasons {
			request.Seasons = append(request.Seasons, season.String())
		}
	}
	return request
}

func (s *server) generate(c echo.Context, snap *app.Snapshot) error {
	return submitRequest(c, snap, nil, func(request plan.Request) (string, error) {
		if request.Goal == "" && len(request.Programs) == 0 {
			return "", &plan.RequestError{Key: "goal", Cause: "say what to finish: a program, some courses, or “all” for every course"}
		}
		job, err := s.app.Generate(user(c), snap, request)
		if err != nil {
			return "", err
		}
		return resultPath(job.ID), nil
	})
}

func (s *server) startBoard(c echo.Context, snap *app.Snapshot) error {
	return submitRequest(c, snap, nil, func(request plan.Request) (string, error) {
		id, err := s.app.StartPlan(ctx(c), user(c), snap, cmp.Or(goalWords(snap.Catalog, request), "My plan"), request)
		return planPath(id), err
	})
}

func showPlanRequest(c echo.Context, saved app.SavedPlan) error {
	request := withDefaults(saved.Snapshot.Catalog, saved.Stored.Request)
	request.Goal = saved.Stored.Request.Goal
	return show(c, requestView(requestPage{catalogPage: newCatalogPage(c, saved.Snapshot), Form: formOfRequest(saved.Snapshot, request), Editing: &saved.Stored}))
}

func (s *server) changePlanRequest(c echo.Context, saved app.SavedPlan) error {
	return submitRequest(c, saved.Snapshot, &saved.Stored, func(request plan.Request) (string, error) {
		request.Completed = saved.Stored.Request.Completed // it has a tab of its own
		return planPath(saved.Stored.ID), atRevision(c, func(id string, revision int) error {
			return s.app.EditPlan(ctx(c), user(c), id, revision, app.SetRequest(request))
		})
	})
}

// submitRequest reads the form, and goes to the page that use gives for its request. A refusal shows the form again.
func submitRequest(c echo.Context, snap *app.Snapshot, editing *store.Plan, use func(plan.Request) (string, error)) error {
	form := c.Request().PostForm
	request, err := requestOfForm(snap, form)
	if err == nil {
		var next string
		if next, err = use(request); err == nil {
			return redirect(c, next)
		}
	}
	return refuseRequest(c, requestPage{catalogPage: newCatalogPage(c, snap), Form: form, Editing: editing}, err)
}

func refuseRequest(c echo.Context, p requestPage, err error) error {
	return showAgain(c, err, func(message string) error {
		p.Error = message
		if fault, ok := errors.AsType[*plan.RequestError](err); ok {
			p.Error = sentence(fault.Cause)
			if !slices.Contains([]string{"programs", "seasons", recordedKey}, fault.Key) {
				p.FaultyKey = fault.Key
			}
		}
		return show(c, requestView(p))
	})
}

func (p requestPage) action() string {
	if p.Editing != nil {
		return planPath(p.Editing.ID) + "/request"
	}
	return p.path("/plan")
}

func (p requestPage) field(key, label, hint string) field {
	f := field{Name: key, Label: label, Value: p.Form.Get(key), Hint: hint}
	if key == p.FaultyKey {
		f.Error = p.Error
	}
	return f
}

// recorded is the part of the record that is shown as a list, in the order of its checkboxes.
func (p requestPage) recorded() []app.RecordRow {
	record, _ := parseRecorded(p.Form[recordedKey]) // the page's error says so
	return app.RecordRows(p.Catalog, record)
}

func (p requestPage) numberField(key, label string) field {
	f := p.field(key, label, "")
	f.Numeric = true
	return f
}

// used reports whether any of the fields is filled in or at fault, so that it must not be folded away.
func (p requestPage) used(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return p.Form.Get(key) != "" || key == p.FaultyKey })
}

// example is a code from this catalog, for a hint.
func (p requestPage) example(fraction int) string {
	courses := p.Catalog.Courses
	return clipped(courses[min(len(courses), smallCatalog)*fraction/10].Code, 24)
}

// including adds a value to a menu that lacks it, so that it is not changed in silence.
func including(value string, options []option) []option {
	if slices.ContainsFunc(options, func(o option) bool { return o.Value == value }) {
		return options
	}
	return append([]option{namedOption(value)}, options...)
}

func (p requestPage) startOptions() (options []option) {
	const yearsAhead = 4
	settings, year := p.Catalog.Settings, time.Now().Year()
	for term := (catalog.Term{Season: settings.Seasons[0], Year: year - 1}); term.Year <= year+yearsAhead; term = term.Next(settings.Seasons) {
		options = append(options, namedOption(settings.TermName(term)))
	}
	return including(p.Form.Get("start"), options)
}

func (p requestPage) priorityOptions() []option {
	return including(p.Form.Get("minimize"), []option{
		{"", "Needing no special permission"},
		{"terms assumptions credits peak", "Finishing soonest"},
		{"assumptions credits terms peak", "Taking the fewest credits"},
		{"assumptions terms peak credits", "An even load, in as few terms"},
	})
}

func (p requestPage) studies(season catalog.Season) bool {
	return slices.ContainsFunc(p.Form["seasons"], func(name string) bool {
		named, err := p.Catalog.Settings.ParseSeason(name)
		return err == nil && named == season
	})
}
