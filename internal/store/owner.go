package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
)

// OwnerID identifies whoever a catalog or a plan belongs to. Zero is nobody.
type OwnerID int64

// ServerOwner owns what is imported on the command line.
const ServerOwner OwnerID = 1

func hashed(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// AddGuest makes an owner with one session. Only a hash of the session's token is kept.
func (s *Store) AddGuest(ctx context.Context) (owner OwnerID, token string, err error) {
	token = NewID()
	err = s.write(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `INSERT INTO owners DEFAULT VALUES RETURNING id`).Scan(&owner); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO sessions (token_hash, owner_id) VALUES (?, ?)`, hashed(token), owner)
		return err
	})
	return owner, token, err
}

// SessionOwner finds whose session a token opens.
func (s *Store) SessionOwner(ctx context.Context, token string) (OwnerID, error) {
	scan := func(rows *sql.Rows, owner *OwnerID) error { return rows.Scan(owner) }
	return only(list(ctx, s, scan, `SELECT owner_id FROM sessions WHERE token_hash = ?`, hashed(token)))
}
