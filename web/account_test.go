package web_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/auth"
	"termwise/internal/auth/authtest"
	"termwise/internal/store"
	"termwise/web"
	"termwise/web/webtest"
)

const otherPassword = "velvet anchor tulip"

func savePlan(t *testing.T, v *webtest.Visitor, catalog, name string) string {
	t.Helper()
	saved := v.Post(v.Post(catalog+"/plan", "goal", "GEO 301").Path+"/save", "name", name)
	require.Equal(t, http.StatusOK, saved.Status, saved.Text())
	return saved.Path
}

func signInAs(v *webtest.Visitor, username, password string) webtest.Page {
	return v.Post("/sign-in", "username", username, "password", password)
}

func find(t *testing.T, page webtest.Page, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindString(page.Body)
	require.NotEmpty(t, found, "%s in %s", pattern, page.Text())
	return found
}

func newAPIToken(t *testing.T, v *webtest.Visitor) string {
	t.Helper()
	return find(t, v.Post("/account/tokens", "name", "Script"), `termwise_\w{26}`)
}

func assertLockedOut(t *testing.T, site *webtest.Site, session, apiToken string) {
	t.Helper()
	user, err := site.App.UserOf(t.Context(), session)
	require.NoError(t, err)
	assert.Zero(t, user.Owner)
	_, err = site.App.UserOfAPIToken(t.Context(), apiToken)
	assert.Equal(t, app.Unauthenticated, app.KindOf(err))
}

func TestSigningUpAndInKeepsWhatAGuestMade(t *testing.T) {
	laptop := newVisitor(t)
	catalog := laptop.Import("First College", courses)
	saved := savePlan(t, laptop, catalog, "From the laptop")
	preview := laptop.Post(catalog+"/plan", "goal", "GEO 201").Path
	assertSays(t, laptop.Get("/"), http.StatusOK, "deleted after 400 days")
	assertSays(t, laptop.Get("/account"), http.StatusOK, "You are a guest", "1 of 50", "1 of 20", "1 of 256 MiB")

	guestSession, guestToken := laptop.Session(), newAPIToken(t, laptop)
	arrived := laptop.Post("/sign-up", "username", " Student@College.example ", "password", webtest.Password, "next", saved)
	assert.Equal(t, saved, arrived.Path)
	assertSays(t, arrived, http.StatusOK, "From the laptop")
	assert.Equal(t, http.StatusOK, laptop.Get(preview).Status, "a preview that is not yet saved")
	assertLockedOut(t, laptop.Site, guestSession, guestToken)

	phone := laptop.Site.Visitor(t)
	savePlan(t, phone, phone.Import("Second College", courses), "From the phone")
	assertSays(t, signInAs(phone, "student@college.example", webtest.Password), http.StatusOK, "From the laptop", "From the phone", "Second College")

	session := phone.Session()
	assert.NotContains(t, phone.Post("/sign-out").Text(), "From the")
	assert.Empty(t, phone.Session())
	assertLockedOut(t, phone.Site, session, "")
	signInAs(phone, "student@college.example", webtest.Password)
	assertSays(t, laptop.Get("/"), http.StatusOK, "From the phone")
	phone.Post("/sign-out", "everywhere", "true")
	assert.Zero(t, laptop.User().Owner)
}

func TestRefusedFormsKeepAllButThePassword(t *testing.T) {
	v := newVisitor(t)
	v.Site.Member(t, "taken", store.Student)
	for _, tt := range []struct{ path, username, password, says string }{
		{"/sign-up", "TAKEN", otherPassword, "is taken"},
		{"/sign-up", "two words", otherPassword, "no spaces"},
		{"/sign-up", "newcomer", "tiny-one", "at least 12"},
		{"/sign-in", "taken", otherPassword, "do not match"},
		{"/sign-in", "nobody", otherPassword, "do not match"},
	} {
		page := v.Post(tt.path, "username", tt.username, "password", tt.password)
		assert.Contains(t, page.Text(), tt.says)
		assert.Contains(t, page.Body, `value="`+tt.username+`"`)
		assert.NotContains(t, page.Body, tt.password)
		assert.Empty(t, v.Session())
	}
}

