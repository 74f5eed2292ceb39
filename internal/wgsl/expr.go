package wgsl

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// maxExprDepth is how deep an expression may be before part of it gets a name.
// Tint's parser goes 128 levels down, and spends two on each of maxBlockDepth.
const maxExprDepth = 40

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

// expr spells e. If e is tooDeep, it first writes statements for parts of it.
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
		return call(f.globals[e.Table].load, f.operand(e.Index))
	}
	return phrase{text: f.locals[e.(*ir.Var)]}
}

// operand spells e as part of a larger expression.
func (f *function) operand(e ir.Expr) phrase {
	p := f.expr(e)
	if p.depth <= maxExprDepth {
		return p
	}
	name := f.scope.Name("part")
	f.let(name, p)
	return phrase{text: name}
}

func (f *function) operands(exprs ...ir.Expr) []phrase {
	phrases := make([]phrase, len(exprs))
	for i, e := range exprs {
		phrases[i] = f.operand(e)
	}
	return phrases
}

// tooDeep reports whether spelling e may take statements.
func tooDeep(e ir.Expr) bool { return deeperThan(e, maxExprDepth-1) }

func deeperThan(e ir.Expr, depth int) bool {
	return depth < 0 || slices.ContainsFunc(operands(e), func(arg ir.Expr) bool { return deeperThan(arg, depth-1) })
}

func (f *function) invoke(callee *ir.Func, values []ir.Expr) phrase {
	args := f.operands(values...)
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
	if a.Type == ir.Bool && (a.Op == ir.And || a.Op == ir.Or) {
		return f.shortCircuit(a)
	}
	args := f.operands(a.Args...)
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
	masked := count
	if !count.constant {
		masked = operators[ir.And].join(count, phrase{text: "31"})
	}
	p := builtinCall("u32", masked)
	p.depth = count.depth // As in the IR, so that tooDeep foresees it.
	return p
}

func choice(cond, then, otherwise phrase) phrase {
	if then.suffix != "" && otherwise.suffix != "" {
		then, otherwise = then.concrete(), otherwise.concrete()
	}
	return builtinCall("select", otherwise, then, cond)
}

// shortCircuit spells & or | of Booleans. Any statements that the right side
// takes go under an if, since they too must run only when it does.
func (f *function) shortCircuit(a *ir.Apply) phrase {
	op, undecided := logicalAnd, "if "
	if a.Op == ir.Or {
		op, undecided = logicalOr, "if !"
	}
	left := f.operand(a.Args[0])
	if !tooDeep(a.Args[1]) {
		return op.join(left, f.operand(a.Args[1]))
	}
	name := f.scope.Name("holds")
	f.line("var ", name, " = ", left.text, ";")
	f.within(undecided+name, a.Pos, func() { f.assign(name, f.expr(a.Args[1])) })
	return phrase{text: name}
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
