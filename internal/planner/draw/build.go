package draw

import (
	"cmp"
	"slices"
	"strconv"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// builder turns rules into nodes and edges.
type builder struct {
	*Diagram
	cat    *catalog.Catalog
	nodeOf map[catalog.ID]int // by first twin
	joints map[string]int     // by label and inputs, so that courses with one choice share it
	needs  map[int]int        // how many of a joint's edges must be met
	// sides is set in a picture around one course.
	sides   map[catalog.ID]flank
	needing catalog.ID // the course whose rules are being read
}

// flank is a set of the sides of a course on which another lies.
type flank int

const (
	before flank = 1 << iota
	after
)

// bypasses reports whether an edge from this course would go round the one that the picture is about.
func (b *builder) bypasses(from catalog.ID) bool {
	return b.sides[from] == before && b.sides[b.needing] == after
}

func newBuilder(cat *catalog.Catalog, ids []catalog.ID) *builder {
	d := &Diagram{Nodes: make([]Node, 0, len(ids)*3/2), Edges: make([]Edge, 0, len(ids)*2), Headings: []Heading{}}
	b := &builder{Diagram: d, cat: cat, nodeOf: make(map[catalog.ID]int, len(ids)), joints: map[string]int{}, needs: map[int]int{}}
	for i, id := range ids {
		if _, repeated := b.nodeOf[cat.Twins(id)[0]]; !repeated {
			b.nodeOf[cat.Twins(id)[0]] = i
		}
		course := cat.Course(id)
		b.Nodes = append(b.Nodes, Node{Course: id, Label: course.Code, Title: course.Title, Width: courseWidth, Height: courseHeight})
	}
	return b
}

// source is the start of an edge.
type source struct {
	node                  int
	corequisite, optional bool
}

func (s source) edge(to int) Edge {
	return Edge{From: s.node, To: to, Corequisite: s.corequisite, Optional: s.optional}
}

func (s source) style() int { return s.edge(0).style() }

// link adds all the edges into a node. Of several from one source it keeps the one that asks the most.
func (b *builder) link(sources []source, to int) {
	slices.SortFunc(sources, func(s, t source) int { return cmp.Or(s.node-t.node, s.style()-t.style()) })
	for at, s := range sources {
		if at == 0 || s.node != sources[at-1].node {
			b.Edges = append(b.Edges, s.edge(to))
		}
	}
}

func (b *builder) linkRequisites() {
	for i, node := range b.Nodes {
		course := b.cat.Course(node.Course)
		b.needing = node.Course
		sources := append(b.sources(course.Prerequisites, false), b.sources(course.Corequisites, true)...)
		for _, code := range course.StrictCorequisites {
			sources = append(sources, b.sources(rule.Course(code), true)...)
		}
		b.link(sources, i)
	}
}

// sources lists the nodes in view that together stand for a rule.
func (b *builder) sources(r *rule.Rule, corequisite bool) []source {
	if r == nil {
		return nil
	}
	corequisite = corequisite || r.Concurrent
	parts, need, label := r.Parts, r.Count, strconv.Itoa(r.Count)+" of"
	switch {
	case r.Kind == rule.KindCourse:
		if id, known := b.cat.Lookup(r.Code); known {
			if node, shown := b.nodeOf[b.cat.Twins(id)[0]]; shown && !b.bypasses(b.Nodes[node].Course) {
				return []source{{node: node, corequisite: corequisite}}
			}
		}
		return nil
	case r.IsAny():
		label = "or"
	case r.Kind != rule.KindGroup:
		if r.Kind == rule.KindCredits {
			need, label = 1, r.Credits.Words()
		}
		for _, code := range r.Pool.From {
			parts = append(parts, rule.Course(code))
		}
	}
	var branches [][]source
	for _, part := range parts {
		found := b.sources(part, corequisite)
		if len(found) > 0 && !slices.ContainsFunc(branches, func(other []source) bool { return slices.Equal(found, other) }) {
			branches = append(branches, found)
		}
	}
	if r.IsAll() {
		return slices.Concat(branches...)
	}
	return b.choice(label, need, branches, len(branches) == 1 && slices.ContainsFunc(parts, func(part *rule.Rule) bool {
		return part.Kind != rule.KindCondition && len(b.sources(firstCourse(part), corequisite)) == 0
	}))
}

// firstCourse is the first course that a rule names, if any.
func firstCourse(r *rule.Rule) *rule.Rule {
	for leaf := range r.Leaves() {
		if leaf.Kind == rule.KindCourse {
			return leaf
		}
	}
	return nil
}

func (b *builder) choice(label string, need int, branches [][]source, othersUnseen bool) []source {
	if len(branches) <= 1 {
		only := slices.Concat(branches...)
		for i := range only {
			only[i].optional = only[i].optional || othersUnseen
		}
		return only
	}
	inputs := make([]source, len(branches))
	for i, branch := range branches {
		if inputs[i] = branch[0]; len(branch) > 1 {
			inputs[i] = b.joint("and", len(branch), branch)
		}
		inputs[i].optional = false
	}
	return []source{b.joint(label, min(need, len(inputs)), inputs)}
}

func (b *builder) joint(label string, need int, inputs []source) source {
	slices.SortFunc(inputs, func(a, b source) int { return a.node - b.node })
	name := []byte(label)
	for _, s := range inputs {
		name = strconv.AppendInt(append(name, ' '), int64(styles*s.node+s.style()), 10)
	}
	key := string(name)
	if _, shared := b.joints[key]; !shared {
		node := len(b.Nodes)
		b.joints[key], b.needs[node] = node, need
		b.Nodes = append(b.Nodes, newJoint(label))
		b.link(inputs, node)
	}
	return source{node: b.joints[key], corequisite: !slices.ContainsFunc(inputs, func(s source) bool { return !s.corequisite })}
}

func newJoint(label string) Node {
	return Node{Course: catalog.None, Label: label, Width: float64(2+len(label)) * letterWidth, Height: jointHeight}
}

// linkPlanned joins each course to the planned ones that its rule names. Of a choice it takes those that come first.
func (b *builder) linkPlanned(kase *plan.Case) {
	var used func(need *plan.Need) (sources []source, ready int)
	used = func(need *plan.Need) ([]source, int) {
		if need == nil || need.Pool != nil && (!need.Named() || need.Earned > 0) {
			return nil, -1
		}
		if need.Pool != nil {
			for _, id := range need.Pool.Courses {
				if node, planned := b.nodeOf[b.cat.Twins(id)[0]]; planned {
					return []source{{node: node, corequisite: need.Timing != plan.Before}}, b.Nodes[node].column
				}
			}
			return nil, catalog.MaxTerms
		}
		type branch struct {
			sources []source
			ready   int
		}
		branches := make([]branch, len(need.Parts))
		for i, part := range need.Parts {
			branches[i].sources, branches[i].ready = used(part)
		}
		slices.SortStableFunc(branches, func(a, b branch) int { return a.ready - b.ready })
		all := branch{ready: -1}
		for _, taken := range branches[:min(max(int(need.Amount), 0), len(branches))] {
			all = branch{append(all.sources, taken.sources...), taken.ready}
		}
		return all.sources, all.ready
	}
	for i, node := range b.Nodes {
		sources, _ := used(kase.Option(node.Course).Need)
		b.link(sources, i)
	}
}
