package planner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// longestReason is the most bytes of a conflict that are told in full.
const longestReason = 240

// whyNotSooner also returns the conflict that a shorter plan runs into, where it had to look for one.
func whyNotSooner(ctx context.Context, l *plan.Layout, schedule *plan.Schedule) (string, *plan.Conflict) {
	c, terms := l.Case, schedule.Totals.Terms
	position, length := slices.Index(c.Minimize, plan.Terms), plan.Count(terms, "term")
	switch {
	case c.Request.Terms > 0:
		return "You asked for exactly " + length + ".", nil
	case terms == 0:
		return "There is nothing left to take.", nil
	case terms == 1:
		return "It all fits in one term.", nil
	case position < 0:
		return "You did not ask for the fewest terms, so a shorter plan may exist.", nil
	case schedule.Bounds.Terms <= 1:
		return "Time ran out before " + length + " was proven the least.", nil
	case schedule.Bounds.Terms < terms:
		return fmt.Sprintf("Time ran out before %s was proven the least. It cannot be done in fewer than %d.", length, schedule.Bounds.Terms), nil
	}
	// The proof is among the plans that are as good in the measures that come first.
	atMost, opening := map[plan.Measure]int64{plan.Terms: int64(terms - 1)}, length+" is the least"
	if earlier := c.Minimize[:position]; position > 0 && probe(ctx, c, atMost).Status != plan.Infeasible {
		var words []string
		for i, value := range schedule.Totals.In(earlier) {
			atMost[earlier[i]] = value
			words = append(words, map[plan.Measure]string{
				plan.Assumptions: "more courses whose conditions cannot be checked", plan.Credits: "more credits", plan.Peak: "a heavier term",
			}[earlier[i]])
		}
		opening += " without " + plan.List(words, "or")
	}
	if words := creditReason(ctx, c, terms-1, atMost); words != "" {
		return opening + ": " + words + ".", nil
	}
	_, assumesNoMore := atMost[plan.Assumptions]
	planned := l.Courses()
	allowed := func(id catalog.ID) bool {
		return !assumesNoMore || !c.Option(id).Assumption || slices.Contains(planned, id)
	}
	if words, chain := chainReason(ctx, l, allowed); words != "" {
		return opening + ": " + words + ".", &plan.Conflict{Courses: chain, Facts: []string{words + "."}}
	}
	if words := loadReason(ctx, c, atMost); words != "" {
		return opening + ": " + words + ".", nil
	}
	causes := blameWithin(ctx, c, atMost, asideWork)
	conflict := tell(c, causes)
	vague := slices.ContainsFunc(causes, func(c *cause) bool { return c.kind == causeCatalog })
	if !vague && len(conflict.Message) <= longestReason && len(conflict.Facts) <= mostFacts {
		return opening + ". " + conflict.Message, conflict
	}
	conflict.Courses = []string{}
	return fmt.Sprintf("%s: no choice of courses fits in %d, given %s.", opening, terms-1, plan.List(obstacles(c, causes), "and")), conflict
}

// obstacles names the kinds of the causes, other than what the student wants to finish.
func obstacles(c *plan.Case, causes []*cause) (kinds []string) {
	for _, cause := range causes {
		switch cause.kind {
		case causeGoal, causeRequirement:
		case causePin:
			kinds = append(kinds, "your pins")
		case causeRequisite, causeExclusion, causeNotAfter:
			kinds = append(kinds, "their requisites")
		case causeBar:
			kinds = append(kinds, "the courses that you cannot take")
		case causeOffering:
			kinds = append(kinds, "their seasons")
		case causeCatalog:
			kinds = append([]string{"their requisites", "their seasons"}, kinds...)
		case causeCap:
			kinds = append(kinds, "the limit of "+usualCap(c).Words()+" a term")
		default:
			kinds = append(kinds, "the limits that you set")
		}
	}
	if len(kinds) == 0 {
		return []string{"what each must count for"}
	}
	return plan.Distinct(kinds)
}

// creditReason is empty unless the fewest credits that any plan takes are more than so many terms hold.
func creditReason(ctx context.Context, c *plan.Case, terms int, atMost map[plan.Measure]int64) string {
	var room credit.Amount
	for term := range terms {
		room += c.Calendar.Limits(term).MaxCredits
	}
	leanest, limits := *c, map[plan.Measure]int64{}
	leanest.Minimize = []plan.Measure{plan.Credits}
	for measure, most := range atMost {
		if measure != plan.Terms {
			limits[measure] = most
		}
	}
	least := solve.Solve(ctx, &leanest, solve.Options{OneThread: true, Work: glanceWork, AtMost: limits}).Bounds.Credits
	if least <= room {
		return ""
	}
	holds := " hold "
	if terms == 1 {
		holds = " holds "
	}
	opening := "you need at least "
	if len(c.Record) > 0 {
		opening = "you still need at least "
	}
	return opening + least.Words() + ", and " + plan.Count(terms, "term") + holds + "only " + room.String()
}

// loadReason is empty unless a higher limit on a term's credits would give a plan within the others.
func loadReason(ctx context.Context, c *plan.Case, atMost map[plan.Measure]int64) string {
	request := c.Request
	request.MaxCredits, request.Minimize = new(credit.Max), []plan.Measure{plan.Peak}
	unlimited, err := plan.NewDraftCase(c.Catalog, request, time.Time{})
	if err != nil {
		return ""
	}
	lightest := solve.Solve(ctx, unlimited, solve.Options{OneThread: true, Work: glanceWork, AtMost: atMost})
	switch limit := usualCap(c); {
	case !lightest.Status.HasPlan():
		return ""
	case lightest.Bounds.Peak > limit:
		return "to finish sooner, some term would need at least " + lightest.Bounds.Peak.Words() + ", and your limit is " + limit.String()
	default:
		return "to finish sooner, some term would need more than your limit of " + limit.Words()
	}
}

// coverage warns where the programs set no credit total, so that the plan may be less than a degree.
func coverage(c *plan.Case) string {
	for _, requirement := range c.Requirements {
		for leaf := range requirement.Rule.Leaves() {
			if leaf.Kind == rule.KindCredits && !leaf.AtMost && len(leaf.Pool.From) == 0 {
				return ""
			}
		}
	}
	if len(c.Requirements) == 0 {
		return ""
	}
	return "This covers the courses of " + plan.List(c.Request.Programs, "and") +
		" only. No credit total is set, so the degree as a whole may take longer."
}
