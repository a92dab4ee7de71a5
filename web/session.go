package web

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

const (
	sessionCookie = "termwise_session"
	// guestCookieLifetime is the longest that browsers keep a cookie. Visits renew it.
	guestCookieLifetime = 400 * 24 * time.Hour
)

// visit is what any view may need to know of its request.
type visit struct {
	*app.User
	app.AccountOptions
	// here is the address to come back to after signing in, if there is one.
	here string
}

type visitKey struct{}

// visitOf has no User for a request that never reached [server.identify].
func visitOf(ctx context.Context) visit {
	v, _ := ctx.Value(visitKey{}).(visit)
	return v
}

// identify finds the acting user, and keeps their cookie in step with whatever the request does to their session.
func (s *server) identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		v, token := visit{User: &app.User{}, AccountOptions: s.app.AccountOptions()}, s.cookie(c, sessionCookie)
		if token != "" {
			if v.User, err = s.app.UserOf(ctx(c), token); err != nil {
				return err
			}
		}
		v.Address = c.RealIP()
		if c.Request().Method == http.MethodGet {
			v.here = c.Request().URL.RequestURI()
		}
		c.SetRequest(c.Request().WithContext(context.WithValue(ctx(c), visitKey{}, v)))
		known := v.Owner != 0
		c.Response().Before(func() {
			switch {
			case known && v.Owner == 0:
				s.setCookie(c, sessionCookie, "", -time.Second)
				// So that Back shows nothing to the next person at a shared computer.
				c.Response().Header().Set("Clear-Site-Data", `"cache"`)
			case v.NewToken != "" && !v.IsGuest():
				s.setCookie(c, sessionCookie, v.NewToken, app.SessionLifetime)
			case v.NewToken != "", known && v.IsGuest() && time.Since(v.Seen) > app.VisitInterval:
				s.setCookie(c, sessionCookie, cmp.Or(v.NewToken, token), guestCookieLifetime)
			}
		})
		return next(c)
	}
}

// secure reports whether the browser reached us by https.
func (s *server) secure(c echo.Context) bool {
	return c.Scheme() == "https" || s.url != nil && s.url.Scheme == "https" && s.url.Host == c.Request().Host
}

// cookieName has a prefix under https that stops other servers of the same campus from setting the cookie.
func (s *server) cookieName(c echo.Context, name string) string {
	if s.secure(c) {
		return "__Host-" + name
	}
	return name
}

func (s *server) cookie(c echo.Context, name string) string {
	if cookie, err := c.Cookie(s.cookieName(c, name)); err == nil {
		return cookie.Value
	}
	return ""
}

// setCookie removes the cookie where its lifetime is negative.
func (s *server) setCookie(c echo.Context, name, value string, lifetime time.Duration) {
	c.SetCookie(&http.Cookie{
		Name: s.cookieName(c, name), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.secure(c),
	})
}

// origin is what a link that leaves the site begins with.
func (s *server) origin(c echo.Context) string {
	if s.url != nil {
		return s.url.String()
	}
	return c.Scheme() + "://" + c.Request().Host
}

// keepNoCopy stops the browser from storing a page that shows a secret.
func keepNoCopy(c echo.Context) { c.Response().Header().Set(echo.HeaderCacheControl, "no-store") }

func user(c echo.Context) *app.User { return visitOf(ctx(c)).User }

func ctx(c echo.Context) context.Context { return c.Request().Context() }
