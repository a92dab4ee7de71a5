package web

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/store"
)

type typedForm struct {
	Courses string `form:"courses"`
	PerTerm string `form:"per_term"`
	AsTyped bool   `form:"as_typed"`
}

type startPage struct {
	Catalogs                []store.Catalog
	Plans                   []store.Plan
	Typed                   typedForm
	TypedError, UploadError string
	// PlanError and PlanCatalog are those of an exported plan that was refused.
	PlanError, PlanCatalog string
}

func (s *server) showStart(c echo.Context) error { return s.renderStart(c, startPage{}) }

func (s *server) renderStart(c echo.Context, p startPage) (err error) {
	if p.Catalogs, err = s.app.Catalogs(ctx(c), user(c)); err != nil {
		return err
	}
	if p.Plans, err = s.app.Plans(ctx(c), user(c)); err != nil {
		return err
	}
	return show(c, startView(p))
}

func (s *server) planDemo(c echo.Context) error {
	job, err := s.app.GenerateDemo(ctx(c), user(c))
	return openResult(c, job, err)
}

func (s *server) planTyped(c echo.Context) error {
	var form typedForm
	if err := bind(c, &form); err != nil {
		return err
	}
	again := func(message string) error { return s.renderStart(c, startPage{Typed: form, TypedError: message}) }
	perTerm, err := strconv.Atoi(strings.TrimSpace(form.PerTerm))
	if err != nil || perTerm < 1 || perTerm > 100 {
		return showAgain(c, invalid("Courses a term must be a whole number from 1 to 100."), again)
	}
	job, err := s.app.GenerateTyped(ctx(c), user(c), form.Courses, perTerm, form.AsTyped)
	if err != nil {
		return showAgain(c, err, again)
	}
	return redirect(c, resultPath(job.ID))
}
