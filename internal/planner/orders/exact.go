package orders

import (
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"
)

var one = big.NewInt(1)

// counter counts orders exactly. It takes a step off one end of a connected part, splits what remains into
// independent parts, and remembers each part's count. A part's rules are the same however it was
// reached, for all that it still waits for is inside it.
type counter struct {
	progress
	limit     int // of work
	twin      []int
	counts    map[string]*big.Int
	binomials map[[2]int]*big.Int

	// Scratch space, by node.
	leader, slot, seen []int
	visit              int
	key                []byte
}

func newCounter(r *Rules) *counter {
	n := len(r.nodes)
	return &counter{
		progress: newProgress(r), twin: r.twins(), counts: map[string]*big.Int{}, binomials: map[[2]int]*big.Int{},
		leader: make([]int, n), slot: make([]int, n), seen: make([]int, n),
	}
}

// twins gives each step the lowest one with the same links, which can stand in for it in any order.
func (r *Rules) twins() []int {
	twin, lowest := make([]int, r.steps), map[string]int{}
	var key []byte
	var links []link
	for step := range twin {
		key = binary.AppendUvarint(key[:0], uint64(len(r.nodes[step].inputs)))
		links = append(append(links[:0], r.nodes[step].inputs...), r.nodes[step].outputs...)
		slices.SortFunc(links[len(r.nodes[step].inputs):], func(a, b link) int { return a.node - b.node })
		for _, l := range links {
			key = binary.AppendVarint(binary.AppendUvarint(key, uint64(l.node)), l.weight)
		}
		if _, known := lowest[string(key)]; !known {
			lowest[string(key)] = step
		}
		twin[step] = lowest[string(key)]
	}
	return twin
}

// split divides the steps not yet taken into parts that wait for nothing in each other.
func (c *counter) split(steps []int) [][]int {
	c.visit++
	for _, step := range steps {
		c.leader[step], c.slot[step] = step, 0
	}
	for _, step := range steps {
		if !c.taken[step] && c.waits(step) {
			c.joinInputs(step, step)
		}
	}
	// Slots first count each leader's steps, and then hold its part's number, below zero.
	for _, step := range steps {
		if !c.taken[step] {
			c.slot[c.find(step)]++
		}
	}
	parts, room := make([][]int, 0, 4), make([]int, len(steps))
	for _, step := range steps {
		if c.taken[step] {
			continue
		}
		slot := &c.slot[c.find(step)]
		if size := *slot; size > 0 {
			*slot = ^len(parts)
			parts, room = append(parts, room[:0:size]), room[size:]
		}
		parts[^*slot] = append(parts[^*slot], step)
	}
	return parts
}

func (c *counter) joinInputs(step, node int) {
	c.work += len(c.nodes[node].inputs)
	for _, in := range c.nodes[node].inputs {
		switch from := in.node; {
		case from < c.steps && c.taken[from], from >= c.steps && !c.waits(from):
		case from < c.steps || c.seen[from] == c.visit:
			c.leader[c.find(step)] = c.find(from)
		default:
			c.seen[from], c.leader[from] = c.visit, step
			c.joinInputs(step, from)
		}
	}
}

func (c *counter) find(node int) int {
	for c.leader[node] != node {
		c.leader[node] = c.leader[c.leader[node]]
		node = c.leader[node]
	}
	return node
}

// A move takes one of some twins off an end of a part.
type move struct {
	step  int
	twins int64
}

// moves lists the steps that can come first in a part or, where only one can come last, that one.
func (c *counter) moves(part []int) (moves []move, last bool) {
	var firsts, lasts []int
	hasChoice := false
	for _, step := range part {
		if !c.waits(step) {
			firsts = append(firsts, step)
		}
		n := &c.nodes[step]
		hasChoice = hasChoice || slices.ContainsFunc(n.inputs, func(in link) bool { return in.node >= c.steps && c.waits(in.node) })
		if !slices.ContainsFunc(n.outputs, func(out link) bool { return out.node < c.steps && !c.taken[out.node] }) {
			lasts = append(lasts, step)
		}
	}
	moves = c.byTwins(firsts)
	// A step that a choice names could come last, but what remains would then have other rules.
	if !hasChoice {
		if fromEnd := c.byTwins(lasts); len(fromEnd) == 1 {
			return fromEnd, true
		}
	}
	return moves, false
}

