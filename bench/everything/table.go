package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"termwise/bench/rig"
)

// The targets.
const (
	slowestPage = 50 * time.Millisecond
	largestPage = 100_000
	mostGrowth  = 12
)

// kind says which targets a feature has.
type kind uint8

const (
	page   kind = iota // time, size and growth
	job                // growth: it reads or writes a whole catalog, or hashes a password
	search             // none: it is exact search
)

// figures are those of one feature on one catalog.
type figures struct {
	// times begins with the first, which may fill a cache.
	times []time.Duration
	// bytes is the most that was sent, and mib the peak memory.
	bytes, mib int
}

// at is a percentile of the times after the first, or else the only time.
func (f figures) at(percent int) time.Duration {
	if len(f.times) > 1 {
		return rig.Percentile(f.times[1:], percent)
	}
	return rig.Percentile(f.times, percent)
}

type row struct {
	name   string
	kind   kind
	bySize map[string]figures
}

type table []*row

func (t *table) add(name string, k kind, size string, f figures) {
	at := slices.IndexFunc(*t, func(r *row) bool { return r.name == name })
	if at < 0 {
		at, *t = len(*t), append(*t, &row{name, k, map[string]figures{}})
	}
	(*t)[at].bySize[size] = f
}

func ratio[N int | time.Duration](a, b N) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

func (r *row) growth() (inTime, inMemory float64) {
	small, large := r.bySize[given], r.bySize[tenfold]
	return ratio(large.at(50), small.at(50)), ratio(large.mib, small.mib)
}

// strain is the largest share of any of its targets that the feature takes.
func (r *row) strain() (share float64) {
	if inTime, inMemory := r.growth(); r.kind != search {
		share = max(inTime, inMemory) / mostGrowth
	}
	if f := r.bySize[given]; r.kind == page {
		share = max(share, ratio(f.at(99), slowestPage), ratio(f.bytes, largestPage))
	}
	return share
}

func newColumns() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }

func ms(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }

// shown leaves a cell empty where there is no figure.
func shown(format string, value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func (f figures) String() string {
	if len(f.times) > 1 {
		return fmt.Sprintf("%s / %s (%s)", ms(f.at(50)), ms(f.at(99)), ms(f.times[0]))
	}
	return shown("%.1f", f.at(50).Seconds()*1000)
}

// report prints a table, the worst row first, and notes the targets that it misses.
func (b *bench) report(t table) error {
	slices.SortStableFunc(t, func(x, y *row) int { return cmp.Compare(y.strain(), x.strain()) })
	fmt.Println("Milliseconds: median / 99th percentile (first), or one time. * is a job, and ** a search.")
	columns := newColumns()
	fmt.Fprintln(columns, "\tdemo\t1x\t10x\tgrowth\tKB 1x\tKB 10x\tMiB 1x\tMiB 10x")
	for _, r := range t {
		small, large := r.bySize[given], r.bySize[tenfold]
		inTime, inMemory := r.growth()
		fmt.Fprintf(columns, "%s %s\t%v\t%v\t%v\t%s\t%s\t%s\t%s\t%s\n", r.name, "**"[:r.kind], r.bySize[demo], small, large, shown("%.1fx", inTime),
			shown("%.1f", float64(small.bytes)/1000), shown("%.1f", float64(large.bytes)/1000), shown("%.0f", float64(small.mib)), shown("%.0f", float64(large.mib)))
		if r.strain() > 1 {
			b.miss("%s: %s ms at the 99th percentile and %d KB; at 10x, %.1fx the time%s", r.name, ms(small.at(99)), small.bytes/1000, inTime, shown(" and %.1fx the memory", inMemory))
		}
	}
	return columns.Flush()
}
