package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// extreme returns the operation for a minimum or a maximum of reals: one of the machine's own, where no operands can tell the difference.
func (v *vectoriser) extreme(n *graph.Node) Op {
	a, b := n.Args[0], n.Args[1]
	exact, spreading, skipping, negative, other := MinReal, Minimum, MinNumber, a.Range, b.Range
	if n.Op == ir.Max {
		exact, spreading, skipping, negative, other = MaxReal, Maximum, MaxNumber, b.Range, a.Range
	}
	switch {
	case !v.NativeExtremes, negative.NegZero && other.HasZero():
		return exact
	case !a.Range.NaN:
		return spreading
	case !b.Range.NaN && isQuiet(a):
		return skipping
	}
	return exact
}

// isQuiet reports whether a real is never a signalling NaN, which only bits from outside can be.
func isQuiet(n *graph.Node) bool {
	return slices.ContainsFunc([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Sqrt, ir.Floor, ir.Ceil}, n.Is)
}
