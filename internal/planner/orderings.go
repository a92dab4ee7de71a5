package planner

import (
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"

	"termwise/internal/catalog"
	"termwise/internal/planner/orders"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// Step is one course, or several that must share a term.
type Step []catalog.ID

// Orderings are the ways to take some courses one step at a time. It is not safe for concurrent use.
type Orderings struct {
	// Count is exact, or else an estimate that Low and High hold with 95% confidence.
	Count, Low, High *big.Int
	Exact            bool
	Steps            []Step
	// LeftOut are the courses that no order of the others can reach.
	LeftOut []catalog.ID

	rules *orders.Rules
	tally *orders.Tally
}

// WhyLeftOut explains [Orderings.LeftOut] to users.
const WhyLeftOut = "Each can never be taken, is tied to one term with a course that must come in another, or needs one that is."

// CatalogOrderings orders every course that can be taken, for a student who has taken nothing.
func CatalogOrderings(cat *catalog.Catalog) *Orderings {
	kase := Newcomer(cat)
	graph, layering := layerCourses(kase)
	var ids, blocked []catalog.ID
	listed := make([]bool, len(cat.Courses))
	for _, id := range graph.courses(slices.Concat(layering.Layers...)) {
		if first := cat.Twins(id)[0]; !listed[first] {
			listed[first], ids = true, append(ids, id)
		}
	}
	for id := range everyID(cat) {
		if !listed[cat.Twins(id)[0]] {
			blocked = append(blocked, id)
		}
	}
	o := NewOrderings(kase, ids)
	o.LeftOut = append(blocked, o.LeftOut...)
	return o
}

// NewOrderings orders some courses, such as a plan's, for the student of a case. A course that is
// given twice is one step that earns twice. Orders that keep close to the given one are listed first.
func NewOrderings(kase *plan.Case, ids []catalog.ID) *Orderings {
	o := &Orderings{}
	s := newStepper(kase, ids)
	s.joinLoops(nil)
	rules := s.rules()
	if stuck := rules.Stuck(); slices.Contains(stuck, true) {
		s.joinLoops(stuck)
		o.LeftOut = s.drop(s.rules().Stuck())
		rules = s.rules()
	}
	o.Steps, o.rules, o.tally = s.steps, rules, rules.Tally()
	o.Count, o.Low, o.High, o.Exact = o.tally.Count, o.tally.Low, o.tally.High, o.tally.Exact
	return o
}

// Page lists up to size orders, after skipping some. Its time grows with the number skipped.
func (o *Orderings) Page(skip, size int) [][]Step {
	page := [][]Step{}
	for order := range o.rules.All() {
		if len(page) >= size {
			break
		}
		if skip--; skip < 0 {
			page = append(page, o.stepsOf(order))
		}
	}
	return page
}

// Random draws an order. Where the count is exact, each is as likely as any other.
func (o *Orderings) Random(random *rand.Rand) []Step { return o.stepsOf(o.tally.Random(random)) }

func (o *Orderings) stepsOf(order []int) []Step {
	steps := make([]Step, len(order))
	for place, step := range order {
		steps[place] = o.Steps[step]
	}
	return steps
}

// CountWords prints a count for people: "1,680,384", or "8.15 × 10^47" with the digits after the third cut off.
func CountWords(count *big.Int) string {
	digits := count.String()
	if len(digits) > 15 {
		return digits[:1] + "." + digits[1:3] + " × 10^" + strconv.Itoa(len(digits)-1)
	}
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// stepper groups courses into steps, and turns their needs into rules between steps.
type stepper struct {
	kase    *plan.Case
	steps   []Step
	stepOf  map[catalog.ID]int
	takings map[catalog.ID]int64
}

func newStepper(kase *plan.Case, ids []catalog.ID) *stepper {
	s := &stepper{kase: kase, takings: make(map[catalog.ID]int64, len(ids))}
	var steps []Step
	for _, id := range ids {
		if s.takings[id]++; s.takings[id] == 1 {
			steps = append(steps, Step{id})
		}
	}
	s.setSteps(steps)
	return s
}

func (s *stepper) setSteps(steps []Step) {
	s.steps, s.stepOf = steps, make(map[catalog.ID]int, len(steps))
	for i, step := range steps {
		for _, id := range step {
			s.stepOf[id] = i
		}
	}
}

// joinLoops makes one step of those that must share a term. Given the stuck steps, it also joins those of them
// that wait for each other through a choice of corequisites.
func (s *stepper) joinLoops(stuck []bool) {
	graph := sched.NewGraph(len(s.steps))
	beside := map[catalog.ID][]int{} // the steps that need a course in their own term
	var tie func(step int, need *plan.Need)
	tie = func(step int, need *plan.Need) {
		if need == nil || stuck == nil && !need.Named() && (need.Pool != nil || need.Amount < int64(len(need.Parts))) {
			return
		}
		for _, part := range need.Parts {
			tie(step, part)
		}
		if need.Pool == nil || need.Timing == plan.Before || need.Earned >= need.Amount {
			return
		}
		for _, id := range need.Pool.Courses {
			if other, ok := s.stepOf[id]; ok && (stuck == nil || stuck[other]) {
				if graph.AddEdge(other, step); need.Timing == plan.SameTerm {
					beside[id] = append(beside[id], step)
				}
			}
		}
	}
	for step, ids := range s.steps {
		for _, id := range ids {
			tie(step, s.kase.Option(id).Need)
			for _, later := range s.barring(id) {
				graph.AddEdge(step, later)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(beside)) {
		// A lab that can be taken again with each of its lectures does not hold them to one term. It comes first.
		if steps := slices.Compact(beside[id]); len(steps) == 1 || s.kase.Option(id).Takings <= 1 {
			for _, step := range steps {
				graph.AddEdge(step, s.stepOf[id])
			}
		}
	}
	var joined []Step
	place := map[int]int{}
	for step, loop := range graph.Components() {
		if _, seen := place[loop]; !seen {
			place[loop], joined = len(joined), append(joined, nil)
		}
		joined[place[loop]] = append(joined[place[loop]], s.steps[step]...)
	}
	s.setSteps(joined)
}

// barring lists the other steps that would bar a course if they came first.
func (s *stepper) barring(id catalog.ID) []int {
	var steps []int
	for _, other := range s.kase.Option(id).NotAfter {
		if step, ok := s.stepOf[other]; ok && step != s.stepOf[id] {
			steps = append(steps, step)
		}
	}
	return steps
}

// drop takes the stuck steps away, and returns their courses.
func (s *stepper) drop(stuck []bool) (dropped []catalog.ID) {
	var kept []Step
	for i, step := range s.steps {
		if stuck[i] {
			dropped = append(dropped, step...)
		} else {
			kept = append(kept, step)
		}
	}
	s.setSteps(kept)
	return dropped
}
