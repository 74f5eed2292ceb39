package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// operations holds the primitives that are one operation of the IR.
var operations = map[typed.Prim]ir.Op{
	typed.Neg: ir.Neg, typed.Add: ir.Add, typed.Sub: ir.Sub, typed.Mul: ir.Mul, typed.Div: ir.Div, typed.Rem: ir.Rem,
	typed.Min: ir.Min, typed.Max: ir.Max, typed.Abs: ir.Abs,
	typed.Sqrt: ir.Sqrt, typed.Floor: ir.Floor, typed.Ceil: ir.Ceil,

	typed.Less: ir.Lt, typed.LessEqual: ir.Le, typed.Greater: ir.Gt, typed.GreaterEqual: ir.Ge,
	typed.Equal: ir.Eq, typed.NotEqual: ir.Ne, typed.Not: ir.Not,

	typed.BitAnd: ir.And, typed.BitOr: ir.Or, typed.BitXor: ir.Xor, typed.BitNot: ir.Not,
	typed.ShiftLeft: ir.Shl, typed.ShiftRight: ir.Shr, typed.ShiftRightUnsigned: ir.ShrU,

	typed.IntToReal: ir.Convert, typed.RealToInt: ir.Convert, typed.RealToReal: ir.Convert,
	typed.RealToBits: ir.Bits, typed.BitsToReal: ir.FromBits,
}

func (f *function) op(e *typed.Op, s *scope, u use) value {
	//exhaustive:ignore The rest are in operations, or reach deviceOp.
	switch e.Prim {
	case typed.And, typed.Or:
		return f.logical(e, s, u)
	case typed.ListAt:
		return f.listAt(e, s)
	case typed.ListLength:
		return f.listLength(e, s)
	case typed.Unsigned:
		return f.unsignedWord(e, s)
	}
	op, pure := operations[e.Prim]
	if !pure {
		return f.deviceOp(e, s, u)
	}
	f.refuseBitPatterns(signedPrims[e.Prim], e.Args...)
	operands := f.values(e.Args, s)
	if a, ok := f.moved(e, operands, s); ok {
		return a
	}
	args := make([]ir.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.number(operands[i], arg, s)
	}
	t, _ := f.scalarType(s.resolve(e.Type))
	return scalar{expr: f.applyKeepingNames(op, t, s.pos(e), args)}
}

// applyKeepingNames is apply, except that a named constant goes through a variable where it would
// be folded away for wrapping. A change to the constant is then a change to its own line alone.
func (f *function) applyKeepingNames(op ir.Op, t ir.Type, pos diag.Pos, args []ir.Expr) ir.Expr {
	result := apply(op, t, pos, slices.Clone(args)...)
	_, folded := result.(ir.Literal)
	wraps := t.IsInt() && (op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Shl)
	if i := slices.IndexFunc(args, isNamed); folded && wraps && i >= 0 && !f.folding {
		args[i] = f.define(args[i], f.subject+"-part")
		return apply(op, t, pos, args...)
	}
	return result
}
