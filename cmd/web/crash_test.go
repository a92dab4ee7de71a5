package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/store"
	"termwise/web/api"
)

var kills = flag.Int("kills", 8, "how many times TestKillsLoseNothingAcknowledged kills the server")

// serveInChild names the data directory for a test binary that is to be the server.
const serveInChild = "SERVE_IN_CHILD"

// child is the server in a process of its own, with a token of one of its users.
type child struct {
	*exec.Cmd
	url, token string
}

// startChild runs the calling test again as the server. That test must begin with [serveIfChild].
func startChild(t *testing.T, dir, token string) child {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env, command.Stderr = append(os.Environ(), serveInChild+"="+dir), t.Output()
	greeting, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	return child{command, addressIn(t, greeting), token}
}

func serveIfChild() {
	if dir := os.Getenv(serveInChild); dir != "" {
		os.Args = []string{"termwise", "serve", "--addr", "127.0.0.1:0", "--data", dir}
		main()
	}
}

// call fails only where no whole answer comes. Any answer must be a success.
func (c child) call(t *testing.T, method, path, contentType string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(t.Context(), method, c.url+api.Prefix+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {contentType}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err == nil && !assert.Less(t, response.StatusCode, 300, "%s %s: %s", method, path, data) {
		err = io.ErrUnexpectedEOF
	}
	return data, err
}

func ask[T any](t *testing.T, c child, method, path, body string) (value T) {
	data, err := c.call(t, method, path, "application/json", strings.NewReader(body))
	require.NoError(t, err)
	if len(data) > 0 {
		require.NoError(t, json.Unmarshal(data, &value))
	}
	return value
}

// importedCourses takes two transactions to store, besides those that begin and publish a version.
const importedCourses = 3000

// titleIn differs from version to version for most courses. The rest are shared with the version before.
func titleIn(version, course int) string { return fmt.Sprint("Version ", version*min(course%4, 1)) }

func (c child) importVersion(t *testing.T, path string, version int) (report app.ImportReport, err error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("courses", "courses.csv") // writing to memory cannot fail
	fmt.Fprintln(file, "code,title,credits,prerequisites")
	for i := range importedCourses {
		fmt.Fprintf(file, "C %d,%s,3,%s\n", i, titleIn(version, i), strings.Repeat("C 0", min(i, 1)))
	}
	_ = form.Close()
	data, err := c.call(t, "POST", path, form.FormDataContentType(), &body)
	if err == nil {
		err = json.Unmarshal(data, &report)
	}
	return report, err
}

func scheduleAt(revision int) string {
	return fmt.Sprintf(`{"note": "Revision %d", "terms": [{"courses": ["CS 101"]}]}`, revision)
}

func TestKillsLoseNothingAcknowledged(t *testing.T) {
	serveIfChild()
	dir, token := dataWithToken(t)
	server := startChild(t, dir, token)
	saved := "/plans/" + ask[api.PlanSummary](t, server, "POST", "/catalogs/demo/plans", scheduleAt(1)).ID
	began := time.Now()
	first, err := server.importVersion(t, "/catalogs", 1)
	require.NoError(t, err)
	window := 3 * time.Since(began)
	ask[any](t, server, "DELETE", "/catalogs/"+first.ID, "")

	random, revision := rand.New(rand.NewPCG(8, 200)), 1
	var imports, drafts, left int
	for range *kills {
		var version int // the last that was acknowledged, as revision is
		var work sync.WaitGroup
		work.Go(func() {
			for path := "/catalogs"; version < 20; version++ {
				report, err := server.importVersion(t, path, version+1)
				if err != nil {
					return
				}
				path = "/catalogs/" + report.ID + "/versions"
			}
		})
		work.Go(func() {
			for ; ; revision++ {
				if _, err := server.call(t, "PUT", fmt.Sprint(saved, "?revision=", revision), "application/json", strings.NewReader(scheduleAt(revision+1))); err != nil {
					return
				}
			}
		})
		time.Sleep(time.Duration(random.Int64N(int64(window))))
		require.NoError(t, server.Process.Kill())
		require.Error(t, server.Wait())
		work.Wait()

		server = startChild(t, dir, token) // the server itself recovers the files
		drafts, imports = drafts+checkFiles(t, dir)-left, imports+version
		revision = checkPlan(t, server, saved, revision)
		checkAndDeleteImport(t, server, version)
		left = checkFiles(t, dir)
	}
	t.Logf("%d kills, %d of them inside a draft; %d imports and %d edits were acknowledged", *kills, drafts, imports, revision-1)
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, server.Wait(), "SIGTERM is a clean stop")
}

// checkFiles also counts the drafts that kills have left, which nobody can see.
func checkFiles(t *testing.T, dir string) (drafts int) {
	db, err := sql.Open("sqlite3", filepath.Join(dir, store.FileName)+"?_query_only=on")
	require.NoError(t, err)
	defer db.Close()
	var integrity string
	var dangling, halves int
	require.NoError(t, db.QueryRow(`SELECT (SELECT group_concat(integrity_check) FROM pragma_integrity_check), (SELECT count(*) FROM pragma_foreign_key_check),
		(SELECT count(*) FROM versions v WHERE number AND courses != (SELECT count(*) FROM version_courses WHERE version_id = v.id)),
		(SELECT count(*) FROM versions WHERE number IS NULL)`).Scan(&integrity, &dangling, &halves, &drafts))
	require.Equal(t, []any{"ok", 0, 0}, []any{integrity, dangling, halves})
	return drafts
}

// checkPlan allows one edit more than was acknowledged, whose answer the kill cut off.
func checkPlan(t *testing.T, server child, path string, acknowledged int) (revision int) {
	got := ask[struct {
		Revision int
		Schedule struct{ Note string }
	}](t, server, "GET", path, "")
	require.Contains(t, []int{acknowledged, acknowledged + 1}, got.Revision)
	require.Equal(t, fmt.Sprint("Revision ", got.Revision), got.Schedule.Note)
	return got.Revision
}

func checkAndDeleteImport(t *testing.T, server child, acknowledged int) {
	catalogs := ask[struct{ Items []api.CatalogSummary }](t, server, "GET", "/catalogs", "").Items
	if acknowledged == 0 && len(catalogs) == 1 {
		return
	}
	require.Len(t, catalogs, 2, "the demo, and this round's import")
	imported := catalogs[0]
	require.Contains(t, []int{acknowledged, acknowledged + 1}, imported.Version)
	courses := ask[app.CheckedCatalog](t, server, "GET", "/catalogs/"+imported.ID+"/check", "").Courses
	require.Len(t, courses, importedCourses)
	for i, course := range courses {
		require.Equal(t, titleIn(imported.Version, i), course.Title)
	}
	ask[any](t, server, "DELETE", "/catalogs/"+imported.ID, "")
}
