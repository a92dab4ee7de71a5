package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// whyNotSooner also returns the conflict that a shorter plan runs into, where it had to look for one.
func whyNotSooner(ctx context.Context, c *plan.Case, schedule *plan.Schedule) (string, *plan.Conflict) {
	terms := schedule.Totals.Terms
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
	causes := blame(ctx, c, atMost)
	conflict := tell(c, causes)
	if words := chainReason(c, causes); words != "" {
		return opening + ": " + words + ".", conflict
	}
	if len(conflict.Facts) > 3 && !slices.ContainsFunc(causes, func(c *cause) bool { return c.kind > causeRequisite || c.kind == causePin }) {
		if chain := chainThrough(c, schedule); chain != nil {
			return opening + ": " + strings.Join(chain, " → ") + " must be taken one after another, and no other choice of prerequisites is quicker.", conflict
		}
	}
	return opening + ". " + conflict.Message, conflict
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
	least := solve.Solve(ctx, &leanest, solve.Options{OneThread: true, Work: probeWork, AtMost: limits}).Bounds.Credits
	if least <= room {
		return ""
	}
	holds := " hold "
	if terms == 1 {
		holds = " holds "
	}
	return "you need at least " + least.Words() + ", and " + plan.Count(terms, "term") + holds + "only " + room.String()
}

// chainReason is empty unless the causes are one chain of prerequisites and the seasons of its courses.
func chainReason(c *plan.Case, causes []*cause) string {
	var chain, seasons []string
	last := catalog.None
	for _, cause := range causes {
		single := cause.need != nil && cause.need.Named() && len(cause.need.Pool.Courses) == 1
		switch {
		case cause.kind == causeOffering:
			seasons = append(seasons, c.Catalog.Course(cause.course).Code+" "+c.OfferingWords(cause.course))
			continue
		case single && cause.kind == causeRequisite && cause.course == last && cause.need.Timing == plan.Before:
		case single && cause.kind <= causeRequirement && last == catalog.None:
		default:
			return ""
		}
		last = cause.need.Pool.Courses[0]
		code := c.Catalog.Course(last).Code
		if length := c.Option(last).Length; length > 1 {
			code += " (" + plan.Count(length, "term") + ")"
		}
		chain = append(chain, code)
	}
	if len(chain) < 2 {
		return ""
	}
	slices.Reverse(chain)
	words := strings.Join(chain, " → ") + " must be taken one after another"
	if len(seasons) > 0 {
		slices.Reverse(seasons)
		words += ", and " + plan.List(seasons, "and")
	}
	return words
}

// chainThrough finds a course in every term of a plan, each of which the next names as a prerequisite. It may be nil.
func chainThrough(c *plan.Case, schedule *plan.Schedule) []string {
	chains := map[catalog.ID][]string{} // by the course of the last term that ends each
	var whole []string
	for term, scheduled := range schedule.Terms {
		longer := map[catalog.ID][]string{}
		for _, course := range scheduled.Courses {
			id, _ := c.Catalog.Lookup(course.Code)
			var before []string
			for leaf := range c.Option(id).Need.Leaves() {
				for at := 0; leaf.Named() && leaf.Timing == plan.Before && leaf.Earned == 0 && before == nil && at < len(leaf.Pool.Courses); at++ {
					before = chains[leaf.Pool.Courses[at]]
				}
			}
			if len(before) == term {
				whole = append(slices.Clone(before), course.Code)
				longer[id] = whole
			}
		}
		chains = longer
	}
	if len(whole) < len(schedule.Terms) {
		return nil
	}
	return whole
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
