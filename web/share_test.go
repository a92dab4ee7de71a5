package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
	"termwise/web/webtest"
)

// gradedPlan saves a plan that has passed GEO 101 and ART 101, and takes GEO 201 and then GEO 301.
func gradedPlan(t *testing.T, v *webtest.Visitor, catalog, record, note string) string {
	t.Helper()
	snap, err := v.Site.App.Catalog(t.Context(), v.User(), path.Base(catalog))
	require.NoError(t, err)
	id, err := v.Site.App.ImportPlan(t.Context(), v.User(), snap, "My plan", fmt.Appendf(nil, `{
		"note": %[2]q,
		"terms": [{"name": "Spring 2031", "courses": [{"code": "GEO 201", "note": %[2]q}]}, {"name": "Fall 2031", "courses": [{"code": "GEO 301"}]}],
		"request": {"goal": "GEO 301", "start": "Spring 2031", "waived": ["GEO 102"], "substitutions": {"ART 101": "GEO 102"}, %[1]s}}`, record, note))
	require.NoError(t, err)
	return "/plans/" + id
}

const (
	goodRecord = `"completed": [{"code": "GEO 101", "grade": "A-"}, {"code": "ART 101", "grade": "B+"}], "granted": ["GPA of 3.0"]`
	poorRecord = `"id": "s123", "denied": ["GPA of 3.0"],
		"completed": [{"code": "GEO 102", "grade": "F"}, {"code": "GEO 101", "grade": "D+"}, {"code": "ART 101", "grade": "C-"}]`
)

func share(t *testing.T, owner *webtest.Visitor, saved string, fields ...string) string {
	t.Helper()
	return find(t, owner.Post(saved+"/share", fields...), `/shared/\w+`)
}

func exported(t *testing.T, v *webtest.Visitor, saved string) (schedule plan.Schedule) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(v.Get(saved+"/export").Body), &schedule))
	return schedule
}

// rearrange moves GEO 301 a year on and waives a course, as the board would.
func rearrange(t *testing.T, v *webtest.Visitor, saved string) {
	t.Helper()
	for _, step := range [][]string{{"edits", `[{"kind":"move","entry":1,"term":3}]`}, {"waive_course", "", "skipped", "ART 101"}} {
		stored, err := v.Site.App.Plan(t.Context(), v.User(), path.Base(saved))
		require.NoError(t, err)
		page := v.Post(saved+"/edit", append(step, "revision", fmt.Sprint(stored.Stored.Revision))...)
		require.Equal(t, http.StatusOK, page.Status, page.Text())
	}
}

// Two plans that differ only in how well the student did must look the same in every output of a link.
func TestALinkWithoutGradesTellsNothingOfThem(t *testing.T) {
	owner := newVisitor(t)
	catalog := owner.Import("College", courses)
	ids := regexp.MustCompile(`[a-z2-7]{26}\b`)
	outputs := func(record, note string, fields ...string) (list []string) {
		viewer, link := owner.Site.Visitor(t), share(t, owner, gradedPlan(t, owner, catalog, record, note), fields...)
		addresses := []string{link}
		for _, format := range app.PlanFormats {
			addresses = append(addresses, link+"/export?format="+format.Name)
		}
		copied := viewer.Post(link + "/copy").Path
		for _, address := range append(addresses, copied+"/export", copied+"/record") {
			page := viewer.Get(address)
			require.Equal(t, http.StatusOK, page.Status, address)
			list = append(list, ids.ReplaceAllString(page.Body, "id"))
		}
		return list
	}
	hidden := outputs(poorRecord, "I nearly failed", "kind", "advise")
	assert.Equal(t, outputs(goodRecord, "Top of the class", "kind", "advise"), hidden)
	assert.Contains(t, hidden[0], "Valid, grades aside")
	assert.Less(t, strings.Index(hidden[0], "GEO 102 counts in place of ART 101"), strings.Index(hidden[0], "Minerals"))
	assert.Contains(t, hidden[0], "GEO 102 is waived")

	shown := outputs(poorRecord, "I nearly failed", "grades", "true")
	for _, text := range []string{"GEO 101 (D+)", "GEO 102 (F)", "I nearly failed", "1 problem"} {
		assert.Contains(t, webtest.Page{Body: shown[0]}.Text(), text)
	}
}

