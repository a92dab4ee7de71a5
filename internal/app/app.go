// Package app is what a user can do. Pages, the API and the commands all call it.
//
// Every method of [App] takes the acting [User] and authorises before it does anything. An error
// that the user can act on is an [Error], whose message is fit to show them.
package app

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"termwise/internal/planner/draw"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
)

// The bounds on what is kept in memory, in bytes.
const (
	snapshotMemory = 384 << 20
	jobMemory      = 256 << 20 // for small results, and again for large ones
	viewMemory     = 64 << 20
	recordMemory   = 16 << 20
	diagramMemory  = 16 << 20
)

// App is the product on one database. It is safe for concurrent use.
type App struct {
	dir   string
	store *store.Store
	pool  *sched.Pool
	now   func() time.Time

	accounts   accounts
	forecaster *forecaster

	snapshots *cache[store.VersionID, *Checked]
	loading   singleflight.Group
	warming   bool
	views     *cache[planRevision, SavedPlan]
	records   *cache[planRevision, plan.Request]
	diagrams  *cache[versionPart, *draw.Diagram]

	jobs      *cache[string, anyJob]
	largeJobs *cache[string, anyJob] // apart, so that one import does not push out everyone's searches, nor they it
	jobIDs    *cache[string, string] // by what the job works out
	admission *admission
	running   sync.WaitGroup
	// lifetime is the context of work that outlives its request.
	lifetime context.Context
	end      context.CancelFunc
}

// Open opens or creates the database in a directory.
func Open(ctx context.Context, dir string) (*App, error) {
	db, err := store.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	cores := runtime.GOMAXPROCS(0)
	a := &App{
		dir: dir, store: db, now: time.Now, accounts: newAccounts(cores), forecaster: newForecaster(dir),
		// Searches leave a core free: a request needs a thread before it can ask them to yield.
		// Parts of a large import cannot yield, so spare workers let searches pass it.
		pool:      sched.NewPool(sched.Limits{Workers: 2 * cores, Normal: max(cores-1, 1), Spare: cores}),
		snapshots: newCache[store.VersionID, *Checked](snapshotMemory),
		views:     newCache[planRevision, SavedPlan](viewMemory),
		records:   newCache[planRevision, plan.Request](recordMemory),
		diagrams:  newCache[versionPart, *draw.Diagram](diagramMemory),
		jobs:      newCache[string, anyJob](jobMemory),
		largeJobs: newCache[string, anyJob](jobMemory),
		jobIDs:    newCache[string, string](jobMemory),
		admission: newAdmission(jobsPerCore * cores),
	}
	a.snapshots.fewest = 2                 // comparing two versions needs both
	a.snapshots.overflowed = a.views.clear // a view would keep its catalog in memory
	a.lifetime, a.end = context.WithCancel(context.WithoutCancel(ctx))
	return a, nil
}

// CancelJobs stops all jobs, now and to come. Searches answer with their best plan so far.
func (a *App) CancelJobs() { a.end() }

// Close cancels running jobs, waits for them, and closes the database.
func (a *App) Close() error {
	a.end()
	a.running.Wait()
	return errors.Join(a.forecaster.close(), a.store.Close())
}

// Ready reports whether the app can answer requests.
func (a *App) Ready(ctx context.Context) error { return a.store.Ping(ctx) }

// promptly does work that someone is waiting to see, ahead of any search.
func promptly[T any](ctx context.Context, a *App, name string, work func(context.Context) (T, error)) (T, error) {
	return sched.Go(ctx, a.pool, sched.High, name, work).Join(ctx)
}
