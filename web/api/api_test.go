package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/web/api"
	"termwise/web/webtest"
)

const (
	v1       = api.Prefix
	courses  = "code,title,credits,prerequisites\nGEO 101,Rocks,4,\nGEO 201,Minerals,3.5,GEO 101\nART 101,Drawing,3,\n"
	programs = "program,requirement,rule\nGeology,Core,GEO 201\n"
	schedule = `{"terms": [{"name": "Fall 2040", "courses": ["GEO 101"]}, {"name": "Spring 2041", "courses": [{"code": "GEO 201"}]}]}`
)

type savedPlan struct {
	api.PlanSummary
	CatalogVersion int `json:"catalog_version"`
	Schedule       plan.Schedule
}

type list[T any] struct {
	Items []T
	Total int
	Next  string
}

func newCaller(t *testing.T) *webtest.Visitor {
	return webtest.NewSite(t, t.TempDir()).Caller(t, &app.User{})
}

// create sends a request that makes something, and returns where that is.
func create(t *testing.T, page webtest.Page) string {
	t.Helper()
	require.Equal(t, http.StatusCreated, page.Status, page.Body)
	return page.Header.Get("Location")
}

func importAndSave(t *testing.T, v *webtest.Visitor, name string) (catalog, saved string) {
	t.Helper()
	catalog = create(t, v.Upload(v1+"/catalogs?name="+name, courses, programs))
	return catalog, create(t, v.SendJSON("POST", catalog+"/plans?name="+name, schedule))
}

func problemOf(t *testing.T, page webtest.Page, status int) huma.ErrorModel {
	t.Helper()
	assert.Equal(t, "application/problem+json", page.Header.Get("Content-Type"))
	problem := webtest.Decoded[huma.ErrorModel](t, page, status)
	assert.Equal(t, status, problem.Status)
	assert.Equal(t, http.StatusText(status), problem.Title)
	return problem
}

func TestImportPlanSaveAndExport(t *testing.T) {
	v := newCaller(t)
	catalog := create(t, v.Upload(v1+"/catalogs?name=Ours", courses, programs))
	found := v.SendJSON("POST", catalog+"/plan", `{"programs": ["Geology"], "start": "Fall 2040"}`)
	assert.Equal(t, plan.Optimal, webtest.Decoded[plan.Schedule](t, found, 200).Status)
	saved := create(t, v.SendJSON("POST", catalog+"/plans?name=Mine", found.Body))
	assert.Contains(t, v.Get(strings.TrimPrefix(saved, v1)+"/export").Text(), "no such plan", "a token opens no page")

	next := webtest.Decoded[app.ImportReport](t, v.Upload(catalog+"/versions", "code\nGEO 201\n"), 201)
	assert.Equal(t, []any{"Ours", 2, 1, 1}, []any{next.Name, next.Version, next.Courses, next.Programs})
	assert.Equal(t, 1, webtest.Decoded[savedPlan](t, v.Get(saved), 200).CatalogVersion)
	assert.True(t, webtest.Decoded[plan.Verdict](t, v.Get(saved+"/verify"), 200).Valid, "a new version breaks no plan")
	assert.False(t, webtest.Decoded[plan.Verdict](t, v.SendJSON("POST", catalog+"/verify", found.Body), 200).Valid)

	for _, format := range app.PlanFormats {
		export := v.Get(saved + "/export?format=" + format.Name)
		assert.Equal(t, format.ContentType, export.Header.Get("Content-Type"))
		assert.Contains(t, export.Body, "Minerals")
	}
	for name, format := range app.CatalogFormats {
		assert.Equal(t, format.MediaType, v.Get(catalog+"/export?format="+name).Header.Get("Content-Type"))
	}
	assert.Equal(t, http.StatusNoContent, v.SendJSON("DELETE", catalog, "").Status)
	assert.JSONEq(t, `{"items": [], "total": 0}`, v.Get(v1+"/plans").Body)
}

func TestPagesOfAListAddUpToIt(t *testing.T) {
	v := newCaller(t)
	whole := webtest.Decoded[app.CheckedCatalog](t, v.Get(v1+"/catalogs/demo/check"), 200).Courses
	var all []app.CheckedCourse
	for next := v1 + "/catalogs/demo/courses?limit=50"; next != ""; {
		part := webtest.Decoded[list[app.CheckedCourse]](t, v.Get(next), 200)
		assert.Equal(t, len(whole), part.Total)
		assert.LessOrEqual(t, len(part.Items), 50)
		all, next = append(all, part.Items...), part.Next
	}
	assert.Equal(t, whole, all)
	assert.Equal(t, "CS 101", webtest.Decoded[list[app.CheckedCourse]](t, v.Get(v1+"/catalogs/demo/courses?q=cs101&subject=cs"), 200).Items[0].Code)
	assert.JSONEq(t, `{"items": [], "total": 1}`, v.Get(v1+"/catalogs?offset=9223372036854775807").Body)
}

