package store

import (
	"context"
	"database/sql"
	"time"
)

// Event is a version as its catalog's history lists it.
type Event struct {
	Number, Courses int
	Published       time.Time
	// Note says what made the version. It is empty for an import.
	Note string
}

// History lists a catalog's versions, the newest first.
func (s *Store) History(ctx context.Context, catalogID string) ([]Event, error) {
	return list(ctx, s, func(rows *sql.Rows, e *Event) error {
		return rows.Scan(&e.Number, &e.Courses, timeColumn{&e.Published}, &e.Note)
	}, `SELECT number, courses, written_at, note FROM versions WHERE catalog_id = ? AND number IS NOT NULL ORDER BY number DESC`, catalogID)
}

// CatalogNumbered finds a catalog as of the version with this number.
func (s *Store) CatalogNumbered(ctx context.Context, id string, number int) (Catalog, error) {
	return find(ctx, s, scanCatalog, selectCatalogs+`WHERE c.id = ? AND v.number = ?`, id, number)
}

// PlansOn counts everyone's plans on any version of a catalog, and lists up to so many, the most recently written first.
func (s *Store) PlansOn(ctx context.Context, catalogID string, most int) (ids []string, total int, err error) {
	ids, err = list(ctx, s, func(rows *sql.Rows, id *string) error { return rows.Scan(id, &total) },
		`SELECT p.id, count(*) OVER () FROM plans p JOIN versions v ON v.id = p.version_id
		WHERE v.catalog_id = ? ORDER BY p.written_at DESC, p.rowid DESC LIMIT ?`, catalogID, most)
	return ids, total, err
}
