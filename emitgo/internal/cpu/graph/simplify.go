package graph

import (
	"math"

	"github.com/codexgen/codexgen/internal/ir"
)

// Apply returns op on args, simplified. No rule changes a bit of any result.
//
// The nodes that come out use fewer operations than the IR has. There is no
// Rem, Ne, Gt or Ge, no Le, Neg or Not of integers, and Booleans have only Not
// and Select. A constant that can be the second operand is.
func (g *Graph) Apply(op ir.Op, args ...*Node) *Node {
	return g.ApplyAs(op, resultType(op, args[len(args)-1].Type), args...)
}

// ApplyAs is [Graph.Apply] with the type of the result, which the operand of a conversion does not tell if either has 64 bits.
func (g *Graph) ApplyAs(op ir.Op, t ir.Type, args ...*Node) *Node {
	if op == ir.Select {
		return g.Select(args[0], args[1], args[2])
	}
	a, b := args[0], args[len(args)-1]
	if a.Kind == Const && b.Kind == Const {
		return g.Const(t, op.Fold(a.Type, t, a.Value, b.Value))
	}
	if commutes(op, a.Type) && before(b, a) {
		return g.Apply(op, b, a)
	}
	var n *Node
	switch {
	case op == ir.Gt:
		n = g.Apply(ir.Lt, b, a)
	case op == ir.Ge:
		n = g.Apply(ir.Le, b, a)
	case op == ir.Ne:
		n = g.Apply(ir.Not, g.Apply(ir.Eq, a, b))
	case a.Type == ir.Bool:
		n = g.simplifyBool(op, a, b)
	case a.Type.IsReal():
		n = g.simplifyReal(op, t, a, b)
	case op == ir.Neg, op == ir.Not, op == ir.Le, op == ir.Rem:
		n = g.respell(op, a, b)
	case a.Type == ir.I64:
		n = g.simplifyLong(op, t, a, b)
	default:
		n = g.simplifyInt(op, a, b)
	}
	if n == nil && a.Type != ir.Bool {
		n = g.distribute(op, t, args)
	}
	if n == nil {
		n = g.plain(op, t, args...)
	}
	return n
}

// plain returns op on args as it stands, or the only value that it can have.
func (g *Graph) plain(op ir.Op, t ir.Type, args ...*Node) *Node {
	r := rangeOf(op, t, args)
	if (t == ir.I32 || t == ir.Bool) && r.Lo == r.Hi {
		return g.By("a range leaves one value", g.Const(t, ir.Value(int64(r.Lo))))
	}
	return g.intern(Node{Kind: Apply, Op: op, Type: t, Range: r}, 0, args...)
}

func resultType(op ir.Op, operand ir.Type) ir.Type {
	switch {
	case op.IsComparison():
		return ir.Bool
	case op == ir.Bits && operand == ir.F64:
		return ir.I64
	case op == ir.FromBits && operand == ir.I64:
		return ir.F64
	case op == ir.Bits, op == ir.Convert && operand == ir.F32:
		return ir.I32
	case op == ir.FromBits, op == ir.Convert:
		return ir.F32
	}
	return operand
}

func commutes(op ir.Op, t ir.Type) bool {
	//exhaustive:ignore No other commutes.
	switch op {
	case ir.Add, ir.Mul, ir.Eq:
		return t != ir.Bool
	case ir.Min, ir.Max, ir.And, ir.Or, ir.Xor:
		return t.IsInt()
	default:
		return false
	}
}

// before orders the operands of an operation that commutes: the one that
// changes more often comes first, and a constant last.
func before(a, b *Node) bool {
	if (a.Kind == Const) != (b.Kind == Const) {
		return b.Kind == Const
	}
	return a.Deps > b.Deps || a.Deps == b.Deps && a.ID < b.ID
}

func (g *Graph) simplifyBool(op ir.Op, a, b *Node) *Node {
	//exhaustive:ignore The only other is Not.
	switch op {
	case ir.And:
		return g.Select(a, b, g.Bool(false))
	case ir.Or:
		return g.Select(a, g.Bool(true), b)
	case ir.Xor:
		return g.Select(a, g.Apply(ir.Not, b), b)
	case ir.Eq:
		return g.Select(a, b, g.Apply(ir.Not, b))
	default:
		if a.Is(ir.Not) {
			return g.By("two negations cancel", a.Args[0])
		}
		return nil
	}
}

// respell returns a Neg, Not, Le or Rem of integers in terms of other operations.
func (g *Graph) respell(op ir.Op, a, b *Node) *Node {
	zero := g.Const(a.Type, 0)
	//exhaustive:ignore The only other is Rem.
	switch op {
	case ir.Neg:
		return g.Apply(ir.Sub, zero, a)
	case ir.Not:
		return g.Apply(ir.Xor, a, g.Const(a.Type, a.Type.Int(-1)))
	case ir.Le:
		return g.Apply(ir.Not, g.Apply(ir.Lt, b, a))
	default:
		rest := g.Apply(ir.Sub, a, g.Apply(ir.Mul, g.Apply(ir.Div, a, b), b))
		return g.Select(g.Apply(ir.Eq, b, zero), zero, rest)
	}
}

