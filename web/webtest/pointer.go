package webtest

import (
	"strconv"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Pointer is a mouse or a finger that holds something.
type Pointer struct {
	b      *Browser
	finger bool
	x, y   float64
}

// Press puts the mouse button or a finger down on an element.
func (b *Browser) Press(selector string, finger bool) *Pointer {
	b.t.Helper()
	p := &Pointer{b: b, finger: finger}
	p.aim(selector)
	p.send("mousePressed", "touchStart")
	return p
}

// MoveTo goes to an element.
func (p *Pointer) MoveTo(selector string) {
	p.b.t.Helper()
	p.aim(selector)
	p.send("mouseMoved", "touchMove")
}

// Release lets go.
func (p *Pointer) Release() {
	p.b.t.Helper()
	p.send("mouseReleased", "touchEnd")
}

func (p *Pointer) aim(selector string) {
	p.b.t.Helper()
	centre := Run(p.b, chromedp.Evaluate[[2]float64](`{
		const element = document.querySelector(`+strconv.Quote(selector)+`);
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`))
	p.x, p.y = centre[0], centre[1]
}

func (p *Pointer) send(mouse input.DispatchMouseEventType, touch input.DispatchTouchEventType) {
	p.b.t.Helper()
	if !p.finger {
		Run(p.b, chromedp.MouseEvent(mouse, p.x, p.y, chromedp.ButtonLeft))
		return
	}
	points := []*input.TouchPoint{}
	if touch != "touchEnd" {
		points = append(points, &input.TouchPoint{X: p.x, Y: p.y})
	}
	_, err := chromedp.Call(p.b.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: touch, TouchPoints: points})
	require.NoError(p.b.t, err)
}
