package emitwgsl

import "github.com/codexgen/codexgen/internal/ir"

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
)

// The operations that are functions: WGSL's own, and those of the support code.
var (
	builtinOps = map[ir.Op]string{ir.Min: "min", ir.Max: "max", ir.Abs: "abs", ir.Floor: "floor", ir.Ceil: "ceil"}
	supportOps = map[ir.Op]string{ir.Rem: "int_rem", ir.Sqrt: "real_sqrt", ir.ShrU: "bit_shru"}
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
	}
	return phrase{text: f.locals[e.(*ir.Var)]}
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
	if name, ok := builtinOps[a.Op]; ok {
		return builtinCall(name, args...)
	}
	if name, ok := supportOps[a.Op]; ok {
		return call(f.need(name), args...)
	}
	switch op := a.Op; {
	case op == ir.Neg:
		return prefix("-", args[0])
	case op == ir.Not && a.Type == ir.Bool:
		return prefix("!", args[0])
	case op == ir.Not:
		return prefix("~", args[0])
	case op == ir.And && a.Type == ir.Bool:
		return logicalAnd.join(args[0], args[1])
	case op == ir.Or && a.Type == ir.Bool:
		return logicalOr.join(args[0], args[1])
	case op == ir.Xor && a.Type == ir.Bool:
		return operators[ir.Ne].join(args[0], args[1])
	case op == ir.Shl || op == ir.Shr:
		return operators[op].join(args[0].concrete(), shiftCount(args[1]))
	case op == ir.Select:
		return choice(args[0], args[1], args[2])
	case op == ir.Convert && a.Type == ir.I32:
		return call(f.need("real_to_int"), args...)
	case op == ir.Convert:
		return builtinCall("f32", args...)
	case op == ir.Bits || op == ir.FromBits:
		return builtinCall("bitcast<"+a.Type.String()+">", args...)
	}
	return operators[a.Op].join(args[0], args[1])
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

var opposites = map[ir.Op]ir.Op{ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.Lt: ir.Ge, ir.Ge: ir.Lt, ir.Gt: ir.Le, ir.Le: ir.Gt}

// negation returns the opposite of a condition. Comparisons of reals have none, because of NaN.
func negation(cond ir.Expr) ir.Expr {
	if a, ok := cond.(*ir.Apply); ok && a.Op == ir.Not {
		return a.Args[0]
	} else if ok && a.Op.IsComparison() && !a.Args[0].ResultType().IsReal() {
		return &ir.Apply{Op: opposites[a.Op], Type: ir.Bool, Args: a.Args}
	}
	return &ir.Apply{Op: ir.Not, Type: ir.Bool, Args: []ir.Expr{cond}}
}
