package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/store"
	"termwise/web/webtest"
)

// outcome is how a route answers someone.
type outcome string

const (
	served    outcome = "served"
	signIn    outcome = "asked to sign in"
	forbidden outcome = "forbidden"
	unknown   outcome = "not found"
)

// policy is how a route answers people other than the owner of what its path names.
type policy struct {
	guest, student, staff, admin outcome
	// owned is set where a GET must work for that owner, which shows that the others were refused something real.
	owned bool
}

var (
	open    = policy{served, served, served, served, false}
	members = policy{signIn, served, served, served, false}
	admins  = policy{signIn, forbidden, forbidden, served, false}
	private = policy{unknown, unknown, unknown, unknown, true}
	// byLink is for those who hold a secret, whatever their role. Here nobody does.
	byLink = policy{unknown, unknown, unknown, unknown, false}
)

func outcomeOf(page webtest.Page) outcome {
	switch {
	case page.Status == http.StatusUnauthorized, page.Status == http.StatusSeeOther && strings.HasPrefix(page.Header.Get("Location"), "/sign-in?next="):
		return signIn
	case page.Status == http.StatusForbidden:
		return forbidden
	case page.Status == http.StatusNotFound:
		return unknown
	case page.Status >= http.StatusInternalServerError, page.Status == http.StatusTooManyRequests:
		return outcome(fmt.Sprint("status ", page.Status))
	}
	return served
}

// checkRoutes sends every route, with the owner's things in its address, as each kind of person. Those things
// have "Secret" in their names. It then sends those who are not staff to every route of a shared catalog.
func checkRoutes(t *testing.T, owner *webtest.Visitor, table map[string]policy, addressOf func(pattern string) string) {
	site := owner.Site
	owner.Post("/account/tokens", "name", "Secret token")
	tokens, err := site.App.APITokens(t.Context(), owner.User())
	require.NoError(t, err)
	managed := site.Member(t, "managed", store.Student)
	people := strings.NewReplacer("/assets/:name", find(t, owner.Get("/"), `/assets/[\w-]+\.css`), ":token", tokens[0].ID, ":person", fmt.Sprint(managed.User().Owner))
	publisher := site.Member(t, "publisher", store.Staff)
	sharedPath := publisher.Import("Shared College", courses)
	publisher.Post(sharedPath + "/publish")
	shared, err := site.App.Catalog(t.Context(), app.Operator(), path.Base(sharedPath))
	require.NoError(t, err)
	send := func(v *webtest.Visitor, method, pattern string) webtest.Page {
		address := addressOf(people.Replace(pattern))
		if method == http.MethodPost && strings.HasSuffix(pattern, "/imports") {
			return v.Upload(address, courses)
		}
		return v.Send(method, address, "", nil)
	}

	// These come last, so that everyone is still who they were for the rest.
	last := []string{"POST /people/:person/delete", "POST /account/delete", "POST /sign-out"}
	routes := append(slices.DeleteFunc(slices.Sorted(maps.Keys(table)), func(route string) bool { return slices.Contains(last, route) }), last...)
	before := owner.Records()
	guest := site.Visitor(t)
	guest.Import("Other College", courses)
	for name, v := range map[string]*webtest.Visitor{
		"visitor": site.Visitor(t), "guest": guest, "student": site.Member(t, "student", store.Student),
		"staff": site.Member(t, "staff", store.Staff), "admin": site.Member(t, "admin", store.Admin),
	} {
		v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		for _, route := range routes {
			method, pattern, _ := strings.Cut(route, " ")
			p, page := table[route], send(v, method, pattern)
			want := map[string]outcome{"visitor": p.guest, "guest": p.guest, "student": p.student, "staff": p.staff, "admin": p.admin}[name]
			assert.Equal(t, want, outcomeOf(page), "%s as %s", route, name)
			assert.NotContains(t, page.Body, "Secret", "%s as %s", route, name)
			if rest, ok := strings.CutPrefix(pattern, "/catalogs/:catalog"); ok && name != "staff" && name != "admin" {
				assert.Less(t, send(v, method, sharedPath+rest).Status, http.StatusInternalServerError, "%s of a shared catalog as %s", route, name)
			}
		}
	}
	assert.Equal(t, before, owner.Records(), "others changed the owner's data")
	after, err := site.App.Catalog(t.Context(), app.Operator(), shared.Info.ID)
	require.NoError(t, err)
	assert.Equal(t, shared.Info, after.Info, "someone who is not staff changed a shared catalog")

	for _, route := range routes {
		if method, pattern, _ := strings.Cut(route, " "); method == http.MethodGet && table[route].owned {
			assert.Equal(t, http.StatusOK, send(owner, method, pattern).Status, "%s as its owner", route)
		}
	}
}