func TestSignInLeadsOnlyToThisSite(t *testing.T) {
	v := webtest.NewSite(t, t.TempDir()).Member(t, "student", store.Student)
	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for next, want := range map[string]string{
		"/account?done=name": "/account?done=name", "https://other.example": "/", "//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/",
	} {
		assert.Equal(t, want, v.Get("/sign-in?next="+url.QueryEscape(next)).Header.Get("Location"), next)
	}
}

func TestGuessingIsSlowedWithoutStoppingOthers(t *testing.T) {
	v := newVisitor(t)
	v.Site.Member(t, "first", store.Student)
	v.Site.Member(t, "second", store.Student)
	for range 10 {
		require.Equal(t, http.StatusUnprocessableEntity, signInAs(v, "first", otherPassword).Status)
	}
	refused := signInAs(v, "First", webtest.Password)
	assertSays(t, refused, http.StatusTooManyRequests, "Try again in")
	assert.Regexp(t, `^\d+$`, refused.Header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, signInAs(v, "second", webtest.Password).Status, "a neighbour at the same address")
	assert.NoError(t, v.Site.App.SignIn(t.Context(), &app.User{Address: "elsewhere"}, "first", webtest.Password), "the owner, from another address")
}

func TestChangingAPasswordEndsOtherWaysIn(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	v, other := site.Member(t, "student", store.Student), site.Visitor(t)
	signInAs(other, "student", webtest.Password)
	token := newAPIToken(t, v)
	assert.NotContains(t, v.Get("/account").Body, token)
	user, err := site.App.UserOfAPIToken(t.Context(), token)
	require.NoError(t, err)
	assert.Equal(t, "student", user.Username)

	assertSays(t, v.Post("/account/password", "current", "wrong", "password", otherPassword), http.StatusUnprocessableEntity, "not your current password")
	assertSays(t, v.Post("/account/password", "current", webtest.Password, "password", otherPassword), http.StatusOK, "password is changed", "Sign out")
	assertLockedOut(t, site, other.Session(), token)
	assert.Equal(t, http.StatusUnprocessableEntity, signInAs(other, "student", webtest.Password).Status)
	assert.Equal(t, http.StatusOK, signInAs(other, "student", otherPassword).Status)

	token = newAPIToken(t, v)
	v.Post(find(t, v.Get("/account"), `/account/tokens/\w+/revoke`))
	assertLockedOut(t, site, "", token)
}

func TestATokenShowsWhenItExpires(t *testing.T) {
	v := newVisitor(t)
	v.Post("/account/tokens", "name", "Usual")
	page := v.Post("/account/tokens", "name", "Brief", "days", "7")
	tokens, err := v.Site.App.APITokens(t.Context(), v.User())
	require.NoError(t, err)
	for i, days := range []int{30, 7} {
		assert.InDelta(t, days, tokens[i].Expires.Sub(tokens[i].Created).Hours()/24, 0.5)
		assertSays(t, page, http.StatusOK, "expires "+tokens[i].Expires.Format("2 Jan 2006"))
	}
	assertSays(t, v.Post("/account/tokens", "name", "Endless", "days", "99999"), refused, "how long the token lasts")
}

