package draw_test

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/draw"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet/sheettest"
)

func overview(t *testing.T, csv string) *draw.Diagram {
	t.Helper()
	cat := sheettest.Catalog(t, csv)
	return draw.Overview(cat, planner.Check(cat))
}

// edgesInWords writes "~" for a corequisite, "?" for an optional edge, "!" for the critical path and "@" for a cycle.
func edgesInWords(d *draw.Diagram) string {
	var words []string
	for _, e := range d.Edges {
		marks := ""
		for i, has := range []bool{e.Corequisite, e.Optional, e.Critical, e.InCycle} {
			if has {
				marks += string("~?!@"[i])
			}
		}
		words = append(words, d.Nodes[e.From].Label+">"+d.Nodes[e.To].Label+marks)
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestEdges(t *testing.T) {
	for name, tt := range map[string]struct{ csv, want string }{
		"a redundant edge is hidden":                  {"code,prerequisites\nA1,\nA2,A1\nA3,A1 and A2", "A1>A2! A2>A3!"},
		"a choice has a shared joint":                 {"code,prerequisites\nA1,\nB1,\nX1,A1 or B1\nX2,B1 or A1", "A1>or! B1>or or>X1! or>X2"},
		"a choice goes the quick way":                 {"code,prerequisites\nA1,\nA2,A1\nB1,\nX1,A2 or B1\nX2,X1", "A1>A2 A2>or B1>or! X1>X2! or>X1!"},
		"a way out of view is flagged":                {"code,prerequisites\nA1,\nX1,A1 or ELSE 1", "A1>X1?!"},
		"partners have one edge":                      {"code,corequisites\nA1,L1\nL1,A1", "A1>L1~!"},
		"a corequisite passes on what it needs":       {"code,prerequisites,corequisites\nA1,,\nA2,A1,\nL2,A1,A2\nA3,A2 and L2,", "A1>A2! A2>L2~! L2>A3!"},
		"a corequisite alone implies no earlier term": {"code,prerequisites,corequisites\nA1,,\nB1,,A1\nX1,A1,B1", "A1>B1~ A1>X1! B1>X1~"},
		"the stricter of two edges stays":             {"code,prerequisites\nA1,\nX1,(A1 or ELSE 1) and A1", "A1>X1!"},
		"shared requisites have one joint":            {"code,prerequisites\nA1,\nB1,\nX1,A1 and B1\nX2,A1 and B1\nX3,B1 and A1", "A1>and B1>and! and>X1! and>X2 and>X3"},
		"a joint that saves no edge is not made":      {"code,prerequisites\nA1,\nB1,\nX1,A1 and B1\nX2,A1 and B1", "A1>X1 A1>X2 B1>X1! B1>X2"},
		"a course that needs itself":                  {"code,prerequisites\nA1,A1", "A1>A1@"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tt.want, edgesInWords(overview(t, tt.csv))) })
	}
}

func TestAPlanShowsTheChoicesThatItMade(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites\nA1,\nB1,\nX1,A1 or B1")
	d := draw.Plan(planner.Newcomer(cat), []plan.Placement{{Course: 1, Term: 0}, {Course: 2, Term: 2}, {Course: 0, Term: 2}})
	assert.Equal(t, "B1>X1!", edgesInWords(d))
	require.Len(t, d.Headings, 3)
	assert.Equal(t, d.Headings[2].At.X, d.Nodes[1].Middle().X)
}

func TestPartnersInAPlanHaveOneEdge(t *testing.T) {
	cat := sheettest.Catalog(t, "code,corequisites\nA1,L1\nL1,A1")
	assert.Equal(t, "A1>L1~", edgesInWords(draw.Plan(planner.Newcomer(cat), []plan.Placement{{Course: 0}, {Course: 1}})))
}

func TestNoEdgeGoesRoundTheCourseInFocus(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites\nA1,\nHUB1,A1\nX1,HUB1 or A1\nX2,X1 and A1")
	assert.Equal(t, "A1>HUB1! HUB1>X1? X1>X2", edgesInWords(draw.Neighbourhood(cat, planner.Check(cat), 1)))
}

func TestAHugeCatalogOpensOnItsBusiestCourse(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("code,prerequisites\nA1,\nHUB1,A1\n")
	for i := range 500 {
		fmt.Fprintf(&csv, "X%d,HUB1\n", i)
	}
	d := overview(t, csv.String())
	assert.Less(t, len(d.Nodes), 60)
	assert.Equal(t, 502, len(d.Nodes)+d.Omitted)
	assert.True(t, d.Nodes[1].Focus)
}

func TestAWayOutOfViewIsCriticalOnlyWhereItIsNoSlower(t *testing.T) {
	cat := sheettest.Catalog(t, "code,prerequisites\nA1,\nA2,A1 or B1\nA3,A2 or B1\nB1,")
	assert.Equal(t, "A1>A2?! A2>A3?", edgesInWords(draw.Courses(cat, planner.Check(cat), cat.InSubject("a"))))
}

