package vet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// A step is an operation as one thread carried it out.
type step struct {
	*eval.Instr
	pos          diag.Pos // within a built-in definition, that of the user's call
	thread       int
	a, b, result ir.Value
}

var symbols = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/",
	ir.Eq: "==", ir.Ne: "/=", ir.Lt: "<", ir.Le: "<=", ir.Gt: ">", ir.Ge: ">=",
}

// String spells the operation with its operands.
func (s step) String() string {
	a, b := ir.Literal{Type: s.Operand, Value: s.a}, ir.Literal{Type: s.Operand, Value: s.b}
	switch {
	case symbols[s.Op] != "":
		return fmt.Sprintf("%v %s %v", a, symbols[s.Op], b)
	case s.Op.Arity() == 1:
		return fmt.Sprintf("%v(%v)", s.Op, a)
	}
	return fmt.Sprintf("%v(%v, %v)", s.Op, a, b)
}

// A taint marks a value that stems from a step gone wrong.
type taint struct {
	kind   kind
	origin step
	narrow ir.Value // after an overflow or a rounding, what the value is with 32 bits
	first  ir.Value // after a rounding, what the origin's result is with them
}

// A rule says how the taints of some kinds start and spread, and what comes of them.
type rule interface {
	// derive returns the taint of a step's result, given those of its operands.
	derive(s step, a, b *taint) *taint
	// steered is told when a tainted value picks an arm, a word or an element.
	steered(t *eval.Thread, by *taint)
	// stored is told when a tainted value is stored.
	stored(t *eval.Thread, in *eval.Instr, value *taint)
}

// trace runs a workgroup again, and follows its taints under a rule.
func (j *journal) trace(ctx context.Context, group int, r rule) error {
	flows := make([]flow, 1)
	if j.entry.Barrier {
		flows = make([]flow, j.GroupSize())
	}
	j.worker.Trace = func(t *eval.Thread, in *eval.Instr) {
		f := &flows[t.Number%len(flows)]
		if f.taints == nil {
			*f = flow{rule: r, taints: make([]*taint, len(t.Frame))}
		}
		f.follow(t, in)
	}
	defer func() { j.worker.Trace = nil }()
	return j.run(ctx, group)
}

// A flow holds the taints of a frame. Threads that share the frame share it too.
type flow struct {
	rule
	taints []*taint // by slot
	caller diag.Pos // the user's latest call
	picked *taint   // what has picked an arm of a built-in definition since then
}

func (f *flow) follow(t *eval.Thread, in *eval.Instr) {
	taints := f.taints
	switch in.Kind {
	case eval.Apply:
		s := step{in, in.Pos, t.Number, t.Frame[in.A], t.Frame[in.B], t.Frame[in.Dst]}
		if in.Builtin {
			s.pos = f.caller
		}
		taints[in.Dst] = f.derive(s, taints[in.A], taints[in.B])
	case eval.Move:
		taints[in.Dst] = taints[in.A]
		if in.Builtin {
			taints[in.Dst] = cmp.Or(taints[in.A], f.picked)
		}
	case eval.Choose:
		f.steer(t, in, taints[in.Cond])
		taints[in.Dst] = taints[t.Chosen(in)]
	case eval.JumpUnless:
		f.steer(t, in, taints[in.Cond])
	case eval.Lookup, eval.Load:
		f.steer(t, in, taints[in.A])
		taints[in.Dst] = nil
	case eval.Store:
		f.steer(t, in, taints[in.A])
		if taints[in.B] != nil {
			f.stored(t, in, taints[in.B])
		}
	case eval.Atomic:
		f.steer(t, in, taints[in.A])
		if in.Atomic == ir.AtomicSwap {
			f.steer(t, in, taints[in.Cond])
		}
		if taints[in.B] != nil {
			f.stored(t, in, taints[in.B])
		}
		taints[in.Dst] = nil
	case eval.Call:
		if !in.Builtin {
			f.caller, f.picked = in.Pos, nil
		}
	case eval.Jump, eval.Again, eval.Leave, eval.Barrier, eval.Watch, eval.Halt:
	default:
		panic(diag.Unhandled(in.Kind))
	}
}

func (f *flow) steer(t *eval.Thread, in *eval.Instr, by *taint) {
	if by == nil {
		return
	}
	f.steered(t, by)
	// The bits of a NaN come from an arm that gives a literal, which would lose the taint.
	if in.Builtin && by.kind == notFinite {
		f.picked = by
	}
}
