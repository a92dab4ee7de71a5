package web_test

import (
	"encoding/json"
	"html"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
	"termwise/internal/store"
	"termwise/web/webtest"
)

const (
	boardCourses  = courses + "RES 400,Research,1-4,,,\n"
	boardPrograms = programs + "Studio,Drawing,ART 101\nStudio,Project,RES 400\n"
)

// workbench is one saved plan, as its student uses it with no JavaScript.
type workbench struct {
	*webtest.Visitor
	t             *testing.T
	catalog, path string
}

// newWorkbench imports a geology plan from Fall 2030, with "|" between terms and "," between courses.
func newWorkbench(t *testing.T, terms string) workbench {
	v := newVisitor(t)
	schedule := plan.Schedule{Request: &plan.Request{Programs: []string{"Geology"}, Start: "Fall 2030"}}
	for term := range strings.SplitSeq(terms, "|") {
		var listed plan.ScheduledTerm
		for code := range strings.FieldsFuncSeq(term, func(r rune) bool { return r == ',' }) {
			listed.Courses = append(listed.Courses, plan.ScheduledCourse{Code: code})
		}
		schedule.Terms = append(schedule.Terms, listed)
	}
	export, err := json.Marshal(schedule)
	require.NoError(t, err)
	return workbench{Visitor: v, t: t, catalog: v.Import("Hill", boardCourses, boardPrograms)}.imported(string(export))
}

const geology = "GEO 101,ART 101|GEO 201|GEO 301"

func (w workbench) imported(export string) workbench {
	w.t.Helper()
	page := w.PostFiles("/plans", "catalog", path.Base(w.catalog), "plan.json", export)
	require.Equal(w.t, http.StatusOK, page.Status, page.Text())
	w.path = page.Path
	return w
}

var revisionField = regexp.MustCompile(`name="revision" value="(\d+)"`)

// send posts a form of the plan's newest revision.
func (w workbench) send(address string, fields ...string) webtest.Page {
	w.t.Helper()
	return w.Post(address, append(fields, "revision", revisionField.FindStringSubmatch(w.Get(w.path).Body)[1])...)
}

// do makes a step that must be accepted.
func (w workbench) do(fields ...string) webtest.Page {
	w.t.Helper()
	page := w.send(w.path+"/edit", fields...)
	require.Equal(w.t, http.StatusOK, page.Status, page.Text())
	return page
}

func (w workbench) move(entry, term int) webtest.Page {
	w.t.Helper()
	return w.do("edits", `[{"kind": "move", "entry": `+strconv.Itoa(entry)+`, "term": `+strconv.Itoa(term)+`}]`)
}

// press makes the step of the button on a page that has this label.
func (w workbench) press(page webtest.Page, label string) webtest.Page {
	w.t.Helper()
	button := regexp.MustCompile(`<button[^>]* name="(\w+)" value="([^"]*)"[^>]*>\s*` + regexp.QuoteMeta(label)).FindStringSubmatch(page.Body)
	require.NotNil(w.t, button, "no button %q in %s", label, page.Text())
	return w.do(button[1], html.UnescapeString(button[2]))
}

func (w workbench) schedule() plan.Schedule {
	schedule, err := plan.ReadSchedule([]byte(w.Get(w.path + "/export").Body))
	require.NoError(w.t, err)
	return schedule
}

func (w workbench) assertTerms(want string) {
	w.t.Helper()
	var terms []string
	for _, term := range w.schedule().Terms {
		var names []string
		for _, course := range term.Courses {
			if course.Custom {
				course.Code = course.Title
			}
			names = append(names, course.Code)
		}
		terms = append(terms, strings.Join(names, ","))
	}
	assert.Equal(w.t, want, strings.Join(terms, "|"))
}

func TestEachProblemHasAFixToClick(t *testing.T) {
	w := newWorkbench(t, geology)
	broken := w.move(2, 0)
	assertSays(t, broken, http.StatusOK, "GEO 201 needs GEO 101", "1 problem")
	assert.Equal(t, plan.Unknown, w.schedule().Status)
	assertSays(t, w.press(broken, "Move GEO 201 to Spring 2031"), http.StatusOK, "Valid")
	w.assertTerms(geology)

	assertSays(t, w.press(w.move(2, 0), "I have permission to take GEO 201"), http.StatusOK, "Valid")
	assertSays(t, w.Get(w.path+"/print"), http.StatusOK, "This plan rests on Permission to take GEO 201")
	assertSays(t, w.do("withdraw", "0"), http.StatusOK, "1 problem")
}

func TestUndoAndRedoSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	v := webtest.NewSite(t, dir).Visitor(t)
	w := workbench{Visitor: v, t: t, path: v.Post(v.Post(v.Import("Hill", courses)+"/plan", "goal", "GEO 201").Path+"/save", "name", "Mine").Path}
	w.move(1, 2)
	w.move(1, 3)
	w.do("undo", "")
	v.Site.Stop()
	v.Site = webtest.NewSite(t, dir)

	w.assertTerms("GEO 101||GEO 201")
	w.do("redo", "")
	w.assertTerms("GEO 101|||GEO 201")
	w.send(w.path+"/rename", "name", "Renamed")
	w.do("undo", "")
	assertSays(t, w.do("undo", ""), http.StatusOK, "Proven best", "Renamed")
	assertSays(t, w.send(w.path+"/edit", "undo", ""), refused, "nothing to undo")
	w.move(1, 4)
	assertSays(t, w.send(w.path+"/edit", "redo", ""), refused, "nothing to redo")
}

