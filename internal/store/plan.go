package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"termwise/internal/planner/plan"
)

// MaxPlanSize is the most bytes in a plan's document.
const MaxPlanSize = 4 << 20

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
	// ToUndo and ToRedo are filled in too. They name the change at the top of each stack, if any.
	ToUndo, ToRedo string
	// So are Suggestions, which counts those not yet answered, and Advising, the link that it is a [WorkingCopy] for.
	Suggestions int
	Advising    string
	// Cards counts the entries of a plan in a list, which has no Document.
	Cards int
	// Change names the change that is being written, as a command.
	Change string
}

// Document is what a plan says.
type Document struct {
	// Request names its start, so that the entries' terms mean the same on any day.
	Request plan.Request `json:"request"`
	Entries []plan.Entry `json:"entries"`
	Note    string       `json:"note,omitempty"`
	// Proof is what the search said of this plan. Whoever changes the request or the entries clears it.
	Proof *Proof `json:"proof,omitempty"`
}

func (d *Document) encode() (string, error) {
	data, err := json.Marshal(d)
	if len(data) > MaxPlanSize {
		return "", ErrTooLarge
	}
	return string(data), err
}

// Proof is a generated plan as the search gave it, with its explanations.
type Proof struct {
	Schedule plan.Schedule `json:"schedule"`
	// Sooner says why the plan cannot be shorter, and Covers what that proof takes in.
	Sooner string `json:"sooner,omitempty"`
	Covers string `json:"covers,omitempty"`
	// Critical are the courses that Sooner blames.
	Critical []string `json:"critical,omitempty"`
	// Reasons say why each course is there, and Instead what could take its place, by code.
	Reasons map[string]string   `json:"reasons,omitempty"`
	Instead map[string][]string `json:"instead,omitempty"`
}

// fromPlans follows the columns for a plan's Document and Cards.
const fromPlans = `, p.id, p.owner_id, p.version_id, p.name, p.revision, p.written_at, c.id, c.name,
		coalesce((SELECT label FROM plan_steps WHERE plan_id = p.id AND stack = 'undo' ORDER BY id DESC LIMIT 1), ''),
		coalesce((SELECT label FROM plan_steps WHERE plan_id = p.id AND stack = 'redo' ORDER BY id DESC LIMIT 1), ''),
		(SELECT count(*) FROM shares s JOIN comments m ON m.share_id = s.id WHERE s.plan_id = p.id AND m.suggestion != 'null' AND m.answer = ''),
		coalesce((SELECT share_id FROM working_copies WHERE plan_id = p.id), '')
	FROM plans p JOIN versions v ON v.id = p.version_id JOIN catalogs c ON c.id = v.catalog_id `

func scanPlan(rows *sql.Rows, p *Plan) error {
	return rows.Scan(asJSON(&p.Document), &p.Cards, &p.ID, &p.Owner, &p.Version, &p.Name, &p.Revision, timeColumn{&p.Written}, &p.CatalogID, &p.CatalogName,
		&p.ToUndo, &p.ToRedo, &p.Suggestions, &p.Advising)
}

// Plan finds a plan.
func (s *Store) Plan(ctx context.Context, id string) (Plan, error) {
	return find(ctx, s, scanPlan, `SELECT p.document, 0`+fromPlans+`WHERE p.id = ?`, id)
}

// Plans lists an owner's plans without their documents, the most recently written first.
func (s *Store) Plans(ctx context.Context, owner OwnerID) ([]Plan, error) {
	return list(ctx, s, scanPlan, `SELECT '{}', json_array_length(p.document, '$.entries')`+fromPlans+
		`WHERE p.owner_id = ? ORDER BY p.written_at DESC, p.rowid DESC`, owner)
}

// AddPlan stores a new plan and returns its id.
func (s *Store) AddPlan(ctx context.Context, p Plan) (string, error) {
	document, err := p.encode()
	if err != nil {
		return "", err
	}
	id := NewID()
	_, err = s.writer.ExecContext(ctx, `INSERT INTO plans (id, owner_id, version_id, name, document) VALUES (?, ?, ?, ?, ?)`,
		id, p.Owner, p.Version, p.Name, document)
	return id, err
}

// UpdatePlan stores a changed plan as its next revision, which can be undone. The error is [ErrStale] where
// p.Revision is no longer the newest.
func (s *Store) UpdatePlan(ctx context.Context, p *Plan) error {
	document, err := p.encode()
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := rememberPlan(ctx, tx, p, document); err != nil {
			return err
		}
		return overwritePlan(ctx, tx, p, document)
	})
}

func overwritePlan(ctx context.Context, tx *sql.Tx, p *Plan, document string) error {
	err := tx.QueryRowContext(ctx, `UPDATE plans SET version_id = ?, name = ?, document = ?, revision = revision + 1, written_at = unixepoch()
			WHERE id = ? AND owner_id = ? AND revision = ? RETURNING revision, written_at`,
		p.Version, p.Name, document, p.ID, p.Owner, p.Revision).Scan(&p.Revision, timeColumn{&p.Written})
	if errors.Is(err, sql.ErrNoRows) {
		return ErrStale
	}
	return err
}

// DeletePlan removes one of an owner's plans.
func (s *Store) DeletePlan(ctx context.Context, owner OwnerID, id string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM plans WHERE owner_id = ? AND id = ?`, owner, id)
	return err
}
