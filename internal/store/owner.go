package store

import (
	"context"
	"database/sql"
	"time"
)

// OwnerID identifies whoever a catalog or a plan belongs to. Zero is nobody.
type OwnerID int64

// ServerOwner owns the shared catalogs.
const ServerOwner OwnerID = 1

// Role is what a person may do beyond their own things.
type Role string

// The roles. Each may do what those before it may.
const (
	Guest   Role = "" // no account
	Student Role = "student"
	Staff   Role = "staff"
	Admin   Role = "admin"
)

// Person is an owner, with their account if they have one.
type Person struct {
	Owner OwnerID
	// Seen is their last visit, to within a day.
	Seen           time.Time
	Role           Role
	Username, Name string
	Suspended      bool
	// Issuer and Subject identify an account that uses single sign-on, and so has no password.
	Issuer, Subject string
}

const selectPeople = `SELECT o.id, o.seen_at, coalesce(a.role, ''), coalesce(a.username, ''), coalesce(a.name, ''),
	coalesce(a.suspended, 0), coalesce(a.issuer, ''), coalesce(a.subject, '')
	FROM owners o LEFT JOIN accounts a ON a.owner_id = o.id `

func scanPerson(rows *sql.Rows, p *Person) error {
	return rows.Scan(&p.Owner, timeColumn{&p.Seen}, &p.Role, &p.Username, &p.Name, &p.Suspended, &p.Issuer, &p.Subject)
}

// Person finds an owner.
func (s *Store) Person(ctx context.Context, owner OwnerID) (Person, error) {
	return find(ctx, s, scanPerson, selectPeople+`WHERE o.id = ?`, owner)
}

func addOwner(ctx context.Context, tx *sql.Tx) (owner OwnerID, err error) {
	err = tx.QueryRowContext(ctx, `INSERT INTO owners (seen_at) VALUES (unixepoch()) RETURNING id`).Scan(&owner)
	return owner, err
}

func addSession(ctx context.Context, tx *sql.Tx, owner OwnerID, digest []byte) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO sessions (token_hash, owner_id) VALUES (?, ?)`, digest, owner)
	return err
}

// AddGuest makes an owner with one session, known by the digest of its token.
func (s *Store) AddGuest(ctx context.Context, session []byte) (owner OwnerID, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if owner, err = addOwner(ctx, tx); err != nil {
			return err
		}
		return addSession(ctx, tx, owner, session)
	})
	return owner, err
}

// SessionPerson finds whose session a digest opens. An account's session counts only if it began after a time.
func (s *Store) SessionPerson(ctx context.Context, session []byte, after time.Time) (Person, error) {
	return find(ctx, s, scanPerson, selectPeople+`JOIN sessions s ON s.owner_id = o.id
		WHERE s.token_hash = ? AND (a.role IS NULL OR s.created_at > ? AND NOT a.suspended)`, session, after.Unix())
}

// RecordVisit notes when an owner was last here.
func (s *Store) RecordVisit(ctx context.Context, owner OwnerID, when time.Time) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE owners SET seen_at = ? WHERE id = ?`, when.Unix(), owner)
	return err
}
