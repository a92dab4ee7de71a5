package batch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// ErrUnclaimed means that a run's patience ran out before a worker came.
var ErrUnclaimed = errors.New("no worker takes tasks of the kind")

// lookAfter is how long a run goes with no result before it asks why.
const lookAfter = 2 * time.Second

// watch is what a run has seen since its last result.
type watch struct {
	looked    time.Time
	unclaimed time.Time // since when no worker has been there
}

// investigate finds out why no result has come. Lost tasks are sent again, and unclaimed ones reported.
func (r *Run) investigate(ctx context.Context) error {
	if err := r.flushAll(ctx); err != nil {
		return err
	}
	var queued bool
	var unclaimed string
	err := r.queue.persist(ctx, func(ctx context.Context) (err error) {
		if err = r.restore(ctx); err == nil {
			queued, unclaimed, err = r.survey(ctx)
		}
		return err
	})
	r.watch.looked = time.Now()
	switch {
	case err != nil:
		return err
	case !queued:
		return r.resend(ctx)
	case unclaimed == "":
		r.watch.unclaimed = time.Time{}
	case r.watch.unclaimed.IsZero():
		r.watch.unclaimed = time.Now()
		r.queue.notice(fmt.Sprintf("No worker takes tasks of the kind %q. They wait in the queue for one.", unclaimed))
	case r.Patience > 0 && time.Since(r.watch.unclaimed) >= r.Patience:
		return fmt.Errorf("%w %q", ErrUnclaimed, unclaimed)
	}
	return nil
}

// survey reports whether the queue holds any task of the run, and names a kind of them that no worker asks for.
func (r *Run) survey(ctx context.Context) (queued bool, unclaimed string, err error) {
	info, err := r.tasks.Info(ctx, jetstream.WithSubjectFilter(r.everyRoute()))
	if err != nil {
		return false, "", err
	}
	for subject := range info.State.Subjects {
		kind, asking := routeOf(subject).kind, 0
		// However busy a worker is with one lane, it is asking at the other.
		for _, lane := range []lane{usualLane, suspectLane} {
			consumer, err := r.tasks.Consumer(ctx, route{kind: kind, lane: lane}.consumer())
			if err == nil {
				asking += consumer.CachedInfo().NumWaiting
			} else if !errors.Is(err, jetstream.ErrConsumerNotFound) {
				return false, "", err
			}
		}
		if asking == 0 {
			unclaimed = kind
		}
	}
	return len(info.State.Subjects) > 0, unclaimed, nil
}

// resend follows a look at the queue that found no task. A worker stores a result before it lets go of
// the task, so whatever has no result by now is lost.
func (r *Run) resend(ctx context.Context) error {
	if found, err := r.readNext(ctx); err != nil || found {
		return err
	}
	for _, task := range r.pending {
		r.unsent[task.kind] = append(r.unsent[task.kind], task.command)
	}
	return r.flushAll(ctx)
}
