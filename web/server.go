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
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"termwise/internal/app"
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
}

type server struct {
	app   *app.App
	log   *slog.Logger
	hosts []string
}

// Handler serves the pages of an app.
func Handler(a *app.App, options Options) http.Handler {
	s := &server{app: a, log: cmp.Or(options.Log, slog.Default()), hosts: options.Hosts}
	e := echo.New()
	e.IPExtractor = echo.ExtractIPDirect()
	e.HTTPErrorHandler = s.showError
	e.Use(s.logRequest, middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: withStack}), secureHeaders, s.checkHost, checkOrigin)
	for _, r := range s.routes() {
		methods := []string{r.method}
		if r.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		e.Match(methods, r.path, r.handle, s.guards(r.kind)...)
	}
	return gzhttp.GzipHandler(e)
}

// Serve answers requests until the context ends, and then lets those under way finish.
func Serve(ctx context.Context, listener net.Listener, a *app.App, options Options) error {
	srv := &http.Server{
		Handler:           Handler(a, options),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       pageTimeout,
		WriteTimeout:      uploadTimeout + pageTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(cmp.Or(options.Log, slog.Default()).Handler(), slog.LevelWarn),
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
	if err != nil {
		err = errors.Join(err, srv.Close())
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
