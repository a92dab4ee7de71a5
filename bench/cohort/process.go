package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats-server/v2/server"

	"termwise/bench/rig"
	"termwise/internal/batch/batchtest"
	"termwise/internal/cohort"
)

// A process is a server, a worker or a submitter.
type process struct{ rig.Process }

func newProcess(command []string, env ...string) *process {
	return &process{rig.Process{Command: command, Env: env}}
}

func (p *process) kill() { p.Signal(os.Kill) }

// report waits for a submitter's answer.
func (p *process) report() (r cohort.Report, err error) {
	if err := p.Wait(); err != nil {
		return r, err
	}
	err = json.Unmarshal(p.Stdout.Bytes(), &r)
	return r, err
}

func (p *process) run(ctx context.Context) (cohort.Report, error) {
	if err := p.Start(ctx); err != nil {
		return cohort.Report{}, err
	}
	return p.report()
}

func (b *bench) submitter(file cohortFile, flags ...string) *process {
	return newProcess(append([]string{
		b.termwise, "cohort", filepath.Join(file.dir, "catalog.csv"), "--programs", filepath.Join(file.dir, "programs.csv"), "--requests", file.path, "--json",
	}, flags...), "XDG_CACHE_HOME="+b.dir)
}

// A farm is some NATS servers and one-core workers.
type farm struct {
	urls             string
	servers, workers []*process
}

func (b *bench) newFarm(ctx context.Context, servers, workers int) (_ *farm, err error) {
	ports := batchtest.FreePorts(2 * servers)
	var urls []string
	for _, port := range ports {
		urls = append(urls, fmt.Sprintf("nats://127.0.0.1:%d", port))
	}
	f := &farm{urls: strings.Join(urls[:servers], ",")}
	for i, port := range ports[:servers] {
		name := fmt.Sprint("node", port)
		command := []string{os.Args[0], "nats-server", "--addr", "127.0.0.1", "--port", strconv.Itoa(port), "--name", name, "--jetstream", "--store_dir", filepath.Join(b.dir, name)}
		if servers > 1 {
			command = append(command, "--cluster_name", "bench", "--cluster", urls[servers+i], "--routes", strings.Join(urls[servers:], ","))
		}
		f.servers = append(f.servers, newProcess(command))
	}
	for range workers {
		f.workers = append(f.workers, newProcess([]string{b.termwise, "worker", "--nats", f.urls}, "GOMAXPROCS=1"))
	}
	for _, p := range f.servers {
		err = errors.Join(err, p.Start(ctx))
	}
	if err == nil {
		err = batchtest.AwaitServers(ctx, f.urls)
	}
	for _, p := range f.workers {
		err = errors.Join(err, p.Start(ctx))
	}
	return f, err
}

func (f *farm) stop() {
	for _, p := range slices.Concat(f.workers, f.servers) {
		p.kill()
	}
}

// serveNATS is the nats-server command, from the module that Termwise embeds.
func serveNATS(_ context.Context, args []string) error {
	options, err := server.ConfigureOptions(flag.NewFlagSet("nats-server", flag.ContinueOnError), args, server.PrintServerAndExit, flag.Usage, server.PrintTLSHelpAndDie)
	if err != nil {
		return err
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	s.Start()
	s.WaitForShutdown()
	return nil
}
