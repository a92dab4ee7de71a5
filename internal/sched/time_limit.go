package sched

import (
	"context"
	"time"
)

// unhurriedFactor is more than a busy machine slows work down by.
const unhurriedFactor = 60

type unhurriedKey struct{}

// Within returns a context that ends after a time limit. It is for limits that decide how good an answer is.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if ctx.Value(unhurriedKey{}) != nil {
		limit *= unhurriedFactor
	}
	return context.WithTimeout(ctx, limit)
}

// Unhurried makes each second of a limit set by [Within] a minute, so that a test gets the same answer on any machine.
func Unhurried(ctx context.Context) context.Context {
	return context.WithValue(ctx, unhurriedKey{}, true)
}
