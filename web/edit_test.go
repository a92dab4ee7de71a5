package web_test

import (
	"database/sql"
	"html"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet/sheettest"
	"termwise/internal/store"
	"termwise/web/webtest"
)

var typedFields = regexp.MustCompile(`(?s)<input type="text" value="([^"]*)"[^>]* name="(\w+)"|<input type="hidden" name="(\w+)" value="([^"]*)"|<textarea[^>]* name="(\w+)"[^>]*>(.*?)</textarea>`)

// sendForm posts the text fields of a page to an address, with some replaced.
func sendForm(v *webtest.Visitor, page webtest.Page, address string, changes ...string) webtest.Page {
	form := url.Values{}
	for _, m := range typedFields.FindAllStringSubmatch(page.Body, -1) {
		form.Add(m[2]+m[3]+m[5], html.UnescapeString(m[1]+m[4]+m[6]))
	}
	for i := 0; i < len(changes); i += 2 {
		form.Set(changes[i], changes[i+1])
	}
	return v.Send(http.MethodPost, address, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func editCourse(v *webtest.Visitor, catalog, code string, changes ...string) webtest.Page {
	return sendForm(v, v.Get(catalog+"/edit/course?code="+url.QueryEscape(code)), catalog+"/edit/course", changes...)
}

func saveChange(t *testing.T, v *webtest.Visitor, review webtest.Page) webtest.Page {
	t.Helper()
	require.Contains(t, review.Path, "/changes/", review.Text())
	return v.Post(review.Path + "/save")
}

func TestEditingACourse(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill College", courses, programs)
	v.Post(v.Post(catalog+"/plan", "programs", "Geology", "start", "Fall 2030").Path+"/save", "name", "My plan")
	tests := []struct {
		name, code string
		changes    []string
		status     int
		says       []string
	}{
		{"nothing", "GEO 201", nil, 422, []string{"would change nothing"}},
		{"a title", "GEO 201", []string{"title", "Gems"}, 200, []string{"Minerals becomes Gems", "No program gets longer", "No saved plan"}},
		{"a longer chain", "GEO 101", []string{"prerequisites", "ART 101"}, 200, []string{"Geology", "3 terms becomes 5 terms", "1 of 1 saved plan", "My plan"}},
		{"prose", "GEO 301", []string{"prerequisites", "GEO 101 or 102, with a grade of B or better"}, 200, []string{"becomes GEO 101 (min B) or GEO 102 (min B)"}},
		{"an unknown course", "GEO 301", []string{"prerequisites", "GEO 201 and GEO 999"}, 200, []string{"1 new finding", "GEO 999, which is not in the catalog"}},
		{"a cycle", "GEO 101", []string{"prerequisites", "GEO 301"}, 422, []string{"would close a cycle", "GEO 201 Minerals"}},
		{"a loop with a way out", "GEO 101", []string{"prerequisites", "GEO 301 or ART 101"}, 200, []string{"Save as version 2"}},
		{"retiring", "GEO 201", []string{"fate", "retire"}, 200, []string{"Retired GEO 201", "becomes Cannot be finished", "My plan"}},
		{"removing", "GEO 201", []string{"fate", "remove"}, 200, []string{"GEO 301 names GEO 201, which is not", "My plan"}},
		{"a new code keeps the old one", "GEO 201", []string{"code", "GEO 210"}, 200, []string{"Renumbered GEO 201 as GEO 210", "No program gets longer", "No saved plan"}},
		{"a code in use", "GEO 201", []string{"code", "geo-101"}, 422, []string{"GEO 101 is in the catalog already"}},
		{"bad credits", "GEO 201", []string{"credits", "many"}, 422, []string{`"many"`}},
		{"a bad season", "GEO 201", []string{"offered", "Tuesdays"}, 422, []string{"Tuesdays"}},
		{"a new course", "", []string{"code", "GEO 401", "credits", "1-4"}, 200, []string{"Added GEO 401"}},
		{"no code", "", []string{"credits", "3"}, 422, []string{"Give the course a code"}},
		{"the reading, with no script", "GEO 301", []string{"prerequisites", "GEO 101 or 102", "read", "yes"}, 200, []string{"One of these GEO 101 Rocks"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			assertSays(t, editCourse(v, catalog, tt.code, tt.changes...), tt.status, tt.says...)
		})
	}
	assert.NotContains(t, v.Get(catalog+"/versions").Text(), "Version 2", "a review stores nothing")
	assert.Contains(t, v.Get(editCourse(v, catalog, "GEO 201", "title", "Gems").Path+"/edit").Body, `value="Gems"`)
	assertSays(t, v.Get("/catalogs/demo/edit/course"), http.StatusForbidden, "cannot change it")
	assertSays(t, editCourse(v, v.Post("/catalogs/demo/copy").Path, "CS 101", "title", "Mine"), http.StatusOK, "Save as version 2")
}

func TestAnEditClosesNoLoopAmongBlockedCourses(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Knot College", "code,prerequisites,corequisites\nAA 1,AA 2,\nAA 2,AA 1 and AA 3,\nAA 3,AA 2,\nBB 1,AA 1,\nBB 2,BB 1,\nLAB 1,,AA 1\nOK 1,,\nCC 2,CC 1,")
	for name, tt := range map[string]struct{ code, cell, value, refusal string }{
		"behind a cycle":           {"BB 1", "prerequisites", "AA 1 and BB 2", "BB 1 needs BB 2, which needs BB 1"},
		"within a cycle":           {"AA 3", "prerequisites", "AA 2 and AA 1", "AA 3 needs AA 1, which needs AA 2, which needs AA 3"},
		"out of a cycle and back":  {"AA 3", "prerequisites", "AA 2 and BB 1", "AA 3 needs BB 1, which needs AA 1, which needs AA 2, which needs AA 3"},
		"on itself":                {"BB 2", "prerequisites", "BB 1 and BB 2", "BB 2 needs itself"},
		"a new title":              {"AA 1", "title", "Knots", ""},
		"a new code":               {"AA 2", "code", "AA 20", ""},
		"a grade on the same loop": {"AA 1", "prerequisites", "AA 2 (min B)", ""},
		"one loop of two undone":   {"AA 2", "prerequisites", "AA 3", ""},
		"a choice with a way out":  {"AA 3", "prerequisites", "AA 2 and (AA 1 or OK 1)", ""},
		"partners in one term":     {"AA 1", "corequisites", "LAB 1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if page := editCourse(v, catalog, tt.code, tt.cell, tt.value); tt.refusal == "" {
				assertSays(t, page, http.StatusOK, "Save as version 2")
			} else {
				assertSays(t, page, http.StatusUnprocessableEntity, "would close a cycle", tt.refusal)
			}
		})
	}
	assertSays(t, editCourse(v, catalog, "", "code", "CC 1", "credits", "3", "prerequisites", "CC 2"), http.StatusUnprocessableEntity, "would close a cycle")
}

