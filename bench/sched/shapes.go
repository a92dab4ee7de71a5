package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// A shape is a graph of tasks, each listed after its parents. Its lists are
// flat, as the C++ peer's are, so that they give the garbage collector no work.
type shape struct {
	name  string
	start []int // the parents of v are edges[start[v]:start[v+1]]
	edges []int
	work  []time.Duration
}

func newShape(name string, tasks int, parentsOf func(v int) []int) *shape {
	s := &shape{name: name, start: []int{0}, work: make([]time.Duration, tasks)}
	for v := range tasks {
		s.edges = append(s.edges, parentsOf(v)...)
		s.start = append(s.start, len(s.edges))
	}
	return s
}

func (s *shape) len() int            { return len(s.work) }
func (s *shape) parents(v int) []int { return s.edges[s.start[v]:s.start[v+1]] }
func (s *shape) String() string      { return fmt.Sprint(s.name, " ", s.len()) }

// repeats gives small graphs about as much time as large ones.
func (s *shape) repeats() int { return min(3+100_000/s.len()/2*2, 51) }

// shapes returns the five shapes at both sizes, with empty tasks.
func shapes() []*shape {
	var all []*shape
	for _, n := range []int{1_000, 100_000} {
		add := func(name string, tasks int, parentsOf func(v int) []int) {
			all = append(all, newShape(name, tasks, func(v int) []int {
				if v == 0 {
					return nil
				}
				return parentsOf(v)
			}))
		}
		add("chain", n, func(v int) []int { return []int{v - 1} })
		add("wide", n, func(v int) (parents []int) {
			if v < n-1 {
				return []int{0}
			}
			for p := 1; p < v; p++ {
				parents = append(parents, p)
			}
			return parents
		})
		add("tree", n, func(v int) []int { return []int{(v - 1) / 2} })
		side := int(math.Round(math.Sqrt(float64(n))))
		add("grid", side*side, func(v int) (parents []int) {
			if v >= side {
				parents = append(parents, v-side)
			}
			if v%side > 0 {
				parents = append(parents, v-1)
			}
			return parents
		})
		width, random := max(100, n/100), rand.New(rand.NewPCG(1, 1))
		add("layered", n, func(v int) (parents []int) {
			for v >= width && len(parents) < 3 {
				if p := (v/width-1)*width + random.IntN(width); !slices.Contains(parents, p) {
					parents = append(parents, p)
				}
			}
			return parents
		})
	}
	return all
}

// giveUnevenWork gives each task 1 to 100 µs, spread evenly on a log scale.
func (s *shape) giveUnevenWork() {
	random := rand.New(rand.NewPCG(2, 2))
	for v := range s.work {
		s.work[v] = time.Duration(math.Pow(100, random.Float64()) * float64(time.Microsecond))
	}
}

// bound is max(critical path, work / workers), which no schedule can beat.
func (s *shape) bound(workers int) time.Duration {
	var total time.Duration
	end := make([]time.Duration, s.len())
	for v := range s.len() {
		for _, p := range s.parents(v) {
			end[v] = max(end[v], end[p])
		}
		end[v] += s.work[v]
		total += s.work[v]
	}
	return max(slices.Max(end), total/time.Duration(workers))
}

func (s *shape) layers() (layers [][]int) {
	layerOf := make([]int, s.len())
	for v := range s.len() {
		for _, p := range s.parents(v) {
			layerOf[v] = max(layerOf[v], layerOf[p]+1)
		}
		if layerOf[v] == len(layers) {
			layers = append(layers, nil)
		}
		layers[layerOf[v]] = append(layers[layerOf[v]], v)
	}
	return layers
}
