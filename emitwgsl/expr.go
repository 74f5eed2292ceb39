package emitwgsl

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// operators holds the infix operators on numbers. A comparison brackets a shift,
// which WGSL does not demand, because a < b >> c would hold a template list.
var operators = map[ir.Op]operator{
	ir.Mul: {"*", product, primary, true},
	ir.Div: {"/", product, primary, true},
	ir.Add: {"+", sum, product, true},
	ir.Sub: {"-", sum, product, true},
	ir.Shl: {"<<", shift, primary, false},
	ir.Shr: {">>", shift, primary, false},
	ir.Eq:  {"==", comparison, sum, false},
	ir.Ne:  {"!=", comparison, sum, false},
	ir.Lt:  {"<", comparison, sum, false},
	ir.Le:  {"<=", comparison, sum, false},
	ir.Gt:  {">", comparison, sum, false},
	ir.Ge:  {">=", comparison, sum, false},
	ir.And: {"&", bitAnd, primary, true},
	ir.Or:  {"|", bitOr, primary, true},
	ir.Xor: {"^", bitXor, primary, true},
}

var (
	logicalAnd = operator{"&&", conjunction, comparison, true}
	logicalOr  = operator{"||", disjunction, comparison, true}

	booleanOperators = map[ir.Op]operator{ir.And: logicalAnd, ir.Or: logicalOr, ir.Xor: operators[ir.Ne]}
)

func (f *function) expr(e ir.Expr) phrase {
	switch e := e.(type) {
	case ir.Literal:
		return f.literal(e)
	case *ir.Const:
		return phrase{text: f.globals[e].name, constant: true}
	case *ir.Apply:
		return f.apply(e)
	case *ir.Invoke:
		return f.invoke(e.Func, e.Args)
	case *ir.Lookup:
		return call(f.globals[e.Table].load, f.expr(e.Index))
	case *ir.Make:
		return f.make(e)
	case *ir.Member:
		return f.member(e)
	case *ir.Var:
		return phrase{text: f.locals[e]}
	default:
		panic(diag.Unhandled(e))
	}
}

func (f *function) phrases(exprs ...ir.Expr) []phrase {
	phrases := make([]phrase, len(exprs))
	for i, e := range exprs {
		phrases[i] = f.expr(e)
	}
	return phrases
}

func (f *function) invoke(callee *ir.Func, values []ir.Expr) phrase {
	args := f.phrases(values...)
	n, ok := nativeOf(callee)
	switch {
	case !ok:
		return call(f.globals[callee].name, args...)
	case n.own == "" || args[0].constant:
		return call(f.need(n.support), args...)
	}
	return builtinCall(n.own, args...)
}

func (f *function) apply(a *ir.Apply) phrase {
	args := f.phrases(a.Args...)
	first, last := args[0], args[len(args)-1]
	switch a.Op {
	case ir.Min, ir.Max, ir.Abs, ir.Floor, ir.Ceil:
		return builtinCall(a.Op.String(), args...)
	case ir.Rem:
		return call(f.need("int_rem"), args...)
	case ir.Sqrt:
		return call(f.need("real_sqrt"), args...)
	case ir.ShrU:
		return call(f.need("bit_shru"), args...)
	case ir.Neg:
		return prefix("-", first)
	case ir.Not:
		if a.Type == ir.Bool {
			return prefix("!", first)
		}
		return prefix("~", first)
	case ir.Shl, ir.Shr:
		return infix(a).join(first.concrete(), shiftCount(last))
	case ir.Select:
		return choice(first, args[1], last)
	case ir.Convert:
		if a.Type == ir.I32 {
			return call(f.need("real_to_int"), args...)
		}
		return builtinCall("f32", args...)
	case ir.Bits, ir.FromBits:
		return builtinCall("bitcast<"+a.Type.String()+">", args...)
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.And, ir.Or, ir.Xor, ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge:
		return infix(a).join(first, last)
	default:
		panic(diag.Unhandled(a.Op))
	}
}

// infix returns the operator that spells a.
func infix(a *ir.Apply) operator {
	if o, ok := booleanOperators[a.Op]; ok && a.Type == ir.Bool {
		return o
	}
	return diag.Row(operators, a.Op)
}

// shiftCount makes a u32 of a count. WGSL promises to take it modulo 32, but
// naga leaves that to the driver. A constant count is already in range.
func shiftCount(count phrase) phrase {
	if count.suffix != "" {
		return count
	}
	if !count.constant {
		count = operators[ir.And].join(count, phrase{text: "31"})
	}
	return builtinCall("u32", count)
}

func choice(cond, then, otherwise phrase) phrase {
	if then.suffix != "" && otherwise.suffix != "" {
		then, otherwise = then.concrete(), otherwise.concrete()
	}
	return builtinCall("select", otherwise, then, cond)
}
