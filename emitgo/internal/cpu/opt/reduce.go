package opt

import (
	"math"
	"math/bits"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// reduce replaces operations by cheaper ones where ranges allow, and spells out
// the edge cases of the rest where ranges do not rule them out.
func (k Kernel) reduce(style Style) Kernel {
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if n.Kind != graph.Apply {
			return nil
		}
		last := n.Args[len(n.Args)-1]
		switch {
		case n.Op == ir.Sqrt:
			return root(r.Graph, r.New(last))
		case n.Op == ir.Abs && n.Type == ir.F32:
			return magnitude(r.Graph, r.New(last), style)
		case n.Op == ir.Eq && last.IsZero():
			// Whether a remainder is zero does not depend on its sign.
			if rest := lowBits(r, n.Args[0]); rest != nil {
				return r.By("a test for a multiple is a mask", r.Apply(ir.Eq, rest, r.Int(0)))
			}
		case n.Type != ir.I32:
			return nil
		case n.Op == ir.Convert:
			return truncate(r.Graph, r.New(last), style)
		case n.Op == ir.Div:
			return divide(r.Graph, r.New(n.Args[0]), r.New(last), style)
		case n.Op == ir.Mul && isPowerOfTwo(last):
			return r.By("a product is a shift", r.Apply(ir.Shl, r.New(n.Args[0]), log2(r.Graph, last)))
		case n.Op == ir.Sub && n.Args[0].Range.Lo >= 0:
			return lowBits(r, n)
		}
		return nil
	})
}

// lowBits returns x & (d-1) if n is the remainder of x by a power of two d, and otherwise nil.
func lowBits(r *graph.Rewriter, n *graph.Node) *graph.Node {
	if !n.Is(ir.Sub) || n.Type != ir.I32 {
		return nil
	}
	d := graph.RemainderDivisor(n.Args[0], n.Args[1])
	if d == nil || !isPowerOfTwo(d) {
		return nil
	}
	return r.By("a remainder is a mask", r.Apply(ir.And, r.New(n.Args[0]), r.Int(d.Value.Int()-1)))
}

func isPowerOfTwo(n *graph.Node) bool {
	k, known := n.Int()
	return known && k > 0 && k&(k-1) == 0
}

func log2(g *graph.Graph, power *graph.Node) *graph.Node {
	return g.Int(int64(bits.TrailingZeros64(uint64(power.Value))))
}

func root(g *graph.Graph, x *graph.Node) *graph.Node {
	zero := g.Const(x.Type, 0)
	switch {
	case x.Range.NegZero:
		x = g.Select(g.Apply(ir.Le, x, zero), zero, x)
	case x.Range.Lo < 0:
		x = g.Apply(ir.Max, zero, x)
	}
	return g.Apply(ir.Sqrt, x)
}

// magnitude clears the sign bit, unless x may be -0, which Abs leaves as it is.
func magnitude(g *graph.Graph, x *graph.Node, style Style) *graph.Node {
	if x.Range.NegZero || style == Scalar {
		return g.Apply(ir.Max, g.Apply(ir.Sub, g.Real(0), x), x)
	}
	return g.By("a magnitude clears a bit", g.Apply(ir.FromBits, g.Apply(ir.And, g.Apply(ir.Bits, x), g.Int(math.MaxInt32))))
}

func truncate(g *graph.Graph, x *graph.Node, style Style) *graph.Node {
	if y := withoutNaN(g, x); x.Range.NaN && y != nil && !y.Range.NaN {
		x = g.By("a clamp takes a NaN to zero", y)
	}
	r, zero := x.Range, g.Real(0)
	switch {
	case r.NaN && r.Lo > -1:
		x = g.Apply(ir.Max, x, zero)
	case r.NaN:
		x = g.Select(g.Apply(ir.Eq, x, x), x, zero)
	}
	if r.Hi > ir.MaxRealI32 {
		x = g.Apply(ir.Min, x, g.Real(ir.MaxRealI32))
	}
	if r.Lo < math.MinInt32 && style == Scalar { // Vector code gives the lowest integer by itself.
		x = g.Apply(ir.Max, x, g.Real(math.MinInt32))
	}
	return g.Apply(ir.Convert, x)
}

// withoutNaN returns x, but with a zero for a NaN, if turning round its clamp at zero does that.
// Otherwise it returns nil. A zero may change its sign.
func withoutNaN(g *graph.Graph, x *graph.Node) *graph.Node {
	switch {
	case x.Is(ir.Max) && x.Args[0].IsZero():
		return g.Apply(ir.Max, x.Args[1], x.Args[0])
	case x.Is(ir.Min) && x.Args[0].Kind == graph.Const && x.Args[0].Range.Lo > 0:
		if y := withoutNaN(g, x.Args[1]); y != nil {
			return g.Apply(ir.Min, x.Args[0], y)
		}
	case x.Is(ir.Mul) && isMonotonic(x):
		if y := withoutNaN(g, x.Args[0]); y != nil {
			return g.Apply(ir.Mul, y, x.Args[1])
		}
	}
	return nil
}
