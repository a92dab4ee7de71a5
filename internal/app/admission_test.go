package app

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
	"termwise/internal/sched"
	"termwise/internal/store"
)

const campus, home = "192.0.2.1", "198.51.100.7"

func person(owner int, role store.Role, address string) *User {
	return &User{Person: store.Person{Owner: store.OwnerID(owner), Role: role}, Address: address}
}

// stillApp has a clock that moves only when it is told to.
func stillApp(t *testing.T) (*App, *time.Time) {
	a, err := Open(sched.Unhurried(t.Context()), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(a.Close(), batch.Remove(a.forecaster.options.Dir))) })
	now := time.Now()
	a.now = func() time.Time { return now }
	return a, &now
}

// until counts the tries that succeed, and returns the error of the first that fails.
func until(try func(n int) error) (int, error) {
	for n := 0; ; n++ {
		if err := try(n); err != nil {
			return n, err
		}
	}
}

func TestACampusBehindOneAddressStillWorks(t *testing.T) {
	a, now := stillApp(t)
	greedy := person(10, store.Guest, campus)
	allowed, err := until(func(int) error { return a.pace(greedy) })
	assert.Equal(t, 60, allowed)
	assert.Equal(t, TooMany, KindOf(err))
	for range 2000 {
		require.Error(t, a.pace(greedy), "and refusals cost the neighbours nothing")
	}
	for student := range 200 {
		for _, user := range []*User{{Address: campus}, person(100+student, store.Guest, campus), person(400+student, store.Student, campus)} {
			require.NoError(t, a.pace(user))
			require.NoError(t, a.pace(user))
		}
	}
	*now = now.Add(RetryAfter(err))
	assert.NoError(t, a.pace(greedy))
}

func TestBecomingANewGuestGainsNothing(t *testing.T) {
	a, _ := stillApp(t)
	allowed, err := until(func(n int) error { return a.pace(person(10+n, store.Guest, campus)) })
	assert.Equal(t, 1000, allowed)
	assert.Equal(t, TooMany, KindOf(err))
	assert.NoError(t, a.pace(person(5, store.Student, campus)), "an account does not depend on its address")
	assert.NoError(t, a.pace(&User{Address: home}))
}

func TestOneAddressCannotHoldEveryJob(t *testing.T) {
	a, _ := stillApp(t)
	a.admission = newAdmission(8)
	hold := func(user *User) error {
		_, err := startJob(a, user, "hold", nil, func(ctx context.Context, _ func(int, int)) (bool, error) {
			sched.Block(ctx, func() { <-ctx.Done() })
			return true, nil
		})
		return err
	}
	held, err := until(func(int) error { return hold(&User{Address: campus}) })
	assert.Equal(t, 6, held)
	assert.Equal(t, TooMany, KindOf(err))
	held, err = until(func(int) error { return hold(&User{Address: home}) })
	assert.Equal(t, 2, held)
	assert.Equal(t, Busy, KindOf(err))

	a.CancelJobs()
	a.running.Wait()
	assert.Zero(t, a.JobsUnderWay())
	assert.Empty(t, a.admission.jobs.held)
}

func TestACallerWhoLeavesCancelsTheirJob(t *testing.T) {
	a, _ := stillApp(t)
	ctx, leave := context.WithCancel(t.Context())
	_, err := runJob(ctx, a, &User{}, "endless", func(ctx context.Context) (bool, error) {
		leave()
		<-ctx.Done()
		return false, ctx.Err()
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, a.JobsUnderWay())
	assert.Zero(t, a.jobs.size)
}

func TestFilesInMemoryAreBounded(t *testing.T) {
	a, _ := stillApp(t)
	a.admission.arriving, a.admission.reading = newBudget("uploads", 30, 20, 10), newBudget("imports", 30, 20, 10)
	receive := func(user *User, size int) (io.Closer, Kind) {
		upload := a.Receive(user, strings.NewReader(strings.Repeat("x", size)))
		_, err := io.ReadAll(upload)
		return upload, KindOf(err)
	}
	first, _ := receive(&User{Address: campus}, 20)
	_, refusal := receive(&User{Address: campus}, 1)
	assert.Equal(t, TooMany, refusal)
	_, refusal = receive(&User{Address: home}, 11)
	assert.Equal(t, Busy, refusal)
	require.NoError(t, first.Close())
	assert.Zero(t, a.admission.arriving.used)

	user := person(7, store.Student, home)
	_, err := a.StartImport(t.Context(), user, "", Upload{"c.csv", []byte("code\nLONG 101")}, Upload{})
	assert.Equal(t, TooMany, KindOf(err))
	_, err = a.ReadUploads(t.Context(), user, "", Upload{"c.csv", []byte("code\nA 1")}, Upload{}, "")
	require.NoError(t, err)
	a.running.Wait()
	assert.Zero(t, a.admission.reading.used)
}
