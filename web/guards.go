package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"termwise/internal/sched"
	"termwise/internal/sheet"
)

const (
	maxFormSize   = 1 << 20
	maxUploadSize = 2*sheet.MaxFileSize + maxFormSize

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "private, no-cache")
		return next(c)
	}
}

// checkHost stops another site from pointing its own name at this server, which would make it the same origin.
func (s *server) checkHost(next echo.HandlerFunc) echo.HandlerFunc {
	hostname := func(host string) string {
		return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
	}
	return func(c echo.Context) error {
		name := hostname(c.Request().Host)
		_, notAddress := netip.ParseAddr(name)
		if notAddress == nil || name == "localhost" || slices.ContainsFunc(s.hosts, func(host string) bool { return hostname(host) == name }) {
			return next(c)
		}
		return c.String(http.StatusMisdirectedRequest, fmt.Sprintf("This server does not answer to %q. If it should, start it with --host.\n", name))
	}
}

func checkOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	var protection http.CrossOriginProtection
	return func(c echo.Context) error {
		if protection.Check(c.Request()) != nil {
			return echo.NewHTTPError(http.StatusForbidden, "That form was sent from another site, so it was ignored.")
		}
		return next(c)
	}
}

func (s *server) guards(kind routeKind) []echo.MiddlewareFunc {
	switch kind {
	case anonymous:
		return []echo.MiddlewareFunc{limit(0, pageTimeout)}
	case upload:
		return []echo.MiddlewareFunc{limit(maxUploadSize, uploadTimeout), s.identify, s.meterUpload}
	default:
		return []echo.MiddlewareFunc{limit(maxFormSize, pageTimeout), parseForm, s.identify}
	}
}

// limit bounds a request's body and its time.
func limit(size int64, timeout time.Duration) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			request := c.Request()
			if request.ContentLength > size {
				return &http.MaxBytesError{Limit: size}
			}
			// Only a writer that is not a connection, as in a test, has no deadline to set.
			_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(timeout))
			timed, cancel := sched.Within(request.Context(), timeout)
			defer cancel()
			request.Body = http.MaxBytesReader(c.Response(), request.Body, size)
			c.SetRequest(request.WithContext(timed))
			return next(c)
		}
	}
}

// parseForm refuses a form that cannot be read, which would otherwise pass for an empty one.
func parseForm(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := c.Request().ParseForm(); err != nil {
			return unreadable(err)
		}
		return next(c)
	}
}

// meterUpload refuses an upload midway where too many others are in memory.
func (s *server) meterUpload(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		body := s.app.Receive(user(c), c.Request().Body)
		defer body.Close()
		c.Request().Body = body
		return next(c)
	}
}

func withStack(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}
