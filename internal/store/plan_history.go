package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

// MostUndos is how many of a plan's changes can be undone.
const MostUndos = 100

// historySize bounds the bytes kept for undoing them, so a huge plan has fewer.
const historySize = 2 * MaxPlanSize

// Stack names one side of a plan's history.
type Stack string

// The stacks.
const (
	Undo Stack = "undo"
	Redo Stack = "redo"
)

// rememberPlan keeps the stored state of a plan for Undo, where what is about to replace it differs.
func rememberPlan(ctx context.Context, tx *sql.Tx, p *Plan, document string) error {
	added, err := changedRows(tx.ExecContext(ctx, `INSERT INTO plan_steps (plan_id, stack, label, version_id, document, revision)
		SELECT id, 'undo', ?, version_id, document, revision + 1 FROM plans WHERE id = ? AND (version_id <> ? OR document <> ?)`,
		cmp.Or(p.Change, "Change the plan"), p.ID, p.Version, document))
	if err != nil || added == 0 {
		return err
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM plan_steps WHERE plan_id = ?1 AND id NOT IN
		(SELECT id FROM (SELECT id, sum(octet_length(document)) OVER (ORDER BY id DESC) AS size
			FROM plan_steps WHERE plan_id = ?1 AND stack = 'undo' ORDER BY id DESC LIMIT ?2) WHERE size <= ?3)`, p.ID, MostUndos, historySize)
	return err
}

// RestorePlan puts a plan back to the top of one stack, and its present state onto the other. The error is
// [ErrStale] where p.Revision is no longer the newest, and [ErrNotFound] where the stack is empty.
func (s *Store) RestorePlan(ctx context.Context, p *Plan, from Stack) error {
	onto := map[Stack]Stack{Undo: Redo, Redo: Undo}[from]
	return s.write(ctx, func(tx *sql.Tx) error {
		var document string
		err := tx.QueryRowContext(ctx, `DELETE FROM plan_steps WHERE id = (SELECT max(id) FROM plan_steps WHERE plan_id = ? AND stack = ?)
			RETURNING label, version_id, document`, p.ID, from).Scan(&p.Change, &p.Version, &document)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNotFound
		} else if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO plan_steps (plan_id, stack, label, version_id, document, revision)
			SELECT id, ?, ?, version_id, document, revision + 1 FROM plans WHERE id = ?`, onto, p.Change, p.ID)
		if err != nil {
			return err
		}
		p.Document = Document{}
		if err := asJSON(&p.Document).Scan(document); err != nil {
			return err
		}
		return overwritePlan(ctx, tx, p, document)
	})
}

// Step is a change in a plan's history. One on the [Redo] stack has been undone.
type Step struct {
	Label string
	Stack Stack
}

// StepsSince lists what was done or undone after a revision of a plan, oldest first, as far as its history still tells.
func (s *Store) StepsSince(ctx context.Context, id string, revision int) ([]Step, error) {
	return list(ctx, s, func(rows *sql.Rows, step *Step) error { return rows.Scan(&step.Label, &step.Stack) },
		`SELECT label, stack FROM plan_steps WHERE plan_id = ? AND revision > ? ORDER BY revision`, id, revision)
}
