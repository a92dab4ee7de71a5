package web

import (
	"context"
	"io"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"termwise/internal/catalog"
	"termwise/internal/planner/draw"
)

func (s *server) showGraph(c echo.Context, p scopePage) error {
	p = p.through(graphLens)
	diagram, err := s.app.Draw(ctx(c), p.Scope)
	if err != nil {
		return p.orPickAgain(c, err)
	}
	switch c.QueryParam("download") {
	case "svg":
		return download(c, p.name(), ".svg", "image/svg+xml", diagram.WriteSVG)
	case "dot":
		return download(c, p.name(), ".dot", "text/vnd.graphviz; charset=utf-8", diagram.WriteDOT)
	}
	return show(c, graphView(p, diagram))
}

// picture is a diagram whose courses are links.
func picture(diagram *draw.Diagram, name string, links courseLinks) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		return diagram.WriteInline(w, name, func(id catalog.ID) string { return links.to(links.cat.Course(id).Code) })
	})
}

func coursesIn(diagram *draw.Diagram) (count int) {
	for i := range diagram.Nodes {
		if !diagram.Nodes[i].Joint() {
			count++
		}
	}
	return count
}

// graphHeading says what a diagram shows.
func (p scopePage) graphHeading(diagram *draw.Diagram) string {
	if at := slices.IndexFunc(diagram.Nodes, func(n draw.Node) bool { return n.Focus }); at >= 0 {
		return "Around " + diagram.Nodes[at].Label
	}
	switch {
	case p.Scope.Plan != nil:
		return "Term by term"
	case p.Part.Cycle != "":
		return "The cycle through " + p.Part.Cycle
	case p.Scope.Whole():
		return "Every course"
	}
	return p.name()
}

// mark is a style of edge that a legend explains.
type mark struct {
	Class, Meaning string
	used           func(draw.Edge) bool
}

// legendOf lists the marks that a diagram uses.
func legendOf(diagram *draw.Diagram) []mark {
	return slices.DeleteFunc([]mark{
		{"", "Comes before", func(e draw.Edge) bool { return !e.InCycle }},
		{"corequisite", "Before, or in the same term", func(e draw.Edge) bool { return e.Corequisite }},
		{"optional", "One way; others are not shown", func(e draw.Edge) bool { return e.Optional }},
		{"critical", "Longest chain", func(e draw.Edge) bool { return e.Critical }},
		{"cycle", "Cycle: each must come before the next", func(e draw.Edge) bool { return e.InCycle }},
	}, func(m mark) bool { return !slices.ContainsFunc(diagram.Edges, m.used) })
}
