package lower

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// apply returns op on args, in a form that keeps package ir's rules on constants.
func apply(op ir.Op, t ir.Type, pos diag.Pos, args ...ir.Expr) ir.Expr {
	operand := args[len(args)-1].ResultType()
	if op == ir.Convert && operand == t {
		return args[0]
	}
	if last, ok := constant(args[len(args)-1]); ok && operand.IsInt() {
		switch n := last.Int(); {
		case op == ir.Div && n == 0:
			return args[0]
		case op == ir.Div && n == -1:
			return apply(ir.Neg, t, pos, args[0])
		case op == ir.Rem && (n == 0 || n == -1):
			return ir.Literal{Type: t}
		case (op == ir.Shl || op == ir.Shr || op == ir.ShrU) && n != shiftCount(t, n):
			args[1] = ir.Literal{Type: t, Value: t.Int(shiftCount(t, n))}
		}
	}
	a := &ir.Apply{Op: op, Type: t, Args: args, Pos: pos}
	values, ok := constants(args)
	if !ok {
		return a
	}
	result := op.Fold(operand, t, values...)
	if slices.ContainsFunc(args, isNamed) && targetsAgree(a, values, result) {
		return a
	}
	return ir.Literal{Type: t, Value: result}
}

func shiftCount(t ir.Type, n int64) int64 {
	if t == ir.I32 {
		return n & 31
	}
	return n & 63
}

// constant returns the value of e if a target's compiler would work it out.
func constant(e ir.Expr) (ir.Value, bool) {
	switch e := e.(type) {
	case ir.Literal:
		return e.Value, true
	case *ir.Const:
		return e.Value, true
	case *ir.Apply:
		if values, ok := constants(e.Args); ok {
			return e.Op.Fold(e.Args[len(e.Args)-1].ResultType(), e.Type, values...), true
		}
	case *ir.Var, *ir.Invoke, *ir.Lookup:
	case *ir.Make, *ir.Member:
		panic(ir.OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
	return 0, false
}

// constants starts from the right, where a chain of operators is shallow.
func constants(exprs []ir.Expr) (values []ir.Value, ok bool) {
	for i, e := range slices.Backward(exprs) {
		v, ok := constant(e)
		if !ok {
			return nil, false
		}
		if values == nil {
			values = make([]ir.Value, len(exprs))
		}
		values[i] = v
	}
	return values, true
}

func isConstant(e ir.Expr) bool {
	_, ok := constant(e)
	return ok
}

// isNamed reports whether e, a constant, names a Const. It would have been folded otherwise.
func isNamed(e ir.Expr) bool {
	_, literal := e.(ir.Literal)
	return !literal
}

// targetsAgree reports whether Go and WGSL, given a's operands as constants, both arrive at result.
func targetsAgree(a *ir.Apply, operands []ir.Value, result ir.Value) bool {
	for i, v := range operands {
		if !isOrdinary(a.Args[i].ResultType(), v) {
			return false
		}
	}
	from := a.Args[0].ResultType()
	switch {
	case !isOrdinary(a.Type, result), a.Op == ir.Bits:
		return false
	case a.Op == ir.Convert: // WGSL may round either way. Truncation is a call in both.
		return a.Type.IsInt() || ir.Convert.Fold(a.Type, from, result) == operands[0]
	case a.Op == ir.Sqrt:
		return result != 0
	case a.Op == ir.FromBits: // Go makes no negative constant unsigned.
		return operands[0].Int() >= 0
	}
	return !from.IsInt() || !a.Op.Wraps(operands, result)
}

// isOrdinary reports whether every target has v as a constant. Go has no minus zero,
// a GPU may take a subnormal for zero, and neither has an infinity or a NaN.
func isOrdinary(t ir.Type, v ir.Value) bool {
	const leastNormal = 0x1p-126
	size := math.Abs(v.Real(t))
	return !t.IsReal() || v == 0 || leastNormal <= size && size <= math.MaxFloat64
}

// nameConstants returns a Const for each result of fn, if they are all simple arithmetic.
func nameConstants(fn *ir.Func) (consts []ir.Expr) {
	yield, ok := fn.Body.Exit.(*ir.Yield)
	if !ok || len(fn.Params) > 0 || len(fn.Body.Stmts) > 0 {
		return nil
	}
	doc := fn.Doc
	var whole *ir.Whole
	if fn.Record != nil {
		whole = &ir.Whole{Name: fn.Name, Type: fn.Record.Type}
	}
	for i, e := range yield.Values {
		v, _ := constant(e)
		if !ir.IsArithmetic(e) || !isOrdinary(e.ResultType(), v) {
			return nil
		}
		consts = append(consts, &ir.Const{Name: joinName(fn.Name, fn.Results[i].Name), Doc: doc, Pos: fn.Pos, Expr: e, Value: v, Whole: whole})
		doc = ""
	}
	if whole != nil {
		whole.Parts = consts
	}
	return consts
}
