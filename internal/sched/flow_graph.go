package sched

import (
	"math"
	"slices"
	"sync"
)

type taskNode struct {
	body body
	name string
	id   int32
}

// pageSize is how many nodes are allocated together. Pages never move, so a Task can point into one.
const pageSize = 64

// A taskGraph is a flow without its types.
type taskGraph struct {
	pages        []*[pageSize]taskNode
	size         int32
	dependencies adjacency
	orders       []arc // the only edges that can lead to an earlier task
	hasValues    bool

	sealing    sync.Once
	sealed     bool
	cycle      error
	dependents adjacency // each list ascending
	everything selection
}

// A selection is the part of a graph that one run executes.
type selection struct {
	waits []int32 // by task: its number of dependencies, or notNeeded
	roots []int32
	size  int32
}

// notNeeded is a count that no task's dependencies can bring to zero.
const notNeeded = math.MaxInt32

func (g *taskGraph) node(id int32) *taskNode {
	return &g.pages[uint32(id)/pageSize][uint32(id)%pageSize]
}

func (g *taskGraph) add(name string, b body, deps []AnyTask) *taskNode {
	g.mustBeOpen()
	d := &g.dependencies
	if g.size == 0 {
		d.start = []int32{0}
	}
	makeRoom(&d.to, len(deps))
	for _, dep := range deps {
		d.to = append(d.to, g.idOf(dep))
	}
	makeRoom(&d.start, 1)
	d.start = append(d.start, int32(len(d.to)))

	if g.size%pageSize == 0 {
		g.pages = append(g.pages, new([pageSize]taskNode))
	}
	node := g.node(g.size)
	node.body, node.name, node.id = b, name, g.size
	g.size++
	return node
}

// makeRoom grows a list by doubling, where append would copy it four times as much.
func makeRoom(list *[]int32, more int) {
	if len(*list)+more > cap(*list) {
		*list = append(make([]int32, 0, 2*len(*list)+more+pageSize), *list...)
	}
}

func (g *taskGraph) mustBeOpen() {
	if g.sealed {
		panic("sched: a flow cannot change after its first use")
	}
}

func (g *taskGraph) idOf(task AnyTask) int32 {
	node := task.taskNode()
	if node == nil || node.id >= g.size || g.node(node.id) != node {
		panic("sched: the task is not of this flow")
	}
	return node.id
}

func (g *taskGraph) seal() error {
	g.sealing.Do(func() {
		g.sealed = true
		if g.size == 0 {
			return
		}
		if len(g.orders) > 0 {
			g.cycle = g.applyOrders()
		}
		g.dependents = g.dependencies.reversed()
		waits := make([]int32, g.size)
		for id := range waits {
			waits[id] = g.dependencies.start[id+1] - g.dependencies.start[id]
		}
		g.everything = newSelection(waits)
	})
	return g.cycle
}

// applyOrders merges the orders into the dependencies, and looks for a cycle.
func (g *taskGraph) applyOrders() error {
	graph := NewGraph(int(g.size))
	for id := range g.size {
		for _, dep := range g.dependencies.of(id) {
			graph.AddEdge(int(dep), int(id))
		}
	}
	for _, order := range g.orders {
		graph.AddEdge(int(order.from), int(order.to))
	}
	g.dependencies = graph.linked().predecessors()
	cycles := graph.Layers().Cycles
	if len(cycles) == 0 {
		return nil
	}
	err := new(CycleError)
	for _, id := range cycles[0].Loop {
		err.Loop = append(err.Loop, g.node(int32(id)).name)
	}
	return err
}

func (g *taskGraph) selectFor(targets []AnyTask) selection {
	if len(targets) == 0 {
		return g.everything
	}
	ids := make([]int32, len(targets))
	for i, target := range targets {
		ids[i] = g.idOf(target)
	}
	needed := g.dependencies.reached(ids)
	for _, id := range ids {
		needed[id] = true
	}
	waits := slices.Clone(g.everything.waits)
	for id := range waits {
		if !needed[id] {
			waits[id] = notNeeded
		}
	}
	return newSelection(waits)
}

func newSelection(waits []int32) selection {
	s := selection{waits: waits}
	for id, count := range waits {
		if count == 0 {
			s.roots = append(s.roots, int32(id))
		}
		if count != notNeeded {
			s.size++
		}
	}
	return s
}
