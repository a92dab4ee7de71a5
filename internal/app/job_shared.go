package app

import (
	"context"
	"errors"
	"fmt"
)

// resumeJob is [startJob] for work that an address stands for: asking again finds the same job, unless that was cancelled.
// The key says all that the result depends on.
func resumeJob[T any](a *App, user *User, name, key string, size func(T) int, work func(ctx context.Context, report func(done, total int)) (T, error)) (*Job[T], error) {
	key = fmt.Sprintf("%d %s %s", user.Owner, name, key)
	id, _ := a.jobIDs.get(key)
	if job, err := findJob[*Job[T]](a, user, id); err == nil && !job.cancelled() {
		return job, nil
	}
	job, err := startJob(a, user, name, size, work)
	if err == nil {
		a.jobIDs.put(key, job.ID, smallJob+len(key))
	}
	return job, err
}

func (j *Job[T]) cancelled() bool {
	select {
	case <-j.done:
		_, err := j.future.Await(context.Background())
		return errors.Is(err, context.Canceled)
	default:
		return false
	}
}
