package check

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A match is what a pattern asks of a value.
type match struct {
	test  typed.Expr // nil if it always matches
	binds sequence
}

// when builds a chain of ifs. As the arms cover every case, the last needs no test.
func (b *body) when(w *syntax.When, pos diag.Pos, hint typed.Type) typed.Expr {
	var steps sequence
	subject, t := b.hold(&steps, "subject", b.infer(w.Subject, nil)), orUnknown(hint)
	sound := resolve(typeOf(subject)) != invalid // and so are the patterns
	var covered [][]shape
	tests, results := make([]typed.Expr, len(w.Arms)), make([]typed.Expr, len(w.Arms))
	for i, arm := range w.Arms {
		b.warnOfHiddenConstants(arm.Patterns, false)
		depth, faults := len(b.hidden), len(b.Diagnostics)
		m, shapes := b.alternatives(arm.Patterns, subject)
		sound = sound && len(b.Diagnostics) == faults
		if arm.Guard != nil {
			m.test = b.join(typed.And, m.test, b.wrap(m.binds, b.check(arm.Guard, typed.Boolean)))
		} else {
			covered = append(covered, shapes...)
		}
		if m.test == nil && i+1 < len(w.Arms) {
			b.Diagnostics.Warnf(b.Over(arm.Patterns[0].Span), "this pattern matches every value, so the arms after it are never taken").
				Suggest("a name in a pattern is a new one; to compare with a constant, write is n when n == …")
		}
		tests[i], results[i] = m.test, b.wrap(m.binds, b.check(arm.Body, t))
		b.leave(depth)
	}
	if sound {
		b.checkCoverage(covered, pos)
	}
	result := results[len(results)-1]
	for i, test := range slices.Backward(tests[:len(tests)-1]) {
		if test == nil {
			result = results[i]
		} else {
			result = b.node(&typed.If{Cond: test, Then: results[i], Else: result}, pos, resolve(t))
		}
	}
	return b.wrap(steps, result)
}

// alternatives matches any of patterns, and returns a row of one shape for each.
func (b *body) alternatives(patterns []*syntax.Pattern, subject typed.Expr) (either match, rows [][]shape) {
	always := false
	for _, pattern := range patterns {
		var m match
		rows = append(rows, []shape{b.pattern(&m, pattern, subject)})
		if len(patterns) > 1 && m.binds != nil {
			b.errorf(m.binds[0].local.Pos, "a pattern with alternatives cannot bind a name").Suggest("write _, or give it an arm of its own")
		}
		always, either.test, either.binds = always || m.test == nil, b.join(typed.Or, either.test, m.test), m.binds
	}
	if always {
		either.test = nil
	}
	return either, rows
}

// join joins two tests, of which either may be absent.
func (b *body) join(prim typed.Prim, left, right typed.Expr) typed.Expr {
	if left == nil || right == nil {
		return cmp.Or(left, right)
	}
	return b.op(prim, left.Info().Pos, typed.Boolean, left, right)
}

// destructure binds the names of a let.
func (b *body) destructure(steps *sequence, pattern *syntax.Pattern, value typed.Expr) {
	if !pattern.Name {
		value = b.hold(steps, "parts", value)
	}
	var m match
	if b.pattern(&m, pattern, value); m.test != nil {
		b.errorf(b.Over(pattern.Span), "the pattern of a let must match every value").Suggest("use when; a name starts with a small letter")
	}
	*steps = append(*steps, m.binds...)
}

// pattern adds to m what p asks of value, and brings its names into scope.
func (b *body) pattern(m *match, p *syntax.Pattern, value typed.Expr) shape {
	first, pos := p.Tokens[0], b.Over(p.Span)
	switch {
	case p.Name:
		if slices.ContainsFunc(m.binds, func(s step) bool { return s.local.Name == first.Value }) {
			b.errorf(pos, "this pattern binds %s twice", first.Value)
		}
		m.binds = append(m.binds, step{b.bind(first, resolve(typeOf(value))), value})
	case p.Literal:
		return b.literalPattern(m, first, value)
	case len(p.Group) == 1:
		return b.pattern(m, p.Group[0], value)
	case len(p.Group) > maxTuple:
		b.errorf(pos, "a tuple has at most %d parts", maxTuple)
		b.faultyPatterns(m, p.Group)
	case p.Group != nil:
		t := &typed.Data{Decl: tuples[len(p.Group)], Args: unknowns(len(p.Group))}
		b.matchType(value, t, pos)
		return b.fieldPatterns(m, t.Decl.Ctors[0], t.Args, p.Group, value)
	case p.Ctor:
		return b.ctorPattern(m, p, value)
	}
	return shape{}
}

