package web_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/web/webtest"
)

// demoBoard saves the demo's plan, and returns its path.
func demoBoard(b *webtest.Browser) string {
	b.Open("/")
	b.Follow(".hero button")
	b.Follow("button.primary")
	return strings.TrimPrefix(webtest.Run(b, chromedp.Location()), b.Site.URL)
}

func TestAStudentsJourneyInABrowser(t *testing.T) {
	for name, withScript := range map[string]bool{"with JavaScript": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			b := webtest.NewSite(t, t.TempDir()).Browser(t, withScript)
			inPlace, check := b.Follow, func() {}
			if withScript {
				inPlace, check = b.Click, b.CheckAccessible
			}

			b.Open("/catalogs/demo/plan?goal=CS+301")
			check()
			b.Follow("#from-transcript")
			check()
			b.Type("#text", "CS 101 4.0 A\nCS 102 4.0 F\nZOO 9 Owls 3.0 B")
			b.Follow("#transcript button")
			assert.Contains(t, b.Text(".attempt"), "ZOO 9")
			check()
			b.Follow("button.primary")
			b.Follow("button.primary")
			check()
			b.Follow("button.primary")
			assert.Contains(t, b.Text(".summary-side"), "Proven best")
			assert.NotContains(t, b.Text(".years"), "CS 101")

			const last = ".term:not(.beyond) [data-card]"
			cards := webtest.Run(b, chromedp.AttributesAll(chromedp.CSSAll(last)))
			card := "#" + cards[len(cards)-1]["id"]
			if withScript {
				mouse := b.Press(card, false)
				mouse.MoveTo("#term-0")
				b.Text("#term-0.unfit.over")
				mouse.Release()
			} else {
				b.Follow(card)
				b.Follow(".move.unfit")
			}
			assert.Contains(t, b.Text("#problems"), "CS 301 needs")
			check()
			inPlace("#problems .fix")
			b.Text(".summary-side .badge.good")
			inPlace("#undo")
			b.Text("#problems")
			webtest.Run(b, chromedp.Reload())
			inPlace("#undo")
			assert.Contains(t, b.Text(".summary-side:has(.badge.good)"), "Proven best")

			inPlace("#add-0")
			b.Type("#q", "MATH 220")
			if !withScript {
				b.Follow("[data-search] button")
			}
			assert.Contains(t, b.Text("#found .found"), "MATH 220")
			check()
			inPlace("#found .found button")
			b.Text("#undo[title*='MATH 220']")
			inPlace("#undo")
			b.Text("#redo[title*='MATH 220']")

			inPlace("#card-0")
			b.Text("#panel .moves")
			check()
			b.Follow("[name=fail]")
			assert.Contains(t, b.Text("#answer"), "more")
			check()
			b.Follow("[name=as_new]")
			b.Follow(".tabs [href$=what-if]")
			check()
			b.Follow("#compare button")
			assert.Contains(t, b.Text(".comparison"), "failed")

			b.Follow(".tabs a")
			board, title := b.Text(".years"), b.Text("h1")
			b.Click(".menu > summary")
			file := filepath.Join(t.TempDir(), "export.json")
			require.NoError(t, os.WriteFile(file, b.Download("a[download]", strings.ReplaceAll(title, " ", "-")+".json"), 0o600))
			b.Open("/")
			b.Click("#plans summary")
			check()
			b.Choose("#plan-file", file)
			b.Follow("#import-plan button")
			assert.Equal(t, title, b.Text("h1"))
			assert.ElementsMatch(t, strings.Fields(board), strings.Fields(b.Text(".years")))
		})
	}
}

func TestTheBoardByKeyboardByFingerAndOnPaper(t *testing.T) {
	b := webtest.NewSite(t, t.TempDir()).Browser(t, true)
	board := demoBoard(b)

	b.Type("#card-0", " "+kb.ArrowRight+kb.Escape)
	assert.Contains(t, b.Text("#announcer"), "stays where it was")
	b.Type("#card-0", " "+kb.ArrowRight+kb.ArrowRight+kb.Enter)
	b.Text("#term-2 #card-0:focus")

	for _, tab := range []string{"?term=0", "/audit", "/record", "/print"} {
		b.Open(board + tab)
		b.CheckAccessible()
	}
	printed, err := chromedp.Call(b.Context, page.PrintToPDF, page.PrintToPDFParams{})
	require.NoError(t, err)
	assert.Len(t, regexp.MustCompile(`/Type /Page\b`).FindAll(printed.Data, -1), 1)

	webtest.Run(b, chromedp.EmulateViewport(360, 740, chromedp.EmulateTouch, chromedp.EmulateMobile))
	b.Open(board)
	finger := b.Press("#card-0", true)
	b.Text(".lifted")
	finger.MoveTo("#term-0")
	b.Text("#term-0.over")
	finger.Release()
	b.Text("#term-0 #card-0")
	assert.Equal(t, 360, webtest.Run(b, chromedp.Evaluate[int]("document.documentElement.scrollWidth")))
	b.CheckAccessible()
}

func TestALongChecklistNarrowsAsItIsTypedInto(t *testing.T) {
	b := webtest.NewSite(t, t.TempDir()).Browser(t, true)
	b.Open("/catalogs/demo/plan?programs=Computer+Science+BS")
	b.Follow("#from-transcript")
	b.Click("[name=tick][value='CS 101']")
	b.Type("[data-narrows]", "301 algo")
	shown := webtest.Run(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll(".choice:not([hidden]) input")].map(box => box.value)`))
	assert.Equal(t, []string{"CS 101", "CS 301"}, shown)
	b.CheckAccessible()
}
