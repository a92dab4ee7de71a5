// Package authtest runs an OpenID Connect provider on loopback, for tests.
package authtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"termwise/internal/auth"
)

// The one client that the provider knows.
const (
	ClientID     = "termwise"
	ClientSecret = "client secret"
)

// Claims are the contents of an ID token.
type Claims struct {
	Issuer   string `json:"iss"`
	Audience string `json:"aud"`
	Party    string `json:"azp,omitempty"`
	Subject  string `json:"sub"`
	Nonce    string `json:"nonce"`
	Expiry   int64  `json:"exp"`
	Name     string `json:"name,omitempty"`
	Email    string `json:"email,omitempty"`
}

// Provider signs in whoever comes, as the same person, and insists on PKCE. Any try spends a code.
type Provider struct {
	URL string
	// Change, if set, adjusts each token's claims.
	Change func(*Claims)
	// Key signs the tokens. The provider publishes only the one that it began with.
	Key *ecdsa.PrivateKey
	// Public makes the client one with no secret, which names itself in the form.
	Public bool

	t     testing.TB
	codes sync.Map // the query that each unspent code answers
}

// NewKey makes a signing key.
func NewKey(t testing.TB) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return key
}

// NewProvider starts a provider, which stops when its test ends.
func NewProvider(t testing.TB) *Provider {
	p := &Provider{Key: NewKey(t), t: t}
	discovery := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: p.Key.Public(), KeyID: "key", Algorithm: oidc.ES256}}, Algorithms: []string{oidc.ES256},
	}
	mux := http.NewServeMux()
	mux.Handle("/", discovery)
	mux.HandleFunc("GET /auth", p.authorize)
	mux.HandleFunc("POST /token", p.redeem)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	discovery.SetIssuer(server.URL)
	p.URL = server.URL
	return p
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	asked, code := r.URL.Query(), auth.NewToken()
	assert.Equal(p.t, "S256", asked.Get("code_challenge_method"))
	assert.Equal(p.t, "openid profile email", asked.Get("scope"))
	p.codes.Store(code, asked)
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {asked.Get("state")}}.Encode(), http.StatusFound)
}

func (p *Provider) redeem(w http.ResponseWriter, r *http.Request) {
	stored, _ := p.codes.LoadAndDelete(r.FormValue("code"))
	asked, _ := stored.(url.Values)
	id, secret, _ := r.BasicAuth()
	known := id == ClientID && secret == url.QueryEscape(ClientSecret)
	if p.Public {
		known = id == "" && r.FormValue("client_id") == ClientID
	}
	w.Header().Set("Content-Type", "application/json")
	if !known || r.FormValue("redirect_uri") != asked.Get("redirect_uri") ||
		oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != asked.Get("code_challenge") {
		w.WriteHeader(http.StatusBadRequest)
		assert.NoError(p.t, json.NewEncoder(w).Encode(map[string]string{"error": "invalid_grant"}))
		return
	}
	claims := Claims{
		Issuer: p.URL, Audience: ClientID, Subject: "subject-1", Nonce: asked.Get("nonce"), Expiry: time.Now().Add(time.Hour).Unix(),
		Name: "Campus Student", Email: "student@college.example",
	}
	if p.Change != nil {
		p.Change(&claims)
	}
	payload, err := json.Marshal(claims)
	assert.NoError(p.t, err)
	assert.NoError(p.t, json.NewEncoder(w).Encode(map[string]string{
		"access_token": "access", "token_type": "Bearer", "id_token": oidctest.SignIDToken(p.Key, "key", oidc.ES256, string(payload)),
	}))
}
