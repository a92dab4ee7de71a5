package main

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// goroutinePerTask needs nothing built: each task waits for its parents' channels.
func goroutinePerTask(s *shape) {
	var all sync.WaitGroup
	done := make([]chan struct{}, s.len())
	for v := range s.len() {
		parents := s.parents(v)
		done[v] = make(chan struct{})
		all.Add(1)
		go func() { //nolint:modernize // WaitGroup.Go would cost the peer a second closure
			for _, p := range parents {
				<-done[p]
			}
			close(done[v])
			all.Done()
		}()
	}
	all.Wait()
}

func errgroupPerLayer(layers [][]int, workers int) {
	for _, layer := range layers {
		var group errgroup.Group
		group.SetLimit(workers)
		for range layer {
			group.Go(func() error { return nil })
		}
		must(group.Wait())
	}
}

func (b *bench) taskflowGraph(mode string, s *shape) contestant {
	ints := []int32{int32(s.len())}
	for v := range s.len() {
		parents := s.parents(v)
		ints = append(ints, int32(s.work[v]), int32(len(parents)))
		for _, p := range parents {
			ints = append(ints, int32(p))
		}
	}
	input, err := binary.Append(nil, binary.NativeEndian, ints)
	must(err)
	return b.taskflowPeer(mode, input)
}

func (b *bench) taskflowPeer(mode string, input []byte, numbers ...int) contestant {
	return func(repeats int) (times []float64) {
		cmd := exec.Command(b.taskflow, mode)
		for _, n := range append([]int{b.workers, repeats}, numbers...) {
			cmd.Args = append(cmd.Args, strconv.Itoa(n))
		}
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		output, err := cmd.Output()
		must(err)
		for line := range strings.FieldsSeq(string(output)) {
			ns, err := strconv.ParseFloat(line, 64)
			must(err)
			times = append(times, ns)
		}
		return times
	}
}
