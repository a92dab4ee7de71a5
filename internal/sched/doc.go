// Package sched sorts dependency graphs and runs work in dependency order.
//
//   - [Graph] and [Keyed] find layers, cycles and what reaches what.
//   - A [Pool] bounds how much runs at once, and takes [High] work before [Normal].
//   - [Go] and [Spawn] start one task; [Yield] and [Block] let others have its worker.
//   - A [Flow] is a graph of typed tasks, built once and run many times.
//   - A [Pipeline] works on a stream in parallel and keeps its order.
//
// A task finds its pool in its context. Waiting through this package gives up
// the task's worker, so tasks that wait for tasks cannot deadlock a pool.
package sched
