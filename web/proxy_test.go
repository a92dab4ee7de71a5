package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
)

func TestProxyHeadersCountOnlyFromAConfiguredProxy(t *testing.T) {
	ours := proxies{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("10.0.0.0/8")}
	tests := []struct {
		name                  string
		proxies               proxies
		peer, forwarded, want string
	}{
		{"none is trusted by default", nil, "127.0.0.1:1", "192.0.2.1", "http 127.0.0.1"},
		{"a proxy of ours", ours, "127.0.0.1:1", "192.0.2.1", "https 192.0.2.1"},
		{"the same, on a dual-stack socket", ours, "[::ffff:127.0.0.1]:1", "192.0.2.1", "https 192.0.2.1"},
		{"someone else", ours, "192.168.0.9:1", "192.0.2.1", "http 192.168.0.9"},
		{"what the client put before its own address", ours, "127.0.0.1:1", "203.0.113.5, 192.0.2.1", "https 192.0.2.1"},
		{"two proxies of ours", ours, "127.0.0.1:1", "192.0.2.1, 10.1.1.1", "https 192.0.2.1"},
		{"nonsense", ours, "127.0.0.1:1", "192.0.2.1, unknown", "https 127.0.0.1"},
		{"an IPv6 client", ours, "127.0.0.1:1", "2001:db8:1:2:3:4:5:6", "https 2001:db8:1:2::"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			e := echo.New()
			tt.proxies.trustIn(e)
			e.GET("/", func(c echo.Context) error { return c.String(http.StatusOK, c.Scheme()+" "+c.RealIP()) })
			request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
			request.RemoteAddr, request.Header = tt.peer, http.Header{
				"X-Forwarded-For": {tt.forwarded}, "X-Real-Ip": {"203.0.113.9"},
				"X-Forwarded-Proto": {"https"}, "X-Forwarded-Protocol": {"https"}, "X-Forwarded-Ssl": {"on"}, "X-Url-Scheme": {"https"},
			}
			e.ServeHTTP(response, request)
			assert.Equal(t, tt.want, response.Body.String())
		})
	}
}
