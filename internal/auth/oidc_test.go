package auth_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/auth"
	"termwise/internal/auth/authtest"
)

// visit begins a sign-in, and follows it as a browser would.
func visit(t *testing.T, provider *auth.Provider) (auth.Attempt, url.Values) {
	attempt, address, err := provider.Begin(t.Context())
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return attempt, response.Request.URL.Query()
}

func TestAPublicClientSignsInAtTheFirstTry(t *testing.T) {
	issuer := authtest.NewProvider(t)
	issuer.Public = true
	provider, err := auth.NewProvider(issuer.URL, authtest.ClientID, "", issuer.URL+"/back")
	require.NoError(t, err)
	attempt, answer := visit(t, provider)
	_, err = provider.Finish(t.Context(), attempt, answer)
	assert.NoError(t, err)
}

func TestSingleSignOn(t *testing.T) {
	type scene struct {
		issuer  *authtest.Provider
		attempt *auth.Attempt
		answer  url.Values
	}
	claims := func(change func(*authtest.Claims)) func(scene) { return func(s scene) { s.issuer.Change = change } }
	tests := []struct {
		name    string
		change  func(scene)
		refusal string
	}{
		{"all in order", func(scene) {}, ""},
		{"another state", func(s scene) { s.answer.Set("state", "other") }, "another attempt"},
		{"no attempt and no state", func(s scene) { *s.attempt = auth.Attempt{}; s.answer.Del("state") }, "another attempt"},
		{"another verifier", func(s scene) { s.attempt.Verifier += "x" }, "invalid_grant"},
		{"the person declined", func(s scene) { s.answer.Set("error", "access_denied") }, "access_denied"},
		{"the provider says why", func(s scene) {
			s.answer["error"], s.answer["error_description"] = []string{"x"}, []string{"Not assigned"}
		}, "Not assigned"},
		{"another key", func(s scene) { s.issuer.Key = authtest.NewKey(t) }, "signature"},
		{"another nonce", claims(func(c *authtest.Claims) { c.Nonce = "other" }), "nonce"},
		{"another audience", claims(func(c *authtest.Claims) { c.Audience = "other" }), "audience"},
		{"another party", claims(func(c *authtest.Claims) { c.Party = "other" }), "another client"},
		{"another issuer", claims(func(c *authtest.Claims) { c.Issuer += "/other" }), "different provider"},
		{"expired", claims(func(c *authtest.Claims) { c.Expiry = 1 }), "expired"},
		{"no subject", claims(func(c *authtest.Claims) { c.Subject = "" }), "no subject"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			issuer := authtest.NewProvider(t)
			provider, err := auth.NewProvider(issuer.URL, authtest.ClientID, authtest.ClientSecret, issuer.URL+"/back")
			require.NoError(t, err)
			attempt, answer := visit(t, provider)
			tt.change(scene{issuer, &attempt, answer})
			identity, err := provider.Finish(t.Context(), attempt, answer)
			if tt.refusal != "" {
				assert.ErrorContains(t, err, tt.refusal)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, auth.Identity{Issuer: issuer.URL, Subject: "subject-1", Username: "student@college.example", Name: "Campus Student"}, identity)
		})
	}
}

func TestAnIssuerNeedsHTTPS(t *testing.T) {
	_, err := auth.NewProvider("http://login.college.example", "id", "secret", "")
	assert.ErrorContains(t, err, "https://")
}
