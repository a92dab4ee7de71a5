package sched

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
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
	node := g.add(name, typedBody[In, T](task))
	g.hasValues = g.hasValues || isValue[T]()
	if len(g.arcs)+len(deps) > cap(g.arcs) { // append's gentler growth would copy four times as much
		g.arcs = slices.Grow(g.arcs, len(g.arcs)+len(deps))
	}
	for _, dep := range deps {
		g.arcs = append(g.arcs, arc{g.idOf(dep), node.id})
	}
	return Task[T]{node}
}

// Order makes after depend on before, whichever was added first.
func (f *Flow[In]) Order(before, after AnyTask) {
	g := &f.graph
	g.mustBeOpen()
	g.arcs = append(g.arcs, arc{g.idOf(before), g.idOf(after)})
	g.reordered = true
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

type taskNode struct {
	body body
	name string
	id   int32
}

// pageSize is how many nodes are allocated together. Pages never move, so a Task can point into one.
const pageSize = 64

// A taskGraph is a flow without its types.
type taskGraph struct {
	pages     []*[pageSize]taskNode
	size      int32
	arcs      []arc
	reordered bool // Order was used, so ids may not follow the edges
	hasValues bool

	sealing      sync.Once
	sealed       bool
	cycle        error
	dependents   adjacency // each list ascending
	dependencies func() adjacency
	everything   selection
}

// A selection is the part of a graph that one run executes.
type selection struct {
	waits []int32 // by task: its number of dependencies, or notNeeded
	roots []int32
	size  int32
}

// notNeeded is a count that no task's dependencies can bring to zero.
const notNeeded = math.MaxInt32

func (g *taskGraph) node(id int32) *taskNode {
	return &g.pages[uint32(id)/pageSize][uint32(id)%pageSize]
}

func (g *taskGraph) add(name string, b body) *taskNode {
	g.mustBeOpen()
	if g.size%pageSize == 0 {
		g.pages = append(g.pages, new([pageSize]taskNode))
	}
	node := g.node(g.size)
	node.body, node.name, node.id = b, name, g.size
	g.size++
	return node
}

func (g *taskGraph) mustBeOpen() {
	if g.sealed {
		panic("sched: a flow cannot change after its first use")
	}
}

func (g *taskGraph) idOf(task AnyTask) int32 {
	node := task.taskNode()
	if node == nil || node.id >= g.size || g.node(node.id) != node {
		panic("sched: the task is not of this flow")
	}
	return node.id
}

func (g *taskGraph) seal() error {
	g.sealing.Do(func() {
		g.sealed = true
		g.dependents = newAdjacency(int(g.size), g.arcs)
		g.dependencies = sync.OnceValue(g.dependents.reversed)
		if g.reordered {
			g.dependents = g.dependencies().reversed() // sorts each list
			g.cycle = g.findCycle()
		}
		waits := make([]int32, g.size)
		for _, a := range g.arcs {
			waits[a.to]++
		}
		g.everything, g.arcs = newSelection(waits), nil
	})
	return g.cycle
}

func (g *taskGraph) findCycle() error {
	graph := NewGraph(int(g.size))
	for _, a := range g.arcs {
		graph.AddEdge(int(a.from), int(a.to))
	}
	cycles := graph.Layers().Cycles
	if len(cycles) == 0 {
		return nil
	}
	err := new(CycleError)
	for _, id := range cycles[0].Loop {
		err.Loop = append(err.Loop, g.node(int32(id)).name)
	}
	return err
}

func (g *taskGraph) selectFor(targets []AnyTask) selection {
	if len(targets) == 0 {
		return g.everything
	}
	ids := make([]int32, len(targets))
	for i, target := range targets {
		ids[i] = g.idOf(target)
	}
	needed := g.dependencies().reached(ids)
	for _, id := range ids {
		needed[id] = true
	}
	waits := slices.Clone(g.everything.waits)
	for id := range waits {
		if !needed[id] {
			waits[id] = notNeeded
		}
	}
	return newSelection(waits)
}

func newSelection(waits []int32) selection {
	s := selection{waits: waits}
	for id, count := range waits {
		if count == 0 {
			s.roots = append(s.roots, int32(id))
		}
		if count != notNeeded {
			s.size++
		}
	}
	return s
}
