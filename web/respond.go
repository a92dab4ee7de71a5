package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/store"
	"termwise/web/api"
)

var statusOf = map[app.Kind]int{
	app.Internal:  http.StatusInternalServerError,
	app.Invalid:   http.StatusUnprocessableEntity,
	app.NotFound:  http.StatusNotFound,
	app.Forbidden: http.StatusForbidden,
	app.Conflict:  http.StatusConflict,
	app.Busy:      http.StatusServiceUnavailable,

	app.Unauthenticated: http.StatusUnauthorized,
	app.TooMany:         http.StatusTooManyRequests,
}

// busySeconds is how long a client is asked to wait where the server is busy.
const busySeconds = "5"

func render(c echo.Context, status int, view templ.Component) error {
	html := templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	if err := view.Render(ctx(c), html); err != nil {
		return err
	}
	if status == http.StatusServiceUnavailable {
		c.Response().Header().Set(echo.HeaderRetryAfter, busySeconds)
	}
	return c.HTMLBlob(status, html.Bytes())
}

// statusKey holds the status for a page that is shown again because its form was refused.
const statusKey = "status"

func show(c echo.Context, view templ.Component) error {
	refused, _ := c.Get(statusKey).(int)
	return render(c, max(refused, http.StatusOK), view)
}

func redirect(c echo.Context, path string) error { return c.Redirect(http.StatusSeeOther, path) }

// showAgain answers a form that the user can put right with that form, as they filled it in.
// Any other error is passed on.
func showAgain(c echo.Context, err error, form func(message string) error) error {
	explained := app.Explain(err)
	if explained.Kind != app.Invalid && explained.Kind != app.Conflict && explained.Kind != app.Busy && explained.Kind != app.TooMany {
		return err
	}
	setRetryAfter(c, err)
	c.Set(statusKey, statusOf[explained.Kind])
	return form(sentence(explained.Message))
}

func setRetryAfter(c echo.Context, err error) {
	if wait := app.RetryAfter(err); wait > 0 {
		c.Response().Header().Set(echo.HeaderRetryAfter, fmt.Sprint(wait.Seconds()))
	}
}

func invalid(format string, args ...any) error {
	return &app.Error{Kind: app.Invalid, Message: fmt.Sprintf(format, args...)}
}

func unreadable(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok || app.KindOf(err) != app.Internal {
		return err
	}
	return echo.NewHTTPError(http.StatusBadRequest, "The request could not be read. Go back and try again.")
}

func bind[T any](c echo.Context, form *T) error {
	if err := c.Bind(form); err != nil {
		return unreadable(err)
	}
	return nil
}

// explain is the one place where an error becomes a status. What is not meant for users goes to the log alone.
func (s *server) explain(c echo.Context, err error) (int, string) {
	explained := app.Explain(err)
	setRetryAfter(c, err)
	status, message := statusOf[explained.Kind], explained.Message
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		status, message = refusal.Code, fmt.Sprint(refusal.Message)
		if message == http.StatusText(status) {
			message = "There is no page at this address."
		}
	} else if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, message = http.StatusRequestEntityTooLarge, "That is past the limit of 1 MiB for a form."
		if tooLarge.Limit > maxFormSize {
			message = "That is past the limit of 64 MiB for a file."
		}
	} else if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		status, message = http.StatusServiceUnavailable, "That took too long. Try again in a moment."
	} else if explained.Kind == app.Internal || store.Unwritable(err) {
		s.log.Error("request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if status == http.StatusServiceUnavailable {
		c.Response().Header().Set(echo.HeaderRetryAfter, busySeconds)
	}
	return status, message
}

func (s *server) showError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	if app.KindOf(err) == app.Unauthenticated && c.Request().Method == http.MethodGet && redirect(c, signInPath(c.Request().URL.RequestURI())) == nil {
		return
	}
	status, message := s.explain(c, err)
	if strings.HasPrefix(c.Request().URL.Path, "/api/") {
		api.WriteProblem(c, status, message)
		return
	}
	// The request's own context has ended by now, and a view stops at one that has.
	c.SetRequest(c.Request().WithContext(context.WithoutCancel(ctx(c))))
	if err := render(c, status, errorView(status, sentence(message))); err != nil {
		s.log.Debug("error page not sent", "error", err)
	}
}

// download sends a file. It is made first, so that a failure is an error page and not half a file.
func download(c echo.Context, name, suffix, contentType string, write func(io.Writer) error) error {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		return err
	}
	nameDownload(c, name, suffix)
	return c.Blob(http.StatusOK, contentType, file.Bytes())
}

func nameDownload(c echo.Context, name, suffix string) {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		words = []string{"termwise"}
	}
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": strings.Join(words, "-") + suffix})
	c.Response().Header().Set(echo.HeaderContentDisposition, disposition)
}
