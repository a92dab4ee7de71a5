package sched

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A script tells the tasks of one run of a random flow what to do, and counts their calls.
type script struct {
	base   int
	acts   []act
	calls  []atomic.Int32
	cancel context.CancelFunc
}

type act int

const (
	actError act = iota
	actPanic
	actExit
	actCancel
	actSpawn
	actSleep
)

type randomFlow struct {
	Flow[*script]
	tasks   []Task[int]
	parents [][]int
}

func newRandomFlow(r *rand.Rand, size int) *randomFlow {
	f := &randomFlow{tasks: make([]Task[int], size), parents: make([][]int, size)}
	for v := range size {
		var deps []AnyTask
		for range min(v, r.IntN(4)) {
			p := r.IntN(v)
			f.parents[v], deps = append(f.parents[v], p), append(deps, f.tasks[p])
		}
		f.tasks[v] = Add(&f.Flow, strconv.Itoa(v), func(ctx context.Context, s *script, deps Deps) (int, error) {
			s.calls[v].Add(1)
			sum := s.base + v
			for _, p := range f.parents[v] {
				sum += f.tasks[p].From(deps)
			}
			switch s.acts[v] {
			case actError:
				return 0, errBroken
			case actPanic:
				panic("oops")
			case actExit:
				runtime.Goexit()
			case actCancel:
				s.cancel()
			case actSpawn:
				return Spawn(ctx, "child", func(context.Context) (int, error) { return sum, nil }).Await(ctx)
			case actSleep:
				time.Sleep(time.Millisecond)
			}
			return sum, nil
		}, deps...)
	}
	return f
}

// runAndCheck runs the flow once at random, and compares each result with that of a plain loop.
func (f *randomFlow) runAndCheck(t *testing.T, pool *Pool, r *rand.Rand) {
	t.Helper()
	size := len(f.tasks)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := &script{base: r.IntN(100), acts: make([]act, size), calls: make([]atomic.Int32, size), cancel: cancel}
	for v := range size {
		s.acts[v] = actSpawn + act(r.IntN(20))
	}
	for range r.IntN(4) {
		s.acts[r.IntN(size)] = act(r.IntN(int(actSpawn)))
	}
	var targets []AnyTask
	needed := make([]bool, size)
	for range r.IntN(4) {
		v := r.IntN(size)
		targets, needed[v] = append(targets, f.tasks[v]), true
	}
	for v := range slices.Backward(needed) {
		needed[v] = needed[v] || len(targets) == 0
		for _, p := range f.parents[v] {
			needed[p] = needed[p] || needed[v]
		}
	}

	results := f.Run(ctx, pool, Priority(r.IntN(2)), s, targets...)
	time.Sleep(time.Minute) // stragglers must change nothing

	want, doomed := make([]int, size), make([]bool, size)
	var unfinished []string
	for v, task := range f.tasks {
		want[v] = s.base + v
		for _, p := range f.parents[v] {
			want[v] += want[p]
			doomed[v] = doomed[v] || doomed[p]
		}
		calls := int(s.calls[v].Load())
		assert.LessOrEqual(t, calls, 1)
		assert.False(t, calls > 0 && (doomed[v] || !needed[v]), "task %d should not have run", v)
		doomed[v] = doomed[v] || s.acts[v] <= actExit

		got, err := task.Result(results)
		switch failure, _ := errors.AsType[*TaskError](err); {
		case !needed[v]:
			assert.ErrorIs(t, err, ErrNotNeeded)
		case errors.Is(err, context.Canceled):
			assert.Error(t, ctx.Err())
			unfinished = append(unfinished, failure.Task)
		case doomed[v]:
			if assert.NotNil(t, failure) {
				culprit, _ := strconv.Atoi(failure.Task)
				assert.LessOrEqual(t, s.acts[culprit], actExit)
				assert.ErrorIs(t, results.Err(), failure)
			}
		default:
			assert.NoError(t, err)
			assert.Equal(t, want[v], got)
		}
	}
	assert.Equal(t, unfinished, results.Unfinished())
}

func TestRandomFlows(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		for seed := range uint64(60) {
			r := rand.New(rand.NewPCG(seed, 3))
			f := newRandomFlow(r, 1+r.IntN(300))
			var runs sync.WaitGroup
			for run := range uint64(4) {
				runs.Go(func() { f.runAndCheck(t, pool, rand.New(rand.NewPCG(seed, run))) })
			}
			runs.Wait()
			require.False(t, t.Failed(), "seed %d", seed)
		}
	})
}

// addSleep adds a task that holds its worker for d, whatever its context says.
func addSleep(f *Flow[none], name string, d time.Duration, deps ...AnyTask) Task[string] {
	return Add(f, name, func(context.Context, none, Deps) (string, error) {
		time.Sleep(d)
		return name, nil
	}, deps...)
}