func TestALargeProgramLosesItsWidestChoiceFirst(t *testing.T) {
	csv := "code,prerequisites\nCAP1,\nX1,\nX2,\n"
	for i := range 45 {
		csv += fmt.Sprintf("WIDE%d,\nWIDER%d,\nWIDER%d,WIDER%d\n", i, i, 100+i, i)
	}
	cat := sheettest.Catalog(t, csv, "program,requirement,rule\nP,A,CAP1 and (X1 or X2)\nP,B,1 course from (WIDE *)\nP,C,1 course from (WIDER 100..144)")
	d := draw.Program(cat, planner.Check(cat), &cat.Programs[0])
	require.Len(t, d.Nodes, 3)
	assert.Equal(t, []bool{false, true, true}, []bool{d.Nodes[0].Elective, d.Nodes[1].Elective, d.Nodes[2].Elective})
	assert.Equal(t, 90, d.Omitted)
}

func TestADenseCatalogIsCutToAReadableSize(t *testing.T) {
	csv, earlier := "code,prerequisites\nC0,\n", "C0"
	for i := 1; i < 125; i++ {
		csv += fmt.Sprintf("C%d,%s\n", i, earlier)
		earlier += fmt.Sprint(" or C", i)
	}
	d := overview(t, csv)
	assert.LessOrEqual(t, len(d.Edges), 400)
	assert.Equal(t, 100, d.Omitted)
	assert.Empty(t, overlap(d))
}

func TestALoopLeadsBackByItsCorequisite(t *testing.T) {
	for _, rows := range []string{"A1,,B1\nB1,A1,", "B1,A1,\nA1,,B1"} {
		d := overview(t, "code,prerequisites,corequisites\n"+rows)
		require.Len(t, d.Edges, 2)
		for _, e := range d.Edges {
			assert.Equal(t, e.Corequisite, d.Nodes[e.From].X > d.Nodes[e.To].X, rows)
		}
	}
}

func TestCoursesWithNoEdgeStandInRows(t *testing.T) {
	d := overview(t, "code\nA1\nA2\nA3\nA4\nA5")
	assert.Equal(t, d.Nodes[0].Y, d.Nodes[3].Y)
	assert.Equal(t, d.Nodes[0].X, d.Nodes[4].X)
}

func TestFit(t *testing.T) {
	for text, want := range map[string]string{"exactly 10": "exactly 10", "a little more": "a little…", "ALL CAPITALS": "ALL CAP…", "数据结构与算法": "数据结构…"} {
		assert.Equal(t, want, draw.Fit(text, 10))
	}
}

func TestNothingOverlapsANodeAndNothingIsLeftToChance(t *testing.T) {
	const size = 25
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		code := func() string { return fmt.Sprint("C", random.IntN(size)) }
		csv := "code,prerequisites,corequisites\n"
		var placements []plan.Placement
		for i := range size {
			rules := []string{"", "", "", code(), code() + " or " + code(), code() + " or (" + code() + " and " + code() + ")"}
			csv += fmt.Sprintf("C%d,%s,%s\n", i, rules[random.IntN(6)], rules[random.IntN(4)])
			placements = append(placements, plan.Placement{Course: catalog.ID(i), Term: random.IntN(6)})
		}
		cat := sheettest.Catalog(t, csv)
		whole := draw.Overview(cat, planner.Check(cat))
		for _, d := range []*draw.Diagram{whole, draw.Plan(planner.Newcomer(cat), placements)} {
			require.Empty(t, overlap(d), "seed %d", seed)
		}
		require.Equal(t, whole, draw.Overview(cat, planner.Check(cat)), "seed %d", seed)
	}
}

func TestALoopIsARingOfAnyLength(t *testing.T) {
	cat := sheettest.Catalog(t, "code\nA1\nA2\nA3\nA4\nA5\nA6\nA7\nA8")
	for count := 1; count <= len(cat.Courses); count++ {
		d := draw.Loop(cat, cat.Codes()[:count], 6)
		assert.Empty(t, overlap(d), "%d courses", count)
		assert.Len(t, d.Edges, min(count, 7))
	}
	assert.Equal(t, "6 more>A1@ A1>A2@ A2>6 more@", edgesInWords(draw.Loop(cat, cat.Codes(), 2)))
}

// overlap names something in a node's way. A Bézier curve stays within the box of its points.
func overlap(d *draw.Diagram) string {
	for i, n := range d.Nodes {
		hits := func(left, top, right, bottom float64) bool {
			return left < n.X+n.Width && n.X < right && top < n.Y+n.Height && n.Y < bottom
		}
		if n.X < 0 || n.Y < 0 || n.X+n.Width > d.Width || n.Y+n.Height > d.Height {
			return n.Label + " is outside"
		}
		for _, m := range d.Nodes[:i] {
			if hits(m.X, m.Y, m.X+m.Width, m.Y+m.Height) {
				return n.Label + " is under " + m.Label
			}
		}
		for _, e := range d.Edges {
			for c := e.Curve; len(c) >= 4; c = c[3:] {
				if hits(min(c[0].X, c[1].X, c[3].X), min(c[0].Y, c[3].Y), max(c[0].X, c[1].X, c[3].X), max(c[0].Y, c[3].Y)) {
					return n.Label + " is under " + e.Path()
				}
			}
		}
	}
	return ""
}

func TestTextStaysText(t *testing.T) {
	d := overview(t, "code,title\nA1,\"<b>&\"\"\\\x01\"")
	var svg, dot strings.Builder
	require.NoError(t, d.WriteSVG(&svg))
	var read struct {
		Lines []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(svg.String()), &read))
	assert.Equal(t, `<b>&"\`, strings.TrimSpace(read.Lines[1]))
	require.NoError(t, d.WriteDOT(&dot))
	assert.Contains(t, dot.String(), `label="A1\n<b>&amp;\"\\`)
}
