package main

import (
	"context"
	"time"

	"termwise/internal/sched"
)

// priority times how long a High task waits while Normal tasks, which yield
// every 100 µs, hold every worker and as many more wait for one.
func (b *bench) priority() {
	ctx, cancel := context.WithCancel(context.Background())
	var searches []*sched.Future[none]
	for range 2 * b.workers {
		searches = append(searches, sched.Go(ctx, b.pool, sched.Normal, "search", func(ctx context.Context) (none, error) {
			for sched.Yield(ctx) == nil {
				spin(100 * time.Microsecond)
			}
			return none{}, nil
		}))
	}
	waits := make([]float64, 2000)
	for i := range waits {
		time.Sleep(time.Millisecond)
		submitted := time.Now()
		wait, err := sched.Go(ctx, b.pool, sched.High, "page", func(context.Context) (time.Duration, error) {
			return time.Since(submitted), nil
		}).Await(ctx)
		must(err)
		waits[i] = float64(wait)
	}
	cancel()
	for _, search := range searches {
		_, err := search.Join(ctx)
		must(err)
	}
	p99 := quantile(waits, 0.99)
	b.row("High task on a busy pool (µs)", "median", "99th percentile")
	b.row("wait to start", figures(1000, quantile(waits, 0.5), p99))
	b.judge("Priority: 1 ms over the 99th percentile wait", float64(time.Millisecond)/p99, 1)
}
