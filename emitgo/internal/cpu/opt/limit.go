package opt

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// bound finds out whether only the first columns of a sweep do anything. If so
// it returns the test that tells them, and how many they are.
func (k Kernel) bound(sweep *graph.Node) (test, columns *graph.Node) {
	start, end := sweep.Args[1], sweep.Args[2]
	if !end.Is(ir.Select) || end.Args[2] != start || len(sweep.Args) > 3 {
		return nil, nil
	}
	first := graph.Conjuncts(nil, end.Args[0], true)[0]
	switch test = first.Node; {
	case !first.Want, test.Kind != graph.Apply, test.Args[0] != k.Column:
	case test.Op == ir.Lt && test.Args[1].Depth() < k.Outer:
		return test, test.Args[1]
	case test.Op == ir.Eq && test.Args[1].IsZero():
		return test, k.Int(1)
	}
	return nil, nil
}

// clipThreads has the host leave out the threads for which a kernel does nothing,
// as in "if gid < n then … else 0". The test goes, and with it a mask on every store.
func (k Kernel) clipThreads() Kernel {
	if k.Arrangement != Line || k.Device.Kind != graph.Sweep {
		return k
	}
	test, limit := k.bound(k.Device)
	if test == nil || !hostComputes(limit) {
		return k
	}
	k.Fire("the host leaves out idle threads")
	k.Threads = k.Apply(ir.Min, k.Threads, limit)
	return k.substitute(graph.Replacing(map[*graph.Node]*graph.Node{test: k.Bool(true)}))
}

// stopEarly ends a sweep of a workgroup at its last thread with anything to do, as in a tree of sums.
func (k Kernel) stopEarly() Kernel {
	if k.Arrangement != Groups || k.HasRows() {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if n.Kind != graph.Sweep {
			return nil
		}
		test, columns := k.bound(n)
		if test == nil {
			return nil
		}
		columns = r.New(columns)
		some := r.Apply(ir.Lt, r.Int(0), columns)
		thread := r.Copy(k.Outer, func(inside *graph.Rewriter, m *graph.Node) *graph.Node {
			switch {
			case m == test:
				return r.Bool(true)
			case isRun(m): // Without the test it may leave the sweep, and so the sweep's guard.
				l := inside.Loop(m.Loop)
				l.Guard = graph.Assume(l.Guard, some, true)
				return r.Run(l)
			}
			return nil
		})
		guard := graph.Assume(r.Conds(n.Guard), some, true)
		return r.By("a sweep stops early", r.Sweep(r.New(n.Args[0]), n.Args[1], thread.New(n.Args[2]), columns, guard))
	})
}

// endRows cuts short the last row of a workgroup that splitRows has cut up.
// Vector code runs only where that row is whole.
func (k Kernel) endRows() Kernel {
	if k.Arrangement != Groups || k.Columns.Kind != graph.Const {
		return k
	}
	left := k.Apply(ir.Sub, k.groupSize(), k.Apply(ir.Mul, k.Row, k.Columns))
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if n.Kind != graph.Sweep {
			return nil
		}
		return r.Sweep(r.New(n.Args[0]), n.Args[1], r.New(n.Args[2]), left, r.Conds(n.Guard))
	})
}