func (b *body) matchType(value typed.Expr, t typed.Type, pos diag.Pos) {
	if !fits(typeOf(value), t) {
		b.errorf(pos, "this pattern is for %s, but the value is %s", describe(t), describe(typeOf(value)))
	}
}

func (b *body) literalPattern(m *match, token syntax.Token, value typed.Expr) shape {
	literal, pos := b.literal(token), b.At(token)
	b.matchType(value, typeOf(literal), pos)
	test, s := b.op(typed.Equal, pos, typed.Boolean, value, literal), shape{literal: true}
	switch literal := literal.(type) {
	case *typed.RealLit:
		b.errorf(pos, "a Real cannot be a pattern").Suggest("use a guard: is x when x ~ %s", token.Value)
	case *typed.BoolLit:
		if test, s = value, (shape{ctor: booleans.Ctors[1]}); !literal.Value {
			test, s = b.op(typed.Not, pos, typed.Boolean, value), shape{ctor: booleans.Ctors[0]}
		}
	default: // It is compared.
	}
	m.test = b.join(typed.And, m.test, test)
	return s
}

func (b *body) ctorPattern(m *match, p *syntax.Pattern, value typed.Expr) shape {
	name, pos := p.Tokens[0].Value, b.At(p.Tokens[0])
	switch sym := b.lookup(values, name, pos); {
	case sym == nil:
		b.undefined(values, name, pos, nil)
	case sym.scale == 1 && len(p.Fields) == 1:
		t := sym.typ.(*typed.Func)
		b.matchType(value, t.Result, pos)
		inner := b.newLocal("amount", pos, t.Result)
		return b.pattern(m, p.Fields[0], b.wrap(sequence{{inner, value}}, b.node(&typed.Var{Local: inner}, pos, t.Params[0])))
	case sym.broken:
	case sym.ctor == nil:
		b.errorf(pos, "%s cannot be matched like this", name)
	case len(p.Fields) != len(sym.fields):
		b.errorf(pos, "%s has %s, but this pattern has %d", name, count(len(sym.fields), "field"), len(p.Fields)).
			Suggest("write %s", shape{ctor: sym.ctor, fields: make([]shape, len(sym.fields))})
	default:
		t := &typed.Data{Decl: sym.ctor.Decl, Args: unknowns(len(sym.params))}
		b.matchType(value, t, pos)
		if len(t.Decl.Ctors) > 1 {
			m.test = b.join(typed.And, m.test, b.node(&typed.Is{Of: value, Ctor: sym.ctor}, pos, typed.Boolean))
		}
		fields := make([]typed.Type, len(sym.fields))
		for i, field := range sym.fields {
			fields[i] = typed.Subst(field, sym.params, t.Args)
		}
		return b.fieldPatterns(m, sym.ctor, fields, p.Fields, value)
	}
	b.faultyPatterns(m, p.Fields)
	return shape{}
}

// faultyPatterns binds the names inside a pattern that has a fault.
func (b *body) faultyPatterns(m *match, patterns []*syntax.Pattern) {
	for _, p := range patterns {
		b.pattern(m, p, b.faulty(b.Over(p.Span)))
	}
}

func (b *body) fieldPatterns(m *match, ctor *typed.Ctor, types []typed.Type, patterns []*syntax.Pattern, value typed.Expr) shape {
	s := shape{ctor: ctor}
	for i, p := range patterns {
		s.fields = append(s.fields, b.pattern(m, p, b.node(&typed.Field{Of: value, Ctor: ctor, Index: i}, b.Over(p.Span), types[i])))
	}
	return s
}
