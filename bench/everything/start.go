package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"termwise/bench/rig"
)

const (
	slowestStart = 200 * time.Millisecond
	starts       = 5
)

func (b *bench) timeStarts() error {
	columns := newColumns()
	fmt.Fprintln(columns, "Milliseconds from the start, median\tto the first answer\tto the catalog's page")
	measure := func(name, catalogID string, data func(round int) string) error {
		var answered, loaded []time.Duration
		for round := range starts {
			began := time.Now()
			server, err := b.serve(data(round))
			if err != nil {
				return err
			}
			client := rig.NewClient(server.URL)
			_, failed := get(client, "/")
			answered = append(answered, time.Since(began))
			_, err = get(client, "/catalogs/"+catalogID)
			loaded = append(loaded, time.Since(began))
			if err := errors.Join(cmp.Or(failed, err), server.Stop()); err != nil {
				return err
			}
		}
		median := rig.Percentile(answered, 50)
		if median > slowestStart {
			b.miss("%s: the first answer came after %s ms", name, ms(median))
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\n", name, ms(median), ms(rig.Percentile(loaded, 50)))
		return nil
	}
	err := measure("first start", "demo", func(round int) string { return filepath.Join(b.dir, fmt.Sprint("new", round)) })
	for _, in := range b.inputs {
		if err = cmp.Or(err, b.store(in)); err == nil {
			err = measure("restart, "+in.size, in.stored, func(int) string { return in.file("data") })
		}
	}
	return errors.Join(err, columns.Flush())
}

// get opens a page that must be there.
func get(client *rig.Client, path string) (rig.Reply, error) {
	reply, err := client.Send(http.MethodGet, path, rig.Body{})
	if err == nil && reply.Status != http.StatusOK {
		err = fmt.Errorf("%s: status %d", path, reply.Status)
	}
	return reply, err
}
