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

// maxConjuncts bounds how far one condition is taken apart. Its parts may be
// shared, so a walk of them all could double at each level.
const maxConjuncts = 64

// Conjuncts is like [Assume], but takes a chain of tests apart, first test first.
func Conjuncts(conds []Cond, n *Node, want bool) []Cond {
	budget := maxConjuncts
	return conjuncts(conds, n, want, &budget)
}

func conjuncts(conds []Cond, n *Node, want bool, budget *int) []Cond {
	if n.Is(ir.Not) {
		return conjuncts(conds, n.Args[0], !want, budget)
	}
	if *budget--; n.Is(ir.Select) && *budget > 0 {
		for i, arm := range n.Args[1:] {
			if arm.Kind == Const && arm.Value.Bool() != want {
				return conjuncts(conjuncts(conds, n.Args[0], i == 1, budget), n.Args[2-i], want, budget)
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

// Settled returns conds, each made simpler by what the others say.
func Settled(conds []Cond) (simpler []Cond) {
	for _, c := range conds {
		n := c.Node
		for n.Is(ir.Select) {
			if arm := slices.IndexFunc([]bool{true, false}, func(want bool) bool { return Follows(conds, Cond{n.Args[0], want}) }); arm >= 0 {
				n = n.Args[1+arm]
			} else {
				break
			}
		}
		simpler = Conjuncts(simpler, n, c.Want)
	}
	return simpler
}

// Follows reports whether c plainly holds where all of known do.
func Follows(known []Cond, c Cond) bool {
	return slices.Contains(known, c) || len(Conjuncts(known, c.Node, c.Want)) == len(known)
}

// Where returns a where all of conds hold, and b elsewhere.
func (g *Graph) Where(conds []Cond, a, b *Node) *Node {
	for _, c := range conds {
		if c.Want {
			a = g.Select(c.Node, a, b)
		} else {
			a = g.Select(c.Node, b, a)
		}
	}
	return a
}
