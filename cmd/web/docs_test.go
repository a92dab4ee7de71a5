package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch/batchtest"
	"termwise/internal/store"
	"termwise/web/webtest"
)

// runInChild makes the test binary the termwise command.
const runInChild = "RUN_AS_TERMWISE"

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	shownCommand = regexp.MustCompile(`(?m)^(?:sudo -u \w+ )?(?:termwise|\./termwise|go run \./cmd/web)( .*|)$`)
	// serves matches the arguments of a server, which is also what no command starts.
	serves = regexp.MustCompile(`^\s*(serve\b|--addr|#|$)`)
)

// shownCommands lists the arguments of the commands in each shell block of a page.
func shownCommands(page string) (blocks [][]string) {
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		var commands []string
		for _, match := range shownCommand.FindAllStringSubmatch(strings.ReplaceAll(block[2], "\\\n", ""), -1) {
			commands = append(commands, match[1])
		}
		if language := block[1]; len(commands) > 0 && (language == "sh" || language == "") {
			blocks = append(blocks, commands)
		}
	}
	return blocks
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	if os.Getenv(runInChild) != "" {
		os.Args = append([]string{"termwise"}, flag.Args()...)
		main()
	}
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	for _, path := range append(pages, "../../README.md") {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		blocks := shownCommands(string(page))
		if len(blocks) == 0 {
			assert.NotContains(t, []string{"README.md", "commands.md"}, filepath.Base(path), "its commands were not found")
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			for _, commands := range blocks {
				r.follow(t, commands)
			}
		})
	}
}

// reader follows one page, in a folder with the examples and with a database that has an account.
type reader struct {
	dir string
	// own swaps the page's hosts, folders and names for the reader's.
	own *strings.Replacer
}

func newReader(t *testing.T) reader {
	dir := t.TempDir()
	for _, folder := range []string{dir, filepath.Join(dir, "examples")} {
		require.NoError(t, os.CopyFS(folder, os.DirFS("../../examples")))
	}
	site := webtest.NewSite(t, filepath.Join(dir, "data"))
	site.Member(t, "reader", store.Student)
	site.Stop()
	return reader{dir, strings.NewReplacer(
		"DIR", "data", "/var/lib/termwise", "data", "/srv/backups/", "", "$(date +%F)", "2027-03-01", "USERNAME", "reader",
		"tls://queue.example.edu", batchtest.NewServer(t).URL(), "--creds termwise.creds", "",
		"https://login.college.example", site.URL, // nobody signs in
	)}
}

// follow runs a block. Its servers and workers go on until its end.
func (r reader) follow(t *testing.T, commands []string) {
	self, err := os.Executable()
	require.NoError(t, err)
	for _, arguments := range commands {
		command := exec.CommandContext(t.Context(), "sh", "-c", `exec "$0" -test.run='^TestTheCommandsInTheDocsRun$' --`+r.own.Replace(arguments), self)
		var complaint strings.Builder
		command.Dir, command.Stderr = r.dir, &complaint
		command.Env = append(os.Environ(), runInChild+"=1", "TERMWISE_DATA=data", "TERMWISE_TIME_LIMIT=5m", "TERMWISE_ADDR=127.0.0.1:0", "XDG_CACHE_HOME="+r.dir)
		finish := func() { assert.NoError(t, command.Wait(), "termwise%s\n%s", arguments, &complaint) }
		if !serves.MatchString(arguments) && !strings.HasPrefix(arguments, " worker") {
			require.NoError(t, command.Start())
			finish()
			continue
		}
		greeting, err := command.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, command.Start())
		defer func() {
			assert.NoError(t, command.Process.Signal(os.Interrupt))
			finish()
		}()
		if site := (&webtest.Site{URL: addressIn(t, greeting)}); serves.MatchString(arguments) {
			assert.Contains(t, site.Visitor(t).Get("/").Body, "Termwise")
		}
	}
}
