package batch_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
	"termwise/internal/batch/batchtest"
	"termwise/internal/sched"
)

// Nothing runs twice within the long lease, however slow the machine. The short one is for tests that
// wait for a lease to end, which therefore count no executions.
const longLease, shortLease = time.Minute, 2 * time.Second

// probe lets a test see and steer what its commands do on the workers.
type probe struct {
	executed, decoded atomic.Int64
	// before, which may be nil, is called as each command starts.
	before func(ctx context.Context, n int) error
}

var probes sync.Map // by the name of the test

func newProbe(t *testing.T, before func(ctx context.Context, n int) error) *probe {
	p := &probe{before: before}
	probes.Store(t.Name(), p)
	return p
}

// square adds the length of some shared data to the square of a number.
type square struct {
	Test    string
	Shared  batch.Hash
	N       int
	Padding string
}

func (square) Kind() string { return "square" }

func (s square) Execute(ctx context.Context, blobs *batch.Blobs) (int, error) {
	found, _ := probes.Load(s.Test)
	p := found.(*probe)
	if p.executed.Add(1); p.before != nil {
		if err := p.before(ctx, s.N); err != nil {
			return 0, err
		}
	}
	length, err := batch.Load(ctx, blobs, s.Shared, func(data []byte) (int, error) {
		p.decoded.Add(1)
		return len(data), nil
	})
	return s.N*s.N + length, err
}

// repeat is a second kind, with a result of any size.
type repeat struct{ Times int }

func (repeat) Kind() string { return "repeat" }

func (r repeat) Execute(context.Context, *batch.Blobs) (string, error) {
	return strings.Repeat("x", r.Times), nil
}

// shared is larger than a message may be.
var shared = make([]byte, 1<<20+1)

func open(t *testing.T, options batch.Options) *batch.Queue {
	t.Helper()
	options.Lease = cmp.Or(options.Lease, longLease)
	if options.URL == "" && options.Dir == "" {
		options.Dir = batchtest.Dir(t)
	}
	q, err := batch.Open(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, q.Close()) })
	return q
}

