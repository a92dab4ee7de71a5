package sched

import (
	"slices"
	"sync"
	"sync/atomic"
)

type cacheLinePad [64]byte

// A lane queues ready tasks, oldest first. Each worker of a run has its own, so
// that its lock is seldom contended, and steals from the others when it runs dry.
type lane struct {
	mu      sync.Mutex
	tasks   []int32
	head    int
	stocked atomic.Bool // head < len(tasks)
	claimed atomic.Bool
	_       cacheLinePad
}

// claimLane prefers a lane that is not in use. Sharing one is only slower.
func claimLane(lanes []lane) *lane {
	for i := range lanes {
		if lanes[i].claimed.CompareAndSwap(false, true) {
			return &lanes[i]
		}
	}
	return &lanes[0]
}

// push queues one task or more.
func (l *lane) push(tasks []int32) {
	l.mu.Lock()
	if l.head == len(l.tasks) {
		l.stocked.Store(true)
	}
	if len(l.tasks)+len(tasks) > cap(l.tasks) {
		queued := l.tasks[l.head:]
		if room := 2*len(queued) + len(tasks); room > cap(l.tasks) {
			l.tasks = make([]int32, 0, max(room, 2*cap(l.tasks), 256))
		}
		l.tasks, l.head = append(l.tasks[:0], queued...), 0
	}
	if len(tasks) == 1 { // the usual case, spared a call to memmove
		l.tasks = append(l.tasks, tasks[0])
	} else {
		l.tasks = append(l.tasks, tasks...)
	}
	l.mu.Unlock()
}

func (l *lane) pop() int32 {
	task := int32(noTask)
	l.mu.Lock()
	if l.head < len(l.tasks) {
		task = l.tasks[l.head]
		l.drop(1)
	}
	l.mu.Unlock()
	return task
}

// steal takes the older half of the victim's tasks: it returns one and queues the rest.
func (l *lane) steal(victim *lane) int32 {
	if !victim.stocked.Load() {
		return noTask
	}
	victim.mu.Lock()
	count := (len(victim.tasks) - victim.head + 1) / 2
	if count == 0 {
		victim.mu.Unlock()
		return noTask
	}
	task, rest := victim.tasks[victim.head], slices.Clone(victim.tasks[victim.head+1:victim.head+count])
	victim.drop(count)
	victim.mu.Unlock()
	if len(rest) > 0 {
		l.push(rest)
	}
	return task
}

func (l *lane) drop(count int) {
	if l.head += count; l.head == len(l.tasks) {
		l.stocked.Store(false)
	}
}
