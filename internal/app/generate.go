package app

import (
	"context"
	"slices"
	"time"

	"termwise/examples"
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

const (
	// SearchTime is the longest that a search started from a page runs.
	SearchTime = 10 * time.Second
	// insteadTime bounds the search for the stand-ins of all of a plan's electives.
	insteadTime = time.Second
	// mostInstead is how many stand-ins are kept for one elective.
	mostInstead = 8
)

// Result is the answer to a request. It is kept in memory until it is saved as a plan.
type Result struct {
	store.Document
	Questions []planner.Question
	// Remedies are the smallest changes that give a plan, where there is none.
	Remedies []planner.Remedy
	// Nth counts the equally good plans that were shown before this one, which is the Last where no other was found.
	Nth  int
	Last bool

	version store.VersionID
	first   *plan.Schedule
}

// HasPlan reports whether a plan was found.
func (r *Result) HasPlan() bool {
	return r.Proof.Schedule.Status.HasPlan()
}

func (r *Result) size() int {
	const perCourse = 1000
	return perCourse * (len(r.Entries) + len(r.Request.Completed)*(1+len(r.Remedies)))
}

// Generate starts the search for the best plan in a catalog that the user has loaded. A wrong request is refused at once.
func (a *App) Generate(user *User, snap *Snapshot, request plan.Request) (*Job[*Result], error) {
	options := planner.GenerateOptions{Today: a.now()}
	if _, err := plan.NewCase(snap.Catalog, request, options.Today); err != nil {
		return nil, err
	}
	return startJob(a, user, "generate", (*Result).size, func(ctx context.Context, _ func(int, int)) (*Result, error) {
		timed, cancel := sched.Within(ctx, SearchTime)
		defer cancel()
		schedule, err := planner.Generate(timed, snap.Catalog, request, options)
		if err != nil {
			return nil, err
		}
		return explained(ctx, snap, &Result{first: &schedule}, schedule, options)
	})
}

// explained fills in a result from a schedule.
func explained(ctx context.Context, snap *Snapshot, result *Result, schedule plan.Schedule, options planner.GenerateOptions) (*Result, error) {
	student, entries, err := openSchedule(snap, &schedule, options.Today)
	if err != nil {
		return nil, err
	}
	explanation, err := planner.Explain(ctx, snap.Catalog, &schedule, options)
	if err != nil {
		return nil, err
	}
	proof := &store.Proof{
		Schedule: schedule, Sooner: explanation.Sooner, Covers: explanation.Covers, Critical: explanation.Critical,
		Reasons: map[string]string{}, Instead: map[string][]string{},
	}
	for _, reason := range explanation.Reasons {
		proof.Reasons[reason.Course] = reason.Why
	}
	ctx, cancel := sched.Within(ctx, insteadTime)
	defer cancel()
	layout := student.Lay(entries)
	for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
		if others := planner.FirstAlternatives(ctx, layout, i, mostInstead); len(others) > 0 {
			proof.Instead[entries[i].Code] = planner.CodesOf(snap.Catalog, others)
		}
	}
	result.Document = store.Document{Request: student.Request, Entries: entries, Proof: proof}
	result.Questions, result.Remedies, result.version = explanation.Questions, explanation.Remedies, snap.Version.ID
	return result, nil
}

// GenerateDemo plans the demo's sample student, from the next term to begin in the sample's season.
func (a *App) GenerateDemo(ctx context.Context, user *User) (*Job[*Result], error) {
	snap, err := a.Catalog(ctx, user, DemoID)
	if err != nil {
		return nil, err
	}
	request, err := plan.ReadRequest(examples.Request)
	if err != nil {
		return nil, err
	}
	request.Start = plan.NextToBegin(a.now(), []catalog.Season{catalog.Fall}).String()
	return a.Generate(user, snap, request)
}

