package graph

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Cond holds when its Boolean node has the value Want.
type Cond struct {
	Node *Node
	Want bool
}

// Assume returns conds and the condition that n is want, with negations taken
// off n. It adds nothing that always holds.
func Assume(conds []Cond, n *Node, want bool) []Cond {
	for n.Is(ir.Not) {
		n, want = n.Args[0], !want
	}
	if n.Kind == Const && n.Value.Bool() == want || slices.Contains(conds, Cond{n, want}) {
		return conds
	}
	return append(slices.Clip(conds), Cond{n, want})
}

// Conjuncts is like [Assume], but takes a chain of tests apart, first test first.
func Conjuncts(conds []Cond, n *Node, want bool) []Cond {
	if n.Is(ir.Not) {
		return Conjuncts(conds, n.Args[0], !want)
	}
	if n.Is(ir.Select) {
		for i, arm := range n.Args[1:] {
			if arm.Kind == Const && arm.Value.Bool() != want {
				return Conjuncts(Conjuncts(conds, n.Args[0], i == 1), n.Args[2-i], want)
			}
		}
	}
	return Assume(conds, n, want)
}

// Knowing returns known, conds, and the tests that those are made of.
func Knowing(known []Cond, conds ...Cond) []Cond {
	for _, c := range conds {
		known = Conjuncts(Assume(known, c.Node, c.Want), c.Node, c.Want)
	}
	return known
}
