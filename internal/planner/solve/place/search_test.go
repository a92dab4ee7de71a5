package place

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
)

// randomProblem is tight enough that about half of them have no plan. Odd seeds have edges alone, which can be searched backward.
func randomProblem(seed uint64) *Problem {
	random := rand.New(rand.NewPCG(seed, 1))
	count, termCount := 6+random.IntN(5), 3+random.IntN(3)
	p := &Problem{Items: make([]Item, count), Presence: make([]Presence, count)}
	leaf := func(amount int64, timing plan.Timing, items ...int) *Need {
		pool := &Pool{Index: p.Pools, Timing: timing}
		for _, item := range items {
			pool.Items, pool.Weights = append(pool.Items, int32(item)), append(pool.Weights, 1)
		}
		p.Pools++
		return &Need{Amount: amount, Pool: pool}
	}
	total, largest := int64(0), 2+random.Int64N(9)
	for i := range p.Items {
		item := Item{Load: random.Int64N(largest + 1), Open: Span(0, termCount-1), Next: NoItem, Rank: random.Int32N(4)}
		if random.IntN(4) == 0 {
			item.Open.Remove(random.IntN(termCount))
		}
		switch kind := random.IntN(10); {
		case kind < 3 && i > 0:
			item.Need = leaf(1, plan.Before, random.IntN(i))
		case kind == 3:
			item.Need = leaf(1, plan.ByThen+plan.Timing(random.IntN(2)), random.IntN(count))
		case kind == 4 && i > 2 && seed%2 == 0:
			item.Need = leaf(1+random.Int64N(2), plan.Timing(random.IntN(3)), 0, 1+random.IntN(i-1), count-1)
		case kind == 5 && seed%2 == 0:
			item.NoLaterThan = []int32{random.Int32N(int32(count))}
		}
		p.Items[i], p.Presence[i], total = item, Chosen, total+item.Load
	}
	limit := Limit{MaxLoad: max(total/int64(termCount)+random.Int64N(3), largest), MaxItems: count}
	switch random.IntN(6) {
	case 0:
		limit.MinLoad = limit.MaxLoad / 2
	case 1:
		limit.MinItems, limit.MaxItems = 1, 3
	}
	for range termCount {
		p.Limits = append(p.Limits, limit)
	}
	p.Limits[random.IntN(termCount)].MaxLoad += random.Int64N(3)
	return p
}

// validTerm judges one term, with the earlier items and its own as bit masks.
func validTerm(p *Problem, term int, earlier, now uint) bool {
	load, count := int64(0), 0
	for i, item := range p.Items {
		if now>>i&1 == 0 {
			continue
		}
		load, count = load+item.Load, count+1
		if !item.Open.Has(term) || len(item.NoLaterThan) > 0 && earlier>>item.NoLaterThan[0]&1 == 1 {
			return false
		}
		if need := item.Need; need != nil {
			inTime, missing := [...]uint{earlier, earlier | now, now}[need.Pool.Timing], need.Amount
			for _, member := range need.Pool.Items {
				missing -= int64(inTime >> member & 1)
			}
			if missing > 0 {
				return false
			}
		}
	}
	limit := p.Limits[term]
	return limit.MinLoad <= load && load <= limit.MaxLoad && limit.MinItems <= count && count <= limit.MaxItems
}

func hasPlan(p *Problem) bool {
	all := uint(1)<<len(p.Items) - 1
	reached := map[uint]bool{0: true}
	for term := range p.Limits {
		next := map[uint]bool{}
		for earlier := range reached {
			for left, now := all&^earlier, all&^earlier; ; now = (now - 1) & left {
				if validTerm(p, term, earlier, now) {
					next[earlier|now] = true
				}
				if now == 0 {
					break
				}
			}
		}
		reached = next
	}
	return reached[all]
}

func isPlan(p *Problem, terms []int) bool {
	var earlier uint
	for term := range p.Limits {
		var now uint
		for i := range terms {
			if terms[i] == term {
				now |= 1 << i
			}
		}
		if !validTerm(p, term, earlier, now) {
			return false
		}
		earlier |= now
	}
	return earlier == 1<<len(p.Items)-1
}

func TestSearchAgreesWithBruteForce(t *testing.T) {
	found := 0
	for seed := range uint64(1000) {
		p, meter := randomProblem(seed), NewMeter(t.Context(), math.MaxInt64)
		want := map[bool]Outcome{true: Found, false: Impossible}[hasPlan(p)]
		terms, outcome := NewSearch(p, 1<<24, true).Run(math.MaxInt64, meter)
		require.Equal(t, want, outcome, "seed %d", seed)
		if want == Found {
			found++
			require.True(t, isPlan(p, terms), "seed %d", seed)
			require.True(t, isPlan(p, p.Polish(terms, nil, meter)), "seed %d, polished", seed)
		}
		requireEveryAidIsSound(t, p, want, seed)
	}
	assert.InDelta(t, 500, found, 300, "the problems should be a mix")
}

// requireEveryAidIsSound turns on all that a small search would finish without.
func requireEveryAidIsSound(t *testing.T, p *Problem, want Outcome, seed uint64) {
	t.Helper()
	meter := NewMeter(t.Context(), math.MaxInt64)
	in := newInstance(p, meter)
	possible := in != nil
	if possible {
		in.setGauges()
		in.forward.buildClosures()
		in.backward.buildClosures()
		possible = in.narrow(20, meter) && in.addPriceGauge(1e6, meter) && in.narrow(20, meter)
	}
	if !possible {
		require.Equal(t, Impossible, want, "seed %d", seed)
		return
	}
	for _, s := range []*side{&in.forward, &in.backward} {
		if s.reversed && !in.reversible {
			continue
		}
		s.findBetters(meter)
		terms, outcome := s.beam(1<<12, tastes[seed%4], meter)
		require.Equal(t, want, outcome, "seed %d, reversed %v", seed, s.reversed)
		require.True(t, want != Found || isPlan(p, in.itemTerms(terms)), "seed %d, reversed %v", seed, s.reversed)
	}
}

func TestSpan(t *testing.T) {
	for _, bounds := range [][2]int{{0, 0}, {3, 70}, {63, 64}, {64, 127}, {130, 399}} {
		span := Span(bounds[0], bounds[1])
		assert.Equal(t, bounds[0], span.Next(0))
		assert.Equal(t, bounds[1], span.Last())
	}
	assert.Equal(t, Terms{}, Span(5, 4))
	assert.Equal(t, Terms{}, Span(0, -1))
}