func (g *Graph) simplifyInt(op ir.Op, a, b *Node) *Node {
	k, known := b.Int()
	//exhaustive:ignore The rest are looked at below.
	switch op {
	case ir.Add:
		return g.simplifySum(a, b)
	case ir.Sub:
		return g.simplifyDifference(a, b)
	case ir.Shl, ir.Shr, ir.ShrU:
		if b.Range.Lo < 0 || b.Range.Hi > 31 {
			return g.Apply(op, a, g.Apply(ir.And, b, g.Int(31)))
		}
	default:
	}
	switch {
	case known && k == 1 && (op == ir.Mul || op == ir.Div),
		known && k == 0 && (op == ir.Div || op == ir.Or || op == ir.Xor || op == ir.Shl || op == ir.Shr || op == ir.ShrU):
		return g.By("an integer identity", a)
	case known && op == ir.And && k&(k+1) == 0 && 0 <= a.Range.Lo && a.Range.Hi <= float64(k):
		return g.By("a mask keeps every bit", a)
	case op == ir.Abs && a.Range.Lo >= 0,
		op == ir.Min && a.Range.Hi <= b.Range.Lo, op == ir.Max && a.Range.Lo >= b.Range.Hi:
		return g.By("ranges choose the first integer", a)
	case op == ir.Min && b.Range.Hi <= a.Range.Lo, op == ir.Max && b.Range.Lo >= a.Range.Hi:
		return g.By("ranges choose the second integer", b)
	case op == ir.FromBits && a.Is(ir.Bits):
		return g.By("a real is made from its own bits", a.Args[0])
	case op == ir.Mul && known && a.Is(ir.Mul) && a.Args[1].Kind == Const:
		return g.By("constant factors meet", g.Apply(ir.Mul, a.Args[0], g.Apply(ir.Mul, a.Args[1], b)))
	case op == ir.And && known && a.Is(ir.And) && a.Args[1].Kind == Const:
		return g.By("constant masks meet", g.Apply(ir.And, a.Args[0], g.Apply(ir.And, a.Args[1], b)))
	case op == ir.Shr && known:
		return g.unscale(a, 1<<k)
	case op == ir.Div && known && k > 0:
		return g.unscale(a, k)
	}
	return nil
}

// unscale returns n / d if n is plainly a multiple of d, as a byte address is of
// the size of a word, and otherwise nil.
func (g *Graph) unscale(n *Node, d int64) *Node {
	if k, known := n.Int(); known && k%d == 0 {
		return g.Int(k / d)
	}
	if !n.Is(ir.Add) && !n.Is(ir.Mul) {
		return nil
	}
	a, b := n.Args[0], n.Args[1]
	if r := rangeOfInt(n.Op, a, b); r.Magnitude() > math.MaxInt32 || b.Kind != Const {
		return nil
	}
	if n.Op == ir.Add {
		a = g.unscale(a, d)
	}
	if b = g.unscale(b, d); a == nil || b == nil {
		return nil
	}
	return g.By("a multiple is divided exactly", g.Apply(n.Op, a, b))
}

func (g *Graph) simplifySum(a, b *Node) *Node {
	switch {
	case b.IsZero():
		return a
	case a.Is(ir.Sub) && a.Args[1] == b:
		return g.By("a sum undoes a difference", a.Args[0])
	case b.Is(ir.Sub) && b.Args[1] == a:
		return g.By("a sum undoes a difference", b.Args[0])
	case a.Is(ir.Add) && steadier(a.Args[1], a) && steadier(b, a):
		// Wrapping sums associate, so the terms that change less often are added first.
		return g.By("steady terms meet", g.Apply(ir.Add, a.Args[0], g.Apply(ir.Add, a.Args[1], b)))
	}
	return nil
}

// steadier reports whether a is computed less often than b.
func steadier(a, b *Node) bool { return a.Kind == Const || a.Depth() < b.Depth() }

func (g *Graph) simplifyDifference(a, b *Node) *Node {
	if k, known := b.Int(); known {
		return g.Apply(ir.Add, a, g.Int(-k))
	}
	switch {
	case a == b:
		return g.By("a term cancels", g.Int(0))
	case a.Is(ir.Add) && a.Args[0] == b:
		return g.By("a term cancels", a.Args[1])
	case a.Is(ir.Add) && a.Args[1] == b:
		return g.By("a term cancels", a.Args[0])
	}
	return nil
}

func (g *Graph) simplifyReal(op ir.Op, t ir.Type, a, b *Node) *Node {
	k, known := b.Value.Real(b.Type), b.Kind == Const
	fraction, exponent := math.Frexp(k)
	switch {
	case op == ir.Bits && a.Type == ir.F32 && t == ir.I64:
		return g.Unsigned(g.Apply(op, a))
	case op == ir.Convert && t == ir.F32 && a.Is(ir.Convert) && a.Args[0].Type == t:
		return g.By("a real is narrowed to what it was", a.Args[0])
	case op == ir.Mul && known && k == 1,
		op == ir.Sub && b.IsZero(),
		op == ir.Add && b.IsZero() && !a.Range.NegZero:
		return g.By("a real identity", a)
	case op == ir.Abs && a.Range.Lo >= 0,
		op == ir.Min && !a.Range.NaN && !b.Range.NaN && a.Range.Hi < b.Range.Lo,
		op == ir.Max && !a.Range.NaN && !b.Range.NaN && a.Range.Lo > b.Range.Hi:
		return g.By("ranges choose the first real", a)
	case op == ir.Min && a.Range.Lo >= b.Range.Hi, op == ir.Max && a.Range.Hi <= b.Range.Lo:
		return g.By("ranges choose the second real", b)
	case op == ir.Bits && a.Is(ir.FromBits):
		return g.By("bits are read back", a.Args[0])
	case op == ir.Div && known && math.Abs(fraction) == 0.5 && -125 <= exponent && exponent <= 127:
		return g.By("the reciprocal of a power of two is exact", g.Apply(ir.Mul, a, g.Const(t, t.Real(1/k))))
	}
	return nil
}