// serve starts a worker for squares, or for the kinds given.
func serve(t *testing.T, q *batch.Queue, handlers ...batch.Handler) (stop func()) {
	if len(handlers) == 0 {
		handlers = append(handlers, batch.Handle[square]())
	}
	ctx, cancel := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	worker.Go(func() { _ = batch.Worker{Handlers: handlers, Threads: 2}.Serve(ctx, q) })
	stop = func() {
		cancel()
		worker.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func nameOf(name string) batch.Hash { return batch.HashOf([]byte(name)) }

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// squares runs a task for each number, checks each result, and gives the reasons for those that have none.
// After, which may be nil, is told how many are done.
func squares(ctx context.Context, t *testing.T, q *batch.Queue, name string, numbers []int, after func(done int)) (map[int]string, error) {
	run, err := q.Start(ctx, nameOf(name))
	if err != nil {
		return nil, err
	}
	hash, err := run.Share(ctx, shared)
	setAside, calls, done := map[int]string{}, make([]int, len(numbers)), 0
	for i := 0; i < len(numbers) && err == nil; i++ {
		n := numbers[i]
		err = submit(ctx, run, square{Test: t.Name(), Shared: hash, N: n}, func(result int, aside *batch.SetAside) error {
			if calls[i]++; aside != nil {
				setAside[n] = aside.Reason
			} else {
				assert.Equal(t, n*n+len(shared), result)
			}
			if done++; after != nil {
				after(done)
			}
			return ctx.Err()
		})
	}
	if err == nil {
		err = run.Wait(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, run.Suspend(ctx))
	}
	assert.Equal(t, slices.Repeat([]int{1}, len(numbers)), calls, "each task is counted once")
	return setAside, q.Forget(ctx, nameOf(name))
}

func submit[R any](ctx context.Context, run *batch.Run, command batch.Command[R], done func(R, *batch.SetAside) error) error {
	task, err := batch.NewTask(command)
	if err != nil {
		return err
	}
	return task.Submit(ctx, run, done)
}

func mustSquare(t *testing.T, q *batch.Queue, numbers []int, after func(done int)) {
	t.Helper()
	setAside, err := squares(t.Context(), t, q, "run", numbers, after)
	require.NoError(t, err)
	assert.Empty(t, setAside)
}

func TestEqualTasksRunOnceAndSharedDataIsDecodedOnce(t *testing.T) {
	t.Parallel()
	p := newProbe(t, nil)
	q := open(t, batch.Options{})
	serve(t, q)
	// The repeats come while the first is out, while its result is at hand, and after that has left memory.
	mustSquare(t, q, slices.Concat([]int{1, 1, 1}, upTo(5000), []int{4000, 1, 2, 3}), nil)
	assert.EqualValues(t, 5000, p.executed.Load())
	assert.EqualValues(t, 1, p.decoded.Load())
}

func TestAStoppedRunGoesOnFromItsResults(t *testing.T) {
	t.Parallel()
	p, dir := newProbe(t, nil), batchtest.Dir(t)
	first, err := batch.Open(t.Context(), batch.Options{Dir: dir, Lease: longLease})
	require.NoError(t, err)
	_, err = batch.Open(t.Context(), batch.Options{Dir: dir})
	assert.ErrorIs(t, err, batch.ErrDirInUse)

	stop := serve(t, first)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = squares(ctx, t, first, "run", upTo(1000), func(done int) {
		if done == 600 {
			cancel()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	stop()
	require.NoError(t, first.Close())

	p.executed.Store(0)
	second := open(t, batch.Options{Dir: dir})
	serve(t, second)
	mustSquare(t, second, upTo(1000), nil)
	assert.LessOrEqual(t, p.executed.Load(), int64(400))
}

func TestAFailingTaskIsSetAsideAndTheOthersAreNot(t *testing.T) {
	t.Parallel()
	var failedOnce atomic.Bool
	newProbe(t, func(_ context.Context, n int) error {
		switch {
		case n == 200:
			return errors.New("out of cheese")
		case n == 201:
			panic("no such square")
		case n == 202 && !failedOnce.Swap(true):
			return errors.New("just this once")
		}
		return nil
	})
	q := open(t, batch.Options{})
	serve(t, q)
	setAside, err := squares(t.Context(), t, q, "run", append(upTo(300), 200), nil)
	require.NoError(t, err)
	assert.Len(t, setAside, 2)
	assert.Contains(t, setAside[200], "out of cheese")
	assert.Contains(t, setAside[201], "no such square")
}

func TestAnUnknownKindWaitsForAWorkerThatKnowsIt(t *testing.T) {
	t.Parallel()
	var q *batch.Queue
	var noticed atomic.Pointer[string]
	q = open(t, batch.Options{Notice: func(notice string) {
		if noticed.CompareAndSwap(nil, &notice) {
			serve(t, q, batch.Handle[repeat]())
		}
	}})
	serve(t, q)
	run, err := q.Start(t.Context(), nameOf("run"))
	require.NoError(t, err)
	var got string
	require.NoError(t, submit(t.Context(), run, repeat{3}, func(result string, _ *batch.SetAside) error {
		got = result
		return nil
	}))
	require.NoError(t, run.Wait(t.Context()))
	assert.Equal(t, "xxx", got)
	assert.Contains(t, *noticed.Load(), `No worker takes tasks of the kind "repeat"`)
}

func TestARunGivesUpWhenNoWorkerComes(t *testing.T) {
	t.Parallel()
	run, err := open(t, batch.Options{}).Start(t.Context(), nameOf("run"))
	require.NoError(t, err)
	run.Patience = time.Millisecond
	require.NoError(t, submit(t.Context(), run, repeat{3}, func(string, *batch.SetAside) error { return nil }))
	assert.ErrorIs(t, run.Wait(t.Context()), batch.ErrUnclaimed)
}

func TestWhatIsTooLargeFailsAlone(t *testing.T) {
	t.Parallel()
	q := open(t, batch.Options{})
	serve(t, q, batch.Handle[repeat]())
	run, err := q.Start(t.Context(), nameOf("run"))
	require.NoError(t, err)
	var reasons []string
	note := func(aside *batch.SetAside) {
		if aside != nil {
			reasons = append(reasons, aside.Reason)
		}
	}
	require.NoError(t, submit(t.Context(), run, square{Padding: strings.Repeat("x", 2<<20)}, func(_ int, aside *batch.SetAside) error { note(aside); return nil }))
	// The last ones share a parcel, and their results do not fit in one message.
	for _, times := range append(upTo(100), 600_001, 600_002, 600_003, 2<<20) {
		require.NoError(t, submit(t.Context(), run, repeat{times}, func(_ string, aside *batch.SetAside) error { note(aside); return nil }))
	}
	require.NoError(t, run.Wait(t.Context()))
	require.Len(t, reasons, 2)
	assert.Contains(t, reasons[0], "its command takes")
	assert.Contains(t, reasons[1], "its result takes")
}

func TestALongTaskRenewsItsLease(t *testing.T) {
	t.Parallel()
	url := batchtest.NewServer(t).URL()
	conn, err := nats.Connect(url, nats.Timeout(time.Minute))
	require.NoError(t, err)
	defer conn.Close()
	acknowledgements, err := conn.SubscribeSync("$JS.ACK.>")
	require.NoError(t, err)
	require.NoError(t, conn.FlushTimeout(time.Minute))
	renewed := sync.OnceFunc(func() {
		for range 2 {
			message, err := acknowledgements.NextMsg(time.Minute)
			if assert.NoError(t, err) {
				assert.Equal(t, "+WPI", string(message.Data), "work in progress")
			}
		}
	})
	newProbe(t, func(ctx context.Context, _ int) error {
		sched.Block(ctx, renewed)
		return nil
	})
	serve(t, open(t, batch.Options{URL: url, Lease: shortLease}))
	mustSquare(t, open(t, batch.Options{URL: url}), upTo(1), nil)
}

func TestSharedDataFitsAServersSmallMessages(t *testing.T) {
	t.Parallel()
	newProbe(t, nil)
	q := open(t, batch.Options{URL: batchtest.NewServer(t, func(o *server.Options) { o.MaxPayload = 16 << 10 }).URL()})
	serve(t, q)
	mustSquare(t, q, upTo(3), nil)
}
