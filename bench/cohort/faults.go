package main

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"termwise/internal/batch/batchtest"
	"termwise/internal/cohort"
)

// studentsInMessage is the most results that one message holds.
const studentsInMessage = 16

// A fault strikes once some share of the students have their results.
type fault struct {
	name   string
	at     float64
	strike func(f *farm, submitter *heldSubmitter, leader string) error
}

// A heldSubmitter gets the end of its file only on release, so its run cannot end before the faults have struck.
type heldSubmitter struct {
	*process
	students []byte
	release  chan struct{}
}

func (s *heldSubmitter) start(ctx context.Context) error {
	input, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	go func() {
		defer feed.Close()
		_, _ = feed.Write(s.students) // it fails where the submitter is killed
		<-s.release
	}()
	s.Input = input
	return s.Start(ctx)
}

// faults kills processes with SIGKILL in mid-run, and compares the report with that of an undisturbed run.
func (b *bench) faults(ctx context.Context, file cohortFile) error {
	want, err := b.submitter(file).run(ctx)
	if err != nil {
		return err
	}
	restart := func(p *process) error {
		p.kill()
		return p.Start(ctx)
	}
	scenarios := map[int][]fault{ // by the number of servers
		1: {
			{"the server", 0.2, func(f *farm, _ *heldSubmitter, _ string) error { return restart(f.servers[0]) }},
			{"both workers", 0.4, func(f *farm, _ *heldSubmitter, _ string) error {
				f.workers[0].kill()
				return restart(f.workers[1])
			}},
			// It comes last, since it needs a server when it starts.
			{"the submitter", 0.6, func(_ *farm, submitter *heldSubmitter, _ string) error {
				submitter.kill()
				return submitter.start(ctx)
			}},
		},
		3: {{"the leading node of three", 0.3, func(f *farm, _ *heldSubmitter, leader string) error {
			at := slices.IndexFunc(f.servers, func(p *process) bool { return slices.Contains(p.Command, leader) })
			f.servers[at].kill()
			return nil
		}}},
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	var runs errgroup.Group // side by side, since each mostly waits for leases to end
	for servers, faults := range scenarios {
		runs.Go(func() error { return b.disturb(ctx, file, servers, faults, want) })
	}
	return runs.Wait()
}

func (b *bench) disturb(ctx context.Context, file cohortFile, servers int, faults []fault, want cohort.Report) error {
	f, err := b.newFarm(ctx, servers, 2)
	if err != nil {
		return err
	}
	defer f.stop()
	js, err := batchtest.Connect(f.urls)
	if err != nil {
		return err
	}
	defer js.Conn().Close()
	submitter := &heldSubmitter{process: b.submitter(cohortFile{file.dir, "/dev/stdin", file.count}, "--nats", f.urls), release: make(chan struct{})}
	if submitter.students, err = os.ReadFile(file.path); err != nil {
		return err
	}
	if err := submitter.start(ctx); err != nil {
		return err
	}
	var killed []string
	for _, fault := range faults {
		stored, leader := progress(ctx, js)
		for ; float64(stored*studentsInMessage) < fault.at*float64(file.count) || servers > 1 && leader == ""; stored, leader = progress(ctx, js) {
			select {
			case <-submitter.Ended:
				return fmt.Errorf("the run ended before %s could be killed: %s", fault.name, submitter.Stderr.String())
			case <-time.After(10 * time.Millisecond):
			}
		}
		if err := fault.strike(f, submitter, leader); err != nil {
			return err
		}
		killed = append(killed, fault.name)
	}
	close(submitter.release)
	got, err := submitter.report()
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("killing %s changed the report", strings.Join(killed, ", "))
	}
	fmt.Printf("Killed %s: the same report for %d students, in %.1f s.\n", strings.Join(killed, ", then "), got.Students, submitter.Wall.Seconds())
	return nil
}

// progress counts the messages of results, and names the server that leads the queue of tasks.
func progress(ctx context.Context, js jetstream.JetStream) (stored uint64, leader string) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for info := range js.ListStreams(ctx).Info() {
		if strings.Contains(info.Config.Name, "RESULTS") {
			stored = info.State.Msgs
		} else if strings.Contains(info.Config.Name, "TASKS") && info.Cluster != nil {
			leader = info.Cluster.Leader
		}
	}
	return stored, leader
}