func TestAPlannedRetakeStaysValidWithoutGrades(t *testing.T) {
	owner := newVisitor(t)
	saved := gradedPlan(t, owner, owner.Import("College", courses), `"completed": [{"code": "GEO 101"}, {"code": "GEO 201", "grade": "D+"}]`, "")
	page := owner.Site.Visitor(t).Get(share(t, owner, saved))
	assertSays(t, page, http.StatusOK, "Valid, grades aside")
	assert.NotContains(t, page.Text(), "D+")
}

func TestAViewerCopiesAndALinkIsRevoked(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	owner, viewer := site.Member(t, "private-name", store.Student), site.Visitor(t)
	catalog := owner.Import("College", courses)
	saved := savePlan(t, owner, catalog, "My plan")
	link, other := share(t, owner, saved, "label", "Private label"), share(t, owner, saved)

	page := viewer.Get(link)
	assertSays(t, page, http.StatusOK, "Volcanoes", "Proven best")
	assert.NotRegexp(t, "private-name|Private label|"+path.Base(saved)+"|"+path.Base(catalog), page.Body)
	assert.Equal(t, "no-store", page.Header.Get("Cache-Control"))
	assert.Equal(t, http.StatusForbidden, viewer.Post(link+"/comments", "signature", "Viewer", "body", "Hello").Status)
	assert.Equal(t, http.StatusForbidden, viewer.Post(link+"/copy", "working", "true").Status)

	copied := viewer.Post(link + "/copy").Path
	viewer.Post(link + "/copy")
	assertSays(t, viewer.Get("/account"), http.StatusOK, "2 of 50", "1 of 20")
	assert.Equal(t, http.StatusNotFound, viewer.Get(catalog).Status)

	owner.Post(saved + "/share/" + path.Base(link) + "/revoke")
	assertSays(t, viewer.Get(link), http.StatusNotFound, "revoked")
	assert.Equal(t, http.StatusOK, viewer.Get(other).Status)
	require.NoError(t, site.App.SetStanding(t.Context(), app.Operator(), owner.User().Owner, store.Student, true))
	assert.Equal(t, http.StatusNotFound, viewer.Get(other).Status, "a suspended owner's link")

	people, err := site.App.People(t.Context(), app.Operator(), "")
	require.NoError(t, err)
	require.NoError(t, site.App.DeletePerson(t.Context(), app.Operator(), people[0].Owner))
	assertSays(t, viewer.Get(copied), http.StatusOK, "Copy of My plan", "Volcanoes")
}

