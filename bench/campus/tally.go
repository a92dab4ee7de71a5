package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"text/tabwriter"
	"time"

	"termwise/bench/rig"
)

const (
	slowPage = 100 * time.Millisecond
	// growth is how far the last third's peak memory may be above the middle third's, in percent.
	growth = 25
	// settling is the shortest run, in seconds, in which the caches have filled by the middle third.
	settling = 120
)

// action is what is timed together.
type action string

// The first three are pages. The others wait on a job, which a page does by design for up to a second.
const (
	browse      action = "browse"
	move        action = "move"
	submit      action = "submit"
	wait        action = "progress"
	wholeSearch action = "whole search"
	wholeImport action = "whole import"
	allPages    action = "all pages"
	// finalCheck reads every plan back at the same instant, once the run is over.
	finalCheck action = "final check"
)

type tally struct {
	mu             sync.Mutex
	times          map[action][]time.Duration
	counts, faults map[string]int
}

func newTally() *tally {
	return &tally{times: map[action][]time.Duration{}, counts: map[string]int{}, faults: map[string]int{}}
}

func (t *tally) took(kind action, length time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.times[kind] = append(t.times[kind], length)
}

func (t *tally) count(event string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[event]++
}

func (t *tally) fault(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults[fmt.Sprintf(format, args...)]++
}

func (t *tally) percentile(kind action, percent int) time.Duration {
	return rig.Percentile(t.times[kind], percent).Round(100 * time.Microsecond)
}

func (t *tally) report() (err error) {
	t.times[allPages] = slices.Concat(t.times[browse], t.times[move], t.times[submit])
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tcount\tmedian\t99th\tlongest")
	for _, kind := range []action{browse, move, submit, allPages, wholeSearch, wholeImport, finalCheck} {
		fmt.Fprintf(table, "%s\t%d\t%v\t%v\t%v\n", kind, len(t.times[kind]), t.percentile(kind, 50), t.percentile(kind, 99), t.percentile(kind, 100))
	}
	err = table.Flush()
	for _, event := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Printf("%s: %d\n", event, t.counts[event])
	}
	for fault, count := range t.faults {
		err = errors.Join(err, fmt.Errorf("%s (%d times)", fault, count))
	}
	if len(t.times[move]) == 0 || *imported > 0 && len(t.times[wholeImport]) == 0 {
		err = errors.Join(err, errors.New("no card was moved, or no import ended"))
	}
	if slowest := t.percentile(allPages, 99); slowest >= slowPage {
		err = errors.Join(err, fmt.Errorf("pages took %v at the 99th percentile", slowest))
	}
	return err
}

func reportMemory(samples []int) error {
	var peaks [3]int
	for i, size := range samples {
		third := 3 * i / len(samples)
		peaks[third] = max(peaks[third], size)
	}
	fmt.Println("peak resident MiB in each third of the run:", peaks)
	if len(samples) < settling {
		fmt.Println("the run is too short to say whether that is flat")
	} else if 100*peaks[2] > (100+growth)*peaks[1] {
		return errors.New("memory is still growing")
	}
	return nil
}
