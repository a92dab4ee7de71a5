package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Case is a request read against a catalog. It is safe for concurrent use.
//
// A copy may be given another Goal, Requirements, Pins or Minimize, to ask a related question.
type Case struct {
	Catalog *catalog.Catalog
	// Request has its Start and Goal filled in, so that it asks for the same on any day.
	Request      Request
	Calendar     *Calendar
	Record       []Earned
	Goal         *Need
	Requirements []Requirement
	// Pins are courses that must start in a given term, in order of course.
	Pins     []Placement
	Minimize []Measure

	recordOf    map[courseIdentity][]int
	substitutes map[courseIdentity][]courseIdentity
	substituted []string // the codes that have substitutes, in order
	waived      map[courseIdentity]bool
	excused     map[courseIdentity]bool
	avoided     map[courseIdentity]bool
	conditions  map[string]bool // granted or denied, by key
	credits     map[catalog.ID]credit.Amount
	options     []atomic.Pointer[optionBlock]
	pools       *sync.Map // of *Pool, by its text
}

// Requirement is one requirement of a program that the request names.
type Requirement struct {
	Program, Name string
	Rule          *rule.Rule
	Need          *Need // nil where it is waived
	Overlap       bool
	Waived        bool
}

// NewCase reads a request. Today decides the first term where the request names none.
// The error is a *[RequestError].
func NewCase(cat *catalog.Catalog, request Request, today time.Time) (*Case, error) {
	if strings.TrimSpace(request.Goal) == "" && len(request.Programs) == 0 {
		request.Goal = GoalAll
	}
	return NewDraftCase(cat, request, today)
}