func TestAnAdminManagesPeople(t *testing.T) {
	admin := newVisitor(t)
	site := admin.Site
	site.App.ServeAccounts(app.AccountOptions{}, slog.Default())
	ticket, err := site.App.NewAdminTicket(t.Context(), app.Operator())
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, admin.Get(web.ResetLinkPath+ticket).Status)
	student := site.Member(t, "student", store.Student)
	assertSays(t, admin.Post(web.AdminLinkPath+ticket, "username", "student", "password", webtest.Password), http.StatusConflict, "taken")
	assertSays(t, admin.Post(web.AdminLinkPath+ticket, "username", "head", "password", webtest.Password), http.StatusOK, "People", "2 accounts")
	assertSays(t, student.Post(web.AdminLinkPath+ticket), http.StatusNotFound, "has been used")
	student.Post("/account/name", "name", "Émile")
	assertSays(t, admin.Get("/people?q=%C3%A9mile"), http.StatusOK, "1 account", "Émile")
	assertSays(t, admin.Get("/people?q=STUD"), http.StatusOK, "1 account")
	assertSays(t, admin.Post(fmt.Sprint("/people/", admin.User().Owner), "role", "student"), http.StatusForbidden, "another admin")

	person := fmt.Sprint("/people/", student.User().Owner)
	admin.Post(person, "role", "staff")
	assert.Equal(t, store.Staff, student.User().Role)

	token, link := newAPIToken(t, student), find(t, admin.Post(person+"/reset"), `/reset/\w+`)
	assert.Equal(t, http.StatusNotFound, student.Post(strings.Replace(link, "reset", "setup", 1)).Status)
	assertSays(t, site.Visitor(t).Post(link, "password", "short"), http.StatusUnprocessableEntity, "at least 12")
	assertSays(t, site.Visitor(t).Post(link, "password", otherPassword), http.StatusOK, "Your password is set")
	assertSays(t, site.Visitor(t).Post(link, "password", otherPassword), http.StatusNotFound, "has been used")
	assertLockedOut(t, site, student.Session(), token)
	assert.Equal(t, http.StatusOK, signInAs(student, "student", otherPassword).Status)

	token = newAPIToken(t, student)
	admin.Post(person, "role", "staff", "suspended", "true")
	assertLockedOut(t, site, student.Session(), token)
	assertSays(t, signInAs(student, "student", otherPassword), http.StatusForbidden, "suspended")
	assertSays(t, admin.Post(person+"/delete", "sure", "on"), http.StatusOK, "1 account")
}

func TestStaffPublishCatalogs(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	registrar, colleague, student := site.Member(t, "registrar", store.Staff), site.Member(t, "colleague", store.Staff), site.Member(t, "student", store.Student)
	assertSays(t, student.Post(student.Import("Mine", courses)+"/publish"), http.StatusForbidden, "Only staff")

	catalog := registrar.Import("Our College", courses)
	assertSays(t, registrar.Post(catalog+"/publish"), http.StatusOK, "Published")
	assertSays(t, student.Get("/"), http.StatusOK, "Our College")
	saved := savePlan(t, student, catalog, "My plan")
	registrar.Post("/account/delete", "sure", "on", "current", webtest.Password)

	next := colleague.Upload(catalog+"/imports", courses+"ART 102,Painting,3,,,\n")
	assertSays(t, colleague.Post(next.Path+"/confirm", "name", "Our College"), http.StatusOK, "version 2")
	assertSays(t, colleague.Post(catalog+"/delete"), http.StatusConflict, "Other people have plans")
	assert.Equal(t, http.StatusForbidden, colleague.Post("/catalogs/demo/delete").Status)

	colleague.Post(catalog+"/publish", "retire", "true")
	assert.NotContains(t, site.Visitor(t).Get("/").Text(), "Our College")
	assertSays(t, colleague.Get("/account"), http.StatusOK, "Retired catalogs Our College")
	assert.Equal(t, http.StatusOK, student.Get(saved).Status)
	student.Post(saved + "/delete")
	planner := site.Member(t, "planner", store.Staff)
	forecast := planner.PostFiles(catalog+"/demand", "students.csv", "id,goal\ns1,GEO 301\n").Path
	assertSays(t, colleague.Post(catalog+"/delete"), http.StatusConflict, "cohorts")
	planner.Post(forecast + "/delete")
	colleague.Post(catalog + "/delete")
	assert.Equal(t, http.StatusNotFound, student.Get(catalog).Status)
}

