package store

import (
	"context"
	"database/sql"
)

// Omission is a part of a plan's document that is left unread, as decoding is most of what reading a plan costs.
type Omission string

// The omissions. Each is the SQL for what is left.
const (
	AllButRequest Omission = `json_object('request', p.document -> '$.request')`
	WholeDocument Omission = `'{}'`
)

// PlanWithout finds a plan that will not be written back.
func (s *Store) PlanWithout(ctx context.Context, id string, omitted Omission) (Plan, error) {
	return find(ctx, s, scanPlan, `SELECT `+string(omitted)+`, 0`+fromPlans+`WHERE p.id = ?`, id)
}

// PlanName is what a menu of plans needs.
type PlanName struct {
	ID, Name, CatalogID string
	Revision            int
}

// PlanNames lists an owner's plans, the most recently written first.
func (s *Store) PlanNames(ctx context.Context, owner OwnerID) ([]PlanName, error) {
	return list(context.WithoutCancel(ctx), s, func(rows *sql.Rows, p *PlanName) error { return rows.Scan(&p.ID, &p.Name, &p.CatalogID, &p.Revision) },
		`SELECT p.id, p.name, v.catalog_id, p.revision FROM plans p JOIN versions v ON v.id = p.version_id
		WHERE p.owner_id = ? ORDER BY p.written_at DESC, p.rowid DESC`, owner)
}