func TestErrorsAreProblemsThatNameTheCause(t *testing.T) {
	v := newCaller(t)
	catalog, saved := importAndSave(t, v, "Ours")
	tests := []struct {
		page   webtest.Page
		status int
		says   string
	}{
		{v.SendJSON("POST", catalog+"/plan", `{"gaol": "GEO 201"}`), 422, `did you mean \"goal\"`},
		{v.SendJSON("POST", catalog+"/plan", `{"goal": "GEO 999"}`), 422, `"location":"request.goal"`},
		{v.SendJSON("POST", catalog+"/plan", "{\n,}"), 422, "line 2"},
		{v.SendJSON("POST", catalog+"/plan", ""), 422, "it is empty"},
		{v.SendJSON("POST", catalog+"/plan", strings.Repeat(" ", 1<<20+1)), 413, "1 MiB"},
		{v.SendJSON("POST", catalog+"/plan?time_limit=11", "{}"), 422, "query.time_limit"},
		{v.SendJSON("POST", catalog+"/plan?timelimit=1", "{}"), 422, "unknown query parameter"},
		{v.SendJSON("POST", catalog+"/verify", "{}"), 422, `no \"terms\" list`},
		{v.SendJSON("POST", catalog+"/plans", "{}"), 422, `no \"terms\" list`},
		{v.SendJSON("PUT", saved, schedule), 422, "query.revision"},
		{v.SendJSON("PUT", saved+"?revision=1", `{"terms": [], "request": {"start": "Soon"}}`), 422, "request.start"},
		{v.SendJSON("POST", v1+"/catalogs", "{}"), 400, "-F courses=@"},
		{v.PostFiles(v1+"/check", "courses.csv", courses, "courses.xlsx", courses), 422, "two files"},
		{v.Get(catalog + "/plan"), 405, "takes POST, not GET"},
		{v.SendJSON("POST", catalog+"/plan?time_limit=NaN", "{}"), 422, "query.time_limit"},
		{v.SendJSON("POST", catalog+"/plan?explain", "{}"), 422, "has no value"},
		{v.Get(catalog + "/courses?q=100%"), 422, "not percent-encoded"},
		{v.Get(catalog + "/courses?tag=a&tag=b"), 422, "given twice"},
		{v.Get(catalog + "/orderings?random=true&skip=1"), 422, "none to skip"},
		{v.Upload(v1 + "/catalogs"), 422, "catalog file"},
		{v.Upload(v1+"/catalogs", "code,title\nA 1,Caf\xe9\n"), 422, "courses.csv"},
		{v.Get(catalog + "/export?format=pdf"), 422, "query.format"},
		{v.Get(catalog + "/courses?limit=0"), 422, "query.limit"},
		{v.Get(catalog + "/orderings?skip=999999"), 422, "list and skip may add up to"},
		{v.Get(v1 + "/docs"), 404, "openapi.json"},
		{v.Site.Bearer(t, "made-up").Get(v1 + "/catalogs"), 401, "not known here"},
	}
	for _, tt := range tests {
		problemOf(t, tt.page, tt.status)
		assert.Contains(t, tt.page.Body, tt.says)
		assert.Equal(t, tt.status == 401, tt.page.Header.Get("WWW-Authenticate") == "Bearer")
	}
	assert.Contains(t, v.Upload(v1+"/check?encoding=windows-1252", "code,title\nA 1,Caf\xe9\n").Body, "Café")
	assert.Equal(t, 2, webtest.Decoded[list[api.CatalogSummary]](t, v.Get(v1+"/catalogs"), 200).Total, "nothing else was stored")
}

func TestANoteStaysUnlessItIsGiven(t *testing.T) {
	v := newCaller(t)
	_, saved := importAndSave(t, v, "Ours")
	for i, step := range [][2]string{{`"note": "Mine", `, "Mine"}, {"", "Mine"}, {`"note": "", `, ""}} {
		changed := v.SendJSON("PUT", fmt.Sprint(saved, "?revision=", i+1), "{"+step[0]+schedule[1:])
		assert.Equal(t, step[1], webtest.Decoded[savedPlan](t, changed, 200).Schedule.Note)
	}
}

func TestNoUpdateIsLost(t *testing.T) {
	const clients, changesEach = 4, 10
	v := newCaller(t)
	_, saved := importAndSave(t, v, "Ours")
	withOneMore := func(p savedPlan) string {
		return fmt.Sprintf(`{"note": %q, %s`, p.Schedule.Note+"+", schedule[1:])
	}
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			seen := savedPlan{PlanSummary: api.PlanSummary{Revision: 1}}
			for made := 0; made < changesEach; {
				page := v.SendJSON("PUT", fmt.Sprint(saved, "?revision=", seen.Revision), withOneMore(seen))
				if page.Status == http.StatusConflict {
					seen = webtest.Decoded[struct{ Errors []struct{ Value savedPlan } }](t, page, 409).Errors[0].Value
				} else {
					seen, made = webtest.Decoded[savedPlan](t, page, 200), made+1
				}
			}
		})
	}
	all.Wait()
	last := webtest.Decoded[savedPlan](t, v.Get(saved), 200)
	assert.Len(t, last.Schedule.Note, clients*changesEach)
	assert.Equal(t, 1+clients*changesEach, last.Revision)
	assert.Equal(t, "Ours", last.Name)
}
