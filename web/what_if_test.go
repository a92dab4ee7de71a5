package web_test

import (
	"net/http"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIfsAnswerInTermsAndCredits(t *testing.T) {
	tests := []struct {
		name, terms string
		ask, says   []string
		want        string
	}{
		{"a failed course on the longest chain", geology, []string{"fail", "2"}, []string{"If I fail GEO 201", "2 terms later", "4 credits more", "again"}, "GEO 201||GEO 301"},
		{"a failed course that runs once a year", geology, []string{"fail", "3"}, []string{"2 terms later"}, "|GEO 301"},
		{"a term off", geology, []string{"away", "1"}, []string{"2 terms later", "same number of credits", "Term off"}, "GEO 101,ART 101||GEO 201||GEO 301"},
		{"a plan that is slow by choice stays so", "GEO 101,ART 101||GEO 201||GEO 301", []string{"away", "1"}, []string{"same term"}, "GEO 101,ART 101||GEO 201||GEO 301"},
		{"another program", geology, []string{"study", "", "programs", "Studio"}, []string{"2 terms sooner", "11 credits fewer", "3 of 15 credits carry over"}, "ART 101,RES 400"},
		{"a repair", "GEO 101,GEO 201||GEO 301|ART 101", []string{"repair", ""}, []string{"1 change Move GEO 201 to Spring 2031"}, "GEO 101|GEO 201|GEO 301|ART 101"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorkbench(t, tt.terms)
			answer := w.send(w.path+"/ask", tt.ask...)
			assertSays(t, answer, http.StatusOK, tt.says...)
			w.assertTerms(tt.terms)
			assertSays(t, w.Post(answer.Path+"/take", "apply", ""), http.StatusOK, "Valid")
			w.assertTerms(tt.want)
			w.do("undo", "")
			w.assertTerms(tt.terms)
		})
	}
}

func TestPlanTheRestKeepsPinsAndOwnCourses(t *testing.T) {
	w := newWorkbench(t, "|GEO 102")
	w.do("pin", "0")
	w.do("custom", "2", "title", "Choir", "credits", "1")
	w.Post(w.send(w.path+"/ask", "rest", "").Path+"/take", "apply", "")
	w.assertTerms("GEO 101|GEO 102,GEO 201|Choir,GEO 301")
	assertSays(t, w.send(w.path+"/ask", "rest", ""), http.StatusOK, "nothing to change")
}

func TestAQuestionWithNoPlanLeadsToRemedies(t *testing.T) {
	w := newWorkbench(t, "GEO 301")
	w.do("pin", "0")
	answer := w.send(w.path+"/ask", "repair", "")
	assertSays(t, answer, http.StatusOK, "No plan can do this")
	assert.Equal(t, refused, w.Post(answer.Path+"/take", "apply", "").Status)
	assertSays(t, w.Post(answer.Path+"/remedies"), http.StatusOK, "Unpin GEO 301", "Ask for permission to take GEO 301")
}

func TestACopyIsComparedWithItsOriginal(t *testing.T) {
	w := newWorkbench(t, geology)
	copied := w
	copied.path = w.Post(w.path + "/copy").Path
	copied.move(3, 4)
	w.assertTerms(geology)
	assertSays(t, w.Get(w.path+"/what-if?with="+path.Base(copied.path)), http.StatusOK, "Copy of", "2 terms later", "to Fall 2032", "from Fall 2031")
}

func TestACourseThatRunsOnOpensNothingBeforeItEnds(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", "code,credits,prerequisites,length\nLAB 1,3,,\nYEAR 1,6,LAB 1 (concurrent),2\nNEXT 1,3,YEAR 1,\n")
	w := workbench{Visitor: v, t: t, catalog: catalog}.imported(`{"request": {"goal": "all", "start": "Fall 2030"}, "terms": [
		{"courses": [{"code": "LAB 1"}, {"code": "YEAR 1"}]}, {"courses": [{"code": "YEAR 1"}]}, {"courses": [{"code": "NEXT 1"}]}]}`)
	answer := w.send(w.path+"/ask", "fail", "0")
	assertSays(t, answer, http.StatusOK, "same term", "3 credits more")
	w.Post(answer.Path+"/take", "apply", "")
	assert.Regexp(t, `Fall 2030 3/3 cr YEAR 1 .* Fall 2031 .* NEXT 1`, w.Get(w.path).Text())
	w.do("undo", "")

	assertSays(t, w.send(w.path+"/ask", "fail", "1"), http.StatusOK, "2 terms later", "6 credits more")

	assertSays(t, w.do("finish_term", "0"), http.StatusOK, "Valid")
	assertSays(t, w.move(1, 1), http.StatusOK, "NEXT 1 needs YEAR 1")
	w.do("undo", "")
	assertSays(t, w.press(w.Get(w.path+"?term=1"), "I have finished this term"), http.StatusOK, "Valid")
	w.assertTerms("NEXT 1")
}

func TestAFinishedTermKeepsItsMinimumWhileACourseRunsOn(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", "code,credits,length\nA 1,3,\nB 1,3,\nYEAR 1,6,2\n")
	w := workbench{Visitor: v, t: t, catalog: catalog}.imported(`{"request": {"goal": "all", "start": "Fall 2030", "min_courses": 2, "min_credits": 6}, "terms": [
		{"courses": [{"code": "A 1"}, {"code": "YEAR 1"}]}, {"courses": [{"code": "B 1"}, {"code": "YEAR 1"}]}]}`)
	assertSays(t, w.do("finish_term", "0"), http.StatusOK, "Valid")
}
