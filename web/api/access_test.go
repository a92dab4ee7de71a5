package api_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/store"
	"termwise/web/webtest"
)

type description struct {
	Paths map[string]map[string]struct {
		Responses map[string]struct {
			Content map[string]struct{ Schema *huma.Schema }
		}
	}
	Components struct{ Schemas map[string]*huma.Schema }
}

func (d description) routes() (routes []string) {
	for pattern, methods := range d.Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+pattern)
		}
	}
	return routes
}

// assertDescribes checks a response against the schema that the description gives for it.
func (d description) assertDescribes(t *testing.T, route string, page webtest.Page) {
	method, pattern, _ := strings.Cut(route, " ")
	status := fmt.Sprint(page.Status)
	if page.Status >= 400 {
		status = "default"
	}
	response, described := d.Paths[pattern][strings.ToLower(method)].Responses[status]
	require.True(t, described, "%s %s", route, status)
	if schema := response.Content[page.Header.Get("Content-Type")].Schema; page.Body != "" && assert.NotNil(t, schema, route) && schema.Format != "binary" {
		registry, result := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer), &huma.ValidateResult{}
		for name, schema := range d.Components.Schemas {
			schema.PrecomputeMessages()
			registry.Map()[name] = schema
		}
		var value any
		require.NoError(t, json.Unmarshal([]byte(page.Body), &value))
		huma.Validate(registry, schema, huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, value, result)
		assert.Empty(t, result.Errors, route)
	}
}

func TestEveryOperationByEveryRole(t *testing.T) {
	const files, request = "files", `{"goal": "GEO 201", "completed": ["ART 101"], "max_credits": 7.5}`
	// The statuses are for a private catalog and plan: with no token, for anyone but their owner, and for the owner.
	table := map[string]struct {
		query, body         string
		none, others, owner int
	}{
		"GET /catalogs":                      {"", "", 200, 200, 200},
		"POST /catalogs":                     {"", files, 401, 201, 201},
		"POST /check":                        {"", files, 200, 200, 200},
		"GET /catalogs/{catalog}":            {"", "", 404, 404, 200},
		"DELETE /catalogs/{catalog}":         {"", "", 401, 404, 204},
		"POST /catalogs/{catalog}/versions":  {"", files, 401, 404, 201},
		"PUT /catalogs/{catalog}/shared":     {"", "", 401, 404, 403},
		"DELETE /catalogs/{catalog}/shared":  {"", "", 401, 404, 403},
		"GET /catalogs/{catalog}/courses":    {"", "", 404, 404, 200},
		"GET /catalogs/{catalog}/programs":   {"", "", 404, 404, 200},
		"GET /catalogs/{catalog}/check":      {"", "", 404, 404, 200},
		"GET /catalogs/{catalog}/export":     {"", "", 404, 404, 200},
		"POST /catalogs/{catalog}/plan":      {"?explain=true&others=1", request, 404, 404, 200},
		"POST /catalogs/{catalog}/verify":    {"", schedule, 404, 404, 200},
		"GET /catalogs/{catalog}/orderings":  {"", "", 404, 404, 200},
		"POST /catalogs/{catalog}/orderings": {"", request, 404, 404, 200},
		"POST /catalogs/{catalog}/plans":     {"", schedule, 401, 404, 201},
		"GET /plans":                         {"", "", 401, 200, 200},
		"GET /plans/{plan}":                  {"", "", 401, 404, 200},
		"PUT /plans/{plan}":                  {"?revision=1", schedule, 401, 404, 200},
		"DELETE /plans/{plan}":               {"", "", 401, 404, 204},
		"GET /plans/{plan}/verify":           {"", "", 401, 404, 200},
		"GET /plans/{plan}/export":           {"", "", 401, 404, 200},
	}
	site := webtest.NewSite(t, t.TempDir())
	visitor := site.Visitor(t)
	described := webtest.Decoded[description](t, visitor.Get(v1+"/openapi.json"), 200)
	require.ElementsMatch(t, described.routes(), slices.Collect(maps.Keys(table)), "every operation needs a row here")

	others := []*webtest.Visitor{site.Caller(t, &app.User{})}
	for _, role := range []store.Role{store.Student, store.Staff, store.Admin} {
		others = append(others, site.Caller(t, site.Member(t, string(role)+"1", role).User()))
	}
	for route, row := range table {
		owner := site.Caller(t, &app.User{})
		catalog, saved := importAndSave(t, owner, "Secret")
		method, pattern, _ := strings.Cut(route, " ")
		address := v1 + strings.NewReplacer("{catalog}", path.Base(catalog), "{plan}", path.Base(saved)).Replace(pattern) + row.query
		send := func(v *webtest.Visitor, status int) webtest.Page {
			page := sendOrUpload(v, method, address, row.body, row.body == files)
			assert.Equal(t, status, page.Status, "%s: %s", route, page.Body)
			return page
		}
		assert.NotContains(t, send(visitor, row.none).Body, "Secret", route)
		for _, other := range others {
			assert.NotContains(t, send(other, row.others).Body, "Secret", route)
		}
		described.assertDescribes(t, route, send(owner, row.owner))
	}
}

func sendOrUpload(v *webtest.Visitor, method, address, body string, upload bool) webtest.Page {
	if upload {
		return v.Upload(address, courses, programs)
	}
	return v.SendJSON(method, address, body)
}

func TestOnlyStaffChangeASharedCatalog(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	staff, student := site.Caller(t, site.Member(t, "publisher", store.Staff).User()), site.Caller(t, site.Member(t, "reader", store.Student).User())
	shared := create(t, staff.Upload(v1+"/catalogs?name=Official", courses))
	require.Equal(t, http.StatusNoContent, staff.SendJSON("PUT", shared+"/shared", "").Status)
	assert.Contains(t, student.Get(v1+"/catalogs").Body, "Official")
	assert.Equal(t, http.StatusForbidden, student.SendJSON("DELETE", shared+"/shared", "").Status)
	for role, status := range map[store.Role]int{store.Student: 403, store.Staff: 201, store.Admin: 201} {
		assert.Equal(t, status, site.Caller(t, site.Member(t, string(role)+"1", role).User()).Upload(shared+"/versions", courses).Status, role)
	}
	assert.Equal(t, http.StatusForbidden, site.Caller(t, &app.User{}).SendJSON("DELETE", shared, "").Status)
	require.Equal(t, http.StatusNoContent, staff.SendJSON("DELETE", shared+"/shared", "").Status)
	assert.NotContains(t, student.Get(v1+"/catalogs").Body, "Official")
}

func TestACookieIsNoCredential(t *testing.T) {
	v := webtest.NewSite(t, t.TempDir()).Visitor(t)
	catalog := v.Import("Secret", courses)
	problemOf(t, v.Get(v1+catalog), 404)
	problemOf(t, v.Get(v1+"/plans"), 401)
}
