package web

import (
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/draw"
)

type coursePage struct {
	catalogPage
	app.CourseDetail
	Unlocks []catalog.ID
	Paging  paging
	Diagram *draw.Diagram
}

func (s *server) showCourse(c echo.Context, snap *app.Snapshot) (err error) {
	p := coursePage{catalogPage: newCatalogPage(c, snap)}
	if !c.QueryParams().Has("plan") {
		p.Links.planID = app.LatestPlan
	}
	if p.CourseDetail, err = s.app.Course(ctx(c), user(c), snap, c.QueryParam("code"), p.Links.planID); err != nil {
		return err
	}
	p.Links.planID = p.PlanID
	if p.Diagram, err = s.app.Draw(ctx(c), app.Scope{Snapshot: snap, Part: app.GraphPart{Course: p.Code}}); err != nil {
		return err
	}
	p.Unlocks, p.Paging = paged(c, snap.Report.Unlocks(p.ID), rowsPerPage)
	return show(c, courseView(p))
}

func offeringList(settings catalog.Settings, offered catalog.Offering) string {
	return strings.ReplaceAll(settings.OfferingName(offered), ";", ",")
}

func (p coursePage) runs() string {
	settings := p.Catalog.Settings
	switch {
	case p.Offered.Never || !p.Offered.Stated() && settings.UnstatedIsNever:
		return "Not offered"
	case !p.Offered.Stated():
		return "Not stated, so taken as every term"
	}
	return offeringList(settings, p.Offered)
}

func (p coursePage) earliest() string {
	if layer := p.Report.Layer[p.ID]; layer != planner.NoLayer {
		return "Term " + number(layer+1) + " for a new student, seasons and load aside"
	}
	return "Never"
}

// related is a list of other courses, with what they have to do with this one.
type related struct {
	Heading string
	Codes   []string
}

func (p coursePage) relations() []related {
	var twins []string
	for _, id := range p.Catalog.Twins(p.ID) {
		if id != p.ID {
			twins = append(twins, p.Catalog.Course(id).Code)
		}
	}
	for _, code := range p.SameAs {
		if id, _ := p.Catalog.Lookup(code); rule.Key(p.Catalog.Course(id).Code) != rule.Key(code) {
			twins = append(twins, code)
		}
	}
	return []related{
		{"In the same term", p.StrictCorequisites},
		{"Cannot be taken as well as", planner.CodesOf(p.Catalog, p.Catalog.Excludes(p.ID))},
		{"Cannot be taken after", p.NotAfter},
		{"The same course as", twins},
	}
}

// amountWords writes a count of courses or credits. What is only left out of it reads as "outside".
func amountWords(r *rule.Rule) string {
	if len(r.Pool.From) == 0 {
		return strings.Replace(r.String(), " except ", " outside ", 1)
	}
	return r.String()
}

func groupWords(r *rule.Rule) string {
	switch {
	case r.IsAll():
		return "All of these"
	case r.IsAny():
		return "One of these"
	}
	return number(r.Count) + " of these"
}
