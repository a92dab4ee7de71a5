package web

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

// The tabs of a saved plan on which it can be edited.
const (
	boardTab   = "Board"
	auditTab   = "Audit"
	recordTab  = "Completed"
	supposeTab = "What if"
)

var tabPaths = map[string]string{boardTab: "", auditTab: "/audit", recordTab: "/record", supposeTab: "/what-if"}

func planTabs(saved app.SavedPlan) []tab {
	base, unmet := planPath(saved.Stored.ID), 0
	for _, standing := range saved.Requirements {
		if !standing.Met {
			unmet++
		}
	}
	return []tab{
		{Label: boardTab, Href: base, Count: len(saved.Problems), Tone: bad},
		{Label: auditTab, Href: base + tabPaths[auditTab], Count: unmet, Tone: bad},
		{Label: recordTab, Href: base + tabPaths[recordTab], Count: len(saved.Stored.Request.Completed)},
		{Label: supposeTab, Href: base + tabPaths[supposeTab]},
		graphLens.tab(base, app.GraphPart{}),
		metricsLens.tab(base, app.GraphPart{}),
		orderingsLens.tab(base, app.GraphPart{}),
		{Label: shareTab, Href: sharesPath(saved.Stored.ID), Count: saved.Stored.Suggestions, Tone: warn},
	}
}

// workPage is what the tabs of a saved plan share.
type workPage struct {
	app.SavedPlan
	Tab string
	// Query says what is open on the tab, such as one card.
	Query url.Values
	// Typed and Error are those of a form that was refused.
	Typed url.Values
	Error string
	// Done says what has just been saved, on a page that is updated in place.
	Done string
}

func (p workPage) path(rest string) string { return planPath(p.Stored.ID) + rest }

func (p workPage) links() courseLinks {
	return courseLinks{p.Snapshot.Catalog, p.Snapshot.Info.ID, p.Stored.ID}
}

// action is the address of a form that returns to this tab, with the parts of the query named still open.
func (p workPage) action(rest string, keep ...string) string {
	pairs := []string{"tab", p.Tab}
	for _, name := range keep {
		pairs = append(pairs, name, p.Query.Get(name))
	}
	return withQuery(p.path(rest), pairs...)
}

// typed is what a refused form had in a field, or else its usual value.
func (p workPage) typed(name, usual string) string {
	if p.Typed.Has(name) {
		return p.Typed.Get(name)
	}
	return usual
}

// opened is the index that the query names, or -1 where it names none below a limit.
func (p workPage) opened(name string, limit int) int {
	index, err := strconv.Atoi(p.Query.Get(name))
	if err != nil || index < 0 || index >= limit {
		return -1
	}
	return index
}

func (s *server) showTab(name string) echo.HandlerFunc {
	return func(c echo.Context) error { return s.renderTab(c, workPage{Tab: name}) }
}

func (s *server) renderTab(c echo.Context, p workPage) (err error) {
	if p.SavedPlan, err = s.app.Plan(ctx(c), user(c), c.Param("plan")); err != nil {
		return err
	}
	p.Query = c.QueryParams()
	switch p.Done {
	case justUndone:
		p.Done = "Undone: " + p.Stored.ToRedo
	case justSaved:
		p.Done = "Saved: " + cmp.Or(p.Stored.ToUndo, "no change")
	}
	switch p.Tab {
	case auditTab:
		return show(c, auditView(p))
	case recordTab:
		return s.renderRecord(c, p)
	case supposeTab:
		return s.renderWhatIf(c, p)
	}
	p.Tab = boardTab
	return s.renderBoard(c, p)
}

// refuseOnTab shows the tab that a form came from again, with the reason why nothing was changed.
func (s *server) refuseOnTab(c echo.Context, err error) error {
	return showAgain(c, err, func(message string) error {
		return s.renderTab(c, workPage{Tab: c.QueryParam("tab"), Typed: c.Request().PostForm, Error: message})
	})
}

// atRevision runs a change with the revision that its form was made for.
func atRevision(c echo.Context, change func(id string, revision int) error) error {
	revision, err := strconv.Atoi(c.FormValue("revision"))
	if err != nil {
		return unreadable(err)
	}
	return change(c.Param("plan"), revision)
}

func (s *server) renamePlan(c echo.Context) error {
	err := atRevision(c, func(id string, revision int) error {
		return s.app.RenamePlan(ctx(c), user(c), id, revision, c.FormValue("name"))
	})
	if err != nil {
		return s.refuseOnTab(c, err)
	}
	return redirect(c, planPath(c.Param("plan"))+tabPaths[c.QueryParam("tab")])
}

func (s *server) copyPlan(c echo.Context) error {
	id, err := s.app.CopyPlan(ctx(c), user(c), c.Param("plan"))
	if err != nil {
		return s.refuseOnTab(c, err)
	}
	return redirect(c, planPath(id))
}

func (s *server) deletePlan(c echo.Context) error {
	if err := s.app.DeletePlan(ctx(c), user(c), c.Param("plan")); err != nil {
		return err
	}
	return redirect(c, "/#plans")
}

// inPlan loads the plan that the path names.
func (s *server) inPlan(handle func(echo.Context, app.SavedPlan) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		saved, err := s.app.Plan(ctx(c), user(c), c.Param("plan"))
		if err != nil {
			return err
		}
		return handle(c, saved)
	}
}

func printPlan(c echo.Context, saved app.SavedPlan) error { return show(c, printView(saved)) }

func exportPlan(c echo.Context, saved app.SavedPlan) error {
	return downloadSchedule(c, saved.Stored.Name, saved.PlanView, saved.Export())
}

// downloadSchedule sends a plan in the format that the query names, or else the first.
func downloadSchedule(c echo.Context, name string, view *app.PlanView, schedule *plan.Schedule) error {
	wanted := cmp.Or(c.QueryParam("format"), app.PlanFormats[0].Name)
	at := slices.IndexFunc(app.PlanFormats, func(f app.PlanFormat) bool { return f.Name == wanted })
	if at < 0 {
		return echo.ErrNotFound
	}
	format := app.PlanFormats[at]
	return download(c, name, format.Suffix, format.ContentType, func(w io.Writer) error { return format.Write(w, name, view, schedule) })
}

func (s *server) importPlan(c echo.Context) error {
	uploads, err := readUploads(c)
	if err != nil {
		return err
	}
	snap, err := s.app.Catalog(ctx(c), user(c), string(uploads["catalog"].Data))
	if err != nil {
		return err
	}
	file := uploads["plan"]
	id, err := s.app.ImportPlan(ctx(c), user(c), snap, cmp.Or(strings.TrimSuffix(file.Name, path.Ext(file.Name)), "Imported plan"), file.Data)
	if err != nil {
		return showAgain(c, err, func(message string) error {
			return s.renderStart(c, startPage{PlanError: message, PlanCatalog: snap.Info.ID})
		})
	}
	return redirect(c, planPath(id))
}

func serveScheduleSchema(c echo.Context) error {
	return c.Blob(http.StatusOK, "application/schema+json", plan.Schema)
}
