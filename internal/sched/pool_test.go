package sched

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type none = struct{}

var errBroken = errors.New("broken")

// inBubble runs test on a fake clock. It fails if a goroutine is left behind
// or a worker is not returned.
func inBubble(t *testing.T, limits Limits, test func(t *testing.T, pool *Pool)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(limits)
		test(t, pool)
		time.Sleep(24 * time.Hour) // for tasks that ignore their context
		pool.mu.Lock()
		defer pool.mu.Unlock()
		assert.Zero(t, pool.running)
		assert.Zero(t, pool.demand.Load())
	})
}

func atEachSize(t *testing.T, test func(t *testing.T, pool *Pool)) {
	t.Helper()
	for _, workers := range []int{1, 2, 8} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) { inBubble(t, Limits{Workers: workers}, test) })
	}
}

func launch(ctx context.Context, pool *Pool, priority Priority, task func(context.Context)) *Future[none] {
	return Go(ctx, pool, priority, "task", func(ctx context.Context) (none, error) {
		task(ctx)
		return none{}, nil
	})
}

func joinAll(t *testing.T, futures ...*Future[none]) {
	t.Helper()
	for _, f := range futures {
		_, err := f.Join(t.Context())
		require.NoError(t, err)
	}
}

// busy holds a worker for d, and yields every 100 µs.
func busy(d time.Duration) func(context.Context) {
	return func(ctx context.Context) {
		for ; d > 0 && Yield(ctx) == nil; d -= 100 * time.Microsecond {
			time.Sleep(100 * time.Microsecond)
		}
	}
}

// A gauge records the most things that were under way at once.
type gauge struct {
	mu        sync.Mutex
	now, peak int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.peak = max(g.peak, g.now)
}

func TestHighGoesFirstAndItsChildrenDoNot(t *testing.T) {
	inBubble(t, Limits{Workers: 1}, func(t *testing.T, pool *Pool) {
		var order []string
		note := func(name string) func(context.Context) {
			return func(context.Context) { order = append(order, name) }
		}
		launch(t.Context(), pool, Normal, func(context.Context) { time.Sleep(time.Second) })
		normal := launch(t.Context(), pool, Normal, note("normal"))
		parent := launch(t.Context(), pool, High, func(ctx context.Context) {
			Spawn(ctx, "child", func(ctx context.Context) (none, error) { note("child")(ctx); return none{}, nil })
			launch(ctx, nil, High, note("high child"))
		})
		high := launch(t.Context(), pool, High, note("high"))
		joinAll(t, normal, parent, high)
		synctest.Wait()
		require.Len(t, order, 4)
		assert.ElementsMatch(t, []string{"high", "high child"}, order[:2])
	})
}

func TestLimits(t *testing.T) {
	inBubble(t, Limits{Workers: 3, Normal: 2}, func(t *testing.T, pool *Pool) {
		var all, normal gauge
		var futures []*Future[none]
		for i := range 20 {
			priority := Priority(i / 10)
			futures = append(futures, launch(t.Context(), pool, priority, func(context.Context) {
				all.add(1)
				defer all.add(-1)
				if priority == Normal {
					normal.add(1)
					defer normal.add(-1)
				}
				time.Sleep(time.Second)
			}))
		}
		joinAll(t, futures...)
		assert.Equal(t, 3, all.peak)
		assert.Equal(t, 2, normal.peak)
	})
}

func TestYieldLetsHighWorkIn(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		for range 2 * pool.limit[High] {
			launch(t.Context(), pool, Normal, busy(20*time.Millisecond))
		}
		for range 10 {
			time.Sleep(1030 * time.Microsecond)
			asked := time.Now()
			joinAll(t, launch(t.Context(), pool, High, func(context.Context) {}))
			assert.LessOrEqual(t, time.Since(asked), 100*time.Microsecond)
		}
	})
}

func TestYieldSharesAWorkerAmongEquals(t *testing.T) {
	inBubble(t, Limits{Workers: 1}, func(t *testing.T, pool *Pool) {
		start := time.Now()
		long := launch(t.Context(), pool, Normal, busy(100*time.Millisecond))
		joinAll(t, launch(t.Context(), pool, Normal, busy(5*time.Millisecond)))
		assert.Less(t, time.Since(start), 15*time.Millisecond)
		joinAll(t, long)
	})
}

func TestEndlessSpawningStarvesNobody(t *testing.T) {
	inBubble(t, Limits{Workers: 1}, func(t *testing.T, pool *Pool) {
		var stop atomic.Bool
		spawner := launch(t.Context(), pool, Normal, func(ctx context.Context) {
			for !stop.Load() {
				_, err := launch(ctx, nil, Normal, func(context.Context) { time.Sleep(time.Millisecond) }).Await(ctx)
				assert.NoError(t, err)
			}
		})
		start := time.Now()
		joinAll(t, launch(t.Context(), pool, Normal, func(context.Context) { stop.Store(true) }), spawner)
		assert.Less(t, time.Since(start), 3*turn)
	})
}

