package sched

import (
	"context"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counting passes the numbers below items through a pipeline, and calls visit in each stage.
func counting(t *testing.T, items int, visit func(ctx context.Context, stage string, item int) error) (p Pipeline[int, int], written *int) {
	t.Helper()
	read, written := 0, new(0)
	return Pipeline[int, int]{
		Read: func(ctx context.Context) (int, error) {
			if read == items {
				return 0, io.EOF
			}
			read++
			return read - 1, visit(ctx, "read", read-1)
		},
		Work: func(ctx context.Context, item int) (int, error) { return -item, visit(ctx, "work", item) },
		Write: func(ctx context.Context, out int) error {
			assert.Equal(t, *written, -out)
			if err := visit(ctx, "write", -out); err != nil {
				return err
			}
			*written++
			return nil
		},
	}, written
}

func TestRandomPipelines(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		for seed := range uint64(300) {
			r := rand.New(rand.NewPCG(seed, 4))
			items, slots := r.IntN(100), 1+r.IntN(12)
			badStage, badItem := []string{"read", "work", "write"}[r.IntN(3)], r.IntN(130)
			fault := act(r.IntN(int(actSpawn)))
			ctx, cancel := context.WithCancel(t.Context())
			var inStage, inFlight, working gauge
			p, written := counting(t, items, func(_ context.Context, stage string, item int) error {
				inStage.add(1)
				defer inStage.add(-1)
				switch stage {
				case "read":
					inFlight.add(1)
				case "work":
					working.add(1)
					defer working.add(-1)
				case "write":
					defer inFlight.add(-1)
				}
				time.Sleep(time.Duration(item*len(stage)*int(seed)%7) * time.Millisecond)
				if stage == badStage && item == badItem {
					switch fault {
					case actPanic:
						panic("oops")
					case actExit:
						runtime.Goexit()
					case actCancel:
						cancel()
					default:
						return errBroken
					}
				}
				return nil
			})
			p.Slots = slots
			err := p.Run(ctx, pool)
			cancel()

			assert.Zero(t, inStage.now, "a stage outlived Run")
			assert.LessOrEqual(t, inFlight.peak, slots)
			assert.LessOrEqual(t, working.peak, pool.limit[Normal])
			switch {
			case badItem >= items:
				require.NoError(t, err)
				assert.Equal(t, items, *written)
			case fault == actError:
				assert.Equal(t, errBroken, err)
				assert.Equal(t, badItem, *written)
			case fault == actCancel:
				assert.Equal(t, context.Canceled, err)
				assert.LessOrEqual(t, *written, badItem+1)
			default:
				require.ErrorContains(t, err, badStage+": ")
				require.ErrorAs(t, err, new(*PanicError))
			}
			require.False(t, t.Failed(), "seed %d", seed)
		}
	})
}

func TestPipelineStagesOverlap(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		work := time.Duration(pool.limit[Normal]) * time.Second // so that each stage passes an item a second
		p, _ := counting(t, 100, func(_ context.Context, stage string, _ int) error {
			time.Sleep(map[string]time.Duration{"read": time.Second, "work": work, "write": time.Second}[stage])
			return nil
		})
		start := time.Now()
		joinAll(t, launch(t.Context(), pool, High, func(ctx context.Context) { assert.NoError(t, p.Run(ctx, nil)) }))
		assert.InDelta(t, (101*time.Second + work).Seconds(), time.Since(start).Seconds(), 0.1)
	})
}

func TestPipelineReportsTheEarliestErrorAndFreesABlockedReader(t *testing.T) {
	atEachSize(t, func(t *testing.T, pool *Pool) {
		p, written := counting(t, 10, func(ctx context.Context, stage string, item int) error {
			switch {
			case stage == "read" && item == 5:
				<-ctx.Done()
				return ctx.Err()
			case stage == "work" && item == 2:
				time.Sleep(time.Second)
				return errBroken
			case stage == "work" && item == 3:
				return io.ErrUnexpectedEOF
			}
			return nil
		})
		assert.Equal(t, errBroken, p.Run(t.Context(), pool))
		assert.Equal(t, 2, *written)
	})
}

func TestPipelineReadsAndStopsWhileThePoolIsTaken(t *testing.T) {
	inBubble(t, Limits{Workers: 1}, func(t *testing.T, pool *Pool) {
		launch(t.Context(), pool, Normal, func(context.Context) { time.Sleep(time.Hour) })
		var stages []string
		p, _ := counting(t, 10, func(_ context.Context, stage string, _ int) error {
			stages = append(stages, stage)
			return nil
		})
		p.Slots = 3
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, p.Run(ctx, pool), context.DeadlineExceeded)
		assert.Equal(t, time.Second, time.Since(start))
		assert.Equal(t, []string{"read", "read", "read"}, stages)
	})
}
