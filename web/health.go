package web

import (
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

func (s *server) showHealth(c echo.Context, snap *app.Snapshot) error {
	programs, at := paged(c, snap.Catalog.Programs, programsPerPage)
	job, err := s.app.Health(user(c), snap, programs)
	if err != nil {
		return err
	}
	checking := working{Heading: "Planning each program", Unit: "program", CancelLabel: "Cancel", catalogID: snap.Info.ID}
	return whenDone(c, job, checking, func(health []app.ProgramHealth) error {
		return show(c, healthView(newCatalogPage(c, snap), health, at))
	})
}

func outlookWords(o app.Outlook) string {
	switch {
	case o.Status == plan.Infeasible:
		return "Cannot be finished"
	case o.Status == plan.Unknown:
		return "Not known"
	case o.AtLeast < o.Terms:
		return "At most " + counted(o.Terms, "term")
	}
	return counted(o.Terms, "term")
}

// obstacles says why a program has no plan from some seasons, once for each reason.
func obstacles(health app.ProgramHealth) (reasons []string) {
	for _, outlook := range health.Starts {
		if outlook.NoPlan != "" {
			reasons = append(reasons, outlook.NoPlan)
		}
	}
	return plan.Distinct(reasons)
}

func mostAssumed(health app.ProgramHealth) (most int) {
	for _, outlook := range health.Starts {
		most = max(most, outlook.Assumptions)
	}
	return most
}
