// Package rig is what the benchmarks share: processes, a server and its client, inputs and percentiles.
package rig

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// Build compiles termwise into a directory. The working directory must be the project's root.
func Build(ctx context.Context, dir string) (string, error) {
	termwise := filepath.Join(dir, "bin", "termwise")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", termwise, "./cmd/web").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return termwise, nil
}

// A Process is a command that can be killed and started again. It dies with its context.
type Process struct {
	Command, Env []string
	// Input, if set, is its standard input.
	Input *os.File
	// Output, if set, gets what would go to Stdout and Stderr.
	Output io.Writer

	// The rest may be read once Ended is closed.
	Ended          chan struct{}
	Stdout, Stderr bytes.Buffer
	Wall           time.Duration
	// Peak is the most resident memory, in MiB. It stays 0 on a system with no /proc.
	Peak int

	cmd *exec.Cmd
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// Start runs the command in the background.
func (p *Process) Start(ctx context.Context) error {
	p.cmd, p.Ended = exec.CommandContext(ctx, p.Command[0], p.Command[1:]...), make(chan struct{})
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), p.Env...), &p.Stdout, &p.Stderr
	if p.Input != nil {
		p.cmd.Stdin = p.Input
	}
	if p.Output != nil {
		p.cmd.Stdout, p.cmd.Stderr = p.Output, p.Output
	}
	began := time.Now()
	if err := p.cmd.Start(); err != nil {
		return err
	}
	waited := make(chan error)
	go func() { waited <- p.cmd.Wait() }()
	go func() {
		defer close(p.Ended)
		for {
			select {
			case <-waited:
				p.Wall = time.Since(began)
				return
			case <-time.After(min(time.Millisecond+time.Since(began)/20, 100*time.Millisecond)):
				// The figure that Wait gives would start from this process's own peak.
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
				if match := highWaterMark.FindSubmatch(status); match != nil {
					kib, _ := strconv.Atoi(string(match[1]))
					p.Peak = kib >> 10
				}
			}
		}
	}()
	return nil
}

// Run waits for the command to end. Exit code 1 is termwise's answer of no, and is not an error.
func (p *Process) Run(ctx context.Context) error {
	if err := p.Start(ctx); err != nil {
		return err
	}
	return p.Wait()
}

// Wait is the second half of [Process.Run].
func (p *Process) Wait() error {
	<-p.Ended
	if code := p.cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		return fmt.Errorf("%s: %s: %s", p.Command[1], p.cmd.ProcessState, p.Stderr.String())
	}
	return nil
}

// Signal sends a signal, and waits for the process to end.
func (p *Process) Signal(signal os.Signal) {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Signal(signal) // it may have ended by itself
		<-p.Ended
	}
}

// CPU is the processor time of a process that has ended.
func (p *Process) CPU() time.Duration {
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}
