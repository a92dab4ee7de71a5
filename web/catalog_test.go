package web_test

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSearchAndFilters(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", courses)
	planWith := func(completed string) string {
		result := v.Post(catalog+"/plan", "goal", "GEO 301", "start", "Fall 2030", "completed", completed)
		return path.Base(v.Post(result.Path+"/save", "name", "Mine").Path)
	}
	listed := regexp.MustCompile(`class="code">([^<]*)`)
	for query, want := range map[string]string{
		"":                               "GEO 101,GEO 102,GEO 201,GEO 301,ART 101",
		"q=geo10":                        "GEO 101,GEO 102",
		"q=CAFES":                        "GEO 102",
		"q=art":                          "ART 101",
		"q=%25":                          "",
		"subject=GEO&level=1":            "GEO 101,GEO 102",
		"season=Spring&subject=GEO":      "GEO 101,GEO 102,GEO 201",
		"tag=science&page=99":            "GEO 101,GEO 201",
		"layer=3":                        "GEO 301",
		"plan=" + planWith("GEO 101: B"): "GEO 201,ART 101",
		"plan=" + planWith("geo101 D"):   "ART 101",
	} {
		var codes []string
		for _, found := range listed.FindAllStringSubmatch(v.Get(catalog+"?"+query).Body, -1) {
			codes = append(codes, found[1])
		}
		assert.Equal(t, want, strings.Join(codes, ","), query)
	}
	assertSays(t, v.Get(catalog+"?q=GOE+301"), http.StatusOK, "Did you mean GEO 301")
	assertSays(t, v.Get(catalog+"/course?code=GEO+201&plan="+planWith("GEO 101")), http.StatusOK, "Met: GEO 101", "What it unlocks GEO 301", "Term 2")
	assertSays(t, v.Get(catalog+"/course?code=GEO+201&plan="+planWith("GEO 101: F")), http.StatusOK, "Not met yet: GEO 101")
	assertSays(t, v.Get(catalog+"/course?code=GEO+311"), http.StatusNotFound, `did you mean "GEO 301"?`)
}

func TestCycleIsShownAsALoop(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Loop", "code,credits,prerequisites\nA 1,3,B 2\nB 2,3,A 1\nC 3,3,\n")
	findings := v.Get(catalog + "/findings")
	assertSays(t, findings, http.StatusOK, "Cycle", "Row 2")
	assert.Regexp(t, `(?s)<div class="loop">.*A 1.*B 2.*</svg>`, findings.Body)
	assertSays(t, v.Get(catalog+"/layers"), http.StatusOK, "Layer 1 1 course C 3")
}

func TestPagesOfALargeCatalogStaySmall(t *testing.T) {
	var file strings.Builder
	file.WriteString("code,credits,prerequisites\nAA 0,3,\n")
	for i := 1; i < 3000; i++ {
		fmt.Fprintf(&file, "AA %d,3,AA 0 and ZZ %d\n", i, i)
	}
	v := newVisitor(t)
	catalog := v.Import("Large", file.String())
	preview := v.Upload("/imports", file.String()).Path
	for _, address := range []string{catalog, catalog + "/layers", catalog + "/findings", catalog + "/course?code=AA+0", catalog + "/plan", preview} {
		page := v.Get(address)
		assert.Equal(t, http.StatusOK, page.Status)
		assert.Less(t, len(page.Body), 50_000, address)
	}
	assertSays(t, v.Get(catalog+"?page=60"), http.StatusOK, "AA 2999", "Page 60 of 60")
}

func TestACatalogCanBeRenamed(t *testing.T) {
	v := newVisitor(t)
	catalog := v.Import("Hill", courses)
	assertSays(t, v.Get(catalog), http.StatusOK, "Hill")
	assertSays(t, v.Post(catalog+"/rename", "name", " "), refused, "name")
	v.Post(catalog+"/rename", "name", "Valley")
	assert.NotContains(t, v.Get(catalog).Text(), "Hill")
	assertSays(t, v.Get("/"), http.StatusOK, "Valley")
}