func TestSingleSignOn(t *testing.T) {
	v, issuer := newVisitor(t), authtest.NewProvider(t)
	site := v.Site
	namesake := site.Member(t, "student@college.example", store.Admin)
	provider, err := auth.NewProvider(issuer.URL, authtest.ClientID, authtest.ClientSecret, site.URL+web.SSOCallbackPath)
	require.NoError(t, err)
	site.App.ServeAccounts(app.AccountOptions{Provider: provider, ProviderName: "College ID", NoSignUp: true}, slog.Default())
	assertSays(t, v.Get("/sign-up"), http.StatusOK, "Continue with College ID")
	assert.Equal(t, http.StatusForbidden, v.Post("/sign-up", "username", "newcomer", "password", webtest.Password).Status)

	saved := savePlan(t, v, v.Import("My College", courses), "Made as a guest")
	assertSays(t, v.Get("/sso?next="+saved), http.StatusOK, "Made as a guest")
	assert.Equal(t, store.Student, v.User().Role)
	assert.NotEqual(t, namesake.User().Owner, v.User().Owner)
	assert.Equal(t, http.StatusForbidden, v.Post("/account/password", "password", otherPassword).Status)

	again := site.Visitor(t)
	issuer.Change = func(c *authtest.Claims) { c.Name, c.Email = "New Name", "new@college.example" }
	assertSays(t, again.Get("/sso?next=/account"), http.StatusOK, "New Name", "1 of 200")

	// The provider's answer is good only in the browser that asked.
	asker, other := site.Visitor(t), site.Visitor(t)
	asker.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == web.SSOCallbackPath {
			assertSays(t, other.Get(next.URL.RequestURI()), http.StatusBadRequest, "Try again")
		}
		return nil
	}
	asker.Get("/sso")
	assert.Empty(t, other.Session())
	assert.Equal(t, v.User().Owner, asker.User().Owner)

	issuer.Change = func(c *authtest.Claims) { c.Nonce = "other" }
	assertSays(t, other.Get("/sso"), http.StatusForbidden, "did not go through")
	assert.Empty(t, other.Session())
}

func TestPeopleDownloadAndDeleteTheirData(t *testing.T) {
	dir := t.TempDir()
	site := webtest.NewSite(t, dir)
	v, other := site.Member(t, "leaver", store.Student), site.Member(t, "stayer", store.Student)
	savePlan(t, v, v.Import("Leaver College", courses), "Leaver plan")
	savePlan(t, other, other.Import("Stayer College", courses), "Stayer plan")
	secrets := []string{webtest.Password, v.Session(), newAPIToken(t, v)}

	records := v.Records()
	assert.Contains(t, records["plans"], `"goal":"GEO 301"`)
	assert.Contains(t, records["courses"], "Volcanoes")
	assert.Contains(t, records["accounts"], `"username":"leaver"`)
	assert.NotRegexp(t, `(?i)stayer|_hash|argon`, fmt.Sprint(records))

	stored := func() (all string) {
		for _, suffix := range []string{"", "-wal"} {
			data, _ := os.ReadFile(filepath.Join(dir, store.FileName+suffix))
			all += string(data)
		}
		return all
	}
	for _, secret := range secrets {
		assert.NotContains(t, stored(), secret, "a secret is stored as it is")
	}

	kept := other.Records()
	assertSays(t, v.Post("/account/delete", "current", webtest.Password), http.StatusUnprocessableEntity, "Tick the box")
	assertSays(t, v.Post("/account/delete", "sure", "on", "current", "wrong"), http.StatusUnprocessableEntity, "not your current password")
	assertSays(t, v.Post("/account/delete", "sure", "on", "current", webtest.Password), http.StatusOK, "All your data is deleted")
	assertLockedOut(t, site, secrets[1], secrets[2])
	assert.Equal(t, kept, other.Records())
	site.Stop()
	assert.NotContains(t, strings.ToLower(stored()), "leaver", "deleted text is left in the file")
	assert.Contains(t, stored(), "Stayer plan")
}

func TestAGuestsQuota(t *testing.T) {
	v := newVisitor(t)
	result := v.Post(v.Import("College", courses)+"/plan", "goal", "GEO 301").Path
	user := v.User()
	for range app.QuotaOf(store.Guest).Plans {
		_, err := v.Site.App.SavePlan(t.Context(), user, filepath.Base(result), "Plan")
		require.NoError(t, err)
	}
	assertSays(t, v.Post(result+"/save", "name", "One more"), http.StatusConflict, "A guest can keep 50 plans")
	v.Post("/sign-up", "username", "student", "password", webtest.Password)
	assertSays(t, v.Post(result+"/save", "name", "One more"), http.StatusOK, "One more")
}
