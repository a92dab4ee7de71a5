package planner

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/orders"
	"termwise/internal/planner/plan"
)

// stepRules writes needs as nodes to wait for. It leaves out the branches that these courses cannot meet, so
// that a choice with one way left becomes a plain edge, which is far quicker to count.
type stepRules struct {
	*stepper
	*orders.Rules
	never int // a node that nothing meets
	pools map[poolNeed][]int
}

func (s *stepper) rules() *orders.Rules {
	r := stepRules{stepper: s, Rules: orders.NewRules(len(s.steps)), pools: map[poolNeed][]int{}}
	r.never = r.AddChoice(1, nil)
	waits := make([][]int, len(s.steps))
	for step, ids := range s.steps {
		for _, id := range ids {
			waits[step] = append(waits[step], r.nodesOf(s.kase.Option(id).Need, step)...)
			for _, later := range s.barring(id) {
				waits[later] = append(waits[later], step)
			}
		}
	}
	for step, nodes := range waits {
		r.Require(step, nodes)
	}
	return r.Rules
}

// nodesOf lists the nodes that together meet a need of this step.
func (r stepRules) nodesOf(need *plan.Need, step int) []int {
	if need == nil {
		return nil
	}
	if need.Pool != nil {
		return r.nodesOfLeaf(need, step)
	}
	missing := need.Amount
	var branches [][]int
	for _, part := range need.Parts {
		if nodes := r.nodesOf(part, step); len(nodes) == 0 {
			missing--
		} else if !slices.Contains(nodes, r.never) {
			branches = append(branches, nodes)
		}
	}
	if missing == int64(len(branches)) {
		return slices.Concat(branches...)
	}
	inputs := make([]orders.Input, len(branches))
	for i, nodes := range branches {
		inputs[i] = orders.Input{Node: nodes[0], Weight: 1}
		if len(nodes) > 1 && missing > 0 {
			all := make([]orders.Input, len(nodes))
			for j, node := range nodes {
				all[j] = orders.Input{Node: node, Weight: 1}
			}
			inputs[i].Node = r.AddChoice(int64(len(all)), all)
		}
	}
	return r.choice(missing, inputs)
}

func (r stepRules) nodesOfLeaf(leaf *plan.Need, step int) []int {
	weight := func(id catalog.ID) int64 {
		option := r.kase.Option(id)
		return leaf.Weight(option.Credits, option.Retake) * r.takings[id]
	}
	key := poolNeedOf(leaf)
	key.amount -= leaf.Earned
	for _, id := range r.steps[step] {
		if leaf.Timing != plan.Before && leaf.Pool.Has(id) {
			key.amount -= weight(id)
		}
	}
	nodes, shared := r.pools[key]
	if shared {
		return nodes
	}
	inputs := make([]orders.Input, 0, len(leaf.Pool.Courses))
	if leaf.Pool.Everything {
		inputs = slices.Grow(inputs, len(r.stepOf))
	}
	for id := range membersOf(r.kase.Catalog, leaf.Pool) {
		if other, ok := r.stepOf[id]; ok && weight(id) > 0 {
			inputs = append(inputs, orders.Input{Node: other, Weight: weight(id)})
		}
	}
	if nodes = r.choice(key.amount, inputs); !leaf.Named() {
		r.pools[key] = nodes
	}
	return nodes
}

// choice lists the nodes to wait for until the inputs weigh enough.
func (r stepRules) choice(need int64, inputs []orders.Input) []int {
	spare := -need
	for _, input := range inputs {
		spare += input.Weight
	}
	switch {
	case need <= 0:
		return nil
	case spare < 0:
		return []int{r.never}
	case slices.ContainsFunc(inputs, func(input orders.Input) bool { return input.Weight <= spare }):
		return []int{r.AddChoice(need, inputs)}
	}
	nodes := make([]int, len(inputs))
	for i, input := range inputs {
		nodes[i] = input.Node
	}
	return nodes
}
