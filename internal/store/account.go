package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/mattn/go-sqlite3"
)

// ErrTaken means that another account has the username.
var ErrTaken = errors.New("the username is taken")

func violates(err error, constraint sqlite3.ErrNoExtended) bool {
	cause, ok := errors.AsType[sqlite3.Error](err)
	return ok && cause.ExtendedCode == constraint
}

// Credential is what an account signed in with.
type Credential struct {
	Owner OwnerID
	// PasswordHash is empty for single sign-on.
	PasswordHash string
}

// Credential finds the account that has a password under a username.
func (s *Store) Credential(ctx context.Context, username string) (Credential, error) {
	scan := func(rows *sql.Rows, c *Credential) error { return rows.Scan(&c.Owner, &c.PasswordHash) }
	return only(list(ctx, s, scan, `SELECT owner_id, password_hash FROM accounts WHERE username = ? AND subject = ''`, username))
}

func addAccount(ctx context.Context, tx *sql.Tx, p Person, passwordHash string) (OwnerID, error) {
	owner, err := addOwner(ctx, tx)
	if err != nil {
		return 0, err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO accounts (owner_id, username, name, role, password_hash, issuer, subject) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		owner, p.Username, p.Name, Student, passwordHash, p.Issuer, p.Subject)
	if violates(err, sqlite3.ErrConstraintUnique) {
		err = ErrTaken
	}
	return owner, err
}

// AddAccount makes a student's account with a password or, by spending the digest of a ticket, an admin's.
func (s *Store) AddAccount(ctx context.Context, p Person, passwordHash string, adminTicket []byte) (owner OwnerID, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if owner, err = addAccount(ctx, tx, p, passwordHash); err != nil || adminTicket == nil {
			return err
		}
		return makeAdmin(ctx, tx, owner, adminTicket)
	})
	return owner, err
}

// PutIdentity finds or makes the account of an issuer's subject, and gives it the names that the issuer now uses.
func (s *Store) PutIdentity(ctx context.Context, p Person) (owner OwnerID, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE accounts SET username = ?, name = ? WHERE issuer = ? AND subject = ? AND subject != '' RETURNING owner_id`,
			p.Username, p.Name, p.Issuer, p.Subject).Scan(&owner)
		if errors.Is(err, sql.ErrNoRows) {
			owner, err = addAccount(ctx, tx, p, "")
		}
		return err
	})
	return owner, err
}

// SignIn begins a session in place of an old one, and gives the account all that a guest, if not 0, has made.
// The error is [ErrNotFound] where the account is suspended, or its password is no longer the one checked.
func (s *Store) SignIn(ctx context.Context, account Credential, guest OwnerID, oldSession, session []byte) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := affected(tx.ExecContext(ctx, `UPDATE owners SET seen_at = unixepoch()
			WHERE id = (SELECT owner_id FROM accounts WHERE owner_id = ? AND password_hash = ? AND NOT suspended)`, account.Owner, account.PasswordHash))
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE token_hash = ?`, oldSession); err != nil {
			return err
		}
		if guest != 0 {
			if err := adopt(ctx, tx, guest, account.Owner); err != nil {
				return err
			}
		}
		return addSession(ctx, tx, account.Owner, session)
	})
}

// EndSession ends one session.
func (s *Store) EndSession(ctx context.Context, session []byte) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM sessions WHERE token_hash = ?`, session)
	return err
}

// EndSessions ends all of an owner's sessions.
func (s *Store) EndSessions(ctx context.Context, owner OwnerID) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM sessions WHERE owner_id = ?`, owner)
	return err
}

// lockOut ends every way in that an owner has but their password or single sign-on.
func lockOut(ctx context.Context, tx *sql.Tx, owner OwnerID) error {
	for _, table := range []string{"sessions", "api_tokens", "tickets"} {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE owner_id = ?`, owner); err != nil {
			return err
		}
	}
	return nil
}

// SetPassword changes a password, spending the digest of a ticket if one is given.
// It ends the account's sessions and tokens, since whoever knew the old password may have made them.
func (s *Store) SetPassword(ctx context.Context, account Credential, ticket []byte) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if ticket != nil {
			if err := spendTicket(ctx, tx, account.Owner, ticket); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, `UPDATE accounts SET password_hash = ? WHERE owner_id = ?`, account.PasswordHash, account.Owner); err != nil {
			return err
		}
		return lockOut(ctx, tx, account.Owner)
	})
}

// RenameAccount changes the name that others see.
func (s *Store) RenameAccount(ctx context.Context, owner OwnerID, name string) error {
	return affected(s.writer.ExecContext(ctx, `UPDATE accounts SET name = ? WHERE owner_id = ?`, name, owner))
}

// SetStanding gives an account a role, and suspends or restores it.
func (s *Store) SetStanding(ctx context.Context, owner OwnerID, role Role, suspended bool) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := affected(tx.ExecContext(ctx, `UPDATE accounts SET role = ?, suspended = ? WHERE owner_id = ?`, role, suspended, owner))
		if err != nil || !suspended {
			return err
		}
		return lockOut(ctx, tx, owner)
	})
}

// Accounts lists the admins, then the staff, then the students.
func (s *Store) Accounts(ctx context.Context) ([]Person, error) {
	return list(ctx, s, scanPerson, selectPeople+`WHERE a.role IS NOT NULL ORDER BY a.role, a.username, o.id`)
}

// HasAdmin reports whether an admin can sign in.
func (s *Store) HasAdmin(ctx context.Context) (bool, error) {
	return only(list(ctx, s, scanValue[bool], `SELECT EXISTS (SELECT 1 FROM accounts WHERE role = ? AND NOT suspended)`, Admin))
}
