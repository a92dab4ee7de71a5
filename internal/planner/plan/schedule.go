package plan

import (
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
)

// Format names the JSON form of a [Schedule].
const Format = "termwise.schedule/1"

// Status says what is known about a plan.
type Status string

// The statuses.
const (
	Optimal    Status = "optimal"    // proven best in every measure asked for
	Feasible   Status = "feasible"   // valid, but not proven best
	Infeasible Status = "infeasible" // proven that there is no plan
	Unknown    Status = "unknown"    // time ran out with no plan
)

// HasPlan reports whether a plan was found.
func (s Status) HasPlan() bool { return s == Optimal || s == Feasible }

// Placement is one planned taking of a course, by the index of its first term.
type Placement struct {
	Course catalog.ID
	Term   int
}

// Claim is what one requirement counts: indexes into [Case.Record] and into the plan's placements.
type Claim struct{ Records, Placements []int }

// Totals holds a value of each measure.
type Totals struct {
	Assumptions int           `json:"assumptions"`
	Terms       int           `json:"terms"`
	Credits     credit.Amount `json:"credits"`
	Peak        credit.Amount `json:"peak"`
	Changes     int           `json:"changes,omitempty"`
}

// Schedule is a plan as it is printed and exported.
type Schedule struct {
	Format       string              `json:"format"`
	Status       Status              `json:"status"`
	Terms        []ScheduledTerm     `json:"terms"`
	Totals       Totals              `json:"totals"`
	Bounds       Totals              `json:"bounds"`
	Requirements []FilledRequirement `json:"requirements"`
	Assumes      []Assumption        `json:"assumes"`
	Warnings     []string            `json:"warnings"`
	Conflict     *Conflict           `json:"conflict,omitempty"`
	SolveMS      float64             `json:"solve_ms"`
	Request      *Request            `json:"request,omitempty"`
	// Name and Note are the student's own, in the export of a saved plan.
	Name string `json:"name,omitempty"`
	Note string `json:"note,omitempty"`
}

// ScheduledTerm is one term of a [Schedule], with its courses in an order that can be followed.
type ScheduledTerm struct {
	Name    string            `json:"name"`
	Credits credit.Amount     `json:"credits"`
	Courses []ScheduledCourse `json:"courses"`
}

// ScheduledCourse is a course in one term. One that runs for several is listed in each, with its share of credits.
type ScheduledCourse struct {
	Code    string        `json:"code"`
	Title   string        `json:"title"`
	Credits credit.Amount `json:"credits"`
	// Free marks a course that is there only for its credits.
	Free bool `json:"free,omitempty"`
	// Custom marks a placeholder or a course of the student's own, as [Entry.Custom] does.
	Custom bool   `json:"custom,omitempty"`
	Note   string `json:"note,omitempty"`
}

// FilledRequirement lists the planned and completed courses that a requirement uses.
type FilledRequirement struct {
	Program     string   `json:"program"`
	Requirement string   `json:"requirement"`
	Courses     []string `json:"courses"`
	// ByHand lists its conditions, and its codes that the catalog lacks, which were taken as met.
	ByHand []string `json:"by_hand"`
}

// Assumption is a condition of a planned course that could not be checked.
type Assumption struct {
	Course    string `json:"course"`
	Condition string `json:"condition"`
}

// Conflict is the reason why there is no plan.
type Conflict struct {
	Courses []string `json:"courses"`
	Message string   `json:"message"`
	// Facts are the sentences of the reason, one by one and all of them.
	Facts []string `json:"facts"`
}

// In lists the values of some measures, with credits in hundredths.
func (t Totals) In(measures []Measure) []int64 {
	values := make([]int64, len(measures))
	for i, measure := range measures {
		switch measure {
		case Assumptions:
			values[i] = int64(t.Assumptions)
		case Terms:
			values[i] = int64(t.Terms)
		case Credits:
			values[i] = int64(t.Credits)
		case Peak:
			values[i] = int64(t.Peak)
		case Changes:
			values[i] = int64(t.Changes)
		}
	}
	return values
}
