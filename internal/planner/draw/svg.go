package draw

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"sync"

	"termwise/internal/catalog"
)

// ownStyle is for a picture that has no page around it.
const ownStyle = `<style>
.edge { color: #7d8694; fill: none; stroke: currentColor; stroke-width: 1.2 }
.edge .head { fill: currentColor; stroke: none }
.corequisite { stroke-dasharray: 6 4 }
.optional { stroke-dasharray: 2 3 }
.node { color: #b4bbc5 }
.node rect { fill: #f7f8fa; stroke: currentColor }
.node text { fill: #1c2430 }
.node .title { fill: #505a68 }
.joint rect { fill: #fff }
.elective rect { fill: #fff; stroke-dasharray: 4 3 }
.focus rect { fill: #fff1c7 }
.critical { color: #2457c5; stroke-width: 2 }
.cycle { color: #c22a2a; stroke-width: 2 }
</style>
<rect width="100%" height="100%" fill="#fff"/>`

// WriteSVG writes the diagram as a picture that stands alone.
func (d *Diagram) WriteSVG(w io.Writer) error {
	return d.writeSVG(w, `font-family="system-ui, sans-serif">`+"\n"+ownStyle, func(catalog.ID) string { return "" })
}

// WriteInline writes the diagram as a part of a web page, which gives it its colours. Link gives a course's address, or "".
func (d *Diagram) WriteInline(w io.Writer, name string, link func(catalog.ID) string) error {
	return d.writeSVG(w, `class="diagram" role="group" aria-label="`+escaped(name)+`">`, link)
}

// escaped is text as it may stand in an element or an attribute.
func escaped(text string) string { return html.EscapeString(printable(text)) }

// shapes is the part of a picture that is the same wherever it is shown. It is made when first written, after which the diagram must not change.
type shapes struct {
	once              sync.Once
	opening, backdrop []byte
	nodes             [][]byte
}

func (d *Diagram) writeSVG(w io.Writer, attributes string, link func(catalog.ID) string) error {
	d.shapes.once.Do(d.makeShapes)
	parts := append(make([][]byte, 0, 4+3*len(d.Nodes)), d.shapes.opening, []byte(attributes), d.shapes.backdrop)
	for i, shape := range d.shapes.nodes {
		href := ""
		if node := &d.Nodes[i]; !node.Joint() {
			href = link(node.Course)
		}
		if href == "" {
			parts = append(parts, shape)
		} else {
			parts = append(parts, []byte(`<a href="`+escaped(href)+`">`), shape, []byte("</a>"))
		}
	}
	_, err := w.Write(bytes.Join(append(parts, []byte("\n</svg>\n")), nil))
	return err
}

// makeShapes uses no template, as running one took longer than the layout.
func (d *Diagram) makeShapes() {
	d.shapes.opening = fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" font-size="12" text-anchor="middle" `,
		d.Width, d.Height)
	var svg []byte
	for _, h := range d.Headings {
		svg = fmt.Appendf(svg, "\n"+`<text x="%g" y="%g" font-size="14" font-weight="600">%s</text>`, h.At.X, h.At.Y, escaped(h.Text))
	}
	for _, e := range d.Edges {
		class := "edge"
		if e.Corequisite {
			class += " corequisite"
		} else if e.Optional {
			class += " optional"
		}
		svg = fmt.Appendf(svg, "\n"+`<g class="%s%s" data-from="%d" data-to="%d"><path d="%s"/><path class="head" d="%s"/></g>`,
			class, markClass(e.Critical, e.InCycle), e.From, e.To, e.Path(), e.Head())
	}
	d.shapes.backdrop = svg
	for i := range d.Nodes {
		d.shapes.nodes = append(d.shapes.nodes, d.Nodes[i].appendSVG([]byte("\n")))
	}
}

func (n *Node) appendSVG(svg []byte) []byte {
	class, tip, corner, weight, drop := "node", "<title>"+escaped(n.Label+" "+n.Title)+"</title>", 8, ` font-weight="600"`, 4
	if n.Joint() {
		class, tip, corner, weight = "node joint", "", 11, ""
	} else if n.Focus {
		class = "node focus"
	} else if n.Elective {
		class = "node elective"
	}
	if n.Title != "" {
		drop = -3
	}
	middle := fmt.Sprintf(`x="%g" y="%g"`, n.Middle().X, n.Middle().Y)
	svg = fmt.Appendf(svg, `<g class="%s%s">%s`+"\n"+`<rect x="%g" y="%g" width="%g" height="%g" rx="%d"/>`+"\n"+`<text %s dy="%d"%s>%s</text>`,
		class, markClass(n.Critical, n.InCycle), tip, n.X, n.Y, n.Width, n.Height, corner, middle, drop, weight, escaped(Fit(n.Label, 21)))
	if n.Title != "" {
		svg = fmt.Appendf(svg, "\n"+`<text class="title" %s dy="12" font-size="10.5">%s</text>`, middle, escaped(Fit(n.Title, 24)))
	}
	return append(svg, "\n</g>"...)
}

func markClass(critical, inCycle bool) string {
	switch {
	case inCycle:
		return " cycle"
	case critical:
		return " critical"
	}
	return ""
}
