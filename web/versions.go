package web

import (
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

func (s *server) showVersions(c echo.Context, snap *app.Snapshot) error {
	history, err := s.app.History(ctx(c), snap)
	if err != nil {
		return err
	}
	history, at := paged(c, history, rowsPerPage)
	return show(c, versionsView(newCatalogPage(c, snap), history, at))
}

// versionPair is two versions' numbers.
type versionPair struct {
	From int `query:"from"`
	To   int `query:"to"`
}

// newestPair is the newest version with the one before it.
func newestPair(snap *app.Snapshot) versionPair {
	return versionPair{max(snap.Version.Number-1, 1), snap.Version.Number}
}

func (s *server) showDifference(c echo.Context, snap *app.Snapshot) error {
	pair := newestPair(snap)
	if err := bind(c, &pair); err != nil {
		return err
	}
	difference, err := s.app.CompareVersions(ctx(c), snap, pair.From, pair.To)
	if err != nil {
		return err
	}
	changes, at := paged(c, difference.All(), rowsPerPage)
	return show(c, differenceView(newCatalogPage(c, snap), pair, changes, at))
}

func (s *server) copyCatalog(c echo.Context, snap *app.Snapshot) error {
	copied, err := s.app.CopyCatalog(ctx(c), user(c), snap)
	if err != nil {
		return err
	}
	return redirect(c, catalogPath(copied.Info.ID))
}

func (s *server) showVersionMove(c echo.Context, saved app.SavedPlan) error {
	return s.renderVersionMove(c, saved, "")
}

func (s *server) renderVersionMove(c echo.Context, saved app.SavedPlan, refused string) error {
	move, err := s.app.PreviewVersionMove(ctx(c), user(c), saved)
	if err != nil {
		return err
	}
	return show(c, versionMoveView(saved, move, refused))
}

func (s *server) moveToVersion(c echo.Context, saved app.SavedPlan) error {
	var form struct {
		Revision int `form:"revision"`
		Version  int `form:"version"`
	}
	if err := bind(c, &form); err != nil {
		return err
	}
	if err := s.app.MoveToVersion(ctx(c), user(c), saved.Stored.ID, form.Revision, form.Version); err != nil {
		return showAgain(c, err, func(message string) error { return s.renderVersionMove(c, saved, message) })
	}
	return redirect(c, planPath(saved.Stored.ID))
}
