package sched_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"termwise/internal/sched"
)

func TestAnUnhurriedLimitEndsLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for want, ctx := range map[time.Duration]context.Context{time.Second: t.Context(), time.Minute: sched.Unhurried(t.Context())} {
			began := time.Now()
			limited, cancel := sched.Within(ctx, time.Second)
			<-limited.Done()
			cancel()
			assert.Equal(t, want, time.Since(began))
		}
	})
}
