package web

import (
	"io"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

const (
	layersPerPage   = 20
	coursesPerLayer = 48
	programsPerPage = 30
)

// catalogPage is what the pages of one catalog share.
type catalogPage struct {
	*app.Snapshot
	CanEdit, CanForecast bool
	Links                courseLinks
	// Part is what the graph, the metrics and the orderings are about.
	Part app.GraphPart
}

func newCatalogPage(c echo.Context, snap *app.Snapshot) catalogPage {
	return catalogPage{
		Snapshot: snap, CanEdit: user(c).AccessTo(snap.Info) >= app.Edit, CanForecast: user(c).CanForecast(snap.Info),
		Links: courseLinks{snap.Catalog, snap.Info.ID, c.QueryParam("plan")},
	}
}

func (p catalogPage) path(rest string) string { return catalogPath(p.Info.ID) + rest }

// courseLinks makes the addresses of course pages. A catalog that is not stored has no id, and so no links.
type courseLinks struct {
	cat               *catalog.Catalog
	catalogID, planID string
}

// to is the address of a course's page, or "" where it has none.
func (l courseLinks) to(code string) string {
	if _, ok := l.cat.Lookup(code); !ok || l.catalogID == "" {
		return ""
	}
	// A page has dozens of these, which withQuery would be slow for.
	address := catalogPath(l.catalogID) + "/course?code=" + url.QueryEscape(code)
	if l.planID != "" {
		address += "&plan=" + url.QueryEscape(l.planID)
	}
	return address
}

func versionWords(v store.Version) string {
	words := counted(v.Courses, "course")
	if v.Programs > 0 {
		words += " · " + counted(v.Programs, "program")
	}
	return words + " · version " + strconv.Itoa(v.Number) + ", " + v.Published.Format(dateFormat)
}

type filterForm struct {
	Text    string `query:"q"`
	Subject string `query:"subject"`
	Level   string `query:"level"`
	Season  string `query:"season"`
	Tag     string `query:"tag"`
	Layer   string `query:"layer"` // from 1
	Plan    string `query:"plan"`
}

func (f filterForm) filter() app.Filter {
	filter := app.Filter{Text: f.Text, Subject: f.Subject, Tag: f.Tag, OpenTo: f.Plan}
	if level, err := strconv.Atoi(f.Level); err == nil {
		filter.Level = &level
	}
	if layer, err := strconv.Atoi(f.Layer); err == nil {
		filter.Layer = new(layer - 1)
	}
	if season, err := (catalog.Settings{}).ParseSeason(f.Season); err == nil {
		filter.Season = &season
	}
	return filter
}

type coursesPage struct {
	catalogPage
	app.Matches
	Form   filterForm
	Paging paging
}

func (s *server) showCourses(c echo.Context, snap *app.Snapshot) (err error) {
	p := coursesPage{catalogPage: newCatalogPage(c, snap)}
	if err := bind(c, &p.Form); err != nil {
		return err
	}
	if p.Matches, err = s.app.Search(ctx(c), user(c), snap, p.Form.filter()); err != nil {
		return err
	}
	p.Courses, p.Paging = paged(c, p.Courses, rowsPerPage)
	return show(c, coursesView(p))
}

func showLayers(c echo.Context, snap *app.Snapshot) error {
	layers, paging := paged(c, snap.Report.Layers, layersPerPage)
	return show(c, layersView(newCatalogPage(c, snap), layers, paging))
}

func showFindings(c echo.Context, snap *app.Snapshot) error {
	p := newCatalogPage(c, snap)
	return show(c, findingsView(p, newFindingList(c, snap.Report.Findings, p.Links)))
}

func showPrograms(c echo.Context, snap *app.Snapshot) error {
	programs, paging := paged(c, snap.Catalog.Programs, programsPerPage)
	return show(c, programsView(newCatalogPage(c, snap), programs, paging))
}

func showManage(c echo.Context, snap *app.Snapshot) error {
	return show(c, manageView(newCatalogPage(c, snap), ""))
}

func (s *server) renameCatalog(c echo.Context) error {
	if err := s.app.RenameCatalog(ctx(c), user(c), c.Param("catalog"), c.FormValue("name")); err != nil {
		return err
	}
	return redirect(c, catalogPath(c.Param("catalog"))+"/manage")
}

func (s *server) deleteCatalog(c echo.Context) error {
	if err := s.app.DeleteCatalog(ctx(c), user(c), c.Param("catalog")); err != nil {
		return err
	}
	return redirect(c, "/#catalogs")
}

func (s *server) exportCatalog(c echo.Context, snap *app.Snapshot) error {
	return downloadCatalog(c, snap.Info.Name, func(w io.Writer, format app.CatalogFormat) error {
		file, err := s.app.ExportCatalog(ctx(c), user(c), snap, format)
		if err == nil {
			_, err = w.Write(file)
		}
		return err
	})
}

func downloadTemplate(c echo.Context) error {
	const name = "template"
	return downloadCatalog(c, name, func(w io.Writer, format app.CatalogFormat) error {
		return format.Write(w, name, catalog.New(*sheet.Template()))
	})
}

func downloadCatalog(c echo.Context, name string, write func(io.Writer, app.CatalogFormat) error) error {
	format, ok := app.CatalogFormats[c.Param("format")]
	if !ok {
		return echo.ErrNotFound
	}
	return download(c, name, format.Suffix, format.MediaType, func(w io.Writer) error { return write(w, format) })
}
