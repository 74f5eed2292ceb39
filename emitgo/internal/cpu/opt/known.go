package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// foldKnown removes each select whose condition is settled wherever its value is
// used. After "if hit < 0 then sky else shade hit", shade sees the distance and
// not the choice between that and the -1 that stands for a miss.
func (k Kernel) foldKnown() Kernel {
	known, used := make([][]graph.Cond, k.Len()), make([]bool, k.Len())
	use := func(n *graph.Node, where []graph.Cond) {
		if used[n.ID] {
			where = common(known[n.ID], where)
		}
		known[n.ID], used[n.ID] = where, true
	}
	live := k.Live(k.Device)
	for _, n := range live {
		if n.Kind == graph.Run {
			n.Operands(func(operand *graph.Node) { use(operand, nil) })
		}
	}

	folded := map[*graph.Node]*graph.Node{}
	for _, n := range slices.Backward(live) {
		where := known[n.ID]
		switch {
		case n.Type == ir.Device:
			n.Operands(func(operand *graph.Node) { use(operand, nil) })
		case !n.Is(ir.Select):
			n.Operands(func(operand *graph.Node) { use(operand, where) })
		case slices.Contains(where, graph.Cond{Node: n.Args[0], Want: true}):
			folded[n] = n.Args[1]
			use(n.Args[1], where)
		case slices.Contains(where, graph.Cond{Node: n.Args[0], Want: false}):
			folded[n] = n.Args[2]
			use(n.Args[2], where)
		default:
			use(n.Args[0], where)
			use(n.Args[1], graph.Knowing(where, graph.Cond{Node: n.Args[0], Want: true}))
			use(n.Args[2], graph.Knowing(where, graph.Cond{Node: n.Args[0], Want: false}))
		}
	}
	if len(folded) > 0 {
		k.Fire("a choice is settled wherever it is used")
		return k.substitute(graph.Replacing(folded))
	}
	return k
}

// common returns the conditions that are in both a and b.
func common(a, b []graph.Cond) []graph.Cond {
	shared := 0 // Paths that part have the same start.
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	both := slices.Clip(a[:shared])
	for _, c := range a[shared:] {
		if slices.Contains(b[shared:], c) {
			both = append(both, c)
		}
	}
	return both
}
