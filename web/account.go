package web

import (
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/store"
)

type accountPage struct {
	Usage   store.Usage
	Tokens  []store.APIToken
	Retired []store.Catalog
	// NewToken is shown this once.
	NewToken string
	// Done names the form that has just been accepted. Refused names the one that was not, and Error says why.
	Done, Refused, Error string
}

func (p accountPage) errorIn(form string) string {
	if p.Refused == form {
		return p.Error
	}
	return ""
}

func (s *server) showAccount(c echo.Context) error {
	return s.renderAccount(c, accountPage{Done: c.QueryParam("done")})
}

func (s *server) renderAccount(c echo.Context, p accountPage) (err error) {
	if p.Usage, err = s.app.Usage(ctx(c), user(c)); err != nil {
		return err
	}
	if p.Tokens, err = s.app.APITokens(ctx(c), user(c)); err != nil {
		return err
	}
	if p.Retired, err = s.app.RetiredCatalogs(ctx(c), user(c)); err != nil {
		return err
	}
	return show(c, accountView(p))
}

// answerAccountForm shows the account page with how one of its forms fared.
func (s *server) answerAccountForm(c echo.Context, form string, err error) error {
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderAccount(c, accountPage{Refused: form, Error: message}) })
	}
	return redirect(c, withQuery("/account", "done", form))
}

func (s *server) renameAccount(c echo.Context) error {
	return s.answerAccountForm(c, "name", s.app.RenameAccount(ctx(c), user(c), c.FormValue("name")))
}

func (s *server) changePassword(c echo.Context) error {
	return s.answerAccountForm(c, "password", s.app.ChangePassword(ctx(c), user(c), password(c, "current"), password(c, "password")))
}

func (s *server) addToken(c echo.Context) error {
	form := struct {
		Name string `form:"name"`
		Days int    `form:"days"`
	}{Days: app.DefaultTokenDays}
	if err := bind(c, &form); err != nil {
		return err
	}
	token, err := s.app.AddAPIToken(ctx(c), user(c), form.Name, form.Days)
	if err != nil {
		return s.answerAccountForm(c, "token", err)
	}
	keepNoCopy(c)
	return s.renderAccount(c, accountPage{NewToken: token})
}

func tokenLifetimes() (options []option) {
	for _, days := range app.TokenDays {
		options = append(options, option{strconv.Itoa(days), counted(days, "day")})
	}
	return options
}

func expiryWords(token store.APIToken) string {
	if time.Now().After(token.Expires) {
		return "expired " + token.Expires.Format(dateFormat)
	}
	return "expires " + token.Expires.Format(dateFormat)
}

func (s *server) revokeToken(c echo.Context) error {
	return s.answerAccountForm(c, "token", s.app.RevokeAPIToken(ctx(c), user(c), c.Param("token")))
}

func (s *server) downloadPersonalData(c echo.Context) error {
	keepNoCopy(c)
	return s.app.SendPersonalData(ctx(c), user(c), func(zip io.Reader) error {
		nameDownload(c, "my termwise data", ".zip")
		return c.Stream(http.StatusOK, "application/zip", zip)
	})
}

func (s *server) deleteAccount(c echo.Context) error {
	err := confirmed(c)
	if err == nil {
		err = s.app.DeleteAccount(ctx(c), user(c), password(c, "current"))
	}
	return s.answerAccountForm(c, "delete", err)
}

// confirmed refuses a form whose box for something that cannot be undone is not ticked.
func confirmed(c echo.Context) error {
	if c.FormValue("sure") == "" {
		return invalid("Tick the box to confirm. Nothing was deleted.")
	}
	return nil
}

func (s *server) publishCatalog(c echo.Context) error {
	id := c.Param("catalog")
	if err := s.app.ShareCatalog(ctx(c), user(c), id, c.FormValue("retire") == ""); err != nil {
		return err
	}
	return redirect(c, catalogPath(id)+"/manage#publish")
}
