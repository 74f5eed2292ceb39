package lower

import (
	"math"
	"math/bits"

	"github.com/codexgen/codexgen/internal/ir"
)

// A span bounds an Integer, or a Boolean as 0 and 1. A Real has the span of any Integer.
// It stands for one value, so what a condition shows of it holds wherever that value is read.
type span struct {
	lo, hi   float64
	thread   bool // it depends on a thread index
	word     bool // it is computed from an unsigned word
	twos     bool // it is one of several powers of two
	doubtful bool // it is a condition that sets such a value against one that is not known

	op   ir.Op // that made it from a and b, if one did
	a, b *span
}

// exact is the magnitude up to which the arithmetic on bounds does not round.
const exact = 1 << 52

func between(lo, hi float64) *span { return &span{lo: lo, hi: hi} }

// anyOf returns the span of a value of which only the type is known.
func anyOf(t ir.Type) *span {
	//exhaustive:ignore The rest are all beyond exact.
	switch t {
	case ir.Bool:
		return between(0, 1)
	case ir.I32:
		return between(math.MinInt32, math.MaxInt32)
	}
	return between(math.MinInt64, math.MaxInt64)
}

func spanOfConstant(t ir.Type, v ir.Value) *span {
	if n := float64(v.Int()); !t.IsReal() && math.Abs(n) < exact {
		return between(n, n)
	}
	return anyOf(t)
}

func (s *span) magnitude() float64 { return max(-s.lo, s.hi) }

// vague reports whether s is too wide to say anything of an address.
func (s *span) vague() bool { return s.hi-s.lo > 1<<24 }

func (s *span) within(t *span) bool { return t.lo <= s.lo && s.hi <= t.hi }

// isPower reports whether s is known to be a power of two.
func (s *span) isPower() bool {
	fraction, _ := math.Frexp(s.lo)
	return s.twos || s.lo == s.hi && fraction == 0.5
}

// covers reports whether all that s says is true of t.
func (s *span) covers(t *span) bool {
	return t.within(s) && (s.word || !t.word) && (!s.twos || t.isPower())
}

func (s *span) equals(t *span) bool { return s == t || s.lo == s.hi && t.lo == t.hi && s.lo == t.lo }

// union returns a new span that holds s and, unless it is nil, t.
func (s *span) union(t *span) *span {
	if t == nil {
		t = s
	}
	return &span{lo: min(s.lo, t.lo), hi: max(s.hi, t.hi), thread: s.thread || t.thread, word: s.word || t.word, twos: s.isPower() && t.isPower()}
}

// applied returns the span of op on two Integers or Booleans, or on one that is given twice.
func applied(op ir.Op, t ir.Type, a, b *span) *span {
	whole := anyOf(t)
	s := whole
	switch {
	case op.IsComparison():
		s = compared(op, a, b)
	case t == ir.Bool:
		s = logical(op, a, b)
	default:
		if n := computed(op, a, b); n != nil && n.within(whole) { // Otherwise it may wrap.
			s = n
		}
	}
	s.op, s.a, s.b, s.thread = op, a, b, (a.thread || b.thread) && !s.vague()
	s.doubtful = t == ir.Bool && (a.doubtful || b.doubtful || s.thread && (a.vague() || b.vague()))
	return s
}

func compared(op ir.Op, a, b *span) *span {
	switch {
	case !possible(op, a, b):
		return between(0, 0)
	case !possible(op.Opposite(), a, b):
		return between(1, 1)
	}
	return between(0, 1)
}

func possible(op ir.Op, a, b *span) bool {
	x, y := *a, *b
	narrow(op, &x, &y)
	return x.lo <= x.hi && y.lo <= y.hi
}

// narrow leaves in a and b only the values for which a comparison can hold.
func narrow(op ir.Op, a, b *span) {
	below := func(a, b *span, gap float64) { a.hi, b.lo = min(a.hi, b.hi-gap), max(b.lo, a.lo+gap) }
	avoid := func(a, b *span) {
		if b.lo == b.hi && a.lo == b.lo {
			a.lo++
		} else if b.lo == b.hi && a.hi == b.lo {
			a.hi--
		}
	}
	//exhaustive:ignore It is a comparison.
	switch op {
	case ir.Lt:
		below(a, b, 1)
	case ir.Le:
		below(a, b, 0)
	case ir.Gt:
		below(b, a, 1)
	case ir.Ge:
		below(b, a, 0)
	case ir.Eq:
		below(a, b, 0)
		below(b, a, 0)
	case ir.Ne:
		avoid(a, b)
		avoid(b, a)
	}
}

