package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-isatty"
)

const wipeLine = "\r\x1b[K"

// terminal is the one way out for a command's words, so that text from a file can never act on the screen.
type terminal struct {
	out                      *bufio.Writer // keeps the first error for flush
	errs                     io.Writer
	outIsScreen, errIsScreen bool
}

func newTerminal(stdout, stderr io.Writer) *terminal {
	return &terminal{bufio.NewWriterSize(stdout, 64<<10), stderr, isScreen(stdout), isScreen(stderr)}
}

func isScreen(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

// actsOnScreen reports whether a character moves the cursor, starts an escape or turns the text around.
func actsOnScreen(r rune) bool {
	return unicode.IsControl(r) || r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
}

func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !actsOnScreen(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}

func (t *terminal) line(parts ...string) { fmt.Fprintln(t.out, plain(strings.Join(parts, ""))) }

// heading starts a section, after an empty line.
func (t *terminal) heading(parts ...string) {
	text := plain(strings.Join(parts, ""))
	if t.outIsScreen && os.Getenv("NO_COLOR") == "" {
		text = "\x1b[1m" + text + "\x1b[0m"
	}
	fmt.Fprint(t.out, "\n", text, "\n")
}

// table prints indented rows with their columns in line.
func (t *terminal) table(rows [][]string) {
	var aligned bytes.Buffer
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(columns, "\t", plain(cell))
		}
		fmt.Fprintln(columns, "\t")
	}
	_ = columns.Flush() // a buffer takes everything
	for line := range strings.Lines(aligned.String()) {
		t.line(strings.TrimRight(line, " \n"))
	}
}

// list prints a section of sentences, unless there are none.
func (t *terminal) list(heading string, sentences []string) {
	if len(sentences) > 0 {
		t.heading(heading)
	}
	for _, sentence := range sentences {
		t.line("  ", sentence)
	}
}

func printJSON[T any](t *terminal, value T) error {
	encoder := json.NewEncoder(jsonEscaper{t.out})
	encoder.SetEscapeHTML(false)
	if t.outIsScreen {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}

// jsonEscaper escapes the controls that the encoder lets through, which are those above ASCII's printable range.
// The encoder writes each value in one piece, so no character is split.
type jsonEscaper struct{ out *bufio.Writer }

func (e jsonEscaper) Write(text []byte) (int, error) {
	start := 0
	for at, b := range text {
		if b <= '~' || !utf8.RuneStart(b) {
			continue
		}
		if r, size := utf8.DecodeRune(text[at:]); actsOnScreen(r) {
			fmt.Fprintf(e.out, `%s\u%04x`, text[start:at], r)
			start = at + size
		}
	}
	n, err := e.out.Write(text[start:])
	return start + n, err
}

func (t *terminal) complain(text string) { fmt.Fprintln(t.errs, plain(text)) }

// interrupt complains in the middle of [terminal.busy].
func (t *terminal) interrupt(text string) {
	if t.errIsScreen {
		fmt.Fprint(t.errs, wipeLine)
	}
	t.complain(text)
}

// file prints the text of a file, byte for byte unless it goes to a screen.
func (t *terminal) file(text *bytes.Buffer) error {
	if !t.outIsScreen {
		_, err := text.WriteTo(t.out)
		return err
	}
	for line := range strings.Lines(text.String()) {
		t.line(strings.TrimRight(line, "\r\n"))
	}
	return nil
}

func (t *terminal) flush() error { return t.out.Flush() }

// busy shows what is going on once it has taken a second, until done is called.
func (t *terminal) busy(status func() string) (done func()) {
	if !t.errIsScreen {
		return func() {}
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		began, wait := time.Now(), time.Second
		for {
			select {
			case <-stop:
				fmt.Fprint(t.errs, wipeLine)
				return
			case <-time.After(wait):
				fmt.Fprintf(t.errs, "%s%s (%.0f s)", wipeLine, plain(status()), time.Since(began).Seconds())
				wait = time.Second / 4
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

func (t *terminal) busyWith(status string) (done func()) {
	return t.busy(func() string { return status })
}

// busyCounting adds to a status the percentage that was last reported.
func (t *terminal) busyCounting(status string) (report func(done, total int), done func()) {
	var percent atomic.Int64
	report = func(done, total int) { percent.Store(int64(100 * done / max(total, 1))) }
	return report, t.busy(func() string { return fmt.Sprintf("%s: %d%%", status, percent.Load()) })
}

// counted prints "1 course" or "3 courses".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// some joins the first of many names, and counts the rest.
func some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
