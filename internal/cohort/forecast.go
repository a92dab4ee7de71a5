// Package cohort plans for many students on the workers of package batch, and sums the seats that they need.
package cohort

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"slices"
	"time"

	"termwise/internal/batch"
	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/sheet"
)

// DefaultWork is the steps that one student's search may take.
const DefaultWork = 20_000_000

// Forecast is a question about a cohort.
type Forecast struct {
	Catalog  *catalog.Catalog
	Students iter.Seq2[sheet.Student, error]
	// Defaults has the keys that students' requests leave out.
	Defaults plan.Request
	// Today decides the first term of a student who names none.
	Today time.Time
	// Work is the steps that one search may take (DefaultWork).
	Work int64
	// Changes, where there are any, make the forecast a what-if.
	Changes []Change
	// Verify has a worker judge each plan afresh, besides the check that every plan passes.
	Verify bool
	// Patience, where above zero, is how long to wait for a worker.
	Patience time.Duration
	// Each, which may be nil, is told of each student who is done, in any order. The seats are nil where there is no plan.
	Each func(row int, seats Seats)
}

// Run answers the forecast. Where it stops short, another run of the same name takes up its results.
// Once the report is safe, [batch.Queue.Forget] removes them.
func (f Forecast) Run(ctx context.Context, queue *batch.Queue, name batch.Hash) (*Report, error) {
	r := &runner{Forecast: f, tally: newTally(), seen: map[batch.Hash]int{}, warnings: map[string]Warning{}}
	r.report = Report{Failed: []Failure{}, Warnings: []Warning{}, Terms: []TermDemand{}, Demand: []Demand{}, Electives: []Share{}}
	var err error
	if len(f.Changes) > 0 {
		if r.changed, err = Changed(f.Catalog, f.Changes); err != nil {
			return nil, err
		}
		r.report.WhatIf = &Impact{Changes: f.Changes, Delayed: []Setback{}, Programs: []Setback{}}
	}
	if r.run, err = queue.Start(ctx, name); err != nil {
		return nil, err
	}
	r.run.Patience = f.Patience
	if err := r.planAll(ctx); err != nil {
		_ = r.run.Suspend(ctx) // tasks that stay behind cost the workers a few seconds
		return nil, err
	}
	r.tally.writeTo(&r.report, f.Catalog)
	slices.SortFunc(r.report.Failed, func(a, b Failure) int { return cmp.Compare(a.Row, b.Row) })
	r.report.Warnings = slices.AppendSeq(r.report.Warnings, maps.Values(r.warnings))
	slices.SortFunc(r.report.Warnings, func(a, b Warning) int { return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Message, b.Message)) })
	if impact := r.report.WhatIf; impact != nil {
		slices.SortFunc(impact.Delayed, worstFirst)
		slices.SortFunc(impact.Programs, worstFirst)
	}
	return &r.report, nil
}

type runner struct {
	Forecast
	run           *batch.Run
	changed       *catalog.Catalog
	before, after Setting
	seen          map[batch.Hash]int // the row of each student's id
	warnings      map[string]Warning // by message
	tally         tally
	report        Report
}

// student is on the way from the file to the queue.
type student struct {
	id      string
	row     int
	request plan.Request // with no id, so that equal requests are one task, and no task names anyone
	task    batch.Task[Outcome]
	fault   error
}

func (r *runner) planAll(ctx context.Context) (err error) {
	if r.before, err = r.share(ctx, r.Catalog); err != nil {
		return err
	}
	if r.changed != nil {
		if r.after, err = r.share(ctx, r.changed); err != nil {
			return err
		}
		if err := r.comparePrograms(ctx); err != nil {
			return err
		}
	}
	next, stop := iter.Pull2(r.Students)
	defer stop()
	err = sched.Pipeline[sheet.Student, *student]{
		Read: func(context.Context) (sheet.Student, error) {
			read, err, more := next()
			if !more {
				err = io.EOF
			}
			return read, err
		},
		Work: r.prepare,
		// Callbacks outlive the pipeline, and so its context.
		Write: func(_ context.Context, s *student) error { return r.submit(ctx, s) },
	}.Run(ctx, nil)
	if err != nil {
		return err
	}
	return r.run.Wait(ctx)
}

func (r *runner) share(ctx context.Context, cat *catalog.Catalog) (Setting, error) {
	data, err := encodeCatalog(cat)
	if err != nil {
		return Setting{}, err
	}
	hash, err := r.run.Share(ctx, data)
	// Terms begin with a month, so the day would only keep tomorrow's run from using today's results.
	month := time.Date(r.Today.Year(), r.Today.Month(), 1, 0, 0, 0, 0, time.UTC)
	return Setting{Catalog: hash, Today: month, Work: cmp.Or(r.Work, DefaultWork)}, err
}

