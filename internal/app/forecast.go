package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/cohort"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
)

const (
	forecastsPerPerson  = 200
	unfinishedPerPerson = 2
)

// CanForecast reports whether the user may upload cohorts for a catalog: staff for a shared one, and
// anyone for their own or the demo.
func (u *User) CanForecast(c store.Catalog) bool { return u.AccessTo(c) == Edit || c.ID == DemoID }

// Cohorts lists the first forecast of each of the user's cohorts on a catalog, the newest first.
func (a *App) Cohorts(ctx context.Context, user *User, snap *Snapshot) ([]store.Forecast, error) {
	if !user.CanForecast(snap.Info) {
		return nil, errStaffOnly
	}
	all, err := a.store.Forecasts(ctx, user.Owner)
	return slices.DeleteFunc(all, func(f store.Forecast) bool { return f.IsWhatIf() || f.Cohort.CatalogID != snap.Info.ID }), err
}

var errStaffOnly = &Error{Forbidden, "Only staff can forecast the seats of a shared catalog."}

// AddCohort stores a file of students and begins their forecast, whose id it returns. Start may be empty, for the next term.
func (a *App) AddCohort(ctx context.Context, user *User, snap *Snapshot, file Upload, encoding, start string) (string, error) {
	if !user.CanForecast(snap.Info) {
		return "", errStaffOnly
	}
	if len(file.Data) == 0 {
		return "", &Error{Invalid, "Choose a file of students."}
	}
	c := store.Cohort{Version: snap.Version.ID, Name: shortName(cmp.Or(strings.ToValidUTF8(file.Name, " "), "Students")), Encoding: encoding, Start: strings.TrimSpace(start)}
	if _, err := plan.NewDraftCase(snap.Catalog, plan.Request{Start: c.Start}, a.now()); err != nil {
		return "", err
	}
	var err error
	c.Students, err = runJob(ctx, a, user, "read students", func(ctx context.Context) (count int, err error) {
		for _, err := range studentsOf(c, file.Data, snap.Catalog) {
			if err = cmp.Or(err, sched.Yield(ctx)); err != nil {
				return 0, err
			}
			count++
		}
		return count, nil
	})
	if err != nil {
		return "", err
	}
	if err := a.enrol(ctx, user); err != nil {
		return "", err
	}
	c.Owner = user.Owner
	return a.addForecast(ctx, user, len(file.Data), func() (string, error) { return a.store.AddCohort(ctx, c, file.Data) })
}

// AskWhatIf begins a forecast of whom a change would delay in a cohort, and returns its id.
func (a *App) AskWhatIf(ctx context.Context, user *User, cohortID string, change cohort.Change) (string, error) {
	d, err := a.Demand(ctx, user, cohortID)
	if err != nil {
		return "", err
	}
	if d.IsWhatIf() || !d.Finished() {
		return "", &Error{Conflict, "A what-if needs a finished forecast of the seats."}
	}
	if err := a.pace(user); err != nil {
		return "", err
	}
	if _, err := cohort.Changed(d.Snapshot.Catalog, []cohort.Change{change}); err != nil {
		return "", err
	}
	id, _ := d.Snapshot.Catalog.Lookup(change.Course)
	change.Course = d.Snapshot.Catalog.Course(id).Code
	changes := []cohort.Change{change}
	if at := slices.IndexFunc(d.WhatIfs, func(f store.Forecast) bool { return slices.Equal(f.Changes, changes) }); at >= 0 {
		return d.WhatIfs[at].ID, nil
	}
	return a.addForecast(ctx, user, 0, func() (string, error) { return a.store.AddWhatIf(ctx, cohortID, changes) })
}

