package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"termwise/bench/rig"
	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/sheet"
)

// server is a running termwise, and the catalog that it shares.
type server struct {
	*rig.Server
	metricsURL, catalogPath string
	catalog.Contents
}

func startServer(ctx context.Context, dir string, files []string) (s *server, err error) {
	s, files = &server{}, append(files, "")
	if s.Contents, err = app.ReadCatalogFiles(ctx, files[0], files[1], sheet.Options{}); err != nil {
		return nil, err
	}
	termwise, err := rig.Build(ctx, dir)
	if err != nil {
		return nil, err
	}
	var stored app.ImportReport
	output, err := exec.CommandContext(ctx, termwise, "import", files[0], "--programs="+files[1], "--data", dir, "--json").CombinedOutput()
	if err != nil || json.Unmarshal(output, &stored) != nil {
		return nil, fmt.Errorf("import: %s", output)
	}
	s.catalogPath = "/catalogs/" + stored.ID

	if s.Server, err = rig.Serve(ctx, "Termwise is at", termwise, "--data", dir, "--addr", "127.0.0.1:0", "--metrics-addr", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	s.metricsURL = "http://" + rig.Loopback.FindString(s.Greeting)
	return s, nil
}

func (s *server) stop() error {
	err := s.Stop()
	fmt.Println("server CPU time:", s.CPU().Round(time.Second))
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
