// Command board times a move on the board: from a real socket, until it is stored, evaluated and rendered.
//
//	go run ./bench/board CATALOG [PROGRAMS]
//
// It plans the first program or, with none, courses from all over the catalog. It then throws cards to random
// terms, up to five at a time, and moves them back: once on an idle server, and once while two hard searches run.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"termwise/bench/rig"
	"termwise/internal/app"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/web"
)

var (
	moves = flag.Int("moves", 1000, "moves in each of the two runs")
	data  = flag.String("data", "", "where to make the database's directory: use a real disk (the system's temporary directory)")
)

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: board [-moves N] [-data DIR] CATALOG [PROGRAMS]")
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp(*data, "termwise-board")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	a, err := app.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer a.Close()
	snap, err := publish(ctx, a, flag.Arg(0), flag.Arg(1))
	if err != nil {
		return err
	}
	server := httptest.NewServer(web.Handler(a, web.Options{}))
	defer server.Close()
	b, err := newBoard(ctx, a, snap, server.URL)
	if err != nil {
		return err
	}
	fmt.Printf("%d courses; a plan of %d cards in %d terms\n", len(snap.Catalog.Courses), len(b.entries), b.terms)
	if err := b.measure(ctx, "idle"); err != nil {
		return err
	}

	searching, stop := context.WithCancel(ctx)
	var searches sync.WaitGroup
	var ended atomic.Int32
	failures := make([]error, 2)
	for i := range failures {
		searches.Go(func() { failures[i] = keepSearching(searching, a, snap, &ended) })
	}
	err = b.measure(ctx, "two searches")
	stop()
	searches.Wait()
	fmt.Printf("%d searches ended meanwhile, and were started again\n", ended.Load())
	return errors.Join(append(failures, err)...)
}

func publish(ctx context.Context, a *app.App, catalogFile, programsFile string) (*app.Snapshot, error) {
	file, err := os.ReadFile(catalogFile)
	if err != nil {
		return nil, err
	}
	read, err := sheet.ReadCatalog(ctx, catalogFile, bytes.NewReader(file), sheet.Options{})
	if err != nil {
		return nil, err
	}
	if programsFile != "" {
		if file, err = os.ReadFile(programsFile); err != nil {
			return nil, err
		}
		if err := sheet.ReadPrograms(programsFile, bytes.NewReader(file), &read.Contents, sheet.Options{}); err != nil {
			return nil, err
		}
	}
	return a.Publish(ctx, app.Operator(), "Benchmark", read.Contents)
}

func keepSearching(ctx context.Context, a *app.App, snap *app.Snapshot, ended *atomic.Int32) error {
	courses := rig.Sample(snap.Catalog, snap.Report, 600)
	request := plan.Request{Goal: rule.Of(len(courses)/4, courses...).String()}
	for {
		job, err := a.Generate(app.Operator(), snap, request)
		if err != nil {
			return err
		}
		if !job.Wait(ctx, time.Hour) {
			return a.CancelJob(app.Operator(), job.ID)
		}
		ended.Add(1)
	}
}

// board is a saved plan, as its student's browser knows it.
type board struct {
	address, token  string
	entries         []plan.Entry
	terms, revision int
}

func newBoard(ctx context.Context, a *app.App, snap *app.Snapshot, site string) (*board, error) {
	student := &app.User{}
	job, err := a.Generate(student, snap, rig.Degree(snap.Catalog, snap.Report))
	if err != nil {
		return nil, err
	}
	id, err := a.SavePlan(ctx, student, job.ID, "Benchmark")
	if err != nil {
		return nil, err
	}
	saved, err := a.Plan(ctx, student, id)
	if err != nil {
		return nil, err
	}
	return &board{site + "/plans/" + id + "/edit", student.NewToken, saved.Stored.Entries, saved.Totals.Terms, saved.Stored.Revision}, nil
}

func (b *board) measure(ctx context.Context, name string) error {
	const atOnce = 5
	random := rand.New(rand.NewPCG(2, 2))
	var times []time.Duration
	for len(times) < *moves {
		thrown := random.Perm(len(b.entries))[:min(atOnce, len(b.entries))]
		for i, entry := range slices.Concat(thrown, thrown) {
			term := b.entries[entry].Term
			if i < len(thrown) {
				term = random.IntN(b.terms)
			}
			began := time.Now()
			if err := b.move(ctx, entry, term); err != nil {
				return err
			}
			times = append(times, time.Since(began))
		}
	}
	at := func(percent int) float64 { return rig.Percentile(times, percent).Seconds() * 1000 }
	fmt.Printf("%-12s  median %5.1f ms   99th percentile %5.1f ms   most %5.1f ms\n", name, at(50), at(99), at(100))
	return nil
}

func (b *board) move(ctx context.Context, entry, term int) error {
	form := url.Values{"revision": {strconv.Itoa(b.revision)}, "edits": {fmt.Sprintf(`[{"kind": "move", "entry": %d, "term": %d}]`, entry, term)}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.address, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Termwise-In-Place", "1")
	request.Header.Set("Cookie", "termwise_session="+b.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err == nil && (response.StatusCode != http.StatusOK || bytes.Contains(page, []byte("Not fully checked"))) {
		err = fmt.Errorf("a move was not stored and checked: %s", response.Status)
	}
	b.revision++
	return err
}