func TestAnAdviserSuggestsAndTheOwnerAccepts(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	owner, adviser := site.Member(t, "student", store.Student), site.Member(t, "adviser", store.Staff)
	saved := gradedPlan(t, owner, owner.Import("College", courses), poorRecord, "My own note")
	before := exported(t, owner, saved)
	link, otherLink := share(t, owner, saved, "kind", "advise"), share(t, owner, saved, "kind", "advise")

	working := adviser.Post(link+"/copy", "working", "true")
	assertSays(t, working, http.StatusOK, "Send as a suggestion")
	send := func() webtest.Page {
		return adviser.Post(link+"/comments", "body", "<b>Take a year</b>", "copy", path.Base(working.Path))
	}
	assertSays(t, send(), http.StatusUnprocessableEntity, "the same as the plan", "Take a year")
	rearrange(t, adviser, working.Path)
	assertSays(t, send(), http.StatusOK, "adviser Staff", "<b>Take a year</b>", "Suggests changes")
	assert.NotContains(t, adviser.Get(otherLink).Text(), "Take a year")
	assert.Equal(t, http.StatusNotFound, adviser.Post(otherLink+"/comments", "copy", path.Base(working.Path)).Status)
	assert.Equal(t, before, exported(t, owner, saved), "a suggestion changes nothing by itself")

	assertSays(t, owner.Get("/"), http.StatusOK, "1 suggestion")
	review := find(t, owner.Get(saved+"/share"), `/plans/\w+/suggestions/\w+`)
	assertSays(t, owner.Get(review), http.StatusOK, "As suggested", "Fall 2032", "Waived from GEO 102 to", "your plan has 1 problem")
	owner.Post(saved+"/rename", "revision", "1", "name", "Renamed")
	assertSays(t, owner.Post(review, "revision", "1", "accept", "true"), http.StatusConflict, "another tab", "since they copied it")
	assert.Equal(t, saved, owner.Post(review, "revision", "2", "accept", "true").Path)

	after := exported(t, owner, saved)
	assert.Equal(t, "Fall 2032", after.Terms[len(after.Terms)-1].Name)
	assert.Contains(t, after.Request.Waived, "ART 101")
	assert.Equal(t, before.Request.Completed, after.Request.Completed)
	assert.Equal(t, before.Request.Denied, after.Request.Denied)
	assert.Equal(t, before.Terms[0], after.Terms[0], "the owner's note on a course")
	assert.Equal(t, "My own note", after.Note)
	assertSays(t, adviser.Get(link), http.StatusOK, "Suggestion accepted")

	owner.Post(saved+"/edit", "revision", "3", "undo", "")
	assert.Equal(t, before.Terms, exported(t, owner, saved).Terms)
}

func TestCommentsBelongToTheirAuthorAndThePlansOwner(t *testing.T) {
	owner := newVisitor(t)
	saved := savePlan(t, owner, owner.Import("College", courses), "My plan")
	link := share(t, owner, saved, "kind", "advise")
	thread, adviser, bystander := saved+"/share/"+path.Base(link), owner.Site.Visitor(t), owner.Site.Visitor(t)

	assertSays(t, adviser.Post(link+"/comments", "body", "Looks heavy"), http.StatusUnprocessableEntity, "Give your name", "Looks heavy")
	assertSays(t, adviser.Post(link+"/comments", "signature", "Tutor", "body", strings.Repeat("a", 4001)), http.StatusUnprocessableEntity, "4000 characters")
	said := adviser.Post(link+"/comments", "signature", "Tutor", "body", "Looks heavy")
	assertSays(t, said, http.StatusOK, "Tutor Not signed in", "Looks heavy")
	assertSays(t, owner.Post(thread+"/comments", "body", "I can manage"), http.StatusOK, "Looks heavy", "I can manage")
	assert.Contains(t, adviser.Records()["comments"], "Looks heavy")
	assert.NotContains(t, adviser.Records()["comments"], "I can manage")

	remove := find(t, said, `/shared/\w+/comments/\w+/delete`)
	assert.Equal(t, http.StatusNotFound, bystander.Post(remove).Status)
	assert.NotContains(t, adviser.Post(remove).Text(), "Looks heavy")

	assertSays(t, owner.Post(thread+"/revoke"), http.StatusOK, "Revoked", "I can manage")
	assert.Equal(t, http.StatusNotFound, adviser.Post(link+"/comments", "signature", "Tutor", "body", "Too late").Status)
	assertSays(t, owner.Post(thread+"/revoke"), http.StatusOK, "I can manage") // as after a double click
	assertSays(t, owner.Post(thread+"/revoke", "remove", "true"), http.StatusOK, "Only you can see this plan")
}

func TestALinkShowsTheAuditWithNothingToEdit(t *testing.T) {
	owner := newVisitor(t)
	saved := owner.Post(owner.Import("College", courses, programs)+"/board", "programs", "Geology").Path
	page := owner.Site.Visitor(t).Get(share(t, owner, saved))
	assertSays(t, page, http.StatusOK, "what counts for each requirement", "Still needs")
	assert.NotContains(t, page.Body, `form="step"`)
}
