package opt

import (
	"math"
	"slices"
	"sort"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// maxInverted is the most operations that a test is moved back through.
const maxInverted = 6

// moveThresholds turns a test of a root or a quotient against a constant, such as sqrt x < 0.3, into a test of
// x. Rounding keeps order, so some x is the first to pass, and a search finds it. The slow operation
// is then left to the arm that needs its value, if any does.
func (k Kernel) moveThresholds() Kernel {
	tests := map[*graph.Node][]*graph.Node{}
	for _, n := range k.Live(k.Device) {
		if steps := monotonicSteps(n); steps != nil {
			tests[n] = steps
		}
	}
	if len(tests) == 0 {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		steps := tests[n]
		if steps == nil {
			return nil
		}
		holds := func(x float32) bool {
			value := ir.FromF32(x)
			for _, step := range slices.Backward(steps) {
				value = foldWith(step, value)
			}
			return value.Bool()
		}
		x, lowest := r.New(variableOperand(steps[len(steps)-1])), holds(realAt(0))
		turn := sort.Search(allReals, func(i int) bool { return holds(realAt(i)) != lowest })
		switch {
		case turn == allReals:
			return nil
		case lowest:
			return r.By("a threshold moves to the operand", r.Apply(ir.Lt, x, r.Real(realAt(turn))))
		}
		return r.By("a threshold moves to the operand", r.Apply(ir.Le, r.Real(realAt(turn)), x))
	})
}

// monotonicSteps returns a test, and the operations before it as far back as the last slow one. Each
// keeps or reverses order, and makes a NaN only of a NaN. It returns nil if n is no such test.
func monotonicSteps(n *graph.Node) (slow []*graph.Node) {
	if !n.Is(ir.Lt) && !n.Is(ir.Le) || n.Args[0].Type != ir.F32 || variableOperand(n) == nil {
		return nil
	}
	steps := []*graph.Node{n}
	for step := variableOperand(n); len(steps) <= maxInverted && isMonotonic(step); step = variableOperand(step) {
		if steps = append(steps, step); step.Cost() > 1 {
			slow = steps
		}
	}
	return slow
}

func isMonotonic(n *graph.Node) bool {
	if n.Kind != graph.Apply || variableOperand(n) == nil {
		return false
	}
	finite := !slices.ContainsFunc(n.Args, func(arg *graph.Node) bool {
		return arg.Kind == graph.Const && (arg.Range.NaN || math.IsInf(arg.Range.Lo, 0) || arg.Range.Lo == 0 && n.Op != ir.Sub)
	})
	return finite && (n.Op == ir.Sqrt || n.Op == ir.Add || n.Op == ir.Sub || n.Op == ir.Mul || n.Op == ir.Div && n.Args[1].Kind == graph.Const)
}

// variableOperand returns the operand of n that is not a constant, or nil if it has more.
func variableOperand(n *graph.Node) *graph.Node {
	switch first, last := n.Args[0], n.Args[len(n.Args)-1]; {
	case len(n.Args) == 1, last.Kind == graph.Const:
		return first
	case first.Kind == graph.Const:
		return last
	}
	return nil
}

// foldWith returns the value of n, given that of its variable operand.
func foldWith(n *graph.Node, x ir.Value) ir.Value {
	var operands [2]ir.Value
	for i, arg := range []*graph.Node{n.Args[0], n.Args[len(n.Args)-1]} {
		if operands[i] = x; arg.Kind == graph.Const {
			operands[i] = arg.Value
		}
	}
	return n.Op.Fold(ir.F32, n.Type, operands[0], operands[1])
}

// allReals counts the reals in order, from one infinity to the other, with one zero.
const allReals = 2*infinityBits + 1

func realAt(i int) float32 {
	if i < infinityBits {
		return -math.Float32frombits(uint32(infinityBits - i))
	}
	return math.Float32frombits(uint32(i - infinityBits))
}
