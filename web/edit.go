package web

import (
	"errors"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/sheet"
)

// editor is what the forms that change a catalog share.
type editor struct {
	catalogPage
	// Seen is the number of the version that the form began from.
	Seen int
	// Error says why the form was refused. The rest add to it, where they are set.
	Error string
	Field sheet.Field
	Clash *app.ClashError
	Loop  *app.LoopError
}

// editing loads the catalog that the path names, for someone who may change it.
func (s *server) editing(handle func(echo.Context, editor) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		e, err := s.openEditor(c, c.Param("catalog"))
		if err != nil {
			return err
		}
		if c.Request().Method == echo.POST && c.FormValue("seen") != "" {
			if e.Seen, err = strconv.Atoi(c.FormValue("seen")); err != nil {
				return unreadable(err)
			}
		}
		return handle(c, e)
	}
}

func (s *server) openEditor(c echo.Context, catalogID string) (editor, error) {
	snap, err := s.app.CatalogToEdit(ctx(c), user(c), catalogID)
	if err != nil {
		return editor{}, err
	}
	return editor{catalogPage: newCatalogPage(c, snap), Seen: snap.Version.Number}, nil
}

// formOf is the form that makes an edit, filled in.
func formOf(e editor, edit app.CatalogEdit) templ.Component {
	switch edit := edit.(type) {
	case app.CourseEdit:
		return courseEditorView(e, edit)
	case app.ProgramEdit:
		return programEditorView(programEditor{editor: e, ProgramEdit: edit})
	case app.SettingsEdit:
		return settingsEditorView(e, newSettingsForm(edit.Settings, nil))
	}
	return restorationRefusedView(e)
}

// refuse shows a form again, with what was wrong with it.
func (e editor) refuse(c echo.Context, err error, form func(editor) templ.Component) error {
	return showAgain(c, err, func(message string) error {
		e.Error = message
		e.Loop, _ = errors.AsType[*app.LoopError](err)
		if cell, ok := errors.AsType[*sheet.Error](err); ok {
			e.Field, e.Error = sheet.Field(cell.Column), sentence(cell.Cause)
		}
		if e.Clash, _ = errors.AsType[*app.ClashError](err); e.Clash != nil {
			e.Seen = e.Clash.Newest // they have now been shown it
		}
		return show(c, form(e))
	})
}

// propose opens the preview of an edit, or shows its form again.
func (s *server) propose(c echo.Context, e editor, edit app.CatalogEdit, query ...string) error {
	job, err := s.app.Propose(ctx(c), user(c), e.Info.ID, e.Seen, edit)
	if err != nil {
		return e.refuse(c, err, func(e editor) templ.Component { return formOf(e, edit) })
	}
	return redirect(c, withQuery("/changes/"+job.ID, query...))
}

// inProposal loads the proposal that the path names, with an editor that has seen the version which it follows.
func (s *server) inProposal(handle func(echo.Context, editor, *app.Proposal) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		job, err := s.app.Proposal(user(c), c.Param("job"))
		if err != nil {
			return err
		}
		checking := working{Heading: "Working out the effect", Note: "Nothing is stored until you have seen it and saved.", Unit: "program", CancelLabel: "Stop checking"}
		return whenDone(c, job, checking, func(p *app.Proposal) error {
			e, err := s.openEditor(c, p.Base.ID)
			if err != nil {
				return err
			}
			e.Seen = p.Base.Version.Number
			return handle(c, e, p)
		})
	}
}

func showProposal(c echo.Context, e editor, p *app.Proposal) error {
	changes, at := paged(c, p.Difference.All(), rowsPerPage)
	return show(c, proposalView(proposalPage{e, p, "/changes/" + c.Param("job"), c.QueryParam("again") != "", changes, at}))
}

func reopenProposal(c echo.Context, e editor, p *app.Proposal) error {
	if _, ok := p.Edit.(app.Restoration); ok {
		return redirect(c, e.path("/versions"))
	}
	return show(c, formOf(e, p.Edit))
}

func (s *server) saveProposal(c echo.Context, e editor, p *app.Proposal) error {
	err := s.app.SaveProposal(ctx(c), user(c), p)
	if errors.Is(err, app.ErrMovedOn) {
		return s.propose(c, e, p.Edit, "again", "yes")
	} else if err != nil {
		return err
	}
	switch edit := p.Edit.(type) {
	case app.CourseEdit:
		if href := (courseLinks{p.After.Catalog, e.Info.ID, ""}).to(edit.Cells[sheet.Code]); href != "" {
			return redirect(c, href)
		}
	case app.ProgramEdit:
		return redirect(c, e.path("/programs"))
	}
	return redirect(c, e.path("/versions"))
}

func (s *server) restoreVersion(c echo.Context, e editor) error {
	number, err := strconv.Atoi(c.FormValue("number"))
	if err != nil {
		return unreadable(err)
	}
	return s.propose(c, e, app.Restoration{Number: number})
}

func showSettingsEditor(c echo.Context, e editor) error {
	return show(c, settingsEditorView(e, newSettingsForm(e.Catalog.Settings, e.Suggestions())))
}

func (s *server) editSettings(c echo.Context, e editor) error {
	form := new(settingsForm)
	if err := bind(c, form); err != nil {
		return err
	}
	settings, err := form.settings(e.Catalog)
	if err != nil {
		return e.refuse(c, err, func(e editor) templ.Component { return settingsEditorView(e, form) })
	}
	return s.propose(c, e, app.SettingsEdit{Settings: settings})
}
