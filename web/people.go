package web

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/store"
)

type peoplePage struct {
	Search string
	People []store.Person
	Paging paging
}

type personPage struct {
	store.Person
	ResetLink string
	Saved     bool
}

func personPath(owner store.OwnerID) string { return "/people/" + strconv.FormatInt(int64(owner), 10) }

// personIn is whom the path names. What is not a number names nobody.
func personIn(c echo.Context) store.OwnerID {
	id, _ := strconv.ParseInt(c.Param("person"), 10, 64)
	return store.OwnerID(id)
}

func (s *server) showPeople(c echo.Context) error {
	p := peoplePage{Search: strings.TrimSpace(c.QueryParam("q"))}
	people, err := s.app.People(ctx(c), user(c), p.Search)
	if err != nil {
		return err
	}
	p.People, p.Paging = paged(c, people, rowsPerPage)
	return show(c, peopleView(p))
}

func (s *server) showPerson(c echo.Context) error {
	person, err := s.app.Person(ctx(c), user(c), personIn(c))
	if err != nil {
		return err
	}
	return show(c, personView(personPage{Person: person, Saved: c.QueryParam("saved") != ""}))
}

func (s *server) changeStanding(c echo.Context) error {
	err := s.app.SetStanding(ctx(c), user(c), personIn(c), store.Role(c.FormValue("role")), c.FormValue("suspended") != "")
	if err != nil {
		return err
	}
	return redirect(c, withQuery(personPath(personIn(c)), "saved", "true"))
}

func (s *server) makeResetLink(c echo.Context) error {
	person, err := s.app.Person(ctx(c), user(c), personIn(c))
	if err != nil {
		return err
	}
	if person.Subject != "" {
		return invalid("This account uses single sign-on, and has no password here.")
	}
	token, err := s.app.NewResetTicket(ctx(c), user(c), person.Username)
	if err != nil {
		return err
	}
	keepNoCopy(c)
	return show(c, personView(personPage{Person: person, ResetLink: s.origin(c) + ResetLinkPath + token}))
}

func (s *server) deletePerson(c echo.Context) error {
	if _, err := s.app.Person(ctx(c), user(c), personIn(c)); err != nil {
		return err
	}
	if err := confirmed(c); err != nil {
		return err
	}
	if err := s.app.DeletePerson(ctx(c), user(c), personIn(c)); err != nil {
		return err
	}
	return redirect(c, "/people")
}
