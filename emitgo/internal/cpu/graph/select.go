package graph

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// Select returns a where cond holds and b elsewhere, simplified.
func (g *Graph) Select(cond, a, b *Node) *Node {
	return g.choose(a.Type, cond, a, b)
}

// Join is [Graph.Select] for the devices that two arms yield. If both arms end
// by storing to one buffer, they become one store, which then needs no mask.
func (g *Graph) Join(cond, a, b *Node) *Node {
	if a.Kind == Store && b.Kind == Store && a.Buffer == b.Buffer && a.Half == b.Half && a.Element() == b.Element() && a.Args[2] == b.Args[2] && len(a.Guard) > 0 {
		outer := a.Guard[:len(a.Guard)-1]
		if slices.Equal(a.Guard, Assume(outer, cond, true)) && slices.Equal(b.Guard, Assume(outer, cond, false)) {
			index, value := g.Select(cond, a.Args[0], b.Args[0]), g.Select(cond, a.Args[1], b.Args[1])
			return g.By("the stores of two arms join", g.AccessLike(a, outer, index, value, a.Args[2]))
		}
	}
	return g.choose(ir.Device, cond, a, b)
}

func (g *Graph) choose(t ir.Type, cond, a, b *Node) *Node {
	switch {
	case a == b, cond.Kind == Const && cond.Value.Bool():
		return a
	case cond.Kind == Const:
		return b
	case cond.Is(ir.Not):
		return g.choose(t, cond.Args[0], b, a)
	case a == cond:
		return g.By("an arm tests again", g.choose(t, cond, g.Bool(true), b))
	case a.Is(ir.Select) && a.Args[0] == cond:
		return g.By("an arm tests again", g.choose(t, cond, a.Args[1], b))
	case b.Is(ir.Select) && b.Args[0] == cond:
		return g.By("an arm tests again", g.choose(t, cond, a, b.Args[2]))
	case t == ir.Bool && a.Kind == Const && b.Kind == Const:
		if a.Value.Bool() {
			return cond
		}
		return g.Apply(ir.Not, cond)
	case t == ir.I64 && g.narrowed(a) != nil && g.narrowed(b) != nil:
		return g.Widen(g.choose(ir.I32, cond, g.narrowed(a), g.narrowed(b)))
	case t != ir.Device && cond.Is(ir.Lt):
		if n := g.extremum(cond.Args[0], cond.Args[1], a, b); n != nil {
			return n
		}
	}
	return g.plain(ir.Select, t, cond, a, b)
}

// extremum returns "if x < y then a else b" as a minimum, a maximum or an
// absolute value, or nil if it is none.
func (g *Graph) extremum(x, y, a, b *Node) *Node {
	switch {
	case a == x && b == y:
		return g.By("a choice is a minimum", g.Apply(ir.Min, x, y))
	case a == y && b == x:
		return g.By("a choice is a maximum", g.Apply(ir.Max, y, x))
	case y.IsZero() && b == x && a.Is(ir.Sub) && a.Args[0].IsZero() && a.Args[1] == x:
		return g.By("a choice is a magnitude", g.Apply(ir.Abs, x))
	case x.Type != ir.I32:
		return nil
	case a == y && b.Is(ir.Min) && b.Args[0] == x && y.Range.Hi <= b.Args[1].Range.Lo:
		return g.By("a clamp, low end first", g.Apply(ir.Max, b, y))
	case a == x && b.Is(ir.Max) && b.Args[0] == y && x.Range.Lo >= b.Args[1].Range.Hi:
		return g.By("a clamp, high end first", g.Apply(ir.Min, b, x))
	}
	return nil
}

// maxArms bounds the chain of selects that an operation is moved into.
const maxArms = 8

// distribute moves an operation with a constant into the arms of a select, if
// that folds it away, and otherwise returns nil. A test of a flag, or of a
// sentinel such as -1 for a miss, becomes the tests that set it.
func (g *Graph) distribute(op ir.Op, t ir.Type, args []*Node) *Node {
	i := slices.IndexFunc(args, func(n *Node) bool { return n.Is(ir.Select) })
	if i < 0 || len(args) == 2 && args[1-i].Kind != Const {
		return nil
	}
	choice := args[i]
	arms, computed := countArms(choice, maxArms)
	if worth := arms == 2 && computed == 0 || op.IsComparison() && arms <= maxArms && computed <= 1; !worth {
		return nil
	}
	with := func(arm *Node) *Node {
		operands := slices.Clone(args)
		operands[i] = arm
		return g.ApplyAs(op, t, operands...)
	}
	return g.By("an operation moves into arms", g.Select(choice.Args[0], with(choice.Args[1]), with(choice.Args[2])))
}

// countArms counts the leaves of a tree of selects and those that are not
// constants. It stops soon after limit.
func countArms(n *Node, limit int) (arms, computed int) {
	switch {
	case n.Kind == Const:
		return 1, 0
	case !n.Is(ir.Select) || limit <= 0:
		return 1, 1
	}
	arms, computed = countArms(n.Args[1], limit-1)
	more, moreComputed := countArms(n.Args[2], limit-arms)
	return arms + more, computed + moreComputed
}
