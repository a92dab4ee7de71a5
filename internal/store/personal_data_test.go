package store

import (
	"bytes"
	"database/sql"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// missedTables names what downloading, deleting or merging a person's data would miss or trip over.
func missedTables(t *testing.T, s *Store) []string {
	impersonal := []string{"goose_db_version", "sqlite_sequence"}
	tx, err := s.readers.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { require.NoError(t, tx.Rollback()) }()
	keys, err := cascades(t.Context(), tx)
	require.NoError(t, err)
	tables, err := listIn(t.Context(), tx, scanValue[string], `SELECT name FROM sqlite_schema WHERE type = 'table'`)
	require.NoError(t, err)
	missed := slices.DeleteFunc(tables, func(table string) bool { return slices.Contains(impersonal, table) || ownedRows(keys, table) != "" })

	loose, err := listIn(t.Context(), tx, scanValue[string], `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		LEFT JOIN pragma_foreign_key_list(t.name) k ON k."from" = c.name
		WHERE t.type = 'table' AND (c.name LIKE '%owner%' OR k."table" = 'owners') AND (k."table" IS NOT 'owners' OR k.on_delete != 'CASCADE')`)
	require.NoError(t, err)
	return append(missed, loose...)
}

func TestEveryTableHangsFromItsOwner(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	assert.Empty(t, missedTables(t, s), "give each a foreign key with ON DELETE CASCADE that leads to owners")

	_, err := s.writer.Exec(`CREATE TABLE loose (note TEXT);
		CREATE TABLE half (plan_id TEXT REFERENCES plans ON DELETE CASCADE, owner_id INTEGER)`)
	require.NoError(t, err)
	assert.Equal(t, []string{"loose", "half.owner_id"}, missedTables(t, s))
}

func TestANewTableIsDownloadedMergedAndDeleted(t *testing.T) {
	s, ctx := mustOpen(t, t.TempDir()), t.Context()
	guest, err := s.AddGuest(ctx, []byte("guest"))
	require.NoError(t, err)
	account, err := s.AddAccount(ctx, Person{Username: "student"}, "hash", nil)
	require.NoError(t, err)
	_, err = s.writer.Exec(`CREATE TABLE books (a, b, owner_id REFERENCES owners ON DELETE CASCADE, PRIMARY KEY (a, b));
		CREATE TABLE pages (x, y, body, FOREIGN KEY (x, y) REFERENCES books ON DELETE CASCADE);
		INSERT INTO books VALUES (1, 1, ?), (1, 2, 1);
		INSERT INTO pages VALUES (1, 1, '{"mine":true}'), (1, 1, x'ff'), (1, 1, '[draft'), (1, 2, 'not mine')`, guest)
	require.NoError(t, err)

	require.NoError(t, s.SignIn(ctx, Credential{account, "hash"}, guest, nil, []byte("session")))
	files := map[string]*bytes.Buffer{}
	require.NoError(t, s.WritePersonalData(ctx, account, func(table string) (io.Writer, error) {
		files[table] = &bytes.Buffer{}
		return files[table], nil
	}))
	assert.Equal(t, `{"x":1,"y":1,"body":{"mine":true}}`+"\n"+`{"x":1,"y":1,"body":"FF"}`+"\n"+`{"x":1,"y":1,"body":"[draft"}`+"\n", files["pages"].String()) //nolint:testifylint // JSON lines are not one document

	require.NoError(t, s.DeleteOwner(ctx, account))
	left, err := list(ctx, s, scanValue[sql.NullString], `SELECT body FROM pages`)
	require.NoError(t, err)
	assert.Equal(t, []sql.NullString{{String: "not mine", Valid: true}}, left)
}

func TestSignInFailsOnceThePasswordHasChanged(t *testing.T) {
	s, ctx := mustOpen(t, t.TempDir()), t.Context()
	account, err := s.AddAccount(ctx, Person{Username: "student"}, "old", nil)
	require.NoError(t, err)
	require.NoError(t, s.SetPassword(ctx, Credential{account, "new"}, nil))
	require.ErrorIs(t, s.SignIn(ctx, Credential{account, "old"}, 0, nil, []byte("session")), ErrNotFound)
	_, err = s.SessionPerson(ctx, []byte("session"), time.Time{})
	assert.ErrorIs(t, err, ErrNotFound)
}
