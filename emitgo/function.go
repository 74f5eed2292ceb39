package emitgo

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// A speller writes one function.
type speller struct {
	*usage
	chapter *chapter
	fn      *ir.Func
	vars    map[*ir.Var]string
	buffers map[*ir.Buffer]string
}

// function declares fn as a method of the chapter that takes the worker if it counts,
// its buffers and then its parameters. It need not be one of the chapter's own Funcs.
func (c *chapter) function(fn *ir.Func) jen.Code {
	s := &speller{usage: analyse(fn), chapter: c, fn: fn, vars: map[*ir.Var]string{}, buffers: map[*ir.Buffer]string{}}
	scope := locals.Nested()
	params := s.params(scope)
	body := s.block(fn.Body, place{scope: scope, last: true})
	if p := c.paces.function(fn); p.countsItself() {
		body = slices.Insert(body, 0, p.spend())
	}
	return comment(fn.Doc).Func().Params(jen.Id(receiver).Id(c.typeName())).Id(c.funcName(fn)).
		Params(params...).Params(c.resultTypes(fn)...).
		Block(body...)
}

func (s *speller) params(scope *namer.Scope) []jen.Code {
	var names, types []string
	if s.chapter.paces.function(s.fn).counts {
		names, types = []string{workerName}, []string{"*cxWorker"}
	}
	for _, b := range s.fn.Buffers {
		s.buffers[b] = scope.Name(namer.Camel(b.Name))
		names, types = append(names, s.buffers[b]), append(types, "[]int32")
	}
	for _, v := range ir.Data(s.fn.Params) {
		names, types = append(names, s.declare(v, scope)), append(types, s.chapter.goType(v.Type))
	}
	params := make([]jen.Code, len(names))
	for i, name := range names {
		param := jen.Id(name)
		if i+1 == len(names) || types[i+1] != types[i] {
			param.Id(types[i])
		}
		params[i] = param
	}
	return params
}

func (c *chapter) resultTypes(fn *ir.Func) []jen.Code {
	var types []jen.Code
	for _, r := range fn.Results {
		if r.Type != ir.Device {
			types = append(types, jen.Id(c.goType(r.Type)))
		}
	}
	return types
}

// declare names v in scope.
func (s *speller) declare(v *ir.Var, scope *namer.Scope) string {
	s.vars[v] = scope.Name(namer.Camel(v.Name))
	return s.vars[v]
}

// block spells the statements and the exit of b.
func (s *speller) block(b *ir.Block, at place) []jen.Code {
	stmts, tail := b.Stmts, tailCall(b, at)
	if tail != nil {
		stmts = stmts[:len(stmts)-1]
	}
	var code []jen.Code
	for _, stmt := range stmts {
		code = append(code, s.stmt(stmt, at.scope)...)
	}
	if tail != nil {
		return append(code, jen.Return(s.call(tail.Func, tail.Args)))
	}
	return append(code, s.exit(b.Exit, at)...)
}

// tailCall returns the call that ends b, if the function returns just its results.
func tailCall(b *ir.Block, at place) *ir.Call {
	yield, yields := b.Exit.(*ir.Yield)
	if !yields || at.nest != nil || len(b.Stmts) == 0 || len(ir.Data(yield.Values)) == 0 {
		return nil
	}
	call, calls := b.Stmts[len(b.Stmts)-1].(*ir.Call)
	if !calls || !slices.EqualFunc(ir.Data(call.Results), ir.Data(yield.Values), isVar) {
		return nil
	}
	return call
}

func isVar(v *ir.Var, e ir.Expr) bool { return e == ir.Expr(v) }

// stmt spells a statement, or nothing if it does not matter.
func (s *speller) stmt(stmt ir.Stmt, scope *namer.Scope) []jen.Code {
	switch stmt := stmt.(type) {
	case *ir.Let:
		if s.live(stmt.Var) {
			return []jen.Code{s.define(scope, s.expr(stmt.Value).typed(), stmt.Var)}
		}
	case *ir.Load:
		if s.live(stmt.Result) {
			return []jen.Code{s.define(scope, s.load(stmt), stmt.Result)}
		}
	case *ir.Store:
		return []jen.Code{s.store(stmt)}
	case *ir.Atomic:
		return []jen.Code{s.define(scope, s.atomic(stmt), stmt.Result)}
	case *ir.Call:
		if s.runs(stmt.Results) {
			return []jen.Code{s.define(scope, s.call(stmt.Func, stmt.Args), ir.Data(stmt.Results)...)}
		}
	case *ir.Nest:
		if s.runs(stmt.Results) {
			return s.nest(stmt, scope)
		}
	case *ir.Barrier:
		panic("emitgo: plain Go has no barriers")
	default:
		panic(diag.Unhandled(stmt))
	}
	return nil
}

// define spells the definition of those vars that are live, or value alone if none is.
func (s *speller) define(scope *namer.Scope, value jen.Code, vars ...*ir.Var) jen.Code {
	if !slices.ContainsFunc(vars, s.live) {
		return value
	}
	return jen.ListFunc(func(names *jen.Group) {
		for _, v := range vars {
			if s.live(v) {
				s.declare(v, scope)
			}
			names.Id(cmp.Or(s.vars[v], "_"))
		}
	}).Op(":=").Add(value)
}

// nest declares the results of a region, and then spells it in line.
func (s *speller) nest(n *ir.Nest, scope *namer.Scope) []jen.Code {
	var code []jen.Code
	for _, v := range ir.Data(n.Results) {
		if s.live(v) {
			code = append(code, jen.Var().Id(s.declare(v, scope)).Id(s.chapter.goType(v.Type)))
		}
	}
	return append(code, s.block(n.Body, place{scope: scope, nest: n, last: true})...)
}

func (s *speller) call(fn *ir.Func, args []ir.Expr) jen.Code {
	var list []jen.Code
	if s.chapter.paces.function(fn).counts {
		list = append(list, jen.Id(workerName))
	}
	for _, b := range fn.Buffers {
		list = append(list, jen.Id(s.buffers[b]))
	}
	for _, arg := range ir.Data(args) {
		list = append(list, s.expr(arg).code)
	}
	return jen.Id(receiver).Dot(s.chapter.funcName(fn)).Add(s.bracketed("(", ")", ir.Data(args), list))
}
