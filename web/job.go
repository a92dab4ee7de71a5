package web

import (
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

// patience is how long a page waits for its job before it shows progress.
const patience = time.Second

// working describes a job that is still running.
type working struct {
	Heading, Note, CancelLabel string
	// Unit is what its progress counts, where that is not courses.
	Unit string

	// catalogID names the catalog to return to, for a job with no page of its own.
	catalogID string

	jobID    string
	progress app.Progress
	elapsed  time.Duration
}

// whenDone shows a job's progress until it ends, and then hands over its result.
func whenDone[T any](c echo.Context, job *app.Job[T], w working, done func(T) error) error {
	if !job.Wait(ctx(c), patience) {
		w.jobID, w.progress, w.elapsed = job.ID, job.Progress(), time.Since(job.Started)
		return show(c, progressView(w))
	}
	result, err := job.Result(ctx(c))
	if err != nil {
		return err
	}
	return done(result)
}

// cancelJob stops a job and returns to its page, which then says how it ended.
func (s *server) cancelJob(c echo.Context) error {
	id := c.Param("job")
	if err := s.app.CancelJob(user(c), id); err != nil {
		return err
	}
	if _, err := s.app.Result(user(c), id); err == nil {
		return redirect(c, resultPath(id))
	}
	if _, err := s.app.Scenario(user(c), id); err == nil {
		return redirect(c, scenarioPath(id))
	}
	if _, err := s.app.Confirmation(user(c), id); err == nil {
		return redirect(c, "/confirmations/"+id)
	}
	if catalogID := c.FormValue("catalog"); catalogID != "" {
		return redirect(c, catalogPath(url.PathEscape(catalogID)))
	}
	if _, err := s.app.Proposal(user(c), id); err == nil {
		return redirect(c, "/changes/"+id)
	}
	return redirect(c, "/")
}
