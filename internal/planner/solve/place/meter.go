package place

import (
	"context"

	"termwise/internal/sched"
)

// stepsBetweenLooks is about 100 µs of work.
const stepsBetweenLooks = 4096

// Meter counts a search's work in steps, which take about the same time and are the same on every machine.
// It also stops the search when its context ends, and lets more urgent work go first.
type Meter struct {
	// Used is the steps spent so far. The search must stop once it reaches Limit.
	Used, Limit int64

	ctx       context.Context //nolint:containedctx // a meter lasts for one call
	nextLook  int64
	cancelled bool
}

// NewMeter returns a meter that allows this many steps.
func NewMeter(ctx context.Context, limit int64) *Meter { return &Meter{ctx: ctx, Limit: limit} }

// Spend counts steps, and reports whether the search may go on.
func (m *Meter) Spend(steps int64) bool {
	if m.Used += steps; m.Used >= m.nextLook {
		m.look()
	}
	return m.Running()
}

func (m *Meter) look() {
	m.nextLook = m.Used + stepsBetweenLooks
	m.cancelled = sched.Yield(m.ctx) != nil
}

// Running reports whether the search may go on.
func (m *Meter) Running() bool { return m.Used < m.Limit && !m.cancelled }
