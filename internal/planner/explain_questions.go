package planner

import (
	"context"
	"slices"
	"strings"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// mostShortcuts is how many conditions are asked about for the terms that they would save.
const mostShortcuts = 3

// Question asks about a condition. A yes belongs in the request's Granted, and a no in its Denied.
type Question struct {
	Condition string   `json:"condition"`
	Courses   []string `json:"courses"`
	Text      string   `json:"text"`
	// SavesTerms is above zero where a yes gives a shorter plan.
	SavesTerms int `json:"saves_terms,omitempty"`
}

// questionsFor lists the conditions that would save time, then those that the plan assumes, the widest first.
func questionsFor(ctx context.Context, l *plan.Layout) []Question {
	var assumed []Question
	for _, assumption := range l.Assumptions() {
		at := slices.IndexFunc(assumed, about(assumption.Condition))
		if at < 0 {
			at, assumed = len(assumed), append(assumed, Question{Condition: assumption.Condition})
		}
		assumed[at].Courses = append(assumed[at].Courses, assumption.Course)
	}
	slices.SortStableFunc(assumed, func(a, b Question) int { return len(b.Courses) - len(a.Courses) })
	questions := shortcuts(ctx, l, openConditions(l.Case), []Question{})
	for _, q := range assumed {
		if !slices.ContainsFunc(questions, about(q.Condition)) {
			q.Text = asking(q.Condition) + "? The plan assumes so for " + plan.List(q.Courses, "and") + "."
			questions = append(questions, q)
		}
	}
	return questions
}

// asking is the start of a question. The commonest conditions are read into one wording each, and are not things that one meets.
func asking(condition string) string {
	switch key := strings.ToLower(condition); {
	case key == "equivalent":
		return "Have you done the equivalent of the prerequisites"
	case strings.HasPrefix(key, "permission"), strings.HasSuffix(key, " standing"):
		return "Do you have “" + condition + "”"
	}
	return "Do you meet “" + condition + "”"
}

func about(condition string) func(Question) bool {
	return func(q Question) bool { return catalog.ConditionKey(q.Condition) == catalog.ConditionKey(condition) }
}

func conditionsOf(course *catalog.Course) (conditions []string) {
	for leaf := range rule.All(course.Prerequisites, course.Corequisites).Leaves() {
		if leaf.Kind == rule.KindCondition {
			conditions = append(conditions, leaf.Text)
		}
	}
	return conditions
}

// openConditions lists the unanswered conditions of the courses that could matter.
func openConditions(c *plan.Case) (open []string) {
	settled := map[string]bool{}
	for _, answered := range slices.Concat(c.Request.Granted, c.Request.Denied) {
		settled[catalog.ConditionKey(answered)] = true
	}
	for _, id := range coursesBehind(c, wishesOf(c)) {
		for _, condition := range conditionsOf(c.Catalog.Course(id)) {
			if key := catalog.ConditionKey(condition); !settled[key] && c.Catalog.Settings.Meanings[key] == nil {
				settled[key], open = true, append(open, condition)
			}
		}
	}
	return open
}

// shortcuts adds the conditions that each save a term. It grants many at once, and looks closer only where that helps.
func shortcuts(ctx context.Context, l *plan.Layout, conditions []string, found []Question) []Question {
	totals, request := l.Totals(), l.Case.Request
	if len(conditions) == 0 || len(found) == mostShortcuts || totals.Terms < 2 || ctx.Err() != nil {
		return found
	}
	request.Granted = slices.Concat(request.Granted, conditions)
	granted, err := plan.NewDraftCase(l.Case.Catalog, request, time.Time{})
	if err != nil || !probeWithin(ctx, granted, map[plan.Measure]int64{
		plan.Terms: int64(totals.Terms - 1), plan.Assumptions: int64(totals.Assumptions),
	}, 2*glanceWork).Status.HasPlan() {
		return found
	}
	if half := len(conditions) / 2; half > 0 {
		return shortcuts(ctx, l, conditions[half:], shortcuts(ctx, l, conditions[:half], found))
	}
	if at := slices.Index(granted.Minimize, plan.Terms); at >= 0 {
		granted.Minimize = granted.Minimize[:at+1] // the later measures do not matter here
	}
	best := solve.Solve(ctx, granted, solve.Options{OneThread: true, Work: probeWork})
	if !best.Status.HasPlan() || best.Totals.Terms >= totals.Terms {
		return found
	}
	q := Question{Condition: conditions[0], SavesTerms: totals.Terms - best.Totals.Terms}
	// The courses that lean on the answer are those that would be assumed, or out of reach, without it.
	without := l.Case.Place(best.Placements)
	for _, t := range without.Takings {
		named := slices.ContainsFunc(conditionsOf(l.Case.Catalog.Course(t.Course)), func(text string) bool { return about(text)(q) })
		if named && (t.Option.Assumption || !t.Option.Need.Met(without.CountedAt(t.Term))) {
			q.Courses = append(q.Courses, t.Code)
		}
	}
	if q.Courses = plan.Distinct(q.Courses); len(q.Courses) == 0 {
		return found
	}
	q.Text = asking(q.Condition) + " for " + plan.List(q.Courses, "and") + "? It would save " + plan.Count(q.SavesTerms, "term") + "."
	return append(found, q)
}
