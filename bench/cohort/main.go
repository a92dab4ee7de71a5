// Command cohort measures "termwise cohort" on generated students. Run it from the project's root:
//
//	go run ./bench/cohort [flags] DIR...
//
// Each directory holds a catalog.csv and a programs.csv. It builds the termwise command, starts real
// processes and NATS servers on loopback, and fails where a run's totals differ from another's.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"termwise/bench/rig"
	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

var (
	students = flag.Int("students", 40_000, "how many students to plan, over all the catalogs")
	sample   = flag.Int("sample", 2000, "how many students of the first catalog the other measurements use")
	only     = flag.String("only", "speed,overhead,scaling,faults", "the measurements to take")
	keep     = flag.String("keep", "", "a directory to leave the generated students in")
)

// roles are what this program does when it starts itself.
var roles = map[string]func(ctx context.Context, args []string) error{"nats-server": serveNATS, "direct": planDirectly}

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if role, ok := roles[flag.Arg(0)]; ok {
		err = role(ctx, flag.Args()[1:])
	} else {
		err = measure(ctx, flag.Args())
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// A cohortFile is some students of one catalog.
type cohortFile struct {
	dir, path string
	count     int
}

func loadCatalog(ctx context.Context, dir string) (*catalog.Catalog, error) {
	contents, err := app.ReadCatalogFiles(ctx, filepath.Join(dir, "catalog.csv"), filepath.Join(dir, "programs.csv"), sheet.Options{})
	return catalog.New(contents), err
}

type bench struct {
	dir, termwise string
	generators    map[string]*generator
}

func measure(ctx context.Context, dirs []string) error {
	if len(dirs) == 0 {
		return errors.New("name one or more directories, each with a catalog.csv and a programs.csv")
	}
	dir, err := os.MkdirTemp("", "termwise-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	b := &bench{dir: dir, generators: map[string]*generator{}}
	if b.termwise, err = rig.Build(ctx, dir); err != nil {
		return err
	}
	some, err := b.generate(ctx, dirs[0], *sample)
	for _, step := range []struct {
		name string
		take func() error
	}{
		{"overhead", func() error { return b.overhead(ctx, some) }},
		{"scaling", func() error { return b.scaling(ctx, some) }},
		{"faults", func() error { return b.faults(ctx, some) }},
		{"speed", func() error { return b.speed(ctx, dirs) }},
	} {
		if err == nil && slices.Contains(strings.Split(*only, ","), step.name) {
			fmt.Printf("\n== %s\n", step.name)
			err = step.take()
		}
	}
	return err
}

func (b *bench) generate(ctx context.Context, dir string, count int) (cohortFile, error) {
	if b.generators[dir] == nil {
		cat, err := loadCatalog(ctx, dir)
		if err != nil {
			return cohortFile{}, err
		}
		if b.generators[dir], err = newGenerator(ctx, cat); err != nil {
			return cohortFile{}, fmt.Errorf("%s: %w", dir, err)
		}
	}
	path := filepath.Join(cmp.Or(*keep, b.dir), fmt.Sprintf("%s-%d.jsonl", filepath.Base(dir), count))
	return cohortFile{dir, path, count}, b.generators[dir].write(path, count)
}
