package store

import (
	"context"
	"database/sql"
)

// Usage is an amount of what one owner stores.
type Usage struct {
	Plans, Catalogs int
	// Bytes is the text of all versions of their catalogs, their files of students and their suggestions.
	Bytes int64
}

// Usage measures what an owner has stored.
func (s *Store) Usage(ctx context.Context, owner OwnerID) (Usage, error) {
	scan := func(rows *sql.Rows, u *Usage) error { return rows.Scan(&u.Plans, &u.Catalogs, &u.Bytes) }
	return only(list(ctx, s, scan, `SELECT (SELECT count(*) FROM plans WHERE owner_id = ?1), count(DISTINCT c.id), coalesce(sum(v.bytes), 0)
		+ (SELECT coalesce(sum(length(file)), 0) FROM cohorts WHERE owner_id = ?1)
		+ (SELECT coalesce(sum(octet_length(suggestion)), 0) FROM comments WHERE owner_id = ?1 AND suggestion != 'null')
		FROM catalogs c JOIN versions v ON v.catalog_id = c.id WHERE c.owner_id = ?1 AND v.number IS NOT NULL`, owner))
}

// measureVersion records the text that a version adds to its catalog.
func measureVersion(ctx context.Context, tx *sql.Tx, version VersionID) error {
	_, err := tx.ExecContext(ctx, `UPDATE versions SET bytes = octet_length(settings) + octet_length(findings) + octet_length(reading)
		+ (SELECT coalesce(sum(octet_length(requirements)), 0) FROM programs WHERE version_id = ?1)
		+ (SELECT coalesce(sum(octet_length(digest) + octet_length(code) + octet_length(title) + octet_length(description) + octet_length(prerequisites)
			+ octet_length(corequisites) + octet_length(wording) + octet_length(details)), 0) FROM courses WHERE added_in = ?1)
		WHERE id = ?1`, version)
	return err
}
