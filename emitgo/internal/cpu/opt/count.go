package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	maxTurns = 4096 // of a counted loop, whose tables have a word for each

	// MaxCountedDepth is the deepest loop with a counter, which takes a register.
	MaxCountedDepth = graph.ColumnDepth + 4
)

// countLoops finds the loops that step a variable from one constant to another,
// and gives them a counter. The variable then has a known range, and what is
// computed from it can be shared between loops or kept in a table.
func (k Kernel) countLoops() Kernel {
	inductions := map[*graph.Node]induction{}
	for _, run := range k.loops() {
		l := run.Loop
		for i, test := range l.While {
			if turns := turnsAllowed(l, test); turns > 0 && l.Depth <= MaxCountedDepth {
				l.Counter, l.While = k.Counter(l.Depth, int64(turns-1)), slices.Delete(l.While, i, i+1)
				break
			}
		}
		for _, v := range l.Vars {
			if in, ok := inductionOf(l, v); ok && l.Counter != nil {
				inductions[v] = in
			}
		}
	}
	if len(inductions) == 0 {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if in, ok := inductions[n]; ok {
			return in.at(r.Graph, n.Loop.Counter)
		}
		if n.Kind == graph.Final {
			l := n.Args[0].Loop
			if in, ok := inductions[l.Vars[n.Index]]; ok && len(l.While) == 0 {
				return in.at(r.Graph, r.Int(int64(l.Turns())))
			}
		}
		return nil
	}).rewrite(nil)
}

// An induction is a variable that starts at a constant and gains another each turn.
type induction struct{ first, step int64 }

func inductionOf(l *graph.Loop, v *graph.Node) (induction, bool) {
	if v.Kind != graph.Var || v.Loop != l {
		return induction{}, false
	}
	next := l.Next[v.Index]
	first, known := l.Init[v.Index].Int()
	if !known || !next.Is(ir.Add) || next.Args[0] != v {
		return induction{}, false
	}
	step, known := next.Args[1].Int()
	return induction{first, step}, known
}

func (in induction) at(g *graph.Graph, turn *graph.Node) *graph.Node {
	return g.Apply(ir.Add, g.Apply(ir.Mul, turn, g.Int(in.step)), g.Int(in.first))
}

// turnsAllowed returns for how many turns test holds, if it compares an
// induction with a constant and fails soon enough, and otherwise 0.
func turnsAllowed(l *graph.Loop, test graph.Cond) int {
	n := test.Node
	if !n.Is(ir.Lt) && !n.Is(ir.Eq) {
		return 0
	}
	for i, v := range n.Args {
		in, ok := inductionOf(l, v)
		if !ok || n.Args[1-i].Kind != graph.Const {
			continue
		}
		operands := []ir.Value{n.Args[0].Value, n.Args[1].Value}
		for turn := range maxTurns + 1 {
			operands[i] = ir.I32.Int(in.first + int64(turn)*in.step)
			if n.Op.Fold(ir.I32, ir.Bool, operands...).Bool() != test.Want {
				return turn
			}
		}
	}
	return 0
}