func logical(op ir.Op, a, b *span) *span {
	//exhaustive:ignore Any other gives either value.
	switch op {
	case ir.And:
		return corners(a, b, math.Min)
	case ir.Or:
		return corners(a, b, math.Max)
	case ir.Not:
		return between(1-a.hi, 1-a.lo)
	}
	return between(0, 1)
}

// computed returns the span of an operation on Integers that does not wrap, or nil if none is known.
func computed(op ir.Op, a, b *span) (s *span) {
	shifts := a.magnitude() < exact && 0 <= b.lo && b.hi < 32
	switch {
	case op == ir.Min:
		return corners(a, b, math.Min)
	case op == ir.Max:
		return corners(a, b, math.Max)
	case op == ir.Rem:
		s = remainder(a, b)
	case op == ir.Sub && divisorIn(a, b) != nil:
		s = remainder(a, divisorIn(a, b))
	case op == ir.And && (a.lo >= 0 || b.lo >= 0):
		s = masked(a, b)
	case a.magnitude() >= exact || b.magnitude() >= exact:
		return nil
	case op == ir.Add:
		s = between(a.lo+b.lo, a.hi+b.hi)
	case op == ir.Sub:
		s = between(a.lo-b.hi, a.hi-b.lo)
	case op == ir.Neg:
		s = between(-a.hi, -a.lo)
	case op == ir.Not:
		s = between(-1-a.hi, -1-a.lo)
	case op == ir.Abs:
		s = between(max(a.lo, -a.hi, 0), a.magnitude())
	case op == ir.Mul:
		s = corners(a, b, func(x, y float64) float64 { return x * y })
	case op == ir.Div && b.lo >= 0: // Dividing by 0 is dividing by 1.
		s = corners(a, b, func(x, y float64) float64 { return float64(int64(x) / int64(max(y, 1))) })
	case op == ir.Shl && shifts:
		s = corners(a, b, func(x, n float64) float64 { return math.Ldexp(x, int(n)) })
	case op == ir.Shr && shifts, op == ir.ShrU && shifts && a.lo >= 0:
		s = corners(a, b, func(x, n float64) float64 { return float64(int64(x) >> int(n)) })
	case (op == ir.Or || op == ir.Xor) && a.lo >= 0 && b.lo >= 0:
		s = between(0, min(a.hi+b.hi, math.Ldexp(1, bits.Len64(uint64(max(a.hi, b.hi))))-1))
	}
	if s == nil || s.magnitude() >= exact {
		return nil
	}
	return s
}

// corners returns the span of f, which is monotonic in each operand.
func corners(a, b *span, f func(x, y float64) float64) *span {
	p, q, r, s := f(a.lo, b.lo), f(a.lo, b.hi), f(a.hi, b.lo), f(a.hi, b.hi)
	return between(min(p, q, r, s), max(p, q, r, s))
}

func remainder(a, divisor *span) *span {
	if a.lo == a.hi && divisor.lo == divisor.hi && divisor.lo != 0 {
		return between(math.Mod(a.lo, divisor.lo), math.Mod(a.lo, divisor.lo))
	}
	most := max(divisor.magnitude()-1, 0)
	return between(max(min(a.lo, 0), -most), min(max(a.hi, 0), most))
}

// divisorIn returns d if product is a / d * d, with d above zero, and otherwise nil.
func divisorIn(a, product *span) *span {
	if product.op != ir.Mul {
		return nil
	}
	for _, pair := range [][2]*span{{product.a, product.b}, {product.b, product.a}} {
		if quotient, d := pair[0], pair[1]; quotient.op == ir.Div && quotient.a == a && quotient.b.equals(d) && d.lo > 0 {
			return d
		}
	}
	return nil
}

// masked returns the span of the bits that a and b both have. One of them is not negative.
func masked(a, b *span) *span {
	switch {
	case a.lo == a.hi && b.lo == b.hi:
		n := float64(int64(a.lo) & int64(b.lo))
		return between(n, n)
	case a.lo < 0 || b.lo >= 0 && b.hi < a.hi:
		return between(0, b.hi)
	}
	return between(0, a.hi)
}
