package web

import (
	"encoding/json"
	"io"
	"strconv"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/store"
)

type savedPlanPage struct {
	planPage
	Stored store.Plan
	// Name and Error are those of a rename that was refused.
	Name, Error string
}

func (p savedPlanPage) path(rest string) string { return planPath(p.Stored.ID) + rest }

func (s *server) showPlan(c echo.Context) error { return s.renderPlan(c, savedPlanPage{}) }

func (s *server) renderPlan(c echo.Context, p savedPlanPage) error {
	saved, err := s.app.Plan(ctx(c), user(c), c.Param("plan"))
	if err != nil {
		return err
	}
	p.planPage, p.Stored = newPlanPage(saved.PlanView, saved.Stored.ID), saved.Stored
	return show(c, savedPlanView(p))
}

func (s *server) renamePlan(c echo.Context) error {
	revision, err := strconv.Atoi(c.FormValue("revision"))
	if err != nil {
		return unreadable(err)
	}
	id, name := c.Param("plan"), c.FormValue("name")
	if err := s.app.RenamePlan(ctx(c), user(c), id, revision, name); err != nil {
		return showAgain(c, err, func(message string) error { return s.renderPlan(c, savedPlanPage{Name: name, Error: message}) })
	}
	return redirect(c, planPath(id))
}

func (s *server) deletePlan(c echo.Context) error {
	if err := s.app.DeletePlan(ctx(c), user(c), c.Param("plan")); err != nil {
		return err
	}
	return redirect(c, "/#plans")
}

func (s *server) exportPlan(c echo.Context) error {
	saved, err := s.app.Plan(ctx(c), user(c), c.Param("plan"))
	if err != nil {
		return err
	}
	return downloadSchedule(c, saved.Stored.Name, saved.PlanView)
}

func downloadSchedule(c echo.Context, name string, view *app.PlanView) error {
	return download(c, name, ".json", echo.MIMEApplicationJSON, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(view.Schedule)
	})
}
