package app

import (
	"context"

	"termwise/internal/sched"
	"termwise/internal/store"
)

// WarmUp makes a server work out what a catalog's pages need before they are asked for, beginning with the newest
// shared catalog. Call it before the first request.
func (a *App) WarmUp() {
	a.warming = true
	a.running.Go(func() {
		if shared, _ := a.Catalogs(a.lifetime, &User{}); len(shared) > 0 {
			_, _ = a.snapshot(a.lifetime, shared[0]) // a fault is reported to whoever opens it
		}
	})
}

// keep holds a version in memory.
func (a *App) keep(version store.VersionID, checked *Checked) {
	a.snapshots.put(version, checked, checked.size())
	if a.warming {
		sched.Go(a.lifetime, a.pool, sched.Normal, "index catalog", func(context.Context) (struct{}, error) {
			checked.index()
			checked.metrics()
			checked.findings()
			return struct{}{}, nil
		})
	}
}
