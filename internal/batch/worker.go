package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"termwise/internal/sched"
)

const (
	// usualTries is how many workers may lose a parcel before its tasks are suspects.
	usualTries = 2
	// suspectTries is how often a suspect runs before it is set aside.
	suspectTries = 3
	suspectPause = time.Second
	// mostHands bounds the requests for work that may wait on one lane, over all workers.
	mostHands = 1 << 16
)

// A Worker runs commands of the kinds that it has handlers for, and leaves the others in the queue.
type Worker struct {
	Handlers []Handler
	// Threads is how many commands run at once. It defaults to GOMAXPROCS.
	Threads int
	// Pool runs the commands, as Normal tasks. It defaults to one of the worker's own.
	Pool *sched.Pool
}

// Serve works until the context ends, and then hands back the tasks that it holds.
// It outlasts any outage, and fails only where the queue refuses it.
func (w Worker) Serve(ctx context.Context, q *Queue) error {
	threads := cmp.Or(w.Threads, runtime.GOMAXPROCS(0))
	pool := cmp.Or(w.Pool, sched.NewPool(sched.Limits{Workers: threads}))
	seats, blobs := make(chan struct{}, threads), newBlobs(q)
	hands, ctx := errgroup.WithContext(ctx)
	for _, handler := range w.Handlers {
		// One hand more than there are seats has the next parcel ready.
		for lane, count := range map[lane]int{usualLane: threads + 1, suspectLane: 1} {
			for range count {
				h := &hand{q, handler, route{handler.kind, lane, "*"}, pool, seats, blobs}
				hands.Go(func() error { return h.serve(ctx) })
			}
		}
	}
	return hands.Wait()
}

// A hand takes parcels from one lane, one after another.
type hand struct {
	queue   *Queue
	handler Handler
	route   route
	pool    *sched.Pool
	seats   chan struct{}
	blobs   *Blobs
}

func (h *hand) serve(ctx context.Context) error {
	for ctx.Err() == nil {
		var consumer jetstream.Consumer
		err := h.queue.persist(ctx, func(ctx context.Context) (err error) {
			consumer, err = h.join(ctx)
			return err
		})
		for err == nil && ctx.Err() == nil {
			err = h.takeNext(ctx, consumer)
		}
		if _, final := errors.AsType[finalError](err); final {
			return err
		}
		pause(ctx, retryPause)
	}
	return nil
}

func (h *hand) join(ctx context.Context) (jetstream.Consumer, error) {
	tasks, err := h.queue.tasks(ctx)
	if err != nil {
		return nil, err
	}
	consumer, err := tasks.Consumer(ctx, h.route.consumer())
	if !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return consumer, err
	}
	return tasks.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: h.route.consumer(), FilterSubject: h.route.subject(), AckWait: h.queue.lease, MaxAckPending: -1, MaxWaiting: mostHands,
	})
}

func (h *hand) takeNext(ctx context.Context, consumer jetstream.Consumer) error {
	// A request for work dies with its server, so each is short.
	waiting, cancel := context.WithTimeout(ctx, h.queue.lease/2)
	defer cancel()
	parcel, err := consumer.Next(jetstream.FetchContext(waiting))
	if errors.Is(err, nats.ErrTimeout) {
		return nil
	} else if err != nil {
		return err
	}
	defer keep(parcel, consumer.CachedInfo().Config.AckWait)()
	if err := h.settle(ctx, parcel); err != nil {
		return errors.Join(err, parcel.Nak())
	}
	return nil
}

// keep renews the lease on a parcel until it is released.
func keep(parcel jetstream.Msg, lease time.Duration) (release func()) {
	released := make(chan struct{})
	go func() {
		for {
			select {
			case <-released:
				return
			case <-time.After(lease / 4):
				_ = parcel.InProgress() // at worst, another worker does the same work
			}
		}
	}()
	return func() { close(released) }
}

// settle acknowledges a parcel only once each of its tasks has a stored result or a new place in the queue.
func (h *hand) settle(ctx context.Context, parcel jetstream.Msg) error {
	tasks, unread := readParcel(parcel.Data())
	about, err := parcel.Metadata()
	if cmp.Or(unread, err) != nil {
		return parcel.Term()
	}
	var results, suspects []item
	switch tries := about.NumDelivered; {
	case h.route.lane == usualLane && tries > usualTries:
		suspects = tasks
	case tries > suspectTries:
		for _, task := range tasks {
			results = append(results, failed(task.ID, fmt.Sprintf("%d tries each ended with the loss of the worker", suspectTries)))
		}
	default:
		answers, err := h.execute(ctx, tasks)
		if err != nil {
			return err
		}
		for i, answer := range answers {
			switch {
			case answer.Failure == "" || tries == suspectTries:
				results = append(results, answer)
			case h.route.lane == usualLane:
				suspects = append(suspects, tasks[i])
			default:
				return parcel.NakWithDelay(suspectPause)
			}
		}
	}
	if err := h.store(ctx, routeOf(parcel.Subject()).run, results, suspects); err != nil {
		return err
	}
	return parcel.Ack()
}

// execute fails only where the context ends.
func (h *hand) execute(ctx context.Context, tasks []item) ([]item, error) {
	select {
	case h.seats <- struct{}{}:
		defer func() { <-h.seats }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	answers := make([]item, 0, len(tasks))
	// The parcel is one task of the pool, which saves a change of thread for each command. A failure ends
	// that task, so another takes up the rest.
	for len(answers) < len(tasks) {
		_, err := sched.Go(ctx, h.pool, sched.Normal, h.handler.kind, func(ctx context.Context) (struct{}, error) {
			for _, task := range tasks[len(answers):] {
				data, err := h.handler.execute(ctx, h.blobs, task.Data)
				if err = cmp.Or(err, sched.Yield(ctx)); err != nil {
					return struct{}{}, err
				}
				answer := item{ID: task.ID, Data: data}
				if reason := h.queue.tooLarge("result", answer); reason != "" {
					return struct{}{}, errors.New(reason)
				}
				answers = append(answers, answer)
			}
			return struct{}{}, nil
		}).Join(ctx)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			answers = append(answers, failed(tasks[len(answers)].ID, err.Error()))
		}
	}
	return answers, nil
}

func (h *hand) store(ctx context.Context, run string, results, suspects []item) error {
	q := h.queue
	return q.persist(ctx, func(ctx context.Context) error {
		err := q.send(ctx, resultSubject(run), results)
		if err != nil || len(suspects) > 0 {
			if _, err := q.js.Stream(ctx, resultsPrefix+run); errors.Is(err, jetstream.ErrStreamNotFound) {
				return nil // the run is over
			}
		}
		for i := 0; err == nil && i < len(suspects); i++ {
			err = q.send(ctx, route{h.route.kind, suspectLane, run}.subject(), suspects[i:i+1])
		}
		return err
	})
}
