package vet

import (
	"cmp"
	"fmt"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/eval"
	"github.com/codexgen/codexgen/internal/ir"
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
	narrow ir.Value // after an overflow, what the value is with 32 bits
}

// A rule says how the taints of some kinds start and spread, and what comes of them.
type rule interface {
	// suspect reports whether an operation may start a taint.
	suspect(t *eval.Thread, in *eval.Instr) bool
	// derive returns the taint of a step's result, given those of its operands.
	derive(s step, a, b *taint) *taint
	// steered is told when a tainted value picks an arm, a word or an element.
	steered(t *eval.Thread, by *taint)
	// stored is told when a tainted value is stored.
	stored(t *eval.Thread, in *eval.Instr, value *taint)
}

// A tracer follows taints through the threads of a workgroup.
type tracer struct {
	rule
	flows []flow // a thread's is at its number modulo their count
}

// A flow is what is known of one thread.
type flow struct {
	taints []*taint // by slot; empty while none has been set
	caller diag.Pos // the user's latest call
	picked *taint   // what has picked an arm of a built-in definition since then
}

func newTracer(p *pass, r rule) *tracer {
	if p.entry.Barrier {
		return &tracer{r, make([]flow, p.GroupSize())}
	}
	return &tracer{r, make([]flow, 1)}
}

func (tr *tracer) trace(t *eval.Thread, in *eval.Instr) {
	f := &tr.flows[0]
	if len(tr.flows) > 1 {
		f = &tr.flows[t.Number%len(tr.flows)]
	}
	switch {
	case in.Kind == eval.Call && !in.Builtin:
		f.caller, f.picked = in.Pos, nil
	case len(f.taints) > 0:
		tr.spread(f, t, in)
	case in.Kind == eval.Apply && tr.suspect(t, in):
		if started := tr.derive(f.step(t, in), nil, nil); started != nil {
			f.taints = append(f.taints, make([]*taint, len(t.Frame))...)
			f.taints[in.Dst] = started
		}
	}
}

func (f *flow) step(t *eval.Thread, in *eval.Instr) step {
	s := step{in, in.Pos, t.Number, t.Frame[in.A], t.Frame[in.B], t.Frame[in.Dst]}
	if in.Builtin {
		s.pos = f.caller
	}
	return s
}

func (tr *tracer) spread(f *flow, t *eval.Thread, in *eval.Instr) {
	taints := f.taints
	switch in.Kind {
	case eval.Apply:
		taints[in.Dst] = tr.derive(f.step(t, in), taints[in.A], taints[in.B])
	case eval.Move:
		taints[in.Dst] = taints[in.A]
		if in.Builtin {
			taints[in.Dst] = cmp.Or(taints[in.A], f.picked)
		}
	case eval.Choose:
		tr.steer(f, t, in, taints[in.Cond])
		taints[in.Dst] = taints[t.Chosen(in)]
	case eval.JumpUnless:
		tr.steer(f, t, in, taints[in.Cond])
	case eval.Lookup, eval.Load:
		tr.steer(f, t, in, taints[in.A])
		taints[in.Dst] = nil
	case eval.Store:
		tr.steer(f, t, in, taints[in.A])
		if taints[in.B] != nil {
			tr.stored(t, in, taints[in.B])
		}
	case eval.Halt:
		*f = flow{taints: taints[:0]}
	}
}

func (tr *tracer) steer(f *flow, t *eval.Thread, in *eval.Instr, by *taint) {
	if by == nil {
		return
	}
	tr.steered(t, by)
	// The bits of a NaN come from an arm that gives a literal, which would lose the taint.
	if in.Builtin && by.kind == notFinite {
		f.picked = by
	}
}
