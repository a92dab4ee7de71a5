package web_test

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
	"termwise/web"
	"termwise/web/webtest"
)

const courses = `code,title,credits,prerequisites,offered,tags
GEO 101,Rocks,4,,,science
GEO 102,Cafés of the Earth,3,,Spring,
GEO 201,Minerals,4,GEO 101 (min C),,science
GEO 301,Volcanoes,4,GEO 201,Fall,
ART 101,Drawing,3,,,
`

const programs = "program,requirement,rule\nGeology,Core,GEO 301\nGeology,Breadth,ART 101 or GEO 102\n"

func newVisitor(t *testing.T) *webtest.Visitor { return webtest.NewSite(t, t.TempDir()).Visitor(t) }

func codesOf(schedule plan.Schedule) (codes []string) {
	for _, term := range schedule.Terms {
		for _, course := range term.Courses {
			codes = append(codes, course.Code)
		}
	}
	return codes
}

func assertSays(t *testing.T, page webtest.Page, status int, texts ...string) {
	t.Helper()
	assert.Equal(t, status, page.Status, page.Text())
	for _, text := range texts {
		assert.Contains(t, page.Text(), text)
	}
}

func TestEveryRouteKeepsPrivateThingsPrivate(t *testing.T) {
	access := map[string]policy{
		"GET /sign-in": open, "POST /sign-in": open, "GET /sign-up": open, "POST /sign-up": open, "POST /sign-out": members,
		"GET /sso": byLink, "GET /sso/callback": byLink, // no provider is set up
		"GET /setup/:ticket": byLink, "POST /setup/:ticket": byLink, "GET /reset/:ticket": byLink, "POST /reset/:ticket": byLink,
		"GET /account": open, "POST /account/name": members, "POST /account/password": members, "POST /account/tokens": open,
		"POST /account/tokens/:token/revoke": private, "GET /account/data": open, "POST /account/delete": open,
		"GET /people": admins, "GET /people/:person": admins, "POST /people/:person": admins,
		"POST /people/:person/reset": admins, "POST /people/:person/delete": admins, "POST /catalogs/:catalog/publish": private,
		"GET /plans/:plan/share": private, "POST /plans/:plan/share": private, "POST /plans/:plan/share/:share/revoke": private,
		"POST /plans/:plan/share/:share/comments": private, "POST /plans/:plan/share/:share/comments/:comment/delete": private,
		"GET /plans/:plan/suggestions/:comment": private, "POST /plans/:plan/suggestions/:comment": private,
		"GET /shared/:share": byLink, "GET /shared/:share/export": byLink, "POST /shared/:share/copy": byLink, // a revoked link
		"POST /shared/:share/comments": byLink, "POST /shared/:share/comments/:comment/delete": byLink,

		"GET /catalogs/:catalog/demand": private, "POST /catalogs/:catalog/demand": private,
		"GET /forecasts/:forecast": private, "GET /forecasts/:forecast/export": private, "POST /forecasts/:forecast/what-if": private,
		"POST /forecasts/:forecast/resume": private, "POST /forecasts/:forecast/delete": private, "POST /forecasts/:forecast/again": private,

		"GET /healthz": open, "GET /assets/:name": open, "GET /template/:format": open,
		"GET /": open, "POST /demo": open, "POST /typed": open, "POST /imports": open, "POST /jobs/:job/cancel": private,
		"GET /imports/:job": private, "POST /imports/:job/columns": private, "POST /imports/:job/settings": private,
		"POST /imports/:job/rule": private, "POST /imports/:job/missing": private, "POST /imports/:job/confirm": private,
		"GET /confirmations/:job": private,
		"GET /catalogs/:catalog":  private, "GET /catalogs/:catalog/course": private, "GET /catalogs/:catalog/layers": private,
		"GET /catalogs/:catalog/findings": private, "GET /catalogs/:catalog/programs": private, "GET /catalogs/:catalog/manage": private,
		"GET /catalogs/:catalog/export/:format": private, "POST /catalogs/:catalog/imports": private, "POST /catalogs/:catalog/delete": private,
		"POST /catalogs/:catalog/rename": private, "GET /catalogs/:catalog/plan": private, "POST /catalogs/:catalog/plan": private,
		"GET /results/:job": private, "GET /results/:job/export": private, "POST /results/:job/answers": private,
		"POST /results/:job/change": private, "POST /results/:job/other": private, "POST /results/:job/save": private,
		"GET /catalogs/:catalog/graph": private, "GET /catalogs/:catalog/metrics": private, "GET /catalogs/:catalog/orderings": private,
		"GET /catalogs/:catalog/health": private, "GET /catalogs/:catalog/versions": private, "GET /catalogs/:catalog/difference": private,
		"GET /catalogs/:catalog/edit/course": private, "GET /catalogs/:catalog/edit/program": private, "GET /catalogs/:catalog/edit/settings": private,
		"POST /catalogs/:catalog/edit/course": private, "POST /catalogs/:catalog/edit/program": private, "POST /catalogs/:catalog/edit/settings": private,
		"POST /catalogs/:catalog/edit/reading": private, "POST /catalogs/:catalog/edit/restore": private, "POST /catalogs/:catalog/copy": private,
		"GET /changes/:job": private, "GET /changes/:job/edit": private, "POST /changes/:job/save": private,
		"GET /plans/:plan/graph": private, "GET /plans/:plan/metrics": private, "GET /plans/:plan/orderings": private,
		"GET /plans/:plan/version": private, "POST /plans/:plan/version": private,
		"GET /plans/:plan": private, "GET /plans/:plan/export": private, "POST /plans/:plan/rename": private, "POST /plans/:plan/delete": private,

		"GET /schema/schedule.json": open, "POST /plans": open, "POST /catalogs/:catalog/board": private,
		"POST /catalogs/:catalog/record": private, "POST /catalogs/:catalog/ticks": private, "POST /catalogs/:catalog/transcript": private,
		"GET /transcripts/:job": private, "POST /transcripts/:job": private,
		"GET /scenarios/:job": private, "POST /scenarios/:job/take": private, "POST /scenarios/:job/remedies": private,
		"GET /plans/:plan/audit": private, "GET /plans/:plan/record": private, "GET /plans/:plan/what-if": private,
		"GET /plans/:plan/fits": private, "GET /plans/:plan/print": private, "GET /plans/:plan/request": private,
		"POST /plans/:plan/request": private, "POST /plans/:plan/edit": private, "POST /plans/:plan/ask": private,
		"POST /plans/:plan/transcript": private, "POST /plans/:plan/copy": private,
	}
	require.ElementsMatch(t, web.Routes(), slices.Collect(maps.Keys(access)), "every route needs a row here")

	owner := newVisitor(t)
	catalog := owner.Import("Secret College", courses)
	result := owner.Post(catalog+"/plan", "goal", "GEO 301").Path
	saved := owner.Post(result+"/save", "name", "Secret plan").Path
	forecast := owner.PostFiles(catalog+"/demand", "students.csv", "id,goal\nSecret student,GEO 999").Path
	preview := owner.Upload("/imports", courses).Path
	scenario := owner.Post(saved+"/ask", "revision", "1", "rest", "").Path
	transcript := owner.PostFiles(saved+"/transcript", "text", "GEO 101 Secret rocks 4.0 A").Path
	var confirmation string
	owner.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if strings.HasPrefix(next.URL.Path, "/confirmations/") {
			confirmation = next.URL.Path
		}
		return nil
	}
	owner.Post(preview+"/confirm", "name", "Secret too")
	change := owner.Post(catalog+"/edit/course", "code", "GEO 401", "title", "Secret", "credits", "3").Path
	link, adviser := share(t, owner, saved, "kind", "advise"), owner.Site.Visitor(t)
	working := adviser.Post(link+"/copy", "working", "true").Path
	rearrange(t, adviser, working)
	adviser.Post(link+"/comments", "signature", "Secret adviser", "copy", path.Base(working))
	suggestion := find(t, owner.Post(saved+"/share/"+path.Base(link)+"/revoke"), `/suggestions/\w+`)
	fill := strings.NewReplacer(":share", path.Base(link), ":comment", path.Base(suggestion),
		"/changes/:job", change, "/catalogs/:catalog", catalog, "/results/:job", result, "/plans/:plan", saved, "/imports/:job", preview,
		"/forecasts/:forecast", forecast, "/scenarios/:job", scenario, "/transcripts/:job", transcript, "/confirmations/:job", confirmation, ":job", path.Base(result), ":format", "csv")

	checkRoutes(t, owner, access, func(pattern string) string {
		return fill.Replace(pattern) + "?code=GEO+101&revision=1&remedy=0&name=Taken"
	})

	other := owner.Site.Visitor(t)
	other.Import("Other College", courses)
	for _, query := range []string{"?plan=", "/course?code=CS+101&plan=", "/plan?from=", "/plan?record="} {
		assert.Equal(t, http.StatusNotFound, other.Get("/catalogs/demo"+query+path.Base(saved)).Status, query)
	}
	assert.Equal(t, http.StatusNotFound, other.Get("/catalogs/demo/plan?result="+path.Base(result)).Status)
	own := other.Post("/catalogs/demo/board").Path
	assert.Equal(t, http.StatusNotFound, other.Get(own+"/what-if?with="+path.Base(saved)).Status)
	assert.Equal(t, http.StatusNotFound, other.PostFiles("/plans", "catalog", path.Base(catalog), "plan.json", `{"terms": []}`).Status)
	assertSays(t, other.Post("/catalogs/demo/delete"), http.StatusForbidden, "cannot change")
	assertSays(t, other.Upload("/catalogs/demo/imports", courses), http.StatusForbidden, "cannot change")
	assertSays(t, owner.Get("/"), http.StatusOK, "Secret College", "Secret plan")
}