func TestHistoryIsBounded(t *testing.T) {
	w := newWorkbench(t, geology)
	revision := 0
	post := func(fields ...string) int {
		revision++
		return w.Post(w.path+"/edit?tab=Audit", append(fields, "revision", strconv.Itoa(revision))...).Status
	}
	for i := range store.MostUndos + 1 {
		require.Equal(t, http.StatusOK, post("note_plan", "", "plan_note", strconv.Itoa(i)))
	}
	for post("undo", "") == http.StatusOK {
		continue
	}
	assert.Equal(t, "0", w.schedule().Note)
}

func TestAStaleTabChangesNothing(t *testing.T) {
	w := newWorkbench(t, geology)
	scenario := w.send(w.path+"/ask", "away", "1").Path
	w.do("edits", `[{"kind": "remove", "entry": 1}]`)
	for _, fields := range [][]string{{"edits", `[{"kind": "remove", "entry": 1}]`}, {"undo", ""}, {"note_plan", "", "plan_note", "Kept"}} {
		page := w.Post(w.path+"/edit", append(fields, "revision", "1")...)
		assertSays(t, page, http.StatusConflict, append([]string{"another tab"}, fields[min(3, len(fields)):]...)...)
	}
	assertSays(t, w.Post(scenario+"/take", "apply", ""), http.StatusConflict, "another tab")
	assertSays(t, w.Post(w.path+"/request", "revision", "1", "goal", "ART 101"), http.StatusConflict, "another tab")
	w.assertTerms("GEO 101|GEO 201|GEO 301")

	w.move(2, 4)
	assertSays(t, w.Post(w.path+"/edit", "undo", "", "revision", "1"), http.StatusConflict, "(“Remove ART 101 from Fall 2030”, then “Move GEO 301 to Fall 2032”)")
	w.do("undo", "")
	assertSays(t, w.Post(w.path+"/edit", "undo", "", "revision", "3"), http.StatusConflict, "(undo “Move GEO 301 to Fall 2032”)")
}

func TestStepsThatMakeNoSenseAreRefused(t *testing.T) {
	w := newWorkbench(t, geology)
	for says, fields := range map[string][]string{
		"no card 10":          {"edits", `[{"kind": "move", "entry": 9}]`},
		"outside the limit":   {"edits", `[{"kind": "move", "term": 400}]`},
		"not a kind of edit":  {"edits", `[{"kind": "paint"}]`},
		`mean "GEO 102"?`:     {"place", "GEO 1022"},
		"no longer in":        {"pin", "-1"},
		"is worth 4 credits":  {"set_credits", "0", "credits", "2"},
		"not a number":        {"custom", "0", "credits", "many"},
		"at most 400 terms":   {"custom", "400", "credits", "3"},
		"in the plan already": {"add_term", "Fall 2031"},
		"usual terms":         {"drop_term", "1"},
		"at most 2000":        {"note_plan", "", "plan_note", strings.Repeat("é", 2001)},
		"Tick at least":       {"complete", ""},
		"no requirement":      {"waive_requirement", "Swimming"},
		"asks for nothing":    nil,
	} {
		assertSays(t, w.send(w.path+"/edit", fields...), refused, says)
	}
	assertSays(t, w.send(w.path+"/edit", "undo", ""), refused, "nothing to undo")
}

func TestAddingATermKeepsEveryDate(t *testing.T) {
	w := newWorkbench(t, geology)
	w.do("pin", "3")
	assertSays(t, w.do("add_term", "summer 2031"), http.StatusOK, "Finish in Fall 2031", "Valid")
	w.move(1, 2)
	w.assertTerms("GEO 101|GEO 201|ART 101|GEO 301")
	w.do("drop_term", "2")
	w.assertTerms("GEO 101|GEO 201|ART 101,GEO 301")

	assertSays(t, w.do("cap_term", "1", "credits", "0"), http.StatusOK, "which is a term off")
	assertSays(t, w.do("reset_term", "1"), http.StatusOK, "Valid")
	assertSays(t, w.do("finish_term", "0"), http.StatusOK, "Finish in Fall 2031", "Valid")
	w.assertTerms("GEO 201|ART 101,GEO 301")
	assert.Equal(t, []plan.Completed{{Code: "GEO 101", Term: "Fall 2030"}}, w.schedule().Request.Completed)
}

