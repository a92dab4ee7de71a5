package orders

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
)

// The usual budgets, in links followed. Together they take well under a second.
const (
	exactWork    = 12_000_000
	estimateWork = 3_000_000
)

// Tally is the number of orders. It is not safe for concurrent use.
type Tally struct {
	// Count is exact, or an estimate to three digits.
	Count *big.Int
	Exact bool
	// Low and High hold the true count with a confidence of 95% or more. Where it is exact, they equal it.
	Low, High *big.Int

	counter           *counter
	estimator         estimator
	counted, toSample [][]int // the independent parts
}

// Tally counts the orders: exactly where a fixed amount of work is enough, so that every machine agrees.
func (r *Rules) Tally() *Tally { return r.tally(exactWork, estimateWork) }

func (r *Rules) tally(exactWork, estimateWork int) *Tally {
	t := &Tally{counter: newCounter(r)}
	parts := t.counter.split(r.everyStep())
	t.counter.limit = t.counter.work + exactWork
	slices.SortStableFunc(parts, func(a, b []int) int { return len(a) - len(b) })
	counts, sampledSteps := make([]*big.Int, len(parts)), 0
	for i, part := range parts {
		if counts[i] = t.counter.count(part); counts[i] != nil {
			t.counted = append(t.counted, part)
		} else {
			counts[i], sampledSteps = one, sampledSteps+len(part)
			t.toSample = append(t.toSample, part)
		}
	}
	known, _ := t.counter.shuffles(parts, counts)
	power := logOf(known)
	whole := guess{power, power, power}
	if len(t.toSample) > 0 {
		t.estimator = newEstimator(r)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, part := range t.toSample {
		g := t.estimator.estimate(part, estimateWork*len(part)/sampledSteps, random)
		whole = guess{whole.count + g.count, whole.low + g.low, whole.high + g.high}
	}
	if t.Exact = whole.high == power; t.Exact { // a part that is too long to count may still be a mere chain
		t.Count = new(big.Int).Set(known)
		t.Low, t.High = t.Count, t.Count
	} else {
		t.Count, t.Low, t.High = fromLog(whole.count, math.Round), fromLog(whole.low, math.Floor), fromLog(whole.high, math.Ceil)
	}
	return t
}

// Random draws an order. Where the count is exact, each is as likely as any other.
func (t *Tally) Random(random *rand.Rand) []int {
	t.counter.limit = math.MaxInt // only parts that were counted are drawn from
	var orders [][]int
	for _, part := range t.counted {
		orders = append(orders, t.counter.draw(part, random))
	}
	for _, part := range t.toSample {
		order, _ := t.estimator.wander(part, random)
		orders = append(orders, order)
	}
	order := riffle(orders, random)
	twins := make([][]int, len(order))
	for _, step := range random.Perm(len(order)) {
		twin := t.counter.twin[step]
		twins[twin] = append(twins[twin], step)
	}
	for place, step := range order {
		left := &twins[t.counter.twin[step]]
		order[place], *left = (*left)[0], (*left)[1:]
	}
	return order
}
