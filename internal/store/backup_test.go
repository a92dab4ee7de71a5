package store

import (
	"database/sql"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rowsOf reads every row of every table of a database file, and checks its integrity and its references.
func rowsOf(t *testing.T, path string) map[string][][]any {
	tables := map[string][][]any{}
	require.NoError(t, withExisting(path, "", func(db *sql.DB) error {
		read := func(query string) (all [][]any) {
			rows, err := db.Query(query)
			require.NoError(t, err)
			defer rows.Close()
			columns, err := rows.Columns()
			require.NoError(t, err)
			for rows.Next() {
				values, into := make([]any, len(columns)), make([]any, len(columns))
				for i := range values {
					into[i] = &values[i]
				}
				require.NoError(t, rows.Scan(into...))
				all = append(all, values)
			}
			require.NoError(t, rows.Err())
			return all
		}
		require.Equal(t, [][]any{{"ok"}}, read(`PRAGMA integrity_check`))
		require.Empty(t, read(`PRAGMA foreign_key_check`))
		for _, table := range read(`SELECT name FROM sqlite_schema WHERE type = 'table'`) {
			tables[table[0].(string)] = read(`SELECT * FROM ` + table[0].(string))
		}
		return nil
	}))
	return tables
}

func TestBackupsAreWholeWhileWritesGoOn(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	s, draft := mustOpen(t, dir), chain(300)
	published := mustPublish(t, s, draft)
	id, err := s.AddPlan(ctx, Plan{Owner: ServerOwner, Version: published.Version.ID, Name: "1"})
	require.NoError(t, err)

	var acknowledged atomic.Int64
	var done atomic.Bool
	var writing sync.WaitGroup
	defer writing.Wait()
	defer done.Store(true)
	writing.Go(func() {
		for p, err := s.Plan(ctx, id); assert.NoError(t, err) && !done.Load(); {
			acknowledged.Store(int64(p.Revision))
			p.Name = strconv.Itoa(p.Revision + 1)
			if err = s.UpdatePlan(ctx, &p); err == nil {
				_, err = s.Publish(ctx, chain(50))
			}
		}
	})
	for range 4 {
		before, file, elsewhere := acknowledged.Load(), filepath.Join(t.TempDir(), "odd ?#% name.db"), filepath.Join(t.TempDir(), "new")
		require.NoError(t, Backup(ctx, dir, file))
		kept, err := Restore(ctx, elsewhere, file)
		require.NoError(t, err)
		assert.Empty(t, kept)
		assert.Equal(t, rowsOf(t, file), rowsOf(t, filepath.Join(elsewhere, FileName)))

		restored := mustOpen(t, elsewhere)
		assertHolds(t, restored, published.Version, draft.Contents)
		p, err := restored.Plan(ctx, id)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, int64(p.Revision), before)
		assert.Equal(t, strconv.Itoa(p.Revision), p.Name)
		assert.Zero(t, count(t, restored, `versions v WHERE number AND courses != (SELECT count(*) FROM version_courses WHERE version_id = v.id)`))
		for _, path := range []string{file, filepath.Join(elsewhere, FileName)} {
			info, err := os.Stat(path)
			require.NoError(t, err)
			assert.Equal(t, os.FileMode(0o600), info.Mode().Perm(), path)
		}
	}
}

func TestBackupAndRestoreDestroyNothing(t *testing.T) {
	dir, files, ctx := t.TempDir(), t.TempDir(), t.Context()
	database, good := filepath.Join(dir, FileName), filepath.Join(files, "good.db")
	assert.ErrorContains(t, Backup(ctx, dir, good), "there is no database")
	assert.NoFileExists(t, database)

	s := mustOpen(t, dir)
	mustPublish(t, s, chain(500))
	require.NoError(t, Backup(ctx, dir, good))
	assert.Equal(t, rowsOf(t, database), rowsOf(t, good))
	assert.ErrorContains(t, Backup(ctx, dir, good), "exists")
	mustPublish(t, s, chain(2))
	latest := rowsOf(t, database)
	_, err := Restore(ctx, dir, good)
	assert.ErrorContains(t, err, "stop the server first")
	require.NoError(t, s.Close())

	whole, err := os.ReadFile(good)
	require.NoError(t, err)
	for name, bad := range map[string]struct {
		data       []byte
		sql, cause string
	}{
		"text":      {data: []byte("code,title\nA 1,Not a database at all\n"), cause: "not a database"},
		"empty":     {cause: "not a Termwise database"},
		"cut short": {data: whole[:len(whole)/2], cause: "malformed"},
		"newer":     {whole, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`, "a newer Termwise"},
	} {
		file := filepath.Join(files, name)
		require.NoError(t, os.WriteFile(file, bad.data, 0o600))
		if bad.sql != "" {
			execute(t, file, bad.sql)
		}
		_, err := Restore(ctx, dir, file)
		assert.ErrorContains(t, err, bad.cause, name)
	}
	assert.Equal(t, latest, rowsOf(t, database))

	kept, err := Restore(ctx, dir, good)
	require.NoError(t, err)
	assert.Equal(t, latest, rowsOf(t, filepath.Join(kept, FileName)))
	assert.Equal(t, rowsOf(t, good), rowsOf(t, database))

	require.NoError(t, os.WriteFile(database, []byte("ruined beyond opening"), 0o600))
	_, err = Restore(ctx, dir, good)
	require.NoError(t, err)
	assert.Equal(t, rowsOf(t, good), rowsOf(t, database))
}

func TestAnUpgradeBeginsWithABackup(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	database, err := createPrivately(dir)
	require.NoError(t, err)
	require.NoError(t, withExisting(database, "", func(db *sql.DB) error {
		provider, _, err := schemaOf(ctx, db)
		require.NoError(t, err)
		_, err = provider.UpByOne(ctx)
		return err
	}))
	execute(t, database, `INSERT INTO owners (id) VALUES (7)`)
	old := rowsOf(t, database)

	inTheWay := filepath.Join(dir, BackupDir)
	require.NoError(t, os.WriteFile(inTheWay, nil, 0o600))
	_, err = Open(ctx, dir)
	assert.ErrorContains(t, err, "back up before upgrading")
	assert.Equal(t, old, rowsOf(t, database), "with no backup there is no upgrade")
	require.NoError(t, os.Remove(inTheWay))

	assert.Equal(t, 1, count(t, mustOpen(t, dir), `owners WHERE id = 7`))
	mustOpen(t, dir)
	backups, err := filepath.Glob(filepath.Join(dir, BackupDir, "*"))
	require.NoError(t, err)
	require.Len(t, backups, 1, "only the first opening upgrades")
	assert.Equal(t, old, rowsOf(t, backups[0]))
}

func execute(t *testing.T, path, statements string) {
	require.NoError(t, withExisting(path, "", func(db *sql.DB) error {
		_, err := db.Exec(statements)
		return err
	}))
}
