package verify

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
)

// Atomics let the order of the threads reach a buffer, and no two back ends have the same order. Yet often it
// does not, or only moves words about. So when such a buffer differs, the evaluator plays the pass in
// some very different orders, and a subject is held to whatever all of those have in common with Go.

// An effect is what the order of the threads does to a buffer.
type effect uint8

const (
	unmoved   effect = iota // nothing
	reordered               // it has the same words, in other places
	decided                 // it has other words
)

// mixes returns the orders to try: forwards, backwards and two at random, which are the same on every run.
func mixes() []eval.Mix {
	return []eval.Mix{nil, func(n int) int { return n - 1 }, rand.New(rand.NewPCG(1, 0)).IntN, rand.New(rand.NewPCG(2, 0)).IntN}
}

// playMixed plays a demo of one pass in each of those orders.
func (r run) playMixed(ctx context.Context, alone *plan.Demo, frame int) ([]runner.Buffers, error) {
	kernel, orders := eval.Compile(alone.Passes[0].Entry), mixes()
	results := make([]runner.Buffers, len(orders))
	group, ctx := errgroup.WithContext(ctx)
	for i, mix := range orders {
		player := runner.WithDispatcher(func(ctx context.Context, _ *plan.Pass, _ int, d eval.Dispatch) error {
			d.Mix, d.Workers = mix, 1
			return kernel.Run(ctx, d)
		}, runner.Options{})
		group.Go(func() (err error) {
			results[i], err = r.play(ctx, player, alone, frame)
			return err
		})
	}
	return results, group.Wait()
}

// effectOn tells from the buffers of several orders what order does to the one that c checks.
func (c check) effectOn(want []int32, mixed []runner.Buffers) effect {
	agree := func(arrange func([]int32) []int32) bool {
		want := arrange(want)
		return !slices.ContainsFunc(mixed, func(other runner.Buffers) bool { return !slices.Equal(arrange(other[c.buffer]), want) })
	}
	switch {
	case agree(func(words []int32) []int32 { return words }):
		return unmoved
	case c.levels == 0 && !c.halves && agree(c.sorted): // Colours and pairs that are close need not sort alike.
		return reordered
	}
	return decided
}

func (c check) sorted(words []int32) []int32 {
	return slices.SortedFunc(slices.Values(words), func(a, b int32) int { return cmp.Or(cmp.Compare(c.number(a), c.number(b)), cmp.Compare(a, b)) })
}

// compareUnordered pairs off the words of two buffers, wherever they stand. One of got that finds no partner is far.
func (c check) compareUnordered(want, got []int32) tally {
	t, wanted := tally{order: reordered}, c.sorted(want)
	for _, word := range c.sorted(got) {
		for len(wanted) > 0 && c.distance(0, wanted[0], word) == far && cmp.Less(c.number(wanted[0]), c.number(word)) {
			wanted = wanted[1:]
		}
		if len(wanted) > 0 && c.distance(0, wanted[0], word) != far {
			wanted = wanted[1:]
		} else if t.far++; t.far == 1 {
			t.first = slices.Index(got, word)
		}
	}
	t.failed = float64(t.far) > c.outliers*float64(len(want))
	return t
}
