package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"termwise/internal/app"
	"termwise/web/api"
	"termwise/web/webtest"
)

// dataWithToken makes a data directory with one guest, and returns their token.
func dataWithToken(t *testing.T) (dir, token string) {
	dir = t.TempDir()
	require.NoError(t, (&dataFlags{dir}).withApp(t.Context(), func(a *app.App) (err error) {
		token, err = a.AddAPIToken(t.Context(), &app.User{}, "Test", app.DefaultTokenDays)
		return err
	}))
	return dir, token
}

// addressIn reads where a server says that it is, and lets it go on talking.
func addressIn(t *testing.T, output io.Reader) string {
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	go io.Copy(io.Discard, output) //nolint:errcheck // it ends with the server
	return regexp.MustCompile(`http://[\d.:]+`).FindString(line)
}

type sharedLog struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *sharedLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *sharedLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// serving runs termwise with no command, until the site's Stop.
func serving(t *testing.T, args ...string) (*webtest.Site, *sharedLog) {
	ctx, stop := context.WithCancel(t.Context())
	greeting, stdout := io.Pipe()
	exit, log := make(chan int, 1), &sharedLog{}
	go func() {
		defer stdout.Close()
		exit <- run(ctx, append(args, "--addr", "127.0.0.1:0"), stdout, log)
	}()
	site := &webtest.Site{Stop: sync.OnceFunc(func() {
		stop()
		assert.Equal(t, exitDone, <-exit, log.String())
	})}
	t.Cleanup(site.Stop)
	site.URL = addressIn(t, greeting)
	return site, log
}

func TestStoppingCancelsSearchesAndLeavesNoGoroutine(t *testing.T) {
	before := goleak.IgnoreCurrent()
	data := t.TempDir()
	site, _ := serving(t, "--data", data, "--metrics-addr", "127.0.0.1:0")
	v := site.Visitor(t)
	assert.Equal(t, "ok\n", v.Get("/healthz").Body)
	assert.Equal(t, exitDone, termwise(t, "import", demoCatalog, "--data", data).exit, "an import while serving")
	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for range 10 {
		assert.Equal(t, http.StatusSeeOther, v.Post("/catalogs/demo/plan", "goal", "all").Status, "a search that nobody waits for")
	}
	site.Stop()
	v.CloseIdleConnections()
	assert.NoFileExists(t, filepath.Join(data, "termwise.db-wal"), "the database was closed")
	for began := time.Now(); goleak.Find(before) != nil && time.Since(began) < time.Minute; {
		continue // each look allows a goroutine that is ending less than a second
	}
	goleak.VerifyNone(t, before)
}

func TestLogsAndMetricsHoldPatternsAndNoURL(t *testing.T) {
	data, token := dataWithToken(t)
	for name, value := range map[string]string{"DATA": data, "METRICS_ADDR": "127.0.0.1:0", "LOG_LEVEL": "debug", "LOG_FORMAT": "json", "PROXY": "127.0.0.1,10.0.0.0/8"} {
		t.Setenv("TERMWISE_"+name, value)
	}
	site, log := serving(t)
	v := site.Bearer(t, token)
	for _, path := range []string{"/plans/secret?q=secret", api.Prefix + "/plans/secret", "/secret", api.Prefix + "/secret", "/metrics"} {
		assert.Equal(t, http.StatusNotFound, v.Get(path).Status, path)
	}
	v.Send("secret", "/", "", nil)

	private := &webtest.Site{URL: "http://" + regexp.MustCompile(`"address":"(.*?)"`).FindStringSubmatch(log.String())[1]}
	metrics := private.Visitor(t).Get("/metrics").Body
	assert.Contains(t, metrics, `termwise_request_duration_seconds_count{method="GET",route="/plans/:plan",status="404"} 1`)
	assert.Contains(t, metrics, "termwise_jobs 0")
	assert.Contains(t, log.String(), `"route":"/api/v1/plans/:plan","status":404`)
	assert.NotContains(t, metrics+log.String(), "secret")
	assert.NotContains(t, metrics+log.String(), token)
}

func TestBackupWhileServingAndRestore(t *testing.T) {
	data, token := dataWithToken(t)
	file := filepath.Join(t.TempDir(), "backup.db")
	site, _ := serving(t, "--data", data)
	v := site.Bearer(t, token)
	saved := v.SendJSON("POST", api.Prefix+"/catalogs/demo/plans", scheduleAt(1))
	require.Equal(t, exitDone, termwise(t, "backup", file, "--data", data).exit)
	require.Equal(t, http.StatusNoContent, v.SendJSON("DELETE", saved.Header.Get("Location"), "").Status)
	assert.Contains(t, termwise(t, "restore", file, "--data", data).stderr, "stop the server first")
	site.Stop()

	assert.Contains(t, termwise(t, "restore", file, "--data", data).stdout, "The database that it replaced is in")
	site, _ = serving(t, "--data", data)
	assert.Equal(t, saved.Body, site.Bearer(t, token).Get(saved.Header.Get("Location")).Body)
}

func TestTheAPIGivesTheJSONOfTheCommands(t *testing.T) {
	v := webtest.NewSite(t, t.TempDir()).Visitor(t)
	const demo, goal = api.Prefix + "/catalogs/demo", `{"goal": "CS 470", "start": "Fall 2040"}`
	const schedule = `{"terms": [{"courses": ["CS 102"]}], "request": {"programs": ["Biology BS"], "start": "Fall 2040"}}`
	const impossible = `{"goal": "CS 470", "start": "Fall 2040", "terms": 1}`
	text := func(path string) string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(data)
	}
	timing := regexp.MustCompile(`"solve_ms":[\d.e-]+`)
	for _, same := range []struct {
		answer webtest.Page
		args   []string
	}{
		{v.Get(demo + "/check"), []string{"check"}},
		{v.Upload(api.Prefix+"/check", text(demoCatalog), text(demoPrograms)), []string{"check"}},
		{v.SendJSON("POST", demo+"/plan?explain=true", goal), []string{"plan", "--explain", "--request", written(t, "r.json", goal)}},
		{v.SendJSON("POST", demo+"/plan", impossible), []string{"plan", "--request", written(t, "r.json", impossible)}},
		{v.SendJSON("POST", demo+"/verify", schedule), []string{"verify", "--schedule", written(t, "s.json", schedule)}},
		{v.SendJSON("POST", demo+"/orderings?list=3&skip=1", goal), []string{"orderings", "--list=3", "--skip=1", "--request", written(t, "r.json", goal)}},
	} {
		printed := termwise(t, append(same.args, demoCatalog, "--programs", demoPrograms, "--json")...)
		require.Equal(t, http.StatusOK, same.answer.Status, same.answer.Body)
		assert.Equal(t, timing.ReplaceAllString(printed.stdout, ""), timing.ReplaceAllString(same.answer.Body, ""), strings.Join(same.args, " "))
	}
}
