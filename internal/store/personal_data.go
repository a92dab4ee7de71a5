package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// A person's data is every row that hangs from their row in owners by ON DELETE CASCADE.
// It is found from the schema's own foreign keys, so that a new table cannot be left out.

// cascade is a foreign key whose rows go with their parent. Columns are joined by commas.
type cascade struct{ table, columns, parent, parentColumns string }

func cascades(ctx context.Context, tx *sql.Tx) ([]cascade, error) {
	scan := func(rows *sql.Rows, c *cascade) error {
		return rows.Scan(&c.table, &c.columns, &c.parent, &c.parentColumns)
	}
	return listIn(ctx, tx, scan, `SELECT t.name, group_concat(k."from" ORDER BY k.seq), k."table",
			coalesce(group_concat(k."to" ORDER BY k.seq), (SELECT group_concat(name ORDER BY pk) FROM pragma_table_info(k."table") WHERE pk))
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
		WHERE t.type = 'table' AND k.on_delete = 'CASCADE' AND k."table" != t.name GROUP BY t.name, k.id ORDER BY t.name`)
}

// ownedRows is the condition that a table's row belongs to the owner ?1. It is empty where none can.
func ownedRows(keys []cascade, table string) string {
	if table == "owners" {
		return "id = ?1"
	}
	var ways []string
	for _, k := range keys {
		if k.table != table {
			continue
		}
		if parents := ownedRows(keys, k.parent); parents != "" {
			ways = append(ways, fmt.Sprintf("(%s) IN (SELECT %s FROM %s WHERE %s)", k.columns, k.parentColumns, k.parent, parents))
		}
	}
	return strings.Join(ways, " OR ")
}

// WritePersonalData writes an owner's rows as of one moment, as JSON lines, to a file for each table that has any.
// The hashes of passwords and tokens are left out.
func (s *Store) WritePersonalData(ctx context.Context, owner OwnerID, create func(table string) (io.Writer, error)) error {
	tx, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it has only read
	keys, err := cascades(ctx, tx)
	if err != nil {
		return err
	}
	tables := []string{"owners"}
	for _, k := range keys {
		tables = append(tables, k.table)
	}
	for _, table := range slices.Compact(tables) {
		if owned := ownedRows(keys, table); owned != "" {
			if err := writeRows(ctx, tx, table, owned, owner, create); err != nil {
				return fmt.Errorf("write out %s: %w", table, err)
			}
		}
	}
	return nil
}

func writeRows(ctx context.Context, tx *sql.Tx, table, owned string, owner OwnerID, create func(string) (io.Writer, error)) error {
	members, err := listIn(ctx, tx, scanValue[string], `SELECT name FROM pragma_table_info(?) WHERE name NOT GLOB '*_hash'`, table)
	if err != nil {
		return err
	}
	for i, column := range members {
		members[i] = fmt.Sprintf(`'%[1]s', CASE WHEN typeof(%[1]q) = 'blob' THEN hex(%[1]q)
			WHEN %[1]q GLOB '[[{]*' AND json_valid(%[1]q) THEN json(%[1]q) ELSE %[1]q END`, column)
	}
	var file io.Writer
	_, err = listIn(ctx, tx, func(rows *sql.Rows, _ *struct{}) (err error) {
		var line sql.RawBytes
		if err = rows.Scan(&line); err == nil && file == nil {
			file, err = create(table)
		}
		if err == nil {
			_, err = file.Write(line)
		}
		return err
	}, `SELECT json_object(`+strings.Join(members, ", ")+`) || char(10) FROM `+table+` WHERE `+owned, owner)
	return err
}

// DeleteOwner removes an owner and all their data.
func (s *Store) DeleteOwner(ctx context.Context, owner OwnerID) error {
	if owner == ServerOwner {
		return ErrNotFound
	}
	return s.discard(ctx, func(tx *sql.Tx) error { return discardOwner(ctx, tx, owner) })
}

func discardOwner(ctx context.Context, tx *sql.Tx, owner OwnerID) error {
	catalogs, err := listIn(ctx, tx, scanValue[string], `SELECT id FROM catalogs WHERE owner_id = ?`, owner)
	if err != nil {
		return err
	}
	for _, id := range catalogs {
		if err := discardCatalog(ctx, tx, owner, id); err != nil {
			return err
		}
	}
	return affected(tx.ExecContext(ctx, `DELETE FROM owners WHERE id = ?`, owner))
}

// Expire deletes the guests last seen before one time, and the sessions that accounts began before another.
// It also finishes any deletion that was cut short.
func (s *Store) Expire(ctx context.Context, guestsSeen, sessionsBegun time.Time) error {
	for {
		// One guest to a transaction, so that other writers never wait long.
		err := s.write(ctx, func(tx *sql.Tx) error {
			guest, err := only(listIn(ctx, tx, scanValue[OwnerID], `SELECT id FROM owners
				WHERE seen_at < ? AND id != ? AND id NOT IN (SELECT owner_id FROM accounts) LIMIT 1`, guestsSeen.Unix(), ServerOwner))
			if err != nil {
				return err
			}
			return discardOwner(ctx, tx, guest)
		})
		if errors.Is(err, ErrNotFound) {
			break
		} else if err != nil {
			return err
		}
	}
	_, err := s.writer.ExecContext(ctx, `DELETE FROM sessions WHERE created_at < ? AND owner_id IN (SELECT owner_id FROM accounts)`, sessionsBegun.Unix())
	if err != nil {
		return err
	}
	return s.removeDiscarded(ctx)
}

// adopt gives an account all that a guest has, but none of the guest's ways in, and removes the guest.
func adopt(ctx context.Context, tx *sql.Tx, guest, account OwnerID) error {
	keys, err := cascades(ctx, tx)
	if err != nil {
		return err
	}
	if err := lockOut(ctx, tx, guest); err != nil {
		return err
	}
	for _, k := range keys {
		if k.parent == "owners" {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf(`UPDATE %s SET %[2]s = ? WHERE %[2]s = ?`, k.table, k.columns), account, guest); err != nil {
				return err
			}
		}
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM owners WHERE id = ?`, guest)
	return err
}
