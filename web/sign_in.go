package web

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/auth"
)

const (
	attemptCookie   = "termwise_sso"
	attemptLifetime = 15 * time.Minute
)

// entryPage is a form that leads into an account. It never holds a password.
type entryPage struct {
	Username, Name string
	// Next is where to go afterwards.
	Next  string
	Error string
	// Reset is set where a password has just been chosen.
	Reset bool
}

func newEntryPage(c echo.Context) entryPage {
	return entryPage{Username: c.FormValue("username"), Name: c.FormValue("name"), Next: onThisSite(c.FormValue("next"))}
}

func (p entryPage) refused(message string) entryPage {
	p.Error = message
	return p
}

func newAccount(c echo.Context) app.NewAccount {
	return app.NewAccount{Username: c.FormValue("username"), Name: c.FormValue("name"), Password: password(c, "password")}
}

// password reads the body alone, since an address ends up in histories and logs.
func password(c echo.Context, name string) string { return c.Request().PostFormValue(name) }

// onThisSite is a path of this site, or else the start page. Browsers read "\" as "/", and skip tabs and line breaks.
func onThisSite(path string) string {
	const longest = 1000
	odd := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsFunc(path, odd) || len(path) > longest {
		return "/"
	}
	return path
}

func withNext(path, next string) string {
	if next == "/" || strings.HasPrefix(next, "/sign-") || strings.HasPrefix(next, "/sso") || strings.HasPrefix(next, ResetLinkPath) {
		next = ""
	}
	return withQuery(path, "next", next)
}

func signInPath(next string) string { return withNext("/sign-in", next) }

func showSignIn(c echo.Context) error {
	if !user(c).IsGuest() {
		return redirect(c, newEntryPage(c).Next)
	}
	return show(c, signInView(newEntryPage(c)))
}

func (s *server) signIn(c echo.Context) error {
	p := newEntryPage(c)
	if err := s.app.SignIn(ctx(c), user(c), p.Username, password(c, "password")); err != nil {
		return showAgain(c, err, func(message string) error { return show(c, signInView(p.refused(message))) })
	}
	return redirect(c, p.Next)
}

func showSignUp(c echo.Context) error {
	p := newEntryPage(c)
	if v := visitOf(ctx(c)); v.NoSignUp || !v.IsGuest() {
		return redirect(c, signInPath(p.Next))
	}
	return show(c, signUpView(p))
}

func (s *server) signUp(c echo.Context) error {
	p := newEntryPage(c)
	if err := s.app.SignUp(ctx(c), user(c), newAccount(c)); err != nil {
		return showAgain(c, err, func(message string) error { return show(c, signUpView(p.refused(message))) })
	}
	return redirect(c, p.Next)
}

func (s *server) signOut(c echo.Context) error {
	if err := s.app.SignOut(ctx(c), user(c), c.FormValue("everywhere") != ""); err != nil {
		return err
	}
	return redirect(c, "/")
}

// beginSSO is reached by a link: the content policy lets no form lead to another site.
func (s *server) beginSSO(c echo.Context) error {
	provider := s.app.AccountOptions().Provider
	if provider == nil {
		return echo.ErrNotFound
	}
	p := newEntryPage(c)
	attempt, address, err := provider.Begin(ctx(c))
	if err != nil {
		return s.refuseSSO(c, p, err)
	}
	kept := url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {p.Next}}
	s.setCookie(c, attemptCookie, kept.Encode(), attemptLifetime)
	keepNoCopy(c)
	return redirect(c, address)
}

func (s *server) finishSSO(c echo.Context) error {
	provider := s.app.AccountOptions().Provider
	if provider == nil {
		return echo.ErrNotFound
	}
	kept, _ := url.ParseQuery(s.cookie(c, attemptCookie)) // a damaged cookie matches no state
	s.setCookie(c, attemptCookie, "", -time.Second)
	keepNoCopy(c)
	p := entryPage{Next: onThisSite(kept.Get("next"))}
	identity, err := provider.Finish(ctx(c), auth.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}, c.QueryParams())
	if err != nil {
		return s.refuseSSO(c, p, err)
	}
	if err := s.app.SignInAs(ctx(c), user(c), identity); err != nil {
		return err
	}
	return redirect(c, p.Next)
}

func (s *server) refuseSSO(c echo.Context, p entryPage, err error) error {
	if errors.Is(err, auth.ErrStrayAnswer) {
		return render(c, http.StatusBadRequest, signInView(p.refused("That sign-in took too long, or began in another tab. Try again.")))
	}
	s.log.Warn("single sign-on failed", "error", err)
	return render(c, http.StatusForbidden, signInView(p.refused("Single sign-on did not go through. Try again, and if it keeps failing, tell whoever runs this server.")))
}

func (s *server) showSetup(c echo.Context) error {
	if err := s.app.CheckAdminTicket(ctx(c), c.Param("ticket")); err != nil {
		return err
	}
	return show(c, setupView(entryPage{Next: c.Request().URL.Path}))
}

func (s *server) becomeAdmin(c echo.Context) error {
	if err := s.app.BecomeAdmin(ctx(c), user(c), c.Param("ticket"), newAccount(c)); err != nil {
		p := newEntryPage(c)
		p.Next = c.Request().URL.Path
		return showAgain(c, err, func(message string) error { return show(c, setupView(p.refused(message))) })
	}
	return redirect(c, "/people")
}

func (s *server) showReset(c echo.Context) error { return s.renderReset(c, "") }

func (s *server) renderReset(c echo.Context, message string) error {
	person, err := s.app.ResetTicketHolder(ctx(c), c.Param("ticket"))
	if err != nil {
		return err
	}
	return show(c, resetView(entryPage{Username: person.Username, Error: message}))
}

func (s *server) resetPassword(c echo.Context) error {
	username, err := s.app.ResetPassword(ctx(c), c.Param("ticket"), password(c, "password"))
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderReset(c, message) })
	}
	return show(c, signInView(entryPage{Username: username, Next: "/", Reset: true}))
}