func TestGuards(t *testing.T) {
	v := newVisitor(t)
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	tests := []struct {
		name, method, path, body string
		change                   func(*http.Request)
		status                   int
		says                     string
	}{
		{"health", "GET", "/healthz", "", host("localhost:8080"), 200, "ok"},
		{"an allowed name", "GET", "/", "", host("Plans.Example:443"), 200, "Termwise"},
		{"an IPv6 address", "GET", "/", "", host("[::1]:8080"), 200, "Termwise"},
		{"a foreign name", "GET", "/", "", host("other.example"), 421, "--host"},
		{"a name that only begins well", "GET", "/", "", host("localhost.other.example"), 421, "--host"},
		{"a cross-site form", "POST", "/demo", "", header("Sec-Fetch-Site", "cross-site"), 403, "another site"},
		{"the same, from an old browser", "POST", "/demo", "", header("Origin", "https://other.example"), 403, "another site"},
		{"a cross-site link", "GET", "/", "", header("Sec-Fetch-Site", "cross-site"), 200, "Termwise"},
		{"a stale cookie", "GET", "/", "", header("Cookie", "termwise_session=gone"), 200, "None yet"},
		{"a huge form", "POST", "/typed", strings.Repeat("a", 1<<20+1), host(""), 413, "1 MiB"},
		{"a garbled form", "POST", "/typed", "courses=%zz", host(""), 400, "could not be read"},
		{"an upload that is none", "POST", "/imports", "a=b", host(""), 400, "could not be read"},
		{"no such page", "GET", "/nowhere", "", host(""), 404, "no page at this address"},
		{"an expired preview", "GET", "/results/gone", "", host(""), 404, "expired"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			page := v.Send(tt.method, tt.path, "application/x-www-form-urlencoded", strings.NewReader(tt.body), tt.change)
			assertSays(t, page, tt.status, tt.says)
			assert.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'")
			assert.Equal(t, "same-origin", page.Header.Get("Referrer-Policy"))
		})
	}
}

