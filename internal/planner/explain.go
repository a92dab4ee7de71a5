package planner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// Explanation says, in the student's words, why a schedule is as it is.
type Explanation struct {
	// Sooner says why the plan takes no fewer terms, and Covers what that proof leaves out, if anything.
	Sooner string `json:"sooner,omitempty"`
	Covers string `json:"covers,omitempty"`
	// Facts are the steps of that proof in full, and Critical the planned courses that they blame.
	Facts    []string `json:"facts"`
	Critical []string `json:"critical"`
	// Reasons are in the order of the schedule.
	Reasons   []Reason   `json:"reasons"`
	Questions []Question `json:"questions"`
	// Remedies are for a schedule with no plan.
	Remedies []Remedy `json:"remedies"`
}

// Reason is why one course is in a plan.
type Reason struct {
	Course string `json:"course"`
	Term   string `json:"term"`
	Why    string `json:"why"`
}

// Explain works out the explanations of a schedule that [Generate] made. It searches for a few seconds
// at most, and gives less when the context ends, but nothing untrue.
func Explain(ctx context.Context, cat *catalog.Catalog, schedule *plan.Schedule, options GenerateOptions) (Explanation, error) {
	e := Explanation{Facts: []string{}, Critical: []string{}, Reasons: []Reason{}, Questions: []Question{}, Remedies: []Remedy{}}
	l, err := layoutOf(cat, schedule, options)
	if err != nil {
		return e, err
	}
	within := func(search func(ctx context.Context)) {
		ctx, cancel := sched.Within(ctx, explanationTime)
		defer cancel()
		search(ctx)
	}
	if schedule.Status == plan.Infeasible {
		within(func(ctx context.Context) { e.Remedies = remediesFor(ctx, l.Case) })
	}
	if !schedule.Status.HasPlan() {
		return e, nil
	}
	e.Reasons, e.Covers = reasonsFor(l, l.ClaimsOf(schedule.Requirements)), coverage(l.Case)
	within(func(ctx context.Context) {
		var conflict *plan.Conflict
		if e.Sooner, conflict = whyNotSooner(ctx, l, schedule); conflict != nil {
			planned := CodesOf(cat, l.Courses())
			e.Facts = conflict.Facts
			e.Critical = slices.DeleteFunc(conflict.Courses, func(code string) bool { return !slices.ContainsFunc(planned, sameCourse(cat, code)) })
		}
	})
	within(func(ctx context.Context) { e.Questions = questionsFor(ctx, l) })
	return e, nil
}

func layoutOf(cat *catalog.Catalog, schedule *plan.Schedule, options GenerateOptions) (*plan.Layout, error) {
	if schedule.Request == nil {
		return nil, errors.New("the schedule does not carry its request")
	}
	c, entries, err := plan.Open(cat, schedule, nil, options.today())
	if err != nil {
		return nil, err
	}
	return c.Lay(entries), nil
}

func reasonsFor(l *plan.Layout, claims []plan.Claim) []Reason {
	reasons, uses := []Reason{}, l.Uses(claims)
	for _, i := range l.Order() {
		t := &l.Takings[i]
		reasons = append(reasons, Reason{Course: t.Name(), Term: l.Case.TermName(t.Term), Why: Why(l, t, uses[i])})
	}
	return reasons
}

// Why says what a taking with these uses is in the plan for.
func Why(l *plan.Layout, t *plan.Taking, uses []plan.Use) string {
	var sentences, required, counts, unlocks []string
	for _, use := range uses {
		switch use.Purpose {
		case plan.ForPin:
			sentences = append(sentences, "You pinned it.")
		case plan.ForGoal:
			sentences = append(sentences, goalReason(l.Case, t, use.Leaf))
		case plan.ForRequirement:
			requirement := &l.Case.Requirements[use.Index]
			title := requirement.Name
			if len(l.Case.Request.Programs) > 1 {
				title = requirement.Title()
			}
			if use.Leaf.Named() && slices.Contains(requirement.Need.Conjuncts(), use.Leaf) {
				required = append(required, title)
			} else {
				counts = append(counts, title)
			}
		case plan.ForCourse:
			unlocks = append(unlocks, l.Takings[use.Index].Name())
		}
	}
	for i, names := range [][]string{required, counts, unlocks} {
		if len(names) > 0 {
			opening := [...]string{"It is required for ", "It counts for ", "It lets you take "}[i]
			sentences = append(sentences, opening+plan.List(plan.Distinct(names), "and")+".")
		}
	}
	if len(uses) == 0 {
		sentences = append(sentences, "It is a free elective, there only for its credits"+creditsFor(l, t)+".")
	} else if t.Option != nil && t.Option.Retake {
		sentences = append(sentences, "You take it again for a better grade.")
	}
	return strings.Join(plan.Distinct(sentences), " ")
}

func goalReason(c *plan.Case, t *plan.Taking, leaf *plan.Need) string {
	words := "It is part of your goal"
	if !leaf.Named() {
		return words + "."
	}
	if len(slices.Collect(c.Goal.Leaves())) == 1 {
		words = "It is your goal"
	}
	if asked, ok := c.Catalog.Lookup(leaf.Rule.Code); ok && asked != t.Course {
		words += ": it counts as " + c.Catalog.Course(asked).Code
	}
	return words + "."
}

// creditsFor names the last course that would lack credits without a taking, if there is one.
func creditsFor(l *plan.Layout, t *plan.Taking) string {
	for _, i := range slices.Backward(l.Order()) {
		later := &l.Takings[i]
		if later.Option == nil || later.Term <= t.Last {
			continue
		}
		for _, need := range later.Option.Need.Conjuncts() {
			if need.Pool != nil && need.Pool.Everything && l.CountedAt(later.Term)(need)-need.Weight(t.Credits, false) < need.Amount {
				return ": " + later.Name() + " needs " + need.LackInTime(func(*plan.Need) int64 { return 0 })
			}
		}
	}
	return ""
}
