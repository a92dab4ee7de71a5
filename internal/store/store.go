// Package store keeps owners, catalogs and plans in SQLite. It is the only package with SQL.
//
// A call that returns no error has reached the disk. Several processes may use one database at once.
// The package decides nothing about who may do what.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"

	"termwise/migrations"
)

// FileName is the database's name in the data directory.
const FileName = "termwise.db"

// The errors that callers can act on.
var (
	ErrNotFound = errors.New("not found")
	ErrStale    = errors.New("changed since it was read")
	ErrInUse    = errors.New("others depend on it")
	ErrTooLarge = errors.New("past the limit on a plan's size")
)

// Unwritable reports whether an error comes from a full disk, or from a lock that another process holds.
func Unwritable(err error) bool {
	cause, ok := errors.AsType[sqlite3.Error](err)
	// SQLite reports a quota, and a disk that fills while its index grows, as an error of I/O.
	return ok && (cause.Code == sqlite3.ErrFull || cause.Code == sqlite3.ErrBusy || cause.SystemErrno == syscall.ENOSPC || cause.SystemErrno == syscall.EDQUOT)
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// writer has one connection, so that writers queue in Go and not on SQLite's lock.
	writer  *sql.DB
	readers *sql.DB
}

// Open opens or creates the database in a directory, and brings its schema up to date.
func Open(ctx context.Context, dir string) (*Store, error) {
	path, err := createPrivately(dir)
	if err != nil {
		return nil, err
	}
	dsn := fileURI(path) + "?_stmt_cache_size=64&_busy_timeout=10000&_foreign_keys=on"
	s := &Store{}
	if s.writer, err = sql.Open("sqlite3", dsn+"&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_secure_delete=on"); err != nil {
		return nil, err
	}
	if s.readers, err = sql.Open("sqlite3", dsn+"&_query_only=on"); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	s.writer.SetMaxOpenConns(1)
	s.readers.SetMaxOpenConns(4 * runtime.GOMAXPROCS(0))
	s.readers.SetMaxIdleConns(4 * runtime.GOMAXPROCS(0))
	if err := s.migrate(ctx, dir); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

// createPrivately makes the file before SQLite can, which then gives its side files the same mode.
func createPrivately(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// An existing file is left unopened: closing it would drop this process's locks on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return path, nil
	} else if err != nil {
		return "", err
	}
	return path, file.Close()
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path), OmitHost: true}).String()
}

// schemaOf finds the last migration that a database has had, and refuses one that this program does not know.
func schemaOf(ctx context.Context, db *sql.DB) (*goose.Provider, int64, error) {
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, migrations.Files)
	if err != nil {
		return nil, 0, err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		err = fmt.Errorf("a newer Termwise wrote this database (schema %d; this one knows up to %d): upgrade to open it", stored, known)
	}
	return provider, stored, err
}

func (s *Store) migrate(ctx context.Context, dir string) error {
	provider, stored, err := schemaOf(ctx, s.writer)
	if err != nil {
		return err
	}
	if pending, err := provider.HasPending(ctx); err != nil || !pending {
		return err
	}
	if stored > 0 {
		if err := s.backUpSchema(ctx, dir, stored); err != nil {
			return fmt.Errorf("back up before upgrading: %w", err)
		}
	}
	_, err = provider.Up(ctx)
	return err
}

// Close waits for running queries and closes the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

// Ping reports whether the database can be read.
func (s *Store) Ping(ctx context.Context) error {
	return s.readers.QueryRowContext(ctx, `SELECT id FROM owners LIMIT 1`).Scan(new(OwnerID))
}

// NewID makes an id that cannot be guessed.
func NewID() string { return strings.ToLower(rand.Text()) }

// write runs change in one transaction.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only where the transaction has ended
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// list runs a query that reads, and scans each of its rows.
func list[T any](ctx context.Context, s *Store, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	return listIn(ctx, s.readers, scan, query, args...)
}

// find runs a query for one row by its key. That is not worth cancelling, which would cost a goroutine and a third more time.
func find[T any](ctx context.Context, s *Store, scan func(*sql.Rows, *T) error, query string, args ...any) (T, error) {
	return only(list(context.WithoutCancel(ctx), s, scan, query, args...))
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func listIn[T any](ctx context.Context, from querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		items = append(items, *new(T))
		if err := scan(rows, &items[len(items)-1]); err != nil {
			return nil, err
		}
	}
	return items, rows.Err()
}

// only is the single result of a list, or [ErrNotFound].
func only[T any](items []T, err error) (item T, _ error) {
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, ErrNotFound
	}
	return items[0], nil
}

func changedRows(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// affected is [ErrNotFound] for a statement that changed no row.
func affected(result sql.Result, err error) error {
	if rows, err := changedRows(result, err); err != nil || rows > 0 {
		return err
	}
	return ErrNotFound
}

func scanValue[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }
