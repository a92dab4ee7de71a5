package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"time"

	"termwise/internal/cohort"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
	"termwise/internal/sched"
	"termwise/internal/sheet"
)

func each(total time.Duration, count int) string {
	return fmt.Sprintf("%.3f ms", 1000*total.Seconds()/float64(count))
}

// speed plans all the students, with each plan verified afresh, and a tenth of them to compare the memory.
func (b *bench) speed(ctx context.Context, dirs []string) error {
	var all cohort.Report
	var wall time.Duration
	for _, dir := range dirs {
		count := *students / len(dirs)
		for _, size := range []int{count / 10, count} {
			file, err := b.generate(ctx, dir, size)
			if err != nil {
				return err
			}
			p := b.submitter(file, "--verify")
			r, err := p.run(ctx)
			if err != nil {
				return err
			}
			fmt.Printf("%s: %d students, %d planned and verified, %d proven, %.0f a second, %s of CPU each, peak %d MiB\n",
				filepath.Base(dir), r.Students, r.Planned, r.Proven, float64(size)/p.Wall.Seconds(), each(p.CPU(), size), p.Peak)
			if size == count {
				all.Students, all.Proven, all.Failed, wall = all.Students+size, all.Proven+r.Proven, append(all.Failed, r.Failed...), wall+p.Wall
			}
		}
	}
	fmt.Printf("In all: %d students at %.0f a second, %.2f%% proven, %d with no plan\n",
		all.Students, float64(all.Students)/wall.Seconds(), 100*float64(all.Proven)/float64(all.Students), len(all.Failed))
	for _, failure := range all.Failed[:min(len(all.Failed), 10)] {
		fmt.Printf("  %s: %s\n", failure.ID, failure.Reason)
	}
	return nil
}

// overhead sets the whole command beside a process that reads the same files and calls the solver.
func (b *bench) overhead(ctx context.Context, file cohortFile) error {
	direct, queued := newProcess([]string{os.Args[0], "direct", file.dir, file.path}), b.submitter(file)
	want, err := direct.run(ctx)
	if err != nil {
		return err
	}
	got, err := queued.run(ctx)
	if err != nil {
		return err
	}
	seats := func(r cohort.Report) map[[2]string]int {
		sums := map[[2]string]int{}
		for _, d := range r.Demand {
			sums[[2]string{d.Course, d.Term}] += d.Seats
		}
		return sums
	}
	if !maps.Equal(seats(want), seats(got)) {
		return errors.New("the queue's seats differ from the solver's")
	}
	more := func(a, b time.Duration) float64 { return 100 * (a.Seconds()/b.Seconds() - 1) }
	fmt.Printf("direct: %.1f s, %s of CPU each\nqueued: %.1f s (%+.1f%%), %s of CPU each (%+.1f%%), the same seats\n",
		direct.Wall.Seconds(), each(direct.CPU(), file.count),
		queued.Wall.Seconds(), more(queued.Wall, direct.Wall), each(queued.CPU(), file.count), more(queued.CPU(), direct.CPU()))
	return nil
}

func planDirectly(ctx context.Context, args []string) error {
	cat, err := loadCatalog(ctx, args[0])
	if err != nil {
		return err
	}
	file, err := os.Open(args[1])
	if err != nil {
		return err
	}
	defer file.Close()
	next, stop := iter.Pull2(sheet.ReadStudents(args[1], file, cat, sheet.Options{}))
	defer stop()
	seats := map[cohort.Demand]int{}
	err = sched.Pipeline[sheet.Student, plan.Schedule]{
		Slots: 2048, // so that one long search keeps no core waiting
		Read: func(context.Context) (sheet.Student, error) {
			if student, err, more := next(); more {
				return student, err
			}
			return sheet.Student{}, io.EOF
		},
		Work: func(ctx context.Context, s sheet.Student) (plan.Schedule, error) {
			return planner.Generate(ctx, cat, s.Request, planner.GenerateOptions{Search: solve.Options{Work: cohort.DefaultWork, OneThread: true}})
		},
		Write: func(_ context.Context, schedule plan.Schedule) error {
			for _, term := range schedule.Terms {
				for _, course := range term.Courses {
					seats[cohort.Demand{Course: course.Code, Term: term.Name}]++
				}
			}
			return nil
		},
	}.Run(ctx, nil)
	var report cohort.Report
	for demand, count := range seats {
		demand.Seats = count
		report.Demand = append(report.Demand, demand)
	}
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(report))
}

// scaling sets two one-core workers beside one, and says what each part of a farm costs.
func (b *bench) scaling(ctx context.Context, file cohortFile) error {
	var alone time.Duration
	for _, workers := range []int{1, 2} {
		f, err := b.newFarm(ctx, 1, workers)
		if err != nil {
			return err
		}
		p := b.submitter(file, "--nats", f.urls)
		_, err = p.run(ctx)
		if f.stop(); err != nil {
			return err
		}
		var working time.Duration
		for _, worker := range f.workers {
			working += worker.CPU()
		}
		if workers == 1 {
			alone = p.Wall
		}
		fmt.Printf("%s: %.1f s (%.2fx). CPU for each student: workers %s, submitter %s, server %s. Peak MiB: worker %d, submitter %d, server %d\n",
			plan.Count(workers, "worker"), p.Wall.Seconds(), alone.Seconds()/p.Wall.Seconds(),
			each(working, file.count), each(p.CPU(), file.count), each(f.servers[0].CPU(), file.count), f.workers[0].Peak, p.Peak, f.servers[0].Peak)
	}
	return nil
}
