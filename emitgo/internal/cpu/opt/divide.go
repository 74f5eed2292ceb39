package opt

import (
	"math"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// divide returns the integer quotient of x and y. Vector units have no
// instruction for it, and the Go compiler has its own tricks for constants.
func divide(g *graph.Graph, x, y *graph.Node, style Style) *graph.Node {
	d, known := y.Int()
	switch {
	case isPowerOfTwo(y) && x.Range.Lo >= 0:
		return g.By("a quotient is a shift", g.Apply(ir.Shr, x, log2(g, y)))
	case known && style == Scalar, known && d == 0:
		return g.Apply(ir.Div, x, y)
	case known && d == math.MinInt32:
		return g.Select(g.Apply(ir.Eq, x, y), g.Int(1), g.Int(0))
	case known && d < 0:
		return g.Apply(ir.Neg, divide(g, x, g.Int(-d), style))
	case known:
		return divideByConstant(g, x, d)
	case y.Range.Lo == 0:
		y = g.Apply(ir.Max, y, g.Int(1))
	case y.Range.HasZero():
		y = g.Select(g.Apply(ir.Eq, y, g.Int(0)), g.Int(1), y)
	}
	if style == Vector && y.Depth() < g.Outer && x.Depth() >= g.Outer && x.Range.Magnitude() >= 1<<23 {
		return divideByUniform(g, x, y)
	}
	if style == Vector && max(x.Depth(), y.Depth()) >= g.Outer && x.Range.Magnitude() < 1<<23 {
		// A quotient that is not whole is 1/y or more from the next integer, too far for rounding to reach.
		return g.By("a small quotient is that of reals", g.Apply(ir.Convert, g.Apply(ir.Div, g.Apply(ir.Convert, x), g.Apply(ir.Convert, y))))
	}
	return g.Apply(ir.Div, x, y)
}

// divideByConstant divides x by a positive d in the cheapest way that its range allows.
func divideByConstant(g *graph.Graph, x *graph.Node, d int64) *graph.Node {
	most := uint64(x.Range.Magnitude())
	m, shift := reciprocal(uint64(d), most, 0)
	switch {
	case d == 1:
		return x
	case x.Range.Lo >= 0 && m*most < 1<<32 && shift < 32:
		return g.By("a quotient is a narrow product", g.Apply(ir.ShrU, g.Apply(ir.Mul, x, g.Int(int64(m))), g.Int(shift)))
	case most+uint64(d) < 1<<22:
		// Rounded up, the reciprocal never leaves a whole quotient short, and below
		// 2^22 its error never carries another to the next integer.
		above := math.Nextafter32(float32(1/float64(d)), 1)
		return g.By("a quotient is a product of reals", g.Apply(ir.Convert, g.Apply(ir.Mul, g.Apply(ir.Convert, x), g.Real(above))))
	case d&(d-1) == 0:
		bias := g.Apply(ir.And, g.Apply(ir.Shr, x, g.Int(31)), g.Int(d-1))
		return g.By("a signed quotient is a shift", g.Apply(ir.Shr, g.Apply(ir.Add, x, bias), log2(g, g.Int(d))))
	}
	m, shift = reciprocal(uint64(d), most, 32)
	high := g.By("a quotient is a wide product", g.Integer(graph.MulHigh, x, g.Int(int64(m))))
	if m > math.MaxInt32 { // It was taken as m - 2^32.
		high = g.Apply(ir.Add, high, x)
	}
	floor := g.Apply(ir.Shr, high, g.Int(shift-32))
	return g.Apply(ir.Sub, floor, g.Apply(ir.Shr, x, g.Int(31)))
}

// divideByUniform divides x by a y that is not zero and is the same in all threads. The multiplier
// is prepared once, by the method of Granlund and Montgomery; it is 2^32 more than it looks.
func divideByUniform(g *graph.Graph, x, y *graph.Node) *graph.Node {
	size := g.Apply(ir.Abs, y)
	shift := g.Integer(graph.Log2, g.Apply(ir.Or, g.Apply(ir.Sub, size, g.Int(1)), g.Int(1)))
	m := g.Apply(ir.Add, g.Integer(graph.Reciprocal, size, shift), g.Int(1))
	floor := g.Apply(ir.Shr, g.Apply(ir.Add, g.Integer(graph.MulHigh, x, m), x), shift)
	quotient, sign := g.Apply(ir.Sub, floor, g.Apply(ir.Shr, x, g.Int(31))), g.Apply(ir.Shr, y, g.Int(31))
	return g.By("a quotient by a uniform is a product", g.Apply(ir.Sub, g.Apply(ir.Xor, quotient, sign), sign))
}

// reciprocal returns the least shift, from first, at which x*m >> shift is x/d
// for every x from 0 to most, and one less than that for their negatives.
func reciprocal(d, most uint64, first int64) (m uint64, shift int64) {
	for shift = first; ; shift++ {
		m = 1<<shift/d + 1
		if (m*d-1<<shift)*most < 1<<shift {
			return m, shift
		}
	}
}
