package store

import (
	"context"
	"database/sql"
	"time"
)

// Share is a link to a plan. Whoever has its ID has the link.
type Share struct {
	ID, PlanID string
	// Label is the owner's note of whom it is for.
	Label string
	// Advise lets its holders comment and suggest changes. Grades shows them the grades and notes.
	Advise, Grades bool
	Revoked        bool
	Created        time.Time
}

const selectShares = `SELECT id, plan_id, label, advise, grades, revoked, created_at FROM shares `

func scanShare(rows *sql.Rows, s *Share) error {
	return rows.Scan(&s.ID, &s.PlanID, &s.Label, &s.Advise, &s.Grades, &s.Revoked, timeColumn{&s.Created})
}

// AddShare stores a new link and returns its id.
func (s *Store) AddShare(ctx context.Context, share Share) (string, error) {
	id := NewID()
	_, err := s.writer.ExecContext(ctx, `INSERT INTO shares (id, plan_id, label, advise, grades) VALUES (?, ?, ?, ?, ?)`,
		id, share.PlanID, share.Label, share.Advise, share.Grades)
	return id, err
}

// LiveShare finds a link that has not been revoked.
func (s *Store) LiveShare(ctx context.Context, id string) (Share, error) {
	return only(list(ctx, s, scanShare, selectShares+`WHERE id = ? AND NOT revoked`, id))
}

// Shares lists a plan's links, the newest first and the revoked ones last.
func (s *Store) Shares(ctx context.Context, planID string) ([]Share, error) {
	return list(ctx, s, scanShare, selectShares+`WHERE plan_id = ? ORDER BY revoked, rowid DESC`, planID)
}

// RevokeShare ends a plan's link. One with comments is kept for them, unless they are to go too.
func (s *Store) RevokeShare(ctx context.Context, planID, id string, withComments bool) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := affected(tx.ExecContext(ctx, `UPDATE shares SET revoked = 1 WHERE id = ? AND plan_id = ?`, id, planID)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE working_copies SET share_id = NULL WHERE share_id = ?`, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM shares WHERE id = ?1 AND (?2 OR NOT EXISTS (SELECT 1 FROM comments WHERE share_id = ?1))`, id, withComments)
		return err
	})
}

// WorkingCopy is an adviser's own copy of a shared plan.
type WorkingCopy struct {
	PlanID string
	// Revision is that of the shared plan when it was copied.
	Revision int
}

// AddWorkingCopy marks a plan as copied through a link.
func (s *Store) AddWorkingCopy(ctx context.Context, shareID string, working WorkingCopy) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO working_copies (plan_id, share_id, revision) VALUES (?, ?, ?)`, working.PlanID, shareID, working.Revision)
	return err
}

// WorkingCopies lists those that an owner took through a link, the newest first.
func (s *Store) WorkingCopies(ctx context.Context, shareID string, owner OwnerID) ([]WorkingCopy, error) {
	scan := func(rows *sql.Rows, w *WorkingCopy) error { return rows.Scan(&w.PlanID, &w.Revision) }
	return list(ctx, s, scan, `SELECT w.plan_id, w.revision FROM working_copies w JOIN plans p ON p.id = w.plan_id
		WHERE w.share_id = ? AND p.owner_id = ? ORDER BY w.rowid DESC`, shareID, owner)
}
