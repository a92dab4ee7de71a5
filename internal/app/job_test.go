package app

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/sched"
	"termwise/internal/store"
)

func TestJobsReportCancelExpireAndAreBounded(t *testing.T) {
	a, err := Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	owner, begun := &User{Person: store.Person{Owner: 7}}, make(chan struct{}, jobsPerPerson)
	untilCancelled := func(ctx context.Context, report func(done, total int)) (string, error) {
		report(1, 4)
		begun <- struct{}{}
		sched.Block(ctx, func() { <-ctx.Done() })
		return "best so far", nil
	}
	job, err := startJob(a, owner, "test", nil, untilCancelled)
	require.NoError(t, err)
	<-begun
	assert.False(t, job.Wait(t.Context(), 0))
	assert.Equal(t, Progress{1, 4}, job.Progress())

	for range jobsPerPerson - 1 {
		_, err = startJob(a, owner, "test", nil, untilCancelled)
		require.NoError(t, err)
	}
	_, err = startJob(a, owner, "test", nil, untilCancelled)
	assert.Equal(t, TooMany, KindOf(err))

	assert.Equal(t, NotFound, KindOf(a.CancelJob(&User{Person: store.Person{Owner: 8}}, job.ID)))
	require.NoError(t, a.CancelJob(owner, job.ID))
	result, err := job.Result(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "best so far", result)

	a.now = func() time.Time { return time.Now().Add(jobLifetime) }
	assert.Equal(t, NotFound, KindOf(a.CancelJob(owner, job.ID)))
	require.NoError(t, a.Close())
	assert.Zero(t, a.JobsUnderWay(), "closing ends every job")
}

func TestAVisitorCannotCancelWhatOthersWaitFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, _ := stillApp(t)
		ask := func(user *User) *Job[bool] {
			job, err := resumeJob(a, user, "test", "key", nil, func(ctx context.Context, _ func(int, int)) (bool, error) {
				sched.Block(ctx, func() { <-ctx.Done() })
				return false, ctx.Err()
			})
			require.NoError(t, err)
			return job
		}
		leaver, stayer, guest := &User{Address: campus}, &User{Address: campus}, person(7, store.Guest, campus)
		shared, own := ask(leaver), ask(guest)
		require.NoError(t, a.CancelJob(leaver, shared.ID))
		require.NoError(t, a.CancelJob(guest, own.ID))
		assert.True(t, own.Wait(t.Context(), time.Second))
		for range 5 {
			assert.False(t, ask(stayer).Wait(t.Context(), watchTime/2))
		}
		assert.Same(t, shared, ask(stayer))
		assert.True(t, shared.Wait(t.Context(), 2*watchTime), "it stops once nobody asks")
		assert.NotSame(t, shared, ask(stayer))
	})
}

func TestCacheDropsTheLeastRecentlyUsedBySize(t *testing.T) {
	c := newCache[string, int](10)
	c.put("a", 1, 4)
	c.put("b", 2, 1)
	c.put("b", 2, 4)
	c.get("a")
	c.put("c", 3, 4)
	assert.Equal(t, []string{"a", "c"}, c.items.Keys())
	c.put("huge", 4, 99)
	assert.Equal(t, []string{"huge"}, c.items.Keys())
}
