package webtest

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/store"
)

// Password is that of every account that [Site.Member] makes.
const Password = "maple kettle orbit"

// Member signs up a new visitor, and gives them a role.
func (s *Site) Member(t testing.TB, username string, role store.Role) *Visitor {
	v := s.Visitor(t)
	page := v.Post("/sign-up", "username", username, "password", Password)
	require.Equal(t, http.StatusOK, page.Status, page.Text())
	require.NoError(t, s.App.SetStanding(t.Context(), app.Operator(), v.User().Owner, role, false))
	return v
}

// Session is the token in the visitor's cookie, if any.
func (v *Visitor) Session() string {
	site, err := url.Parse(v.Site.URL)
	require.NoError(v.t, err)
	for _, cookie := range v.Jar.Cookies(site) {
		if cookie.Name == "termwise_session" {
			return cookie.Value
		}
	}
	return ""
}

// User is who the server takes the visitor to be.
func (v *Visitor) User() *app.User {
	user, err := v.Site.App.UserOf(v.t.Context(), v.Session())
	require.NoError(v.t, err)
	return user
}

// Records downloads the visitor's data, and returns the rows of each table.
func (v *Visitor) Records() map[string]string {
	v.t.Helper()
	page := v.Get("/account/data")
	require.Equal(v.t, http.StatusOK, page.Status, page.Text())
	archive, err := zip.NewReader(strings.NewReader(page.Body), int64(len(page.Body)))
	require.NoError(v.t, err)
	tables := map[string]string{}
	for _, file := range archive.File {
		if name, ok := strings.CutPrefix(file.Name, "records/"); ok {
			rows, err := fs.ReadFile(archive, file.Name)
			require.NoError(v.t, err)
			tables[strings.TrimSuffix(name, ".jsonl")] = string(rows)
		}
	}
	return tables
}
