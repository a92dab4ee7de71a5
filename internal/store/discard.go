package store

import (
	"cmp"
	"context"
	"database/sql"
)

// discarded finds the versions that nobody can see, publish or plan on any more.
const discarded = `SELECT id FROM versions WHERE number IS NULL AND written_at = 0`

// DeleteCatalog removes a catalog with one owner's plans on it. The error is [ErrInUse] where someone else has a plan or a cohort on it.
func (s *Store) DeleteCatalog(ctx context.Context, owner OwnerID, id string) error {
	return s.discard(ctx, func(tx *sql.Tx) error { return discardCatalog(ctx, tx, owner, id) })
}

// discard puts things out of everyone's sight in one transaction, and then removes them.
func (s *Store) discard(ctx context.Context, hide func(*sql.Tx) error) error {
	if err := s.write(ctx, hide); err != nil {
		return err
	}
	if err := s.removeDiscarded(context.WithoutCancel(ctx)); !Unwritable(err) {
		return err
	}
	return nil // the next import or [Store.Expire] finishes the removal
}

// discardCatalog hands a catalog to the server, so that deleting its owner does not remove it all at once.
func discardCatalog(ctx context.Context, tx *sql.Tx, owner OwnerID, id string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM plans WHERE owner_id = ? AND version_id IN (SELECT id FROM versions WHERE catalog_id = ?)`, owner, id)
	if err != nil {
		return err
	}
	var used bool
	err = tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM versions v JOIN plans p ON p.version_id = v.id WHERE v.catalog_id = ?1)
		OR EXISTS (SELECT 1 FROM versions v JOIN cohorts c ON c.version_id = v.id WHERE v.catalog_id = ?1 AND c.owner_id != ?2)`, id, owner).Scan(&used)
	if err != nil || used {
		return cmp.Or(err, ErrInUse)
	}
	if _, err := tx.ExecContext(ctx, `UPDATE versions SET number = NULL, written_at = 0 WHERE catalog_id = ?`, id); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE catalogs SET owner_id = ? WHERE id = ?`, ServerOwner, id)
	return err
}

// dropDrafts removes the drafts that meet a condition, and whatever else was discarded.
func (s *Store) dropDrafts(ctx context.Context, condition string, arg int64) error {
	if _, err := s.writer.ExecContext(ctx, `UPDATE versions SET written_at = 0 WHERE number IS NULL AND `+condition, arg); err != nil {
		return err
	}
	return s.removeDiscarded(ctx)
}

// removeDiscarded takes short transactions, as an import does. A catalog goes with its last version.
func (s *Store) removeDiscarded(ctx context.Context) error {
	for more := true; more; {
		err := s.write(ctx, func(tx *sql.Tx) error {
			courses, err := changedRows(tx.ExecContext(ctx, `DELETE FROM courses WHERE id IN
				(SELECT id FROM courses WHERE added_in IN (`+discarded+`) LIMIT ?)`, coursesPerTransaction))
			if more = courses == coursesPerTransaction; err != nil || more {
				return err
			}
			if versions, err := changedRows(tx.ExecContext(ctx, `DELETE FROM versions WHERE id IN (`+discarded+`)`)); err != nil || versions == 0 {
				return err
			}
			_, err = tx.ExecContext(ctx, `DELETE FROM catalogs WHERE id NOT IN (SELECT catalog_id FROM versions)`)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
