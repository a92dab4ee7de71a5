package sched

import (
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Pipeline reads items one by one, works on them in parallel, and writes the
// results in the order they were read.
//
// Only Work takes a worker of the pool. Read and Write need none, so they may
// block, and like High work they never wait behind Normal tasks.
type Pipeline[In, Out any] struct {
	// Read returns the next item, or io.EOF after the last. Calls never overlap.
	Read func(context.Context) (In, error)
	// Work is called for several items at once.
	Work func(context.Context, In) (Out, error)
	// Write is called in input order. Calls never overlap.
	Write func(context.Context, Out) error

	// Slots bounds the items between the start of Read and the end of Write.
	// It defaults to 32 for each worker.
	Slots int
	// Priority is that of Work.
	Priority Priority
}

// Run runs the pipeline to the end of its input.
//
// It fails as a plain loop would: with the error of the earliest item that has
// one, after writing the items before it. A panic, or the end of ctx, stops it
// at once. Run then cancels the stages' context, and returns when no stage is running.
func (p Pipeline[In, Out]) Run(ctx context.Context, pool *Pool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	pool = pool.orCurrent(ctx)
	if p.Slots <= 0 {
		p.Slots = 32 * pool.limit[p.Priority]
	}
	f := &stream[In, Out]{Pipeline: p, pool: pool, slots: make([]slot[In, Out], p.Slots), maxWorkers: pool.limit[p.Priority]}
	f.wake.L = &f.mu
	f.ctx, f.cancel = context.WithCancel(ctx)
	defer f.cancel()
	defer context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.stop(ctx.Err())
	})()
	Block(ctx, func() {
		f.started = 1
		f.drivers.Go(func() { f.drive(false) })
		f.drivers.Wait()
	})
	return f.err
}

type slot[In, Out any] struct {
	in   In
	out  Out
	err  error
	done bool
}

// cursor counts the items that have passed a point, and knows the next one's slot.
type cursor struct{ count, slot int }

func (c *cursor) advance(slots int) {
	c.count++
	if c.slot++; c.slot == slots {
		c.slot = 0
	}
}

// stream is a running pipeline. Its goroutines, the drivers, each take whichever
// stage has something to do, so an item changes threads only when that gains something.
type stream[In, Out any] struct {
	Pipeline[In, Out]
	pool       *Pool
	maxWorkers int
	ctx        context.Context // ends when the pipeline does
	cancel     context.CancelFunc
	drivers    sync.WaitGroup

	mu               sync.Mutex
	slots            []slot[In, Out]
	taken, written   cursor
	readSlot         int          // the reader's own
	read             atomic.Int64 // set without the lock
	reading, writing bool
	workers          int  // drivers that hold a worker or wait for one
	inputEnded       bool // by the reader, or by a failed item
	itemFailed       bool
	readErr          error
	stopped          bool
	err              error

	wake          sync.Cond
	started, idle int // drivers
	// summoned says that a driver is on its way, and will see for itself what there is to do.
	// The reader and the writer then go from item to item without the lock.
	summoned atomic.Bool
}

func (f *stream[In, Out]) canRead() bool {
	return !f.reading && !f.inputEnded && int(f.read.Load())-f.written.count < len(f.slots)
}
func (f *stream[In, Out]) hasWork() bool  { return f.taken.count < int(f.read.Load()) && !f.itemFailed }
func (f *stream[In, Out]) canWork() bool  { return f.hasWork() && f.workers < f.maxWorkers }
func (f *stream[In, Out]) canWrite() bool { return !f.writing && f.slots[f.written.slot].done }

func (f *stream[In, Out]) drive(summoned bool) {
	w := &worker{Context: f.ctx, pool: f.pool, priority: f.Priority, pauses: 1}
	stage := "" // the one being called, without the lock
	defer func() {
		if stage != "" {
			err := &TaskError{stage, newPanicError(recover())}
			w.pause()
			f.mu.Lock()
			f.stop(err)
		}
		f.mu.Unlock()
	}()
	f.mu.Lock()
	if summoned {
		f.standBy()
	}
	for !f.stopped {
		switch {
		case f.canRead():
			stage = "read"
			for f.canRead() && !f.stopped {
				f.readSome()
			}
		case f.canWrite():
			stage = "write"
			for f.canWrite() && !f.stopped {
				f.writeSome()
			}
		case f.canWork():
			stage = "work"
			f.workAll(w)
		case f.inputEnded && f.written.count == int(f.read.Load()):
			f.stop(f.readErr)
		default:
			f.idle++
			f.wake.Wait()
			f.standBy()
		}
		stage = ""
	}
}

