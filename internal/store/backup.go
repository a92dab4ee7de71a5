package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mattn/go-sqlite3"
)

// BackupDir is the folder, in the data directory, of the copies made before an upgrade or a restore.
const BackupDir = "backups"

// Backup copies the database in a directory to a new file, as it is at one moment. It may be in use.
// Its schema is left alone, so any version of Termwise can back up any other's.
func Backup(ctx context.Context, dir, to string) error {
	return withExisting(filepath.Join(dir, FileName), "", func(db *sql.DB) error { return copyTo(ctx, db, to) })
}

// Restore puts a backup in place of the database in a directory, which nothing may have open.
// It returns the folder that now holds the old database, or "" where there was none.
func Restore(ctx context.Context, dir, from string) (kept string, err error) {
	staged := filepath.Join(dir, "restoring-"+NewID())
	defer os.Remove(staged)
	err = withExisting(from, "", func(db *sql.DB) error {
		if err := checkWhole(ctx, db); err != nil {
			return fmt.Errorf("%s cannot be restored: %w", from, err)
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		return copyTo(ctx, db, staged)
	})
	if err != nil {
		return "", err
	}
	if inUse(ctx, dir) {
		return "", fmt.Errorf("the database in %s is in use: stop the server first", dir)
	}
	if kept, err = setAside(dir); err != nil {
		return "", err
	}
	return kept, moveDurably(staged, filepath.Join(dir, FileName))
}

func (s *Store) backUpSchema(ctx context.Context, dir string, schema int64) error {
	if err := os.MkdirAll(filepath.Join(dir, BackupDir), 0o700); err != nil {
		return err
	}
	return copyTo(ctx, s.writer, backupPath(dir, fmt.Sprint("schema-", schema))+".db")
}

func backupPath(dir, label string) string {
	return filepath.Join(dir, BackupDir, time.Now().UTC().Format("20060102-150405.000-")+label)
}

// withExisting opens a database file, and neither creates nor migrates it.
func withExisting(path, options string, use func(*sql.DB) error) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := os.Stat(absolute); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s", path)
	}
	db, err := sql.Open("sqlite3", fileURI(absolute)+"?mode=rw"+options)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// copyTo gives the copy its name only once all of it is on the disk.
func copyTo(ctx context.Context, db *sql.DB, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists: name another file", to)
	}
	folder, err := filepath.Abs(filepath.Dir(to))
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(folder, filepath.Base(to)+".partial-*")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("write %s: %w", to, failed.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("write %s: %w", to, err)
	}
	return moveDurably(partial.Name(), to)
}

func moveDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	_ = folder.Sync() // not every file system can sync a folder, which SQLite also lets pass
	return folder.Close()
}

// checkWhole refuses a database that is damaged, is not ours, or is newer than this program.
func checkWhole(ctx context.Context, db *sql.DB) error {
	var verdict string
	if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return fmt.Errorf("it is damaged: %s", verdict)
	}
	var ours bool
	err := db.QueryRowContext(ctx, `SELECT count(*) = 2 FROM sqlite_schema WHERE name IN ('goose_db_version', 'course_runs')`).Scan(&ours)
	if err != nil {
		return err
	}
	if !ours {
		return errors.New("it is not a Termwise database")
	}
	_, _, err = schemaOf(ctx, db)
	return err
}

// inUse asks for the lock that any other connection to a WAL database denies. A damaged database is not in use.
func inUse(ctx context.Context, dir string) bool {
	err := withExisting(filepath.Join(dir, FileName), "&_locking_mode=EXCLUSIVE&_busy_timeout=0", func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, `BEGIN EXCLUSIVE; COMMIT`)
		return err
	})
	cause, ok := errors.AsType[sqlite3.Error](err)
	return ok && cause.Code == sqlite3.ErrBusy
}

// setAside moves the database away with its side files, which would corrupt any other put in its place.
func setAside(dir string) (kept string, err error) {
	folder := backupPath(dir, "replaced")
	for _, name := range []string{FileName + "-shm", FileName + "-wal", FileName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return "", err
		}
		if err := moveDurably(filepath.Join(dir, name), filepath.Join(folder, name)); err != nil {
			return "", err
		}
		kept = folder
	}
	return kept, nil
}
