package lower

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A helper is a definition, lowered for one shape of arguments.
type helper struct {
	fn      *ir.Func
	result  value      // shaped like what it gives
	indices []ir.Input // what its last parameters are
	consts  []ir.Expr  // stand in for fn, if it takes nothing and is simple arithmetic
}

// A function is an ir.Func under construction.
type function struct {
	*kernel
	def *typed.Def
	fn  *ir.Func

	block   *ir.Block // where statements go
	device  *ir.Var   // the device that the next effect consumes
	effects bool
	indices map[ir.Input]*ir.Var

	subject string // what is being computed, which temporaries are named after
	folding bool   // calls and ifs on constants are being worked out, for a table
}

func (f *function) emit(s ir.Stmt) { f.block.Stmts = append(f.block.Stmts, s) }

// lowerFunction lowers the callee of c for the shapes of its arguments.
// An entry's function always takes the device, and yields nothing else.
func (k *kernel) lowerFunction(c call, isEntry bool) *helper {
	k.study(c.def)
	fn := &ir.Func{Name: c.def.Name, Doc: c.def.Prose, Pos: c.def.Pos, Builtin: c.def.Chapter.Builtin}
	f := &function{
		kernel: k, def: c.def, fn: fn,
		device: newDevice(), effects: isEntry, indices: map[ir.Input]*ir.Var{},
		subject: c.def.Name,
	}
	r := &region{loop: &loop{}}
	if !isEntry {
		r.result = k.zero(c.resolve(c.def.Result), c.pos)
		if result, ok := r.result.(record); ok {
			fn.Record = result.shape
		}
	}
	f.lowerStates(c, r)

	if f.effects {
		r.threadDevice()
		fn.Params, fn.Results = []*ir.Var{f.device}, []ir.Result{{Type: ir.Device}}
	}
	k.mapScalars(r.result, "", func(name string, s scalar) scalar {
		fn.Results = append(fn.Results, ir.Result{Name: name, Type: s.expr.ResultType()})
		return s
	})
	h := &helper{fn: fn, result: r.result, indices: slices.SortedFunc(maps.Keys(f.indices), compareInputs)}
	fn.Params = append(fn.Params, r.loop.states[0].params...)
	for _, in := range h.indices {
		fn.Params = append(fn.Params, f.indices[in])
	}
	f.closeLoop(r.loop)
	return h
}

func compareInputs(a, b ir.Input) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Axis, b.Axis))
}