func TestAssetsAreCompressedAndKeptForGood(t *testing.T) {
	v := newVisitor(t)
	address := regexp.MustCompile(`/assets/termwise-\w+\.css`).FindString(v.Get("/").Body)
	sheet := v.Send(http.MethodGet, address, "", nil, func(r *http.Request) { r.Header.Set("Accept-Encoding", "gzip") })
	assert.Equal(t, "gzip", sheet.Header.Get("Content-Encoding"))
	assert.Contains(t, sheet.Header.Get("Cache-Control"), "immutable")
	assert.Equal(t, http.StatusNotFound, v.Get("/assets/termwise-0.css").Status)
}

func TestCookieComesWithTheFirstSave(t *testing.T) {
	v := newVisitor(t)
	site, err := url.Parse(v.Site.URL)
	require.NoError(t, err)
	v.Upload("/imports", courses)
	result := v.Post("/demo").Path
	v.Post(result+"/save", "name", " ")
	assert.Empty(t, v.Jar.Cookies(site))

	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	cookie := v.Post(result+"/save", "name", "Mine").Header.Get("Set-Cookie")
	assert.Contains(t, cookie, "HttpOnly; SameSite=Lax")
	assertSays(t, v.Get("/"), http.StatusOK, "Mine")
}

func TestTextStaysText(t *testing.T) {
	const markup = `<script>alert(1)</script>`
	v := newVisitor(t)
	file := "code,title,description,tags,prerequisites," + markup + "\n" +
		`<b>/../1?#,=1+1,` + markup + `,<i>,,x` + "\n" +
		`B 2,` + markup + `,"'); DROP TABLE courses; --",,` + markup + ",y\n" +
		"C 3,,,,`<b>/../1?#` and B 2,\n"
	majors := "program,requirement,rule\n" + markup + "," + markup + ",C 3\n"
	preview := v.Upload("/imports", file, majors).Path
	catalog := v.Import(markup, file, majors)
	result := v.Post(catalog+"/plan", "programs", markup, "granted", "</textarea>"+markup).Path
	saved := v.Post(result+"/save", "name", "\"\r\nX: "+markup).Path
	pages := []string{
		"/", preview, preview + "?tab=findings", preview + "?tab=columns", preview + "?tab=settings", result, saved,
		catalog, catalog + "?q=" + url.QueryEscape(`">`+markup), catalog + "/layers", catalog + "/findings", catalog + "/programs",
		catalog + "/course?code=B+2", catalog + "/course?code=" + url.QueryEscape("<b>/../1?#"), catalog + "/plan?from=" + path.Base(saved),
	}
	for _, address := range pages {
		page := v.Get(address)
		assert.Equal(t, http.StatusOK, page.Status, address)
		assert.NotRegexp(t, `<script>|<b>|<i>| style=| on\w+=`, page.Body, address)
	}
	assert.Contains(t, v.Get(catalog).Text(), markup)
	assert.NotContains(t, v.Get(catalog+"/course?code="+url.QueryEscape(markup)).Body, markup)
	assert.NotContains(t, v.Get(catalog+"/export/csv").Body, ",=1+1")
	assert.Equal(t, "attachment; filename=X-script-alert-1-script.json", v.Get(saved+"/export").Header.Get("Content-Disposition"))
}

func TestStoppingFinishesRequestsUnderWay(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stopped, a := make(chan error), webtest.NewSite(t, t.TempDir()).App
	go func() { stopped <- web.Serve(ctx, listener, a, web.Options{}) }()

	connection, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer connection.Close()
	_, err = io.WriteString(connection, "POST /demo HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"+
		"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 1\r\n\r\n")
	require.NoError(t, err)
	_, err = connection.Read(make([]byte, 100)) // the handler has asked for the body
	require.NoError(t, err)
	stop()
	_, err = io.WriteString(connection, "a")
	require.NoError(t, err)
	response, err := io.ReadAll(connection)
	require.NoError(t, err)
	assert.Contains(t, string(response), "303 See Other")
	assert.NoError(t, <-stopped)
}
