package graph

import (
	"math"
	"math/bits"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Range bounds the values of a node, in every thread, whichever way it branches.
type Range struct {
	Lo, Hi       float64
	NaN, NegZero bool // a real may also be these
}

// Between returns the integers from lo to hi.
func Between(lo, hi int64) Range { return Range{Lo: float64(lo), Hi: float64(hi)} }

// Any returns all the values of t.
func Any(t ir.Type) Range {
	//exhaustive:ignore The rest are truth values.
	switch t {
	case ir.I32:
		return Between(math.MinInt32, math.MaxInt32)
	case ir.I64:
		return Between(math.MinInt64, math.MaxInt64)
	case ir.F32, ir.F64:
		return Range{math.Inf(-1), math.Inf(1), true, true}
	default:
		return Between(0, 1)
	}
}

// Magnitude returns the greatest absolute value in r, or 0 if r is empty, as it may be in code that never runs.
// Processors differ in the unsigned integer that they make of a negative real.
func (r Range) Magnitude() float64 { return max(-r.Lo, r.Hi, 0) }

// HasZero reports whether r includes zero.
func (r Range) HasZero() bool { return r.Lo <= 0 && 0 <= r.Hi }

func (r Range) infinite() bool { return math.IsInf(r.Magnitude(), 0) }

func (r Range) union(s Range) Range {
	return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi), r.NaN || s.NaN, r.NegZero || s.NegZero}
}

// Intersect returns the values that are in both r and s.
func (r Range) Intersect(s Range) Range {
	return Range{max(r.Lo, s.Lo), min(r.Hi, s.Hi), r.NaN && s.NaN, r.NegZero && s.NegZero}
}

// corners returns the range of f, which is monotonic in each operand, over a and b.
func corners(a, b Range, f func(x, y float64) float64) Range {
	p, q, r, s := f(a.Lo, b.Lo), f(a.Lo, b.Hi), f(a.Hi, b.Lo), f(a.Hi, b.Hi)
	return Range{Lo: min(p, q, r, s), Hi: max(p, q, r, s)}
}

func rangeOfConst(t ir.Type, v ir.Value) Range {
	if t == ir.I64 && math.Abs(float64(v.Int())) >= 1<<53 { // A bound would be rounded.
		return Any(t)
	} else if !t.IsReal() {
		return Between(v.Int(), v.Int())
	}
	x := v.Real(t)
	if math.IsNaN(x) {
		return Any(t)
	}
	return Range{Lo: x, Hi: x, NegZero: x == 0 && v != 0}
}

// rangeOf bounds op applied to args, giving type t.
func rangeOf(op ir.Op, t ir.Type, args []*Node) Range {
	a, b := args[0], args[len(args)-1]
	switch {
	case op == ir.Select:
		return rangeWhere(args[1], a, true).union(rangeWhere(b, a, false))
	case op.IsComparison():
		return rangeOfComparison(op, a.Range, b.Range)
	case t.IsReal():
		if r := rangeOfReal(op, t, a, b); r.Lo <= r.Hi { // A NaN at a corner leaves no bound.
			r.NegZero = r.NegZero && r.HasZero()
			return r
		}
	case t == ir.I32:
		if r := rangeOfInt(op, a, b); math.MinInt32 <= r.Lo && r.Hi <= math.MaxInt32 { // Otherwise it may wrap.
			return r
		}
	}
	return Any(t)
}

// rangeWhere bounds n in the threads where cond is want. It knows enough for
// the idiom that brings a negative remainder into range.
func rangeWhere(n, cond *Node, want bool) Range {
	if !cond.Is(ir.Lt) || n.Type != ir.I32 || cond.Args[0].Type != ir.I32 {
		return n.Range
	}
	x, limit := cond.Args[0], cond.Args[1].Range
	r := x.Range
	if want {
		r.Hi = min(r.Hi, limit.Hi-1)
	} else {
		r.Lo = max(r.Lo, limit.Lo)
	}
	if n.Is(ir.Add) && n.Args[0] == x {
		r.Lo, r.Hi = r.Lo+n.Args[1].Range.Lo, r.Hi+n.Args[1].Range.Hi
	} else if n != x {
		return n.Range
	}
	if r.Lo > r.Hi || r.Lo < math.MinInt32 || r.Hi > math.MaxInt32 {
		return n.Range
	}
	return r
}

func rangeOfComparison(op ir.Op, a, b Range) Range {
	ordered := !a.NaN && !b.NaN
	switch {
	case op == ir.Lt && a.Lo >= b.Hi, op == ir.Le && a.Lo > b.Hi, op == ir.Eq && (a.Lo > b.Hi || a.Hi < b.Lo):
		return Between(0, 0)
	case op == ir.Lt && ordered && a.Hi < b.Lo, op == ir.Le && ordered && a.Hi <= b.Lo:
		return Between(1, 1)
	}
	return Between(0, 1)
}

func rangeOfAbs(a Range) Range { return Range{max(a.Lo, -a.Hi, 0), a.Magnitude(), a.NaN, a.NegZero} }

