package web

import (
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/examples"
	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/cohort"
	"termwise/internal/store"
)

// The tabs of a forecast, as the query names them. That of the seats has no name.
const (
	whatIfTab = "what-if"
	failedTab = "no-plan"
)

// heatLevels is how many shades the seats come in, besides none.
const heatLevels = 5

func (s *server) demandRoutes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{get, "/catalogs/:catalog/demand", page, s.inCatalog(s.showCohorts)},
		{post, "/catalogs/:catalog/demand", upload, s.inCatalog(s.addCohort)},
		{get, "/forecasts/:forecast", page, s.showForecast},
		{get, "/forecasts/:forecast/export", page, s.exportForecast},
		{post, "/forecasts/:forecast/what-if", page, s.askWhatIf},
		{post, "/forecasts/:forecast/again", page, s.forecastAgain},
		{post, "/forecasts/:forecast/resume", page, s.resumeForecast},
		{post, "/forecasts/:forecast/delete", page, s.deleteForecast},
	}
}

func forecastPath(id string) string { return "/forecasts/" + id }

type cohortsPage struct {
	catalogPage
	Cohorts                []store.Forecast
	Start, Encoding, Error string
}

func (s *server) showCohorts(c echo.Context, snap *app.Snapshot) error {
	return s.renderCohorts(c, snap, cohortsPage{})
}

func (s *server) renderCohorts(c echo.Context, snap *app.Snapshot, p cohortsPage) (err error) {
	p.catalogPage = newCatalogPage(c, snap)
	if p.Cohorts, err = s.app.Cohorts(ctx(c), user(c), snap); err != nil {
		return err
	}
	return show(c, cohortsView(p))
}

func (s *server) addCohort(c echo.Context, snap *app.Snapshot) error {
	parts, err := readUploads(c)
	if err != nil {
		return err
	}
	file, p := parts["students"], cohortsPage{Start: string(parts["start"].Data), Encoding: string(parts["encoding"].Data)}
	if _, sample := parts["sample"]; sample {
		file = app.Upload{Name: "Sample students", Data: examples.Students}
	}
	id, err := s.app.AddCohort(ctx(c), user(c), snap, file, p.Encoding, p.Start)
	if err == nil {
		return redirect(c, forecastPath(id))
	}
	return showAgain(c, err, func(message string) error {
		p.Error = message
		return s.renderCohorts(c, snap, p)
	})
}

type forecastPage struct {
	*app.Demand
	Tab, Search string
	// Newer is the number of a later version of the catalog, or 0.
	Newer int
	// Course, Change and Error are the what-if form's.
	Course, Change, Error string

	Shown    []cohort.Line
	Failed   []cohort.Failure
	Setbacks []cohort.Setback
	Paging   paging
	// busiest is the most seats in any cell.
	busiest float64
}

func (p forecastPage) path(rest string) string { return forecastPath(p.ID) + rest }

func (s *server) showForecast(c echo.Context) error {
	return s.renderForecast(c, forecastPage{Tab: c.QueryParam("tab"), Search: c.QueryParam("q"), Course: c.QueryParam("course")})
}

func (s *server) renderForecast(c echo.Context, p forecastPage) (err error) {
	if p.Demand, err = s.app.Demand(ctx(c), user(c), c.Param("forecast")); err != nil {
		return err
	}
	if p.Newer, err = s.app.NewerVersion(ctx(c), user(c), p.Demand); err != nil {
		return err
	}
	switch {
	case !p.Finished():
		return show(c, unfinishedForecastView(p))
	case p.IsWhatIf():
		p.Setbacks, p.Paging = paged(c, p.Report.WhatIf.Delayed, rowsPerPage)
		return show(c, impactView(p))
	case p.Tab == whatIfTab:
		return show(c, whatIfView(p))
	case p.Tab == failedTab || p.Report.Planned == 0 && len(p.Report.Failed) > 0:
		p.Failed, p.Paging = paged(c, p.Report.Failed, rowsPerPage)
		return show(c, failuresView(p))
	}
	p.Shown, p.Paging = paged(c, p.matchingLines(), rowsPerPage)
	for _, line := range p.Lines {
		for _, cell := range line.Cells {
			p.busiest = max(p.busiest, cell.Expected())
		}
	}
	return show(c, seatsView(p))
}

