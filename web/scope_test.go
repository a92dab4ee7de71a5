package web_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGraphMetricsOrderingsAndHealth(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill College", courses, programs+"Spring only,Core,GEO 102\nStuck,Core,2 courses from (ART *)\n")
	saved := v.Post(v.Post(catalog+"/plan", "programs", "Geology", "start", "Fall 2030").Path+"/save", "name", "Mine").Path
	looped := v.Import("Loops", "code,prerequisites\nA 1,B 2\nB 2,A 1\nC 3,\nD 4,\nE 5,C 3 or D 4")
	tests := []struct {
		name, address string
		status        int
		says          []string
		never         string
	}{
		{"a small catalog is drawn whole", catalog + "/graph", 200, []string{"Every course", "5 courses", "Longest chain"}, "Cycle"},
		{"a subject", catalog + "/graph?part=subject:GEO", 200, []string{"4 courses"}, "Drawing"},
		{"a program", catalog + "/graph?part=program:Geology", 200, []string{"Minerals", "Drawing"}, "Cycle"},
		{"a course, however typed", catalog + "/graph?course=geo201", 200, []string{"Around GEO 201", "Rocks", "Volcanoes"}, "Drawing"},
		{"a mistyped course keeps the form", catalog + "/graph?course=GEO+2011", 404, []string{`"GEO 201"`, "Or one course"}, "Around"},
		{"a cycle", looped + "/graph?part=cycle:B+2", 200, []string{"2 courses", "Cycle: each must"}, "C 3"},
		{"no such cycle", looped + "/graph?part=cycle:C+3", 404, []string{"no cycle through"}, "Cycle: each"},
		{"a plan has its terms as columns", saved + "/graph", 200, []string{"Fall 2030", "Fall 2031", "Volcanoes"}, "Or one course"},
		{"the course page", catalog + "/course?code=GEO+201", 200, []string{"Where it stands"}, "Drawing"},

		{"metrics", catalog + "/metrics", 200, []string{"14 total complexity", "GEO 101 Rocks 2 3 0 5 GEO 201 Minerals 1 3 3 4"}, "NaN"},
		{"sorted by centrality", catalog + "/metrics?sort=centrality", 200, []string{"Complexity GEO 201 Minerals 1 3 3 4 ART 101"}, "NaN"},
		{"metrics of a subject", catalog + "/metrics?part=subject:ART", 200, []string{"1 total complexity"}, "Rocks"},
		{"metrics of a plan", saved + "/metrics", 200, []string{"13 total complexity"}, "Every branch"},

		{"orders of a catalog", catalog + "/orderings", 200, []string{"20 valid orders Exact", "Next"}, "Previous"},
		{"past their last page", catalog + "/orderings?page=99", 200, []string{" 20 ", "Previous"}, "Next"},
		{"a choice counts as it means", looped + "/orderings", 200, []string{"4 valid orders", "No order reaches 2 courses"}, "Estimate"},
		{"a random order", catalog + "/orderings?course=GEO+301&random=7", 200, []string{"1 valid order", "Drawn GEO 101 GEO 201 GEO 301"}, "Next"},
		{"orders of a plan", saved + "/orderings", 200, []string{"4 valid orders"}, "Next"},
		{"orders with no plan", catalog + "/orderings?part=program:Stuck", 200, []string{"no plan to put in order"}, "valid order"},
		{"orders of no program", catalog + "/orderings?part=program:Geologyy", 404, []string{`"Geology"`}, "valid order"},
		{"another grouping", saved + "/orderings?grouping=2", 200, []string{"Grouping 2: 3 terms"}, "No other"},
		{"the last grouping", catalog + "/orderings?part=program:Spring+only&grouping=5", 200, []string{"Grouping 1:", "No other grouping"}, "Next"},

		{"health by season", catalog + "/health", 200, []string{"4 terms from Spring", "3 terms from Fall", "Stuck Cannot be finished"}, "Not known"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			page := v.Get(tt.address)
			assertSays(t, page, tt.status, tt.says...)
			assert.NotContains(t, page.Text(), tt.never)
		})
	}
	assert.Contains(t, v.Get(catalog+"/graph").Body, `<a href="`+catalog+`/course?code=GEO+301">`)
}

func TestTextStaysTextInGraphsAndEditors(t *testing.T) {
	const code, title = `<b>"];1`, `</text><script>&\`
	v := newVisitor(t)
	catalog := v.Import("<i>", "code,title,prerequisites\n\"<b>\"\"];1\","+title+",\nB 2,,\"`<b>\"\"];1`\"\n", "program,requirement,rule\n<i>,<script>,B 2\n")
	change := v.Post(catalog+"/edit/course", "was", code, "code", code, "credits", "4", "title", title+"<i>").Path
	pages := []string{change, change + "/edit"}
	for _, rest := range []string{"/graph", "/metrics", "/orderings", "/orderings?grouping=1", "/health", "/edit/course?code=" + url.QueryEscape(code), "/edit/program?program=%3Ci%3E"} {
		pages = append(pages, catalog+rest)
	}
	markup := regexp.MustCompile(`<script>|<b>|<i>|<style| style=`)
	for _, address := range pages {
		page := v.Get(address)
		assert.Equal(t, http.StatusOK, page.Status, address)
		assert.NotRegexp(t, markup, page.Body, address)
	}
	assert.NotRegexp(t, markup, v.Post(catalog+"/edit/reading", "cell", "prerequisites", "text", "<script> or `"+code+"`").Body)

	var picture struct {
		Lines []string `xml:"g>text"`
	}
	svg := v.Get(catalog + "/graph?download=svg")
	require.NoError(t, xml.Unmarshal([]byte(svg.Body), &picture))
	assert.Equal(t, []string{code, title, "B 2"}, picture.Lines)
	assert.Equal(t, "attachment; filename=i.svg", svg.Header.Get("Content-Disposition"))
	assert.Contains(t, v.Get(catalog+"/graph?download=dot").Body, `[label="<b>\"];1\n</text><script>&amp;\\"`)
}

func TestLongerOrdersHaveFewerPages(t *testing.T) {
	v, courses := newVisitor(t), "code\n"
	for i := range 400 {
		courses += fmt.Sprintln("A", i)
	}
	last := v.Get(v.Import("College", courses) + "/orderings?page=10000")
	assert.Contains(t, last.Body, "page=4999")
}

func TestAPlanWithProblemsIsNotPutInOrder(t *testing.T) {
	v := newVisitor(t)
	saved := v.Post(v.Import("College", courses, programs)+"/board", "programs", "Geology").Path
	for _, rest := range []string{"/orderings", "/orderings?grouping=1"} {
		assertSays(t, v.Get(saved+rest), http.StatusOK, "This plan has problems")
	}
}
