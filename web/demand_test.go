package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/web/webtest"
)

const (
	chain        = "code,title,prerequisites\nA 1,<b>Start</b>,\nA 2,Finish,A 1"
	someStudents = "id,goal,completed,start\n=1+1,A 2,,Fall 2027\nahead,A 2,A 1,Fall 2027\n<i>lost</i>,B 9,,Fall 2027"
)

func TestDemandShowsSeatsFailuresAndWhatIfs(t *testing.T) {
	v := newVisitor(t)
	demand := v.Import("College", chain) + "/demand"
	assertSays(t, v.PostFiles(demand, "students.csv", "name,colour\nAda,red"), http.StatusUnprocessableEntity, "students.csv")

	seats := v.PostFiles(demand, "students.csv", someStudents)
	assertSays(t, seats, http.StatusOK, "Planned 2 of 3 students", "A 2 Finish 1 1 + 0 1 1 + 0", "<b>Start</b>")
	assert.NotContains(t, v.Get(seats.Path+"?q=fini").Text(), "Start")
	assert.Contains(t, v.Get(seats.Path+"/export").Body, "A 2,Finish,Spring 2028,1,1,0,1")
	assertSays(t, v.Get(seats.Path+"?tab=no-plan"), http.StatusOK, "<i>lost</i>", "B 9")
	assert.Contains(t, v.Get(seats.Path+"/export?tab=no-plan").Body, "<i>lost</i>,4,")

	assertSays(t, v.Post(seats.Path+"/what-if", "course", "A 3"), http.StatusUnprocessableEntity, `no course "A 3"`)
	moved := v.Post(seats.Path+"/what-if", "course", "a1", "change", "Spring")
	assertSays(t, moved, http.StatusOK, "What if A 1 moves to Spring?", "=1+1 3 terms, not 2 1 term later")
	assert.Contains(t, v.Get(moved.Path+"/export").Body, "'=1+1,2,2,3,1 term later")
	assert.Equal(t, moved.Path, v.Post(seats.Path+"/what-if", "course", "A 1", "change", "Spring").Path, "the same question is not run again")
	assertSays(t, v.Post(seats.Path+"/what-if", "course", "A 2", "change", "Fall 2027"), http.StatusOK, "ahead 2 terms, not 1")

	assertSays(t, v.Post(seats.Path+"/delete"), http.StatusOK, "No cohorts yet")
	assert.Equal(t, http.StatusNotFound, v.Get(moved.Path).Status)
}

func TestACohortIsForecastAgainOnceItsCatalogIsMended(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("College", courses)
	assertSays(t, v.Get(catalog+"/demand"), http.StatusOK, "no majors yet")
	failed := v.PostFiles(catalog+"/demand", "students.csv", "id,program\nAda,Geology")
	assertSays(t, failed, http.StatusOK, "Planned 0 of 1", "Ada")
	assert.NotContains(t, failed.Body, "/again")
	v.Post(v.Upload(catalog+"/imports", courses, programs).Path+"/confirm", "name", "College")
	assertSays(t, v.Get(failed.Path), http.StatusOK, "Forecast again on version 2")
	assertSays(t, v.Post(failed.Path+"/again"), http.StatusOK, "Planned 1 of 1", "Volcanoes")
}

func TestTheDemoHasSampleStudents(t *testing.T) {
	v := newVisitor(t)
	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	forecast := v.PostFiles("/catalogs/demo/demand", "sample", "yes").Header.Get("Location")
	assertSays(t, v.Get("/catalogs/demo/demand"), http.StatusOK, "Sample students")
	assert.Equal(t, http.StatusSeeOther, v.Post(forecast+"/delete").Status, "it can be cancelled")
	assertSays(t, v.Get("/catalogs/demo/demand"), http.StatusOK, "No cohorts yet")
}

func TestOnlyStaffForecastASharedCatalog(t *testing.T) {
	v := newVisitor(t)
	demo, err := v.Site.App.Catalog(t.Context(), app.Operator(), app.DemoID)
	require.NoError(t, err)
	shared, err := v.Site.App.Publish(t.Context(), app.Operator(), "Shared", demo.Catalog.Contents)
	require.NoError(t, err)
	address := "/catalogs/" + shared.Info.ID
	assert.NotContains(t, v.Get(address).Body, "/demand")
	assertSays(t, v.Get(address+"/demand"), http.StatusForbidden, "Only staff")
	assertSays(t, v.PostFiles(address+"/demand", "students.csv", someStudents), http.StatusForbidden, "Only staff")
}

func TestAForecastSurvivesARestart(t *testing.T) {
	dir := t.TempDir()
	v := webtest.NewSite(t, dir).Visitor(t)
	demand := v.Import("College", chain) + "/demand"
	assert.NoDirExists(t, filepath.Join(dir, "queue"), "the queue starts with the first forecast")
	var students strings.Builder
	for id := range 3000 {
		fmt.Fprintf(&students, `{"id": "%d", "goal": "A 2", "max_courses": %d}`+"\n", id, id+1)
	}
	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	forecast := v.PostFiles(demand, "students.csv", students.String()).Header.Get("Location")
	v.Site.Stop()

	before, err := url.Parse(v.Site.URL)
	require.NoError(t, err)
	again := webtest.NewSite(t, dir).Visitor(t)
	again.Jar.SetCookies(before, v.Jar.Cookies(before))
	assertSays(t, again.Get(forecast), http.StatusOK, "Planned 3,000 of 3,000 students")
	assert.Eventually(t, func() bool {
		streams, _ := filepath.Glob(filepath.Join(dir, "queue", "jetstream", "*", "streams", "TERMWISE_*"))
		return len(streams) == 1
	}, time.Minute, 10*time.Millisecond, "the results leave the queue")
}

func TestDemandInABrowser(t *testing.T) {
	b := webtest.NewSite(t, t.TempDir()).Browser(t, true)
	students := filepath.Join(t.TempDir(), "students.csv")
	require.NoError(t, os.WriteFile(students, []byte("id,goal\n1,CS 201\n2,CS 102\n3,CS 101"), 0o600))
	b.Open("/catalogs/demo/demand")
	b.CheckAccessible()
	b.Choose("#students", students)
	b.Follow("form[action$=demand] button")
	assert.Contains(t, b.Text(".seats"), "Free electives")
	b.CheckAccessible()
	b.Follow(".seats tbody a")
	b.Follow("form[action$=what-if] button")
	assert.Contains(t, b.Text(".notice"), "would need a new plan")
	b.CheckAccessible()
}