func TestAChangeFarIntoALongTextIsMarked(t *testing.T) {
	v, long := newVisitor(t), strings.Repeat("and so on ", 60)
	catalog := v.Import("Hill College", "code,description\nGEO 101,"+long+"to slate "+long)
	review := editCourse(v, catalog, "GEO 101", "description", long+"to granite "+long)
	assert.Contains(t, review.Body, "on to <del>slate</del> and so")
	assert.Contains(t, review.Body, "on to <ins>granite</ins> and so")
	assert.NotContains(t, review.Text(), long)
}

func TestAnEditMendsARowAndCostsOneRow(t *testing.T) {
	dir := t.TempDir()
	v := webtest.NewSite(t, dir).Visitor(t)
	catalog := v.Import("Hill College", courses+"BAD 1,,lots,,,\nA 1,,3,B 2,,\nB 2,,3,A 1,,\n")
	db, err := sql.Open("sqlite3", filepath.Join(dir, store.FileName))
	require.NoError(t, err)
	defer db.Close()
	rows := func() (count int) {
		require.NoError(t, db.QueryRow(`SELECT count(*) FROM courses`).Scan(&count))
		return count
	}
	before := rows()
	assertSays(t, saveChange(t, v, editCourse(v, catalog, "BAD 1", "credits", "2")), http.StatusOK, "2 credits", "Term 1")
	assert.Equal(t, before+1, rows())
	saveChange(t, v, editCourse(v, catalog, "A 1", "title", "An old cycle stops no edit"))
	saveChange(t, v, editCourse(v, catalog, "A 1", "prerequisites", ""))
	assertSays(t, v.Get(catalog+"/findings"), http.StatusOK, "Nothing to report")
}

