package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"termwise/internal/batch"
	"termwise/internal/catalog"
	"termwise/internal/cohort"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

const (
	// forecastsAtOnce bounds the files of students that are in memory. Other forecasts wait.
	forecastsAtOnce = 3
	answerMemory    = 64 << 20
	// forecastPatience is how long a request waits for a forecast before it gets the progress.
	forecastPatience = time.Second
)

var errNotUnderWay = &Error{Conflict, "This forecast was interrupted."}

// forecaster runs the stored forecasts. Its queue starts with the first, so a server that has none pays nothing.
type forecaster struct {
	// Others take one of fewer turns first, so that guests cannot keep staff waiting.
	turns, othersTurns chan struct{}

	answers *cache[string, *Answer]
	adding  sync.Mutex
	log     *slog.Logger

	// workerPause is how long the worker rests after the queue has refused it.
	workerPause time.Duration

	opening sync.Mutex
	options batch.Options
	queue   *batch.Queue

	mu sync.Mutex
	// runs are those under way, and those that failed.
	runs map[string]*forecastRun
}

type forecastRun struct {
	jobState
	err error // set before done is closed
}

func newForecaster(dir string) *forecaster {
	return &forecaster{
		turns: make(chan struct{}, forecastsAtOnce), othersTurns: make(chan struct{}, forecastsAtOnce-1),
		answers: newCache[string, *Answer](answerMemory), log: slog.Default(), workerPause: 30 * time.Second,
		options: batch.Options{Dir: filepath.Join(dir, "queue")}, runs: map[string]*forecastRun{},
	}
}

// ServeForecasts takes up the forecasts that were unfinished when the server stopped. It is called before
// any request. With a URL, they and all later ones share their work with that NATS server's workers.
func (a *App) ServeForecasts(ctx context.Context, url string, credentials batch.Credentials, log *slog.Logger) error {
	f := a.forecaster
	f.log, f.options.URL, f.options.Credentials = log, url, credentials
	f.options.Notice = func(notice string) { log.Warn("queue", "notice", notice) }
	unfinished, err := a.store.UnfinishedForecasts(ctx)
	for _, forecast := range unfinished {
		a.beginForecast(forecast)
	}
	return err
}

func (a *App) beginForecast(forecast store.Forecast) {
	f := a.forecaster
	f.mu.Lock()
	defer f.mu.Unlock()
	if earlier, ok := f.runs[forecast.ID]; ok && earlier.err == nil {
		return
	}
	ctx, cancel := context.WithCancel(a.lifetime)
	run := &forecastRun{jobState: jobState{cancel: cancel, done: make(chan struct{})}}
	run.report(0, 0)
	f.runs[forecast.ID] = run
	a.running.Go(func() {
		defer close(run.done)
		defer cancel()
		err := a.runForecast(ctx, forecast, run)
		f.mu.Lock()
		defer f.mu.Unlock()
		if err == nil || ctx.Err() != nil {
			delete(f.runs, forecast.ID)
			return
		}
		run.err = err
		f.log.Error("forecast failed", "error", err)
	})
}

// await gives the progress of a forecast that is still under way after a moment, and otherwise an error.
func (f *forecaster) await(ctx context.Context, id string) (Progress, error) {
	f.mu.Lock()
	run, ok := f.runs[id]
	f.mu.Unlock()
	switch {
	case !ok:
	case !run.Wait(ctx, forecastPatience):
		return run.Progress(), nil
	case run.err != nil:
		return Progress{}, run.err
	}
	return Progress{}, errNotUnderWay
}

// stopDeletedForecasts follows any deletion that may have taken forecasts with it. Their students leave the queue.
func (a *App) stopDeletedForecasts(ctx context.Context) {
	f := a.forecaster
	f.mu.Lock()
	runs := maps.Clone(f.runs)
	f.mu.Unlock()
	for id, run := range runs {
		if _, err := a.store.Forecast(context.WithoutCancel(ctx), id); !errors.Is(err, store.ErrNotFound) {
			continue
		}
		run.cancel()
		f.mu.Lock()
		delete(f.runs, id)
		f.mu.Unlock()
		a.running.Go(func() {
			<-run.done
			queue, err := a.openQueue(a.lifetime)
			if err == nil {
				err = a.forget(queue, id)
			}
			if err != nil && a.lifetime.Err() == nil {
				f.log.Error("a deleted forecast stays in the queue", "error", err)
			}
		})
	}
}

