package sched

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Run is one execution of a [Flow].
type Run struct {
	selection
	graph    *taskGraph
	pool     *Pool
	priority Priority
	ctx      context.Context // ends when the run does
	stop     context.CancelFunc

	input  any     // a *In
	values []any   // by task; readable once it has succeeded
	state  []int32 // by task, atomic: the dependencies left, then succeeded
	lanes  atomic.Pointer[lane]

	maxCrew int32
	crew    atomic.Int32 // workers that are serving the run or queued to
	watched atomic.Bool  // whether watchers is in use

	_    cacheLinePad // what follows is written often, and the above read for each task
	left atomic.Int32 // tasks not yet ended; workers subtract theirs when they run dry

	mu       sync.Mutex
	failures []*TaskError // by task: its own, or that of a task it depends on
	watchers map[int32]chan struct{}
}

const (
	succeeded = -1
	noTask    = -1
)

func (g *taskGraph) start(ctx context.Context, pool *Pool, priority Priority, input any, targets []AnyTask) *Run {
	cycle := g.seal()
	r := &Run{selection: g.selectFor(targets), graph: g, pool: pool, priority: priority, input: input}
	r.ctx, r.stop = context.WithCancel(ctx)
	r.state = slices.Clone(r.waits)
	r.left.Store(r.size)
	if cycle != nil || r.size == 0 {
		r.stop()
		return r
	}
	if g.hasValues {
		r.values = make([]any, g.size)
	}
	r.maxCrew = int32(min(pool.limit[priority], int(r.size)))
	r.lanes.Store(newLane(r.roots))
	r.recruit()
	return r
}

// recruit asks the pool for one more worker, unless the run has all it can use.
func (r *Run) recruit() {
	for crew := r.crew.Load(); crew < r.maxCrew; crew = r.crew.Load() {
		if r.crew.CompareAndSwap(crew, crew+1) {
			w := &worker{Context: r.ctx, pool: r.pool, priority: r.priority, run: r}
			w.start(false, func() { r.serve(w) })
			return
		}
	}
}

// leave takes a worker off the crew. Whoever queued a task just before saw
// the crew as full, so the leaver finds the replacement.
func (r *Run) leave() {
	r.crew.Add(-1)
	r.recruitIfReady()
}

func (r *Run) recruitIfReady() {
	for l := r.lanes.Load(); l != nil; l = l.next {
		if l.isStocked() && r.ctx.Err() == nil {
			r.recruit()
			return
		}
	}
}

// serve runs tasks until none is ready. A panic ends it too, and a fresh worker takes over.
func (r *Run) serve(w *worker) {
	var (
		own     = r.claimLane()
		running = int32(noTask)
		ended   int32

		// Atomic operations would have the loop load these anew for each task.
		pool, graph, waits, state = r.pool, r.graph, r.waits, r.state
	)
	defer func() {
		if running != noTask {
			r.fail(running, newPanicError(recover()))
		}
		r.retire(ended)
		own.claimed.Store(false)
		r.leave()
	}()
	for task := int32(noTask); ; {
		if pool.hasQueue() && w.isDue() {
			if task != noTask { // let the rest of the crew have it meanwhile
				own.publish(append(own.reserve(1), task))
				task = noTask
			}
			w.giveWay(r.ctx)
		}
		if task == noTask {
			task = own.pop()
		}
		if task == noTask {
			r.retire(ended)
			ended = 0
			if task = r.seek(own); task == noTask {
				return
			}
		}
		if r.crew.Load() < r.maxCrew && own.isStocked() {
			r.recruit()
		}
		if r.ctx.Err() != nil {
			return
		}

		dependents := graph.dependents.of(task)
		running = task
		err := graph.node(task).body.call(w, r, task)
		running = noTask
		if err != nil {
			r.fail(task, err)
			task = noTask
			continue
		}
		atomic.StoreInt32(&state[task], succeeded)
		ended++
		if r.watched.Load() {
			r.mu.Lock()
			r.notify(task)
			r.mu.Unlock()
		}

		// The first dependent to become ready runs here next, without being queued.
		task = noTask
		var ready []int32
		if len(dependents) > 1 {
			ready = own.reserve(len(dependents) - 1)
		}
		for _, next := range dependents {
			if waits[next] == 1 || atomic.AddInt32(&state[next], -1) == 0 {
				if task == noTask {
					task = next
				} else {
					ready = append(ready, next)
				}
			}
		}
		own.publish(ready)
	}
}

// patience is how often an idle worker looks for a task before it leaves:
// for about as long as waking a thread would take.
const patience = 200

// seek steals a task from another lane.
func (r *Run) seek(own *lane) int32 {
	for range patience {
		for victim := r.lanes.Load(); victim != nil; victim = victim.next {
			if task := own.steal(victim); task != noTask {
				r.recruitIfReady()
				return task
			}
		}
		if r.ctx.Err() != nil || r.pool.hasQueue() {
			break
		}
		runtime.Gosched()
	}
	return noTask
}

func (r *Run) retire(tasks int32) {
	if tasks > 0 && r.left.Add(-tasks) == 0 {
		r.stop()
	}
}

// fail ends a task and all that depend on it, whose counts now never reach zero.
func (r *Run) fail(task int32, err error) {
	if _, panicked := err.(*PanicError); !panicked && r.ctx.Err() != nil { //nolint:errorlint // only the task's own panic
		return // it gave up, so it is unfinished like the rest
	}
	failure := &TaskError{r.graph.node(task).name, err}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failures == nil {
		r.failures = make([]*TaskError, r.graph.size)
	}
	r.failures[task] = failure
	failed := []int32{task}
	for i := 0; i < len(failed); i++ {
		r.notify(failed[i])
		for _, next := range r.graph.dependents.of(failed[i]) {
			if r.failures[next] == nil && r.waits[next] != notNeeded {
				r.failures[next] = failure
				failed = append(failed, next)
			}
		}
	}
	r.retire(int32(len(failed)))
}

// notify wakes those who await a task. It needs r.mu.
func (r *Run) notify(task int32) {
	if watcher, ok := r.watchers[task]; ok {
		close(watcher)
		delete(r.watchers, task)
	}
}
