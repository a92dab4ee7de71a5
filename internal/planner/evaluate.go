package planner

import (
	"context"
	"iter"
	"slices"

	"termwise/internal/planner/plan"
	"termwise/internal/sched"
)

// Part is one task of an evaluation.
type Part string

// The parts.
const (
	PartCourses    Part = "courses"
	PartOfferings  Part = "offerings"
	PartRequisites Part = "requisites"
	PartLoads      Part = "loads"
	PartAudit      Part = "audit"
	PartSlack      Part = "slack"
	PartMetrics    Part = "metrics"
)

// Checks are the parts that together decide whether a plan is valid.
var Checks = []Part{PartCourses, PartOfferings, PartRequisites, PartLoads, PartAudit}

// Evaluation is what was learned of a plan by the deadline. It is Valid only where all the [Checks] have passed it.
type Evaluation struct {
	plan.Verdict
	// Unchecked are the parts that were asked for and not ready in time.
	Unchecked []Part       `json:"unchecked,omitempty"`
	Claims    []plan.Claim `json:"-"`
	// Slack is by entry, as [Slack] gives it.
	Slack   []int    `json:"-"`
	Metrics *Metrics `json:"-"`
}

// evaluationFlow is the task graph that every evaluation runs.
type evaluationFlow struct {
	flow    sched.Flow[*plan.Layout]
	tasks   map[Part]sched.AnyTask
	checks  []sched.Task[[]plan.Problem]
	audit   sched.Task[plan.Audit]
	slack   sched.Task[[]int]
	metrics sched.Task[Metrics]
}

var evaluation = newEvaluationFlow()

func newEvaluationFlow() *evaluationFlow {
	e := &evaluationFlow{tasks: map[Part]sched.AnyTask{}}
	check := func(part Part, problems func(*plan.Layout, func(plan.Problem) bool)) {
		e.checks = append(e.checks, addPart(e, part, func(_ context.Context, l *plan.Layout) ([]plan.Problem, error) {
			return slices.Collect(iter.Seq[plan.Problem](func(yield func(plan.Problem) bool) { problems(l, yield) })), nil
		}))
	}
	check(PartCourses, (*plan.Layout).CourseProblems)
	check(PartOfferings, (*plan.Layout).OfferingProblems)
	check(PartRequisites, (*plan.Layout).RequisiteProblems)
	check(PartLoads, (*plan.Layout).LoadProblems)
	e.audit = addPart(e, PartAudit, func(ctx context.Context, l *plan.Layout) (plan.Audit, error) { return l.Audit(ctx) })
	e.slack = addPart(e, PartSlack, func(_ context.Context, l *plan.Layout) ([]int, error) { return Slack(l), nil })
	e.metrics = addPart(e, PartMetrics, func(_ context.Context, l *plan.Layout) (Metrics, error) {
		return MetricsOf(l.Case.Catalog, l.Courses()), nil
	})
	return e
}

func addPart[T any](e *evaluationFlow, part Part, work func(context.Context, *plan.Layout) (T, error)) sched.Task[T] {
	task := sched.Add(&e.flow, string(part), func(ctx context.Context, l *plan.Layout, _ sched.Deps) (T, error) { return work(ctx, l) })
	e.tasks[part] = task
	return task
}

// Evaluate runs the parts asked for, or the [Checks], as High work. When the context ends it returns
// what is ready. An error is a fault in one of the parts, and never a problem with the plan.
func Evaluate(ctx context.Context, pool *sched.Pool, l *plan.Layout, parts ...Part) (Evaluation, error) {
	if len(parts) == 0 {
		parts = Checks
	}
	targets := make([]sched.AnyTask, len(parts))
	for i, part := range parts {
		targets[i] = evaluation.tasks[part]
	}
	results := evaluation.flow.Run(ctx, pool, sched.High, l, targets...)

	var problems []plan.Problem
	audit, err := evaluation.audit.Result(results)
	complete := err == nil
	for _, check := range evaluation.checks {
		found, err := check.Result(results)
		problems, complete = append(problems, found...), complete && err == nil
	}
	e := Evaluation{Verdict: l.Verdict(problems, audit), Claims: audit.Claims}
	e.Valid = e.Valid && complete
	if slack, err := evaluation.slack.Result(results); err == nil {
		e.Slack = slack
	}
	if metrics, err := evaluation.metrics.Result(results); err == nil {
		e.Metrics = &metrics
	}
	for _, name := range results.Unfinished() {
		e.Unchecked = append(e.Unchecked, Part(name))
	}
	return e, results.Err()
}
