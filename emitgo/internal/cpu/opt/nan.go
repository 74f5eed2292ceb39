package opt

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// The bits of a real are those of one NaN for all, since processors differ in the ones that they make.

// testedForNaN returns x if n tests the bits of the real x for being a NaN's.
func testedForNaN(n *graph.Node) *graph.Node {
	const infinity, size = 0x7f800000, 0x7fffffff
	is := func(n *graph.Node, want int64) bool { return n.Kind == graph.Const && n.Value.Int() == want }
	if !n.Is(ir.Lt) || n.Args[0].Type != ir.I32 || !is(n.Args[0], infinity) || !n.Args[1].Is(ir.And) || !is(n.Args[1].Args[1], size) {
		return nil
	}
	return n.Args[1].Args[0]
}

// spareNaNs stores any NaN as it is to shared memory that is only ever read as reals,
// where nothing can tell them apart. Elsewhere it tests for one by comparing.
func (k Kernel) spareNaNs() Kernel {
	onlyReals, tests := true, false
	for _, n := range k.Live(k.Device) {
		tests = tests || testedForNaN(n) != nil
		n.Operands(func(operand *graph.Node) {
			if operand.Kind == graph.Load && operand.Buffer.Owner == graph.Workgroup {
				onlyReals = onlyReals && (n.Is(ir.FromBits) || n.Kind == graph.Wait)
			}
		})
	}
	if !tests {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if bits := testedForNaN(n); bits != nil && bits.Is(ir.Bits) {
			x := r.New(bits.Args[0])
			return r.By("a NaN is unequal to itself", r.Apply(ir.Ne, x, x))
		}
		if n.Kind != graph.Store || n.Buffer.Owner != graph.Workgroup || !onlyReals || !n.Args[1].Is(ir.Select) {
			return nil
		}
		word := n.Args[1]
		if quiet := word.Args[1]; testedForNaN(word.Args[0]) != word.Args[2] || quiet.Kind != graph.Const || quiet.Value.Int()&0x7fffffff <= 0x7f800000 {
			return nil
		}
		return r.By("a NaN is shared as it is", r.Store(n.Buffer, r.New(n.Args[0]), r.New(word.Args[2]), r.New(n.Args[2]), r.Conds(n.Guard)))
	})
}