func (r *runner) prepare(_ context.Context, read sheet.Student) (s *student, err error) {
	s = &student{id: read.Request.ID, row: read.Row, request: withDefaults(read.Request, r.Defaults), fault: read.Err}
	s.request.ID = ""
	if s.fault == nil && read.Undeclared && !hasAim(s.request) {
		s.fault = errors.New("the student has no program and no goal")
	}
	if s.fault == nil {
		s.task, err = batch.NewTask(PlanStudent{Setting: r.before, Request: s.request})
	}
	return s, err
}

func hasAim(request plan.Request) bool { return request.Goal != "" || len(request.Programs) > 0 }

func withDefaults(request, defaults plan.Request) plan.Request {
	if hasAim(request) {
		defaults.Goal, defaults.Programs = "", nil
	}
	own, usual := reflect.ValueOf(&request).Elem(), reflect.ValueOf(defaults)
	for i := range own.NumField() {
		if own.Field(i).IsZero() {
			own.Field(i).Set(usual.Field(i))
		}
	}
	return request
}

func (r *runner) submit(ctx context.Context, s *student) error {
	r.report.Students++
	key := batch.HashOf([]byte(s.id))
	if first, twice := r.seen[key]; twice && s.fault == nil {
		s.fault = fmt.Errorf("row %d has the same id, and only that one is counted", first)
	} else if s.fault == nil {
		r.seen[key] = s.row
	}
	if s.fault != nil {
		r.count(s, Outcome{Reason: s.fault.Error()})
		return nil //nolint:nilerr // a student's fault is theirs alone
	}
	return submitPlan(ctx, r.run, s.task, func(outcome Outcome) error {
		if r.Verify && outcome.planned() {
			return r.verify(ctx, s, outcome)
		}
		return r.settle(ctx, s, outcome)
	})
}

// submitPlan makes a task that was set aside an outcome like any other.
func submitPlan(ctx context.Context, run *batch.Run, task batch.Task[Outcome], done func(Outcome) error) error {
	return task.Submit(ctx, run, func(outcome Outcome, aside *batch.SetAside) error {
		if aside != nil {
			outcome = Outcome{Reason: "The task was set aside: " + aside.Reason}
		}
		return done(outcome)
	})
}

func (r *runner) ask(ctx context.Context, command batch.Command[Outcome], done func(Outcome) error) error {
	task, err := batch.NewTask(command)
	if err != nil {
		return err
	}
	return submitPlan(ctx, r.run, task, done)
}

func (r *runner) verify(ctx context.Context, s *student, outcome Outcome) error {
	task, err := batch.NewTask(VerifyPlan{r.before, s.request, outcome.Seats})
	if err != nil {
		return err
	}
	return task.Submit(ctx, r.run, func(problems []string, aside *batch.SetAside) error {
		if aside != nil {
			problems = []string{aside.Reason}
		}
		if len(problems) > 0 {
			outcome = Outcome{Reason: "The plan did not pass the verifier: " + problems[0]}
		}
		return r.settle(ctx, s, outcome)
	})
}

// settle counts a student, and plans again where the changes would disturb their plan. Any other plan still holds.
func (r *runner) settle(ctx context.Context, s *student, before Outcome) error {
	if r.changed == nil || !disturbed(before.Seats, r.Catalog, r.changed) {
		r.count(s, before)
		return nil
	}
	request := s.request
	if len(request.Minimize) == 0 {
		request.Minimize = lengthOnly
	}
	return r.ask(ctx, PlanStudent{Setting: r.after, Request: request, Brief: true}, func(after Outcome) error {
		impact := r.report.WhatIf
		impact.Replanned++
		if setback, worse := setbackOf(s.id, s.row, before, after); worse {
			impact.Delayed = append(impact.Delayed, setback)
		}
		r.count(s, before)
		return nil
	})
}

func (r *runner) count(s *student, outcome Outcome) {
	if outcome.planned() {
		r.report.Planned++
		r.tally.add(outcome.Seats)
	} else {
		r.report.Failed = append(r.report.Failed, Failure{s.id, s.row, outcome.Reason})
	}
	for _, message := range outcome.Warnings {
		known := r.warnings[message]
		r.warnings[message] = Warning{message, known.Students + 1, min(cmp.Or(known.Row, s.row), s.row)}
	}
	if outcome.Status == plan.Optimal {
		r.report.Proven++
	}
	if r.Each != nil {
		r.Each(s.row, outcome.Seats)
	}
}

func (r *runner) comparePrograms(ctx context.Context) error {
	for _, program := range r.Catalog.Programs {
		err := r.ask(ctx, CheckProgram{r.before, program.Name, r.Defaults.Start}, func(before Outcome) error {
			return r.ask(ctx, CheckProgram{r.after, program.Name, r.Defaults.Start}, func(after Outcome) error {
				if setback, worse := setbackOf(program.Name, 0, before, after); worse {
					r.report.WhatIf.Programs = append(r.report.WhatIf.Programs, setback)
				}
				return nil
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