func TestACardKnowsWhereItFitsItsSlackAndItsAlternatives(t *testing.T) {
	w := newWorkbench(t, "GEO 101|GEO 201,ART 101|GEO 301")
	w.do("cap_term", "0", "credits", "4")
	assert.JSONEq(t, `{"fits": ["unfit", "fits", "unfit", "unfit"], "needs": [0], "unlocks": [3]}`, w.Get(w.path+"/fits?card=1").Body)
	assert.JSONEq(t, `{"fits": ["full", "fits", "fits", "fits"], "needs": [], "unlocks": []}`, w.Get(w.path+"/fits?card=2").Body)
	assertSays(t, w.Get(w.path+"?card=1"), http.StatusOK, "no slack", "It lets you take GEO 301", "Fall 2030 needs others first", "Fall 2031 needed sooner")
	assertSays(t, w.Get(w.path+"?card=2"), http.StatusOK, "1 term of slack", "until Fall 2031", "could take its place", "Swap : GEO 102")
	assertSays(t, w.do("replace", "GEO 102", "entry", "2"), http.StatusOK, "Valid")
	w.assertTerms("GEO 101|GEO 201,GEO 102|GEO 301")
	assertSays(t, w.Get(w.path+"?add=0&q=volc"), http.StatusOK, "Add to Fall 2030", "It is in your plan")
}

func TestAuditShowsAndFillsGaps(t *testing.T) {
	empty := newWorkbench(t, "")
	assertSays(t, empty.Get(empty.path), http.StatusOK, "Pick its courses in the audit")
	w := newWorkbench(t, "GEO 101|GEO 201")
	w.do("complete", "", "tick", "ART 101")
	assertSays(t, w.Get(w.path+"/audit"), http.StatusOK, "Breadth done", "Done ART 101", "Core missing", "Still needs GEO 301", "Add GEO 301 Volcanoes")
	w.do("place", "GEO 301")
	w.assertTerms("GEO 101|GEO 201|GEO 301")
	assertSays(t, w.Get(w.path+"/audit"), http.StatusOK, "Core planned", "1 of 1 course planned")
}

func TestSubstitutionsAndWaiversHeadThePrintedPlan(t *testing.T) {
	w := newWorkbench(t, "GEO 201,RES 400")
	w.do("waive_course", "", "skipped", "geo101")
	w.do("substitute", "", "asked", "art101", "given", "res400")
	assertSays(t, w.do("waive_requirement", "Geology: Core"), http.StatusOK, "Valid")
	assert.Regexp(t, "RES 400 counts in place of ART 101 GEO 101 is waived.*“Geology: Core” is waived Finish in", w.Get(w.path+"/print").Text())
}

func TestExportRestoresThePlanAndMatchesItsSchema(t *testing.T) {
	const markup = "=1+1<script>"
	w := newWorkbench(t, geology+",RES 400")
	w.do("add_term", "Summer 2031")
	w.do("custom", "2", "title", markup, "credits", "1,5")
	w.do("set_credits", "4", "credits", "3")
	w.do("pin", "0")
	w.do("note_card", "2", "card_note", markup)
	w.do("note_plan", "", "plan_note", markup)
	w.do("complete", "", "tick", "GEO 102")
	w.send(w.path+"/rename", "name", "Rocks")
	export := w.Get(w.path + "/export").Body
	assert.JSONEq(t, export, w.Get(w.imported(export).path+"/export").Body)
	assert.NotContains(t, export, `"free"`, "a course that the student chose is no slot")
	for _, page := range []string{"", "?card=2", "?card=5", "/audit", "/record", "/what-if?with=" + path.Base(w.path), "/print"} {
		assert.NotContains(t, w.Get(w.path+page).Body, "<script>", page)
	}
	for _, format := range []string{"csv", "degree-plan"} {
		file := w.Get(w.path + "/export?format=" + format).Body
		assert.Contains(t, file, "Volcanoes")
		assert.NotContains(t, file, ",=1+1")
	}

	read := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		return value
	}
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schedule.json", read(w.Get("/schema/schedule.json").Body)))
	schema := compiler.MustCompile("schedule.json")
	noPlan := w.Post(w.catalog+"/plan", "goal", "GEO 301", "terms", "1").Path
	for _, export := range []string{export, w.Get(w.Post("/demo").Path + "/export").Body, w.Get(noPlan + "/export").Body} {
		require.NoError(t, schema.Validate(read(export)))
	}
	require.Error(t, schema.Validate(read(`{"terms": [{"courses": [{"title": "No code"}]}]}`)))

	assertSays(t, w.PostFiles("/plans", "catalog", "demo", "plan.json", export), refused, "does not fit")
	assertSays(t, w.PostFiles("/plans", "catalog", "demo", "plan.json", "code,term"), refused, "not an exported plan", "line 1")
}

func TestTheAuditDoesNotCountAConditionAsPlanned(t *testing.T) {
	v := newVisitor(t)
	w := workbench{Visitor: v, t: t, catalog: v.Import("Hill", courses, "program,requirement,rule\nP,Core,GEO 101\nP,Trip,\"\"\"a field trip\"\"\"\n")}
	w = w.imported(`{"request":{"programs":["P"],"start":"Fall 2030"},"terms":[{"courses":["GEO 101"]}]}`)
	assertSays(t, w.Get(w.path+"/audit"), http.StatusOK, "0 done 1 planned 1 to check")
}
