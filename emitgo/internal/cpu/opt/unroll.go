package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// The most nodes that unrolling may make.
const (
	maxUnrolled        = 12_000 // in all, at each use of the pass
	maxUnrolledToShare = 4000   // of one loop
	maxUnrolledScalar  = 500    // likewise
)

// minSharingGain is how many times less work a thread must seem to have. It is
// high because unrolled vector code keeps more values in memory.
const minSharingGain = 3

// unrollToShare unrolls loops if most of their work is then shared between
// threads, as when a turn depends on the column but not on the row.
func (k Kernel) unrollToShare() Kernel {
	if unrolled := k.unroll(maxUnrolledToShare, maxUnrolled); minSharingGain*unrolled.threadWork() <= k.threadWork() {
		return unrolled
	}
	return k
}

// unroll writes out the turns of loops, inner ones first, while each is within limit and all fit in room.
func (k Kernel) unroll(limit, room int) Kernel {
	var runs []*graph.Node
	for _, run := range k.loops() {
		if size, ok := unrolledSize(run); ok && size <= min(limit, room) {
			runs, room = append(runs, run), room-size
		}
	}
	if len(runs) == 0 {
		return k
	}
	finals := map[*graph.Node][]*graph.Node{}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if n.Kind != graph.Final || !slices.Contains(runs, n.Args[0]) {
			return nil
		}
		run := n.Args[0]
		if finals[run] == nil {
			finals[run] = r.Unroll(run.Loop)
		}
		return finals[run][n.Index]
	}).unroll(limit, room)
}

// unrolledSize returns how many nodes a loop's turns come to, if [graph.Rewriter.Unroll] can take it.
func unrolledSize(run *graph.Node) (size int, ok bool) {
	l := run.Loop
	if l.Counter == nil || len(l.While) > 0 {
		return 0, false
	}
	body := reach(run, l.Depth)
	return max(len(body), 1) * l.Turns(),
		!slices.ContainsFunc(body, func(n *graph.Node) bool { return n.Kind == graph.Run || n.Type == ir.Device })
}

// threadWork estimates what each thread does for itself, if it takes every branch.
func (k Kernel) threadWork() float64 { return k.workAt(k.Device, graph.ColumnDepth) }

func (k Kernel) workAt(root *graph.Node, depth int) (total float64) {
	for _, n := range reach(root, depth) {
		switch {
		case n.Depth() > depth || k.repeated(n):
		case n.Kind == graph.Run:
			total += float64(graph.LikelyTurns(n.Loop.Counter)) * k.workAt(n, n.Loop.Depth)
		default:
			total += float64(n.Cost())
		}
	}
	return total
}
