package store

import (
	"context"
	"database/sql"
	"time"
)

// APIToken is what is known of a personal token. The token itself is not kept.
type APIToken struct {
	ID, Name         string
	Created, Expires time.Time
}

// AddAPIToken stores the digest of an owner's new token.
func (s *Store) AddAPIToken(ctx context.Context, owner OwnerID, name string, digest []byte, expires time.Time) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO api_tokens (id, token_hash, owner_id, name, expires_at) VALUES (?, ?, ?, ?, ?)`,
		NewID(), digest, owner, name, expires.Unix())
	return err
}

// APITokens lists an owner's tokens, expired or not, the oldest first.
func (s *Store) APITokens(ctx context.Context, owner OwnerID) ([]APIToken, error) {
	scan := func(rows *sql.Rows, t *APIToken) error {
		return rows.Scan(&t.ID, &t.Name, timeColumn{&t.Created}, timeColumn{&t.Expires})
	}
	return list(ctx, s, scan, `SELECT id, name, created_at, expires_at FROM api_tokens WHERE owner_id = ? ORDER BY rowid`, owner)
}

// APITokenPerson finds whose token a digest is, unless it has expired or they are suspended.
func (s *Store) APITokenPerson(ctx context.Context, digest []byte, now time.Time) (Person, error) {
	return only(list(ctx, s, scanPerson, selectPeople+`JOIN api_tokens t ON t.owner_id = o.id
		WHERE t.token_hash = ? AND t.expires_at > ? AND a.suspended IS NOT 1`, digest, now.Unix()))
}

// DeleteAPIToken removes one of an owner's tokens.
func (s *Store) DeleteAPIToken(ctx context.Context, owner OwnerID, id string) error {
	return affected(s.writer.ExecContext(ctx, `DELETE FROM api_tokens WHERE owner_id = ? AND id = ?`, owner, id))
}
