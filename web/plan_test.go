package web_test

import (
	"encoding/json"
	"html"
	"net/http"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/web"
	"termwise/web/webtest"
)

func TestDemoGivesAPlanInOneClick(t *testing.T) {
	assertSays(t, newVisitor(t).Post("/demo"), http.StatusOK, "Computer Science BS", "Proven best", "8 terms", "Free elective", "One valid order")
}

func TestTypedCourses(t *testing.T) {
	v := newVisitor(t)
	const slip = "Calculus 1\nMechanics: Calculsu 1"
	assertSays(t, v.Post("/typed", "courses", slip, "per_term", "2"), refused, `did you mean "Calculus 1"?`, "Mechanics: Calculsu 1")
	assertSays(t, v.Post("/typed", "courses", "Hen: Egg\nEgg: Hen", "per_term", "2"), refused, "Hen", "Egg")
	assertSays(t, v.Post("/typed", "courses", "Hen", "per_term", "0"), refused, "from 1 to 100")
	assert.NotContains(t, v.Get("/").Text(), "Only you")

	assertSays(t, v.Post("/typed", "courses", slip, "per_term", "2", "as_typed", "true"), http.StatusOK, "2 terms")
	assertSays(t, v.Post("/typed", "courses", "A\nB\nC\nD\nE\nF\nG\nH", "per_term", "8"), http.StatusOK, "1 term ")
}

func TestRequestErrorsKeepWhatWasTyped(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", courses, programs)
	for _, tt := range []struct{ key, typed, says string }{
		{"goal", "GEO 311", `did you mean "GEO 301"?`},
		{"completed", "GEO 101, ARTT 101", `did you mean "ART 101"?`},
		{"completed", "GEO 101: Z", `the grade "Z"`},
		{"max_credits", "lots", "not a number"},
		{"terms", "2.5", "not a whole number"},
		{"pinned", "GEO 101 Fall 2030", "needs a colon"},
		{"pinned", "GEO 101: Soon", "not a term"},
		{"avoid", "GEO 999", "no course"},
	} {
		page := v.Post(catalog+"/plan", "programs", "Geology", "prefer", "kept too", tt.key, tt.typed)
		assertSays(t, page, refused, tt.says, "kept too")
		assert.Contains(t, html.UnescapeString(page.Body), tt.typed)
		assert.Regexp(t, `id="`+tt.key+`"[^>]* aria-invalid`, page.Body)
	}
	assertSays(t, v.Post(catalog+"/plan"), refused, "Say what to finish")
	assertSays(t, v.Post(catalog+"/plan", "goal", "geo101; ART 101"), http.StatusOK, "Rocks", "Drawing")
}

func TestFormHoldsEveryKeyOfARequest(t *testing.T) {
	var request plan.Request
	require.NoError(t, json.Unmarshal([]byte(`{
		"goal": "2 of (CS 101, CS 102, CS 201)", "programs": ["A, B"], "substitutions": {"CS 101": "CS 105"}, "waived_requirements": ["Art, music"],
		"completed": [{"code": "CS 101", "grade": "B+"}, {"code": "ZZ 1", "credits": 1.5, "grade": "A"}, {"code": "CS 102"}],
		"waived": ["CS 100"], "granted": ["this, or that"], "denied": ["a; b"], "excused": ["CS 201"], "start": "Fall 2030", "seasons": ["Fall"],
		"extra_terms": ["Summer 2031"], "max_credits": 0, "min_credits": 1, "max_courses": 3, "min_courses": 2, "term_credits": {"Summer": 0, "Fall 2031": 4.5},
		"terms": 9, "pinned": {"CS 201": "Fall 2031"}, "avoid": ["CS 210"], "prefer": ["MATH *", "#arts"], "credits": {"CS 490": 2}, "max_shared": 0,
		"minimize": ["credits", "terms"]}`), &request))
	for field, value := range reflect.ValueOf(request).Fields() {
		require.True(t, field.Name == "ID" || !value.IsZero(), "set %s here, and give it a field in the form", field.Name)
	}
	v := newVisitor(t)
	demo, err := v.Site.App.Catalog(t.Context(), &app.User{}, app.DemoID)
	require.NoError(t, err)
	form := web.FormOfRequest(demo, request)
	read, err := web.RequestOfForm(demo, form)
	require.NoError(t, err)
	assert.Equal(t, request, read)
	page := v.Get("/catalogs/demo/plan")
	delete(form, "recorded") // it has a checkbox for each row of a transcript
	for key := range form {
		assert.Contains(t, page.Body, `name="`+key+`"`)
	}
}

