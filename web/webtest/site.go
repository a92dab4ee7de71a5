// Package webtest runs the site on a real database for tests, and visits it by HTTP or in Chromium.
package webtest

import (
	"bytes"
	"context"
	"html"
	"io"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/batch"
	"termwise/internal/sched"
	"termwise/web"
)

// Site is a server on loopback, with the demo installed. It stops when its test ends.
type Site struct {
	URL string
	App *app.App
	// Stop ends it sooner, so that another can open its directory.
	Stop func()
}

// NewSite serves the database in a directory, such as one from [testing.T.TempDir]. Its time limits are [sched.Unhurried].
func NewSite(t testing.TB, dir string) *Site {
	unhurried := sched.Unhurried(context.Background())
	a, err := app.Open(unhurried, dir)
	require.NoError(t, err)
	require.NoError(t, a.InstallDemo(t.Context()))
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	require.NoError(t, a.ServeForecasts(t.Context(), "", batch.Credentials{}, log))
	server := httptest.NewUnstartedServer(web.Handler(a, web.Options{Hosts: []string{"plans.example"}, Log: log}))
	server.Config.BaseContext = func(net.Listener) context.Context { return unhurried }
	server.Start()
	site := &Site{URL: server.URL, App: a, Stop: sync.OnceFunc(func() {
		server.Close()
		assert.NoError(t, a.Close())
	})}
	t.Cleanup(func() {
		site.Stop()
		assert.NoError(t, batch.Remove(filepath.Join(dir, "queue")))
	})
	return site
}

// Visitor is one person with their own cookies and no JavaScript.
type Visitor struct {
	*http.Client
	Site *Site
	t    testing.TB
}

// Visitor arrives for the first time.
func (s *Site) Visitor(t testing.TB) *Visitor {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &Visitor{&http.Client{Jar: jar, Transport: newTransport(t)}, s, t}
}

// newTransport is not shared, since a test server that closes also closes the default one's connections.
func newTransport(t testing.TB) *http.Transport {
	transport := &http.Transport{ExpectContinueTimeout: time.Hour}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// Page is a response, once redirects are followed and any progress has ended.
type Page struct {
	Status int
	Path   string
	Header http.Header
	Body   string
}

var tags = regexp.MustCompile(`<[^>]*>`)

// Text is the page's words, with no markup and single spaces.
func (p Page) Text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(p.Body, " "))), " ")
}

// Send makes a request, after change, if any, has adjusted it.
func (v *Visitor) Send(method, path, contentType string, body io.Reader, change ...func(*http.Request)) Page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.Site.URL+path, body)
	require.NoError(v.t, err)
	request.Header.Set("Content-Type", contentType)
	if request.ContentLength > 1<<20 {
		request.Header.Set("Expect", "100-continue") // as curl does: a client that is still sending may miss a refusal
	}
	for _, adjust := range change {
		adjust(request)
	}
	response, err := v.Do(request)
	require.NoError(v.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(v.t, err)
	if bytes.Contains(data, []byte(`<div id="progress"`)) {
		return v.Get(response.Request.URL.RequestURI())
	}
	return Page{response.StatusCode, response.Request.URL.Path, response.Header, string(data)}
}

// Get opens a page.
func (v *Visitor) Get(path string) Page {
	v.t.Helper()
	return v.Send(http.MethodGet, path, "", nil)
}

// Post sends a form, given as names and values in turn.
func (v *Visitor) Post(path string, fields ...string) Page {
	v.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return v.Send(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// Upload sends a catalog file and, if given, a programs file.
func (v *Visitor) Upload(path string, files ...string) Page {
	v.t.Helper()
	var parts []string
	for i, text := range files {
		parts = append(parts, [...]string{"courses.csv", "programs.csv"}[i], text)
	}
	return v.PostFiles(path, parts...)
}

// PostFiles sends a form that can hold files, given as names and values in turn. A name such as
// "plan.json" is a file of that name, in the field "plan".
func (v *Visitor) PostFiles(path string, parts ...string) Page {
	v.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(parts); i += 2 {
		field, _, isFile := strings.Cut(parts[i], ".")
		if !isFile {
			require.NoError(v.t, form.WriteField(field, parts[i+1]))
			continue
		}
		part, err := form.CreateFormFile(field, parts[i])
		require.NoError(v.t, err)
		_, err = io.WriteString(part, parts[i+1])
		require.NoError(v.t, err)
	}
	require.NoError(v.t, form.Close())
	return v.Send(http.MethodPost, path, form.FormDataContentType(), &body)
}

// Import uploads and confirms a new catalog, and returns its path.
func (v *Visitor) Import(name string, files ...string) string {
	v.t.Helper()
	stored := v.Post(v.Upload("/imports", files...).Path+"/confirm", "name", name)
	require.Equal(v.t, http.StatusOK, stored.Status, stored.Text())
	return stored.Path
}
