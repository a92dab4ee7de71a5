package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// VersionID identifies one version among those of all catalogs. It is never used again.
type VersionID int64

// Catalog is a named series of versions, as of one of them.
type Catalog struct {
	ID    string
	Owner OwnerID
	Name  string
	// Public lets everyone on the server read it.
	Public  bool
	Version Version
}

// Version is one published state of a catalog. It never changes.
type Version struct {
	ID        VersionID
	Number    int // from 1
	Courses   int
	Programs  int
	Published time.Time
}

// Reading is how a version's file was read, kept so that the next import can start from it.
type Reading struct {
	sheet.Options
	// Headers are those of the columns that Options.Columns counts.
	Headers []string `json:"headers,omitempty"`
}

const (
	selectCatalogs = `SELECT c.id, c.owner_id, c.name, c.public, v.id, v.number, v.courses,
		(SELECT count(*) FROM programs WHERE version_id = v.id), v.written_at
		FROM catalogs c JOIN versions v ON v.catalog_id = c.id `
	newestVersion = `v.number = (SELECT max(number) FROM versions WHERE catalog_id = c.id) `
)

func scanCatalog(rows *sql.Rows, c *Catalog) error {
	v := &c.Version
	return rows.Scan(&c.ID, &c.Owner, &c.Name, &c.Public, &v.ID, &v.Number, &v.Courses, &v.Programs, timeColumn{&v.Published})
}

// Catalog finds a catalog as of its newest version.
func (s *Store) Catalog(ctx context.Context, id string) (Catalog, error) {
	return find(ctx, s, scanCatalog, selectCatalogs+`WHERE c.id = ? AND `+newestVersion, id)
}

// CatalogAt finds a catalog as of one version.
func (s *Store) CatalogAt(ctx context.Context, version VersionID) (Catalog, error) {
	return find(ctx, s, scanCatalog, selectCatalogs+`WHERE v.id = ? AND v.number IS NOT NULL`, version)
}

// Catalogs lists an owner's catalogs and the public ones, the most recently published first.
func (s *Store) Catalogs(ctx context.Context, owner OwnerID) ([]Catalog, error) {
	return list(ctx, s, scanCatalog, selectCatalogs+`WHERE c.id IN
		(SELECT id FROM catalogs WHERE owner_id = ? UNION SELECT id FROM catalogs WHERE public)
		AND `+newestVersion+`ORDER BY v.id DESC`, owner)
}

// Contents loads all of a version.
func (s *Store) Contents(ctx context.Context, version VersionID) (catalog.Contents, error) {
	courses, err := list(ctx, s, scanCourse, selectCourses, version)
	if err != nil {
		return catalog.Contents{}, fmt.Errorf("load courses: %w", err)
	}
	programs, err := list(ctx, s, func(rows *sql.Rows, p *catalog.Program) error { return rows.Scan(&p.Name, asJSON(&p.Requirements)) },
		`SELECT name, requirements FROM programs WHERE version_id = ? ORDER BY position`, version)
	if err != nil {
		return catalog.Contents{}, fmt.Errorf("load programs: %w", err)
	}
	// The version is read last, so that one deleted meanwhile is not found, and never half loaded.
	return find(ctx, s, func(rows *sql.Rows, c *catalog.Contents) error {
		c.Courses, c.Programs = courses, programs
		return rows.Scan(asJSON(&c.Settings), asJSON(&c.Findings))
	}, `SELECT settings, findings FROM versions WHERE id = ? AND number IS NOT NULL`, version)
}

// Reading loads how a version was read.
func (s *Store) Reading(ctx context.Context, version VersionID) (Reading, error) {
	scan := func(rows *sql.Rows, r *Reading) error { return rows.Scan(asJSON(r)) }
	return find(ctx, s, scan, `SELECT reading FROM versions WHERE id = ?`, version)
}

// RenameCatalog gives a catalog another name.
func (s *Store) RenameCatalog(ctx context.Context, id, name string) error {
	return affected(s.writer.ExecContext(ctx, `UPDATE catalogs SET name = ? WHERE id = ?`, name, id))
}
