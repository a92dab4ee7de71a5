package orders

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"termwise/internal/sched"
)

// guess is an estimate and its interval, as base-10 logarithms.
type guess struct{ count, low, high float64 }

const (
	fewestDraws = 2
	// trustedDraws is the effective sample size below which a sample's own spread says too little.
	trustedDraws = 50
	// sigmas covers 99% of a normal law, to leave 95% of the skewed one that the draws follow.
	sigmas = 2.58
)

// estimator samples orders with known chances; the mean of one over the chance is the count
// (Knuth 1975; Jensen and Beichl 2020).
type estimator struct {
	*walk
	layer []int
	below []int // each step's descendants in the forest of [estimator.bounds]
}

// newEstimator favours a step by how many lie beyond it, which on a forest makes every draw exact.
// Those that a choice could let in another way count for a quarter.
func newEstimator(r *Rules) estimator {
	graph, plain := sched.NewGraph(r.steps), sched.NewGraph(r.steps)
	links := 0
	for v := range r.nodes {
		links += len(r.nodes[v].inputs)
	}
	graph.Grow(links)
	for _, choice := range r.nodes[r.steps:] {
		graph.Need(graph.AddJoint(), int(choice.need))
	}
	for v := range r.nodes {
		for _, in := range r.nodes[v].inputs {
			graph.Add(sched.Edge{From: in.node, To: v, Weight: int(in.weight)})
			if max(in.node, v) < r.steps {
				plain.AddEdge(in.node, v)
			}
		}
	}
	weight, beyond := make([]int64, r.steps), graph.DescendantCounts()
	for step, surely := range plain.DescendantCounts() {
		weight[step] = int64(4*(1+surely) + beyond[step] - surely)
	}
	return estimator{newWalk(r, weight), graph.Layers().Of, make([]int, r.steps)}
}

// estimate samples one independent part for about this much work.
func (e estimator) estimate(part []int, work int, random *rand.Rand) guess {
	start := e.work
	_, first := e.wander(part, random)
	affordable := work / (e.work - start)
	if affordable < trustedDraws {
		affordable = fewestDraws // more would not narrow the interval
	}
	draws := []float64{first}
	for len(draws) < affordable {
		_, rarity := e.wander(part, random)
		draws = append(draws, rarity)
	}
	n, top := float64(len(draws)), slices.Max(draws)
	var sum, squares float64
	for _, rarity := range draws {
		share := math.Pow(10, rarity-top)
		sum, squares = sum+share, squares+share*share
	}
	low, high := e.bounds(part)
	mean := top + math.Log10(sum/n)
	g := guess{min(max(mean, low), high), max(low, mean-math.Log10(20)), high} // by Markov's inequality
	if sum*sum/squares >= trustedDraws {
		spread := sigmas * math.Sqrt(max(n*squares/(sum*sum)-1, 0)/(n-1))
		g.low, g.high = max(low, mean+math.Log10(1-spread)), min(high, mean+math.Log10(1+spread))
	}
	return guess{g.count, min(g.low, g.count), max(g.high, g.count)}
}

// bounds are certain. Going layer by layer is always allowed; and keeping just one edge into each step
// leaves a forest, which allows more, and whose orders the hook-length formula counts.
func (e estimator) bounds(part []int) (low, high float64) {
	deepestFirst := slices.SortedFunc(slices.Values(part), func(a, b int) int { return e.layer[b] - e.layer[a] })
	below, inLayer := e.below, 0
	for i, step := range deepestFirst {
		if inLayer++; i > 0 && e.layer[step] != e.layer[deepestFirst[i-1]] {
			inLayer = 1
		}
		low += math.Log10(float64(inLayer))
		high += math.Log10(float64(i+1) / float64(below[step]+1))
		parent := -1
		for _, in := range e.nodes[step].inputs {
			if in.node < e.steps && (parent < 0 || e.layer[in.node] > e.layer[parent]) {
				parent = in.node
			}
		}
		if parent >= 0 {
			below[parent] += below[step] + 1
		}
	}
	return low, high
}

// logOf is the base-10 logarithm of a number too large for a float64.
func logOf(n *big.Int) float64 {
	var mantissa big.Float
	exponent := new(big.Float).SetInt(n).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return math.Log10(fraction) + float64(exponent)*math.Log10(2)
}

// fromLog is ten to this power, rounded to three digits in the given way.
func fromLog(power float64, round func(float64) float64) *big.Int {
	zeros := max(math.Floor(power)-2, 0)
	n := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(zeros)), nil)
	return n.Mul(n, big.NewInt(int64(round(math.Pow(10, power-zeros)))))
}
