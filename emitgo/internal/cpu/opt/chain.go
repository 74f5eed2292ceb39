package opt

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// maxChain is the most tests that are put in order together.
const maxChain = 12

// orderTests sorts each chain of tests that give one value if any fails, as in "if x < 0 then 0 else if y < 0 then 0 else …".
// Those that change least often come first, so that a whole row may skip the rest. Those that change together become one.
func (k Kernel) orderTests() Kernel {
	live := k.Live(k.Device)
	if !slices.ContainsFunc(live, func(n *graph.Node) bool { return k.gains(chainOf(n), n) }) {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		c := chainOf(n)
		if !k.gains(c, n) {
			return nil
		}
		slices.SortStableFunc(c.tests, func(a, b graph.Cond) int { return cmp.Compare(k.rarity(b, n), k.rarity(a, n)) })
		value, otherwise := r.New(c.value), r.New(c.otherwise)
		for len(c.tests) > 0 {
			first := len(c.tests) - 1
			for first > 0 && k.rarity(c.tests[first-1], n) == k.rarity(c.tests[first], n) {
				first--
			}
			together := r.Conds(c.tests[first:])
			slices.Reverse(together)
			value, c.tests = r.Select(r.Where(together, r.Bool(true), r.Bool(false)), value, otherwise), c.tests[:first]
		}
		return r.By("steady tests come first", value)
	})
}

// A chain is value where all the tests hold, and otherwise another.
type chain struct {
	tests            []graph.Cond
	value, otherwise *graph.Node
}

// chainOf returns the longer way to read n as a chain.
func chainOf(n *graph.Node) (longest chain) {
	if !n.Is(ir.Select) || n.Type == ir.Device || n.Type == ir.Bool {
		return longest
	}
	for _, otherwise := range n.Args[1:] {
		c := chain{value: n, otherwise: otherwise}
		for c.value.Is(ir.Select) && len(c.tests) < maxChain {
			at := slices.Index(c.value.Args[1:], otherwise)
			if at < 0 {
				break
			}
			c.tests, c.value = graph.Conjuncts(c.tests, c.value.Args[0], at == 1), c.value.Args[2-at]
		}
		if len(c.tests) > len(longest.tests) {
			longest = c
		}
	}
	return longest
}

// rarity is 0 for a test that is made as often as n is computed, and more the less often it is.
func (k Kernel) rarity(test graph.Cond, n *graph.Node) graph.Deps {
	if test.Node.Depth() < n.Depth() || test.Node.Deps != n.Deps && k.repeated(test.Node) {
		return ^test.Node.Deps
	}
	return 0
}

// gains reports whether some test comes after one that is made as often, or more.
func (k Kernel) gains(c chain, n *graph.Node) bool {
	for i := 1; i < len(c.tests); i++ {
		if rare := k.rarity(c.tests[i], n); rare > 0 && rare >= k.rarity(c.tests[i-1], n) {
			return true
		}
	}
	return false
}