func TestTwoEditorsNeverOverwriteEachOther(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill College", courses)
	staleForm := v.Get(catalog + "/edit/course?code=GEO+101")
	sameCourse := editCourse(v, catalog, "GEO 101", "credits", "5")
	otherCourse := editCourse(v, catalog, "ART 101", "title", "Painting")
	halfOfACycle := editCourse(v, catalog, "GEO 102", "prerequisites", "GEO 301")
	saveChange(t, v, editCourse(v, catalog, "GEO 101", "title", "Stones", "prerequisites", "GEO 102"))

	assertSays(t, saveChange(t, v, sameCourse), http.StatusConflict, "Rocks becomes Stones")
	assertSays(t, saveChange(t, v, halfOfACycle), http.StatusUnprocessableEntity, "would close a cycle")
	again := saveChange(t, v, otherCourse)
	assertSays(t, again, http.StatusOK, "saved another change first", "Save as version 3")
	saveChange(t, v, again)
	assertSays(t, v.Get(catalog), http.StatusOK, "Stones", "Painting")

	clash := sendForm(v, staleForm, catalog+"/edit/course", "credits", "5")
	assertSays(t, clash, http.StatusConflict, "Rocks becomes Stones")
	assertSays(t, sendForm(v, clash, catalog+"/edit/course"), http.StatusOK, "Stones becomes Rocks", "4 becomes 5")
}

func TestOtherPeoplesPlansAreOnlyCounted(t *testing.T) {
	student := newVisitor(t)
	a, staff := student.Site.App, app.Operator()
	snap, err := a.Publish(t.Context(), staff, "Shared", sheettest.Catalog(t, courses).Contents)
	require.NoError(t, err)
	for _, goal := range []string{"GEO 301", "ART 101"} {
		student.Post(student.Post("/catalogs/"+snap.Info.ID+"/plan", "goal", goal).Path+"/save", "name", "Secret")
	}
	job, err := a.Propose(t.Context(), staff, snap.Info.ID, 1, app.CourseEdit{Was: "GEO 201", Fate: app.Retire})
	require.NoError(t, err)
	proposal, err := job.Result(t.Context())
	require.NoError(t, err)
	assert.Equal(t, app.Effects{Plans: 2, BrokenOthers: 1}, proposal.Effects)
}

func TestBuildingAProgram(t *testing.T) {
	const page = "Core\nTake all of the following:\nGEO 101\nGEO 201\n\nElectives\nChoose two of the following, at most one outside GEO:\nGEO 102\nGEO 301\nART 101\n\n" +
		"Fieldwork\nStudents must attend a summer field camp."
	v := newVisitor(t)
	catalog := v.Import("Hill College", courses)
	address := catalog + "/edit/program"
	read := sendForm(v, v.Get(address), address, "name", "Earth BA", "pasted", page)
	assertSays(t, read, http.StatusOK, "All of these GEO 101 Rocks", "at most 1 course outside (GEO *)", "field camp")
	assertSays(t, sendForm(v, read, address, "name", " "), http.StatusUnprocessableEntity, "Give it a name", "field camp")
	assertSays(t, sendForm(v, read, address, "drop", "0"), http.StatusOK, "Added Earth BA")
	review := sendForm(v, read, address)
	assertSays(t, review, http.StatusOK, "Added Earth BA", "2 terms")
	assertSays(t, saveChange(t, v, review), http.StatusOK, "3 requirements")
	assertSays(t, v.Post(catalog+"/plan", "programs", "Earth BA"), http.StatusOK, "Check these yourself", "field camp")

	form := v.Get(address + "?program=earth+ba")
	assertSays(t, sendForm(v, form, address), http.StatusUnprocessableEntity, "would change nothing")
	assertSays(t, sendForm(v, read, address), http.StatusConflict, "Added Earth BA")
	assertSays(t, sendForm(v, form, address, "was", ""), http.StatusUnprocessableEntity, "already")
	assertSays(t, saveChange(t, v, sendForm(v, form, address, "fate", "retire")), http.StatusOK, "no majors or minors")
}

func TestVersionsAndRestoring(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill College", courses)
	saveChange(t, v, editCourse(v, catalog, "ART 101", "fate", "remove"))
	settings := []string{"season", "Spring", "season", "Fall", "ranked", "A B C", "fail", "F", "cap"}
	assertSays(t, v.Post(catalog+"/edit/settings", append(settings, "none")...), http.StatusUnprocessableEntity, "The usual limit")
	assertSays(t, saveChange(t, v, v.Post(catalog+"/edit/settings", append(settings, "12")...)), http.StatusOK,
		"Version 3 Changed the settings Current", "Version 2 Removed ART 101", "Version 1 Imported")
	assertSays(t, v.Get(catalog+"/difference?from=1&to=3"), http.StatusOK, "18 credits becomes 12 credits", "Removed ART 101")
	assertSays(t, v.Get(catalog+"/difference?from=1&to=9"), http.StatusNotFound, "no such version")
	assert.NotContains(t, v.Upload(catalog+"/imports", courses).Text(), "usual limit", "edited settings carry over to an import")

	restoring := v.Post(catalog+"/edit/restore", "number", "1")
	assertSays(t, restoring, http.StatusOK, "Added ART 101", "12 credits becomes 18 credits")
	assertSays(t, saveChange(t, v, restoring), http.StatusOK, "Version 4 Restored version 1")
	assertSays(t, v.Get(catalog+"/difference?from=1&to=4"), http.StatusOK, "say the same")
}

