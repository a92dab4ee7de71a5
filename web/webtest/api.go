package webtest

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/app"
)

// Caller visits with a new personal token of the user's. A user who is a visitor becomes a guest.
func (s *Site) Caller(t testing.TB, user *app.User) *Visitor {
	token, err := s.App.AddAPIToken(t.Context(), user, "Test", app.DefaultTokenDays)
	require.NoError(t, err)
	return s.Bearer(t, token)
}

// Bearer visits with a personal token.
func (s *Site) Bearer(t testing.TB, token string) *Visitor {
	return &Visitor{&http.Client{Transport: bearer{token, newTransport(t)}}, s, t}
}

type bearer struct {
	token     string
	transport *http.Transport
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	return b.transport.RoundTrip(request)
}

// SendJSON makes a request with a body of JSON.
func (v *Visitor) SendJSON(method, path, body string) Page {
	v.t.Helper()
	return v.Send(method, path, "application/json", strings.NewReader(body))
}

// Decoded reads the JSON of a response, which must have the status given.
func Decoded[T any](t testing.TB, page Page, status int) (value T) {
	t.Helper()
	require.Equal(t, status, page.Status, page.Body)
	require.NoError(t, json.Unmarshal([]byte(page.Body), &value), page.Body)
	return value
}
