package batch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Retention is how long the queue keeps the results of a run that was stopped and not taken up again.
const Retention = 7 * 24 * time.Hour

const (
	taskStream    = "TERMWISE_TASKS"
	resultsPrefix = "TERMWISE_RESULTS_"
	blobBucket    = "TERMWISE_BLOBS"
)

// A lane is a queue for one kind of task.
type lane string

const (
	usualLane lane = "usual"
	// suspectLane holds the tasks that have failed or were there when workers died. They travel singly,
	// and a worker takes one at a time, so that the blame falls on the right one.
	suspectLane lane = "suspect"
)

// route is where a task waits. Any part of it may be "*", to match them all.
type route struct {
	kind string
	lane lane
	run  string
}

const taskSubjects = "termwise.task."

func (r route) subject() string  { return taskSubjects + r.kind + "." + string(r.lane) + "." + r.run }
func (r route) consumer() string { return r.kind + "_" + string(r.lane) }

func routeOf(subject string) route {
	parts := strings.Split(strings.TrimPrefix(subject, taskSubjects), ".")
	return route{parts[0], lane(parts[1]), parts[2]}
}

func resultSubject(run string) string { return "termwise.result." + run }

func (q *Queue) tasks(ctx context.Context) (jetstream.Stream, error) {
	return q.stream(ctx, jetstream.StreamConfig{
		Name: taskStream, Subjects: []string{route{"*", "*", "*"}.subject()}, Retention: jetstream.WorkQueuePolicy, MaxAge: Retention,
	})
}

// results is a stream of the run's own, so that deleting it removes its files and turns late results away.
func (q *Queue) results(ctx context.Context, run string) (jetstream.Stream, error) {
	return q.stream(ctx, jetstream.StreamConfig{Name: resultsPrefix + run, Subjects: []string{resultSubject(run)}, MaxAge: Retention})
}

// stream leaves an existing stream as its operator has set it.
func (q *Queue) stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := q.js.Stream(ctx, config.Name)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	return replicated(func(replicas int) (jetstream.Stream, error) {
		config.Replicas = replicas
		return q.js.CreateStream(ctx, config)
	})
}

func (q *Queue) bucket(ctx context.Context) (jetstream.ObjectStore, error) {
	bucket, err := q.js.ObjectStore(ctx, blobBucket)
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return bucket, err
	}
	return replicated(func(replicas int) (jetstream.ObjectStore, error) {
		return q.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: blobBucket, TTL: 2 * Retention, Replicas: replicas})
	})
}

// tooFewServers are the server's codes for "no suitable peers" and "replicas > 1 not supported in non-clustered mode".
var tooFewServers = []jetstream.ErrorCode{10005, 10074}

// replicated makes something on three servers, or on as many as there are.
func replicated[T any](create func(replicas int) (T, error)) (T, error) {
	for replicas := 3; ; replicas-- {
		made, err := create(replicas)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		if !refused || replicas == 1 || !slices.Contains(tooFewServers, refusal.ErrorCode) {
			return made, err
		}
	}
}

// sweep deletes the streams of abandoned runs, once their results have expired. What it misses, the next one finds.
func (q *Queue) sweep(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, q.lease/10)
	defer cancel()
	for info := range q.js.ListStreams(ctx, jetstream.WithStreamListSubject(resultSubject("*"))).Info() {
		if strings.HasPrefix(info.Config.Name, resultsPrefix) && info.State.Msgs == 0 && time.Since(info.Created) > Retention {
			_ = q.js.DeleteStream(ctx, info.Config.Name)
		}
	}
}
