package planner

import (
	"context"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// headStart is the earliest term of each course, given only requisites, seasons, terms off, pins and
// the time that a total of credits takes. No plan of those courses starts one sooner.
type headStart struct {
	kase  *plan.Case
	first map[catalog.ID]int
	// room is the most credits that the terms before each index hold.
	room []credit.Amount
}

// headStartOf looks at so many terms. It is nil where the context ends first.
func headStartOf(ctx context.Context, c *plan.Case, courses []catalog.ID, terms int) *headStart {
	h := &headStart{kase: c, first: map[catalog.ID]int{}, room: []credit.Amount{0}}
	for term := range terms {
		h.room = append(h.room, h.room[term]+c.Calendar.Limits(term).MaxCredits)
		var starting []catalog.ID
		for _, id := range courses {
			if _, started := h.first[id]; !started && h.open(id, term) {
				h.first[id], starting = term, append(starting, id)
			}
		}
		// All start on trust and then drop out, so that courses which need each other can start together.
		for before := -1; before != len(starting); {
			if sched.Yield(ctx) != nil {
				return nil
			}
			before = len(starting)
			starting = slices.DeleteFunc(starting, func(id catalog.ID) bool {
				unmet := !c.Option(id).Need.Met(h.counted(term, false))
				if unmet {
					delete(h.first, id)
				}
				return unmet
			})
		}
	}
	return h
}

func (h *headStart) open(id catalog.ID, term int) bool {
	pin, pinned := h.pin(id)
	return h.kase.Option(id).Bar == plan.BarNone && h.kase.Runs(id, term) && !h.kase.Calendar.Limits(term).Off() && (!pinned || term == pin)
}

// pin is the term of a course that can be taken only where it is pinned.
func (h *headStart) pin(id catalog.ID) (int, bool) {
	at := slices.IndexFunc(h.kase.Pins, func(pin plan.Placement) bool { return pin.Course == id })
	if at < 0 || h.kase.Option(id).Takings > 1 {
		return 0, false
	}
	return h.kase.Pins[at].Term, true
}

// counts reports whether a course can be in time for a term.
func (h *headStart) counts(id catalog.ID, term int, finished bool) bool {
	first, starts := h.first[id]
	return starts && (first+h.kase.Option(id).Length <= term || !finished && first <= term)
}

// counted is the most that a leaf can have for a term. What the student wishes for must all be finished.
func (h *headStart) counted(term int, wish bool) plan.Counter {
	return func(leaf *plan.Need) int64 {
		if leaf.AtMost() {
			return 0
		}
		finished, total := wish || leaf.Timing == plan.Before, leaf.Earned
		if leaf.Pool.Everything {
			total = leaf.Amount
		}
		for _, id := range leaf.Pool.Courses {
			if total >= leaf.Amount {
				break
			}
			if option := h.kase.Option(id); h.counts(id, term, finished) {
				total += int64(option.Takings) * leaf.Weight(option.Credits, option.Retake)
			}
		}
		if finished && h.lacksRoom(leaf, term) {
			return leaf.Earned
		}
		return total
	}
}

func (h *headStart) lacksRoom(leaf *plan.Need, term int) bool {
	return leaf.Rule.Kind == rule.KindCredits && leaf.Earned+int64(h.room[term]) < leaf.Amount
}

// chainReason tells the chain of a plan's courses that fills all its terms, where no choice of
// the allowed courses is quicker. It is empty where something else sets the length.
func chainReason(ctx context.Context, l *plan.Layout, allowed func(catalog.ID) bool) (words string, courses []string) {
	c, terms, wishes := l.Case, len(l.Loads), wishesOf(l.Case)
	anyWay := headStartOf(ctx, c, slices.DeleteFunc(coursesBehind(c, wishes), func(id catalog.ID) bool { return !allowed(id) }), terms)
	planned := headStartOf(ctx, c, l.Courses(), terms)
	if anyWay == nil || planned == nil {
		return "", nil
	}
	for _, wish := range wishes {
		chain := &chain{headStart: planned}
		if wish.kind == causePin {
			if _, only := planned.pin(wish.course); only && wish.index+c.Option(wish.course).Length == terms {
				chain.add(wish.course, false)
			}
		} else if !wish.need.Met(anyWay.counted(terms-1, true)) {
			chain.follow(wish.need, terms, true)
		}
		if waits, length := chain.walk(); len(chain.links) > 0 && length == terms {
			return chain.words(waits), CodesOf(c.Catalog, chain.courses())
		}
	}
	return "", nil
}

// chain is traced from its last course back.
type chain struct {
	*headStart
	links []link
	// credits is the total that its first course waits for, if any, and earnedBy the term that this allows.
	credits  *plan.Need
	earnedBy int
	// chosen marks a chain with a course that was one of several to choose from.
	chosen bool
}

type link struct {
	course catalog.ID
	// corequisite marks a course that may share a term with the one that needs it.
	corequisite bool
}

func (c *chain) courses() (ids []catalog.ID) {
	for _, link := range slices.Backward(c.links) {
		ids = append(ids, link.course)
	}
	return ids
}

// counted takes the chain's own courses as given, so that it does not go round among corequisites.
func (c *chain) counted(term int, wish bool) plan.Counter {
	counted := c.headStart.counted(term, wish)
	return func(leaf *plan.Need) int64 {
		if leaf.Named() && slices.ContainsFunc(c.links, func(l link) bool { return leaf.Pool.Has(l.course) }) {
			return leaf.Amount
		}
		return counted(leaf)
	}
}

func (c *chain) add(id catalog.ID, corequisite bool) {
	c.links = append(c.links, link{id, corequisite})
	if _, pinned := c.pin(id); pinned {
		return
	}
	// Corequisites may only be waiting for this course, so they are blamed only where nothing else holds it back.
	ready := c.ready(id, false)
	if c.nextOpen(id, ready) < c.first[id] {
		ready = c.ready(id, true)
	}
	if ready > 0 {
		c.follow(c.kase.Option(id).Need, ready, false)
	}
}

// ready is the first term for which a course has its requisites.
func (c *chain) ready(id catalog.ID, corequisitesToo bool) int {
	for term := c.first[id] - 1; term >= 0; term-- {
		counted := c.counted(term, false)
		if !c.kase.Option(id).Need.Met(func(leaf *plan.Need) int64 {
			if !corequisitesToo && leaf.Timing != plan.Before {
				return leaf.Amount
			}
			return counted(leaf)
		}) {
			return term + 1
		}
	}
	return 0
}

// nextOpen is the first term from this one on that is open to a course of the chain.
func (c *chain) nextOpen(id catalog.ID, term int) int {
	for term < c.first[id] && !c.open(id, term) {
		term++
	}
	return term
}

// follow adds what keeps a need from being met a term before this one, a prerequisite if it can.
func (c *chain) follow(need *plan.Need, term int, wish bool) {
	leaves := need.Lacking(c.counted(term-1, wish))
	slices.SortStableFunc(leaves, func(a, b *plan.Need) int { return int(a.Timing) - int(b.Timing) })
	for _, leaf := range leaves {
		finished := wish || leaf.Timing == plan.Before
		if !leaf.Met(c.counted(term, wish)) {
			continue
		}
		if finished && c.lacksRoom(leaf, term-1) {
			c.credits, c.earnedBy = leaf, term
			return
		}
		for _, id := range leaf.Pool.Courses {
			if c.counts(id, term, finished) && !c.counts(id, term-1, finished) && !slices.Contains(c.courses(), id) {
				c.chosen = c.chosen || len(leaf.Pool.Courses) > 1 || !slices.Contains(need.Conjuncts(), leaf)
				c.add(id, !finished)
				return
			}
		}
	}
}

func (c *chain) code(link link) string { return c.kase.Catalog.Course(link.course).Code }

// words has a sentence for the order, and one for each thing that makes a course wait.
func (c *chain) words(waits []string) string {
	var order, sentences []string
	manner := " must be taken one after another"
	for i, link := range slices.Backward(c.links) {
		step := c.code(link)
		if link.corequisite {
			manner, sentences = " must be taken in that order", append(sentences, step+" and "+c.code(c.links[i-1])+" may share a term")
		}
		if length := c.kase.Option(link.course).Length; length > 1 {
			step += " (" + plan.Count(length, "term") + ")"
		}
		order = append(order, step)
	}
	if len(order) > 1 {
		sentences = slices.Insert(sentences, 0, strings.Join(order, " → ")+manner)
	} else if length := c.kase.Option(c.links[0].course).Length; length > 1 {
		sentences = append(sentences, c.code(c.links[0])+" lasts "+plan.Count(length, "term"))
	}
	if c.credits != nil {
		sentences = append(sentences, c.code(c.links[len(c.links)-1])+" needs "+c.credits.LackInTime(plan.OnlyEarned)+", and that takes "+plan.Count(c.earnedBy, "term"))
	}
	if sentences = append(sentences, waits...); c.chosen {
		sentences = append(sentences, "No other choice of courses is quicker")
	}
	return strings.Join(sentences, ". ")
}

// walk takes the chain's courses and no others, each as soon as it can. It says what they wait for, and how many terms it all takes.
func (c *chain) walk() (sentences []string, terms int) {
	var offerings, off []string
	codes := map[string][]string{} // by offering
	term := c.earnedBy
	for _, link := range slices.Backward(c.links) {
		if pin, pinned := c.pin(link.course); pinned {
			sentences, term = append(sentences, c.code(link)+" is pinned to "+c.kase.TermName(pin)), pin
		}
		for start := c.nextOpen(link.course, term); term < start; term++ {
			if offering := c.kase.OfferingWords(link.course); !c.kase.Runs(link.course, term) {
				offerings, codes[offering] = append(offerings, offering), append(codes[offering], c.code(link))
			} else {
				off = append(off, c.kase.TermName(term))
			}
		}
		if terms = term + c.kase.Option(link.course).Length; !link.corequisite {
			term = terms
		}
	}
	for _, offering := range plan.Distinct(offerings) {
		courses := plan.Distinct(codes[offering])
		if len(courses) > 1 {
			offering = strings.NewReplacer("only runs", "only run", "does not", "do not").Replace(offering)
		}
		sentences = append(sentences, plan.List(courses, "and")+" "+offering)
	}
	if len(off) > 0 {
		sentences = append(sentences, "You are taking "+plan.List(off, "and")+" off")
	}
	return sentences, terms
}
