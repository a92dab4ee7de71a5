package plan

import (
	"slices"
	"sync/atomic"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Bar is why a student cannot plan a course in any term.
type Bar uint8

// The bars.
const (
	BarNone      Bar = iota
	BarBroken        // its row has an error
	BarCompleted     // it has earned all that it can, and there is no grade to improve
	BarWaived
	BarAvoided
	BarExcluded // an antirequisite is completed
	BarTooLate  // a course in its not_after is completed
)

// Option is a course as it stands for one student.
type Option struct {
	Course  catalog.ID
	Credits credit.Amount
	Length  int
	// Takings is how many times it may still be planned, under all its codes together.
	Takings int
	// Retake marks a passed course that may be planned once more for a better grade. That meets
	// rules that name it, and weighs on its term, but earns nothing.
	Retake bool
	// Need joins its three kinds of requisite.
	Need *Need
	// Assumption marks a course whose requisites rest on something that cannot be checked.
	Assumption bool
	// NotAfter are, in order, the courses that must not finish before this one starts.
	NotAfter []catalog.ID
	Bar      Bar
	BarredBy catalog.ID // the completed course behind BarExcluded or BarTooLate

	concurrent bool // a course of its own term may count for it
}

// Load is what the course weighs in its nth term, from 0. Earlier terms take the odd hundredths.
func (o *Option) Load(nth int) credit.Amount {
	length := credit.Amount(o.Length)
	return (o.Credits + length - 1 - credit.Amount(nth)) / length
}

// Runs reports whether a course is offered in the term at this index.
func (c *Case) Runs(id catalog.ID, term int) bool {
	return c.Catalog.Settings.Runs(c.Catalog.Offered(id), c.Calendar.Term(term))
}

// Room for options is made a block at a time, as most cases look at few of a catalog's courses.
const blockSize = 64

type optionBlock [blockSize]atomic.Pointer[Option]

func (c *Case) optionSlot(id catalog.ID) *atomic.Pointer[Option] {
	block := &c.options[uint32(id)/blockSize]
	if block.Load() == nil {
		block.CompareAndSwap(nil, new(optionBlock))
	}
	return &block.Load()[uint32(id)%blockSize]
}

// Option says how a course stands for this student.
func (c *Case) Option(id catalog.ID) *Option {
	slot := c.optionSlot(id)
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, c.newOption(id))
	}
	return slot.Load()
}

// Suppose makes a course stand as the option says, to ask a related question. Call it before the case is used.
func (c *Case) Suppose(option *Option) { c.optionSlot(option.Course).Store(option) }

// Worth is the Credits and Retake of a course's [Option], without the work of resolving its requisites.
func (c *Case) Worth(id catalog.ID) (credits credit.Amount, retake bool) {
	_, retake = c.takingsLeft(id)
	return c.creditsOf(id), retake
}

// repeats is how many times a course earns credit: the most that any of its rows says.
func (c *Case) repeats(id catalog.ID) (times int) {
	for _, twin := range c.Catalog.Twins(id) {
		times = max(times, c.Catalog.Course(twin).Repeat)
	}
	return times
}

func (c *Case) takingsLeft(id catalog.ID) (takings int, retake bool) {
	passes := c.RecordOf(id)
	if takings = max(c.repeats(id)-len(passes), 0); takings == 0 && c.Record[passes[len(passes)-1]].Grade != "" {
		return 1, true
	}
	return takings, false
}

func (c *Case) newOption(id catalog.ID) *Option {
	course := c.Catalog.Course(id)
	o := &Option{Course: id, Credits: c.creditsOf(id), Length: course.Length, BarredBy: catalog.None}
	o.Takings, o.Retake = c.takingsLeft(id)
	for _, code := range course.NotAfter {
		if other, ok := c.Catalog.Lookup(code); ok && c.identityOf(other) != c.identityOf(id) {
			o.NotAfter = append(o.NotAfter, c.Catalog.Twins(other)...)
		}
	}
	slices.Sort(o.NotAfter)
	o.NotAfter = slices.Compact(o.NotAfter)
	if !c.excused[c.identityOf(id)] {
		c.resolveRequisites(o)
	}
	o.Bar = c.bar(o)
	return o
}

func (c *Case) resolveRequisites(o *Option) {
	course := c.Catalog.Course(o.Course)
	var needs []*Need
	add := func(r *rule.Rule, in setting) {
		if r != nil {
			in.taker = o
			found := c.resolve(r, in)
			needs = append(needs, found.need)
			o.Assumption = o.Assumption || found.tier == partlyChecked || found.tier == unchecked
		}
	}
	add(course.Prerequisites, inRequisite)
	add(course.Corequisites, setting{timing: ByThen})
	for _, code := range course.StrictCorequisites {
		add(rule.Course(code), setting{timing: SameTerm})
	}
	o.Need = AllOf(needs...)
	for leaf := range o.Need.Leaves() {
		o.concurrent = o.concurrent || leaf.Timing != Before
	}
}

func (c *Case) bar(o *Option) Bar {
	self := c.identityOf(o.Course)
	anyPassed := func(ids []catalog.ID) bool {
		for _, id := range ids {
			if len(c.RecordOf(id)) > 0 {
				o.BarredBy = id
				return true
			}
		}
		return false
	}
	switch {
	case o.Takings == 0:
		return BarCompleted
	case c.Catalog.Course(o.Course).Broken:
		return BarBroken
	case c.waived[self]:
		return BarWaived
	case c.avoided[self]:
		return BarAvoided
	case !o.Retake && anyPassed(c.Catalog.Excludes(o.Course)):
		return BarExcluded
	case anyPassed(o.NotAfter):
		return BarTooLate
	}
	return BarNone
}
