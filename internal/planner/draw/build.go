package draw

import (
	"cmp"
	"slices"
	"strconv"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// builder turns rules into nodes and edges.
type builder struct {
	*Diagram
	cat    *catalog.Catalog
	nodeOf map[catalog.ID]int // by first twin
	joints map[string]int     // by label and inputs, so that courses with one choice share it
	needs  map[int]int        // how many of a joint's edges must be met
}

func newBuilder(cat *catalog.Catalog, ids []catalog.ID) *builder {
	d := &Diagram{Nodes: make([]Node, 0, len(ids)*3/2), Edges: make([]Edge, 0, len(ids)*2), Headings: []Heading{}}
	b := &builder{d, cat, make(map[catalog.ID]int, len(ids)), map[string]int{}, map[int]int{}}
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
		sources := append(b.sources(course.Prerequisites, false), b.sources(course.Corequisites, true)...)
		for _, code := range course.StrictCorequisites {
			sources = append(sources, b.sources(rule.Course(code), true)...)
		}
		b.link(sources, i)
	}
	// Two courses that go together need one edge, not two: from a lecture to its lab, as catalogs list them.
	together := map[[2]int]bool{}
	for _, e := range b.Edges {
		if e.Corequisite && e.From < e.To {
			together[[2]int{e.To, e.From}] = true
		}
	}
	b.Edges = slices.DeleteFunc(b.Edges, func(e Edge) bool { return e.Corequisite && together[[2]int{e.From, e.To}] })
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
			if node, shown := b.nodeOf[b.cat.Twins(id)[0]]; shown {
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

// graph has the edges that keep accepts. The weight of each is its index.
func (d *Diagram) graph(keep func(Edge) bool) *sched.Graph {
	g := sched.NewGraph(len(d.Nodes))
	for i, e := range d.Edges {
		if keep(e) {
			g.Add(sched.Edge{From: e.From, To: e.To, Weight: i})
		}
	}
	return g
}

func everyEdge(Edge) bool { return true }

// inputs lists the edges into each node.
func (d *Diagram) inputs() [][]int {
	return grouped(len(d.Nodes), func(add func(node, edge int)) {
		for i := range d.Edges {
			add(d.Edges[i].To, i)
		}
	})
}

// hideRedundant drops the requisites that a chain of others implies.
func (d *Diagram) hideRedundant() {
	// Each node starts and then ends. A corequisite starts no later than its course, and so ends no later.
	unlisted := len(d.Edges) // the weight of the others is their index
	start, end := func(v int) int { return 2 * v }, func(v int) int { return 2*v + 1 }
	g := sched.NewGraph(2 * len(d.Nodes))
	g.Grow(2 * len(d.Edges))
	for i, e := range d.Edges {
		if i == 0 || e.To != d.Edges[i-1].To {
			g.Add(sched.Edge{From: start(e.To), To: end(e.To), Weight: unlisted})
		}
		switch {
		case e.Optional || d.Nodes[e.To].Joint():
		case e.Corequisite:
			g.Add(sched.Edge{From: start(e.From), To: start(e.To), Weight: i})
			g.Add(sched.Edge{From: end(e.From), To: end(e.To), Weight: unlisted})
		default:
			g.Add(sched.Edge{From: end(e.From), To: start(e.To), Weight: i})
		}
	}
	_, implied := g.Reduce()
	hidden := make([]bool, len(d.Edges)+1)
	for _, e := range implied {
		hidden[e.Weight] = true
	}
	d.dropEdges(hidden)
}

// dropEdges removes the edges that are marked, of as many as have a mark.
func (d *Diagram) dropEdges(dropped []bool) {
	kept := d.Edges[:0]
	for i, e := range d.Edges {
		if i >= len(dropped) || !dropped[i] {
			kept = append(kept, e)
		}
	}
	d.Edges = kept
}

// markCycles marks the loops whose courses can never be taken.
func (d *Diagram) markCycles(report *planner.CheckReport) {
	blocked := func(node int) bool {
		return d.Nodes[node].Joint() || report.Layer[d.Nodes[node].Course] == planner.NoLayer
	}
	between := func(e Edge) bool { return blocked(e.From) && blocked(e.To) }
	loop := d.graph(between).Components()
	for i, e := range d.Edges {
		if between(e) && loop[e.From] == loop[e.To] {
			d.Edges[i].InCycle, d.Nodes[e.To].InCycle = true, true
		}
	}
}

// markCritical marks the chain that takes the most terms, where each choice goes its quickest way.
// It follows the edges that lead to a later place. The catalog's layers tell whether the ways that are out of view are any quicker.
func (b *builder) markCritical(place, layer []int) {
	binds := func(e Edge) bool {
		from, to := &b.Nodes[e.From], &b.Nodes[e.To]
		return !e.Optional || !from.Joint() && !to.Joint() && layer[from.Course] != planner.NoLayer && layer[from.Course] < layer[to.Course]
	}
	into := make([][]int, len(b.Nodes))
	order := make([]int, len(b.Nodes))
	for i, e := range b.Edges {
		if binds(e) && place[e.From] < place[e.To] {
			into[e.To] = append(into[e.To], i)
		}
	}
	for v := range order {
		order[v] = v
	}
	slices.SortStableFunc(order, func(v, w int) int { return place[v] - place[w] })
	start, decider := make([]int, len(b.Nodes)), slices.Repeat([]int{-1}, len(b.Nodes))
	allows := func(edge int) int {
		e := b.Edges[edge]
		if e.Corequisite || b.Nodes[e.From].Joint() {
			return start[e.From]
		}
		return start[e.From] + 1
	}
	last := -1
	for _, v := range order {
		if len(into[v]) == 0 {
			continue
		}
		slices.SortStableFunc(into[v], func(e, f int) int { return allows(e) - allows(f) })
		decider[v] = into[v][min(cmp.Or(b.needs[v], len(into[v])), len(into[v]))-1]
		if start[v] = allows(decider[v]); !b.Nodes[v].Joint() && (last < 0 || cmp.Or(start[v]-start[last], last-v) > 0) {
			last = v
		}
	}
	for v := last; v >= 0 && decider[v] >= 0; v = b.Edges[decider[v]].From {
		e := &b.Edges[decider[v]]
		e.Critical, b.Nodes[e.From].Critical, b.Nodes[e.To].Critical = true, true, true
	}
}
