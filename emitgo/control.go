package emitgo

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// A place is where a block is spelled, which decides how it leaves.
type place struct {
	scope *namer.Scope
	nest  *ir.Nest // the region, or nil for the function's own
	loop  *ir.Loop // the region's loop, if the block is inside it
	last  bool     // nothing follows the block in the loop or the region
}

// braced returns the place of a block that has braces of its own.
func (p place) braced() place {
	p.scope = p.scope.Nested()
	return p
}

func (s *speller) exit(exit ir.Exit, at place) []jen.Code {
	switch exit := exit.(type) {
	case *ir.Yield:
		return s.yield(exit, at)
	case *ir.Loop:
		return s.loop(exit, at)
	case *ir.Again:
		code := s.assign(at.loop.Vars, exit.Values)
		if !at.last {
			code = append(code, jen.Continue())
		}
		return code
	case *ir.If:
		if at.nest != nil && at.loop == nil || s.mayRunOff(at) && isBareYield(exit.Else) {
			return s.ifElse(exit, at)
		}
		return s.guard(exit, at)
	default:
		panic(diag.Unhandled(exit))
	}
}

// mayRunOff reports whether a block needs no return statement, since it ends a
// function that has no results.
func (s *speller) mayRunOff(at place) bool {
	return at.nest == nil && at.loop == nil && at.last && len(s.chapter.resultTypes(s.fn)) == 0
}

func (s *speller) yield(y *ir.Yield, at place) []jen.Code {
	if s.mayRunOff(at) {
		return nil
	}
	if at.nest == nil {
		return []jen.Code{jen.ReturnFunc(func(values *jen.Group) {
			for _, v := range ir.Data(y.Values) {
				values.Add(s.expr(v).code)
			}
		})}
	}
	code := s.assign(at.nest.Results, y.Values)
	if at.loop != nil {
		code = append(code, jen.Break())
	}
	return code
}

// assign sets all at once those vars that are live and that change.
func (s *speller) assign(vars []*ir.Var, values []ir.Expr) (code []jen.Code) {
	var (
		set []*ir.Var
		to  []ir.Expr
	)
	for i, v := range vars {
		if v.Type != ir.Device && s.live(v) && !isVar(v, values[i]) {
			set, to = append(set, v), append(to, values[i])
		}
	}
	var left, right []jen.Code
	ends := s.cuts(set, to)
	for i, v := range set {
		left, right = append(left, jen.Id(s.vars[v])), append(right, s.expr(to[i]).code)
		if slices.Contains(ends, i+1) {
			code, left, right = append(code, jen.List(left...).Op("=").List(right...)), nil, nil
		}
	}
	return code
}

// guard spells an if whose arms both jump away, so that it needs no else.
func (s *speller) guard(branch *ir.If, at place) []jen.Code {
	cond, first, rest := s.expr(branch.Cond), branch.Then, branch.Else
	if at.loop != nil && isBareYield(rest) && !isBareYield(first) {
		cond, first, rest = s.opposite(branch.Cond), rest, first
	}
	inner := at.braced()
	inner.last = false
	return append([]jen.Code{jen.If(cond.code).Block(s.block(first, inner)...)}, s.block(rest, at)...)
}

func isBareYield(b *ir.Block) bool {
	_, yields := b.Exit.(*ir.Yield)
	return yields && len(b.Stmts) == 0
}

// ifElse spells an if whose arms both run on into the statements after it.
func (s *speller) ifElse(branch *ir.If, at place) []jen.Code {
	then, otherwise := s.block(branch.Then, at.braced()), s.block(branch.Else, at.braced())
	if len(then) == 0 {
		return []jen.Code{jen.If(s.opposite(branch.Cond).code).Block(otherwise...)}
	}
	code := jen.If(s.expr(branch.Cond).code).Block(then...)
	if _, chained := branch.Else.Exit.(*ir.If); chained && len(otherwise) == 1 {
		code.Else().Add(otherwise...)
	} else if len(otherwise) > 0 {
		code.Else().Block(otherwise...)
	}
	return []jen.Code{code}
}

func (s *speller) loop(l *ir.Loop, at place) []jen.Code {
	var code []jen.Code
	for i, v := range l.Vars {
		if v.Type == ir.Device || !s.live(v) {
			continue
		}
		// A parameter that only starts the function's loop serves as its variable.
		param, _ := l.Init[i].(*ir.Var)
		if at.nest == nil && s.reads[param] == 1 && slices.Contains(s.fn.Params, param) {
			s.vars[v] = s.vars[param]
		} else {
			code = append(code, s.define(at.scope, s.expr(l.Init[i]).typed(), v))
		}
	}
	inner := at.braced()
	inner.loop, inner.last = l, true
	test, body, done := l.While(at.nest != nil)
	var cond jen.Code = jen.Null()
	if test != nil {
		cond = s.expr(test).code
	}
	turn := s.chapter.paces.block(l.Body)
	code = append(code, jen.For(cond).Block(append([]jen.Code{turn.spend()}, s.block(body, inner)...)...))
	if done != nil {
		code = append(code, s.block(done, at)...)
	}
	return code
}