func (f *stream[In, Out]) stop(err error) {
	if !f.stopped {
		f.stopped, f.err = true, err
		f.cancel()
		f.wake.Broadcast()
	}
}

// unlock precedes a call that may take long, so it summons a driver for whatever else could be done.
func (f *stream[In, Out]) unlock() {
	if !f.summoned.Load() && (f.canRead() || f.canWrite() || f.canWork()) {
		f.summon()
	}
	f.mu.Unlock()
}

// relock follows a wait for a worker, which the end of the context may have cut short.
func (f *stream[In, Out]) relock() {
	f.mu.Lock()
	if err := f.ctx.Err(); err != nil {
		f.stop(err)
	}
}

func (f *stream[In, Out]) summon() {
	switch {
	case f.idle > 0:
		f.idle--
		f.summoned.Store(true)
		f.wake.Signal()
	case f.started < f.maxWorkers+2: // one to read and one to write
		f.started++
		f.summoned.Store(true)
		f.drivers.Go(func() { f.drive(true) })
	}
}

// standBy holds a summoned driver back while items pass so quickly that
// sharing them between threads would cost more than it gains.
func (f *stream[In, Out]) standBy() {
	const quick, nap = 100 * time.Nanosecond, 100 * time.Microsecond
	for pause := runtime.Gosched; !f.stopped; pause = func() { time.Sleep(nap) } {
		before, since := f.written.count, time.Now()
		f.mu.Unlock()
		pause()
		f.mu.Lock()
		if time.Duration(f.written.count-before)*quick <= time.Since(since) {
			break
		}
	}
	f.summoned.Store(false)
}

// readSome shows each item as soon as it is read, since the next call may block.
func (f *stream[In, Out]) readSome() {
	free := len(f.slots) - (int(f.read.Load()) - f.written.count)
	f.reading = true
	f.unlock()
	var err error
	for more := true; more; more = free > 0 && f.summoned.Load() && f.ctx.Err() == nil {
		if f.slots[f.readSlot].in, err = f.Read(f.ctx); err != nil {
			break
		}
		if f.readSlot++; f.readSlot == len(f.slots) {
			f.readSlot = 0
		}
		f.read.Add(1)
		free--
	}
	f.mu.Lock()
	f.reading = false
	if err != nil {
		f.inputEnded = true
		if err != io.EOF { //nolint:errorlint // as with io.Reader, a wrapped EOF is a failure
			f.readErr = err
		}
	}
}

// workAll takes a worker and keeps it for as long as there are items.
func (f *stream[In, Out]) workAll(w *worker) {
	f.workers++
	f.unlock()
	if w.unpause() {
		w.awaitSeat(f.ctx)
	}
	f.relock()
	for f.hasWork() && !f.stopped {
		s := &f.slots[f.taken.slot]
		f.taken.advance(len(f.slots))
		f.unlock()
		s.out, s.err = f.Work(w, s.in)
		f.mu.Lock()
		s.done = true
		if s.err != nil {
			f.inputEnded, f.itemFailed = true, true
		}
		if f.pool.hasQueue() && w.isDue() {
			f.unlock()
			w.giveWay(f.ctx)
			f.relock()
		}
	}
	f.workers--
	w.pause()
}

// writeSome writes from the finished slots that lie side by side.
func (f *stream[In, Out]) writeSome() {
	const most = 16 // their slots stay taken until the last is written
	end := f.written.slot
	for end < min(len(f.slots), f.written.slot+most) && f.slots[end].done {
		end++
	}
	ready := f.slots[f.written.slot:end]
	f.writing = true
	f.unlock()
	var err error
	count := 0
	for ; count < len(ready) && err == nil && (count == 0 || f.summoned.Load()); count++ {
		// Nothing is written once Run's context has ended.
		if err = f.ctx.Err(); err == nil {
			err = ready[count].err
		}
		if err == nil {
			err = f.Write(f.ctx, ready[count].out)
		}
	}
	f.mu.Lock()
	f.writing = false
	if err != nil {
		f.stop(err)
		return
	}
	clear(ready[:count])
	for range count {
		f.written.advance(len(f.slots))
	}
}