// addForecast stores a forecast of so many bytes, within the user's limits, and begins it.
func (a *App) addForecast(ctx context.Context, user *User, bytes int, add func() (string, error)) (string, error) {
	a.forecaster.adding.Lock()
	defer a.forecaster.adding.Unlock()
	all, err := a.store.Forecasts(ctx, user.Owner)
	if err != nil {
		return "", err
	}
	if len(all) >= forecastsPerPerson {
		return "", &Error{Conflict, fmt.Sprintf("You can keep %d forecasts, what-ifs included. Delete one to make room.", forecastsPerPerson)}
	}
	if unfinished := slices.DeleteFunc(all, func(f store.Forecast) bool { return f.Finished() }); len(unfinished) >= unfinishedPerPerson {
		return "", &Error{Conflict, fmt.Sprintf("You have %d unfinished forecasts. Wait for one, or cancel it.", len(unfinished))}
	}
	if err := a.checkRoom(ctx, user.Owner, store.Usage{Bytes: int64(bytes)}); err != nil {
		return "", err
	}
	id, err := add()
	if err != nil {
		return "", err
	}
	return id, a.ResumeForecast(context.WithoutCancel(ctx), user, id)
}

func (a *App) ownForecast(ctx context.Context, user *User, id string) (store.Forecast, error) {
	f, err := a.store.Forecast(ctx, id)
	if err == nil && f.Cohort.Owner != user.Owner {
		err = store.ErrNotFound
	}
	return f, lookupError(err, "forecast")
}

// ResumeForecast takes up a forecast that is neither finished nor under way.
func (a *App) ResumeForecast(ctx context.Context, user *User, id string) error {
	f, err := a.ownForecast(ctx, user, id)
	if err == nil && !f.Finished() {
		a.beginForecast(f)
	}
	return err
}

// DeleteForecast stops and removes a what-if, or a cohort with all its forecasts. It returns what it removed.
func (a *App) DeleteForecast(ctx context.Context, user *User, id string) (store.Forecast, error) {
	f, err := a.ownForecast(ctx, user, id)
	if err == nil {
		err = a.store.DeleteForecast(ctx, id)
	}
	a.stopDeletedForecasts(ctx)
	return f, err
}

// Demand is a forecast as it stands.
type Demand struct {
	store.Forecast
	Snapshot *Snapshot
	// WhatIfs are those of its cohort, the newest first.
	WhatIfs []store.Forecast
	// Answer is nil until the forecast is finished.
	*Answer
	// Progress has no total while the forecast waits for its turn.
	Progress Progress
	// Problem is why an unfinished forecast is not under way.
	Problem error
}

// Answer is a finished forecast's report. Requests share it, so nothing may modify it.
type Answer struct {
	Report *cohort.Report
	Lines  []cohort.Line
}

// Demand finds one of the user's forecasts. It waits a moment for one that is under way.
func (a *App) Demand(ctx context.Context, user *User, id string) (*Demand, error) {
	f, err := a.ownForecast(ctx, user, id)
	if err != nil {
		return nil, err
	}
	d := &Demand{Forecast: f}
	if !f.Finished() {
		if d.Progress, d.Problem = a.forecaster.await(ctx, id); d.Problem != nil {
			if d.Forecast, err = a.ownForecast(ctx, user, id); err != nil {
				return nil, err
			}
		}
	}
	if d.Finished() {
		d.Problem = nil
		if d.Answer, err = a.answerTo(ctx, id); err != nil {
			return nil, err
		}
	}
	if d.Snapshot, err = a.snapshotAt(ctx, f.Cohort.Version); err != nil {
		return nil, err
	}
	all, err := a.store.Forecasts(ctx, user.Owner)
	d.WhatIfs = slices.DeleteFunc(all, func(other store.Forecast) bool { return !other.IsWhatIf() || other.Cohort.ID != f.Cohort.ID })
	return d, err
}

func (a *App) answerTo(ctx context.Context, id string) (*Answer, error) {
	if answer, ok := a.forecaster.answers.get(id); ok {
		return answer, nil
	}
	report, err := a.store.ForecastReport(ctx, id)
	if err != nil {
		return nil, lookupError(err, "forecast")
	}
	const perEntry = 200 // bytes
	entries := 1 + len(report.Demand) + len(report.Electives) + len(report.Failed)
	if report.WhatIf != nil {
		entries += len(report.WhatIf.Delayed)
	}
	answer := &Answer{&report, report.Lines()}
	a.forecaster.answers.put(id, answer, perEntry*entries)
	return answer, nil
}

// Title is a course's title in the forecast's version of the catalog.
func (d *Demand) Title(code string) string {
	if id, ok := d.Snapshot.Catalog.Lookup(code); ok {
		return d.Snapshot.Catalog.Course(id).Title
	}
	return ""
}
