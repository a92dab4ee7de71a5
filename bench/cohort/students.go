package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"termwise/internal/batch"
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/cohort"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve"
)

const (
	firstTerm = "Fall 2027"
	// pathsPerProgram is how many plans, each with other electives, a program's students have followed.
	pathsPerProgram = 6
)

// A generator makes students who have followed a real plan for some terms, with the mishaps and limits of real ones.
type generator struct {
	cat    *catalog.Catalog
	random *rand.Rand
	paths  []plan.Schedule
	// starters are the courses with no requisite, which anyone might have taken on the side.
	starters []string
}

func newGenerator(ctx context.Context, cat *catalog.Catalog) (*generator, error) {
	g := &generator{cat: cat, random: rand.New(rand.NewPCG(1, 1))}
	for id, course := range cat.Courses {
		if course.Prerequisites == nil && course.Corequisites == nil && course.Level() <= 1 && len(cat.Excludes(catalog.ID(id))) == 0 {
			g.starters = append(g.starters, course.Code)
		}
	}
	for _, program := range cat.Programs {
		named := planner.CodesOf(cat, planner.ProgramCourses(cat, &program))
		for range pathsPerProgram {
			request := plan.Request{Programs: []string{program.Name}, Start: firstTerm, Minimize: []plan.Measure{plan.Assumptions, plan.Terms}}
			for _, code := range named {
				if g.chance(0.3) {
					request.Prefer = append(request.Prefer, code)
				}
			}
			path, err := planner.Generate(ctx, cat, request, planner.GenerateOptions{Search: solve.Options{Work: cohort.DefaultWork / 10, OneThread: true}})
			if err != nil {
				return nil, err
			}
			if path.Status == plan.Infeasible {
				fmt.Fprintf(os.Stderr, "Left out, as nobody can finish it: %s\n", program.Name)
				break
			}
			if len(path.Terms) > 0 {
				g.paths = append(g.paths, path)
			}
		}
	}
	if len(g.paths) == 0 || len(g.starters) == 0 {
		return nil, errors.New("the catalog needs a program that can be finished, and a course with no requisite")
	}
	return g, nil
}

func (g *generator) chance(of float64) bool { return g.random.Float64() < of }

func pick[T any](g *generator, list []T) T { return list[g.random.IntN(len(list))] }

func (g *generator) student() plan.Request {
	path := pick(g, g.paths)
	request := plan.Request{Programs: path.Request.Programs, Start: firstTerm}
	take := func(code, grade string) {
		if !slices.ContainsFunc(request.Completed, func(c plan.Completed) bool { return c.Code == code }) {
			request.Completed = append(request.Completed, plan.Completed{Code: code, Grade: grade})
		}
	}
	termsDone := g.random.IntN(len(path.Terms))
	for i, term := range path.Terms[:termsDone] {
		for _, course := range term.Courses {
			switch recent := i >= termsDone-2; {
			case recent && g.chance(0.1): // put off
			case recent && g.chance(0.08):
				take(course.Code, pick(g, []string{"F", "W"}))
			case course.Free:
				take(pick(g, g.starters), "B")
			default:
				take(course.Code, pick(g, []string{"A", "A-", "B+", "B", "B-", "C+", "C"}))
			}
		}
	}
	for range g.random.IntN(4) {
		take(pick(g, g.starters), "P")
	}
	settings := g.cat.Settings
	if g.chance(0.25) {
		lighter := settings.Cap * pick(g, []credit.Amount{9, 10}) / 12
		request.MaxCredits = &lighter
	}
	if g.chance(0.08) {
		off := catalog.Term{Season: pick(g, settings.Seasons), Year: 2028}
		request.TermCredits = map[string]credit.Amount{settings.TermName(off): 0}
	}
	return request
}

// likeness is the same for two students who differ only in grades, or in the order of their courses.
func likeness(request plan.Request) (batch.Hash, error) {
	var passed []string
	for _, course := range request.Completed {
		if course.Grade != "F" && course.Grade != "W" {
			passed = append(passed, course.Code)
		}
	}
	slices.Sort(passed)
	request.Completed = nil
	rest, err := json.Marshal(request)
	return batch.HashOf(rest, []byte(strings.Join(passed, "\n"))), err
}

// write makes a file of students, no two of them alike.
func (g *generator) write(path string, count int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	g.random = rand.New(rand.NewPCG(2, 2)) // a smaller file is the start of a larger one
	buffered := bufio.NewWriter(file)
	lines, seen := json.NewEncoder(buffered), map[batch.Hash]bool{}
	for lastNew := time.Now(); len(seen) < count; {
		request := g.student()
		key, err := likeness(request)
		if err == nil && !seen[key] {
			seen[key], lastNew = true, time.Now()
			request.ID = fmt.Sprintf("S%07d", len(seen))
			err = lines.Encode(request)
		} else if err == nil && time.Since(lastNew) > time.Second {
			err = fmt.Errorf("the catalog gives only %d different students", len(seen))
		}
		if err != nil {
			return err
		}
	}
	return buffered.Flush()
}
