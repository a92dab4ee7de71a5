package main

import (
	"errors"
	"fmt"
	"os"
	"sort"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"termwise/bench/rig"
)

const (
	connections = 8
	turns       = 5
	turn        = 200 * time.Millisecond
	leastShare  = 0.5
)

func (b *bench) compareRates() (err error) {
	in := b.given
	if err := b.store(in); err != nil {
		return err
	}
	server, err := b.serve(in.file("data"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	bareServer, err := rig.Serve(b.ctx, "listening", os.Args[0], bareCommand, in.file("courses.csv"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bareServer.Stop()) }()

	w := b.newWalk(server, in, new(table))
	w.ids[":catalog"] = in.stored
	w.savePlan()
	bare, catalog := rig.NewClient(bareServer.URL), "/catalogs/"+in.stored
	columns := newColumns()
	fmt.Fprintln(columns, "Requests a second\tencoding\tKB\ttermwise\tbare\tshare")
	for _, contest := range []struct {
		name  string
		paths []string
	}{
		{"catalog", []string{catalog}},
		{"course", queries(catalog+"/course?code=", in.codes)},
		{"search", queries(catalog+"?q=", in.words)},
		{"board", []string{"/plans/" + w.ids[":plan"]}},
	} {
		size, err := meanSize(w.client, contest.paths)
		if err != nil {
			return err
		}
		equal := []string{fmt.Sprint("/", sort.Search(2000, func(cards int) bool {
			bareSize, _ := meanSize(bare, []string{fmt.Sprint("/", cards)}) // a fault shows in its first turn
			return bareSize >= size
		}))}
		for _, encoding := range []string{"identity", "gzip"} {
			w.client.Header.Set("Accept-Encoding", encoding)
			bare.Header.Set("Accept-Encoding", encoding)
			var ours, theirs []time.Duration
			for range turns {
				our, failed := timePerRequest(w.client, contest.paths)
				their, err := timePerRequest(bare, equal)
				if err := errors.Join(failed, err); err != nil {
					return err
				}
				ours, theirs = append(ours, our), append(theirs, their)
			}
			our, their := rig.Percentile(ours, 50), rig.Percentile(theirs, 50)
			fmt.Fprintf(columns, "%s\t%s\t%d\t%.0f\t%.0f\t%.2f\n", contest.name, encoding, size/1000, 1/our.Seconds(), 1/their.Seconds(), ratio(their, our))
			if ratio(their, our) < leastShare {
				b.miss("the %s page (%s) has %.2f of the bare page's rate", contest.name, encoding, ratio(their, our))
			}
		}
	}
	return columns.Flush()
}

// meanSize is that of some pages, uncompressed.
func meanSize(client *rig.Client, paths []string) (sum int, _ error) {
	for _, path := range paths {
		reply, err := get(client, path)
		if err != nil {
			return 0, err
		}
		sum += len(reply.Text())
	}
	return sum / len(paths), nil
}

// timePerRequest keeps every connection busy for one turn.
func timePerRequest(client *rig.Client, paths []string) (time.Duration, error) {
	var sent atomic.Int64
	var all errgroup.Group
	began := time.Now()
	for range connections {
		all.Go(func() (err error) {
			for more := true; more; more = err == nil && time.Since(began) < turn {
				_, err = get(client, paths[int(sent.Add(1))%len(paths)])
			}
			return err
		})
	}
	err := all.Wait()
	return time.Since(began) / time.Duration(sent.Load()), err
}
