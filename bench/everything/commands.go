package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"termwise/bench/rig"
)

func (b *bench) timeCommands() (err error) {
	var t table
	for _, in := range b.inputs {
		data, request, schedule := "--data="+in.file("commands"), "--request="+in.file("request.json"), in.file("plan.json")
		measure := func(name string, k kind, args ...string) []byte {
			p, failed := b.run(args...)
			t.add(name, k, in.size, figures{times: []time.Duration{p.Wall}, mib: p.Peak})
			err = errors.Join(err, failed)
			return p.Stdout.Bytes()
		}
		measure("--version", job, "--version")
		measure("check", job, in.arguments("check")...)
		measure("check --json", job, in.arguments("check", "--json")...)
		planned := measure("plan --explain", search, in.arguments("plan", request, "--explain", "--json")...)
		err = errors.Join(err, os.WriteFile(schedule, planned, 0o600))
		measure("verify", job, in.arguments("verify", "--schedule", schedule)...)
		measure("orderings", search, in.arguments("orderings", request)...)
		measure("graph", job, in.arguments("graph")...)
		measure("cohort", search, in.arguments("cohort", "--requests", in.file("students.csv"))...)
		measure("import", job, in.arguments("import", data, "--name", "Bench")...)
		measure("export", job, "export", "Bench", data)
		measure("export --format xlsx", job, "export", "Bench", data, "--output", in.file("export.xlsx"))
		measure("account admin", job, "account", "admin", data)
		measure("backup", job, "backup", in.file("backup.db"), data)
		measure("restore", job, "restore", in.file("backup.db"), data)
	}
	return errors.Join(err, b.report(t))
}

// timeLarge reads made-up catalogs in which nearly every course has prose.
func (b *bench) timeLarge() error {
	const mostMiB = 1_000_000_000 >> 20
	columns := newColumns()
	fmt.Fprintln(columns, "\tms\tCPU ms\tMiB\ttarget, ms")
	measure := func(command string, courses int, target time.Duration) time.Duration {
		file := filepath.Join(b.dir, fmt.Sprint(courses, ".csv"))
		args := map[string][]string{"import": {"--data", file + ".data"}, "check": {"--json"}}[command]
		err := os.WriteFile(file, []byte(rig.ProseCatalog(courses)), 0o600)
		p, failed := b.run(append([]string{command, file}, args...)...)
		if err := errors.Join(err, failed); err != nil {
			b.miss("%w", err)
			return 0
		}
		fmt.Fprintf(columns, "%s, %d courses\t%s\t%s\t%d\t%s\n", command, courses, ms(p.Wall), ms(p.CPU()), p.Peak, ms(target))
		if p.Wall > target || p.Peak > mostMiB {
			b.miss("%s of %d courses took %s ms and %d MiB", command, courses, ms(p.Wall), p.Peak)
		}
		return p.Wall
	}
	measure("import", 100_000, mostGrowth*measure("import", 10_000, 500*time.Millisecond))
	measure("check", 100_000, 3*time.Second)
	return columns.Flush()
}