func TestMovingAPlanToANewerVersion(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill College", courses, programs)
	saved := v.Post(v.Post(catalog+"/plan", "programs", "Geology", "goal", "ART 101 and GEO 301", "completed", "GEO 101", "start", "Spring 2030").Path+"/save", "name", "Mine").Path
	exported := func() plan.Schedule {
		schedule, err := plan.ReadSchedule([]byte(v.Get(saved + "/export").Body))
		require.NoError(t, err)
		return schedule
	}
	before := exported()
	assertSays(t, v.Get(saved+"/version"), http.StatusOK, "on the newest version")

	later := "code,credits,prerequisites,offered\nGEO 102,3,,Spring\nGEO 201,4,,\nGEO 301,4,GEO 201,Winter\n"
	v.Post(v.Upload(catalog+"/imports", later, "program,requirement,rule\nEarth,Core,GEO 301\n").Path+"/confirm", "name", "Hill College")
	assert.Equal(t, before, exported(), "a new version moves no plan")
	assertSays(t, v.Get(saved), http.StatusOK, "See what changes in version 2")
	assertSays(t, v.Get(saved+"/version"), http.StatusOK,
		"until you replace them ART 101", "GEO 301 only runs in Winter", "The program Geology is gone", "taken out of the plan's goal")
	assertSays(t, v.Post(saved+"/version", "revision", "7", "version", "2"), http.StatusConflict, "Move to version 2")

	moved := v.Post(saved+"/version", "revision", "1", "version", "2")
	assertSays(t, moved, http.StatusOK, "ART 101 Retired", "Drawing")
	assert.Equal(t, path.Base(saved), path.Base(moved.Path))
	after := exported()
	assert.Equal(t, codesOf(before), codesOf(after))
	assert.Equal(t, "Fall 2030", after.Terms[1].Name, "a new season shifts no card")
	assert.Equal(t, "4", after.Request.Completed[0].Credits.String(), "a completed course that is gone keeps its credits")
	for _, rest := range []string{"/graph", "/metrics", "/orderings", "/orderings?grouping=2"} {
		assert.Equal(t, http.StatusOK, v.Get(saved+rest).Status, rest)
	}
	assertSays(t, v.Post(saved+"/edit", "revision", "2", "undo", ""), http.StatusOK, "Hill College, version 1")
}

func TestExploreAndEditInABrowser(t *testing.T) {
	b := webtest.NewSite(t, t.TempDir()).Browser(t, true)
	b.Open("/catalogs/demo/manage")
	b.Follow("main form button.primary")
	b.Follow(".tabs a[href$=graph]")
	b.Type("#course", "cs 201")
	b.Follow(".part-picker form + form button")
	b.CheckAccessible()

	width := func() float64 { return evaluate[float64](b, `document.querySelector(".graph-window svg").clientWidth`) }
	before := width()
	b.Click(`[aria-label="Zoom in"]`)
	assert.Greater(t, width(), before)
	lit := evaluate[string](b, `[...document.querySelectorAll(".graph a")].find((a) => a.textContent.includes("CS 105")).focus();
		[...document.querySelectorAll(".node.lit title")].map((title) => title.textContent).join()`)
	assert.Contains(t, lit, "CS 201")
	assert.NotContains(t, lit, "CS 102")

	b.Follow(`.graph a:has(.focus)`)
	b.Follow(`a[href*="/edit/course"]`)
	evaluate[bool](b, `document.getElementById("corequisites").select(); true`)
	b.Type("#corequisites", "STAT 200 or 310")
	assert.Contains(t, b.Text("[data-cell=corequisites] .readout"), "STAT 310")
	b.CheckAccessible()
	b.Follow("button.primary")
	b.CheckAccessible()
	b.Follow("button.primary")
	assert.Contains(t, b.Text("main"), "STAT 310")
	for _, rest := range []string{"metrics?part=subject:CS", "orderings?course=CS+301", "orderings?course=CS+301&grouping=2", "health", "versions"} {
		b.Open("/catalogs/demo/" + rest)
		b.CheckAccessible()
	}
}

func evaluate[T any](b *webtest.Browser, script string) T {
	return webtest.Run(b, chromedp.Evaluate[T](script))
}
