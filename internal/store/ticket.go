package store

import (
	"context"
	"database/sql"
	"time"
)

// PutTicket stores the digest of a link that works once, in place of the owner's last.
// An account's ticket resets its password. That of the [ServerOwner] makes an admin.
func (s *Store) PutTicket(ctx context.Context, owner OwnerID, digest []byte, expires time.Time) error {
	_, err := s.writer.ExecContext(ctx, `REPLACE INTO tickets (owner_id, token_hash, expires_at) VALUES (?, ?, ?)`, owner, digest, expires.Unix())
	return err
}

// TicketPerson finds whose ticket a digest is, unless it has expired.
func (s *Store) TicketPerson(ctx context.Context, digest []byte, now time.Time) (Person, error) {
	return only(list(ctx, s, scanPerson, selectPeople+`JOIN tickets t ON t.owner_id = o.id WHERE t.token_hash = ? AND t.expires_at > ?`, digest, now.Unix()))
}

func spendTicket(ctx context.Context, tx *sql.Tx, owner OwnerID, digest []byte) error {
	return affected(tx.ExecContext(ctx, `DELETE FROM tickets WHERE owner_id = ? AND token_hash = ?`, owner, digest))
}

// MakeAdmin spends the server's ticket on an account.
func (s *Store) MakeAdmin(ctx context.Context, owner OwnerID, ticket []byte) error {
	return s.write(ctx, func(tx *sql.Tx) error { return makeAdmin(ctx, tx, owner, ticket) })
}

func makeAdmin(ctx context.Context, tx *sql.Tx, owner OwnerID, ticket []byte) error {
	if err := spendTicket(ctx, tx, ServerOwner, ticket); err != nil {
		return err
	}
	return affected(tx.ExecContext(ctx, `UPDATE accounts SET role = ? WHERE owner_id = ?`, Admin, owner))
}
