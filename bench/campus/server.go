package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// server is a running termwise, and the catalog that it shares.
type server struct {
	process         *exec.Cmd
	url, metricsURL string
	catalogPath     string
	catalog.Contents
}

var loopback = regexp.MustCompile(`127\.0\.0\.1:\d+`)

func startServer(ctx context.Context, dir string, files []string) (s *server, err error) {
	s, files = &server{}, append(files, "")
	if s.Contents, err = app.ReadCatalogFiles(ctx, files[0], files[1], sheet.Options{}); err != nil {
		return nil, err
	}
	termwise := filepath.Join(dir, "termwise")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", termwise, "./cmd/web").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	var stored app.ImportReport
	output, err := exec.CommandContext(ctx, termwise, "import", files[0], "--programs="+files[1], "--data", dir, "--json").CombinedOutput()
	if err != nil || json.Unmarshal(output, &stored) != nil {
		return nil, fmt.Errorf("import: %s", output)
	}
	s.catalogPath = "/catalogs/" + stored.ID

	s.process = exec.CommandContext(ctx, termwise, "--data", dir, "--addr", "127.0.0.1:0", "--metrics-addr", "127.0.0.1:0")
	pipe, err := s.process.StdoutPipe()
	if s.process.Stderr = s.process.Stdout; err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReader(pipe)
	for _, url := range []*string{&s.metricsURL, &s.url} {
		line, _ := lines.ReadString('\n')
		if *url = "http://" + loopback.FindString(line); *url == "http://" {
			return nil, errors.Join(fmt.Errorf("serve: %s", line), s.stop())
		}
	}
	go io.Copy(os.Stderr, lines) //nolint:errcheck // it ends with the server
	return s, nil
}

func (s *server) stop() error {
	err := errors.Join(s.process.Process.Signal(os.Interrupt), s.process.Wait())
	fmt.Println("server CPU time:", (s.process.ProcessState.UserTime() + s.process.ProcessState.SystemTime()).Round(time.Second))
	return err
}

var resident = regexp.MustCompile(`(?m)^process_resident_memory_bytes (.+)$`)

// watchMemory reads the server's resident memory each second, in MiB.
func (s *server) watchMemory(ctx context.Context) (samples []int, _ error) {
	for pause(ctx, time.Second) {
		response, err := http.Get(s.metricsURL + "/metrics")
		if err != nil {
			return samples, err
		}
		metrics, err := io.ReadAll(response.Body)
		match := resident.FindSubmatch(metrics)
		if err := errors.Join(err, response.Body.Close()); err != nil || match == nil {
			return samples, errors.Join(errors.New("the metrics give no resident memory"), err)
		}
		size, _ := strconv.ParseFloat(string(match[1]), 64)
		samples = append(samples, int(size)>>20)
	}
	return samples, nil
}
