package sched

import "sync/atomic"

type cacheLinePad [64]byte

// A lane queues a run's ready tasks, oldest first, without locks. Only the
// worker that has claimed it adds to it; any worker may take from it.
type lane struct {
	current atomic.Pointer[segment]
	claimed atomic.Bool
	next    *lane // the run's lanes form a list
}

// A segment is a lane's buffer. No place in it is written twice, so tasks that
// have been taken can be read at leisure. A full segment is replaced.
type segment struct {
	tasks      []int32
	head, tail atomic.Int32
	_          cacheLinePad
}

// newLane returns a lane of the given tasks, which it does not change.
func newLane(tasks []int32) *lane {
	l, s := new(lane), &segment{tasks: tasks}
	s.tail.Store(int32(len(tasks)))
	l.current.Store(s)
	return l
}

// claimLane returns a lane that no other worker adds to.
func (r *Run) claimLane() *lane {
	for {
		first := r.lanes.Load()
		for l := first; l != nil; l = l.next {
			if l.claimed.CompareAndSwap(false, true) {
				return l
			}
		}
		spare := newLane(nil)
		spare.next = first
		r.lanes.CompareAndSwap(first, spare)
	}
}

func (l *lane) isStocked() bool {
	s := l.current.Load()
	return s.head.Load() < s.tail.Load()
}

// reserve returns an empty slice with room for count tasks. They are queued once passed to publish.
func (l *lane) reserve(count int) []int32 {
	s := l.current.Load()
	if tail := s.tail.Load(); int(tail)+count <= len(s.tasks) {
		return s.tasks[tail:tail]
	}
	return l.grow(count)
}

func (l *lane) grow(count int) []int32 {
	old := l.current.Load()
	queued := old.tasks[old.head.Swap(old.tail.Load()):old.tail.Load()]
	s := &segment{tasks: make([]int32, 2*len(queued)+count+min(2*len(old.tasks)+64, 4096))}
	s.tail.Store(int32(copy(s.tasks, queued)))
	l.current.Store(s)
	return s.tasks[len(queued):len(queued)]
}

func (l *lane) publish(reserved []int32) {
	if len(reserved) > 0 {
		l.current.Load().tail.Add(int32(len(reserved)))
	}
}

func (l *lane) pop() int32 {
	for s := l.current.Load(); ; {
		head := s.head.Load()
		if head == s.tail.Load() {
			return noTask
		}
		if s.head.CompareAndSwap(head, head+1) {
			return s.tasks[head]
		}
	}
}

// steal takes the older half of the victim's tasks: it returns one and queues the rest.
func (l *lane) steal(victim *lane) int32 {
	for s := victim.current.Load(); ; {
		head := s.head.Load()
		count := (s.tail.Load() - head + 1) / 2
		if count == 0 {
			return noTask
		}
		if s.head.CompareAndSwap(head, head+count) {
			rest := s.tasks[head+1 : head+count]
			l.publish(append(l.reserve(len(rest)), rest...))
			return s.tasks[head]
		}
	}
}
