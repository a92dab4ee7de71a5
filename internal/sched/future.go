package sched

import (
	"context"
	"sync/atomic"
)

// A Future is the result of a task started by [Go] or [Spawn].
// Its errors are [*TaskError]s that name the task.
type Future[T any] struct {
	name  string
	done  chan struct{}
	value T
	err   error
	// waiter is queued again before the task gives up its worker, so that it can be the one to get it.
	waiter atomic.Pointer[worker]
}

// Go starts a task on a pool. If ctx ends before the task's turn comes, it is never called.
func Go[T any](ctx context.Context, pool *Pool, priority Priority, name string, task func(context.Context) (T, error)) *Future[T] {
	f := &Future[T]{name: name, done: make(chan struct{})}
	w := &worker{Context: ctx, pool: pool.orCurrent(ctx), priority: priority}
	w.start(workerOf(ctx) != nil, func() {
		returned := false
		defer func() {
			if !returned {
				f.err = newPanicError(recover())
			}
			if f.err != nil {
				f.err = &TaskError{name, f.err}
			}
			if waiter := f.waiter.Swap(nil); waiter != nil {
				waiter.unpause()
			}
			close(f.done)
		}()
		if f.err = ctx.Err(); f.err == nil {
			f.value, f.err = task(w)
		}
		returned = true
	})
	return f
}

// Spawn starts a Normal task on the pool of the calling task, whatever the
// caller's own priority. Outside a task it starts at once.
func Spawn[T any](ctx context.Context, name string, task func(context.Context) (T, error)) *Future[T] {
	return Go(ctx, nil, Normal, name, task)
}

// Await waits for the task's result, or until ctx ends, which does not stop the task.
// A task that waits passes its own context, or one derived from it.
func (f *Future[T]) Await(ctx context.Context) (T, error) {
	f.wait(ctx, ctx.Done())
	if !isClosed(f.done) {
		var zero T
		return zero, &TaskError{f.name, ctx.Err()}
	}
	return f.value, f.err
}

// Join is like [Future.Await], but waits for the task even after ctx ends.
// It suits a task that answers a deadline with its best result so far.
func (f *Future[T]) Join(ctx context.Context) (T, error) {
	f.wait(ctx, nil)
	return f.value, f.err
}

func (f *Future[T]) wait(ctx context.Context, giveUp <-chan struct{}) {
	if isClosed(f.done) {
		return
	}
	block(ctx, func(w *worker) (unpaused bool) {
		registered := w != nil && f.waiter.CompareAndSwap(nil, w)
		select {
		case <-f.done:
		case <-giveUp:
		}
		if !registered || f.waiter.CompareAndSwap(w, nil) {
			return false
		}
		<-f.done // the task took the waiter, so it is ending
		return true
	})
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
