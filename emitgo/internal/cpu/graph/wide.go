package graph

import (
	"math"

	"github.com/codexgen/codexgen/internal/ir"
)

// Only scalar code has numbers of 64 bits. Indices, counters and words have 32 in every
// kernel, and the passes that study integers know no others. So an operation on 64 bits
// is done on 32 wherever that provably gives the same, and its result is widened.

// Widen returns an integer as one of 64 bits.
func (g *Graph) Widen(n *Node) *Node {
	switch {
	case n.Type == ir.I64:
		return n
	case n.Kind == Const:
		return g.long(n.Value.Int())
	}
	return g.intern(Node{Kind: Resize, Op: ir.Convert, Type: ir.I64, Range: n.Range}, 0, n)
}

// Clamp returns the integer of 32 bits that is nearest to n. As an index it is inside a buffer just if n is.
func (g *Graph) Clamp(n *Node) *Node {
	if n.Kind == Const {
		return g.Int(min(max(n.Value.Int(), math.MinInt32), math.MaxInt32))
	}
	if same := g.narrowed(n); same != nil {
		return same
	}
	return g.intern(Node{Kind: Resize, Op: ir.Convert, Type: ir.I32, Range: Any(ir.I32)}, 0, n)
}

// Low returns the low 32 bits of an integer.
func (g *Graph) Low(n *Node) *Node {
	if low := g.lowAtHand(n); low != nil {
		return low
	}
	if n.Is(ir.Select) {
		if a, b := g.lowAtHand(n.Args[1]), g.lowAtHand(n.Args[2]); a != nil && b != nil {
			return g.By("a choice of words is a word", g.Select(n.Args[0], a, b))
		}
	}
	return g.intern(Node{Kind: Resize, Op: ir.Bits, Type: ir.I32, Range: Any(ir.I32)}, 0, n)
}

// Unsigned returns the bits of a word as a natural number of 64.
func (g *Graph) Unsigned(word *Node) *Node {
	return g.Apply(ir.And, g.Widen(word), g.long(math.MaxUint32))
}

// Unclamped returns x if n is [Graph.Clamp] of x, and otherwise n.
func Unclamped(n *Node) *Node {
	if n.Kind == Resize && n.Op == ir.Convert && n.Type == ir.I32 {
		return n.Args[0]
	}
	return n
}

// resizeLike returns what the [Resize] old makes of n.
func (g *Graph) resizeLike(old, n *Node) *Node {
	switch {
	case old.Type == ir.I64:
		return g.Widen(n)
	case old.Op == ir.Bits:
		return g.Low(n)
	}
	return g.Clamp(n)
}

func (g *Graph) long(n int64) *Node { return g.Const(ir.I64, ir.Value(n)) }

// narrowed returns the node of 32 bits that has the value of the integer n, if that is at hand.
func (g *Graph) narrowed(n *Node) *Node {
	switch {
	case n.Type == ir.I32:
		return n
	case n.Kind == Const && n.Value == ir.I32.Int(n.Value.Int()):
		return g.Int(n.Value.Int())
	case n.Kind == Resize:
		return n.Args[0]
	}
	return nil
}

// lowAtHand returns the low bits of n if they take no work, and otherwise nil.
func (g *Graph) lowAtHand(n *Node) *Node {
	switch {
	case n.Kind == Const:
		return g.Int(n.Value.Int())
	case n.Is(ir.And) && n.Args[1].Kind == Const && int32(n.Args[1].Value) == -1:
		return g.narrowed(n.Args[0])
	}
	return g.narrowed(n)
}

// simplifyLong is for an operation on integers of 64 bits, which gives type t.
func (g *Graph) simplifyLong(op ir.Op, t ir.Type, a, b *Node) *Node {
	x, y := g.narrowed(a), g.narrowed(b)
	shifts := op == ir.Shl || op == ir.Shr || op == ir.ShrU
	switch {
	case op == ir.FromBits && t == ir.F32:
		return g.Apply(op, g.Low(a))
	case op == ir.FromBits:
		return nil
	case shifts && b.Kind == Const && b.Value > 63:
		return g.Apply(op, a, g.Const(ir.I64, b.Value&63))
	case b.IsZero() && (shifts || op == ir.Add || op == ir.Sub || op == ir.Div), b.Kind == Const && b.Value == 1 && op == ir.Mul:
		return g.By("an identity of 64 bits", a)
	case op == ir.Convert && x != nil:
		return g.ApplyAs(op, t, x)
	case op == ir.And && y != nil && y.Range.Lo >= 0:
		return g.By("a mask leaves 32 bits", g.Widen(g.Apply(op, g.Low(a), y)))
	case x != nil && y != nil:
		return g.onWords(op, x, y)
	case x != nil:
		return g.onWordAndLong(op, x, b)
	case y != nil && op.IsComparison() && y.Range.Magnitude() < math.MaxInt32:
		return g.By("a word is compared with a clamped integer", g.Apply(op, g.Clamp(a), y))
	case y != nil && op == ir.Mul:
		return g.onWordAndLong(op, y, a)
	}
	return nil
}

// onWords returns op on the widened x and y as an operation on x and y, unless that may give another value.
func (g *Graph) onWords(op ir.Op, x, y *Node) *Node {
	if op.IsComparison() {
		return g.Apply(op, x, y)
	}
	if (op == ir.Shl || op == ir.Shr || op == ir.ShrU) && (y.Range.Lo < 0 || y.Range.Hi > 31) || op == ir.ShrU && x.Range.Lo < 0 {
		return nil
	}
	// The two results are the same modulo 2^32, so they are equal if they cannot be that far apart.
	word, exact := g.Apply(op, []*Node{x, y}[:op.Arity()]...), rangeUnwrapped(op, x, y)
	if exact.Hi-word.Range.Lo < 1<<32 && word.Range.Hi-exact.Lo < 1<<32 {
		return g.By("32 bits hold a result of 64", g.Widen(word))
	}
	return nil
}

// rangeUnwrapped bounds op on two integers of 32 bits, if nothing wraps. It
// knows that x / d * d and the remainder both lie between 0 and a natural x.
func rangeUnwrapped(op ir.Op, x, y *Node) Range {
	var whole *Node
	switch {
	case op == ir.Sub && RemainderDivisor(x, y) != nil:
		whole = x
	case op == ir.Mul && x.Is(ir.Div) && x.Args[1] == y:
		whole = x.Args[0]
	case op == ir.Mul && y.Is(ir.Div) && y.Args[1] == x:
		whole = y.Args[0]
	}
	if whole != nil && whole.Range.Lo >= 0 {
		return Range{Hi: whole.Range.Hi}
	}
	return rangeOfInt(op, x, y)
}

// onWordAndLong is for a thread's number and a size. A word that is clear of both ends
// of its range cannot tell an integer from its clamped value, by comparing or by dividing.
func (g *Graph) onWordAndLong(op ir.Op, x, b *Node) *Node {
	isClear := func(n *Node) bool { return n.Range.Magnitude() < math.MaxInt32 }
	switch {
	case op.IsComparison() && isClear(x):
		return g.By("a word is compared with a clamped integer", g.Apply(op, x, g.Clamp(b)))
	case op == ir.Div && isClear(x):
		return g.By("a word is divided by a clamped integer", g.Widen(g.Apply(op, x, g.Clamp(b))))
	case op == ir.Mul && x.Is(ir.Div) && Unclamped(x.Args[1]) == b && isClear(x.Args[0]): // If the clamp matters, x is 0.
		return g.onWords(op, x, x.Args[1])
	}
	return nil
}