// inTurn waits for one of some turns, and holds it while it works.
func inTurn(ctx context.Context, turns chan struct{}, work func() error) error {
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// runForecast leaves results in the queue only for a forecast that may be taken up again.
func (a *App) runForecast(ctx context.Context, forecast store.Forecast, run *forecastRun) error {
	owner, err := a.store.Person(ctx, forecast.Cohort.Owner)
	if err != nil {
		return err
	}
	answer := func() error {
		queue, err := a.openQueue(ctx)
		if err != nil {
			return err
		}
		if err := a.answerForecast(ctx, forecast, run, queue); err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return a.forget(queue, forecast.ID)
	}
	f := a.forecaster
	if (&User{Person: owner}).IsStaff() {
		return inTurn(ctx, f.turns, answer)
	}
	return inTurn(ctx, f.othersTurns, func() error { return inTurn(ctx, f.turns, answer) })
}

func studentsOf(c store.Cohort, file []byte, cat *catalog.Catalog) iter.Seq2[sheet.Student, error] {
	return sheet.ReadStudents(c.Name, bytes.NewReader(file), cat, sheet.Options{Encoding: c.Encoding})
}

func (a *App) answerForecast(ctx context.Context, forecast store.Forecast, run *forecastRun, queue *batch.Queue) error {
	c := forecast.Cohort
	snap, err := a.snapshotAt(ctx, c.Version)
	if err != nil {
		return err
	}
	file, err := a.store.CohortFile(ctx, c.ID)
	if err != nil {
		return err
	}
	cat, done, total, takers := snap.Catalog, 0, c.Students, map[string][]int{}
	question := cohort.Forecast{
		Catalog: cat, Students: studentsOf(c, file, cat), Defaults: plan.Request{Start: c.Start}, Today: c.Created, Changes: forecast.Changes,
		Each: func(row int, seats cohort.Seats) {
			done++
			run.report(done, total)
			for _, seat := range seats {
				if code := takerCode(cat, seat.Course); !forecast.IsWhatIf() {
					takers[code] = append(takers[code], row)
				}
			}
		},
	}
	if forecast.IsWhatIf() {
		if question.Students, total, err = a.takersAmong(ctx, question.Students, forecast, cat); err != nil {
			return err
		}
	}
	run.report(0, max(total, 1))
	report, err := question.Run(ctx, queue, runName(forecast.ID))
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("Planned %d of %s.", report.Planned, plan.Count(report.Students, "student"))
	if report.WhatIf != nil {
		summary = report.WhatIf.Summary()
	}
	return a.store.FinishForecast(ctx, forecast.ID, summary, report, takers)
}

// takerCode is the same for all the codes of one course.
func takerCode(cat *catalog.Catalog, id catalog.ID) string { return cat.Course(cat.Twins(id)[0]).Code }

// takersAmong keeps the students whose plans have a course that a what-if changes, and counts them.
func (a *App) takersAmong(ctx context.Context, students iter.Seq2[sheet.Student, error], whatIf store.Forecast, cat *catalog.Catalog) (iter.Seq2[sheet.Student, error], int, error) {
	var codes []string
	for _, change := range whatIf.Changes {
		if id, ok := cat.Lookup(change.Course); ok {
			codes = append(codes, takerCode(cat, id))
		}
	}
	rows, err := a.store.Takers(ctx, whatIf.Cohort.ID, codes)
	wanted := map[int]bool{}
	for _, row := range rows {
		wanted[row] = true
	}
	return func(yield func(sheet.Student, error) bool) {
		for student, err := range students {
			if ctx.Err() != nil || (err != nil || wanted[student.Row]) && !yield(student, err) {
				return
			}
		}
	}, len(wanted), err
}
