package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	maxPackedLoop = 300 // nodes, since the loop is written twice
	minPacked     = 8   // the least work that is worth it, but for a vector of columns
)

// pack is tabulate for a loop whose turns the dispatch decides. A table has room
// for only so many, so the loop is followed by itself as it was, for when there are more.
func (k Kernel) pack() Kernel {
	packed := map[*graph.Node]*tabulation{}
	for _, run := range k.all(graph.Run) {
		if t := k.packing(run); t != nil {
			packed[run] = t
		}
	}
	if len(packed) == 0 {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		t := packed[n]
		if t == nil {
			return nil
		}
		turns := r.New(n.Loop.Counter.Turns)
		fits := r.Apply(ir.And, r.Apply(ir.Lt, r.Int(0), turns), r.Apply(ir.Le, turns, r.Int(maxTurns)))
		short := r.Copy(n.Loop.Depth, func(_ *graph.Rewriter, m *graph.Node) *graph.Node {
			return t.fetch(r, m, graph.Assume(nil, fits, true))
		}).Loop(n.Loop)
		long := r.Loop(n.Loop)
		short.Entry, long.Entry = graph.Assume(short.Entry, fits, true), graph.Assume(long.Entry, fits, false)
		first := r.Run(short)
		for i, v := range short.Vars {
			long.Init[i] = r.Final(first, v)
		}
		return r.By("a loop of unknown length reads tables", r.Run(long))
	})
}

// packing returns the tables for a loop, or nil if it should have none.
func (k Kernel) packing(run *graph.Node) *tabulation {
	l := run.Loop
	if _, fixed := graph.FixedTurns(l.Counter); fixed || !ends(l) || l.Counter.Turns.Depth() >= k.Outer || run.Depth() < k.Inner {
		return nil
	}
	body := graph.Reach(run, l.Depth)
	if len(body) > maxPackedLoop || slices.ContainsFunc(l.Vars, isDevice) {
		return nil
	}
	t := k.newTabulation(append(body, run))
	for _, user := range body {
		user.Operands(func(n *graph.Node) {
			switch {
			case n.Depth() != l.Depth || user.Deps == n.Deps || !k.repeated(n):
			case t.wide(n):
				t.consider(n, l.Counter, minTabulated)
			default:
				t.consider(n, l.Counter, minPacked)
			}
		})
	}
	if len(t.tables) == 0 {
		return nil
	}
	return t
}
