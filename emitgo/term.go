package emitgo

import (
	"fmt"
	"go/token"
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/ir"
)

var goTypes = [...]string{ir.Bool: "bool", ir.I32: "int32", ir.I64: "int64", ir.F32: "float32", ir.F64: "float64"}

// A term is a spelled expression, with what its surroundings must know of it.
type term struct {
	code     jen.Code
	typ      ir.Type
	prec     int  // of its outermost operator, as package token counts
	constant bool // Go computes it while compiling
	newLine  bool // as a right operand, it starts a line
	untyped  bool // it is a bare number, which takes its type from its surroundings
}

// primary returns a term that never needs brackets.
func primary(t ir.Type, code jen.Code) term { return term{code: code, typ: t, prec: token.HighestPrec} }

// within spells t where nothing may bind less tightly than prec.
func (t term) within(prec int) jen.Code {
	if t.prec < prec {
		return jen.Parens(t.code)
	}
	return t.code
}

// typed spells t where nothing else gives it a type.
func (t term) typed() jen.Code {
	if t.untyped {
		return t.convert(t.typ).code
	}
	return t.code
}

func (t term) convert(to ir.Type) term {
	converted := primary(to, jen.Id(goTypes[to]).Call(t.code))
	converted.constant = t.constant
	return converted
}

func prefix(op token.Token, a term) term {
	code := jen.Op(op.String()).Add(a.within(token.HighestPrec))
	return term{code: code, typ: a.typ, prec: token.UnaryPrec, constant: a.constant, untyped: a.untyped}
}

func infix(t ir.Type, a term, op token.Token, b term) term {
	prec := op.Precedence()
	left := a.within(prec)
	if prec == token.EQL.Precedence() { // A chain of comparisons would be legal, but misread.
		left = a.within(prec + 1)
	}
	code := jen.Add(left).Op(op.String())
	if b.newLine {
		code.Line()
	}
	return term{code: code.Add(b.within(prec + 1)), typ: t, prec: prec, constant: a.constant && b.constant}
}

// literal spells a value so that Go reads back the same bits.
func literal(l ir.Literal) term {
	var text string
	switch {
	case l.Type == ir.Bool:
		text = strconv.FormatBool(l.Value.Bool())
	case l.Type.IsInt() && l.Hex:
		text = strings.Replace(fmt.Sprintf("%#X", l.Value.Int()), "X", "x", 1)
	case l.Type.IsInt():
		text = strconv.FormatInt(l.Value.Int(), 10)
	case !isConstant(l.Value.Real(l.Type)):
		frombits := jen.Qual("math", fmt.Sprintf("Float%dfrombits", width(l.Type)))
		return primary(l.Type, frombits.Call(jen.Id(fmt.Sprintf("%#x", uint64(l.Value)))))
	default:
		text = decimal(l.Value.Real(l.Type), width(l.Type))
	}
	t := term{code: jen.Id(text), typ: l.Type, prec: token.HighestPrec, constant: true, untyped: l.Type != ir.Bool}
	if text[0] == '-' {
		t.prec = token.UnaryPrec
	}
	return t
}

// isConstant reports whether Go has a constant for x. It has none for the
// infinities, NaN and negative zero.
func isConstant(x float64) bool {
	return !math.IsInf(x, 0) && !math.IsNaN(x) && (x != 0 || !math.Signbit(x))
}

// decimal returns the shortest literal that rounds to x, and that looks like a real.
func decimal(x float64, bits int) string {
	text := strconv.FormatFloat(x, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// width returns the number of bits in a number of type t.
func width(t ir.Type) int {
	if t == ir.I64 || t == ir.F64 {
		return 64
	}
	return 32
}

// sized returns the form of a support function that works on integers of type t.
func sized(name string, t ir.Type) string {
	if t == ir.I64 {
		return name + "64"
	}
	return name
}
