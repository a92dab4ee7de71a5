// Package draw lays out part of a catalog as a graph that reads from left to right.
//
// A [Diagram] is pure geometry, in pixels. Nodes stand in columns and edges bend only between
// columns, so no node overlaps another or is crossed by an edge. Equal inputs give equal diagrams.
package draw

import "termwise/internal/catalog"

// Diagram is a graph, laid out.
type Diagram struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
	// Headings name the columns of a plan.
	Headings []Heading `json:"headings"`
	Width    float64   `json:"width"`
	Height   float64   `json:"height"`
	// Omitted counts the courses that belong here but were left out, to keep the picture readable.
	Omitted int `json:"omitted"`

	shapes shapes
}

// Node is a course, or a joint that combines the edges into it.
type Node struct {
	// Course is [catalog.None] on a joint.
	Course catalog.ID `json:"course"`
	// Label is a course's code, or what a joint asks for: "or", "and", "2 of", "6 credits".
	Label string `json:"label"`
	Title string `json:"title"`
	// X and Y are the top left corner.
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Focus marks the course that the diagram is about. Critical marks the longest chain.
	Focus    bool `json:"focus"`
	Critical bool `json:"critical"`
	InCycle  bool `json:"in_cycle"`
	// Elective marks a course that a program offers only as one of a choice.
	Elective bool `json:"elective"`

	column int
}

// Joint reports whether the node is a joint.
func (n *Node) Joint() bool { return n.Course == catalog.None }

// Edge leads from a requisite to what needs it. From and To index the nodes.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Corequisite lets the two share a term. Optional marks one way of several, whose others are not shown.
	Corequisite bool `json:"corequisite"`
	Optional    bool `json:"optional"`
	Critical    bool `json:"critical"`
	InCycle     bool `json:"in_cycle"`
	// Curve is a chain of cubic Bézier curves: the start, then two control points and an end for each.
	Curve []Point `json:"curve"`
}

const styles = 4

// style numbers the kinds of edge, from the one that asks the most.
func (e Edge) style() (style int) {
	if e.Corequisite {
		style++
	}
	if e.Optional {
		style += 2
	}
	return style
}

// Point is a place in a diagram.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Heading is the name of a column, centred on a point.
type Heading struct {
	Text string `json:"text"`
	At   Point  `json:"at"`
}

// The measures of a diagram.
const (
	courseWidth, courseHeight = 156, 42
	jointHeight               = 22
	letterWidth               = 7
	nodeGap, laneGap          = 14, 7 // between nodes, and beside an edge that passes through a column
	leastColumnGap            = 56
	mostColumnGap             = 180
	margin                    = 24
	headingHeight             = 28
)
