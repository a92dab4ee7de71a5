package web

import "net/http"

// curriculumRoutes are the pages that show a catalog's structure, and those that change it.
func (s *server) curriculumRoutes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{get, "/catalogs/:catalog/graph", page, s.inPart(s.showGraph)},
		{get, "/catalogs/:catalog/metrics", page, s.inPart(s.showMetrics)},
		{get, "/catalogs/:catalog/orderings", page, s.inPart(s.showOrderings)},
		{get, "/catalogs/:catalog/health", page, s.inCatalog(s.showHealth)},
		{get, "/catalogs/:catalog/versions", page, s.inCatalog(s.showVersions)},
		{get, "/catalogs/:catalog/difference", page, s.inCatalog(s.showDifference)},
		{post, "/catalogs/:catalog/copy", page, s.inCatalog(s.copyCatalog)},

		{get, "/catalogs/:catalog/edit/course", page, s.editing(showCourseEditor)},
		{post, "/catalogs/:catalog/edit/course", page, s.editing(s.editCourse)},
		{get, "/catalogs/:catalog/edit/program", page, s.editing(showProgramEditor)},
		{post, "/catalogs/:catalog/edit/program", page, s.editing(s.editProgram)},
		{get, "/catalogs/:catalog/edit/settings", page, s.editing(showSettingsEditor)},
		{post, "/catalogs/:catalog/edit/settings", page, s.editing(s.editSettings)},
		{post, "/catalogs/:catalog/edit/reading", page, s.editing(showReading)},
		{post, "/catalogs/:catalog/edit/restore", page, s.editing(s.restoreVersion)},
		{get, "/changes/:job", page, s.inProposal(showProposal)},
		{get, "/changes/:job/edit", page, s.inProposal(reopenProposal)},
		{post, "/changes/:job/save", page, s.inProposal(s.saveProposal)},

		{get, "/plans/:plan/graph", page, s.inPlanScope(s.showGraph)},
		{get, "/plans/:plan/metrics", page, s.inPlanScope(s.showMetrics)},
		{get, "/plans/:plan/orderings", page, s.inPlanScope(s.showOrderings)},
		{get, "/plans/:plan/version", page, s.inPlan(s.showVersionMove)},
		{post, "/plans/:plan/version", page, s.inPlan(s.moveToVersion)},
	}
}
