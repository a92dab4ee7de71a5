package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"termwise/internal/cohort"
)

// Cohort is an uploaded file of students, on one version of a catalog.
type Cohort struct {
	ID             string
	Owner          OwnerID
	Version        VersionID
	Name, Encoding string
	// Start is the first term of the students who name none.
	Start    string
	Students int
	Created  time.Time
	// CatalogID is filled in when the cohort is read.
	CatalogID string
}

// Forecast is one question about a cohort. The first has the cohort's id and no changes.
type Forecast struct {
	ID      string
	Cohort  Cohort
	Changes []cohort.Change
	// Summary is the answer in a sentence. It is empty until the forecast is finished.
	Summary string
}

// IsWhatIf reports whether the forecast is not its cohort's first.
func (f *Forecast) IsWhatIf() bool { return f.ID != f.Cohort.ID }

// Finished reports whether the forecast has its report.
func (f *Forecast) Finished() bool { return f.Summary != "" }

func (s *Store) forecasts(ctx context.Context, condition string, args ...any) ([]Forecast, error) {
	scan := func(rows *sql.Rows, f *Forecast) error {
		c := &f.Cohort
		return rows.Scan(&f.ID, asJSON(&f.Changes), &f.Summary, &c.ID, &c.Owner, &c.Version, &c.Name, &c.Encoding, &c.Start, &c.Students, timeColumn{&c.Created}, &c.CatalogID)
	}
	return list(ctx, s, scan, `SELECT f.id, f.changes, f.summary, c.id, c.owner_id, c.version_id, c.name, c.encoding, c.start, c.students, c.created_at, v.catalog_id
		FROM forecasts f JOIN cohorts c ON c.id = f.cohort_id JOIN versions v ON v.id = c.version_id WHERE `+condition+` ORDER BY f.rowid DESC`, args...)
}

// Forecast finds a forecast.
func (s *Store) Forecast(ctx context.Context, id string) (Forecast, error) {
	return only(s.forecasts(ctx, `f.id = ?`, id))
}

// Forecasts lists an owner's forecasts, the newest first.
func (s *Store) Forecasts(ctx context.Context, owner OwnerID) ([]Forecast, error) {
	return s.forecasts(ctx, `c.owner_id = ?`, owner)
}

// UnfinishedForecasts lists everyone's.
func (s *Store) UnfinishedForecasts(ctx context.Context) ([]Forecast, error) {
	return s.forecasts(ctx, `f.report IS NULL`)
}

// AddCohort stores a cohort with its first forecast, and returns their id.
func (s *Store) AddCohort(ctx context.Context, c Cohort, file []byte) (string, error) {
	id := NewID()
	return id, s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO cohorts (id, owner_id, version_id, name, encoding, start, students, file) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			id, c.Owner, c.Version, c.Name, c.Encoding, c.Start, c.Students, file)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO forecasts (id, cohort_id, changes) VALUES (?1, ?1, '[]')`, id)
		}
		return err
	})
}

// AddWhatIf stores another forecast of a cohort, and returns its id.
func (s *Store) AddWhatIf(ctx context.Context, cohortID string, changes []cohort.Change) (string, error) {
	id := NewID()
	_, err := s.writer.ExecContext(ctx, `INSERT INTO forecasts (id, cohort_id, changes) VALUES (?, ?, ?)`, id, cohortID, asJSON(&changes))
	return id, err
}

// CohortFile is the file that was uploaded.
func (s *Store) CohortFile(ctx context.Context, id string) ([]byte, error) {
	return only(list(ctx, s, scanValue[[]byte], `SELECT file FROM cohorts WHERE id = ?`, id))
}

// FinishForecast stores a forecast's answer and, for a cohort's first, the rows that take each course.
// The error is [ErrNotFound] where the forecast has been deleted or finished meanwhile.
func (s *Store) FinishForecast(ctx context.Context, id, summary string, report *cohort.Report, takers map[string][]int) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE forecasts SET summary = ?, report = ? WHERE id = ? AND report IS NULL RETURNING id`, summary, asJSON(report), id).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNotFound
		}
		for code, rows := range takers {
			if err == nil {
				_, err = tx.ExecContext(ctx, `INSERT INTO takers (cohort_id, code, file_rows) VALUES (?, ?, ?)`, id, code, asJSON(&rows))
			}
		}
		return err
	})
}

// ForecastReport is a finished forecast's answer.
func (s *Store) ForecastReport(ctx context.Context, id string) (cohort.Report, error) {
	scan := func(rows *sql.Rows, report *cohort.Report) error { return rows.Scan(asJSON(report)) }
	return only(list(ctx, s, scan, `SELECT report FROM forecasts WHERE id = ? AND report IS NOT NULL`, id))
}

// Takers lists the rows of a cohort's file whose plans have any of some courses. A row may come more than once.
func (s *Store) Takers(ctx context.Context, cohortID string, codes []string) ([]int, error) {
	return list(ctx, s, scanValue[int],
		`SELECT r.value FROM takers t, json_each(t.file_rows) r WHERE t.cohort_id = ? AND t.code IN (SELECT value FROM json_each(?))`, cohortID, asJSON(&codes))
}

// DeleteForecast removes a what-if or, given a cohort's id, the cohort and all its forecasts.
func (s *Store) DeleteForecast(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM cohorts WHERE id = ?`, id)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM forecasts WHERE id = ?`, id)
		}
		return err
	})
}
