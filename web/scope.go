package web

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

// lens is one of the pages that look at a scope. Its value is the label of its tab.
type lens string

const (
	graphLens     lens = "Graph"
	metricsLens   lens = "Metrics"
	orderingsLens lens = "Orderings"
)

// narrow keeps what the lens can show of a part.
func (l lens) narrow(part app.GraphPart) app.GraphPart {
	switch l {
	case metricsLens:
		return app.GraphPart{Subject: part.Subject, Program: part.Program}
	case orderingsLens:
		return app.GraphPart{Course: part.Course, Program: part.Program}
	}
	return part
}

// scopePage is what the graph, the metrics and the orderings share.
type scopePage struct {
	catalogPage
	Scope app.Scope
	Lens  lens
	// Error says why the part that was asked for cannot be shown.
	Error string
}

// parsePart reads "part=subject:CS", as one menu sends it, or else "course=CS 101".
func parsePart(c echo.Context) app.GraphPart {
	switch kind, name, _ := strings.Cut(c.QueryParam("part"), ":"); kind {
	case "subject":
		return app.GraphPart{Subject: name}
	case "program":
		return app.GraphPart{Program: name}
	case "cycle":
		return app.GraphPart{Cycle: name}
	}
	return app.GraphPart{Course: strings.TrimSpace(c.QueryParam("course"))}
}

func partValue(part app.GraphPart) string {
	switch {
	case part.Subject != "":
		return "subject:" + part.Subject
	case part.Program != "":
		return "program:" + part.Program
	case part.Cycle != "":
		return "cycle:" + part.Cycle
	}
	return ""
}

// address is that of the lens on a part, of the catalog or the plan at base.
func (l lens) address(base string, part app.GraphPart, pairs ...string) string {
	part = l.narrow(part)
	return withQuery(base+"/"+strings.ToLower(string(l)), append([]string{"part", partValue(part), "course", part.Course}, pairs...)...)
}

func (p scopePage) base() string {
	if p.Scope.Plan != nil {
		return planPath(p.Scope.Plan.Stored.ID)
	}
	return p.path("")
}

// here is this page's address, with more names and values.
func (p scopePage) here(pairs ...string) string {
	return p.Lens.address(p.base(), p.Scope.Part, pairs...)
}

// name says what the scope is, for a title or a file.
func (p scopePage) name() string {
	if p.Scope.Plan != nil {
		return p.Scope.Plan.Stored.Name
	}
	return cmp.Or(p.Part.Course, p.Part.Subject, p.Part.Program, p.Info.Name)
}

func (s *server) inPart(handle func(echo.Context, scopePage) error) echo.HandlerFunc {
	return s.inCatalog(func(c echo.Context, snap *app.Snapshot) error {
		return handle(c, scopePage{catalogPage: newCatalogPage(c, snap), Scope: app.Scope{Snapshot: snap, Part: parsePart(c)}})
	})
}

func (s *server) inPlanScope(handle func(echo.Context, scopePage) error) echo.HandlerFunc {
	return s.inPlan(func(c echo.Context, saved app.SavedPlan) error {
		p := scopePage{catalogPage: newCatalogPage(c, saved.Snapshot), Scope: app.Scope{Snapshot: saved.Snapshot, Plan: &saved}}
		p.Links.planID = saved.Stored.ID
		return handle(c, p)
	})
}

func (p scopePage) through(l lens) scopePage {
	p.Lens, p.Scope.Part = l, l.narrow(p.Scope.Part)
	p.Part = p.Scope.Part
	return p
}

// orPickAgain answers a part that the catalog lacks with the means to choose another.
func (p scopePage) orPickAgain(c echo.Context, err error) error {
	if err == nil || app.KindOf(err) != app.NotFound {
		return err
	}
	p.Error = sentence(app.Explain(err).Message)
	return render(c, http.StatusNotFound, scopeFrame(p))
}
