package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

// The most nodes that unrolling may make.
const (
	maxUnrolled        = 12_000 // in all, at each use of the pass
	maxUnrolledToShare = 4000   // of one loop
	maxUnrolledScalar  = 500    // likewise
)

// minSharingGain is how many times less work a thread must seem to have.
// Unrolled vector code keeps more values in memory, so a small gain is none.
const minSharingGain = 1.5

// unrollToShare unrolls loops if much of their work is then shared between turns
// or threads, as when a turn depends on the column but not on the row.
func (k Kernel) unrollToShare() Kernel {
	if k.Arrangement == Groups {
		return k // It has too few rows to share much.
	}
	if flat := k.unroll(maxUnrolledToShare, maxUnrolled); flat.Device != k.Device && minSharingGain*flat.threadWork() <= k.threadWork() {
		k.Fire("unrolled turns share their work")
		return flat
	}
	return k
}

// unroll writes out the turns of loops, inner ones first, while each is within limit and all fit in room.
func (k Kernel) unroll(limit, room int) Kernel {
	var runs []*graph.Node
	for _, run := range k.all(graph.Run) {
		if size, ok := unrolledSize(run); ok && size <= min(limit, room) && (limit == maxUnrolledToShare || !k.walksMemory(run)) {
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
			finals[run] = unrolled(r, run.Loop)
		}
		return r.Where(r.Conds(run.Loop.Entry), finals[run][n.Index], r.New(run.Loop.Init[n.Index]))
	}).unroll(limit, room)
}

// unrolledSize returns how many nodes a loop's turns come to, if it takes a fixed number and has no effect or loop in it.
func unrolledSize(run *graph.Node) (size int, ok bool) {
	turns, fixed := graph.FixedTurns(run.Loop.Counter)
	if !fixed || turns > maxTurns || len(run.Loop.While) > 0 {
		return 0, false
	}
	body := graph.Reach(run, run.Loop.Depth)
	return max(len(body), 1) * int(turns), !slices.ContainsFunc(body, isRun) && !slices.ContainsFunc(body, isDevice)
}

// walksMemory reports whether most of a loop's work is loads whose indices have strides. As a loop it can test their bounds once.
func (k Kernel) walksMemory(run *graph.Node) bool {
	const workPerLoad = 12
	algebra, work, loads := graph.Algebra{}, 0, 0
	for _, n := range graph.Reach(run, run.Loop.Depth) {
		if work += min(n.Cost(), 1); n.Kind == graph.Load {
			if _, steady := k.indexOf(algebra, n).Slope(run.Loop.Counter); steady {
				loads++
			}
		}
	}
	return graph.LikelyTurns(run.Loop.Counter) > 4 && loads*workPerLoad >= work && loads > 0
}

// unrolled returns the last values of an old loop's variables, computed with no loop.
func unrolled(r *graph.Rewriter, l *graph.Loop) []*graph.Node {
	r.Fire("a loop is unrolled")
	values := r.OfLive(l, l.Init)
	turns, _ := graph.FixedTurns(l.Counter)
	for turn := range turns {
		values = r.Copy(l.Depth, func(_ *graph.Rewriter, old *graph.Node) *graph.Node {
			//exhaustive:ignore The rest are made again.
			switch old.Kind {
			case graph.Counter:
				return r.Int(turn)
			case graph.Var:
				return values[old.Index]
			default:
				return nil
			}
		}).OfLive(l, l.Next)
	}
	return values
}

// threadWork estimates what each thread does for itself, if it takes every branch.
func (k Kernel) threadWork() (total float64) {
	for _, sweep := range k.all(graph.Sweep) {
		total += k.workAt(sweep, k.Inner)
	}
	return total
}

func (k Kernel) workAt(root *graph.Node, depth int) (total float64) {
	for _, n := range graph.Reach(root, depth) {
		switch {
		case n.Depth() > depth || k.repeated(n):
		case n.Kind == graph.Run:
			turns := float64(graph.LikelyTurns(n.Loop.Counter))
			total += float64(turns * k.workAt(n, n.Loop.Depth)) // The conversion keeps Arm from fusing them.
		default:
			total += float64(n.Cost())
		}
	}
	return total
}
