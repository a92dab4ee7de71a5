package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// Plan is a student's saved plan. It stays on the catalog version that it was made for.
type Plan struct {
	ID      string
	Owner   OwnerID
	Version VersionID
	Name    string
	// Revision counts the plan's writes, from 1.
	Revision int
	Written  time.Time
	Document

	// CatalogID and CatalogName are filled in when the plan is read.
	CatalogID, CatalogName string
}

// Document is what a plan says.
type Document struct {
	Request plan.Request `json:"request"`
	Terms   []Term       `json:"terms"`
	// Proof is what the search knew of these terms. Whoever changes them or the request clears it.
	Proof *Proof `json:"proof,omitempty"`
}

// Term is the courses that start in one term.
type Term struct {
	Season  catalog.Season `json:"season"`
	Year    int            `json:"year"`
	Entries []Entry        `json:"entries"`
}

// Entry is one planned course.
type Entry struct {
	Code string `json:"code"`
	// Free marks a slot for any course, which Code only shows can be filled.
	Free bool `json:"free,omitempty"`
}

// Proof is how good a generated plan is known to be.
type Proof struct {
	Status plan.Status `json:"status"`
	Bounds plan.Totals `json:"bounds"`
	// Words say why it cannot be shorter.
	Words []string `json:"words,omitempty"`
}

const selectPlans = `SELECT p.id, p.owner_id, p.version_id, p.name, p.revision, p.written_at, p.document, c.id, c.name
	FROM plans p JOIN versions v ON v.id = p.version_id JOIN catalogs c ON c.id = v.catalog_id `

func scanPlan(rows *sql.Rows, p *Plan) error {
	return rows.Scan(&p.ID, &p.Owner, &p.Version, &p.Name, &p.Revision, timeColumn{&p.Written}, asJSON(&p.Document), &p.CatalogID, &p.CatalogName)
}

// Plan finds a plan.
func (s *Store) Plan(ctx context.Context, id string) (Plan, error) {
	return only(list(ctx, s, scanPlan, selectPlans+`WHERE p.id = ?`, id))
}

// Plans lists an owner's plans, the most recently written first.
func (s *Store) Plans(ctx context.Context, owner OwnerID) ([]Plan, error) {
	return list(ctx, s, scanPlan, selectPlans+`WHERE p.owner_id = ? ORDER BY p.written_at DESC, p.rowid DESC`, owner)
}

// AddPlan stores a new plan and returns its id.
func (s *Store) AddPlan(ctx context.Context, p Plan) (string, error) {
	id := NewID()
	_, err := s.writer.ExecContext(ctx, `INSERT INTO plans (id, owner_id, version_id, name, document) VALUES (?, ?, ?, ?, ?)`,
		id, p.Owner, p.Version, p.Name, asJSON(&p.Document))
	return id, err
}

// UpdatePlan stores a changed plan as its next revision. The error is [ErrStale] where
// p.Revision is no longer the newest.
func (s *Store) UpdatePlan(ctx context.Context, p *Plan) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE plans SET version_id = ?, name = ?, document = ?, revision = revision + 1, written_at = unixepoch()
			WHERE id = ? AND owner_id = ? AND revision = ? RETURNING revision, written_at`,
			p.Version, p.Name, asJSON(&p.Document), p.ID, p.Owner, p.Revision).Scan(&p.Revision, timeColumn{&p.Written})
		if errors.Is(err, sql.ErrNoRows) {
			return ErrStale
		}
		return err
	})
}

// DeletePlan removes one of an owner's plans.
func (s *Store) DeletePlan(ctx context.Context, owner OwnerID, id string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM plans WHERE owner_id = ? AND id = ?`, owner, id)
	return err
}
