package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"time"

	"termwise/internal/sched"
)

func (b *bench) runPipeline(items, slots int, work time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	read, written := 0, 0
	must(sched.Pipeline[int, int]{
		Slots: slots,
		Read: func(context.Context) (int, error) {
			if read == items {
				return 0, io.EOF
			}
			read++
			return read - 1, nil
		},
		Work: func(_ context.Context, item int) (int, error) {
			if work > 0 {
				spin(work)
			}
			return item + 1, nil
		},
		Write: func(_ context.Context, item int) error {
			if written++; item != written {
				return fmt.Errorf("item %d came in place %d", item, written)
			}
			return nil
		},
	}.Run(ctx, b.pool))
	if written != items {
		must(fmt.Errorf("%d of %d items were written", written, items))
	}
}

func (b *bench) pipeline() {
	b.row("Pipeline (ns per item)", "sched", "Taskflow")
	for _, work := range []time.Duration{0, 20 * time.Microsecond} {
		// Level allows for noise where the work, not the scheduler, takes the time.
		items, level := 1_000_000, 1.0
		if work > 0 {
			items, level = 5_000, 0.95
		}
		for _, slots := range []int{8, 64} {
			ns := race(5, 1, timed(func() { b.runPipeline(items, slots, work) }), b.taskflowPeer("pipeline", nil, items, slots, int(work)))
			name := fmt.Sprintf("%d slots, %v of work", slots, work)
			b.row(name, figures(float64(items), ns...))
			b.judge("Pipeline, "+name+": over Taskflow", ns[1]/ns[0], level)
		}
	}

	allocated := func(items int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		b.runPipeline(items, 64, 0)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	short, long := allocated(100_000), allocated(10_000_000)
	b.row("KB allocated for 100,000 items", figures(1000, short))
	b.row("KB allocated for 10,000,000 items", figures(1000, long))
	b.judge("Pipeline: 64 KB over the memory for 10,000,000 items", 64_000/long, 1)
}
