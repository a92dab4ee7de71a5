// Package web is Termwise's pages: routes, handlers, views and their embedded assets.
//
// A handler decodes, calls package app and renders; one error handler picks the status.
// Every page works without JavaScript. To add a screen, add its rows to routes.go, a handler
// file and a view file named after its noun, and if need be a file in assets/css.
package web

//go:generate go tool templ generate

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"termwise/internal/app"
	"termwise/web/api"
)

const (
	pageTimeout   = 30 * time.Second
	uploadTimeout = 10 * time.Minute
	drainTimeout  = 10 * time.Second
)

// Options set up a server. The zero value is safe.
type Options struct {
	// Hosts are the names that the server answers to, besides localhost and IP addresses.
	Hosts []string
	Log   *slog.Logger
	// Proxies are the networks of the reverse proxies whose X-Forwarded headers are believed.
	Proxies []netip.Prefix
	// Metrics, if set, is where [Serve] answers GET /metrics.
	Metrics net.Listener
	// URL, if set, is the address that people use, with no path. Links that leave the site begin with it.
	URL *url.URL
}

type server struct {
	app   *app.App
	log   *slog.Logger
	hosts []string
	url   *url.URL

	requests *prometheus.HistogramVec
}

// Handler serves the pages of an app.
func Handler(a *app.App, options Options) http.Handler {
	pages, _ := handlers(a, options)
	return pages
}

func handlers(a *app.App, options Options) (pages, metrics http.Handler) {
	s := &server{app: a, log: cmp.Or(options.Log, slog.Default()), hosts: options.Hosts, url: options.URL}
	e := echo.New()
	s.requests = newRequestMetrics()
	proxies(options.Proxies).trustIn(e)
	e.HTTPErrorHandler = s.showError
	e.Use(s.observe, middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: withStack}), secureHeaders, s.checkHost, checkOrigin)
	for _, r := range s.routes() {
		methods := []string{r.method}
		if r.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		e.Match(methods, r.path, r.handle, s.guards(r.kind)...)
	}
	api.Mount(e, a, api.Site{
		Explain: s.explain, ReadUploads: readUploads,
		Limit: limit(maxFormSize, pageTimeout), LimitUpload: limit(maxUploadSize, uploadTimeout),
	})
	return gzhttp.GzipHandler(e), s.metrics()
}

// Serve answers requests until the context ends. It then cancels searches, and lets requests under way finish.
func Serve(ctx context.Context, listener net.Listener, a *app.App, options Options) error {
	pages, metrics := handlers(a, options)
	log := cmp.Or(options.Log, slog.Default())
	servers, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, a.CancelJobs)
	servers.Go(func() error { return serve(ctx, listener, pages, log) })
	if options.Metrics != nil {
		servers.Go(func() error { return serve(ctx, options.Metrics, metrics, log) })
	}
	return servers.Wait()
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	srv := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       pageTimeout,
		WriteTimeout:      uploadTimeout + pageTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- srv.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	err := srv.Shutdown(drain)
	if errors.Is(err, context.DeadlineExceeded) {
		log.Warn("cut off the requests that had not finished", "after", drainTimeout)
		err = srv.Close()
	}
	<-stopped
	return err
}

func (s *server) health(c echo.Context) error {
	if err := s.app.Ready(ctx(c)); err != nil {
		s.log.Error("not ready", "error", err)
		return c.String(http.StatusServiceUnavailable, "not ready\n")
	}
	return c.String(http.StatusOK, "ok\n")
}
