package store

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBoundValuesDoNotShapeAStatement(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer s.Close()
	scanStep := func(rows *sql.Rows, step *string) error { return rows.Scan(new(int), new(int), new(int), step) }
	// The index holds only the rows with an empty subject, so it fits only if SQLite looks at the value.
	const query = `EXPLAIN QUERY PLAN SELECT owner_id FROM accounts WHERE username = 'a' AND subject = `
	written, err := find(t.Context(), s, scanStep, query+`''`)
	require.NoError(t, err)
	assert.Contains(t, written, "accounts_by_username")
	bound, err := find(t.Context(), s, scanStep, query+`?`, "")
	require.NoError(t, err)
	assert.NotContains(t, bound, "accounts_by_username")
}
