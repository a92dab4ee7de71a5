package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"termwise/internal/batch/batchtest"
	"termwise/internal/cohort"
)

// A process is a command that can be killed and started again. It dies with its context.
type process struct {
	command        []string
	env            []string
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan struct{}
	wall           time.Duration
	// peak is the most resident memory, in MiB. It stays 0 on a system with no /proc.
	peak int
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

func (p *process) start(ctx context.Context) error {
	p.cmd, p.ended = exec.CommandContext(ctx, p.command[0], p.command[1:]...), make(chan struct{})
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), p.env...), &p.stdout, &p.stderr
	began := time.Now()
	if err := p.cmd.Start(); err != nil {
		return err
	}
	waited := make(chan error)
	go func() { waited <- p.cmd.Wait() }()
	go func() {
		defer close(p.ended)
		for {
			select {
			case <-waited:
				p.wall = time.Since(began)
				return
			case <-time.After(100 * time.Millisecond):
				// The figure that Wait gives would start from this process's own peak.
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
				if match := highWaterMark.FindSubmatch(status); match != nil {
					kib, _ := strconv.Atoi(string(match[1]))
					p.peak = kib >> 10
				}
			}
		}
	}()
	return nil
}

// kill sends SIGKILL.
func (p *process) kill() {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill() // it may have ended by itself
		<-p.ended
	}
}

func (p *process) cpu() time.Duration {
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

// report waits for a submitter's answer.
func (p *process) report() (r cohort.Report, err error) {
	<-p.ended
	if err := json.Unmarshal(p.stdout.Bytes(), &r); err != nil {
		return r, fmt.Errorf("%s: %s: %s", p.command[1], p.cmd.ProcessState, p.stderr.String())
	}
	return r, nil
}

func (p *process) run(ctx context.Context) (cohort.Report, error) {
	if err := p.start(ctx); err != nil {
		return cohort.Report{}, err
	}
	return p.report()
}

func (b *bench) submitter(file cohortFile, flags ...string) *process {
	return &process{env: []string{"XDG_CACHE_HOME=" + b.dir}, command: append([]string{
		b.termwise, "cohort", filepath.Join(file.dir, "catalog.csv"), "--programs", filepath.Join(file.dir, "programs.csv"), "--requests", file.path, "--json",
	}, flags...)}
}

// A farm is some NATS servers and one-core workers.
type farm struct {
	urls             string
	servers, workers []*process
}

func (b *bench) newFarm(ctx context.Context, servers, workers int) (*farm, error) {
	ports, err := batchtest.FreePorts(2 * servers)
	if err != nil {
		return nil, err
	}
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
		f.servers = append(f.servers, &process{command: command})
	}
	for range workers {
		f.workers = append(f.workers, &process{command: []string{b.termwise, "worker", "--nats", f.urls}, env: []string{"GOMAXPROCS=1"}})
	}
	for _, p := range f.servers {
		err = errors.Join(err, p.start(ctx))
	}
	time.Sleep(time.Duration(servers) * time.Second) // for the servers to find each other
	for _, p := range f.workers {
		err = errors.Join(err, p.start(ctx))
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
