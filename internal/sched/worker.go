package sched

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// A worker is one goroutine's claim on a pool, and the context of the tasks
// that the goroutine runs. A task may pass its context on to other goroutines,
// so the methods allow calls from any of them, even after the task has ended.
type worker struct {
	context.Context
	pool     *Pool
	priority Priority
	run      *Run // the run that it serves, if any

	grantedAt atomic.Int64 // when it last left the queue, on the pool's clock

	// Only for its own goroutine: see isDue.
	stride, skips int

	// Guarded by pool.mu.
	seated bool    // counted as running
	ticket *ticket // its one place in the queue, if any
	round  int     // in which it was seated: see overruns
	pauses int     // reasons not to be seated; the goroutine's end is one
}

type workerKey struct{}

func (w *worker) Value(key any) any {
	if key == (workerKey{}) {
		return w
	}
	return w.Context.Value(key)
}

func workerOf(ctx context.Context) *worker {
	w, _ := ctx.Value(workerKey{}).(*worker)
	return w
}

// Yield lets waiting High work have the calling task's worker, and waiting work
// of the task's own priority once the task has had it for 2 ms. It returns
// ctx.Err(). Long tasks should call it about every 100 µs: it costs far less
// than a microsecond when nothing waits, and outside a task only checks ctx.
func Yield(ctx context.Context) error {
	if w := workerOf(ctx); w != nil && w.pool.demand.Load() != 0 && ctx.Err() == nil {
		if !w.giveWay(ctx) && w.pool.demand.Load()&coresFull != 0 {
			// Timers and new requests need a thread before they can ask for a worker.
			runtime.Gosched()
		}
	}
	return ctx.Err()
}

// Block calls wait, which waits for something such as input, and meanwhile
// lets other tasks have the calling task's worker. Outside a task it just calls wait.
func Block(ctx context.Context, wait func()) {
	block(ctx, func(*worker) bool {
		wait()
		return false
	})
}

// block is Block for a wait that reports whether whoever ended it has already
// unpaused the worker. The worker is nil outside a task.
func block(ctx context.Context, wait func(*worker) bool) {
	w, unpaused := workerOf(ctx), false
	if w != nil {
		w.pause()
		defer func() {
			if !unpaused {
				w.unpause()
			}
			w.awaitSeat(ctx)
		}()
		if w.run != nil {
			w.run.leave()
			defer w.run.crew.Add(1)
		}
	}
	unpaused = wait(w)
}

// start calls body on a new goroutine once w is seated, or its context ends.
func (w *worker) start(underway bool, body func()) {
	var unwatch func() bool
	t := &ticket{worker: w, underway: underway, launch: func() {
		if unwatch != nil {
			unwatch()
		}
		go func() {
			defer w.pause()
			body()
		}()
	}}
	p := w.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.enqueue(t)
	if p.dispatch(); w.ticket == t {
		unwatch = context.AfterFunc(w.Context, func() { p.force(t) })
	}
}

func (w *worker) pause() {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	w.pauses++
	w.unseat()
	w.pool.dispatch()
}

// unpause undoes a pause, and reports whether w is then in the queue.
func (w *worker) unpause() (queued bool) {
	p := w.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.pauses--; w.pauses == 0 && w.ticket == nil {
		if p.hasRoom(w.priority) { // then nothing is queued ahead
			w.seat()
		} else {
			p.enqueue(&ticket{worker: w, underway: true, granted: make(chan struct{})})
		}
		p.dispatch()
	}
	return w.ticket != nil
}

// awaitSeat waits until w leaves the queue, which it does at once when ctx ends.
func (w *worker) awaitSeat(ctx context.Context) {
	w.pool.mu.Lock()
	t := w.ticket
	w.pool.mu.Unlock()
	if t != nil {
		select {
		case <-t.granted:
		case <-ctx.Done():
			w.pool.force(t)
		}
	}
}

// isDue reports whether w should try to give way between two tasks, given that
// work is queued. Reading the clock costs more than a small task, so the longer
// a turn has lasted, in tasks, the less often its end is checked.
func (w *worker) isDue() bool {
	if w.skips--; w.skips > 0 && !w.isOutranked() {
		return false
	}
	w.stride = min(2*w.stride+1, 32)
	if w.isTurnOver() {
		w.stride = 0
	}
	w.skips = w.stride
	return w.stride == 0 || w.isOutranked()
}

func (w *worker) isOutranked() bool {
	return w.priority == Normal && w.pool.demand.Load()&highWaits != 0
}

func (w *worker) isTurnOver() bool {
	return w.pool.demand.Load()&(normalWaits<<w.priority) != 0 && w.pool.now()-time.Duration(w.grantedAt.Load()) >= turn
}

// giveWay queues w behind any work that should run first, and reports whether there was some.
func (w *worker) giveWay(ctx context.Context) bool {
	p := w.pool
	turnOver := w.isTurnOver()
	if !turnOver && !w.isOutranked() {
		return false
	}
	p.mu.Lock()
	if w.seated {
		w.unseat()
		p.enqueue(&ticket{worker: w, underway: !turnOver, granted: make(chan struct{})})
		p.dispatch()
	}
	p.mu.Unlock()
	w.awaitSeat(ctx)
	return true
}

func (w *worker) seat() {
	if !w.seated {
		w.seated = true
		w.pool.running[w.priority]++
		if w.priority == Normal {
			w.pool.overruns.seat(w)
		}
	}
}

func (w *worker) unseat() {
	if w.seated {
		w.seated = false
		w.pool.running[w.priority]--
		if w.priority == Normal {
			w.pool.overruns.unseat(w)
		}
	}
}
