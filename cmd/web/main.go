// Command termwise serves the course planner, and runs its checks and plans from a terminal.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// The exit codes.
const (
	exitDone        = 0
	exitNo          = 1 // the input was read, and the answer is no
	exitBadInput    = 2
	exitInterrupted = 130
)

// errNo ends a command that has printed its answer, where that answer is no.
var errNo = errors.New("the answer is no")

const description = `Termwise plans the shortest way through a degree, from any catalog in a spreadsheet.

Examples:

  termwise
  termwise check examples/catalog.csv
  termwise plan examples/catalog.csv --goal "CS 470"

Exit codes: 0 done; 1 the answer is no (an error finding, no plan, an invalid plan); 2 bad input.`

type commandLine struct {
	Serve     serveCommand     `cmd:"" default:"withargs" help:"Run the web app. This is the default."`
	Check     checkCommand     `cmd:"" help:"Report a catalog's cycles, other findings, layers and metrics."`
	Plan      planCommand      `cmd:"" help:"Find the best semester plan."`
	Verify    verifyCommand    `cmd:"" help:"List a plan's problems and audit it against its programs."`
	Orderings orderingsCommand `cmd:"" help:"Count and list the valid orders of taking courses one at a time."`
	Graph     graphCommand     `cmd:"" help:"Draw the prerequisites of a course, subject, program or plan."`
	Cohort    cohortCommand    `cmd:"" help:"Plan for many students, and sum the seats that they need."`
	Worker    workerCommand    `cmd:"" help:"Run queued work for other processes."`
	Import    importCommand    `cmd:"" help:"Store a catalog for the web app, also while that is running."`
	Export    exportCommand    `cmd:"" help:"Write a stored catalog to a file."`
	Account   accountCommand   `cmd:"" help:"Print a link that resets a password, or that makes an admin."`
	Backup    backupCommand    `cmd:"" help:"Copy the database to a file, also while the web app is running."`
	Restore   restoreCommand   `cmd:"" help:"Put a backup in place of the database, which is kept."`

	Version kong.VersionFlag `env:"-" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	term := newTerminal(stdout, stderr)
	answered := false // by --help, --version or a shell's request for completions
	parser := kong.Must(&commandLine{},
		kong.Name("termwise"), kong.Description(description), kong.DefaultEnvars("TERMWISE"),
		kong.Vars{"version": "termwise " + version, "data": filepath.Join(xdg.DataHome, "termwise")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
		kong.Writers(stdout, stderr), kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(term),
	)
	if kongplete.Complete(parser); answered {
		return exitDone
	}
	if len(args) > 0 && (args[0] == "help" || args[0] == "version") {
		args = append(slices.Clone(args[1:]), "--"+args[0])
	}
	command, err := parser.Parse(args)
	if answered {
		return exitDone
	}
	if err != nil {
		term.complain("termwise: " + cmp.Or(unknownCommand(parser, args), err.Error()))
		term.complain(`Run "termwise --help" or "termwise COMMAND --help" for usage.`)
		return exitBadInput
	}
	err = command.Run()
	if failed := term.flush(); failed != nil {
		err = failed
	}
	return report(term, err)
}

// unknownCommand words what the parser takes for an argument of the default command.
func unknownCommand(parser *kong.Kong, args []string) string {
	var names []string
	for _, command := range parser.Model.Children {
		names = append(names, command.Name)
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || slices.Contains(names, args[0]) {
		return ""
	}
	return fmt.Sprintf("there is no command %q%s", args[0], catalog.DidYouMean(args[0], names))
}

// report says what went wrong, if anything, and picks the exit code.
func report(term *terminal, err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errNo):
		return exitNo
	case errors.Is(err, context.Canceled):
		term.complain("termwise: stopped")
		return exitInterrupted
	}
	term.complain("termwise: " + err.Error())
	if unread, ok := errors.AsType[*sheet.Error](err); ok && unread.NeedsEncoding {
		term.complain("Name the file's encoding with --encoding, as in --encoding windows-1252.")
	}
	return exitBadInput
}

// version is set by packaging/release.
var version = "(devel)"
