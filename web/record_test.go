package web_test

import (
	"html"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
)

const transcriptFile = `code,title,credits,grade,term,institution
GEO 101,Rocks,4,F,Spring 2030,
GEO 101,Rocks,4,B,Fall 2030,
GEO 102,,3,W,Fall 2030,
DRAW 10,Drawing,3,A,,"Lake College, North"
GEO 201,Maps,2,A,,"Lake College, North"
OLD 1,,,C,,
`

// keepingAll ticks each row of the transcript, and says that the outside drawing course counts as a code.
func keepingAll(countsAs string) []string {
	fields := []string{"as-3", countsAs}
	for row := range 6 {
		fields = append(fields, "keep-"+strconv.Itoa(row), "on")
	}
	return fields
}

var transcriptRecord = []plan.Completed{
	{Code: "GEO 101", Grade: "F", Term: "Spring 2030"},
	{Code: "GEO 101", Grade: "B", Term: "Fall 2030"},
	{Code: "GEO 102", Grade: "W", Term: "Fall 2030"},
	{Code: "DRAW 10", Grade: "A", Credits: new(3 * credit.One), Institution: "Lake College, North", CountsAs: "ART 101"},
	{Code: "GEO 201", Grade: "A", Credits: new(2 * credit.One), Institution: "Lake College, North"},
	{Code: "OLD 1", Grade: "C"},
}

func TestATranscriptUpdatesAPlan(t *testing.T) {
	w := newWorkbench(t, geology)
	w.do("pin", "0")
	for range 2 { // the second time must change nothing
		preview := w.PostFiles(w.path+"/transcript", "file.csv", transcriptFile)
		assertSays(t, preview, http.StatusOK, "What do these count as?", "Similar: ART 101 Drawing", "OLD 1", "failed", "withdrawn")
		assertSays(t, w.send(preview.Path, keepingAll("ARTT 101")...), refused, `did you mean "ART 101"?`)
		assertSays(t, w.send(preview.Path, keepingAll("art101")...), http.StatusOK, "9 credits earned", "Credit only")

		w.assertTerms("GEO 201|GEO 301")
		assert.Equal(t, &plan.Request{Programs: []string{"Geology"}, Start: "Spring 2031", Completed: transcriptRecord}, w.schedule().Request)
	}
	assertSays(t, w.do("forget", "1"), http.StatusOK, "GEO 201 needs GEO 101")
	assertSays(t, w.PostFiles(w.path+"/transcript", "text", " "), refused, "Paste")
	assertSays(t, w.PostFiles(w.path+"/transcript", "text", "nothing of use here"), refused, "no course was found", "nothing of use here")
}

func TestATranscriptFillsTheRequestFormAndLosesNothing(t *testing.T) {
	w := newWorkbench(t, "")
	find := func(pattern, body string) string {
		found := regexp.MustCompile(pattern).FindStringSubmatch(body)
		require.NotNil(t, found, pattern)
		return html.UnescapeString(found[1])
	}
	entry := w.Post(w.catalog+"/record", "programs", "Geology", "start", "Fall 2030", "prefer", "kept")
	carried := find(`name="carried" value="([^"]*)"`, entry.Body)
	assertSays(t, w.Post(w.catalog+"/ticks", "carried", carried, "tick", "GEO 201"), http.StatusOK, "Completed or in progress GEO 201", "kept")

	form := w.Post(w.PostFiles(w.catalog+"/transcript", "carried", carried, "text", transcriptFile).Path, keepingAll("ART 101")...)
	assertSays(t, form, http.StatusOK, "kept")
	assert.Contains(t, form.Body, `value="Spring 2031" selected`)
	assertSays(t, form, http.StatusOK, "DRAW 10 as ART 101", "Lake College, North · 3 credits · grade A")
	fields := []string{"completed", "RES 400"}
	for _, row := range regexp.MustCompile(`name="recorded" value="([^"]*)"`).FindAllStringSubmatch(form.Body, -1) {
		fields = append(fields, "recorded", html.UnescapeString(row[1]))
	}
	w.path = w.Post(w.catalog+"/board", fields...).Path
	assert.Equal(t, slices.Concat(transcriptRecord, []plan.Completed{{Code: "RES 400"}}), w.schedule().Request.Completed)
}

func TestAnOutsideCourseIsMatchedByItsTitleAndCanBeCountedLater(t *testing.T) {
	w := newWorkbench(t, geology)
	const transfer = "code,title,credits,grade,institution\nEAR 7,General Volcanology,4,A,Lake College\n"
	preview := w.PostFiles(w.path+"/transcript", "file.csv", transfer)
	assertSays(t, preview, http.StatusOK, "Similar: GEO 301 Volcanoes")
	assertSays(t, w.send(preview.Path, "keep-0", "on"), http.StatusOK, "Credit only")
	w.do("count_row", "0", "as-0", "geo301")
	w.assertTerms("GEO 101,ART 101|GEO 201")
	assert.Contains(t, w.PostFiles(w.path+"/transcript", "file.csv", transfer).Body, `<input type="text" value="GEO 301"`, "the answer is not asked for again")
}

func TestChangingTheGoalKeepsTheCoursesAndTheRecord(t *testing.T) {
	w := newWorkbench(t, geology)
	w.do("complete", "", "tick", "GEO 102")
	assertSays(t, w.send(w.path+"/request", "programs", "Studio", "start", "Spring 2030"), http.StatusOK, "still needs RES 400")
	w.assertTerms("|" + geology)
	assert.Len(t, w.schedule().Request.Completed, 1)
}
