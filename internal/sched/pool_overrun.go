package sched

import "time"

// overrun is how long a Normal task may keep its equals waiting before a spare worker serves them.
const overrun = 10 * turn

// overruns counts the running Normal tasks that have kept their workers through a whole round of waiting.
// Rounds save it from listing the tasks. Its methods need Pool.mu.
type overruns struct {
	spare    int
	count    int
	watching bool
	// Tasks that were seated before the round lateBefore have overrun. Fresh counts those seated in this one.
	round, lateBefore, fresh int
}

// excused is how many running tasks do not count against the limits.
func (o *overruns) excused() int { return min(o.count, o.spare) }

func (o *overruns) seat(w *worker) {
	w.round = o.round
	o.fresh++
}

func (o *overruns) unseat(w *worker) {
	if w.round == o.round {
		o.fresh--
	} else if w.round < o.lateBefore {
		o.count--
	}
}

// watchOverruns begins a round, unless one is going on. It needs p.mu.
func (p *Pool) watchOverruns() {
	o := &p.overruns
	if o.watching || o.count >= o.spare {
		return
	}
	o.watching, o.round, o.fresh = true, o.round+1, 0
	time.AfterFunc(overrun, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		o.watching, o.lateBefore, o.count = false, o.round, p.running[Normal]-o.fresh
		p.dispatch()
	})
}
