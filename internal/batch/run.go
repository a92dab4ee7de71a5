package batch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/nats-io/nats.go/jetstream"
)

// A run has as many tasks out as its workers finished in the last windowSpan, within these bounds.
// That keeps any number of workers busy, and lets another run's tasks in within seconds.
const (
	windowSpan  = 2 * time.Second
	leastWindow = 256
	mostWindow  = 1 << 16
)

const (
	shortestPoll = time.Millisecond
	longestPoll  = 50 * time.Millisecond
	parcelsKept  = 256
)

// A Run is a set of tasks and their results. It is for one goroutine.
type Run struct {
	// Patience, where above zero, is how long the run waits for a worker before it fails with [ErrUnclaimed].
	Patience time.Duration

	queue          *Queue
	name           string
	tasks, results jetstream.Stream
	shared         map[Hash][]byte

	pending map[Hash]*pendingTask
	unsent  map[string][]item // by kind
	sent    int
	out     int // callbacks not yet made
	// answering is set while a callback runs, which must not wait for other results.
	answering bool

	// stored gives the message that holds each result. It is all that grows with the run.
	stored map[Hash]uint64
	recent *simplelru.LRU[uint64, []item]
	next   uint64 // the first message not yet read

	began, spanBegan time.Time
	window, inSpan   int
	watch            watch
}

type pendingTask struct {
	kind    string
	command item
	waiting []func(answer item) error
}

// Start begins a run, or takes up the results of an unfinished one of the same name.
func (q *Queue) Start(ctx context.Context, name Hash) (*Run, error) {
	now := time.Now()
	r := &Run{
		queue: q, name: name.String(), began: now, spanBegan: now, window: leastWindow, next: 1, watch: watch{looked: now},
		shared: map[Hash][]byte{}, pending: map[Hash]*pendingTask{}, unsent: map[string][]item{}, stored: map[Hash]uint64{},
	}
	r.recent, _ = simplelru.NewLRU[uint64, []item](parcelsKept, nil) // the only error is for a size below one
	q.sweep(ctx)
	if err := q.persist(ctx, r.openStreams); err != nil {
		return nil, err
	}
	// What is still wanted will be submitted again.
	if err := q.persist(ctx, r.withdraw); err != nil {
		return nil, err
	}
	for {
		if found, err := r.readNext(ctx); err != nil || !found {
			return r, err
		}
	}
}

func (r *Run) openStreams(ctx context.Context) error {
	tasks, err := r.queue.tasks(ctx)
	if err != nil {
		return err
	}
	results, err := r.queue.results(ctx, r.name)
	if err != nil {
		return err
	}
	r.tasks, r.results = tasks, results
	// A server that has lost its files numbers messages afresh.
	if next := results.CachedInfo().State.LastSeq + 1; next < r.next {
		r.next = 1
		r.recent.Purge()
	}
	return nil
}

func (r *Run) everyRoute() string { return route{"*", "*", r.name}.subject() }

func (r *Run) withdraw(ctx context.Context) error {
	return r.tasks.Purge(ctx, jetstream.WithPurgeSubject(r.everyRoute()))
}

func (r *Run) submit(ctx context.Context, kind string, command item, done func(answer item) error) error {
	if task, ok := r.pending[command.ID]; ok {
		task.waiting = append(task.waiting, done)
	} else if answer, ok, err := r.recall(ctx, command.ID); err != nil {
		return err
	} else if ok {
		return done(answer)
	} else if reason := r.queue.tooLarge("command", command); reason != "" {
		return done(failed(command.ID, reason))
	} else {
		r.pending[command.ID] = &pendingTask{kind, command, []func(item) error{done}}
		r.unsent[kind] = append(r.unsent[kind], command)
	}
	r.out++
	// The first parcels are small, so that even a few tasks spread over the workers.
	if len(r.unsent[kind]) >= min(1+r.sent/mostInParcel, mostInParcel) {
		if err := r.flush(ctx, kind); err != nil {
			return err
		}
	}
	if r.answering || r.out < r.window {
		return nil
	}
	return r.collect(ctx, func() bool { return r.out <= r.window-mostInParcel })
}

