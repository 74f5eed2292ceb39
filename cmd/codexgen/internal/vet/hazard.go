package vet

import (
	"cmp"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// hazards is the rule for zero divisors, and for Reals that are not finite.
// Neither is reported if it comes to nothing, as in an arm that is not chosen.
type hazards struct {
	*pass
	found *findings
}

// derive keeps a zero divisor's taint for good. That of a NaN or an infinity lives on
// in an Integer made from it, but ends at a comparison or at a finite Real, such as a minimum.
func (hazards) derive(s step, a, b *taint) *taint {
	inherited := cmp.Or(a, b)
	given, made := !s.a.IsFinite(s.Operand) || !s.b.IsFinite(s.Operand), !s.result.IsFinite(s.Result)
	switch {
	case a != nil && a.kind == zeroDivisor:
		return a
	case b != nil && b.kind == zeroDivisor:
		return b
	case s.DividesByZero(s.b):
		return &taint{kind: zeroDivisor, origin: s}
	case given && !made && !s.Result.IsInt():
		return nil
	case inherited == nil && (given || made):
		return &taint{kind: notFinite, origin: s}
	}
	return inherited
}

// steered lets a NaN or an infinity pass, since testing for one is how to keep it out.
func (h hazards) steered(_ *eval.Thread, by *taint) {
	if by.kind == zeroDivisor && h.found.isNew(by.kind, by.origin.pos) {
		h.found.add(by.kind, by.origin.thread, h.describe(by))
	}
}

func (h hazards) stored(t *eval.Thread, in *eval.Instr, value *taint) {
	if h.found.isNew(value.kind, value.origin.pos) {
		h.found.add(value.kind, value.origin.thread, h.describe(value).Note(in.Pos, "it reaches this store, of %d in %s", in.Fit(t.Frame[in.B].Int()), h.word(target(t, in))))
	}
}

func (h hazards) describe(t *taint) *diag.Diagnostic {
	s := t.origin
	result := ir.Literal{Type: s.Result, Value: s.result}
	if t.kind == zeroDivisor {
		return diag.Errorf(s.pos, "zero divisor: in %s, %v gives %v", h.thread(s.thread), s, result).
			Suggest("test the divisor first, or keep it away from zero")
	}
	return diag.Errorf(s.pos, "NaN or infinity: in %s, %v gives %v", h.thread(s.thread), s, result).
		Suggest("keep the operands in range; a GPU may give any value here")
}

// target returns the word that a store names.
func target(t *eval.Thread, store *eval.Instr) word { return word{store.To, int32(t.Word(store))} }
