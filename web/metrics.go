package web

import (
	"cmp"
	"fmt"
	"math"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

const bottlenecksCharted = 10

type metricsPage struct {
	scopePage
	app.Measurements
	Order  app.Column
	Paging paging
}

// metricColumn is a column of figures.
type metricColumn struct {
	app.Column
	Label, Meaning string
}

var metricColumns = []metricColumn{
	{app.ByBlocking, "Blocking", "the courses that it leads to"},
	{app.ByDelay, "Delay", "the courses in its longest chain"},
	{app.ByCentrality, "Centrality", "the lengths of the chains that pass through it, summed"},
	{app.ByComplexity, "Complexity", "blocking and delay together"},
}

func (s *server) showMetrics(c echo.Context, scope scopePage) (err error) {
	p := metricsPage{scopePage: scope.through(metricsLens), Order: cmp.Or(app.Column(c.QueryParam("sort")), app.ByComplexity)}
	if p.Measurements, err = s.app.Measure(ctx(c), p.Scope, p.Order); err != nil {
		return p.orPickAgain(c, err)
	}
	p.Sorted, p.Paging = paged(c, p.Sorted, rowsPerPage)
	return show(c, metricsView(p))
}

// barLength is an SVG length, on a scale that the worst bottleneck fills.
func (p metricsPage) barLength(value int) string {
	worst := p.Bottlenecks[0]
	return fmt.Sprintf("%.1f%%", 100*float64(value)/float64(worst.Blocking+worst.Delay))
}

func figure(value float64) string {
	if value < 1e9 && value == math.Trunc(value) {
		return number(int(value))
	}
	return english.Sprintf("%.9g", value)
}
