package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// hoistLoops runs a loop once a row if all that it takes from the column is a guard
// that holds in the first few, as under "if column < seen". It takes the guard of the row's
// first thread, so it does no work that some thread would not have done.
func (k Kernel) hoistLoops() Kernel {
	isEarly := func(c graph.Cond) bool {
		side := 1
		if c.Want {
			side = 0
		}
		return c.Node.Is(ir.Lt) && c.Node.Args[side] == k.Column && c.Node.Args[1-side].Depth() < k.Inner
	}
	mayLeave := func(n *graph.Node) bool {
		return isRun(n) && ends(n.Loop) && !slices.ContainsFunc(n.Loop.Vars, isDevice) && slices.ContainsFunc(testsOf(n.Loop.Guard), isEarly)
	}
	if !k.HasRows() || !slices.ContainsFunc(k.Live(k.Device), mayLeave) {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if !mayLeave(n) {
			return nil
		}
		l := r.Loop(n.Loop)
		guard := l.Guard
		l.Guard = nil
		for _, c := range testsOf(guard) {
			if isEarly(c) {
				operands := slices.Clone(c.Node.Args)
				operands[slices.Index(operands, k.Column)] = r.Int(0)
				c.Node = r.Apply(ir.Lt, operands...)
			}
			l.Guard = graph.Assume(l.Guard, c.Node, c.Want)
		}
		if run := r.Run(l); run.Depth() < k.Inner {
			return r.By("a loop takes the guard of its row", run)
		}
		l.Guard = guard
		return r.Run(l)
	})
}

// testsOf returns the tests that conds are made of.
func testsOf(conds []graph.Cond) (tests []graph.Cond) {
	for _, c := range conds {
		tests = graph.Conjuncts(tests, c.Node, c.Want)
	}
	return tests
}
