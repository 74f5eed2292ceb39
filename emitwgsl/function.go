package emitwgsl

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// maxBlockDepth is how deeply blocks may nest. Tint's parser goes 128 levels
// down and spends two on a block, which leaves enough for the deepest expression.
const maxBlockDepth = 32

// A function is one function as it is being written.
type function struct {
	*module
	source  *ir.Func
	scope   *namer.Scope
	locals  map[*ir.Var]string
	heights map[*ir.Block]int

	jumpDepth int  // the ifs with a jump that stand around or before this point
	refused   bool // it nests too deeply, and that has been said
}

func (m *module) function(fn *ir.Func) {
	f := &function{
		module:  m,
		source:  fn,
		scope:   m.localScope(append(m.mentions[fn], fn)),
		locals:  map[*ir.Var]string{},
		heights: map[*ir.Block]int{},
	}
	arrow := ""
	if t, ok := resultOf(fn); ok {
		arrow = " -> " + m.typeName(t)
	}
	f.blank()
	f.within("fn "+m.globals[fn].name+"("+commas(f.params())+")"+arrow, fn.Pos, func() {
		f.region(fn.Body, region{returns: true})
	})
}

// params declares the parameters. One that starts a loop variable of the same
// name leaves that name to the variable, which is what the body reads.
func (f *function) params() []string {
	starts := map[ir.Expr]string{}
	if loop, ok := f.source.Body.Exit.(*ir.Loop); ok {
		for i, v := range loop.Vars {
			starts[loop.Init[i]] = v.Name
		}
	}
	var params []string
	for _, p := range ir.Data(f.source.Params) {
		want := p.Name
		if starts[p] == want {
			want += "-start"
		}
		f.locals[p] = f.scope.Name(plugName(want))
		params = append(params, f.locals[p]+": "+f.typeName(p.Type))
	}
	return params
}

func (f *function) declare(v *ir.Var) string {
	f.locals[v] = f.scope.Name(plugName(v.Name))
	return f.locals[v]
}

// within writes a block, which body fills.
func (f *function) within(heading string, pos diag.Pos, body func()) {
	f.open(heading)
	f.scoped(pos, body)
	f.close()
}

// scoped runs body in the scope of a block that has just been opened.
func (f *function) scoped(pos diag.Pos, body func()) {
	if f.indent > maxBlockDepth && !f.refused {
		f.refused = true
		f.faults.Errorf(pos, "this is nested more than %d blocks deep, which is too deep for WGSL compilers", maxBlockDepth).
			Suggest("move the inner part of %s to a definition of its own", f.source.Name)
	}
	outer, depth := f.scope, f.jumpDepth
	f.scope = outer.Nested()
	body()
	f.scope, f.jumpDepth = outer, depth
}

// let names a value. A constant goes in a var, because naga folds through a let
// when it applies overrides, and then refuses a zero divisor or an infinity.
func (f *function) let(name string, value phrase) {
	keyword := "let "
	if value.constant {
		keyword = "var "
	}
	f.line(keyword, name, " = ", value.text, ";")
}

func (f *function) assign(name string, value phrase) { f.line(name, " = ", value.text, ";") }

func (f *function) stmts(b *ir.Block) {
	for _, s := range b.Stmts {
		switch s := s.(type) {
		case *ir.Let:
			f.define(s.Var, f.expr(s.Value))
		case *ir.Call:
			f.call(s)
		case *ir.Nest:
			f.nest(s)
		case *ir.Load:
			f.define(s.Result, f.access(s))
		case *ir.Store:
			f.line(f.access(s).text, ";")
		case *ir.Atomic:
			if f.read[s.Result] {
				f.define(s.Result, f.access(s))
			} else {
				f.line(f.access(s).text, ";")
			}
		case *ir.Barrier:
			f.barrier()
		default:
			panic(diag.Unhandled(s))
		}
	}
}

func (f *function) define(v *ir.Var, value phrase) { f.let(f.declare(v), value) }

func (f *function) call(c *ir.Call) {
	if value, results := f.invoke(c.Func, ir.Data(c.Args)), ir.Data(c.Results); f.readsAny(results) {
		f.define(results[0], value)
	} else {
		f.line(value.text, ";")
	}
}

func (f *function) nest(n *ir.Nest) {
	results := ir.Data(n.Results)
	for _, r := range results {
		if f.read[r] {
			f.line("var ", f.declare(r), ": ", f.typeName(r.Type), ";")
		}
	}
	f.region(n.Body, region{results: results})
}

func (f *function) readsAny(vars []*ir.Var) bool {
	return slices.ContainsFunc(vars, func(v *ir.Var) bool { return f.read[v] })
}
