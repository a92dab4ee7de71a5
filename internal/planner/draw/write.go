package draw

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Path is the edge as the "d" of an SVG path.
func (e Edge) Path() string {
	path := fmt.Appendf(nil, "M%g %gC", e.Curve[0].X, e.Curve[0].Y)
	for _, p := range e.Curve[1:] {
		path = fmt.Appendf(path, " %g %g", p.X, p.Y)
	}
	return string(path)
}

// Head is the edge's arrowhead as the "d" of an SVG path.
func (e Edge) Head() string {
	const length, halfWidth = 8, 3.5
	tip, behind := e.Curve[len(e.Curve)-1], e.Curve[len(e.Curve)-2]
	y, x := math.Sincos(math.Atan2(behind.Y-tip.Y, behind.X-tip.X))
	return fmt.Sprintf("M%g %gl%.1f %.1f %.1f %.1fz", tip.X, tip.Y, length*x-halfWidth*y, length*y+halfWidth*x, 2*halfWidth*y, -2*halfWidth*x)
}

// Middle is the centre of the node's box.
func (n *Node) Middle() Point { return Point{n.X + n.Width/2, n.Y + n.Height/2} }

// Fit shortens a line of text to about the width of so many small letters.
func Fit(text string, letters int) string {
	text = printable(text)
	room, end := float64(letters), 0
	for at, r := range text {
		if room > 1 {
			end = at
		}
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			room -= 1.8
		case unicode.IsUpper(r):
			room -= 1.25
		default:
			room--
		}
		if room < 0 {
			return strings.TrimSpace(text[:end]) + "…"
		}
	}
	return text
}

// printable keeps to the characters that both XML and DOT allow on one line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

// WriteDOT writes the nodes and edges for Graphviz, which then does its own layout.
func (d *Diagram) WriteDOT(w io.Writer) error {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	marks := func(critical, inCycle bool) string {
		switch {
		case inCycle:
			return ", color=red, penwidth=2"
		case critical:
			return ", color=blue, penwidth=2"
		}
		return ""
	}
	dot := []byte("digraph courses {\n\trankdir=LR; newrank=true\n\tnode [shape=box, style=rounded, fontname=Helvetica, fontsize=10]\n")
	columns := make([]string, len(d.Headings))
	for i, node := range d.Nodes {
		label, shape := escape(printable(node.Label)), ""
		if node.Joint() {
			shape = ", shape=ellipse, width=0.3, height=0.3, margin=0"
		} else if node.Title != "" {
			label += `\n` + escape(Fit(node.Title, 30))
		}
		dot = fmt.Appendf(dot, "\tn%d [label=\"%s\"%s%s]\n", i, label, shape, marks(node.Critical, node.InCycle))
		if len(columns) > 0 {
			columns[node.column] += fmt.Sprintf("; n%d", i)
		}
	}
	for i, heading := range d.Headings {
		dot = fmt.Appendf(dot, "\t{rank=same; t%d [label=\"%s\", shape=plain]%s}\n", i, escape(printable(heading.Text)), columns[i])
		if i > 0 {
			dot = fmt.Appendf(dot, "\tt%d -> t%d [style=invis]\n", i-1, i)
		}
	}
	for _, e := range d.Edges {
		style := "solid"
		if e.Corequisite {
			style = "dashed"
		} else if e.Optional {
			style = "dotted"
		}
		dot = fmt.Appendf(dot, "\tn%d -> n%d [style=%s%s]\n", e.From, e.To, style, marks(e.Critical, e.InCycle))
	}
	_, err := w.Write(append(dot, "}\n"...))
	return err
}
