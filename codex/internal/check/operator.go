package check

import (
	"slices"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// The levels of precedence, loosest first.
const (
	assignment = iota
	pipe
	disjunction
	exclusion
	conjunction
	comparison
	cons
	sum
	product
	power
)

var operators = map[string]struct {
	level int
	prim  typed.Prim // if it is one
}{
	"=": {level: assignment}, "|>": {level: pipe},
	"|": {disjunction, typed.Or}, "or": {disjunction, typed.Or}, "xor": {exclusion, typed.NotEqual},
	"&": {conjunction, typed.And}, "and": {conjunction, typed.And},
	"==": {comparison, typed.Equal}, "/=": {comparison, typed.NotEqual},
	"<": {comparison, typed.Less}, "<=": {comparison, typed.LessEqual},
	">": {comparison, typed.Greater}, ">=": {comparison, typed.GreaterEqual},
	"~": {level: comparison}, "~0": {level: comparison}, "===": {level: comparison}, "::": {level: cons},
	"+": {sum, typed.Add}, "-": {sum, typed.Sub}, "*": {product, typed.Mul}, "/": {product, typed.Div},
	"^": {level: power},
}

// infer returns the tree of an expression.
func (b *body) infer(e *syntax.Expr, hint typed.Type) typed.Expr {
	if e.Rest == nil {
		return b.operand(e.First, hint)
	}
	b.warnOfCutStore(e)
	rest := e.Rest
	return b.climb(e.First, &rest, assignment)
}

// climb groups first with as much of rest as binds at the given level or tighter.
func (b *body) climb(first *syntax.Operand, rest *[]syntax.Step, least int) typed.Expr {
	var left typed.Expr
	if first.Not != nil {
		operand := b.expect(b.climb(first.Not, rest, comparison), typed.Boolean)
		left = b.op(typed.Not, b.Over(first.Span).To(operand.Info().Pos), typed.Boolean, operand)
	} else {
		left = b.operand(first, nil)
	}
	for previous := -1; len(*rest) > 0; {
		next := (*rest)[0]
		level := operators[next.Operator.Value].level
		if level < least {
			break
		}
		*rest = (*rest)[1:]
		switch {
		case level == pipe:
			left = b.pipe(left, next.Operand)
		case level == power || level == cons:
			left = b.binary(*next.Operator, left, b.climb(next.Operand, rest, level))
		case level == comparison && previous == comparison:
			b.errorf(b.At(*next.Operator), "comparisons do not chain").Suggest("join two of them with &, as in a < b & b < c")
			left = b.faulty(b.climb(next.Operand, rest, level+1).Info().Pos)
		default:
			left = b.binary(*next.Operator, left, b.climb(next.Operand, rest, level+1))
		}
		previous = level
	}
	return left
}

func (b *body) pipe(value typed.Expr, into *syntax.Operand) typed.Expr {
	var steps sequence
	value = b.hold(&steps, "piped", value)
	if atoms := into.Atoms; len(atoms) > 1 || len(atoms) == 1 && atoms[0].Group == nil {
		return b.wrap(steps, b.application(atoms, value, nil))
	}
	fn := b.operand(into, &typed.Func{Params: []typed.Type{typeOf(value)}, Result: &unknown{}})
	return b.wrap(steps, b.apply(valueCallee("this", fn), []argument{{piped: value}}, b.Over(into.Span)))
}

func (b *body) binary(token syntax.Token, left, right typed.Expr) typed.Expr {
	name, pos := token.Value, left.Info().Pos.To(right.Info().Pos)
	operator, at := operators[name], b.At(token)
	_, isList := resolve(typeOf(left)).(*typed.List)
	switch {
	case name == "=":
		return b.refuse(at, typed.Nothing, "assignment to a field", "a kernel's records are values; build a new one")
	case name == "::":
		return b.refuse(at, typeOf(b.expect(right, &typed.List{Elem: typeOf(left)})), "::", noHeap)
	case name == "&" && (isList || plain(typeOf(left)) == typed.Text):
		return b.refuse(at, typeOf(b.expect(right, typeOf(left))), "appending with &", noHeap)
	case operator.level < comparison:
		return b.logic(token, left, right)
	}
	t := b.common(token, left, right)
	switch {
	case t == invalid:
		return b.faulty(pos)
	case name == "===":
		return b.refuse(at, typed.Boolean, "===", "it states a proposition; compare with ==")
	case name == "^" && isReal(t):
		return b.refuse(at, t, "^ on Reals", "it is for Integers; use real-pow, which needs cites Gpu chapter KernelMath")
	case name == "^":
		return b.callPrelude("int-power", pos, b.expect(left, typed.Integer), right)
	case name == "~" || name == "~0":
		return b.near(token, t, left, right)
	case name == "==" || name == "/=":
		return b.equality(token, t, left, right)
	}
	b.needNumber(t, name, at)
	if operator.level == comparison {
		t = typed.Boolean
	}
	return b.op(operator.prim, pos, t, left, right)
}

func (b *body) logic(token syntax.Token, left, right typed.Expr) typed.Expr {
	prim, pos := operators[token.Value].prim, left.Info().Pos.To(right.Info().Pos)
	if plain(typeOf(left)) == typed.Integer && plain(typeOf(right)) == typed.Integer {
		bitwise := map[typed.Prim]string{typed.And: "bit-and", typed.Or: "bit-or", typed.NotEqual: "bit-xor"}
		b.errorf(b.At(token), "%s joins Booleans, but these are Integers", token.Value).Suggest("for bits, write %s a b", bitwise[prim])
		return b.faulty(pos)
	}
	return b.op(prim, pos, typed.Boolean, b.expect(left, typed.Boolean), b.expect(right, typed.Boolean))
}

// common returns the type that two operands share. A unit mixes with the plain number underneath.
func (b *body) common(token syntax.Token, left, right typed.Expr) typed.Type {
	l, r := resolve(typeOf(left)), resolve(typeOf(right))
	switch {
	case l == invalid || r == invalid:
		return invalid
	case fits(l, r):
		return resolve(l)
	case fits(r, l):
		return r
	}
	fault := b.errorf(b.At(token), "%s needs operands of one type, but has %s and %s", token.Value, describe(l), describe(r))
	if r == typed.Integer || r == typed.Real && l == typed.Approx {
		left, r = right, l
	}
	suggestConversion(fault, "for the "+resolve(typeOf(left)).String()+", ", left, r)
	return invalid
}

func (b *body) needNumber(t typed.Type, name string, pos diag.Pos) {
	if _, open := resolve(t).(*unknown); !open && (plain(t) == typed.Integer || isReal(t)) {
		return
	}
	b.pending = append(b.pending, func() {
		if basic, ok := settle(t, true).(typed.Basic); !ok || basic == typed.Boolean || basic == typed.Nothing || basic == typed.Text {
			b.errorf(pos, "%s works on numbers, but this is %s", name, describe(t))
		}
	})
}

func (b *body) equality(token syntax.Token, t typed.Type, left, right typed.Expr) typed.Expr {
	test := b.op(operators[token.Value].prim, left.Info().Pos.To(right.Info().Pos), typed.Boolean, left, right)
	if data, ok := plain(t).(*typed.Data); ok && isEnumeration(data.Decl) {
		return test
	}
	switch plain(t).(type) {
	case *typed.Data, *typed.List, *typed.Func, *typed.TypeParam:
		return b.refuse(b.At(token), typed.Boolean, token.Value+" on "+describe(t),
			"only Integers, Booleans and variants without fields are compared; use when, or compare the parts")
	}
	b.pending = append(b.pending, func() {
		if _, basic := settle(t, true).(typed.Basic); !basic {
			b.errorf(b.At(token), "%s cannot compare %s", token.Value, describe(t))
		} else if isReal(t) && !b.Typed.Builtin {
			b.errorf(b.At(token), "Reals cannot be compared with %s", token.Value).Suggest("use ~ for nearly equal, or ~0 for exactly equal")
		}
	})
	return test
}

func isEnumeration(decl *typed.DataDecl) bool {
	return len(decl.Ctors) > 1 && !slices.ContainsFunc(decl.Ctors, func(c *typed.Ctor) bool { return len(c.Fields) > 0 })
}

// near builds ~ and ~0, which count the Reals that lie between their operands.
func (b *body) near(token syntax.Token, t typed.Type, left, right typed.Expr) typed.Expr {
	pos := left.Info().Pos.To(right.Info().Pos)
	if !isReal(t) && !fits(t, typed.Real) {
		b.errorf(b.At(token), "%s compares Reals, but this is %s", token.Value, describe(t)).Suggest("use ==")
	}
	family, format, test := "real-", typed.Approx, "near"
	if b.library.Wide && plain(t) != typed.Approx {
		family, format = "wide-", typed.Real
	}
	if token.Value == "~0" {
		test = "same"
	}
	return b.callPrelude(family+test, pos, b.op(typed.RealToReal, pos, format, left), b.op(typed.RealToReal, pos, format, right))
}
