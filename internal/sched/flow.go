package sched

import (
	"context"
	"fmt"
	"slices"
	"unsafe"
)

// A Flow is a graph of tasks that share an input of type In. Build it on one
// goroutine with [Add]; from its first use on it cannot change, and serves any
// number of runs at once. The zero value is an empty flow.
type Flow[In any] struct{ graph taskGraph }

// A Task is a step of a flow, with a result of type T.
type Task[T any] struct{ node *taskNode }

// AnyTask is a [Task] of any result type.
type AnyTask interface{ taskNode() *taskNode }

func (t Task[T]) taskNode() *taskNode { return t.node }

// Deps gives a running task the results of its dependencies, through [Task.From].
type Deps struct {
	run  *Run
	task int32
}

// Add adds a task that starts as soon as all of deps have succeeded.
func Add[In, T any](f *Flow[In], name string, task func(ctx context.Context, in In, deps Deps) (T, error), deps ...AnyTask) Task[T] {
	g := &f.graph
	node := g.add(name, typedBody[In, T](task), deps)
	g.hasValues = g.hasValues || isValue[T]()
	return Task[T]{node}
}

// Order makes after depend on before, whichever was added first.
func (f *Flow[In]) Order(before, after AnyTask) {
	g := &f.graph
	g.mustBeOpen()
	g.orders = append(g.orders, arc{g.idOf(before), g.idOf(after)})
}

// Check returns a [*CycleError] if tasks wait for each other.
// Every run of such a flow fails with that error, before any task starts.
func (f *Flow[In]) Check() error { return f.graph.seal() }

// Run runs the targets and what they depend on, each task once; with no
// targets it runs every task. It returns when all have ended or, at once, when ctx does.
func (f *Flow[In]) Run(ctx context.Context, pool *Pool, priority Priority, in In, targets ...AnyTask) *Results {
	return f.Start(ctx, pool, priority, in, targets...).Wait(ctx)
}

// Start is like [Flow.Run], but does not wait.
func (f *Flow[In]) Start(ctx context.Context, pool *Pool, priority Priority, in In, targets ...AnyTask) *Run {
	return f.graph.start(ctx, pool.orCurrent(ctx), priority, &in, targets)
}

// From returns the result of t to a task that depends directly on it.
// In any other task it panics.
func (t Task[T]) From(deps Deps) T {
	g := deps.run.graph
	if _, declared := slices.BinarySearch(g.dependents.of(g.idOf(t)), deps.task); !declared {
		panic(fmt.Sprintf("sched: %q reads %q without depending on it", g.node(deps.task).name, t.node.name))
	}
	return t.valueIn(deps.run)
}

func (t Task[T]) valueIn(r *Run) (value T) {
	if isValue[T]() {
		value, _ = r.values[t.node.id].(T) // not ok for a nil interface
	}
	return value
}

// isValue is false for types such as struct{}, which need no storage.
func isValue[T any]() bool {
	var value T
	return unsafe.Sizeof(value) > 0
}

// A body is a task's function without its types.
type body interface {
	call(ctx context.Context, r *Run, task int32) error
}

type typedBody[In, T any] func(context.Context, In, Deps) (T, error)

func (b typedBody[In, T]) call(ctx context.Context, r *Run, task int32) error {
	value, err := b(ctx, *r.input.(*In), Deps{r, task})
	if isValue[T]() {
		r.values[task] = value
	}
	return err
}
