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
	// sessionLifetime is the longest that browsers keep a cookie. Each visit to the start page renews it.
	sessionLifetime = 400 * 24 * time.Hour
	userKey         = "user"
)

// identify finds the acting user, and gives a cookie to one who has just saved for the first time.
func (s *server) identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		acting, token := &app.User{}, ""
		if cookie, err := c.Cookie(sessionCookie); err == nil {
			if acting, err = s.app.UserOf(ctx(c), cookie.Value); err != nil {
				return err
			}
			token = cookie.Value
		}
		acting.Address = c.RealIP()
		c.Set(userKey, acting)
		c.Response().Before(func() {
			if acting.NewToken != "" || acting.Owner != 0 && c.Path() == "/" {
				c.SetCookie(&http.Cookie{
					Name: sessionCookie, Value: cmp.Or(acting.NewToken, token), Path: "/", MaxAge: int(sessionLifetime.Seconds()),
					HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.Scheme() == "https",
				})
			}
		})
		return next(c)
	}
}

func user(c echo.Context) *app.User { return c.Get(userKey).(*app.User) }

func ctx(c echo.Context) context.Context { return c.Request().Context() }
