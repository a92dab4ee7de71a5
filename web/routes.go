package web

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

// routeKind chooses a route's limits, and whether it has a user.
type routeKind uint8

const (
	page      routeKind = iota // a user, and a small body
	upload                     // a user, and files
	anonymous                  // no user
)

type route struct {
	method, path string
	kind         routeKind
	handle       echo.HandlerFunc
}

func (s *server) routes() []route {
	return slices.Concat(
		s.planningRoutes(),
		s.curriculumRoutes(),
		s.accountRoutes(),
		s.shareRoutes(),
		s.demandRoutes(),
	)
}

func (s *server) planningRoutes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{get, "/healthz", anonymous, s.health},
		{get, "/assets/:name", anonymous, serveAsset},
		{get, "/template/:format", anonymous, downloadTemplate},

		{get, "/", page, s.showStart},
		{post, "/demo", page, s.planDemo},
		{post, "/typed", page, s.planTyped},
		{post, "/jobs/:job/cancel", page, s.cancelJob},

		{post, "/imports", upload, s.startImport},
		{get, "/imports/:job", page, s.showPreview},
		{post, "/imports/:job/columns", page, s.mapColumns},
		{post, "/imports/:job/settings", page, s.changeSettings},
		{post, "/imports/:job/rule", page, s.correctRule},
		{post, "/imports/:job/missing", page, s.addMissing},
		{post, "/imports/:job/confirm", page, s.confirmImport},
		{get, "/confirmations/:job", page, s.showConfirmation},

		{get, "/catalogs/:catalog", page, s.inCatalog(s.showCourses)},
		{get, "/catalogs/:catalog/course", page, s.inCatalog(s.showCourse)},
		{get, "/catalogs/:catalog/layers", page, s.inCatalog(showLayers)},
		{get, "/catalogs/:catalog/findings", page, s.inCatalog(showFindings)},
		{get, "/catalogs/:catalog/programs", page, s.inCatalog(showPrograms)},
		{get, "/catalogs/:catalog/export/:format", page, s.inCatalog(s.exportCatalog)},
		{get, "/catalogs/:catalog/manage", page, s.inCatalog(showManage)},
		{post, "/catalogs/:catalog/imports", upload, s.startImport},
		{post, "/catalogs/:catalog/rename", page, s.renameCatalog},
		{post, "/catalogs/:catalog/delete", page, s.deleteCatalog},
		{get, "/catalogs/:catalog/plan", page, s.inCatalog(s.showRequestForm)},
		{post, "/catalogs/:catalog/plan", page, s.inCatalog(s.generate)},

		{get, "/results/:job", page, s.showResult},
		{get, "/results/:job/export", page, s.exportResult},
		{post, "/results/:job/answers", page, s.answerQuestions},
		{post, "/results/:job/change", page, s.applyChange},
		{post, "/results/:job/other", page, s.findOther},
		{post, "/results/:job/save", page, s.saveResult},

		{post, "/catalogs/:catalog/board", page, s.inCatalog(s.startBoard)},
		{post, "/catalogs/:catalog/record", page, s.inCatalog(showRecordEntry)},
		{post, "/catalogs/:catalog/ticks", page, s.inCatalog(tickIntoRequest)},
		{post, "/catalogs/:catalog/transcript", upload, s.inCatalog(s.readRequestTranscript)},
		{get, "/transcripts/:job", page, s.showTranscript},
		{post, "/transcripts/:job", page, s.confirmTranscript},

		{get, "/scenarios/:job", page, s.showScenario},
		{post, "/scenarios/:job/take", page, s.takeScenario},
		{post, "/scenarios/:job/remedies", page, s.remedyScenario},

		{get, "/schema/schedule.json", anonymous, serveScheduleSchema},
		{post, "/plans", upload, s.importPlan},
		{get, "/plans/:plan", page, s.showTab(boardTab)},
		{get, "/plans/:plan/audit", page, s.showTab(auditTab)},
		{get, "/plans/:plan/record", page, s.showTab(recordTab)},
		{get, "/plans/:plan/what-if", page, s.showTab(supposeTab)},
		{get, "/plans/:plan/fits", page, s.inPlan(s.liftCard)},
		{get, "/plans/:plan/print", page, s.inPlan(printPlan)},
		{get, "/plans/:plan/export", page, s.inPlan(exportPlan)},
		{get, "/plans/:plan/request", page, s.inPlan(showPlanRequest)},
		{post, "/plans/:plan/request", page, s.inPlan(s.changePlanRequest)},
		{post, "/plans/:plan/edit", page, s.editPlan},
		{post, "/plans/:plan/ask", page, s.suppose},
		{post, "/plans/:plan/transcript", upload, s.inPlan(s.readPlanTranscript)},
		{post, "/plans/:plan/copy", page, s.copyPlan},
		{post, "/plans/:plan/rename", page, s.renamePlan},
		{post, "/plans/:plan/delete", page, s.deletePlan},
	}
}

// inCatalog loads the catalog that the path names.
func (s *server) inCatalog(handle func(echo.Context, *app.Snapshot) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		snap, err := s.app.Catalog(ctx(c), user(c), c.Param("catalog"))
		if err != nil {
			return err
		}
		return handle(c, snap)
	}
}

func catalogPath(id string) string { return "/catalogs/" + id }
func importPath(id string) string  { return "/imports/" + id }
func resultPath(id string) string  { return "/results/" + id }
func planPath(id string) string    { return "/plans/" + id }

// withQuery adds names and values to a path, leaving out the empty ones.
func withQuery(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Add(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}
