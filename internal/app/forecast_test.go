package app

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
	"termwise/internal/batch/batchtest"
	"termwise/internal/store"
)

// waitingForecast begins a guest's forecast on a catalog of their own, behind those of other guests.
func waitingForecast(t *testing.T, a *App, guest *User) (store.Catalog, *forecastRun) {
	for len(a.forecaster.othersTurns) < cap(a.forecaster.othersTurns) {
		a.forecaster.othersTurns <- struct{}{}
		a.forecaster.turns <- struct{}{}
	}
	own, err := a.CopyCatalog(t.Context(), guest, college(t, a))
	require.NoError(t, err)
	return own.Info, runOf(t, a, guest, own)
}

// runOf begins a forecast. The run is nil where that has ended already.
func runOf(t *testing.T, a *App, user *User, snap *Snapshot) *forecastRun {
	id, err := a.AddCohort(t.Context(), user, snap, Upload{"students.csv", []byte("id,goal\n1,A 2")}, "", "")
	require.NoError(t, err)
	a.forecaster.mu.Lock()
	defer a.forecaster.mu.Unlock()
	return a.forecaster.runs[id]
}

func TestGuestsLeaveATurnForStaff(t *testing.T) {
	a, _ := stillApp(t)
	_, waiting := waitingForecast(t, a, &User{})
	staff := &User{}
	require.NoError(t, a.SignUp(t.Context(), staff, NewAccount{Username: "registrar", Password: "maple kettle orbit"}))
	staff.Role = store.Staff
	require.NoError(t, a.SetStanding(t.Context(), Operator(), staff.Owner, staff.Role, false))
	if run := runOf(t, a, staff, college(t, a)); run != nil {
		<-run.done
		require.NoError(t, run.err)
	}
	assert.Zero(t, waiting.Progress())
}

func TestTheWorkerComesBackOnceTheQueueAllowsIt(t *testing.T) {
	userWho := func(mayNot ...string) []*server.User {
		return []*server.User{{Username: "termwise", Password: "sesame", Permissions: &server.Permissions{Publish: &server.SubjectPermission{Deny: mayNot}}}}
	}
	queue := batchtest.NewServer(t, func(o *server.Options) { o.Users = userWho("$JS.API.CONSUMER.>") })
	a, _ := stillApp(t)
	a.forecaster.workerPause = time.Millisecond
	log := make(logLines, 10_000)
	require.NoError(t, a.ServeForecasts(t.Context(), queue.URL(), batch.Credentials{User: "termwise", Password: "sesame"}, slog.New(slog.NewTextHandler(log, nil))))
	_, err := a.openQueue(t.Context())
	require.NoError(t, err)
	log.await("worker pauses")

	queue.Stop()
	queue.Options.Users = userWho("nothing")
	queue.Start(t)
	log.await("The queue is back")
	if run := runOf(t, a, Operator(), college(t, a)); run != nil {
		<-run.done
		require.NoError(t, run.err)
	}
}

type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func (l logLines) await(words string) {
	for !strings.Contains(<-l, words) {
		continue
	}
}

func TestAForecastStopsWithItsOwnerOrCatalog(t *testing.T) {
	a, _ := stillApp(t)
	guest := &User{}
	own, first := waitingForecast(t, a, guest)
	_, second := waitingForecast(t, a, guest)
	require.NoError(t, a.DeleteCatalog(t.Context(), guest, own.ID))
	<-first.done
	assert.False(t, second.Wait(t.Context(), 0))
	require.NoError(t, a.DeleteAccount(t.Context(), guest, ""))
	<-second.done
	assert.Empty(t, a.forecaster.runs)
}
