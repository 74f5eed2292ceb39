package ir

import (
	"math/big"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
)

// A known is what a target's compiler can tell about an expression.
type known struct {
	constant bool
	named    bool // it is constant and names a Const
	value    Value
}

func (v *verifier) constant(c *Const) {
	if v.require(IsArithmetic(c.Expr), "a constant holds more than arithmetic") {
		v.inConst = true
		k := v.expr(c.Expr)
		v.inConst = false
		v.require(k.value == c.Value, "a constant's value is not that of its expression")
		v.require(c.Value.IsFinite(c.ResultType()), "a constant is not finite")
	}
	v.declared[c] = true
}

// IsArithmetic reports whether e holds only what a [Const] may.
func IsArithmetic(e Expr) bool {
	for n := range Walk(e) {
		switch n := n.(type) {
		case Literal, *Const:
		case *Apply:
			if n.Op < Neg || n.Op > Div {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (v *verifier) integer(what string, e Expr) {
	v.expr(e)
	v.require(e.ResultType().IsInt(), "%s is %s, want an integer", what, e.ResultType())
}

func (v *verifier) expr(e Expr) known {
	switch e := e.(type) {
	case Literal:
		v.require(e.Type != I32 || e.Value == I32.Int(e.Value.Int()), "an i32 literal is not sign-extended")
		return known{constant: true, value: e.Value}
	case *Const:
		v.require(v.declared[e], "constant %s is not declared before its use", e.Name)
		return known{constant: true, named: true, value: e.Value}
	case *Var:
		v.require(v.defined[e], "%s is not in scope", e.Name)
		v.require(e.Type != Device, "a device is used as a value")
	case *Apply:
		return v.apply(e)
	case *Invoke:
		v.require(len(e.Func.Results) == 1 && !takesDevice(e.Func), "%s has effects or not one result, so it needs a call", e.Func.Name)
		v.call(e.Func, e.Args)
	case *Lookup:
		v.require(v.declared[e.Table], "table %s is not in the chapter", e.Table.Name)
		v.integer("an index", e.Index)
	case nil:
		v.require(false, "an expression is missing")
	case *Make, *Member:
		panic(OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
	return known{}
}

func (v *verifier) apply(a *Apply) known {
	types := typesOf(a.Args)
	if !v.require(a.Op.accepts(types, a.Type), "%s does not take %v to %s", a.Op, types, a.Type) {
		return known{}
	}
	all, last := known{constant: true}, known{}
	values := make([]Value, len(a.Args))
	for i, arg := range a.Args {
		last = v.expr(arg)
		values[i] = last.value
		all.constant = all.constant && last.constant
		all.named = all.named || last.named
	}
	operand := types[len(types)-1]
	if last.constant && operand.IsInt() {
		v.rightOperand(a, last.value.Int())
	}
	if !all.constant {
		return known{}
	}
	all.value = a.Op.Fold(operand, a.Type, values...)
	v.require(all.named || v.inConst, "%s of literals is not folded", a.Op)
	v.require(all.value.IsFinite(a.Type), "%s of constants is not finite", a.Op)
	v.require(!operand.IsInt() || !a.Op.Wraps(values, all.value), "%s of constants overflows", a.Op)
	return all
}

// rightOperand checks the constant last operand of an operation on integers.
func (v *verifier) rightOperand(a *Apply, n int64) {
	//exhaustive:ignore Any other takes any constant.
	switch a.Op {
	case Div, Rem:
		v.require(n != 0 && n != -1, "%s by a constant %d", a.Op, n)
	case Shl, Shr, ShrU:
		v.require(0 <= n && (n < 32 || n < 64 && a.Type == I64), "%s by a constant %d", a.Op, n)
	}
}

// Wraps reports whether op on integers gives something other than result when nothing bounds it.
func (op Op) Wraps(args []Value, result Value) bool {
	a, b := big.NewInt(args[0].Int()), big.NewInt(args[len(args)-1].Int())
	switch op {
	case Neg:
		a.Neg(a)
	case Abs:
		a.Abs(a)
	case Add:
		a.Add(a, b)
	case Sub:
		a.Sub(a, b)
	case Mul:
		a.Mul(a, b)
	case Shl:
		a.Lsh(a, uint(args[1]%64))
	case Div, Rem, Min, Max, Sqrt, Floor, Ceil, And, Or, Xor, Not, Shr, ShrU, Eq, Ne, Lt, Le, Gt, Ge, Select, Convert, Bits, FromBits:
		return false
	default:
		panic(diag.Unhandled(op))
	}
	return !a.IsInt64() || a.Int64() != result.Int()
}

// accepts reports whether op takes operands of these types to that result.
func (op Op) accepts(operands []Type, result Type) bool {
	if len(operands) != op.Arity() {
		return false
	}
	if op == Select {
		return slices.Equal(operands, []Type{Bool, result, result})
	}
	operand := operands[0]
	switch {
	case operand != operands[len(operands)-1] || op.Meaning(operand, result) == nil:
		return false
	case op.IsComparison():
		return result == Bool
	case op == Bits:
		return result == I64 || result == I32 && operand == F32
	case op == FromBits:
		return result == F32 || result == F64 && operand == I64
	}
	return op == Convert || result == operand
}
