package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"termwise/internal/sched"
)

type (
	none     = struct{}
	taskFunc = func(context.Context, none, sched.Deps) (none, error)
)

func buildFlow(s *shape, taskOf func(v int) taskFunc) *sched.Flow[none] {
	flow := new(sched.Flow[none])
	tasks := make([]sched.Task[none], s.len())
	var deps []sched.AnyTask
	for v := range s.len() {
		parents := s.parents(v)
		deps = slices.Grow(deps[:0], len(parents))
		for _, p := range parents {
			deps = append(deps, tasks[p])
		}
		tasks[v] = sched.Add(flow, "task", taskOf(v), deps...)
	}
	return flow
}

func emptyTask(int) taskFunc {
	return func(context.Context, none, sched.Deps) (none, error) { return none{}, nil }
}

// runFlow runs a flow as the product does: under a deadline, checking for errors.
func (b *bench) runFlow(flow *sched.Flow[none]) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	results := flow.Run(ctx, b.pool, sched.Normal, none{})
	must(results.Err())
	if unfinished := results.Unfinished(); len(unfinished) > 0 {
		must(fmt.Errorf("%d tasks did not finish", len(unfinished)))
	}
}

// verify checks that each task runs once, after its parents.
func (b *bench) verify(s *shape) {
	runs := make([]int, s.len())
	b.runFlow(buildFlow(s, func(v int) taskFunc {
		return func(context.Context, none, sched.Deps) (none, error) {
			runs[v]++
			if slices.ContainsFunc(s.parents(v), func(p int) bool { return runs[p] == 0 }) {
				return none{}, fmt.Errorf("%v: %d ran early", s, v)
			}
			return none{}, nil
		}
	}))
	if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		log.Fatalf("%v: a task did not run exactly once", s)
	}
}

func (b *bench) empty() {
	for _, mode := range []string{"built", "building"} {
		b.row("Empty tasks, "+mode+" (ns per task)", "sched", "Taskflow", "goroutines", "errgroup")
		var overGo worst
		overTaskflow, all := 1.0, shapes()
		for _, s := range all {
			b.verify(s)
			flow, layers := buildFlow(s, emptyTask), s.layers()
			ours, group := func() { b.runFlow(flow) }, func() { errgroupPerLayer(layers, b.workers) }
			if mode == "building" {
				ours, group = func() { b.runFlow(buildFlow(s, emptyTask)) }, func() { errgroupPerLayer(s.layers(), b.workers) }
			}
			ns := race(5, s.repeats(), timed(ours), b.taskflowGraph(mode, s), timed(func() { goroutinePerTask(s) }), timed(group))
			b.row(s.String(), figures(float64(s.len()), ns...))
			overTaskflow *= math.Pow(ns[1]/ns[0], 1/float64(len(all)))
			overGo.add(min(ns[2], ns[3])/ns[0], s)
		}
		b.judgeWorst("Empty, "+mode+": over the faster Go peer", overGo, 2)
		b.judge("Empty, "+mode+": over Taskflow, geometric mean", overTaskflow, 1.5)
	}
}

func (b *bench) uneven() {
	b.row("Tasks of 1 to 100 µs (% of the bound)", "sched", "Taskflow")
	var closeness worst
	for _, s := range shapes() {
		s.giveUnevenWork()
		flow := buildFlow(s, func(v int) taskFunc {
			return func(context.Context, none, sched.Deps) (none, error) {
				spin(s.work[v])
				return none{}, nil
			}
		})
		must(flow.Check())
		rounds, repeats := 3, 5
		if s.len() > 10_000 { // a run takes seconds, which evens out noise by itself
			rounds, repeats = 1, 1
		}
		ns := race(rounds, repeats, timed(func() { b.runFlow(flow) }), b.taskflowGraph("built", s))
		reference := float64(s.bound(b.workers))
		b.row(s.String(), figures(reference/100, ns...))
		if ns[1] > 1.1*reference {
			reference = ns[1]
		}
		closeness.add(reference/ns[0], s)
	}
	b.judgeWorst("Uneven: over the bound, or Taskflow if it is 10% off", closeness, 1/1.1)
}
