package planner

import (
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// NoLayer is the layer of a course that can never be taken.
const NoLayer = sched.Blocked

// Newcomer is the case of a student who has taken nothing and asks for nothing.
func Newcomer(cat *catalog.Catalog) *plan.Case {
	request := plan.Request{Goal: "0 credits", Seasons: []string{catalog.Fall.String()}}
	kase, err := plan.NewCase(cat, request, time.Time{})
	if err != nil {
		panic(err) // the request names nothing that a catalog could lack
	}
	return kase
}

// layerGraph is a catalog's requisites as a graph. A course's node has its id and stands for its first term.
type layerGraph struct {
	*sched.Graph
	kase   *plan.Case
	later  map[catalog.ID][]int // nodes for the terms after a course's first
	joints map[poolNeed]int
	barred map[catalog.ID]catalog.ID // by a course that they need
}

// poolNeed tells leaves apart, so that equal ones share a joint.
type poolNeed struct {
	pool   *plan.Pool
	kind   rule.Kind
	timing plan.Timing
	amount int64
}

func poolNeedOf(leaf *plan.Need) poolNeed {
	return poolNeed{leaf.Pool, leaf.Rule.Kind, leaf.Timing, leaf.Amount}
}

// layerCourses gives each course the earliest term it could start in, with no load limit and whatever the season.
func layerCourses(kase *plan.Case) (*layerGraph, sched.Layering) {
	courses := len(kase.Catalog.Courses)
	g := &layerGraph{sched.NewGraph(courses), kase, map[catalog.ID][]int{}, map[poolNeed]int{}, barredByOwnRequisites(kase)}
	for id := range catalog.ID(courses) {
		option := kase.Option(id)
		if _, barred := g.barred[id]; barred || option.Bar != plan.BarNone {
			g.Exclude(int(id))
		}
		g.require(int(id), option.Need)
	}
	return g, g.Layers()
}

// require makes a node that waits for all its edges wait for the need too.
func (g *layerGraph) require(node int, need *plan.Need) {
	switch {
	case need == nil:
	case need.Pool == nil && need.Amount == int64(len(need.Parts)):
		for _, part := range need.Parts {
			g.require(node, part)
		}
	default:
		g.link(node, need)
	}
}

// link adds one edge to the node, which is met when the need is.
func (g *layerGraph) link(node int, need *plan.Need) {
	switch {
	case need.Named():
		g.linkTaking(node, need.Pool.Courses, need.Timing, 0, 1)
	case need.Pool != nil:
		g.AddEdge(g.poolJoint(need), node)
	default:
		joint := g.AddJoint()
		g.Need(joint, int(need.Amount))
		for _, part := range need.Parts {
			g.link(joint, part)
		}
		g.AddEdge(joint, node)
	}
}

// linkTaking adds an edge that is met by the nth taking, from 0, of a course under any of its codes.
func (g *layerGraph) linkTaking(node int, twins []catalog.ID, timing plan.Timing, nth int, weight int64) {
	if len(twins) > 1 {
		joint := g.AddJoint()
		g.Need(joint, 1)
		g.Add(sched.Edge{From: joint, To: node, Weight: int(weight)})
		node, weight = joint, 1
	}
	for _, id := range twins {
		length := g.kase.Option(id).Length
		term := nth * length
		if timing == plan.Before {
			term += length - 1
		}
		g.Add(sched.Edge{From: g.termNode(id, term), To: node, Weight: int(weight), SameLayer: timing != plan.Before})
	}
}

// termNode is the node that lies this many terms after the course starts.
func (g *layerGraph) termNode(id catalog.ID, term int) int {
	if term == 0 {
		return int(id)
	}
	term = min(term, catalog.MaxTerms)
	for len(g.later[id]) < term {
		previous, node := g.termNode(id, len(g.later[id])), g.AddNode()
		g.AddEdge(previous, node)
		g.later[id] = append(g.later[id], node)
	}
	return g.later[id][term-1]
}

func (g *layerGraph) poolJoint(leaf *plan.Need) int {
	joint, shared := g.joints[poolNeedOf(leaf)]
	if shared {
		return joint
	}
	joint = g.AddJoint()
	g.joints[poolNeedOf(leaf)] = joint
	g.Need(joint, int(leaf.Amount))
	for _, source := range g.sourcesOf(leaf) {
		for nth := range source.takings {
			g.linkTaking(joint, source.twins, leaf.Timing, nth, source.weight)
		}
	}
	return joint
}

// poolSource is a course that can add to a pool.
type poolSource struct {
	twins   []catalog.ID
	weight  int64
	takings int
}

// sourcesOf lists the courses that decide when a pool is met. Where those that need nothing are enough,
// no other can be sooner, so the usual credit threshold costs a few edges and not one for every course.
// A pool that holds too little has none: it is out of reach, and part of no loop.
func (g *layerGraph) sourcesOf(leaf *plan.Need) []poolSource {
	var all, free []poolSource
	var allWeight, freeWeight int64
	for id := range membersOf(g.kase.Catalog, leaf.Pool) {
		option, twins := g.kase.Option(id), g.kase.Catalog.Twins(id)
		weight := leaf.Weight(option.Credits, false)
		if weight == 0 || twins[0] != id {
			continue
		}
		if option.Need == nil && option.Length == 1 && option.Bar == plan.BarNone {
			free = append(free, poolSource{twins[:1], weight, 1})
			if freeWeight += weight; freeWeight >= leaf.Amount {
				return free
			}
		}
		takings := min(option.Takings, int(leaf.Amount/weight)+1, catalog.MaxTerms)
		all = append(all, poolSource{twins, weight, takings})
		allWeight += weight * int64(takings)
	}
	if allWeight < leaf.Amount {
		return nil
	}
	return all
}

// courses leaves out the nodes that are not courses.
func (g *layerGraph) courses(nodes []int) []catalog.ID {
	ids := make([]catalog.ID, 0, len(nodes))
	for _, node := range nodes {
		if node < len(g.kase.Catalog.Courses) {
			ids = append(ids, catalog.ID(node))
		}
	}
	return slices.Clip(ids)
}
