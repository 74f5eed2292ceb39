package opt

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// mergeArms finds ifs whose arms do the same work on different values, and
// chooses between the values instead: if c then f a else f b becomes
// f (if c then a else b). Lanes that disagree then do not pay for both arms.
func (k Kernel) mergeArms() Kernel {
	uses := make([]int, k.Len())
	for _, n := range k.Live(k.Device) {
		n.Operands(func(operand *graph.Node) { uses[operand.ID]++ })
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if !n.Is(ir.Select) || n.Type == ir.Device || n.Type == ir.Bool {
			return nil
		}
		m := merger{Rewriter: r, cond: n.Args[0], uses: uses, pairs: map[pair]*pairing{}}
		root := pair{n.Args[1], n.Args[2]}
		if m.match(root); m.saving() < minSaving {
			return nil
		}
		return r.By("arms that do alike are merged", m.build(root))
	})
}

// minSaving is what a merge must gain, since it loses the chance to skip an arm.
const minSaving = 8

// A pair is a node of each arm, in corresponding places.
type pair [2]*graph.Node

type pairing struct {
	alike  bool // both apply one operation, so their operands pair up in turn
	uses   int  // by other pairs, or by the select
	merged *graph.Node
}

type merger struct {
	*graph.Rewriter
	cond  *graph.Node
	uses  []int // of each old node
	pairs map[pair]*pairing
	order []pair // each before its operands
}

// match pairs up the operands of p for as long as they are alike and computed
// as often as the choice is made.
func (m *merger) match(p pair) {
	a, b := p[0], p[1]
	if a == b {
		return
	}
	if seen := m.pairs[p]; seen != nil {
		seen.uses++
		return
	}
	alike := a.Kind == graph.Apply && b.Is(a.Op) && a.Args[0].Type == b.Args[0].Type &&
		a.Deps == b.Deps && a.Deps|m.cond.Deps == a.Deps && len(m.pairs) < maxPairs
	if alike && len(a.Args) == 2 && a.Args[1] != b.Args[1] && (a.Args[1].Kind == graph.Const || b.Args[1].Kind == graph.Const) {
		alike = a.Type.IsReal() // An integer operation on a constant is cheaper than on a choice of two.
	}
	m.pairs[p] = &pairing{alike: alike, uses: 1}
	m.order = append(m.order, p)
	for i := 0; alike && i < len(a.Args); i++ {
		m.match(pair{a.Args[i], b.Args[i]})
	}
}

// maxPairs bounds the search at each select.
const maxPairs = 200

// saving returns the work that a merge removes, less the selects that it adds.
func (m *merger) saving() int {
	saving := 1
	for _, p := range m.order {
		switch pairing := m.pairs[p]; {
		case !pairing.alike:
			saving--
		case m.uses[p[0].ID] > pairing.uses || m.uses[p[1].ID] > pairing.uses:
			return 0 // Something else needs it, so it would be computed anyway.
		default:
			saving += min(p[0].Cost(), 5)
		}
	}
	return saving
}

func (m *merger) build(p pair) *graph.Node {
	if p[0] == p[1] {
		return m.New(p[0])
	}
	pairing := m.pairs[p]
	switch {
	case pairing.merged != nil:
	case pairing.alike:
		args := make([]*graph.Node, len(p[0].Args))
		for i := range args {
			args[i] = m.build(pair{p[0].Args[i], p[1].Args[i]})
		}
		pairing.merged = m.ApplyAs(p[0].Op, p[0].Type, args...)
	default:
		pairing.merged = m.Select(m.New(m.cond), m.New(p[0]), m.New(p[1]))
	}
	return pairing.merged
}
