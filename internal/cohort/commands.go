package cohort

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"termwise/internal/batch"
	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

// lengthOnly leaves out the measures that have no say in a plan's length, and take most of a search.
var lengthOnly = []plan.Measure{plan.Assumptions, plan.Terms}

// Handlers are the kinds of command that a forecast needs a worker to know.
func Handlers() []batch.Handler {
	return []batch.Handler{batch.Handle[PlanStudent](), batch.Handle[VerifyPlan](), batch.Handle[CheckProgram]()}
}

func encodeCatalog(cat *catalog.Catalog) ([]byte, error) {
	contents := catalog.Contents{Courses: make([]catalog.Course, len(cat.Courses)), Programs: cat.Programs, Settings: cat.Settings}
	for i, course := range cat.Courses {
		course.Description, course.Wording = "", "" // most of the bytes, and of no use to a plan
		contents.Courses[i] = course
	}
	return json.Marshal(contents)
}

func decodeCatalog(data []byte) (*catalog.Catalog, error) {
	var contents catalog.Contents
	if err := json.Unmarshal(data, &contents); err != nil {
		return nil, err
	}
	return catalog.New(contents), nil
}

// Setting is what a command takes for granted, so that no clock and no machine has a say in its result.
type Setting struct {
	Catalog batch.Hash `json:"catalog"`
	Today   time.Time  `json:"today"`
	// Work is the steps that a search may take.
	Work int64 `json:"work"`
}

func (s Setting) catalog(ctx context.Context, blobs *batch.Blobs) (*catalog.Catalog, error) {
	return batch.Load(ctx, blobs, s.Catalog, decodeCatalog)
}

// PlanStudent finds one student's plan.
type PlanStudent struct {
	Setting
	Request plan.Request `json:"request"`
	// Brief leaves out the reason where there is no plan, which costs more than a plan.
	Brief bool `json:"brief,omitempty"`
}

// Outcome is a plan, or the reason why there is none.
type Outcome struct {
	// Status is empty where the request itself is wrong.
	Status      plan.Status `json:"status,omitempty"`
	Reason      string      `json:"reason,omitempty"`
	Terms       int         `json:"terms,omitempty"`
	Assumptions int         `json:"assumptions,omitempty"`
	Seats       Seats       `json:"seats,omitempty"`
	Warnings    []string    `json:"warnings,omitempty"`
}

func (o *Outcome) planned() bool { return o.Reason == "" }

// Kind names the command.
func (PlanStudent) Kind() string { return "plan-student" }

// Execute plans on the run's catalog.
func (p PlanStudent) Execute(ctx context.Context, blobs *batch.Blobs) (Outcome, error) {
	cat, err := p.catalog(ctx, blobs)
	if err != nil {
		return Outcome{}, err
	}
	c, err := plan.NewCase(cat, p.Request, p.Today)
	if wrong, ok := errors.AsType[*plan.RequestError](err); ok {
		return Outcome{Reason: wrong.Error()}, nil
	} else if err != nil {
		return Outcome{}, err
	}
	booking, err := planner.Book(ctx, c, solve.Options{Work: p.Work, OneThread: true})
	outcome := Outcome{Status: booking.Status, Terms: booking.Totals.Terms, Assumptions: booking.Totals.Assumptions, Seats: booking.Seats}
	outcome.Warnings = c.Warnings()
	switch {
	case booking.Status == plan.Unknown:
		outcome.Reason = "No plan was found within the work allowed for one student."
	case booking.Status == plan.Infeasible && p.Brief:
		outcome.Reason = "There is no plan."
	case booking.Status == plan.Infeasible:
		outcome.Reason = planner.WhyNoPlan(ctx, c)
	}
	return outcome, err
}

// VerifyPlan judges a plan from its courses and terms alone, as "termwise verify" does.
type VerifyPlan struct {
	Setting
	Request plan.Request `json:"request"`
	Seats   Seats        `json:"seats"`
}

// Kind names the command.
func (VerifyPlan) Kind() string { return "verify-plan" }

// Execute lists the plan's problems.
func (v VerifyPlan) Execute(ctx context.Context, blobs *batch.Blobs) ([]string, error) {
	cat, err := v.catalog(ctx, blobs)
	if err != nil {
		return nil, err
	}
	c, err := plan.NewCase(cat, v.Request, v.Today)
	if err != nil {
		return nil, err
	}
	var entries []plan.Entry
	termsSeen := map[catalog.ID]int{}
	for _, seat := range v.Seats {
		course := cat.Course(seat.Course)
		term, studied := c.Calendar.Index(seat.Term)
		if !studied {
			return []string{course.Code + " is in " + cat.Settings.TermName(seat.Term) + ", when the student does not study."}, nil
		}
		if termsSeen[seat.Course]%course.Length == 0 {
			entries = append(entries, plan.Entry{Code: course.Code, Term: term})
		}
		termsSeen[seat.Course]++
	}
	verdict, err := c.Lay(entries).Verify(ctx)
	var problems []string
	for _, problem := range verdict.Problems {
		problems = append(problems, problem.Message)
	}
	return problems, err
}

// CheckProgram finds how soon a new student could finish a program, if at all.
type CheckProgram struct {
	Setting
	Program string `json:"program"`
	// Start is the student's first term, or empty for the next.
	Start string `json:"start,omitempty"`
}

// Kind names the command.
func (CheckProgram) Kind() string { return "check-program" }

// Execute gives an outcome with no seats.
func (c CheckProgram) Execute(ctx context.Context, blobs *batch.Blobs) (Outcome, error) {
	request := plan.Request{Programs: []string{c.Program}, Start: c.Start, Minimize: lengthOnly}
	outcome, err := PlanStudent{Setting: c.Setting, Request: request, Brief: true}.Execute(ctx, blobs)
	outcome.Seats = nil
	return outcome, err
}
