// Package plan gives requests and plans their meaning.
//
// [NewCase] reads a [Request] against a catalog. The verifier, the audit and the solver all
// work from the resulting [Case], so each rule of the contract is resolved in one place.
//
// The package does no I/O and never modifies its arguments.
package plan

import "termwise/internal/catalog/credit"

// Request is what a student asks for. docs/formats.md gives each key's meaning.
type Request struct {
	ID       string   `json:"id,omitempty"`
	Goal     string   `json:"goal,omitempty"`
	Programs []string `json:"programs,omitempty"`

	Completed          []Completed       `json:"completed,omitempty"`
	Substitutions      map[string]string `json:"substitutions,omitempty"`
	WaivedRequirements []string          `json:"waived_requirements,omitempty"`
	Waived             []string          `json:"waived,omitempty"`
	Granted            []string          `json:"granted,omitempty"`
	Denied             []string          `json:"denied,omitempty"`
	Excused            []string          `json:"excused,omitempty"`

	Start   string   `json:"start,omitempty"`
	Seasons []string `json:"seasons,omitempty"`
	// ExtraTerms are single terms outside Seasons, such as one summer.
	ExtraTerms  []string                 `json:"extra_terms,omitempty"`
	MaxCredits  *credit.Amount           `json:"max_credits,omitempty"`
	MinCredits  credit.Amount            `json:"min_credits,omitempty"`
	MaxCourses  int                      `json:"max_courses,omitempty"`
	MinCourses  int                      `json:"min_courses,omitempty"`
	TermCredits map[string]credit.Amount `json:"term_credits,omitempty"`
	Terms       int                      `json:"terms,omitempty"`

	Pinned    map[string]string        `json:"pinned,omitempty"`
	Avoid     []string                 `json:"avoid,omitempty"`
	Prefer    []string                 `json:"prefer,omitempty"`
	Credits   map[string]credit.Amount `json:"credits,omitempty"`
	MaxShared *credit.Amount           `json:"max_shared,omitempty"`
	Minimize  []Measure                `json:"minimize,omitempty"`
}

// GoalAll asks for every course of the catalog.
const GoalAll = "all"

// Completed is a course that is finished or in progress.
type Completed struct {
	Code        string         `json:"code"`
	Grade       string         `json:"grade,omitempty"`
	Credits     *credit.Amount `json:"credits,omitempty"`
	Term        string         `json:"term,omitempty"`
	Institution string         `json:"institution,omitempty"`
	CountsAs    string         `json:"counts_as,omitempty"`
}

// Measure is something that a plan should have little of.
type Measure string

// The measures.
const (
	Assumptions Measure = "assumptions"
	Terms       Measure = "terms"
	Credits     Measure = "credits"
	Peak        Measure = "peak"
	// Changes counts the courses added, dropped or moved from a given plan. Requests cannot name it.
	Changes Measure = "changes"
)

// Measures are those that a request can name, in their default order.
var Measures = []Measure{Assumptions, Terms, Credits, Peak}

// RequestError says which key of a request is wrong, and why.
type RequestError struct{ Key, Cause string }

func (e *RequestError) Error() string { return e.Key + ": " + e.Cause }
