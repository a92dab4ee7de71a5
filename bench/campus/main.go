// Command campus has simulated students browse, move cards and generate plans on one server, beside a large import.
// Run it from the project's root:
//
//	go run ./bench/campus [flags] [CATALOG [PROGRAMS]]
//
// The catalog is the demo's unless one is named. It builds and starts termwise on loopback, so all the students share one
// address. It fails on a 5xx that is not a deliberate refusal, a lost edit, memory that grows, or slow pages.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync"
	"time"
)

var (
	duration = flag.Duration("duration", 5*time.Minute, "how long to go on")
	students = flag.Int("students", 200, "how many students there are")
	thinking = flag.Duration("think", 2*time.Second, "a student's mean pause between two actions")
	imported = flag.Int("import", 100_000, "how many courses the large import has; 0 leaves it out")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := measure(ctx, flag.Args())
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
	fmt.Println("passed")
}

func measure(ctx context.Context, files []string) error {
	if len(files) == 0 {
		files = []string{"examples/catalog.csv", "examples/programs.csv"}
	}
	dir, err := os.MkdirTemp("", "termwise-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := startServer(ctx, dir, files)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, *duration)
	defer cancel()
	t := newTally()
	var all sync.WaitGroup
	for n := range *students {
		all.Go(func() {
			pause(ctx, *duration/4*time.Duration(n)/time.Duration(*students))
			(&student{client: newClient(s, t), random: rand.New(rand.NewPCG(uint64(n), 0))}).study(ctx)
		})
	}
	if *imported > 0 {
		all.Go(func() { newClient(s, t).importAgainAndAgain(ctx) })
	}
	memory, err := s.watchMemory(ctx)
	all.Wait()
	return errors.Join(err, t.report(), reportMemory(memory), s.stop())
}

// pause reports whether the run goes on after it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}
