package place

import "slices"

// maxClosureBlocks is the most blocks for which the tables of all pairs are worth their size.
const maxClosureBlocks = 2048

// side is an instance seen from its first term or from its last. Time runs in steps from that end,
// and "before" means nearer to it.
type side struct {
	in       *instance
	reversed bool
	// before lists the blocks that must be in an earlier step, and byThen those that may also share the step.
	before, byThen [][]int32
	// allBefore and allByThen are their transitive closures, where those are built. The second includes the first.
	allBefore, allByThen []bitset
	// betters lists, for each block, those that it is never worse to take first; worses is the reverse.
	betters, worses []bitset
}

func (b *builder) newSide(reversed bool) side {
	n := len(b.blocks)
	lists, counts := make([][]int32, 2*n), make([]int32, 2*n)
	ends := func(e edge) (list int, other int32) {
		from, to := b.blockOf[e.from], b.blockOf[e.to]
		if reversed {
			from, to = to, from
		}
		if e.strict {
			return int(to), from
		}
		return n + int(to), from
	}
	for _, e := range b.edges {
		list, _ := ends(e)
		counts[list]++
	}
	arena := make([]int32, len(b.edges))
	for list, count := range counts {
		lists[list], arena = arena[:0:count], arena[count:]
	}
	for _, e := range b.edges {
		if list, other := ends(e); int(other) != list%n {
			lists[list] = append(lists[list], other)
		}
	}
	return side{in: b.instance, reversed: reversed, before: lists[:n], byThen: lists[n:]}
}

func (s *side) opposite() *side {
	if s.reversed {
		return &s.in.forward
	}
	return &s.in.backward
}

// term turns a step into a term, and a term into a step.
func (s *side) term(step int) int {
	if s.reversed {
		return len(s.in.Limits) - 1 - step
	}
	return step
}

// inOrder yields the blocks so that each comes after those before it.
func (s *side) inOrder(yield func(int32) bool) {
	n := int32(len(s.in.blocks))
	for b := range n {
		if s.reversed {
			b = n - 1 - b
		}
		if !yield(b) {
			return
		}
	}
}

// head is the first step that is open to a block.
func (s *side) head(b int32) int {
	if s.reversed {
		return s.term(s.in.blocks[b].open.Last())
	}
	return s.in.blocks[b].open.Next(0)
}

// due is the last step that is open to a block.
func (s *side) due(b int32) int { return len(s.in.Limits) - 1 - s.opposite().head(b) }

// raiseHeads closes the steps that are too early for each block's chains and, once the closures are
// built, for the load that must come first. It reports whether every block still has a step.
func (s *side) raiseHeads(meter *Meter) bool {
	steps := len(s.in.Limits)
	heads := make([]int, len(s.in.blocks))
	var loads []int64
	if s.allBefore != nil {
		loads = make([]int64, steps)
	}
	for b := range s.inOrder {
		head := 0
		for _, other := range s.before[b] {
			head = max(head, heads[other]+1)
		}
		for _, other := range s.byThen[b] {
			head = max(head, heads[other])
		}
		if loads != nil && head < steps {
			head = max(head, s.stepsToFit(s.allBefore[b], heads, loads[:head+1], meter))
		}
		blk := &s.in.blocks[b]
		if s.reversed {
			blk.open = blk.open.And(Span(0, s.term(head)))
		} else {
			blk.open = blk.open.And(Span(head, Never))
		}
		if heads[b] = s.head(b); heads[b] >= steps {
			return false
		}
	}
	return true
}

// stepsToFit is how many steps some blocks take if each may be poured in from its head on.
func (s *side) stepsToFit(blocks bitset, heads []int, loads []int64, meter *Meter) (steps int) {
	clear(loads)
	var total, waiting int64
	count := 0
	for b := range blocks.members {
		loads[heads[b]] += s.in.blocks[b].size
		total += s.in.blocks[b].size
		count++
	}
	for room := s.in.gauges[0].room; total > 0; steps++ {
		if steps == len(room) {
			return steps
		}
		if steps < len(loads) {
			waiting += loads[steps]
		}
		poured := min(waiting, room[s.term(steps)])
		waiting, total = waiting-poured, total-poured
	}
	meter.Spend(int64(count+steps) >> 3)
	return steps
}

func (s *side) buildClosures() {
	n := len(s.in.blocks)
	s.allBefore, s.allByThen = newBitsets(n, n), newBitsets(n, n)
	for b := range s.inOrder {
		for _, other := range s.before[b] {
			s.allBefore[b].addAll(s.allByThen[other])
			s.allBefore[b].add(other)
		}
		for _, other := range s.byThen[b] {
			s.allBefore[b].addAll(s.allBefore[other])
			s.allByThen[b].addAll(s.allByThen[other])
			s.allByThen[b].add(other)
		}
		s.allByThen[b].addAll(s.allBefore[b])
	}
}

// findBetters fills in Jackson's dominance: where two blocks could both be taken now, and one is
// no smaller and opens no less, a plan that takes the other first stays valid when they trade terms.
func (s *side) findBetters(meter *Meter) {
	n := int32(len(s.in.blocks))
	s.betters, s.worses = newBitsets(int(n), int(n)), newBitsets(int(n), int(n))
	for worse := range n {
		for better := range n {
			if better != worse && s.standsIn(better, worse) && (better < worse || !s.standsIn(worse, better)) {
				s.betters[worse].add(better)
				s.worses[better].add(worse)
			}
		}
		meter.Spend(int64(n >> 2))
	}
}

func (s *side) standsIn(better, worse int32) bool {
	a, b, after := &s.in.blocks[better], &s.in.blocks[worse], s.opposite()
	if a.size < b.size || a.tied || b.tied || s.in.lastMinimum >= 0 && a.size != b.size || s.in.counted && a.items != b.items {
		return false
	}
	if !after.allBefore[better].hasAll(after.before[worse]) || !after.allByThen[better].hasAll(after.byThen[worse]) || !a.offered.Within(&b.offered) {
		return false
	}
	for _, r := range b.roles {
		if !slices.ContainsFunc(a.roles, func(other role) bool { return other.tally == r.tally && other.weight >= r.weight }) {
			return false
		}
	}
	return true
}
