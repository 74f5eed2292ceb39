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
// for only so many, so the loop is kept as it was for when there are more.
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
	type version struct {
		fits, run *graph.Node
		inside    *graph.Rewriter
	}
	versions := map[*graph.Node]version{}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if t := packed[n]; t != nil {
			turns := r.New(n.Loop.Counter.Turns)
			fits := r.Apply(ir.And, r.Apply(ir.Lt, r.Int(0), turns), r.Apply(ir.Le, turns, r.Int(maxTurns)))
			inside := r.Copy(n.Loop.Depth, func(_ *graph.Rewriter, m *graph.Node) *graph.Node {
				return t.fetch(r, m, graph.Assume(nil, fits, true))
			})
			short, long := inside.Loop(n.Loop), r.Loop(n.Loop)
			short.Guard, long.Guard = graph.Assume(short.Guard, fits, true), graph.Assume(long.Guard, fits, false)
			versions[n] = version{fits, r.Run(short), inside}
			return r.By("a loop of unknown length reads tables", r.Run(long))
		}
		if n.Kind != graph.Final || packed[n.Args[0]] == nil {
			return nil
		}
		long, short := r.Remake(n), versions[n.Args[0]]
		return r.Select(short.fits, r.Final(short.run, short.inside.Var(n.Args[0].Loop.Vars[n.Index])), long)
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
	t := k.newTabulation(body)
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
