package api_test

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/sheet"
	"termwise/internal/store"
	"termwise/web"
	"termwise/web/webtest"
)

// watchConnections opens the database of a directory, and returns a way to set a pragma on every connection made from now on.
func watchConnections(t *testing.T, dir string) (db *sql.DB, set func(pragma string)) {
	db = openDatabase(t, dir)
	var mu sync.Mutex
	var connections []*sqlite3.SQLiteConn
	driver := db.Driver().(*sqlite3.SQLiteDriver)
	driver.ConnectHook = func(c *sqlite3.SQLiteConn) error {
		mu.Lock()
		defer mu.Unlock()
		connections = append(connections, c)
		return nil
	}
	t.Cleanup(func() { driver.ConnectHook = nil })
	return db, func(pragma string) {
		mu.Lock()
		defer mu.Unlock()
		for _, c := range connections {
			_, _ = c.Exec("PRAGMA "+pragma, nil) // one that has been closed refuses
		}
	}
}

func manyCourses(n int) string {
	var file strings.Builder
	file.WriteString("code,title\n")
	for i := range n {
		fmt.Fprintf(&file, "BIG %d,Course %d\n", i, i)
	}
	return file.String()
}

func TestAFullDiskOrALockedFileLosesNothing(t *testing.T) {
	faults := map[string]func(*testing.T, *sql.DB, func(string)) (mend func()){
		"full disk": func(_ *testing.T, _ *sql.DB, set func(string)) func() {
			set("max_page_count = 1") // which means no more than it has
			return func() { set("max_page_count = 1000000") }
		},
		"locked file": func(t *testing.T, db *sql.DB, set func(string)) func() {
			set("busy_timeout = 0")
			other, err := db.Begin()
			require.NoError(t, err)
			_, err = other.Exec(`UPDATE plans SET name = 'Never committed'`)
			require.NoError(t, err)
			return func() { assert.NoError(t, other.Rollback()) }
		},
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			db, set := watchConnections(t, dir)
			v := webtest.NewSite(t, dir).Caller(t, &app.User{})
			catalog, saved := importAndSave(t, v, "Ours")
			state := func() []string {
				return []string{v.Get(v1 + "/catalogs").Body, v.Get(v1 + "/plans").Body, v.Get(catalog + "/export").Body, v.Get(saved).Body}
			}
			long := `{"terms": [{"courses": [` + strings.Repeat(`"ART 101", `, 3000) + `"GEO 101"]}]}`
			writes := func() []webtest.Page {
				return []webtest.Page{
					v.SendJSON("PUT", saved+"?revision=1", long), v.SendJSON("POST", catalog+"/plans", long),
					v.Upload(catalog+"/versions", manyCourses(3000)), v.Upload(v1+"/catalogs", manyCourses(3000)),
				}
			}
			before, mend := state(), fault(t, db, set)
			for _, page := range writes() {
				assert.Contains(t, problemOf(t, page, 503).Detail, "nothing was changed")
				assert.NotEmpty(t, page.Header.Get("Retry-After"))
			}
			student := v.Site.Visitor(t)
			refused := student.Post(student.Upload("/imports", manyCourses(3000)).Path+"/confirm", "name", "By a page")
			assert.Equal(t, http.StatusServiceUnavailable, refused.Status)
			assert.Contains(t, refused.Text(), "nothing was changed")
			assert.Equal(t, before, state(), "reading goes on")

			mend()
			for _, page := range writes() {
				assert.Less(t, page.Status, 300, page.Body)
			}
		})
	}
}

func TestOverloadIsRefusedWhilePagesGoOn(t *testing.T) {
	greedy := newCaller(t)
	var refused webtest.Page
	for range 5000 {
		if refused = greedy.SendJSON("POST", v1+"/catalogs/demo/plan", `{"goal": "CS 101"}`); refused.Status != http.StatusOK {
			break
		}
	}
	problemOf(t, refused, 429)
	wait, err := strconv.Atoi(refused.Header.Get("Retry-After"))
	require.NoError(t, err)
	assert.Positive(t, wait)

	assert.Equal(t, http.StatusOK, greedy.Get(v1+"/catalogs/demo/courses").Status)
	assert.Equal(t, http.StatusOK, greedy.Site.Visitor(t).Post("/demo").Status, "a neighbour at the same address")
}

type endless struct{}

func (endless) Read(into []byte) (int, error) {
	clear(into)
	return len(into), nil
}

// swollenWorkbook is a few hundred kilobytes that unpack to more than a file may have.
func swollenWorkbook(t *testing.T) io.Reader {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	part, err := archive.Create("xl/worksheets/sheet1.xml")
	require.NoError(t, err)
	_, err = io.CopyN(part, endless{}, sheet.MaxFileSize+1)
	require.NoError(t, errors.Join(err, archive.Close()))
	return &file
}

func TestFilesPastALimitAreRefusedInBoundedMemory(t *testing.T) {
	// The handler is called directly, as a client that is still sending may not see the answer.
	handler := web.Handler(webtest.NewSite(t, t.TempDir()).App, web.Options{})
	// Garbage counts too, and the race detector doubles it, so the bound is a multiple of the limit that no input's size moves.
	const roomMiB = 12 * sheet.MaxFileSize >> 20
	tests := []struct {
		name, says string
		file       io.Reader
		status     int
		mostMiB    uint64
	}{
		{"endless.csv", "64 MiB", endless{}, 413, roomMiB},
		{"swollen.xlsx", "64 MiB", swollenWorkbook(t), 422, sheet.MaxFileSize >> 21},
		{"wide.csv", "1 MiB", strings.NewReader("code\nA 1" + strings.Repeat(",x", 4<<20)), 422, roomMiB},
		{"long.csv", "200,000 courses", strings.NewReader(manyCourses(3 * catalog.MaxCourses)), 422, roomMiB},
	}
	for _, tt := range tests {
		opening := fmt.Sprintf("--x\r\nContent-Disposition: form-data; name=courses; filename=%q\r\n\r\n", tt.name)
		body := io.MultiReader(strings.NewReader(opening), tt.file, strings.NewReader("\r\n--x--\r\n"))
		request, response := httptest.NewRequest(http.MethodPost, "http://localhost"+v1+"/check", body), httptest.NewRecorder()
		request.Header.Set("Content-Type", "multipart/form-data; boundary=x")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		handler.ServeHTTP(response, request)
		runtime.ReadMemStats(&after)
		page := webtest.Page{Status: response.Code, Header: response.Header(), Body: response.Body.String()}
		assert.Contains(t, problemOf(t, page, tt.status).Detail, tt.says)
		assert.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, tt.mostMiB, "MiB allocated in all, for %s", tt.name)
	}
}

func openDatabase(t *testing.T, dir string) *sql.DB {
	db, err := sql.Open("sqlite3", filepath.Join(dir, store.FileName))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}
