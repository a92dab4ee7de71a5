package app

import (
	"context"
	"runtime"
	"time"

	"termwise/internal/batch"
	"termwise/internal/cohort"
)

// partingTime is how long a server that is stopping waits for the queue to drop a finished forecast.
const partingTime = 5 * time.Second

// openQueue connects where there is no connection yet, or the server has ended it.
func (a *App) openQueue(ctx context.Context) (*batch.Queue, error) {
	f := a.forecaster
	f.opening.Lock()
	defer f.opening.Unlock()
	if f.queue != nil && !f.queue.Closed() {
		return f.queue, nil
	}
	if err := f.close(); err != nil {
		return nil, err
	}
	var err error
	if f.queue, err = batch.Open(ctx, f.options); err != nil {
		return nil, err
	}
	queue := f.queue
	a.running.Go(func() { a.workFor(queue) })
	return queue, nil
}

// workFor serves a queue for as long as it is open. Its operator may lift a refusal at any time.
func (a *App) workFor(queue *batch.Queue) {
	worker := batch.Worker{Handlers: cohort.Handlers(), Threads: max(runtime.GOMAXPROCS(0)-1, 1), Pool: a.pool}
	for a.lifetime.Err() == nil && !queue.Closed() {
		if err := worker.Serve(a.lifetime, queue); err != nil {
			a.forecaster.log.Error("the queue's worker pauses", "error", err)
		}
		select {
		case <-a.lifetime.Done():
		case <-time.After(a.forecaster.workerPause):
		}
	}
}

func (f *forecaster) close() error {
	if f.queue == nil {
		return nil
	}
	defer func() { f.queue = nil }()
	return f.queue.Close()
}

func runName(forecastID string) batch.Hash { return batch.HashOf([]byte(forecastID)) }

// forget takes a forecast's students out of the queue. It outlasts the app by a little, since no later start would do it.
func (a *App) forget(queue *batch.Queue, forecastID string) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(a.lifetime))
	defer cancel()
	defer context.AfterFunc(a.lifetime, func() { time.AfterFunc(partingTime, cancel) })()
	return queue.Forget(ctx, runName(forecastID))
}
