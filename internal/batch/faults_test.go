package batch_test

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
	"termwise/internal/batch/batchtest"
)

const taskStream = "TERMWISE_TASKS"

func TestSubmittersShareWorkersThatComeLaterAndLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	newProbe(t, nil)
	server := batchtest.NewServer(t)
	waiting := make(chan string, 100)
	var submitters sync.WaitGroup
	for _, name := range []string{"one", "two", "two"} {
		q := open(t, batch.Options{URL: server.URL(), Notice: func(notice string) { waiting <- notice }})
		submitters.Go(func() {
			setAside, err := squares(t.Context(), t, q, name, upTo(600), nil)
			assert.NoError(t, err)
			assert.Empty(t, setAside)
		})
	}
	<-waiting
	serve(t, open(t, batch.Options{URL: server.URL()}))
	serve(t, open(t, batch.Options{URL: server.URL()}))
	submitters.Wait()
	stored := server.Stored(t)
	assert.ElementsMatch(t, []string{taskStream, "OBJ_TERMWISE_BLOBS"}, slices.Collect(maps.Keys(stored)))
	assert.Zero(t, stored[taskStream])
}

func TestATaskThatKillsItsWorkersIsSetAsideAndItsNeighboursAreNot(t *testing.T) {
	t.Parallel()
	server := batchtest.NewServer(t)
	type ownQueue struct{}
	// A closed connection is all that the queue sees of a death.
	newProbe(t, func(ctx context.Context, n int) error {
		if n == 150 {
			return ctx.Value(ownQueue{}).(*batch.Queue).Close()
		}
		return nil
	})
	var workers sync.WaitGroup
	t.Cleanup(workers.Wait)
	workers.Go(func() {
		for ctx := t.Context(); ctx.Err() == nil; {
			if q, err := batch.Open(ctx, batch.Options{URL: server.URL(), Lease: shortLease}); err == nil {
				_ = batch.Worker{Handlers: []batch.Handler{batch.Handle[square]()}, Threads: 2}.Serve(context.WithValue(ctx, ownQueue{}, q), q)
				assert.NoError(t, q.Close())
			}
		}
	})
	setAside, err := squares(t.Context(), t, open(t, batch.Options{URL: server.URL()}), "run", upTo(200), nil)
	require.NoError(t, err)
	assert.Equal(t, map[int]string{150: "3 tries each ended with the loss of the worker"}, setAside)
}

func TestARunOutlivesItsServer(t *testing.T) {
	t.Parallel()
	for name, losesFiles := range map[string]bool{"restarted": false, "replaced by an empty one": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newProbe(t, nil)
			empty, server := batchtest.Dir(t), batchtest.NewServer(t)
			options := batch.Options{URL: server.URL(), Lease: shortLease}
			serve(t, open(t, options))
			mustSquare(t, open(t, options), append(upTo(1500), 1), func(done int) {
				if done == 500 {
					if server.Stop(); losesFiles {
						server.Options.StoreDir = empty
					}
					server.Start(t)
				}
			})
		})
	}
}

func TestARunOutlivesTheLeaderOfItsCluster(t *testing.T) {
	t.Parallel()
	newProbe(t, nil)
	servers, urls := batchtest.NewCluster(t)
	options := batch.Options{URL: urls, Lease: shortLease}
	serve(t, open(t, options))
	mustSquare(t, open(t, options), upTo(1500), func(done int) {
		if done == 500 {
			for _, server := range servers {
				copies := func() bool { return len(server.Stored(t)) == 3 }
				assert.Eventually(t, copies, time.Minute, 10*time.Millisecond, "each server has a copy of each stream")
			}
			servers[max(0, slices.IndexFunc(servers, func(s *batchtest.Server) bool { return s.Leads(taskStream) }))].Stop()
		}
	})
}