func TestASlowBranchHoldsUpNeitherAFastOneNorTheDeadline(t *testing.T) {
	inBubble(t, Limits{Workers: 2}, func(t *testing.T, pool *Pool) {
		var f Flow[none]
		root := addSleep(&f, "root", time.Second)
		slow := addSleep(&f, "slow", time.Hour, root)
		fast := root
		for i := range 3 {
			fast = addSleep(&f, fmt.Sprint("fast ", i), time.Second, fast)
		}
		addSleep(&f, "both", 0, slow, fast)

		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		run := f.Start(ctx, pool, High, none{})
		got, err := fast.Await(ctx, run)
		require.NoError(t, err)
		assert.Equal(t, "fast 2", got)
		assert.Equal(t, 4*time.Second, time.Since(start))

		brief, cancelBrief := context.WithTimeout(ctx, time.Second)
		defer cancelBrief()
		_, err = slow.Await(brief, run)
		require.EqualError(t, err, "slow: context deadline exceeded")
		assert.Equal(t, 5*time.Second, time.Since(start))

		results := run.Wait(ctx)
		assert.Equal(t, time.Minute, time.Since(start))
		time.Sleep(2 * time.Hour)
		assert.Equal(t, []string{"slow", "both"}, results.Unfinished())
		require.NoError(t, results.Err())
		_, err = slow.Result(results)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestWaitReportsItsOwnDeadline(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		var f Flow[none]
		slow := addSleep(&f, "slow", time.Hour)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := slow.Result(f.Start(t.Context(), pool, High, none{}).Wait(ctx))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestReadyTasksUseEveryWorker(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		var f Flow[none]
		root := addSleep(&f, "root", time.Second)
		for range 64 {
			addSleep(&f, "leaf", time.Second, root)
		}
		start := time.Now()
		require.NoError(t, f.Run(t.Context(), pool, Normal, none{}).Err())
		assert.Equal(t, time.Duration(1+64/pool.limit[Normal])*time.Second, time.Since(start))
	})
}

func TestABlockedTaskLeavesItsWorkerToTheRun(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		var f Flow[none]
		for range 20 {
			Add(&f, "wait", func(ctx context.Context, _ none, _ Deps) (none, error) {
				Block(ctx, func() { time.Sleep(time.Second) })
				return none{}, nil
			})
		}
		start := time.Now()
		joinAll(t, launch(t.Context(), pool, High, func(ctx context.Context) {
			assert.NoError(t, f.Run(ctx, nil, Normal, none{}).Err())
		}))
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestALongRunGivesWayBetweenTasks(t *testing.T) {
	inBubble(t, Limits{Workers: 1}, func(t *testing.T, pool *Pool) {
		var f Flow[none]
		for range 1000 {
			addSleep(&f, "step", 100*time.Microsecond)
		}
		run := f.Start(t.Context(), pool, Normal, none{})
		for priority, limit := range map[Priority]time.Duration{High: 100 * time.Microsecond, Normal: 2 * turn} {
			time.Sleep(10050 * time.Microsecond)
			asked := time.Now()
			joinAll(t, launch(t.Context(), pool, priority, func(context.Context) {}))
			assert.LessOrEqual(t, time.Since(asked), limit)
		}
		assert.Empty(t, run.Wait(t.Context()).Unfinished())
	})
}

func TestOrder(t *testing.T) {
	var ran []string
	add := func(f *Flow[none], name string, deps ...AnyTask) Task[none] {
		return Add(f, name, func(context.Context, none, Deps) (none, error) {
			ran = append(ran, name)
			return none{}, nil
		}, deps...)
	}
	var looped Flow[none]
	free, a := add(&looped, "free"), add(&looped, "a")
	looped.Order(add(&looped, "b", a), a)
	require.EqualError(t, looped.Check(), "tasks wait for each other: a -> b -> a")
	results := looped.Run(t.Context(), nil, High, none{}, free)
	require.Equal(t, looped.Check(), results.Err())
	_, err := free.Result(results)
	require.Equal(t, looped.Check(), err)
	assert.Empty(t, ran)

	var f Flow[none]
	last := add(&f, "last")
	f.Order(add(&f, "first"), last)
	require.NoError(t, f.Run(t.Context(), nil, High, none{}, last).Err())
	assert.Equal(t, []string{"first", "last"}, ran)
}

func TestAnEmptyFlow(t *testing.T) {
	results := new(Flow[none]).Run(t.Context(), nil, High, none{})
	require.NoError(t, results.Err())
	assert.Empty(t, results.Unfinished())
}

func TestMisuseIsNamed(t *testing.T) {
	var f, other Flow[none]
	a := addSleep(&f, "a", 0)
	Add(&f, "b", func(_ context.Context, _ none, deps Deps) (string, error) { return a.From(deps), nil })
	require.EqualError(t, f.Run(t.Context(), nil, High, none{}).Err(), `b: panic: sched: "b" reads "a" without depending on it`)
	assert.PanicsWithValue(t, "sched: a flow cannot change after its first use", func() { addSleep(&f, "late", 0) })
	assert.PanicsWithValue(t, "sched: the task is not of this flow", func() { addSleep(&other, "c", 0, a) })
}

func TestFlowOfAMillionTasks(t *testing.T) {
	var f Flow[*int]
	count := func(_ context.Context, n *int, _ Deps) (none, error) { *n++; return none{}, nil }
	last := Add(&f, "first", count)
	for range 999_999 {
		last = Add(&f, "next", count, last)
	}
	n := 0
	_, err := last.Result(f.Run(t.Context(), nil, Normal, &n, last))
	require.NoError(t, err)
	assert.Equal(t, 1_000_000, n)
}
