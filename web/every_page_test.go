package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/store"
	"termwise/web"
	"termwise/web/webtest"
)

// notPages are the GET routes that give a file, data or a redirect.
var notPages = []string{
	"/healthz", "/assets/:name", "/template/:format", "/schema/schedule.json", "/sso", "/sso/callback", "/account/data", "/confirmations/:job",
	"/catalogs/:catalog/export/:format", "/results/:job/export", "/plans/:plan/export", "/plans/:plan/fits", "/shared/:share/export", "/forecasts/:forecast/export",
}

// pagesOf makes one of everything for an admin, and lists by route the addresses that show it.
func pagesOf(t *testing.T, v *webtest.Visitor) map[string][]string {
	const doubtful = "GEO 400,A very long title on the petrology of metamorphic rocks,3,GEO 999 and a stout pair of boots,,\nGEO 500,Loop,3,GEO 500,,\n"
	const programs = programs + "Geology and the Earth and Planetary Sciences,Total,12 credits\n"
	catalog := v.Import("Hill College", courses, programs)
	w := workbench{Visitor: v, t: t, catalog: catalog}
	w.path = v.Post(v.Post(catalog+"/plan", "programs", "Geology", "start", "Fall 2030").Path+"/save", "name", "Mine").Path
	sound := v.Post(w.path + "/copy").Path
	transcript := v.PostFiles(w.path+"/transcript", "file.csv", transcriptFile).Path
	w.send(transcript, "keep-2", "on", "keep-3", "on")
	w.move(0, 4)

	link, adviser := share(t, v, w.path, "kind", "advise"), v.Site.Visitor(t)
	working := adviser.Post(link+"/copy", "working", "true").Path
	rearrange(t, adviser, working)
	adviser.Post(link+"/comments", "signature", "Tutor", "body", "Try this.", "copy", path.Base(working))

	forecast := v.PostFiles(catalog+"/demand", "students.csv", "id,goal\n1,GEO 301\n2,GEO 999").Path
	v.Post(v.Upload(catalog+"/imports", courses+doubtful).Path+"/confirm", "name", "Hill College")
	preview, change := v.Upload(catalog+"/imports", courses+strings.ReplaceAll(doubtful, "400", "401")).Path, editCourse(v, catalog, "GEO 201", "offered", "Fall").Path
	person := fmt.Sprint("/people/", v.Site.Member(t, "student", store.Student).User().Owner)
	ticket, err := v.Site.App.NewAdminTicket(t.Context(), app.Operator())
	require.NoError(t, err)

	pages := map[string][]string{
		"/": {"/"}, "/sign-in": {"/sign-in"}, "/sign-up": {"/sign-up"}, "/account": {"/account"},
		"/people": {"/people"}, "/people/:person": {person},
		"/setup/:ticket": {web.AdminLinkPath + ticket}, "/reset/:ticket": {find(t, v.Post(person+"/reset"), `/reset/\w+`)},
		"/imports/:job":        {preview + "?tab=rules", preview + "?tab=columns", preview + "?tab=changes", preview + "?tab=settings"},
		"/changes/:job":        {change},
		"/changes/:job/edit":   {change + "/edit"},
		"/results/:job":        {v.Post(catalog+"/plan", "goal", "GEO 400").Path, v.Post(catalog+"/plan", "goal", "GEO 301", "terms", "1").Path},
		"/transcripts/:job":    {transcript},
		"/scenarios/:job":      {w.send(w.path+"/ask", "repair", "").Path},
		"/shared/:share":       {link},
		"/forecasts/:forecast": {forecast, forecast + "?tab=no-plan", v.Post(forecast+"/what-if", "course", "GEO 201").Path},

		"/plans/:plan":                      {w.path + "?card=1", sound + "?add=1"},
		"/plans/:plan/suggestions/:comment": {w.path + find(t, v.Get(w.path+"/share"), `/suggestions/\w+`)},
	}
	add := func(pattern, address string, rests ...string) {
		for _, rest := range rests {
			route, _, _ := strings.Cut(pattern+rest, "?")
			pages[route] = append(pages[route], address+rest)
		}
	}
	add("/catalogs/:catalog", catalog, "", "/course?code=GEO+400", "/layers", "/findings", "/programs", "/manage", "/plan?from="+path.Base(w.path),
		"/graph", "/metrics", "/orderings", "/health", "/versions", "/difference?from=1&to=2", "/demand",
		"/edit/course?code=GEO+201", "/edit/program?program=Geology", "/edit/settings")
	add("/plans/:plan", w.path, "/audit", "/record", "/what-if", "/print", "/request", "/share", "/version")
	add("/plans/:plan", sound, "/graph", "/metrics", "/orderings?grouping=1")
	return pages
}

func TestEveryPageIsAccessibleAndFitsAPhoneInABrowser(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	admin := site.Member(t, "head", store.Admin)
	pages := pagesOf(t, admin)
	var routes []string
	for _, route := range web.Routes() {
		if pattern, ok := strings.CutPrefix(route, http.MethodGet+" "); ok {
			routes = append(routes, pattern)
		}
	}
	require.ElementsMatch(t, routes, slices.AppendSeq(slices.Clone(notPages), maps.Keys(pages)), "every page needs an address here")

	b := site.Browser(t, true)
	webtest.Run(b, chromedp.EmulateViewport(360, 740))
	check := func(v *webtest.Visitor, route string) {
		for _, address := range pages[route] {
			page := v.Get(address)
			require.Equal(t, http.StatusOK, page.Status, "%s: %s", address, page.Text())
			require.True(t, strings.HasPrefix(address, page.Path), "%s leads to %s", address, page.Path)
			b.Open(address)
			overflow := webtest.Run(b, chromedp.Evaluate[int](`document.querySelectorAll(".fold").forEach((fold) => (fold.open = true));
				document.documentElement.scrollWidth - document.documentElement.clientWidth`))
			assert.Zero(t, overflow, "%s scrolls sideways", address)
			b.CheckAccessible()
		}
		delete(pages, route)
	}
	for _, route := range []string{"/sign-up", "/setup/:ticket", "/reset/:ticket", "/sign-in"} {
		check(site.Visitor(t), route)
	}
	b.Type("#username", "head")
	b.Type("#password", webtest.Password)
	b.Follow("main button")
	for _, route := range slices.Sorted(maps.Keys(pages)) {
		check(admin, route)
	}
}
