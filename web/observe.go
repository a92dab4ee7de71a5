package web

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

var knownMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

func newRequestMetrics() *prometheus.HistogramVec {
	return prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "termwise_request_duration_seconds", Help: "How long requests took, by the pattern of their route.",
		Buckets: []float64{.005, .025, .1, .25, 1, 2.5, 10},
	}, []string{"method", "route", "status"})
}

// observe logs and counts a request by its route's pattern, and never by its URL, which may hold private ids.
func (s *server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		began := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		method, status, took := c.Request().Method, c.Response().Status, time.Since(began)
		if !slices.Contains(knownMethods, method) {
			method = "other" // a client can make up any number of them
		}
		s.requests.WithLabelValues(method, c.Path(), strconv.Itoa(status)).Observe(took.Seconds())
		s.log.Debug("request", "method", method, "route", c.Path(), "status", status, "took", took)
		return nil
	}
}

// metrics is served on a listener of its own, so that no proxy rule is needed to keep it from the public.
func (s *server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(s.requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "termwise_jobs", Help: "Searches and imports under way."},
			func() float64 { return float64(s.app.JobsUnderWay()) }))
	e := echo.New()
	e.GET("/metrics", echo.WrapHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{})), s.checkHost)
	return e
}