// matchingLines leaves out the courses that are only ever a free elective.
func (p forecastPage) matchingLines() []cohort.Line {
	key, words := rule.Key(p.Search), strings.ToLower(strings.TrimSpace(p.Search))
	return slices.DeleteFunc(slices.Clone(p.Lines), func(line cohort.Line) bool {
		return line.Total.Expected() == 0 || !strings.Contains(rule.Key(line.Course), key) && !strings.Contains(strings.ToLower(p.Title(line.Course)), words)
	})
}

// heat is the class of a cell's shade. The root keeps small courses from all looking alike beside one huge one.
func (p forecastPage) heat(cell cohort.Cell) string {
	return "heat-" + strconv.Itoa(int(math.Ceil(heatLevels*math.Sqrt(math.Round(cell.Expected())/math.Ceil(p.busiest)))))
}

func seatWords(seats float64) string {
	if seats > 0 && seats < 0.5 {
		return "<1"
	}
	return number(int(math.Round(seats)))
}

// changeOptions have values that are empty, a season or a term.
func (p forecastPage) changeOptions() []option {
	settings := p.Snapshot.Catalog.Settings
	options := []option{{"", "is cancelled for good"}}
	for _, season := range catalog.Seasons {
		if name := settings.SeasonName(season); slices.Contains(settings.Seasons, season) {
			options = append(options, option{name, "moves to " + name})
		}
	}
	for _, term := range p.Report.Terms {
		options = append(options, option{term.Name, "is cancelled in " + term.Name})
	}
	return options
}

func (s *server) askWhatIf(c echo.Context) error {
	d, err := s.app.Demand(ctx(c), user(c), c.Param("forecast"))
	if err != nil {
		return err
	}
	p := forecastPage{Tab: whatIfTab, Course: c.FormValue("course"), Change: c.FormValue("change")}
	change := cohort.Change{Course: strings.TrimSpace(p.Course), Term: p.Change}
	if _, err := d.Snapshot.Catalog.Settings.ParseSeason(p.Change); err == nil {
		change.Term, change.Season = "", p.Change
	}
	id, err := s.app.AskWhatIf(ctx(c), user(c), d.ID, change)
	if err == nil {
		return redirect(c, forecastPath(id))
	}
	return showAgain(c, err, func(message string) error {
		p.Error = message
		return s.renderForecast(c, p)
	})
}

func (s *server) exportForecast(c echo.Context) error {
	d, err := s.app.Demand(ctx(c), user(c), c.Param("forecast"))
	switch {
	case err != nil:
		return err
	case !d.Finished():
		return redirect(c, forecastPath(d.ID))
	case c.QueryParam("tab") == failedTab:
		return download(c, "no plan", ".csv", app.CSVType, d.Report.WriteFailuresCSV)
	}
	name := "seats"
	if d.IsWhatIf() {
		name = "what if " + cohort.Title(d.Changes)
	}
	return download(c, name, ".csv", app.CSVType, func(w io.Writer) error { return d.Report.WriteCSV(w, d.Snapshot.Catalog) })
}

func (s *server) forecastAgain(c echo.Context) error {
	id, err := s.app.ForecastAgain(ctx(c), user(c), c.Param("forecast"))
	if err != nil {
		return err
	}
	return redirect(c, forecastPath(id))
}

func (s *server) resumeForecast(c echo.Context) error {
	if err := s.app.ResumeForecast(ctx(c), user(c), c.Param("forecast")); err != nil {
		return err
	}
	return redirect(c, forecastPath(c.Param("forecast")))
}

func (s *server) deleteForecast(c echo.Context) error {
	f, err := s.app.DeleteForecast(ctx(c), user(c), c.Param("forecast"))
	if err != nil {
		return err
	}
	if f.IsWhatIf() {
		return redirect(c, withQuery(forecastPath(f.Cohort.ID), "tab", whatIfTab))
	}
	return redirect(c, catalogPath(f.Cohort.CatalogID)+"/demand")
}
