package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/web"
	"termwise/web/webtest"
)

func TestCookiesAreSecureUnderHTTPS(t *testing.T) {
	a, hosts := webtest.NewSite(t, t.TempDir()).App, []string{"plans.example"}
	for name, tt := range map[string]struct {
		options web.Options
		secure  bool
	}{
		"plain":            {web.Options{Hosts: hosts}, false},
		"a trusted proxy":  {web.Options{Hosts: hosts, Proxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32")}}, true},
		"an https address": {web.Options{Hosts: hosts, URL: &url.URL{Scheme: "https", Host: "plans.example"}}, true},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://plans.example/account/tokens", strings.NewReader("name=Script"))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("X-Forwarded-Proto", "https")
		response := httptest.NewRecorder()
		web.Handler(a, tt.options).ServeHTTP(response, request)
		cookie, err := http.ParseSetCookie(response.Header().Get("Set-Cookie"))
		require.NoError(t, err, name)
		assert.Equal(t, tt.secure, cookie.Secure, name)
		assert.Equal(t, tt.secure, strings.HasPrefix(cookie.Name, "__Host-"), name)
		assert.True(t, cookie.HttpOnly, name)
		assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite, name)
	}
}
