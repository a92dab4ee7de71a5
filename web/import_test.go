package web_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/web/webtest"
)

const refused = http.StatusUnprocessableEntity

func TestBadFilesAreNamedAndStoreNothing(t *testing.T) {
	v := newVisitor(t)
	for file, cause := range map[string]string{
		"":                                "empty",
		"%PDF-1.7\n\x00\x01":              "PDF",
		"code,title\nA 1,ok\nB 2,\"broke": "row 3",
		"code,title\nA 1,Caf\xe9\n":       "Text encoding",
		"wibble,wobble\nx,y\n":            "What each column holds",
	} {
		page := v.Upload("/imports", file)
		assertSays(t, page, refused, "courses.csv", cause)
		assert.Equal(t, refused, v.Post(page.Path+"/confirm", "name", "Bad").Status)
	}
	assertSays(t, v.Upload("/imports"), refused, "Choose a catalog file")
	assertSays(t, v.Upload("/imports", courses, ""), refused, "programs.csv")
	assertSays(t, v.Upload("/imports", courses), http.StatusOK, "not stored yet")
	assert.NotContains(t, v.Get("/").Text(), "Only you")
}

func TestPreviewCuresEncodingAndColumns(t *testing.T) {
	v := newVisitor(t)
	page := v.Upload("/imports", "wibble,wobble\nFR 1,Caf\xe9\n")
	page = v.Post(page.Path+"/columns", "encoding", "windows-1252")
	page = v.Post(page.Path+"/columns", "encoding", "windows-1252", "column", "code", "column", "title")
	catalog := v.Post(page.Path+"/confirm", "name", "French")
	assertSays(t, catalog, http.StatusOK, "FR 1 Café")

	assertSays(t, v.Upload(catalog.Path+"/imports", "wibble,wobble\nFR 1,Thé\n"), http.StatusOK, "Café becomes Thé")
	assertSays(t, v.Upload(catalog.Path+"/imports", "title,code\nCafé,FR 1\n"), http.StatusOK, "Nothing changes")
}

func TestCorrectionHoldsWhileTheTextIsUnchanged(t *testing.T) {
	for _, wording := range []string{"A 1 and a flair for the unexpected or B 2", "A 1 and B 2"} {
		v := newVisitor(t)
		file := "code,credits,prerequisites\nA 1,3,\nB 2,3,A 1\nC 3,3," + wording + "\n"
		preview := v.Upload("/imports", file)
		assertSays(t, v.Post(preview.Path+"/rule", "code", "C 3", "rule", "A 1 and wibble wobble or B 2"), refused, "A 1 and wibble wobble or B 2")

		corrected := v.Post(preview.Path+"/rule", "code", "C 3", "rule", "A 1")
		corrected = v.Post(corrected.Path+"/rule", "code", "C 3", "rule", "A 1 or B 2")
		assertSays(t, corrected, http.StatusOK, "C 3 now needs: A 1 or B 2", "Corrected", wording)
		assert.NotContains(t, v.Post(corrected.Path+"/rule", "code", "C 3", "undo", "true").Text(), "Corrected")

		catalog := v.Post(corrected.Path+"/confirm", "name", "Mine").Path
		assertSays(t, v.Upload(catalog+"/imports", file), http.StatusOK, "Nothing changes")
		assertSays(t, v.Upload(catalog+"/imports", strings.Replace(file, wording, "B 2", 1)), http.StatusOK, "A 1 or B 2 becomes B 2")
	}
}

func TestPreviewSettingsAndMissingCourses(t *testing.T) {
	v := newVisitor(t)
	page := v.Upload("/imports", "code,credits,prerequisites\nAB 101,3,AB 100\nAB 301,3,Junior standing\n")
	assertSays(t, page, http.StatusOK, "2 courses", "Add the missing course", "See our suggestions")
	page = v.Post(page.Path+"/missing", "add", "true")
	assertSays(t, page, http.StatusOK, "3 courses")

	settings := []string{"season", "Fall", "season_name", "", "season_name", "", "season_name", "", "season_name", "Michaelmas",
		"condition", "junior standing", "meaning", "6 credits", "use", "0"}
	bad := v.Post(page.Path+"/settings", append(settings, "cap", "many")...)
	assertSays(t, bad, refused, `"many" is not a number`)
	assert.Contains(t, bad.Body, `value="Michaelmas"`)

	page = v.Post(page.Path+"/settings", append(settings, "cap", "7,5")...)
	catalog := v.Post(page.Path+"/confirm", "name", "Mine").Path
	assertSays(t, v.Post(catalog+"/plan", "goal", "AB 301", "start", "Michaelmas 2030"), http.StatusOK, "Finish in Michaelmas 2032", "/7.5 cr")
}