func (r *Run) flush(ctx context.Context, kind string) error {
	commands := r.unsent[kind]
	delete(r.unsent, kind)
	r.sent += len(commands)
	for parcel := range slices.Chunk(commands, mostInParcel) {
		err := r.persist(ctx, func(ctx context.Context) error {
			return r.queue.send(ctx, route{kind, usualLane, r.name}.subject(), parcel)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// persist is [Queue.persist], with whatever the server has lost put back between tries.
func (r *Run) persist(ctx context.Context, request func(context.Context) error) error {
	again := false
	return r.queue.persist(ctx, func(ctx context.Context) error {
		if again {
			if err := r.restore(ctx); err != nil {
				return err
			}
		}
		again = true
		return request(ctx)
	})
}

func (r *Run) restore(ctx context.Context) error {
	if err := r.openStreams(ctx); err != nil {
		return err
	}
	return r.storeBlobs(ctx)
}

// Wait returns once every task has had its callback.
func (r *Run) Wait(ctx context.Context) error {
	return r.collect(ctx, func() bool { return r.out == 0 })
}

// collect hands out results until there are enough. It asks for each message by its number: that keeps
// no state in the server, so there is none to lose.
func (r *Run) collect(ctx context.Context, enough func() bool) error {
	for !enough() {
		found, err := r.readNext(ctx)
		if err == nil && !found {
			err = r.idle(ctx)
		}
		if err != nil {
			return err
		}
		if time.Since(r.spanBegan) >= windowSpan {
			r.window, r.inSpan, r.spanBegan = min(max(r.inSpan, leastWindow), mostWindow), 0, time.Now()
		}
	}
	return nil
}

func (r *Run) idle(ctx context.Context) error {
	if time.Since(r.watch.looked) >= lookAfter {
		return r.investigate(ctx)
	}
	// A parcel that is not full waits only while the workers have other things to do.
	unsent := 0
	for _, commands := range r.unsent {
		unsent += len(commands)
	}
	if len(r.pending)-unsent < leastWindow/2 {
		if err := r.flushAll(ctx); err != nil {
			return err
		}
	}
	pause(ctx, min(max(time.Since(r.began)/20, shortestPoll), longestPoll))
	return ctx.Err()
}

func (r *Run) flushAll(ctx context.Context) error {
	for kind := range r.unsent {
		if err := r.flush(ctx, kind); err != nil {
			return err
		}
	}
	return nil
}

// read fetches the first parcel of results from a number on. Its own number is 0 where there is none.
func (r *Run) read(ctx context.Context, from uint64) (number uint64, answers []item, err error) {
	err = r.persist(ctx, func(ctx context.Context) error {
		message, err := r.results.GetMsg(ctx, from, jetstream.WithGetMsgSubject(resultSubject(r.name)))
		if err == nil {
			number = message.Sequence
			answers, _ = readParcel(message.Data) // the tasks of an unreadable one are sent again
			r.recent.Add(number, answers)
		} else if !errors.Is(err, jetstream.ErrMsgNotFound) {
			return err
		}
		return nil
	})
	return number, answers, err
}

func (r *Run) readNext(ctx context.Context) (found bool, err error) {
	number, answers, err := r.read(ctx, r.next)
	if number == 0 {
		return false, err
	}
	r.next, r.watch = number+1, watch{looked: time.Now()}
	r.answering = true
	defer func() { r.answering = false }()
	for _, answer := range answers {
		task, wanted := r.pending[answer.ID]
		// What an earlier start set aside gets another chance.
		if wanted || answer.Failure == "" {
			r.stored[answer.ID] = number
		}
		if !wanted {
			continue
		}
		delete(r.pending, answer.ID)
		r.out -= len(task.waiting)
		r.inSpan += len(task.waiting)
		for _, done := range task.waiting {
			if err := done(answer); err != nil {
				return true, err
			}
		}
	}
	return true, nil
}

// recall finds a result that came earlier, if the queue still has it.
func (r *Run) recall(ctx context.Context, id Hash) (answer item, found bool, err error) {
	number, ok := r.stored[id]
	if !ok {
		return item{}, false, nil
	}
	answers, ok := r.recent.Get(number)
	if !ok {
		_, answers, err = r.read(ctx, number)
	}
	if at := slices.IndexFunc(answers, func(answer item) bool { return answer.ID == id }); at >= 0 {
		return answers[at], true, nil
	}
	return item{}, false, err
}

// Suspend takes the run's tasks out of the queue, and keeps its results for the next [Queue.Start].
// It works after the context has ended, and gives up soon where the queue does not answer.
func (r *Run) Suspend(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.queue.lease/4)
	defer cancel()
	return r.withdraw(ctx)
}

// Forget removes all that the queue holds of a run, whether or not it has finished.
func (q *Queue) Forget(ctx context.Context, name Hash) error {
	r := &Run{queue: q, name: name.String()}
	return q.persist(ctx, func(ctx context.Context) (err error) {
		if err := q.js.DeleteStream(ctx, resultsPrefix+r.name); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
		if r.tasks, err = q.tasks(ctx); err != nil {
			return err
		}
		return r.withdraw(ctx)
	})
}