// NewDraftCase is [NewCase] for judging a plan made by hand: with no goal and no programs, it has no goal.
func NewDraftCase(cat *catalog.Catalog, request Request, today time.Time) (*Case, error) {
	calendar, err := newCalendar(cat.Settings, &request, today)
	if err != nil {
		return nil, err
	}
	request.Start = cat.Settings.TermName(calendar.Term(0))
	c := &Case{
		Catalog: cat, Request: request, Calendar: calendar,
		recordOf: map[courseIdentity][]int{},
		options:  make([]atomic.Pointer[optionBlock], len(cat.Courses)/blockSize+1),
		pools:    new(sync.Map),
	}
	c.waived, c.excused, c.avoided = c.identities(request.Waived), c.identities(request.Excused), c.identities(request.Avoid)
	for _, read := range []func() error{
		c.readCredits, c.readRecord, c.readSubstitutions, c.readConditions, c.readGoal, c.readPrograms, c.readPins, c.readMeasures,
	} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// TermName is what the institution calls the term at this index.
func (c *Case) TermName(index int) string { return c.Catalog.Settings.TermName(c.Calendar.Term(index)) }

func (c *Case) identities(codes []string) map[courseIdentity]bool {
	if len(codes) == 0 {
		return nil
	}
	set := make(map[courseIdentity]bool, len(codes))
	for _, code := range codes {
		set[c.identity(code)] = true
	}
	return set
}

func (c *Case) lacks(key, code string) error {
	return &RequestError{key, fmt.Sprintf("the catalog has no course %q%s", code, catalog.DidYouMean(code, c.Catalog.Codes()))}
}

func (c *Case) readCredits() error {
	c.credits = make(map[catalog.ID]credit.Amount, len(c.Request.Credits))
	for _, code := range slices.Sorted(maps.Keys(c.Request.Credits)) {
		id, ok := c.Catalog.Lookup(code)
		if !ok {
			return c.lacks("credits", code)
		}
		chosen, course := c.Request.Credits[code], c.Catalog.Course(id)
		if chosen < course.Credits.Min || chosen > course.Credits.Max {
			return &RequestError{"credits", fmt.Sprintf("%s is worth %s credits, not %s", course.Code, course.Credits, chosen)}
		}
		c.credits[id] = chosen
	}
	return nil
}

func (c *Case) creditsOf(id catalog.ID) credit.Amount {
	if chosen, ok := c.credits[id]; ok {
		return chosen
	}
	return c.Catalog.Course(id).Credits.Min
}

func (c *Case) readSubstitutions() error {
	c.substitutes = make(map[courseIdentity][]courseIdentity, len(c.Request.Substitutions))
	c.substituted = slices.Sorted(maps.Keys(c.Request.Substitutions))
	for _, code := range c.substituted {
		other := c.Request.Substitutions[code]
		asked, given := c.identity(code), c.identity(other)
		if given.firstTwin == catalog.None && c.recordOf[given] == nil {
			return c.lacks("substitutions", other)
		}
		c.substitutes[asked] = append(c.substitutes[asked], given)
	}
	return nil
}

func (c *Case) readConditions() error {
	c.conditions = make(map[string]bool, len(c.Request.Granted)+len(c.Request.Denied))
	for _, text := range c.Request.Granted {
		c.conditions[catalog.ConditionKey(text)] = true
	}
	for _, text := range c.Request.Denied {
		if c.conditions[catalog.ConditionKey(text)] {
			return &RequestError{"denied", fmt.Sprintf("%q is both granted and denied", text)}
		}
		c.conditions[catalog.ConditionKey(text)] = false
	}
	return nil
}

func (c *Case) readGoal() error {
	text := strings.TrimSpace(c.Request.Goal)
	if strings.EqualFold(text, GoalAll) {
		c.Goal = c.everyCourse()
		return nil
	}
	goal, err := rule.Parse(text)
	if id, ok := c.Catalog.Lookup(text); ok {
		goal = rule.Course(c.Catalog.Course(id).Code)
	} else if err != nil {
		return &RequestError{"goal", err.Error()}
	}
	for leaf := range goal.Leaves() {
		if leaf.AtMost {
			return &RequestError{"goal", `"at most" belongs in a program's requirement`}
		}
		if leaf.Kind == rule.KindCourse && c.resolve(leaf, inRequisite).tier == unchecked {
			return c.lacks("goal", leaf.Code)
		}
	}
	c.Goal = c.resolve(goal, inRequisite).need
	return nil
}

func (c *Case) everyCourse() *Need {
	rules := make([]rule.Rule, len(c.Catalog.Courses))
	parts := make([]*Need, 0, len(rules))
	for i := range rules {
		if id := catalog.ID(i); c.Catalog.Twins(id)[0] == id {
			rules[i].Code = c.Catalog.Course(id).Code
			parts = append(parts, c.resolveCourse(&rules[i], c.identityOf(id), inRequisite).need)
		}
	}
	return AllOf(parts...)
}

func (c *Case) readPrograms() error {
	waivers := map[string]bool{}
	for _, name := range c.Request.WaivedRequirements {
		waivers[strings.ToLower(strings.TrimSpace(name))] = false
	}
	var chosen []*catalog.Program
	var names []string
	for _, name := range c.Request.Programs {
		program, ok := c.Catalog.Program(name)
		if !ok {
			return c.lacksProgram(name)
		}
		if slices.Contains(chosen, program) {
			continue
		}
		chosen = append(chosen, program)
		for _, source := range program.Requirements {
			requirement := Requirement{Program: program.Name, Name: source.Name, Rule: source.Rule, Overlap: source.Overlap}
			for _, key := range []string{source.Name, program.Name + ": " + source.Name} {
				if _, ok := waivers[strings.ToLower(key)]; ok {
					waivers[strings.ToLower(key)], requirement.Waived = true, true
				}
			}
			if !requirement.Waived {
				requirement.Need = c.resolve(source.Rule, inRequirement).need
			}
			c.Requirements, names = append(c.Requirements, requirement), append(names, source.Name)
		}
	}
	for _, name := range c.Request.WaivedRequirements {
		if !waivers[strings.ToLower(strings.TrimSpace(name))] {
			return &RequestError{"waived_requirements", fmt.Sprintf("the chosen programs have no requirement %q%s", name, catalog.DidYouMean(name, names))}
		}
	}
	return nil
}

func (c *Case) lacksProgram(name string) error {
	if len(c.Catalog.Programs) == 0 {
		return &RequestError{"programs", fmt.Sprintf("there is no program %q: the catalog came with no programs file", name)}
	}
	names := make([]string, len(c.Catalog.Programs))
	for i, program := range c.Catalog.Programs {
		names[i] = program.Name
	}
	return &RequestError{"programs", fmt.Sprintf("the catalog has no program %q%s", name, catalog.DidYouMean(name, names))}
}

func (c *Case) readPins() error {
	for _, code := range slices.Sorted(maps.Keys(c.Request.Pinned)) {
		id, ok := c.Catalog.Lookup(code)
		if !ok {
			return c.lacks("pinned", code)
		}
		term, err := c.Catalog.Settings.ParseTerm(c.Request.Pinned[code])
		if err != nil {
			return &RequestError{"pinned", code + ": " + err.Error()}
		}
		index, studied := c.Calendar.Index(term)
		pinnedTo := code + " is pinned to " + c.Catalog.Settings.TermName(term)
		switch option := c.Option(id); {
		case option.Bar == BarCompleted || option.Retake && index == 0 && !studied:
			continue
		case !studied && index == 0:
			return &RequestError{"pinned", pinnedTo + ", before the plan starts in " + c.Request.Start}
		case !studied && index == catalog.MaxTerms:
			return &RequestError{"pinned", pinnedTo + ", past the limit of 400 terms"}
		case !studied:
			return &RequestError{"pinned", pinnedTo + ", but that season is not among those studied"}
		case slices.ContainsFunc(c.Pins, func(pin Placement) bool { return pin.Course == id }):
			return &RequestError{"pinned", code + " is pinned twice"}
		}
		c.Pins = append(c.Pins, Placement{id, index})
	}
	slices.SortFunc(c.Pins, func(a, b Placement) int { return int(a.Course - b.Course) })
	return nil
}

func (c *Case) readMeasures() error {
	for _, typed := range c.Request.Minimize {
		measure := Measure(strings.ToLower(strings.TrimSpace(string(typed))))
		if !slices.Contains(Measures, measure) {
			return &RequestError{"minimize", fmt.Sprintf("%q is not a measure: use assumptions, terms, credits or peak", typed)}
		}
		if !slices.Contains(c.Minimize, measure) {
			c.Minimize = append(c.Minimize, measure)
		}
	}
	if len(c.Minimize) == 0 {
		c.Minimize = Measures
	}
	return nil
}
