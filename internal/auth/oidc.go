package auth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const providerTimeout = 10 * time.Second

// ErrStrayAnswer means that a provider's answer is not to the attempt that this browser began.
var ErrStrayAnswer = errors.New("the answer is to another attempt")

// Provider signs people in through OpenID Connect, by the authorization code flow.
type Provider struct {
	issuer     string
	client     oauth2.Config
	discovered atomic.Pointer[discovery]
}

// discovery is a provider that has answered. Its client must not be copied, since it remembers how it was let in.
type discovery struct {
	*oidc.Provider
	client oauth2.Config
}

// NewProvider describes a provider and this server's registration there. It makes no request.
func NewProvider(issuer, clientID, clientSecret, redirectURL string) (*Provider, error) {
	address, err := url.Parse(issuer)
	if err != nil {
		return nil, err
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	if local := ip.IsLoopback() || address.Hostname() == "localhost"; address.Scheme != "https" && (address.Scheme != "http" || !local) {
		return nil, fmt.Errorf("the issuer %q must begin with https://", issuer)
	}
	return &Provider{issuer: issuer, client: oauth2.Config{
		ClientID: clientID, ClientSecret: clientSecret, RedirectURL: redirectURL, Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}}, nil
}

// Attempt is the secrets of one sign-in, which the browser keeps until the provider sends it back.
type Attempt struct{ State, Nonce, Verifier string }

// Identity is who a provider says someone is. Only Issuer and Subject identify them: the rest can change.
type Identity struct{ Issuer, Subject, Username, Name string }

func withClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Timeout: providerTimeout})
}

// discover asks the provider for its endpoints until it has answered once, so that its being down stops only its own sign-ins.
func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	provider, err := oidc.NewProvider(withClient(ctx), p.issuer)
	var offers struct {
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err == nil {
		err = provider.Claims(&offers)
	}
	if err != nil {
		return nil, fmt.Errorf("discover %s: %w", p.issuer, err)
	}
	found := &discovery{provider, p.client}
	found.client.Endpoint = provider.Endpoint()
	found.client.Endpoint.AuthStyle = authStyle(p.client.ClientSecret, offers.Methods)
	p.discovered.Store(found)
	return found, nil
}

// authStyle leaves package oauth2 to try both ways only where either may be right. A failed try can spend the code.
func authStyle(secret string, offered []string) oauth2.AuthStyle {
	switch {
	case secret == "":
		return oauth2.AuthStyleInParams
	case !slices.Contains(offered, "client_secret_post"):
		return oauth2.AuthStyleInHeader
	case !slices.Contains(offered, "client_secret_basic"):
		return oauth2.AuthStyleInParams
	}
	return oauth2.AuthStyleAutoDetect
}

// Begin starts a sign-in, and says where to send the browser.
func (p *Provider) Begin(ctx context.Context) (Attempt, string, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return Attempt{}, "", err
	}
	attempt := Attempt{State: NewToken(), Nonce: NewToken(), Verifier: oauth2.GenerateVerifier()}
	return attempt, provider.client.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// Finish checks the query that the browser came back with, and trades its code for an identity.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, answer url.Values) (Identity, error) {
	if !sameSecret(attempt.State, answer.Get("state")) {
		return Identity{}, ErrStrayAnswer
	}
	if refusal := answer.Get("error"); refusal != "" {
		return Identity{}, fmt.Errorf("the provider answered %.80q: %.300q", refusal, answer.Get("error_description"))
	}
	provider, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	ctx = withClient(ctx)
	token, err := provider.client.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return Identity{}, fmt.Errorf("redeem the code: %w", err)
	}
	signed, _ := token.Extra("id_token").(string)
	if signed == "" {
		return Identity{}, errors.New("the provider sent no ID token: allow this client the scope openid")
	}
	id, err := provider.Verifier(&oidc.Config{ClientID: p.client.ClientID}).Verify(ctx, signed)
	if err != nil {
		return Identity{}, fmt.Errorf("check the ID token: %w", err)
	}
	var claims struct {
		profile
		Party string `json:"azp"`
	}
	// Verify checks the signature, issuer, audience and expiry, and leaves these to its caller.
	switch err := id.Claims(&claims); {
	case err != nil:
		return Identity{}, fmt.Errorf("read the ID token: %w", err)
	case !sameSecret(attempt.Nonce, id.Nonce):
		return Identity{}, errors.New("the ID token has another nonce")
	case id.Subject == "":
		return Identity{}, errors.New("the ID token has no subject")
	case claims.Party != "" && claims.Party != p.client.ClientID:
		return Identity{}, errors.New("the ID token was issued to another client")
	}
	// A provider need not put the profile in the token. It is only for show, so a sign-in can do without.
	if claims.Name == "" || claims.Email == "" {
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token)); err == nil && info.Subject == id.Subject {
			_ = info.Claims(&claims.profile)
		}
	}
	username := cmp.Or(claims.Email, claims.Username, id.Subject)
	return Identity{Issuer: p.issuer, Subject: id.Subject, Username: username, Name: cmp.Or(claims.Name, username)}, nil
}

type profile struct {
	Name     string `json:"name"`
	Email    string `json:"email"`
	Username string `json:"preferred_username"`
}

func sameSecret(ours, theirs string) bool {
	return ours != "" && subtle.ConstantTimeCompare([]byte(ours), []byte(theirs)) == 1
}