func TestStaleTabGetsAConflict(t *testing.T) {
	v := newVisitor(t)
	saved := v.Post(v.Post("/catalogs/demo/plan", "goal", "CS 201").Path+"/save", "name", "Mine").Path
	assertSays(t, v.Post(saved+"/rename", "revision", "1", "name", "First tab"), http.StatusOK, "First tab")
	stale := v.Post(saved+"/rename", "revision", "1", "name", "Second tab")
	assertSays(t, stale, http.StatusConflict, "First tab", "another tab")
	assert.Contains(t, stale.Body, `value="Second tab"`)

	assertSays(t, v.Post(saved+"/delete"), http.StatusOK, "None yet")
}

func TestResultExplainsItself(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", courses, programs)
	result := v.Post(catalog+"/plan", "programs", "Geology", "start", "Fall 2030")
	for _, page := range []webtest.Page{result, v.Get(v.Post(result.Path+"/save", "name", "Mine").Path + "?card=0")} {
		assertSays(t, page, http.StatusOK, "3 terms is the least", "It lets you take GEO 201")
	}
	assertSays(t, v.Post("/demo"), http.StatusOK, "could take its place:")
}

func TestNoPlanOffersChangesThatGiveOne(t *testing.T) {
	v := newVisitor(t)
	result := v.Post(v.Import("Hill", courses)+"/plan", "goal", "GEO 301", "start", "Fall 2030", "terms", "2")
	assertSays(t, result, http.StatusOK, "No plan can do this", "GEO 201", "The smallest changes")
	assertSays(t, v.Post(result.Path+"/save", "name", "None"), refused, "No plan")
	assertSays(t, v.Post(result.Path+"/change", "remedy", "0"), http.StatusOK, "Proven best")
	assert.Equal(t, refused, v.Post(result.Path+"/change", "remedy", "99").Status)
}

func TestAnswersChangeThePlan(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", "code,credits,prerequisites\nMA 100,3,\nMA 200,3,\"MA 100 or \"\"placement test\"\"\"\n")
	result := v.Post(catalog+"/plan", "goal", "MA 200")
	assertSays(t, result, http.StatusOK, "2 terms", "placement test")
	assertSays(t, v.Post(result.Path+"/answers", "0", "yes"), http.StatusOK, "1 term ")
	denied := v.Post(result.Path+"/answers", "0", "no")
	assertSays(t, denied, http.StatusOK, "2 terms")
	assert.NotContains(t, denied.Text(), "only you can answer")
}

func TestOtherPlansDifferUntilThereAreNone(t *testing.T) {
	v := newVisitor(t)
	one := v.Post(v.Import("Hill", "code,credits\nAB 101,3\nAB 102,3\n")+"/plan", "goal", "AB 101 or AB 102")
	two := v.Post(one.Path + "/other")
	assertSays(t, two, http.StatusOK, "Plan 2")
	var taken []string
	for _, page := range []webtest.Page{one, two} {
		schedule, err := plan.ReadSchedule([]byte(v.Get(page.Path + "/export").Body))
		require.NoError(t, err)
		taken = append(taken, codesOf(schedule)...)
	}
	assert.ElementsMatch(t, []string{"AB 101", "AB 102"}, taken)
	assertSays(t, v.Post(two.Path+"/other"), http.StatusOK, "no other plan")
}
