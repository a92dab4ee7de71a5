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
	context.Context //nolint:containedctx // it is a context
	pool            *Pool
	priority        Priority
	run             *Run // the run that it serves, if any

	grantedAt atomic.Int64 // when it last left the queue, on the pool's clock

	// Guarded by pool.mu.
	seated bool // counted as running
	pauses int  // reasons not to be seated; the goroutine's end is one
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
// ctx.Err(). Long tasks should call it about every 100 µs; it takes a few
// nanoseconds when nothing waits, and outside a task only checks ctx.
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
	if w := workerOf(ctx); w != nil {
		w.pause()
		defer w.resume(ctx)
		if w.run != nil {
			w.run.leave()
			defer w.run.crew.Add(1)
		}
	}
	wait()
}

// start calls body on a new goroutine once w is seated.
func (w *worker) start(underway bool, body func()) {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	w.pool.request(w.Context, &ticket{worker: w, underway: underway, proceed: func() {
		go func() {
			defer w.pause()
			body()
		}()
	}})
}

func (w *worker) pause() {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	w.pauses++
	w.unseat()
	w.pool.dispatch()
}

func (w *worker) resume(ctx context.Context) {
	p := w.pool
	p.mu.Lock()
	switch w.pauses--; {
	case w.pauses > 0:
	case p.hasRoom(w.priority): // then nothing is queued ahead
		w.seat()
		p.dispatch()
	default:
		w.queueAndUnlock(ctx, true)
		return
	}
	p.mu.Unlock()
}

// giveWay queues w behind any work that should run first, and reports whether there was some.
func (w *worker) giveWay(ctx context.Context) bool {
	p := w.pool
	demand := p.demand.Load()
	outranked := w.priority == Normal && demand&highWaits != 0
	turnOver := demand&(normalWaits<<w.priority) != 0 && p.now()-time.Duration(w.grantedAt.Load()) >= turn
	if !outranked && !turnOver {
		return false
	}
	p.mu.Lock()
	if !w.seated {
		p.mu.Unlock()
		return false
	}
	w.unseat()
	w.queueAndUnlock(ctx, !turnOver)
	return true
}

func (w *worker) queueAndUnlock(ctx context.Context, underway bool) {
	granted := make(chan struct{})
	w.pool.request(ctx, &ticket{worker: w, underway: underway, proceed: func() { close(granted) }})
	w.pool.mu.Unlock()
	<-granted
}

func (w *worker) seat() {
	if !w.seated {
		w.seated = true
		w.pool.running[w.priority]++
	}
}

func (w *worker) unseat() {
	if w.seated {
		w.seated = false
		w.pool.running[w.priority]--
	}
}