// GenerateTyped stores a few typed courses as a catalog of the user's, and plans all of them.
func (a *App) GenerateTyped(ctx context.Context, user *User, text string, perTerm int, asTyped bool) (*Job[*Result], error) {
	if err := a.pace(user); err != nil {
		return nil, err
	}
	checked, err := promptly(ctx, a, "read typed courses", func(ctx context.Context) (*Checked, error) {
		read, err := sheet.ReadTyped(ctx, text, sheet.Options{AddMissing: asTyped})
		if err != nil {
			return nil, err
		}
		return newChecked(read.Contents), nil
	})
	if err != nil {
		return nil, err
	}
	if checked.Report.HasErrors() {
		return nil, &Error{Invalid, checked.Report.Findings[0].Message}
	}
	snap, err := a.publishNew(ctx, user, shortName("Typed courses, from "+checked.Catalog.Courses[0].Code), checked)
	if err != nil {
		return nil, err
	}
	// The only limit is the one that was typed, so the cap leaves room for the heaviest courses.
	var heaviest credit.Amount
	for i := range snap.Catalog.Courses {
		heaviest = max(heaviest, snap.Catalog.Courses[i].Credits.Min)
	}
	return a.Generate(user, snap, plan.Request{Goal: plan.GoalAll, MaxCourses: perTerm, MaxCredits: new(min(max(heaviest, credit.One)*credit.Amount(perTerm), credit.Max))})
}

// Result finds a search.
func (a *App) Result(user *User, id string) (*Job[*Result], error) {
	return findJob[*Job[*Result]](a, user, id)
}

func (a *App) finishedResult(ctx context.Context, user *User, id string) (*Result, error) {
	job, err := a.Result(user, id)
	if err != nil {
		return nil, err
	}
	return job.Result(ctx)
}

func (a *App) resultCatalog(ctx context.Context, user *User, result *Result) (*Snapshot, error) {
	snap, err := a.snapshotAt(ctx, result.version)
	if err != nil {
		return nil, err
	}
	return snap, user.AccessTo(snap.Info).require(View, "catalog")
}

func (a *App) openResult(ctx context.Context, user *User, id string) (*Result, *Snapshot, error) {
	result, err := a.finishedResult(ctx, user, id)
	if err != nil {
		return nil, nil, err
	}
	snap, err := a.resultCatalog(ctx, user, result)
	return result, snap, err
}

// ViewResult sets out a finished search's plan.
func (a *App) ViewResult(ctx context.Context, user *User, id string) (*PlanView, error) {
	result, snap, err := a.openResult(ctx, user, id)
	if err != nil {
		return nil, err
	}
	return a.viewPlan(ctx, snap, result.Document)
}

// ResultRequest is what a search was asked to do.
func (a *App) ResultRequest(ctx context.Context, user *User, id string) (plan.Request, error) {
	result, err := a.finishedResult(ctx, user, id)
	if err != nil {
		return plan.Request{}, err
	}
	return result.Request, nil
}

// Answer searches again, with a result's questions answered. The keys are positions in [Result.Questions].
func (a *App) Answer(ctx context.Context, user *User, id string, holds map[int]bool) (*Job[*Result], error) {
	result, snap, err := a.openResult(ctx, user, id)
	if err != nil {
		return nil, err
	}
	request := result.Request
	for i, question := range result.Questions {
		if yes, answered := holds[i]; yes {
			request.Granted = append(slices.Clip(request.Granted), question.Condition)
		} else if answered {
			request.Denied = append(slices.Clip(request.Denied), question.Condition)
		}
	}
	return a.Generate(user, snap, request)
}

// Remedy searches again, with one of a result's remedies applied.
func (a *App) Remedy(ctx context.Context, user *User, id string, nth int) (*Job[*Result], error) {
	result, snap, err := a.openResult(ctx, user, id)
	if err != nil {
		return nil, err
	}
	if nth < 0 || nth >= len(result.Remedies) {
		return nil, &Error{Invalid, "That is not one of the changes offered."}
	}
	return a.Generate(user, snap, result.Remedies[nth].Request)
}

// OtherPlan searches for an equally good plan that differs from a result and from those shown before it.
func (a *App) OtherPlan(ctx context.Context, user *User, id string) (*Job[*Result], error) {
	last, snap, err := a.openResult(ctx, user, id)
	if err != nil {
		return nil, err
	}
	if !last.HasPlan() {
		return nil, &Error{Invalid, "There is no plan to differ from."}
	}
	options := planner.GenerateOptions{Today: a.now()}
	return startJob(a, user, "find another plan", (*Result).size, func(ctx context.Context, _ func(int, int)) (*Result, error) {
		timed, cancel := sched.Within(ctx, SearchTime)
		defer cancel()
		others, err := planner.OtherPlans(timed, snap.Catalog, last.first, last.Nth+1, options)
		if err != nil {
			return nil, err
		}
		if len(others) <= last.Nth {
			same := *last
			same.Last = true
			return &same, nil
		}
		return explained(ctx, snap, &Result{Nth: last.Nth + 1, first: last.first}, others[last.Nth], options)
	})
}
