package app

import (
	"context"
	"fmt"
	"time"
)

// watchTime is how long the visitors' job goes on after the last of them has asked for it.
const watchTime = 30 * time.Second

// resumeJob is [startJob] for work that an address stands for: asking again finds the same job, unless that failed.
// The key says all that the result depends on. Visitors cannot be told apart, and see only shared catalogs, so they share one job.
func resumeJob[T any](a *App, user *User, name, key string, size func(T) int, work func(ctx context.Context, report func(done, total int)) (T, error)) (*Job[T], error) {
	key = fmt.Sprintf("%d %s %s", user.Owner, name, key)
	id, _ := a.jobIDs.get(key)
	if job, err := findJob[*Job[T]](a, user, id); err == nil && !job.worthRepeating() {
		if unwatched := job.unwatched.Load(); unwatched != nil {
			unwatched.Reset(watchTime)
		}
		return job, nil
	}
	job, err := startJob(a, user, name, size, work)
	if err != nil {
		return nil, err
	}
	if user.Owner == 0 {
		job.unwatched.Store(time.AfterFunc(watchTime, job.cancel))
	}
	a.jobIDs.put(key, job.ID, smallJob+len(key))
	return job, nil
}

// worthRepeating reports whether the job was cancelled, or failed for a cause other than what it was asked.
func (j *Job[T]) worthRepeating() bool {
	select {
	case <-j.done:
		_, err := j.future.Await(context.Background())
		return err != nil && KindOf(err) == Internal
	default:
		return false
	}
}
