package opt

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// A chapter sees the bits of one NaN for all, since processors differ in the ones that they make.
// These are the masks by which it tests for one.
const (
	infinityBits  = 0x7f800000
	magnitudeBits = 0x7fffffff
)

// testedForNaN returns the word, if n tests whether one holds the bits of a NaN.
func testedForNaN(n *graph.Node) *graph.Node {
	is := func(n *graph.Node, want int64) bool {
		return n.Type == ir.I32 && n.Kind == graph.Const && n.Value.Int() == want
	}
	if !n.Is(ir.Lt) || !is(n.Args[0], infinityBits) || !n.Args[1].Is(ir.And) || !is(n.Args[1].Args[1], magnitudeBits) {
		return nil
	}
	return n.Args[1].Args[0]
}

// quieted returns the word, if n is one with any NaN replaced by a constant NaN.
func quieted(n *graph.Node) *graph.Node {
	if !n.Is(ir.Select) || testedForNaN(n.Args[0]) != n.Args[2] || n.Args[1].Kind != graph.Const || n.Args[1].Value&magnitudeBits <= infinityBits {
		return nil
	}
	return n.Args[2]
}

// spareNaNs stores any NaN as it is to shared memory, if nothing that is read from there
// can tell them apart. Elsewhere it tests for one by comparing reals.
func (k Kernel) spareNaNs() Kernel {
	live, tests := k.Live(k.Device), false
	for _, n := range live {
		tests = tests || testedForNaN(n) != nil
	}
	if !tests {
		return k
	}
	blind := k.Entry.Shared != nil && !k.Entry.Shared.Halved && !seesSharedNaNs(live)
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if word := testedForNaN(n); word != nil && (word.Is(ir.Bits) || word.Kind == graph.Load) {
			x := r.Apply(ir.FromBits, r.New(word))
			return r.By("a NaN is unequal to itself", r.Apply(ir.Ne, x, x))
		}
		if !blind || n.Kind != graph.Store || n.Buffer.Owner != graph.Workgroup || quieted(n.Args[1]) == nil {
			return nil
		}
		return r.By("a NaN is shared as it is", r.Store(n.Buffer, r.New(n.Args[0]), r.New(quieted(n.Args[1])), r.New(n.Args[2]), r.Conds(n.Guard)))
	})
}

// seesSharedNaNs reports whether any result could depend on which NaN a word of shared memory holds.
func seesSharedNaNs(live []*graph.Node) bool {
	// Each of these is a word, or a buffer of the kernel's own, that may hold such a NaN.
	holds := map[any]bool{}
	for seen, more := false, true; more; {
		more = false
		pass := func(to any) { more, holds[to] = more || !holds[to], true }
		for _, n := range live {
			if n.Kind == graph.Load && (n.Buffer.Owner == graph.Workgroup || holds[n.Buffer]) {
				pass(n)
			}
			n.Operands(func(operand *graph.Node) {
				switch {
				case !holds[operand], n.Is(ir.FromBits), n.Kind == graph.Wait, quieted(n) == operand, testedForNaN(n) != nil:
				case n.Is(ir.Select), n.Is(ir.And) && n.Args[1].Kind == graph.Const && n.Args[1].Value == magnitudeBits:
					pass(n)
				case n.Kind == graph.Store && n.Buffer.Owner != graph.Dispatch && operand != n.Args[0]:
					pass(n.Buffer)
				default:
					seen = true
				}
			})
		}
		if seen {
			return true
		}
	}
	return false
}
