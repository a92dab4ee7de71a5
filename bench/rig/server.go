package rig

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

// Server is a process that listens on loopback.
type Server struct {
	Process
	// URL is the last address that it printed on starting, and Greeting is all that it printed.
	URL, Greeting string
}

// Loopback finds an address in a greeting.
var Loopback = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// Serve starts a server, and reads its greeting up to the line that has lastWords. Later lines go to standard error.
func Serve(ctx context.Context, lastWords string, command ...string) (*Server, error) {
	output, input := io.Pipe()
	s := &Server{Process: Process{Command: command, Output: input}}
	if err := s.Start(ctx); err != nil {
		return nil, err
	}
	go func() {
		<-s.Ended
		input.CloseWithError(errors.New("the server ended"))
	}()
	lines := bufio.NewReader(output)
	for !strings.Contains(s.Greeting, lastWords) {
		line, err := lines.ReadString('\n')
		if s.Greeting += line; err != nil {
			return nil, fmt.Errorf("%w: %s", err, s.Greeting)
		}
		s.URL = "http://" + Loopback.FindString(line)
	}
	go io.Copy(os.Stderr, lines) //nolint:errcheck // it ends with the server
	return s, nil
}

// Stop does what Ctrl+C does.
func (s *Server) Stop() error {
	s.Signal(os.Interrupt)
	return s.Wait()
}
