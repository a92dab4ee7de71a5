package web

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// proxies are the addresses whose word is taken on who the client is, and on whether it came by https.
type proxies []netip.Prefix

// trustIn makes [echo.Context.RealIP] and [echo.Context.Scheme] safe to believe.
func (p proxies) trustIn(e *echo.Echo) {
	e.IPExtractor = p.client
	e.SchemeExtractor = p.scheme
}

func (p proxies) has(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

func peer(request *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(request.RemoteAddr)
	return from.Addr().Unmap().WithZone("")
}

// scheme is https where a proxy of ours says so.
func (p proxies) scheme(request *http.Request) string {
	if request.TLS != nil || p.has(peer(request)) && request.Header.Get(echo.HeaderXForwardedProto) == "https" {
		return "https"
	}
	return "http"
}

// client is the nearest hop that is not a proxy of ours. An IPv6 client is named by its /64, all of which it can use.
func (p proxies) client(request *http.Request) string {
	address := peer(request)
	for _, hop := range slices.Backward(strings.Split(strings.Join(request.Header.Values(echo.HeaderXForwardedFor), ","), ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !p.has(address) {
			break
		}
		address = before.Unmap().WithZone("")
	}
	if address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address.String()
}
