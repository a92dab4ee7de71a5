package app

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"termwise/internal/sched"
	"termwise/internal/store"
)

const (
	jobsPerCore = 32
	jobLifetime = 24 * time.Hour
	// smallJob is what any job is taken to hold in memory, in bytes.
	smallJob = 64 << 10
	largeJob = 1 << 20
)

// Job is work that outlives the request that began it. It and its result are kept in memory only.
// A visitor's job is open to whoever has its id, which cannot be guessed.
type Job[T any] struct {
	ID string
	*jobState
	future *sched.Future[T]
}

type jobState struct {
	Started  time.Time
	owner    store.OwnerID
	cancel   context.CancelFunc
	progress atomic.Pointer[Progress]
	done     chan struct{}
	// unwatched is set for a job that all visitors share, which none of them may cancel. It does so once nobody asks.
	unwatched atomic.Pointer[time.Timer]
}

type anyJob interface{ state() *jobState }

func (j *jobState) state() *jobState { return j }

// Progress says how far a job is. Total is 0 where that cannot be told.
type Progress struct{ Done, Total int }

// Progress is the job's latest report.
func (j *jobState) Progress() Progress { return *j.progress.Load() }

func (j *jobState) report(done, total int) { j.progress.Store(&Progress{done, total}) }

// Wait reports whether the job ends within the time given.
func (j *jobState) Wait(ctx context.Context, patience time.Duration) bool {
	select {
	case <-j.done:
		return true
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return false
}

// Result waits for the job to end.
func (j *Job[T]) Result(ctx context.Context) (T, error) {
	value, err := j.future.Await(ctx)
	if errors.Is(err, context.Canceled) {
		err = &Error{Conflict, "This was cancelled, and nothing was stored."}
	}
	return value, err
}

// startJob runs work behind page work. Size, which may be nil, estimates the bytes that its result holds.
func startJob[T any](a *App, user *User, name string, size func(T) int, work func(ctx context.Context, report func(done, total int)) (T, error)) (*Job[T], error) {
	if err := a.pace(user); err != nil {
		return nil, err
	}
	slot := a.admission.jobs.shareFor(user)
	if err := slot.take(1); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(a.lifetime)
	job := &Job[T]{ID: store.NewID(), jobState: &jobState{Started: a.now(), owner: user.Owner, cancel: cancel, done: make(chan struct{})}}
	job.report(0, 0)
	job.future = sched.Go(ctx, a.pool, sched.Normal, name, func(ctx context.Context) (T, error) { return work(ctx, job.report) })
	a.jobs.put(job.ID, job, smallJob)
	a.running.Go(func() {
		if value, err := job.future.Join(a.lifetime); err == nil && size != nil {
			a.keepJob(job.ID, job, smallJob+size(value))
		}
		cancel()
		slot.release()
		close(job.done)
	})
	return job, nil
}

func (a *App) keepJob(id string, job anyJob, size int) {
	if size < largeJob {
		a.jobs.put(id, job, size)
		return
	}
	a.largeJobs.put(id, job, size)
	a.jobs.remove(id)
}

func findJob[J anyJob](a *App, user *User, id string) (J, error) {
	found, small := a.jobs.get(id)
	if !small {
		found, _ = a.largeJobs.get(id)
	}
	if job, ok := found.(J); ok {
		if state := job.state(); (state.owner == 0 || a.owns(user, state.owner)) && a.now().Sub(state.Started) < jobLifetime {
			return job, nil
		}
	}
	return *new(J), &Error{NotFound, "This preview has expired. Previews are not stored, so start it again; whatever you saved is still there."}
}

// CancelJob stops a job. A search then answers with its best plan so far. One that visitors share goes on for the others.
func (a *App) CancelJob(user *User, id string) error {
	job, err := findJob[anyJob](a, user, id)
	if err == nil && job.state().unwatched.Load() == nil {
		job.state().cancel()
	}
	return err
}

// runJob is a job for a caller who waits, and who cancels it by leaving.
func runJob[T any](ctx context.Context, a *App, user *User, name string, work func(context.Context) (T, error)) (T, error) {
	job, err := startJob(a, user, name, nil, func(ctx context.Context, _ func(int, int)) (T, error) { return work(ctx) })
	return collect(ctx, a, job, err)
}

// collect waits for a job that has just been started, and then forgets it.
func collect[T any](ctx context.Context, a *App, job *Job[T], refusal error) (T, error) {
	if refusal != nil {
		return *new(T), refusal
	}
	defer context.AfterFunc(ctx, job.cancel)()
	<-job.done
	a.jobs.remove(job.ID)
	a.largeJobs.remove(job.ID)
	return job.future.Join(ctx)
}
