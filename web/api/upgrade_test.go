package api_test

import (
	"database/sql"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
	"termwise/web"
	"termwise/web/api"
	"termwise/web/webtest"
)

var storeSchema = flag.Bool("store-schema", false, "add a database of today's schema to testdata, as each release must")

// A stored database has one account, with a catalog in two versions and a plan on the first that was changed once.
// It is never written again, as it stands for what users have on their disks.
func TestEveryStoredDatabaseOpens(t *testing.T) {
	if *storeSchema {
		storeDatabase(t)
	}
	files, err := filepath.Glob("testdata/schema-*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			statements, err := os.ReadFile(file)
			require.NoError(t, err)
			dir := t.TempDir()
			_, err = openDatabase(t, dir).Exec(string(statements))
			require.NoError(t, err)

			site := webtest.NewSite(t, dir)
			student := site.Visitor(t)
			student.Post("/sign-in", "username", "student", "password", webtest.Password)
			require.Contains(t, student.Get("/").Text(), "Old plan")
			v := site.Caller(t, student.User())
			listed := webtest.Decoded[list[api.PlanSummary]](t, v.Get(v1+"/plans"), 200).Items[0]
			saved, catalog := v1+"/plans/"+listed.ID, v1+"/catalogs/"+listed.Catalog

			got := webtest.Decoded[savedPlan](t, v.Get(saved), 200)
			assert.Equal(t, []any{2, 1, "B+"}, []any{got.Revision, got.CatalogVersion, got.Schedule.Request.Completed[0].Grade})
			assert.Equal(t, "Fall 2041", got.Schedule.Terms[2].Name)
			assert.Equal(t, "Minerals", got.Schedule.Terms[2].Courses[0].Title)
			assert.True(t, webtest.Decoded[plan.Verdict](t, v.Get(saved+"/verify"), 200).Valid)
			assert.Equal(t, v.Upload(v1+"/check", courses+addedCourse, programs).Body, v.Get(catalog+"/check").Body)

			assert.Equal(t, http.StatusOK, student.Post("/plans/"+listed.ID+"/edit", "revision", "2", "undo", "").Status)
			assert.Len(t, webtest.Decoded[savedPlan](t, v.Get(saved), 200).Schedule.Terms, 2)
			assert.Equal(t, 3, webtest.Decoded[app.ImportReport](t, v.Upload(catalog+"/versions", courses), 201).Version)
		})
	}
}

const addedCourse = "GEO 301,Volcanoes,4,\"GEO 201 (min C) or \"\"consent\"\"\"\n"

func storeDatabase(t *testing.T) {
	dir := t.TempDir()
	a, err := app.Open(t.Context(), dir)
	require.NoError(t, err)
	defer a.Close()
	server := httptest.NewServer(web.Handler(a, web.Options{}))
	defer server.Close()
	site := &webtest.Site{URL: server.URL, App: a}
	student := site.Member(t, "student", store.Student)
	v := site.Caller(t, student.User())

	catalog := create(t, v.Upload(v1+"/catalogs?name=Old+College", courses, programs))
	found := student.Post("/catalogs/"+path.Base(catalog)+"/plan", "programs", "Geology", "start", "Fall 2040", "completed", "ART 101 B+")
	saved := student.Post(found.Path+"/save", "name", "Old plan")
	require.Equal(t, http.StatusOK, student.Post(saved.Path+"/edit", "revision", "1", "edits", `[{"kind": "move", "entry": 1, "term": 2}]`).Status)
	create(t, v.Upload(catalog+"/versions", courses+addedCourse))

	db := openDatabase(t, dir)
	name := fmt.Sprintf("testdata/schema-%s.sql", column(t, db, `SELECT max(version_id) FROM goose_db_version`)[0])
	require.NoFileExists(t, name)
	statements := column(t, db, `SELECT sql FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`)
	for _, table := range column(t, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`) {
		values := column(t, db, `SELECT group_concat('quote("' || name || '")', ' || '','' || ') FROM pragma_table_info(?)`, table)[0]
		statements = append(statements, column(t, db, fmt.Sprintf(`SELECT 'INSERT INTO %s VALUES (' || %s || ')' FROM %[1]s`, table, values))...)
	}
	statements = append(statements, column(t, db, `SELECT sql FROM sqlite_schema WHERE type != 'table' AND sql NOT NULL`)...)
	require.NoError(t, os.WriteFile(name, []byte("BEGIN;\n"+strings.Join(statements, ";\n")+";\nCOMMIT;\n"), 0o644))
}

func column(t *testing.T, db *sql.DB, query string, args ...any) (values []string) {
	rows, err := db.Query(query, args...)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		require.NoError(t, rows.Scan(&values[len(values)-1]))
	}
	require.NoError(t, rows.Err())
	return values
}
