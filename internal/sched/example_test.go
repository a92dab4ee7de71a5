package sched_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"termwise/internal/sched"
)

func ExampleKeyed() {
	var g sched.Keyed[string]
	g.Add("link", "compile", "assets") // naming a dependency adds it
	g.Add("compile", "generate")
	g.Add("hen", "egg")
	g.Add("egg", "hen")
	g.Add("omelette", "egg")

	layers, cycles, behind := g.Layers()
	fmt.Println(layers, cycles[0].Loop, behind)
	// Output: [[assets generate] [compile] [link]] [hen egg] [omelette]
}

// Node 3 needs 0 and either 1 or 2, and may share a layer with 1.
func ExampleGraph_AddJoint() {
	g := sched.NewGraph(4)
	g.AddEdge(0, 1)
	g.AddEdge(1, 2)

	either := g.AddJoint()
	g.Need(either, 1)
	g.Add(sched.Edge{From: 1, To: either, Weight: 1, SameLayer: true})
	g.AddEdge(2, either)
	g.AddEdge(either, 3)
	g.AddEdge(0, 3)

	fmt.Println(g.Layers().Layers)
	// Output: [[0] [1 3] [2]]
}

func ExampleFlow() {
	var flow sched.Flow[string]
	words := sched.Add(&flow, "words", func(_ context.Context, text string, _ sched.Deps) ([]string, error) {
		return strings.Fields(text), nil
	})
	count := sched.Add(&flow, "count", func(_ context.Context, _ string, deps sched.Deps) (int, error) {
		return len(words.From(deps)), nil
	}, words)
	first := sched.Add(&flow, "first", func(_ context.Context, _ string, deps sched.Deps) (string, error) {
		return words.From(deps)[0], nil
	}, words)

	pool := sched.NewPool(sched.Limits{})
	results := flow.Run(context.Background(), pool, sched.High, "built once, run often", count)
	fmt.Println(count.Result(results))
	_, err := first.Result(results)
	fmt.Println(err)
	// Output:
	// 4 <nil>
	// first: not needed by the run's targets
}

func ExampleTask_Await() {
	var flow sched.Flow[int]
	quick := sched.Add(&flow, "quick", func(_ context.Context, n int, _ sched.Deps) (int, error) {
		return 2 * n, nil
	})
	sched.Add(&flow, "slow", func(ctx context.Context, _ int, _ sched.Deps) (int, error) {
		sched.Block(ctx, func() { <-ctx.Done() })
		return 0, ctx.Err()
	})

	ctx, cancel := context.WithCancel(context.Background())
	run := flow.Start(ctx, nil, sched.High, 21)
	fmt.Println(quick.Await(ctx, run))
	cancel()
	fmt.Println(run.Wait(ctx).Unfinished())
	// Output:
	// 42 <nil>
	// [slow]
}

// Tasks that wait for tasks need no more than one worker.
func ExampleSpawn() {
	var sum func(from, to int) func(context.Context) (int, error)
	sum = func(from, to int) func(context.Context) (int, error) {
		return func(ctx context.Context) (int, error) {
			if from == to {
				return from, sched.Yield(ctx)
			}
			middle := (from + to) / 2
			low := sched.Spawn(ctx, "low half", sum(from, middle))
			high, err := sum(middle+1, to)(ctx)
			if err != nil {
				return 0, err
			}
			rest, err := low.Await(ctx)
			return rest + high, err
		}
	}

	ctx, pool := context.Background(), sched.NewPool(sched.Limits{Workers: 1})
	fmt.Println(sched.Go(ctx, pool, sched.Normal, "sum", sum(1, 100)).Await(ctx))
	// Output: 5050 <nil>
}

func ExamplePipeline() {
	input := strings.NewReader("kept in order")
	err := sched.Pipeline[string, string]{
		Read: func(context.Context) (word string, err error) {
			if input.Len() == 0 {
				return "", io.EOF
			}
			_, err = fmt.Fscan(input, &word)
			return word, err
		},
		Work: func(_ context.Context, word string) (string, error) { return strings.ToUpper(word), nil },
		Write: func(_ context.Context, word string) error {
			_, err := fmt.Print(word, " ")
			return err
		},
	}.Run(context.Background(), nil)
	fmt.Println(err)
	// Output: KEPT IN ORDER <nil>
}
