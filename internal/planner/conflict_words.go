package planner

import (
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

const (
	// mostFacts is how many sentences a reason may have before it is told in brief.
	mostFacts = 9
	// mostRequirementsNamed is how many requirements a brief reason names. It counts more.
	mostRequirementsNamed = 4
)

// teller puts causes into words.
type teller struct {
	kase    *plan.Case
	causes  []*cause
	courses []string
	facts   []string
}

func tell(c *plan.Case, causes []*cause) *plan.Conflict {
	t := &teller{kase: c, causes: causes, courses: []string{}, facts: []string{}}
	groups := grouped(causes)
	for _, group := range groups {
		t.facts = append(t.facts, t.sentence(group)+".")
	}
	t.addBackground()
	told := t.facts
	if len(groups) > mostFacts {
		told = append(t.inBrief(groups), t.facts[len(groups):]...)
	}
	return &plan.Conflict{Courses: plan.Distinct(t.courses), Message: strings.Join(told, " "), Facts: t.facts}
}

// inBrief tells the kinds of cause that have many sentences in one each.
func (t *teller) inBrief(groups [][]*cause) []string {
	topics := [causeCatalog + 1]string{
		causeRequirement: "the requirements for ", causePin: "the pins of ", causeRequisite: "the requisites of ",
		causeBar: "that you cannot take ", causeOffering: "the seasons of ", causeExclusion: "the antirequisites of ",
		causeNotAfter: "the order of ", causeTermCap: "the limits on ",
	}
	var told []string
	opening := "It comes down to "
	for kind, topic := range topics {
		var sentences, names []string
		for i, group := range groups {
			if c := group[0]; c.kind == causeKind(kind) {
				sentences, names = append(sentences, t.facts[i]), append(names, t.subject(c))
			}
		}
		if len(sentences) > 2 {
			subjects := topic + plan.List(plan.Distinct(names), "and")
			if causeKind(kind) == causeRequirement && len(names) > mostRequirementsNamed {
				subjects = plan.Count(len(names), "requirement") + " of " + plan.List(t.programs(), "and")
			}
			sentences, opening = []string{opening + strings.TrimSuffix(subjects, ".") + "."}, "Add to that "
		}
		told = append(told, sentences...)
	}
	return told
}

func (t *teller) programs() (names []string) {
	for _, c := range t.causes {
		if c.kind == causeRequirement {
			names = append(names, t.kase.Requirements[c.index].Program)
		}
	}
	return plan.Distinct(names)
}

func (t *teller) subject(c *cause) string {
	switch {
	case c.kind == causeRequirement:
		return t.kase.Requirements[c.index].Name
	case c.kind == causeGoal || c.kind >= causeTerms:
		return c.name
	}
	return t.kase.Catalog.Course(c.course).Code
}

// grouped joins the neighbours that one sentence can tell: the needs of one owner.
func grouped(causes []*cause) (groups [][]*cause) {
	for i, c := range causes {
		if i > 0 && c.need != nil && c.kind == causes[i-1].kind && c.course == causes[i-1].course && c.index == causes[i-1].index {
			groups[len(groups)-1] = append(groups[len(groups)-1], c)
		} else {
			groups = append(groups, []*cause{c})
		}
	}
	return groups
}

func (t *teller) has(kind causeKind) bool {
	return slices.ContainsFunc(t.causes, func(c *cause) bool { return c.kind == kind })
}

func (t *teller) code(id catalog.ID) string {
	t.courses = append(t.courses, t.kase.Catalog.Course(id).Code)
	return t.kase.Catalog.Course(id).Code
}

// joined is the needs of a group as one, with how to count for it.
func (t *teller) joined(group []*cause) (*plan.Need, plan.Counter) {
	needs := make([]*plan.Need, len(group))
	for i, c := range group {
		needs[i] = c.need
	}
	need, counted := plan.AllOf(needs...), plan.OnlyEarned
	if group[0].kind == causeRequirement {
		// The completed courses may be wanted by another requirement, so the whole rule is told, with its limits.
		counted = func(leaf *plan.Need) int64 {
			if leaf.AtMost() {
				return leaf.Amount + 1
			}
			return 0
		}
	}
	t.courses = append(t.courses, need.LackedCodes(counted)...)
	return need, counted
}

func (t *teller) sentence(group []*cause) string {
	k, c, request := t.kase, group[0], &t.kase.Request
	switch c.kind {
	case causeGoal:
		need, counted := t.joined(group)
		return "Your goal needs " + need.Lack(counted)
	case causeRequirement:
		need, counted := t.joined(group)
		return k.Requirements[c.index].Title() + " needs " + need.Lack(counted)
	case causePin:
		return t.code(c.course) + " is pinned to " + k.TermName(c.index)
	case causeRequisite:
		code := t.code(c.course)
		need, counted := t.joined(group)
		return code + " needs " + need.LackInTime(counted)
	case causeBar:
		code, option := t.code(c.course), k.Option(c.course)
		if option.BarredBy != catalog.None {
			t.code(option.BarredBy)
		}
		return code + " " + k.BarWords(option)
	case causeOffering:
		return t.code(c.course) + " " + k.OfferingWords(c.course)
	case causeExclusion:
		return t.code(c.course) + " and " + t.code(c.other) + " cannot both be taken"
	case causeNotAfter:
		return t.code(c.course) + " cannot be taken after " + t.code(c.other)
	case causeTerms:
		return "You asked for exactly " + plan.Count(request.Terms, "term")
	case causeCap:
		return t.weights() + "A term holds at most " + usualCap(k).Words()
	case causeTermCap:
		if request.TermCredits[c.name] == 0 {
			return "You are taking " + c.name + " off"
		}
		return c.name + " holds at most " + request.TermCredits[c.name].Words()
	case causeMaxCourses:
		return "A term holds at most " + plan.Count(request.MaxCourses, "course")
	case causeMinCredits:
		return "Every term needs at least " + request.MinCredits.Words()
	case causeMinCourses:
		return "Every term needs at least " + plan.Count(request.MinCourses, "course")
	case causeCatalog:
		return "Each course must keep to its requisites and its seasons"
	}
	return "Your programs may share at most " + request.MaxShared.Words()
}

func usualCap(c *plan.Case) credit.Amount {
	if c.Request.MaxCredits != nil {
		return *c.Request.MaxCredits
	}
	return c.Catalog.Settings.Cap
}

// weights gives the credits of the courses named so far, where they are few.
func (t *teller) weights() string {
	var words []string
	for _, code := range plan.Distinct(slices.Clone(t.courses)) {
		if id, ok := t.kase.Catalog.Lookup(code); ok {
			words = append(words, code+" is "+t.kase.Option(id).Credits.Words())
		}
	}
	if len(words) == 0 || len(words) > 4 {
		return ""
	}
	return plan.List(words, "and") + ". "
}

// addBackground tells what was never in question, where the causes make no sense without it.
func (t *teller) addBackground() {
	k := t.kase
	firstOf := map[string]int{}
	for _, c := range t.causes {
		if c.kind == causeOffering && len(k.Catalog.Course(c.course).Offered.In) > 0 && !everRuns(k, c.course) {
			var seasons []string
			for _, season := range k.Calendar.Seasons {
				seasons = append(seasons, k.Catalog.Settings.SeasonName(season))
			}
			t.facts = append(t.facts, "You study in "+plan.List(seasons, "and")+", from "+k.Request.Start+".")
		}
		if c.kind == causeRequirement && !k.Requirements[c.index].Overlap {
			program := k.Requirements[c.index].Program
			if first, seen := firstOf[program]; !seen {
				firstOf[program] = c.index
			} else if first != c.index {
				t.facts = append(t.facts, "A course counts for only one requirement of a program.")
			}
		}
		if c.need != nil && c.need.Pool != nil && !c.need.Named() && !c.need.AtMost() {
			t.addShortfall(c.need)
		}
	}
	if t.has(causePin) && (t.has(causeRequisite) || t.has(causeMinCredits) || t.has(causeMinCourses)) || t.has(causeTerms) && t.has(causeOffering) {
		t.facts = append(t.facts, "The plan starts in "+k.Request.Start+".")
	}
	t.facts = plan.Distinct(t.facts)
}

// addShortfall says so where all the courses of a pool together are too few.
func (t *teller) addShortfall(leaf *plan.Need) {
	k, total := t.kase, leaf.Earned
	for id := range membersOf(k.Catalog, leaf.Pool) {
		if option := k.Option(id); k.Catalog.Twins(id)[0] == id {
			if total += int64(option.Takings) * leaf.Weight(option.Credits, option.Retake); total >= leaf.Amount {
				return
			}
		}
	}
	words := "only " + plan.Count(int(total), "such course")
	if leaf.Rule.Kind == rule.KindCredits {
		words = "only " + credit.Amount(total).Words() + " of such courses"
	} else if total == 0 {
		words = "no such course"
	}
	t.facts = append(t.facts, "The catalog and your record hold "+words+".")
}