func TestNestedAwaitsNeitherDeadlockNorPileUp(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		var open gauge
		var leaves func(depth int) func(context.Context) (int, error)
		leaves = func(depth int) func(context.Context) (int, error) {
			return func(ctx context.Context) (int, error) {
				open.add(1)
				defer open.add(-1)
				if depth == 0 {
					return 1, nil
				}
				left, right := Spawn(ctx, "left", leaves(depth-1)), Spawn(ctx, "right", leaves(depth-1))
				a, errA := left.Await(ctx)
				b, errB := right.Await(ctx)
				return a + b, errors.Join(errA, errB)
			}
		}
		got, err := Go(t.Context(), pool, High, "root", leaves(12)).Await(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 4096, got)
		assert.Less(t, open.peak, 500)
	})
}

func TestAwaitGivesUpButJoinWaits(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		joinAll(t, launch(t.Context(), pool, High, func(ctx context.Context) {
			start := time.Now()
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			search := Spawn(ctx, "search", func(context.Context) (string, error) {
				time.Sleep(time.Minute)
				return "best so far", nil
			})
			_, err := search.Await(ctx)
			assert.EqualError(t, err, "search: context deadline exceeded")
			assert.Equal(t, time.Second, time.Since(start))
			got, err := search.Join(ctx)
			assert.NoError(t, err)
			assert.Equal(t, "best so far", got)
		}))
	})
}

func TestACancelledTaskLeavesTheQueueUncalled(t *testing.T) {
	inBubble(t, Limits{Workers: 1}, func(t *testing.T, pool *Pool) {
		start := time.Now()
		launch(t.Context(), pool, Normal, func(context.Context) { time.Sleep(time.Hour) })
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := launch(ctx, pool, High, func(context.Context) { t.Error("called") }).Join(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestAPanicOrExitFailsOnlyItsTask(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		_, err := launch(t.Context(), pool, Normal, func(context.Context) { panic("oops") }).Await(t.Context())
		require.EqualError(t, err, "task: panic: oops")
		panicked, _ := errors.AsType[*PanicError](err)
		assert.Contains(t, string(panicked.Stack), "pool_test.go")

		_, err = launch(t.Context(), pool, Normal, func(context.Context) { runtime.Goexit() }).Await(t.Context())
		assert.EqualError(t, err, "task: exited without returning")
	})
}

func TestAContextMayOutliveItsTaskAndBeShared(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		var strays sync.WaitGroup
		for range 10 {
			launch(t.Context(), pool, Normal, func(ctx context.Context) {
				for range 3 {
					strays.Go(func() {
						busy(5 * time.Millisecond)(ctx)
						Block(ctx, func() { time.Sleep(time.Millisecond) })
						_, err := launch(ctx, nil, High, busy(time.Millisecond)).Await(ctx)
						assert.NoError(t, err)
					})
				}
				busy(4 * time.Millisecond)(ctx)
			})
		}
		time.Sleep(time.Minute)
		strays.Wait()
	})
}

func TestOutsideAPool(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	require.NoError(t, Yield(ctx))
	got, err := Spawn(ctx, "answer", func(ctx context.Context) (int, error) { return 42, Yield(ctx) }).Await(ctx)
	require.NoError(t, err)
	assert.Equal(t, 42, got)
	cancel()
	assert.ErrorIs(t, Yield(ctx), context.Canceled)
}

func TestASpareWorkerPassesATaskThatDoesNotYield(t *testing.T) {
	inBubble(t, Limits{Workers: 2, Normal: 1, Spare: 1}, func(t *testing.T, pool *Pool) {
		ctx, began := t.Context(), time.Now()
		startOf := func(priority Priority) time.Duration {
			start, err := Go(ctx, pool, priority, "short", func(context.Context) (time.Duration, error) { return time.Since(began), nil }).Join(ctx)
			require.NoError(t, err)
			return start
		}
		stubborn := func(context.Context) { time.Sleep(time.Second) }
		launch(ctx, pool, Normal, stubborn)
		assert.Equal(t, overrun, startOf(Normal))
		assert.Equal(t, overrun, startOf(Normal), "the next does not wait")

		launch(ctx, pool, Normal, stubborn)
		assert.Equal(t, overrun, startOf(High))
		assert.Equal(t, time.Second, startOf(Normal).Truncate(time.Second/10), "there is only one spare")
	})
}

func TestATaskThatYieldsAgainComesBackWithinTheLimit(t *testing.T) {
	inBubble(t, Limits{Workers: 2, Normal: 1, Spare: 1}, func(t *testing.T, pool *Pool) {
		for _, stubborn := range []time.Duration{3 * overrun, 0} {
			launch(t.Context(), pool, Normal, func(ctx context.Context) {
				time.Sleep(stubborn)
				for range 1000 {
					assert.NoError(t, Yield(ctx))
					time.Sleep(turn)
				}
			})
		}
		for _, want := range []int{2, 1} {
			time.Sleep(2*overrun + turn/2)
			pool.mu.Lock()
			assert.Equal(t, want, pool.running[Normal])
			pool.mu.Unlock()
		}
	})
}
