// Command everything times every page, API route and command of termwise, and fails on a missed target.
// Run it from the project's root, on an idle machine:
//
//	go run ./bench/everything [-only PART] [-sizes SIZES] [CATALOG.csv [PROGRAMS.csv]]
//
// It measures the demo, the given catalog, and ten copies of that in one. docs/performance.md has the method.
package main

//go:generate go tool templ generate

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"termwise/bench/rig"
)

var (
	only  = flag.String("only", "", "run one part: start, rate, web, commands or large")
	sizes = flag.String("sizes", "demo,1x,10x", "the catalogs that start, web and commands use")
)

// bench is one run.
type bench struct {
	ctx           context.Context
	dir, termwise string
	// given is the catalog at its own size, and inputs are those that -sizes names.
	given  *input
	inputs []*input
	missed []error
}

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if flag.Arg(0) == bareCommand {
		err = serveBare(ctx, flag.Arg(1))
	} else {
		err = measure(ctx, flag.Arg(0), flag.Arg(1))
	}
	if stop(); err != nil {
		fmt.Fprintf(os.Stderr, "\nFAILED:\n%v\n", err)
		os.Exit(1)
	}
}

func measure(ctx context.Context, catalogFile, programsFile string) (err error) {
	b := &bench{ctx: ctx}
	type part struct {
		name string
		run  func() error
	}
	parts := []part{{"start", b.timeStarts}, {"rate", b.compareRates}, {"web", b.walkSites}, {"commands", b.timeCommands}, {"large", b.timeLarge}}
	if parts = slices.DeleteFunc(parts, func(p part) bool { return *only != "" && p.name != *only }); len(parts) == 0 {
		return fmt.Errorf("there is no part %q", *only)
	}
	if b.dir, err = os.MkdirTemp("", "termwise-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.termwise, err = rig.Build(ctx, b.dir); err != nil {
		return err
	}
	if err := b.prepare(catalogFile, programsFile, strings.Split(*sizes, ",")); err != nil {
		return err
	}
	for _, p := range parts {
		fmt.Printf("\n== %s\n", p.name)
		began := time.Now()
		if err := p.run(); err != nil {
			b.miss("%s: %w", p.name, err)
		}
		fmt.Printf("(%v)\n", time.Since(began).Round(time.Second))
	}
	if len(b.missed) == 0 {
		fmt.Println("\npassed")
	}
	return errors.Join(b.missed...)
}

func (b *bench) miss(format string, args ...any) {
	b.missed = append(b.missed, fmt.Errorf(format, args...))
}

// run runs termwise to its end.
func (b *bench) run(args ...string) (*rig.Process, error) {
	p := &rig.Process{Command: append([]string{b.termwise}, args...), Env: []string{"XDG_CACHE_HOME=" + b.dir}}
	return p, p.Run(b.ctx)
}

// serve starts termwise on a data directory that has no admin, so that its greeting ends with the link that makes one.
func (b *bench) serve(data string) (*rig.Server, error) {
	return rig.Serve(b.ctx, "/setup/", b.termwise, "serve", "--data", data, "--addr", "127.0.0.1:0")
}