func TestNewVersionLeavesPlansOnTheirOwn(t *testing.T) {
	dir := t.TempDir()
	v := webtest.NewSite(t, dir).Visitor(t)
	catalog := v.Import("Hill", courses, programs)
	saved := v.Post(v.Post(catalog+"/plan", "programs", "Geology").Path+"/save", "name", "Mine").Path
	before := v.Get(saved + "/export").Body

	next := strings.Replace(courses, "GEO 301,Volcanoes", "GEO 302,Glaciers", 1)
	preview, rival := v.Upload(catalog+"/imports", next), v.Upload(catalog+"/imports", courses)
	assertSays(t, preview, http.StatusOK, "Removed GEO 301", "Added GEO 302", "1 program")
	assertSays(t, v.Post(preview.Path+"/confirm", "name", "Hill"), http.StatusOK, "version 2")
	assertSays(t, v.Post(rival.Path+"/confirm", "name", "Hill"), http.StatusConflict, "A newer version")

	v.Site.Stop()
	v.Site = webtest.NewSite(t, dir)
	assertSays(t, v.Get(saved), http.StatusOK, "version 1", "Volcanoes", "Proven best")
	assert.Equal(t, before, v.Get(saved+"/export").Body)
	assertSays(t, v.Get("/catalogs/demo"), http.StatusOK, "version 1")

	v.Post(catalog + "/delete")
	assert.Equal(t, http.StatusNotFound, v.Get(catalog).Status)
	assert.Equal(t, http.StatusNotFound, v.Get(saved).Status)
}

func TestExportsAndTemplatesImportBack(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", courses, programs)
	assertSays(t, v.Upload(catalog+"/imports", v.Get(catalog+"/export/csv").Body, v.Get(catalog+"/export/programs").Body), http.StatusOK, "Nothing changes")
	assertSays(t, v.Upload(catalog+"/imports", v.Get(catalog+"/export/xlsx").Body), http.StatusOK, "Nothing changes")
	assertSays(t, v.Upload("/imports", v.Get(catalog+"/export/curriculum").Body), http.StatusOK, "5 courses")
	assertSays(t, v.Upload("/imports", v.Get("/template/xlsx").Body), http.StatusOK, "0 errors")
}

func TestCatalogImportedByCommandAppearsWhileServing(t *testing.T) {
	dir := t.TempDir()
	v := webtest.NewSite(t, dir).Visitor(t)
	command, err := app.Open(t.Context(), dir)
	require.NoError(t, err)
	defer command.Close()
	demo, err := command.Catalog(t.Context(), app.Operator(), app.DemoID)
	require.NoError(t, err)
	for _, version := range []string{"version 1", "version 2"} {
		snap, err := command.Publish(t.Context(), app.Operator(), "Campus", demo.Catalog.Contents)
		require.NoError(t, err)
		assertSays(t, v.Get("/catalogs/"+snap.Info.ID), http.StatusOK, "Campus", version)
	}
}

func TestAFormOfEndlessPartsIsRefused(t *testing.T) {
	assertSays(t, newVisitor(t).PostFiles("/imports", slices.Repeat([]string{"field", ""}, 1001)...), http.StatusUnprocessableEntity, "at most 1000 parts")
}

func TestASecondCatalogIsOfferedAnotherName(t *testing.T) {
	v := newVisitor(t)
	v.Post(v.Upload("/imports", courses).Path+"/confirm", "name", "My catalog")
	assert.Contains(t, v.Upload("/imports", courses).Body, `value="My catalog (2)"`)
}