func rangeOfInt(op ir.Op, x, y *Node) Range {
	a, b := x.Range, y.Range
	count := Range{Lo: 0, Hi: 31}
	if 0 <= b.Lo && b.Hi <= 31 {
		count = b
	}
	//exhaustive:ignore The rest may give anything.
	switch op {
	case ir.Add:
		return Range{Lo: a.Lo + b.Lo, Hi: a.Hi + b.Hi}
	case ir.Sub:
		if divisor := RemainderDivisor(x, y); divisor != nil && !divisor.Range.HasZero() {
			most := divisor.Range.Magnitude() - 1
			return Range{Lo: max(min(a.Lo, 0), -most), Hi: min(max(a.Hi, 0), most)}
		}
		return Range{Lo: a.Lo - b.Hi, Hi: a.Hi - b.Lo}
	case ir.Mul:
		if x == y {
			a, b = rangeOfAbs(a), rangeOfAbs(b)
		}
		return corners(a, b, func(p, q float64) float64 { return p * q })
	case ir.Div:
		if b.Lo >= 0 { // Dividing by 0 is dividing by 1.
			return corners(a, b, func(p, q float64) float64 { return math.Trunc(p / max(q, 1)) })
		}
		return Range{Lo: -a.Magnitude(), Hi: a.Magnitude()}
	case ir.Min:
		return corners(a, b, math.Min)
	case ir.Max:
		return corners(a, b, math.Max)
	case ir.Abs:
		return rangeOfAbs(a)
	case ir.And, ir.Or, ir.Xor:
		return rangeOfBitwise(op, a, b)
	case ir.Shl:
		return corners(a, count, func(p, q float64) float64 { return math.Ldexp(p, int(q)) })
	case ir.Shr, ir.ShrU:
		if op == ir.ShrU && a.Lo < 0 {
			a = Between(0, math.MaxUint32)
		}
		return corners(a, count, func(p, q float64) float64 { return math.Floor(math.Ldexp(p, -int(q))) })
	case ir.Convert:
		r := corners(a, a, func(p, _ float64) float64 { return math.Trunc(min(max(p, math.MinInt32), ir.MaxRealI32)) })
		if a.NaN {
			return r.union(Range{})
		}
		return r
	default:
		return Any(ir.I32)
	}
}

func rangeOfBitwise(op ir.Op, a, b Range) Range {
	switch {
	case op == ir.And && a.Lo >= 0 && (b.Lo < 0 || a.Hi < b.Hi):
		return Range{Hi: a.Hi}
	case op == ir.And && b.Lo >= 0:
		return Range{Hi: b.Hi}
	case a.Lo >= 0 && b.Lo >= 0:
		return Between(0, 1<<bits.Len32(uint32(a.union(b).Magnitude()))-1)
	}
	return Any(ir.I32)
}

// RemainderDivisor returns d if x - y has the form x - x/d*d, and otherwise nil.
func RemainderDivisor(x, y *Node) *Node {
	if y.Is(ir.Mul) {
		for i, quotient := range y.Args {
			if quotient.Is(ir.Div) && quotient.Args[0] == x && quotient.Args[1] == y.Args[1-i] {
				return quotient.Args[1]
			}
		}
	}
	return nil
}

// rangeOfReal relies on rounding being monotonic: the bounds are the operation
// itself, in type t, on the bounds of its operands.
func rangeOfReal(op ir.Op, t ir.Type, x, y *Node) Range {
	a, b := x.Range, y.Range
	square := op == ir.Mul && x == y
	switch {
	case op == ir.Abs:
		return rangeOfAbs(a)
	case op == ir.Convert:
		return Range{t.Real(a.Lo).Real(t), t.Real(a.Hi).Real(t), a.NaN, a.NegZero || x.Type == ir.F64 && a.Lo < 0}
	case op == ir.FromBits, op == ir.Div && b.HasZero():
		return Any(t)
	case square:
		a, b = rangeOfAbs(a), rangeOfAbs(b)
	}
	meaning := op.Meaning(t, t)
	r := corners(a, b, func(p, q float64) float64 {
		if op == ir.Mul && (p == 0 || q == 0) {
			return 0 // Zero times infinity is noted below.
		}
		return meaning(t.Real(p), t.Real(q)).Real(t)
	})
	r.NaN = a.NaN || b.NaN
	//exhaustive:ignore The rest may give -0.
	switch op {
	case ir.Add:
		r.NegZero = a.NegZero && b.NegZero
	case ir.Sub:
		r.NegZero = a.NegZero && b.HasZero()
	case ir.Mul, ir.Div:
		r.NegZero = !square && (a.Lo < 0 || b.Lo < 0 || a.NegZero || b.NegZero)
		r.NaN = r.NaN || a.HasZero() && b.infinite() || b.HasZero() && a.infinite()
	case ir.Min, ir.Max:
		r.NaN, r.NegZero = b.NaN, a.NegZero || b.NegZero
		if a.NaN { // Then the result is b, whatever b is.
			r = r.union(b)
		}
	case ir.Sqrt:
	default:
		r.NegZero = true
	}
	return r
}
