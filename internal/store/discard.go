package store

import (
	"context"
	"database/sql"
)

// discarded finds the versions that nobody can see, publish or plan on any more.
const discarded = `SELECT id FROM versions WHERE number IS NULL AND written_at = 0`

// dropDrafts removes the drafts that meet a condition, and whatever else was discarded.
func (s *Store) dropDrafts(ctx context.Context, condition string, arg any) error {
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

func changedRows(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
