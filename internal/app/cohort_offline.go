package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"termwise/internal/batch"
	"termwise/internal/cohort"
	"termwise/internal/sheet"
)

// CohortFile is a forecast for the students in a file.
type CohortFile struct {
	// Forecast has all but its students.
	Forecast       cohort.Forecast
	Path, Encoding string
	// Name is the same for a run and for those that take it up.
	Name batch.Hash
	// Queue's directory holds one for each unfinished run.
	Queue batch.Options
	// Threads is how many of this process's own plan too.
	Threads int
}

// Run answers the forecast and, once deliver has taken the report, removes it from the queue.
func (c CohortFile) Run(ctx context.Context, deliver func(*cohort.Report) error) error {
	_, err := withFile(c.Path, func(r io.Reader) (struct{}, error) {
		c.Forecast.Students = sheet.ReadStudents(c.Path, r, c.Forecast.Catalog, sheet.Options{Encoding: c.Encoding})
		return struct{}{}, c.withQueue(ctx, func(queue *batch.Queue) error {
			report, err := alongsideWorker(ctx, queue, batch.Worker{Threads: c.Threads}, func(ctx context.Context) (*cohort.Report, error) {
				return c.Forecast.Run(ctx, queue, c.Name)
			})
			if err != nil {
				return err
			}
			if err := deliver(report); err != nil {
				return err
			}
			return queue.Forget(ctx, c.Name)
		})
	})
	return err
}

// withQueue keeps an embedded queue's files only where use fails in a way that the same command could get past.
func (c CohortFile) withQueue(ctx context.Context, use func(*batch.Queue) error) error {
	options := c.Queue
	if options.URL == "" {
		removeAbandoned(options.Dir)
		options.Dir = filepath.Join(options.Dir, c.Name.String())
	}
	queue, err := batch.Open(ctx, options)
	if errors.Is(err, batch.ErrDirInUse) {
		// The same command is running beside this one.
		if options.Dir, err = os.MkdirTemp(c.Queue.Dir, ""); err == nil {
			queue, err = batch.Open(ctx, options)
		}
	}
	if err != nil {
		return err
	}
	if err = errors.Join(use(queue), queue.Close()); options.URL != "" || err != nil && KindOf(err) != Invalid {
		return err
	}
	return errors.Join(err, batch.Remove(options.Dir))
}

// removeAbandoned deletes the queues of runs that nobody took up in time. What it misses, the next run finds.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > batch.Retention {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// alongsideWorker runs a forecast while a worker in this process serves the queue, unless it has no threads.
func alongsideWorker(ctx context.Context, queue *batch.Queue, worker batch.Worker, forecast func(context.Context) (*cohort.Report, error)) (report *cohort.Report, err error) {
	group, ctx := errgroup.WithContext(ctx)
	working, stop := context.WithCancel(ctx)
	if worker.Handlers = cohort.Handlers(); worker.Threads > 0 {
		group.Go(func() error { return worker.Serve(working, queue) })
	}
	group.Go(func() (err error) {
		defer stop()
		report, err = forecast(ctx)
		return err
	})
	err = group.Wait()
	return report, err
}
