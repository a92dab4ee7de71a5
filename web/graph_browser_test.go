package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/web/webtest"
)

// spot is the middle of a course on the screen, and its width there.
type spot struct{ X, Y, Width float64 }

// focusSpot waits for two frames, by which time the browser has dealt with all input and knows what lies where.
func focusSpot(b *webtest.Browser) spot {
	return webtest.Run(b, chromedp.Evaluate[spot](`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => {
		const box = document.querySelector(".node.focus rect").getBoundingClientRect();
		return {X: box.x + box.width / 2, Y: box.y + box.height / 2, Width: box.width};
	})`, chromedp.EvalAwaitPromise))
}

func TestAGraphIsDraggedAndPinchedInABrowser(t *testing.T) {
	// The graph around C 10 is wider and taller than its window.
	var csv strings.Builder
	csv.WriteString("code,prerequisites\nC 0,\n")
	for i := 1; i <= 20; i++ {
		fmt.Fprintf(&csv, "C %d,C %d\n", i, i-1)
	}
	for i := range 14 {
		fmt.Fprintf(&csv, "D %d,C 10\n", i)
	}
	site := webtest.NewSite(t, t.TempDir())
	v, b := site.Visitor(t), site.Browser(t, true)
	address := v.Import("Long College", csv.String()) + "/graph?course=C+10"
	b.Open("/")
	evaluate[string](b, `document.cookie = "termwise_session=`+v.Session()+`"`)
	b.Open(address)
	evaluate[bool](b, `{
		const view = document.querySelector(".graph-window");
		view.style.maxHeight = "300px";
		document.querySelector(".node.focus").scrollIntoView({block: "center", inline: "center", behavior: "instant"});
		addEventListener("click", (event) => (window.followed ||= !event.defaultPrevented && !!event.target.closest("a")));
		window.followed = false;
	}`)
	assertAt := func(want spot, what string) spot {
		t.Helper()
		got := focusSpot(b)
		assert.InDeltaSlice(t, []float64{want.X, want.Y, want.Width}, []float64{got.X, got.Y, got.Width}, 3, what)
		return got
	}
	mouse := func(kind input.DispatchMouseEventType, x, y float64) {
		webtest.Run(b, chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft))
	}
	fingers := func(kind input.DispatchTouchEventType, around spot, apart float64) {
		points := []*input.TouchPoint{}
		if apart > 0 {
			points = append(points, &input.TouchPoint{X: around.X - apart/2, Y: around.Y}, &input.TouchPoint{X: around.X + apart/2, Y: around.Y})
		}
		_, err := chromedp.Call(b.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		require.NoError(t, err)
	}

	at := focusSpot(b)
	mouse("mousePressed", at.X, at.Y)
	mouse("mouseMoved", at.X-40, at.Y+10)
	mouse("mouseMoved", at.X-120, at.Y+30)
	mouse("mouseReleased", at.X-120, at.Y+30)
	at = assertAt(spot{at.X - 120, at.Y + 30, at.Width}, "the course stays under the mouse")
	assert.False(t, evaluate[bool](b, "followed"), "a drag opens no course")

	wider := spot{at.X + 50, at.Y - 20, 2 * at.Width}
	fingers("touchStart", at, 100)
	fingers("touchMove", at, 150)
	fingers("touchMove", wider, 200)
	fingers("touchEnd", wider, 0)
	at = assertAt(wider, "the course stays between the fingers, and grows as they part")

	fingers("touchStart", at, 200)
	fingers("touchMove", at, 100)
	fingers("touchEnd", at, 0)
	assertAt(spot{at.X, at.Y, at.Width / 2}, "it shrinks as they close")

	b.Follow(".graph a:has(.focus)")
	assert.Contains(t, b.Text("h1"), "C 10")
}
