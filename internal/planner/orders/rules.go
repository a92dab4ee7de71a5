// Package orders counts, lists and samples the orders in which steps can be taken one at a time.
//
// A step waits for other steps and for choices among them. Taking a step never shuts another out,
// so every start can be finished. The package knows no courses.
package orders

import "slices"

// Rules say what each step waits for. The steps are the first nodes, and choices follow them.
type Rules struct {
	steps int
	nodes []node
}

type node struct {
	need            int64 // the weight of inputs that must be met
	inputs, outputs []link
}

type link struct {
	node   int
	weight int64
}

// An Input adds its weight to a choice once its node is met.
type Input struct {
	Node   int
	Weight int64
}

// NewRules starts with steps that wait for nothing.
func NewRules(steps int) *Rules { return &Rules{steps, make([]node, steps)} }

// Require makes a step wait for all the nodes.
func (r *Rules) Require(step int, nodes []int) {
	for _, from := range slices.Compact(slices.Sorted(slices.Values(nodes))) {
		r.nodes[step].need++
		r.connect(Input{from, 1}, step)
	}
}

// AddChoice adds a node that is met once its inputs weigh as much as need, which is above zero.
func (r *Rules) AddChoice(need int64, inputs []Input) int {
	choice := len(r.nodes)
	r.nodes = append(r.nodes, node{need: need, inputs: make([]link, 0, len(inputs))})
	for _, input := range inputs {
		r.connect(input, choice)
	}
	return choice
}

func (r *Rules) connect(from Input, to int) {
	r.nodes[to].inputs = append(r.nodes[to].inputs, link{from.Node, from.Weight})
	r.nodes[from.Node].outputs = append(r.nodes[from.Node].outputs, link{to, from.Weight})
}

// Stuck reports, for each step, whether no order ever reaches it. The other methods need rules with no such step.
func (r *Rules) Stuck() []bool {
	stuck := slices.Repeat([]bool{true}, r.steps)
	w := newWalk(r, nil)
	w.open(r.everyStep())
	for step := range w.rest() {
		stuck[step] = false
	}
	return stuck
}

func (r *Rules) everyStep() []int {
	steps := make([]int, r.steps)
	for i := range steps {
		steps[i] = i
	}
	return steps
}

// progress is the state of the rules after some steps.
type progress struct {
	*Rules
	missing []int64 // by node
	taken   []bool  // by step
	// changed, where set, is told of each step that starts or stops waiting.
	changed func(step int)
	// work counts the links followed, which is a clock that runs alike on every machine.
	work int
}

func newProgress(r *Rules) progress {
	p := progress{Rules: r, missing: make([]int64, len(r.nodes)), taken: make([]bool, r.steps)}
	for v := range r.nodes {
		p.missing[v] = r.nodes[v].need
	}
	return p
}

func (p *progress) take(step int) {
	p.taken[step] = true
	p.pass(step, -1)
}

func (p *progress) undo(step int) {
	p.taken[step] = false
	p.pass(step, +1)
}

func (p *progress) pass(from int, sign int64) {
	p.work += 1 + len(p.nodes[from].outputs)
	for _, out := range p.nodes[from].outputs {
		waited := p.waits(out.node)
		p.missing[out.node] += sign * out.weight
		switch {
		case waited == p.waits(out.node):
		case out.node >= p.steps:
			p.pass(out.node, sign)
		case p.changed != nil:
			p.changed(out.node)
		}
	}
}

func (p *progress) waits(node int) bool { return p.missing[node] > 0 }
