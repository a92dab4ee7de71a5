package sched

import (
	"container/list"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Priority decides which waiting task gets the next free worker.
type Priority uint8

const (
	// Normal is for long work, such as a search.
	Normal Priority = iota
	// High is for work that someone is waiting to see.
	High
)

// turn is how long a task that yields may keep its worker from its equals.
const turn = 2 * time.Millisecond

// Limits says how many tasks a pool runs at once.
type Limits struct {
	// Workers bounds all tasks. It defaults to GOMAXPROCS.
	Workers int
	// Normal bounds the Normal tasks among them. It defaults to Workers.
	// A server keeps it below its cores, so that a request finds a free thread.
	Normal int
	// Spare is how many Normal tasks that do not yield may run outside both bounds, once they have kept others waiting.
	Spare int
}

// A Pool shares a number of workers among tasks. An idle pool has no
// goroutines, so it needs no closing.
//
// A task whose context ends while it waits for a worker goes on at once, over
// the limit if need be, so that a busy pool never delays a deadline.
//
// Where a function takes a pool, nil means that of the calling task, or a new
// one outside any task.
type Pool struct {
	limit [High + 1]int
	cores int
	epoch time.Time

	// demand mirrors the state below for running tasks, which poll it without the lock.
	demand atomic.Uint32

	mu       sync.Mutex
	running  [High + 1]int
	queues   [High + 1]queue
	overruns overruns
}

// The bits of Pool.demand.
const (
	normalWaits uint32 = 1 << iota
	highWaits
	coresFull
)

// NewPool returns a pool with the given limits.
func NewPool(limits Limits) *Pool {
	p := &Pool{cores: runtime.GOMAXPROCS(0), epoch: time.Now(), overruns: overruns{spare: limits.Spare}}
	if limits.Workers <= 0 {
		limits.Workers = p.cores
	}
	if limits.Normal <= 0 || limits.Normal > limits.Workers {
		limits.Normal = limits.Workers
	}
	p.limit[High], p.limit[Normal] = limits.Workers, limits.Normal
	return p
}

func (p *Pool) orCurrent(ctx context.Context) *Pool {
	if p != nil {
		return p
	}
	if w := workerOf(ctx); w != nil {
		return w.pool
	}
	return NewPool(Limits{})
}

func (p *Pool) now() time.Duration { return time.Since(p.epoch) }

func (p *Pool) hasQueue() bool { return p.demand.Load()&(normalWaits|highWaits) != 0 }

// A ticket is a place in the queue for a worker.
type ticket struct {
	worker   *worker
	underway bool // it continues work that has begun
	place    *list.Element
	granted  chan struct{} // for a goroutine that waits
	launch   func()        // or, to start one
}

// A queue holds the tickets of one priority, oldest first.
type queue struct {
	list.List
	oldestServed time.Duration
}

// next prefers the newest ticket if its work is underway, which walks a tree of
// spawned tasks depth first and so in little memory. Once a turn it serves the
// oldest regardless, so that none starves.
func (q *queue) next(now time.Duration) *ticket {
	if newest := q.Back().Value.(*ticket); newest.underway && now-q.oldestServed < turn {
		return newest
	}
	q.oldestServed = now
	return q.Front().Value.(*ticket)
}

// force grants t out of turn, if it is still queued.
func (p *Pool) force(t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.worker.ticket == t {
		p.grant(t, p.now())
		p.dispatch()
	}
}

// The methods below need p.mu.

func (p *Pool) hasRoom(priority Priority) bool {
	normal := p.running[Normal] - p.overruns.excused()
	return normal+p.running[High] < p.limit[High] && (priority == High || normal < p.limit[Normal])
}

// enqueue gives t a place. The caller then dispatches.
func (p *Pool) enqueue(t *ticket) {
	t.worker.ticket = t
	t.place = p.queues[t.worker.priority].PushBack(t)
}

// dispatch hands out the free workers.
func (p *Pool) dispatch() {
	var demand uint32
	for _, priority := range [...]Priority{High, Normal} {
		q := &p.queues[priority]
		for q.Len() > 0 && p.hasRoom(priority) {
			now := p.now()
			p.grant(q.next(now), now)
		}
		if q.Len() > 0 {
			demand |= normalWaits << priority
		}
	}
	if demand&normalWaits != 0 {
		p.watchOverruns()
	} else if p.overruns.count > 0 {
		demand |= normalWaits // so that a task that yields again comes back within the limits
	}
	if p.running[Normal]+p.running[High] >= p.cores {
		demand |= coresFull
	}
	if p.demand.Load() != demand {
		p.demand.Store(demand)
	}
}

func (p *Pool) grant(t *ticket, now time.Duration) {
	p.queues[t.worker.priority].Remove(t.place)
	t.worker.ticket = nil
	t.worker.grantedAt.Store(int64(now))
	if t.worker.pauses == 0 {
		t.worker.seat()
	}
	if t.launch != nil {
		t.launch()
	} else {
		close(t.granted)
	}
}
