package web

import (
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

// sharedPlan loads what a link shows, and keeps the answer out of caches and search engines, where it would outlive the link.
func (s *server) sharedPlan(c echo.Context) (app.SharedPlan, error) {
	keepNoCopy(c)
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	return s.app.SharedPlan(ctx(c), user(c), c.Param("share"))
}

func (s *server) showShared(c echo.Context) error {
	return s.renderShared(c, adviceForm{Advice: app.Advice{WorkingCopy: c.QueryParam("copy")}}, "")
}

func (s *server) renderShared(c echo.Context, form adviceForm, message string) error {
	shared, err := s.sharedPlan(c)
	if err != nil {
		return err
	}
	sheet := newPlanPage(shared.PlanView, "")
	if user(c).AccessTo(shared.Snapshot.Info) < app.View {
		sheet.Links.catalogID = ""
	}
	return show(c, sharedView(shared, sheet, form, message))
}

func (s *server) exportShared(c echo.Context) error {
	shared, err := s.sharedPlan(c)
	if err != nil {
		return err
	}
	return exportPlan(c, shared.SavedPlan)
}

func (s *server) copyShared(c echo.Context) error {
	id, err := s.app.CopySharedPlan(ctx(c), user(c), c.Param("share"), c.FormValue("working") != "")
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderShared(c, adviceForm{}, message) })
	}
	return redirect(c, planPath(id))
}

func (s *server) advise(c echo.Context) error {
	form := newAdviceForm(c)
	if err := s.app.Advise(ctx(c), user(c), c.Param("share"), form.Advice); err != nil {
		return showAgain(c, err, func(message string) error {
			form.Error = message
			return s.renderShared(c, form, "")
		})
	}
	return redirect(c, sharedPath(c.Param("share"))+"#comments")
}
