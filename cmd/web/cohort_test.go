package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch/batchtest"
	"termwise/internal/cohort"
)

// cohortOf gives the arguments for a small cohort, and the directory for its unfinished runs.
func cohortOf(t *testing.T, students string) (args []string, runs string) {
	t.Cleanup(xdg.Reload)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	xdg.Reload()
	return []string{
		"cohort", written(t, "c.csv", "code,prerequisites\nA 1,\nA 2,A 1"), "--requests", written(t, "students.csv", students), "--start", "Fall 2027",
	}, filepath.Join(xdg.CacheHome, "termwise", "runs")
}

func TestCohortSumsSeatsAndLeavesNoFiles(t *testing.T) {
	args, runs := cohortOf(t, "Student ID,Goal,Completed\n1,A 2,\n2,A 2,A 1\n3,B 9,")
	got := termwise(t, append(args, "--json")...)
	assert.Equal(t, exitNo, got.exit)
	report := decoded[cohort.Report](t, got)
	assert.Equal(t, []cohort.Demand{
		{Course: "A 1", Term: "Fall 2027", Seats: 1, Required: 1},
		{Course: "A 2", Term: "Fall 2027", Seats: 1, Required: 1},
		{Course: "A 2", Term: "Spring 2028", Seats: 1, Required: 1},
	}, report.Demand)
	require.Len(t, report.Failed, 1)
	assert.Equal(t, "3", report.Failed[0].ID)

	assert.Contains(t, termwise(t, args...).stdout, "Planned 2 of 3 students")
	assert.Contains(t, termwise(t, append(args, "--move", "A 1=Spring")...).stdout, "1  1 term later")
	assert.Contains(t, termwise(t, append(args, "--cancel", "A 1", "--csv")...).stdout, "1,2,2,,There is no plan.")
	left, err := os.ReadDir(runs)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestCohortGivesTheSameReportFromAWorkerElsewhere(t *testing.T) {
	args, _ := cohortOf(t, "id,goal\n1,A 2\n2,A 1")
	args = append(args, "--json")
	url := batchtest.NewServer(t).URL()
	ctx, stop := context.WithCancel(t.Context())
	exit := make(chan int)
	go func() { exit <- run(ctx, []string{"worker", "--nats", url}, io.Discard, io.Discard) }()
	got := termwise(t, append(args, "--nats", url)...)
	assert.Equal(t, exitDone, got.exit, got.stderr)
	assert.Equal(t, termwise(t, args...).stdout, got.stdout)
	stop()
	assert.Equal(t, exitDone, <-exit)
}

func TestCohortRefusesBadInput(t *testing.T) {
	args, runs := cohortOf(t, "name,colour\nAda,red")
	for want, more := range map[string][]string{
		"students.csv":    nil,
		"B 9":             {"--goal", "B 9"},
		"no course":       {"--cancel", "A 3"},
		"names no season": {"--move", "A 1"},
		"is not a term":   {"--start", "soon"},
		"add --nats":      {"--threads", "0"},
	} {
		got := termwise(t, append(args, more...)...)
		assert.Equal(t, exitBadInput, got.exit, want)
		assert.Contains(t, got.stderr, want)
	}
	left, err := os.ReadDir(runs)
	require.NoError(t, err)
	assert.Empty(t, left)
}
