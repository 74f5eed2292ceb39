package emitgo

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// How the operations are spelled, unless operation knows better.
var (
	operators = map[ir.Op]token.Token{
		ir.Neg: token.SUB, ir.Add: token.ADD, ir.Sub: token.SUB, ir.Mul: token.MUL, ir.Div: token.QUO, ir.Rem: token.REM,
		ir.Not: token.XOR, ir.And: token.AND, ir.Or: token.OR, ir.Xor: token.XOR, ir.Shl: token.SHL, ir.Shr: token.SHR,
		ir.Eq: token.EQL, ir.Ne: token.NEQ, ir.Lt: token.LSS, ir.Le: token.LEQ, ir.Gt: token.GTR, ir.Ge: token.GEQ,
	}
	booleanOperators = map[ir.Op]token.Token{
		ir.Not: token.NOT, ir.And: token.LAND, ir.Or: token.LOR, ir.Xor: token.NEQ, ir.Eq: token.EQL, ir.Ne: token.NEQ,
	}
	supportFuncs = map[ir.Op]string{
		ir.Div: "cxDiv", ir.Rem: "cxRem", ir.Min: "cxMin", ir.Max: "cxMax", ir.Abs: "cxAbs",
		ir.Sqrt: "cxSqrt", ir.Floor: "cxFloor", ir.Ceil: "cxCeil", ir.FromBits: "cxFromBits",
	}
)

// expr spells e. Go may fuse a product with a sum that uses it, even through a
// variable or an inlined call, unless a conversion rounds the product first. So
// each gets one, as does a quotient, which the compiler may turn into a product.
func (s *speller) expr(e ir.Expr) term {
	t := s.unrounded(e)
	if a, ok := e.(*ir.Apply); ok && isScaling(a.Op) && a.Type.IsReal() && !t.constant {
		return t.convert(a.Type)
	}
	return t
}

func isScaling(op ir.Op) bool { return op == ir.Mul || op == ir.Div }

// unrounded spells e where nothing can be added to it.
func (s *speller) unrounded(e ir.Expr) term {
	t := e.ResultType()
	switch e := e.(type) {
	case ir.Literal:
		if t.IsRecord() {
			return primary(t, jen.Id(s.chapter.goType(t)).Values())
		}
		return literal(e)
	case *ir.Var:
		return primary(t, jen.Id(s.vars[e]))
	case *ir.Const:
		name, declared := s.chapter.consts[e]
		if !declared {
			return literal(ir.Literal{Type: t, Value: e.Value})
		}
		return term{code: jen.Id(name), typ: t, prec: token.HighestPrec, constant: !s.chapter.variables[e]}
	case *ir.Invoke:
		return primary(t, s.call(e.Func, e.Args))
	case *ir.Lookup:
		table := jen.Id(s.chapter.tables[e.Table]).Index(jen.Op(":"))
		return primary(t, jen.Id("cxAt").Call(table, s.expr(e.Index).typed()))
	case *ir.Make:
		return primary(t, jen.Id(s.chapter.goType(t)).Add(s.fields(e)))
	case *ir.Member:
		return primary(t, jen.Add(s.expr(e.Of).code).Dot(s.chapter.structs[e.Record.Type].fields[e.Field]))
	case *ir.Apply:
		return s.apply(e)
	default:
		panic(diag.Unhandled(e))
	}
}

func (s *speller) apply(apply *ir.Apply) term {
	operand := s.expr
	if isScaling(apply.Op) || apply.Op.IsComparison() {
		operand = s.unrounded
	}
	args := make([]term, len(apply.Args))
	for i, arg := range apply.Args {
		args[i] = operand(arg)
	}
	_, args[len(args)-1].newLine = s.lastLine(apply)
	return operation(apply.Op, apply.Type, args)
}

// opposite spells the negation of cond.
func (s *speller) opposite(cond ir.Expr) term { return s.expr(ir.Negation(cond)) }

// operation spells op on args, giving a value of type t. It uses Go's own
// operator where that has the same meaning, and a support function elsewhere.
func operation(op ir.Op, t ir.Type, args []term) term {
	a, b := args[0], args[len(args)-1]
	switch op {
	case ir.Div, ir.Rem:
		if t.IsInt() && !b.constant { // A constant divisor is never zero.
			return generic(t, supportFuncs[op], args)
		}
	case ir.Min, ir.Max:
		if t.IsInt() {
			return generic(t, op.String(), args)
		}
	case ir.Shl, ir.Shr:
		a.code = a.typed()
		if !b.constant {
			b = infix(t, b, token.AND, primary(t, jen.Lit(width(t)-1)))
		}
	case ir.ShrU:
		return primary(t, jen.Id(sized("cxShrU", t)).Call(a.code, b.code))
	case ir.Select:
		return primary(t, jen.Id("cxSelect").Call(a.code, inferable(args[1:])))
	case ir.Bits:
		return primary(t, jen.Qual("math", fmt.Sprintf("Float%dbits", width(a.typ))).Call(a.code)).convert(t)
	case ir.FromBits:
		if t == ir.F64 {
			return primary(t, jen.Qual("math", "Float64frombits").Call(jen.Uint64().Call(a.code)))
		}
	case ir.Convert:
		if t.IsInt() {
			return generic(t, sized("cxTrunc", t), args)
		}
		return a.convert(t)
	case ir.Neg, ir.Add, ir.Sub, ir.Mul, ir.Abs, ir.Sqrt, ir.Floor, ir.Ceil, ir.And, ir.Or, ir.Xor, ir.Not,
		ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge: // The tables spell these.
	default:
		panic(diag.Unhandled(op))
	}

	operator, ok := operators[op]
	if a.typ == ir.Bool {
		operator = diag.Row(booleanOperators, op)
	}
	switch {
	case !ok:
		return generic(t, diag.Row(supportFuncs, op), args)
	case len(args) == 1:
		return prefix(operator, a)
	}
	return infix(t, a, operator, b)
}

// generic spells a call of a function that infers a type from args.
func generic(t ir.Type, name string, args []term) term {
	return primary(t, jen.Id(name).Call(inferable(args)))
}

// inferable lists args, which have one type, so that Go can tell which.
func inferable(args []term) jen.Code {
	list := make([]jen.Code, len(args))
	for i, arg := range args {
		list[i] = arg.code
	}
	if !slices.ContainsFunc(args, func(arg term) bool { return !arg.untyped }) {
		list[0] = args[0].typed()
	}
	return jen.List(list...)
}