func (c *counter) byTwins(steps []int) []move {
	c.visit++
	moves := make([]move, 0, len(steps))
	for _, step := range steps {
		twin := c.twin[step]
		if c.seen[twin] != c.visit {
			c.seen[twin], c.slot[twin] = c.visit, len(moves)
			moves = append(moves, move{step: step})
		}
		moves[c.slot[twin]].twins++
	}
	return moves
}

// count returns the number of orders of a connected part, or nil once the work passes its limit.
func (c *counter) count(part []int) *big.Int {
	if len(part) <= 2 {
		return one
	}
	c.key = c.key[:0]
	for _, step := range part {
		c.key = binary.AppendUvarint(c.key, uint64(step))
	}
	if known := c.counts[string(c.key)]; known != nil || c.work > c.limit {
		return known
	}
	key, total := string(c.key), new(big.Int)
	moves, _ := c.moves(part)
	c.work += len(moves) * len(part) // each move splits the part: paying first ends a hopeless count at once
	for _, m := range moves {
		ways := c.countAfter(m, part)
		if ways == nil {
			return nil
		}
		total.Add(total, ways)
	}
	c.counts[key] = total
	return total
}

func (c *counter) countAfter(m move, part []int) *big.Int {
	c.take(m.step)
	defer c.undo(m.step)
	parts := c.split(part)
	counts := make([]*big.Int, len(parts))
	for i, rest := range parts {
		if counts[i] = c.count(rest); counts[i] == nil {
			return nil
		}
	}
	ways, _ := c.shuffles(parts, counts)
	if m.twins > 1 {
		return new(big.Int).Mul(ways, big.NewInt(m.twins))
	}
	return ways
}

// shuffles counts the orders of independent parts together, given those of each.
// It works by halves, so that large numbers are multiplied few times.
func (c *counter) shuffles(parts [][]int, counts []*big.Int) (ways *big.Int, steps int) {
	switch len(parts) {
	case 0:
		return one, 0
	case 1:
		return counts[0], len(parts[0])
	}
	half := len(parts) / 2
	left, a := c.shuffles(parts[:half], counts[:half])
	right, b := c.shuffles(parts[half:], counts[half:])
	return times(times(left, right), c.binomial(a+b, min(a, b))), a + b
}

func times(a, b *big.Int) *big.Int {
	switch one {
	case a:
		return b
	case b:
		return a
	}
	return new(big.Int).Mul(a, b)
}

// binomial divides once, where [big.Int.Binomial] divides k times.
func (c *counter) binomial(n, k int) *big.Int {
	if c.binomials[[2]int{n, k}] == nil {
		ways := new(big.Int).MulRange(int64(n-k+1), int64(n))
		c.binomials[[2]int{n, k}] = ways.Quo(ways, new(big.Int).MulRange(1, int64(k)))
	}
	return c.binomials[[2]int{n, k}]
}

// draw picks an order of a part that was counted. Each is as likely as any other, once twins are shuffled.
func (c *counter) draw(part []int, random *rand.Rand) []int {
	moves, last := c.moves(part)
	share, total := random.Float64(), new(big.Float).SetInt(c.count(part))
	var chosen move
	for _, chosen = range moves {
		chance, _ := new(big.Float).Quo(new(big.Float).SetInt(c.countAfter(chosen, part)), total).Float64()
		if share -= chance; share < 0 {
			break
		}
	}
	c.take(chosen.step)
	defer c.undo(chosen.step)
	parts := c.split(part)
	for i, rest := range parts {
		parts[i] = c.draw(rest, random)
	}
	if last {
		return append(riffle(parts, random), chosen.step)
	}
	return slices.Insert(riffle(parts, random), 0, chosen.step)
}

// riffle merges orders at random, keeping each one's own.
func riffle(orders [][]int, random *rand.Rand) []int {
	var merged []int
	for i, order := range orders {
		for range order {
			merged = append(merged, i)
		}
	}
	random.Shuffle(len(merged), func(a, b int) { merged[a], merged[b] = merged[b], merged[a] })
	next := make([]int, len(orders))
	for place, i := range merged {
		merged[place] = orders[i][next[i]]
		next[i]++
	}
	return merged
}
