// Command sched compares termwise/internal/sched with its peers.
// Start it through the run script beside it, which builds the C++ peer.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"termwise/internal/sched"
)

type bench struct {
	workers  int
	pool     *sched.Pool
	taskflow string // the C++ program
	table    *tabwriter.Writer
	verdicts []verdict
}

// A verdict compares a figure with its target, where more is better.
type verdict struct {
	what        string
	got, target float64
}

func main() {
	log.SetFlags(0)
	b := &bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.IntVar(&b.workers, "workers", 2, "threads for every contestant")
	flag.StringVar(&b.taskflow, "taskflow", "", "the program built from peer/taskflow.cpp")
	only := flag.String("only", "", "run one part: empty, uneven, pipeline, sorting or priority")
	flag.Parse()
	runtime.GOMAXPROCS(b.workers)
	b.pool = sched.NewPool(sched.Limits{Workers: b.workers})

	for _, part := range []struct {
		name string
		run  func()
	}{{"empty", b.empty}, {"uneven", b.uneven}, {"pipeline", b.pipeline}, {"sorting", b.sorting}, {"priority", b.priority}} {
		if *only == "" || *only == part.name {
			part.run()
			b.endTable()
		}
	}
	if len(b.verdicts) == 0 {
		log.Fatalf("there is no part called %q", *only)
	}

	status := 0
	b.row("Ratios (more is better)", "got", "target", "")
	for _, v := range b.verdicts {
		word := "ok"
		if v.got < v.target {
			word, status = "SHORT", 1
		}
		b.row(v.what, fmt.Sprintf("%.2f", v.got), fmt.Sprintf("%.2f", v.target), word)
	}
	b.endTable()
	os.Exit(status)
}

func (b *bench) row(cells ...string) { fmt.Fprintln(b.table, strings.Join(cells, "\t")) }

func (b *bench) endTable() {
	b.row()
	must(b.table.Flush())
}

func (b *bench) judge(what string, got, target float64) {
	b.verdicts = append(b.verdicts, verdict{what, got, target})
}

// A worst keeps the lowest of several ratios, and its case.
type worst struct {
	ratio float64
	where string
}

func (w *worst) add(ratio float64, where fmt.Stringer) {
	if w.where == "" || ratio < w.ratio {
		*w = worst{ratio, where.String()}
	}
}

func (b *bench) judgeWorst(what string, w worst, target float64) {
	b.judge(fmt.Sprintf("%s, worst case (%s)", what, w.where), w.ratio, target)
}

// A contestant does its job a number of times, and returns the nanoseconds of each.
type contestant func(repeats int) []float64

func timed(job func()) contestant {
	return func(repeats int) []float64 {
		runtime.GC() // the last contestant's garbage is not this one's cost
		times := make([]float64, repeats)
		for i := range times {
			start := time.Now()
			job()
			times[i] = float64(time.Since(start))
		}
		return times
	}
}

// race lets the contestants take turns, and returns each one's median of the rounds' medians.
func race(rounds, repeats int, contestants ...contestant) []float64 {
	times := make([][]float64, len(contestants))
	for range rounds {
		for i, c := range contestants {
			times[i] = append(times[i], quantile(c(repeats), 0.5))
		}
	}
	medians := make([]float64, len(contestants))
	for i := range medians {
		medians[i] = quantile(times[i], 0.5)
	}
	return medians
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)))]
}

// figures formats values, each divided by per, as cells of a row.
func figures(per float64, values ...float64) string {
	cells := make([]string, len(values))
	for i, v := range values {
		cells[i] = fmt.Sprintf("%.1f", v/per)
	}
	return strings.Join(cells, "\t")
}

var epoch = time.Now()

// spin keeps a thread busy.
func spin(d time.Duration) {
	for end := time.Since(epoch) + d; time.Since(epoch) < end; { //nolint:revive // the loop is the work
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
