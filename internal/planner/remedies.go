package planner

import (
	"context"
	"maps"
	"slices"
	"sort"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

const (
	mostRemedies = 6
	// mostChanges is how many changes one remedy may join, where a request has several conflicts.
	mostChanges = 6
	// mostExtraTerms is how many years ahead a term outside the student's seasons is tried.
	mostExtraTerms = 6
)

// Remedy is a small change to a request that has no plan, with which the solver found one.
type Remedy struct {
	Label   string       `json:"label"`
	Request plan.Request `json:"request"`
	Totals  plan.Totals  `json:"totals"`
	// Finish is the last term of that plan, or empty where nothing is left to take.
	Finish string `json:"finish,omitempty"`
}

// addsNothingTo reports whether a remedy is the same as another, or finishes no sooner with more terms of study.
func (r Remedy) addsNothingTo(other Remedy) bool {
	extra := other.Request.ExtraTerms
	return r.Label == other.Label || r.Finish == other.Finish && slices.Contains(extra, r.Finish) && len(extra) < len(r.Request.ExtraTerms)
}

// change loosens a request by 1 up to so many steps, and says what it did.
type change struct {
	steps int
	apply func(request *plan.Request, step int) (label string)
}

func once(label string, apply func(request *plan.Request)) change {
	return change{1, func(request *plan.Request, _ int) string { apply(request); return label }}
}

// remediesFor tries each change that bears on the conflict. Where none but a waiver is enough alone,
// it makes one that clears this conflict and goes on to the next.
func remediesFor(ctx context.Context, c *plan.Case) []Remedy {
	var remedies, waived []Remedy
	var made []change
	collect := func(into []Remedy, changes []change) []Remedy {
		for _, next := range changes {
			if len(into) < mostRemedies {
				remedy, ok := smallest(ctx, c, append(slices.Clip(made), next))
				if ok && !slices.ContainsFunc(into, remedy.addsNothingTo) {
					into = append(into, remedy)
				}
			}
		}
		return into
	}
	for current, causes := c, blame(ctx, c, nil); len(made) < mostChanges && ctx.Err() == nil; {
		changes, waivers := changesFor(current, causes)
		if remedies = collect(nil, changes); len(waived) == 0 {
			waived = collect(nil, waivers)
		}
		if len(remedies) > 0 {
			break
		}
		if len(waived) == 0 {
			changes = append(changes, waivers...)
		}
		told := tell(current, causes).Message
		at := slices.IndexFunc(changes, func(next change) bool {
			loosened, _ := changed(c, append(slices.Clip(made), next), nil)
			if loosened == nil || probe(ctx, loosened, nil).Status != plan.Infeasible {
				return false
			}
			current, causes = loosened, blame(ctx, loosened, nil)
			return tell(current, causes).Message != told
		})
		if at < 0 {
			break
		}
		made = append(made, changes[at])
	}
	return append(append([]Remedy{}, remedies...), waived...)[:min(len(remedies)+len(waived), mostRemedies)]
}

// changed makes each change by its steps, or in full where steps is nil. It gives nil for a request that is not allowed.
func changed(c *plan.Case, changes []change, steps []int) (*plan.Case, []string) {
	request := c.Request
	var labels []string
	for i, change := range changes {
		step := change.steps
		if steps != nil {
			step = steps[i]
		}
		if step > 0 {
			labels = append(labels, change.apply(&request, step))
		}
	}
	loosened, err := plan.NewDraftCase(c.Catalog, request, time.Time{})
	if err != nil {
		return nil, nil
	}
	return loosened, labels
}

// smallest makes the changes in full and, if that gives a plan, takes back as much of each as it can.
func smallest(ctx context.Context, c *plan.Case, changes []change) (Remedy, bool) {
	var found solve.Result
	steps := make([]int, len(changes))
	works := func() bool {
		loosened, _ := changed(c, changes, steps)
		if loosened == nil {
			return false
		}
		result := probe(ctx, loosened, nil)
		if result.Status.HasPlan() {
			found = result
		}
		return result.Status.HasPlan()
	}
	for i, change := range changes {
		steps[i] = change.steps
	}
	if !works() {
		return Remedy{}, false
	}
	for i, change := range changes {
		steps[i] = sort.Search(change.steps, func(step int) bool { steps[i] = step; return works() })
	}
	loosened, labels := changed(c, changes, steps)
	if len(labels) == 0 {
		return Remedy{}, false
	}
	if best := solve.Solve(ctx, loosened, solve.Options{OneThread: true, Work: probeWork}); best.Status.HasPlan() {
		found = best
	}
	if _, err := scheduleOf(loosened, found); err != nil {
		return Remedy{}, false
	}
	remedy := Remedy{Label: joinCommands(labels), Request: loosened.Request, Totals: found.Totals}
	if found.Totals.Terms > 0 {
		remedy.Finish = loosened.TermName(found.Totals.Terms - 1)
	}
	return remedy, true
}

// changesFor lists first what the student can decide alone, then what needs an adviser,
// starting from the root of the trouble, where an exception skips the least.
func changesFor(c *plan.Case, causes []*cause) (changes, waivers []change) {
	var own, asked []change
	for _, cause := range causes {
		own = append(own, cause.ownChanges(c)...)
		asked = append(cause.exceptions(c), asked...)
		waivers = append(waivers, cause.waivers(c)...)
	}
	return slices.Concat(own, extraTerms(c, causes), asked), waivers
}

func (c *cause) ownChanges(k *plan.Case) []change {
	cat, asked := k.Catalog, k.Request
	// Credits rise one at a time, far enough for the heaviest course on top of what was allowed.
	creditSteps := 60
	for i := range cat.Courses {
		creditSteps = max(creditSteps, int(cat.Courses[i].Credits.Max/credit.One)+1)
	}
	raised := func(from credit.Amount, step int) credit.Amount {
		return min((from/credit.One+credit.Amount(step))*credit.One, credit.Max)
	}
	ladder := func(steps int, apply func(r *plan.Request, step int) string) []change {
		return []change{{steps, apply}}
	}
	switch c.kind {
	case causePin:
		code := cat.Course(c.course).Code
		return []change{once("Unpin "+code, func(r *plan.Request) { unpin(cat, r, code) })}
	case causeBar:
		code, verb := cat.Course(c.course).Code, map[plan.Bar]string{plan.BarAvoided: "Stop avoiding ", plan.BarWaived: "Give up the waiver of "}
		if verb, ok := verb[k.Option(c.course).Bar]; ok {
			return []change{once(verb+code, func(r *plan.Request) { allow(cat, r, code) })}
		}
	case causeTerms:
		longer := change{min(40, catalog.MaxTerms-asked.Terms), func(r *plan.Request, step int) string {
			r.Terms = asked.Terms + step
			return "Take " + plan.Count(r.Terms, "term")
		}}
		if asked.MinCredits == 0 && asked.MinCourses == 0 {
			return []change{longer}
		}
		return []change{once("Leave the number of terms open", func(r *plan.Request) { r.Terms = 0 })}
	case causeCap:
		return ladder(creditSteps, func(r *plan.Request, step int) string {
			r.MaxCredits = new(raised(usualCap(k), step))
			return "Allow " + r.MaxCredits.Words() + " a term"
		})
	case causeTermCap:
		return ladder(creditSteps, func(r *plan.Request, step int) string {
			r.TermCredits = maps.Clone(r.TermCredits)
			r.TermCredits[c.name] = raised(asked.TermCredits[c.name], step)
			return "Allow " + r.TermCredits[c.name].Words() + " in " + c.name
		})
	case causeMaxCourses:
		return ladder(30, func(r *plan.Request, step int) string {
			r.MaxCourses = asked.MaxCourses + step
			return "Allow " + plan.Count(r.MaxCourses, "course") + " a term"
		})
	case causeMinCredits:
		return ladder(int((asked.MinCredits+credit.One-1)/credit.One), func(r *plan.Request, step int) string {
			r.MinCredits = max(asked.MinCredits-credit.Amount(step)*credit.One, 0)
			return "Lower the minimum to " + r.MinCredits.Words() + " a term"
		})
	case causeMinCourses:
		return ladder(asked.MinCourses, func(r *plan.Request, step int) string {
			r.MinCourses = asked.MinCourses - step
			return "Lower the minimum to " + plan.Count(r.MinCourses, "course") + " a term"
		})
	case causeMaxShared:
		return ladder(4*creditSteps, func(r *plan.Request, step int) string {
			r.MaxShared = new(raised(*asked.MaxShared, step))
			return "Let your programs share " + r.MaxShared.Words()
		})
	}
	return nil
}

// extraTerms adds one term outside the student's seasons, or all of them: a summer where time is short,
// and any season in which a blamed course runs.
func extraTerms(c *plan.Case, causes []*cause) (changes []change) {
	var seasons []catalog.Season
	for _, cause := range causes {
		if cause.kind == causePin {
			seasons = append(seasons, catalog.Summer)
		} else if cause.kind == causeOffering {
			for _, window := range c.Catalog.Course(cause.course).Offered.In {
				seasons = append(seasons, window.Season)
			}
		}
	}
	for _, season := range plan.Distinct(seasons) {
		if slices.Contains(c.Calendar.Seasons, season) {
			continue
		}
		var names []string
		for term := c.Calendar.Term(0); len(names) < mostExtraTerms; {
			term = term.Next([]catalog.Season{season})
			names = append(names, c.Catalog.Settings.TermName(term))
		}
		study := func(r *plan.Request, names []string) string {
			r.ExtraTerms = plan.Distinct(slices.Concat(r.ExtraTerms, names))
			return "Study in " + plan.List(names, "and") + " too"
		}
		// The steps go through the next few such terms: each alone, then each with those before it.
		changes = append(changes,
			change{len(names), func(r *plan.Request, step int) string { return study(r, names[step-1:step]) }},
			change{len(names), func(r *plan.Request, step int) string { return study(r, names[:step]) }})
	}
	return changes
}

// exceptions are permissions and substitutions.
func (c *cause) exceptions(k *plan.Case) []change {
	substitute := func(asked, given catalog.ID) change {
		code, other := k.Catalog.Course(asked).Code, k.Catalog.Course(given).Code
		return once("Ask to count "+other+" in place of "+code, func(r *plan.Request) {
			substitutions := map[string]string{}
			maps.Copy(substitutions, r.Substitutions)
			substitutions[code], r.Substitutions = other, substitutions
		})
	}
	switch c.kind {
	case causeRequisite:
		code := k.Catalog.Course(c.course).Code
		return []change{once("Ask for permission to take "+code+" without its requisites", func(r *plan.Request) {
			r.Excused = append(slices.Clip(r.Excused), code)
		})}
	case causeExclusion:
		return []change{substitute(c.course, c.other), substitute(c.other, c.course)}
	case causeBar:
		if other := k.Option(c.course).BarredBy; other != catalog.None {
			return []change{substitute(c.course, other)}
		}
	}
	return nil
}

// waivers do without a course or a whole requirement.
func (c *cause) waivers(k *plan.Case) []change {
	if c.kind == causeRequirement {
		requirement := k.Requirements[c.index]
		return []change{once("Ask to have "+requirement.Title()+" waived", func(r *plan.Request) {
			r.WaivedRequirements = append(slices.Clip(r.WaivedRequirements), requirement.Program+": "+requirement.Name)
		})}
	}
	// To waive all that the student asks for is no help.
	if c.need == nil || !c.need.Named() || c.kind == causeGoal && len(wishesOf(k)) == 1 {
		return nil
	}
	code := c.need.Rule.Code
	return []change{once("Ask to have "+code+" waived", func(r *plan.Request) { r.Waived = append(slices.Clip(r.Waived), code) })}
}
