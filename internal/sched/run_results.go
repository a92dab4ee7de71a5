package sched

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
)

// Results is what a run had achieved when it ended. It does not change afterwards.
type Results struct {
	run      *Run
	state    []int32
	failures []*TaskError
	complete bool
	cutOff   error // why tasks are unfinished
}

// Wait returns the results when all tasks have ended or, at once, when the
// context of the run or ctx does. Either cancels the tasks that are left; it
// does not wait for those still running to notice.
func (r *Run) Wait(ctx context.Context) *Results {
	r.waitFor(ctx, nil)
	results := &Results{run: r, state: r.state, complete: r.left.Load() == 0, cutOff: cmp.Or(r.ctx.Err(), ctx.Err())}
	r.stop()
	r.mu.Lock()
	defer r.mu.Unlock()
	results.failures = slices.Clone(r.failures)
	if !results.complete {
		results.state = make([]int32, len(r.state))
		// Dependents are read first where ids allow, so none seems to finish before its dependency.
		for id := range slices.Backward(results.state) {
			results.state[id] = atomic.LoadInt32(&r.state[id])
		}
	}
	return results
}

func (r *Run) waitFor(ctx context.Context, event <-chan struct{}) {
	Block(ctx, func() {
		select {
		case <-event:
		case <-r.ctx.Done():
		case <-ctx.Done():
		}
	})
}

// Await waits for the result of t in a run, or until ctx ends, which does not
// stop the run. Its errors are those of [Task.Result].
func (t Task[T]) Await(ctx context.Context, r *Run) (T, error) {
	id := r.graph.idOf(t)
	r.watched.Store(true)
	r.mu.Lock()
	if r.isPending(id, r.state, r.failures) {
		if r.watchers == nil {
			r.watchers = map[int32]chan struct{}{}
		}
		if r.watchers[id] == nil {
			r.watchers[id] = make(chan struct{})
		}
		ended := r.watchers[id]
		r.mu.Unlock()
		r.waitFor(ctx, ended)
		r.mu.Lock()
	}
	defer r.mu.Unlock()
	return t.outcome(r, r.state, r.failures, cmp.Or(ctx.Err(), r.ctx.Err()))
}

// Result returns the result of t. An error is a [*CycleError], or a [*TaskError]
// that names the task that failed: t, or one it depends on. If t is unfinished,
// it names t and wraps the context's error.
func (t Task[T]) Result(results *Results) (T, error) {
	return t.outcome(results.run, results.state, results.failures, results.cutOff)
}

func (t Task[T]) outcome(r *Run, state []int32, failures []*TaskError, cutOff error) (T, error) {
	var zero T
	switch id := r.graph.idOf(t); {
	case r.graph.cycle != nil:
		return zero, r.graph.cycle
	case atomic.LoadInt32(&state[id]) == succeeded:
		return t.valueIn(r), nil
	case failures != nil && failures[id] != nil:
		return zero, failures[id]
	case r.waits[id] == notNeeded:
		return zero, &TaskError{t.node.name, ErrNotNeeded}
	default:
		return zero, &TaskError{t.node.name, cutOff}
	}
}

func (r *Run) isPending(id int32, state []int32, failures []*TaskError) bool {
	return r.waits[id] != notNeeded && atomic.LoadInt32(&state[id]) != succeeded && (failures == nil || failures[id] == nil)
}

// Unfinished names the tasks that the end of the context cut off, in the order they were added.
func (results *Results) Unfinished() []string {
	if results.complete {
		return nil
	}
	var names []string
	for id := range results.run.graph.size {
		if results.run.isPending(id, results.state, results.failures) {
			names = append(names, results.run.graph.node(id).name)
		}
	}
	return names
}

// Err joins the errors of the tasks that failed, or returns the flow's
// [*CycleError]. Tasks that are merely [Results.Unfinished] are no error.
func (results *Results) Err() error {
	if cycle := results.run.graph.cycle; cycle != nil {
		return cycle
	}
	var errs []error
	seen := map[*TaskError]bool{nil: true}
	for _, failure := range results.failures {
		if !seen[failure] {
			seen[failure] = true
			errs = append(errs, failure)
		}
	}
	return errors.Join(errs...)
}
