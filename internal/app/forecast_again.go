package app

import "context"

// NewerVersion is the number of a later version of a forecast's catalog that the user could forecast on, or 0.
func (a *App) NewerVersion(ctx context.Context, user *User, d *Demand) (int, error) {
	newest, err := a.store.Catalog(ctx, d.Cohort.CatalogID)
	if err != nil || newest.Version.ID == d.Cohort.Version || !user.CanForecast(newest) {
		return 0, lookupError(err, "catalog")
	}
	return newest.Version.Number, nil
}

// ForecastAgain adds a forecast's students as another cohort, on the newest version of their catalog, and returns its id.
func (a *App) ForecastAgain(ctx context.Context, user *User, id string) (string, error) {
	f, err := a.ownForecast(ctx, user, id)
	if err != nil {
		return "", err
	}
	snap, err := a.Catalog(ctx, user, f.Cohort.CatalogID)
	if err != nil {
		return "", err
	}
	file, err := a.store.CohortFile(ctx, f.Cohort.ID)
	if err != nil {
		return "", lookupError(err, "forecast")
	}
	return a.AddCohort(ctx, user, snap, Upload{f.Cohort.Name, file}, f.Cohort.Encoding, f.Cohort.Start)
}
