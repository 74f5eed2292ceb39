package lower

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A call is a definition with all its arguments.
type call struct {
	instance
	args []value
	pos  diag.Pos
}

func (f *function) ref(e *typed.Ref, s *scope, u use) value {
	in := instance{def: e.Def}
	for _, t := range e.TypeArgs {
		in.typeArgs = append(in.typeArgs, s.resolve(t))
	}
	if len(e.Def.Params) > 0 {
		return closure{instance: in}
	}
	return f.enter(call{instance: in, pos: s.pos(e)}, u)
}

func (f *function) call(e *typed.Call, s *scope, u use) value {
	callee, args := f.value(e.Fn, s), f.values(e.Args, s)
	switch callee := callee.(type) {
	case closure:
		if callee.lambda == nil && callee.def.Chapter.Builtin {
			f.refuseBitPatterns(signedBuiltins[callee.def.Name], e.Args...)
		}
		return f.callClosure(callee, call{callee.instance, args, s.pos(e)}, u)
	case absent:
		f.refuseAbsent(e.Fn)
	}
	return nil
}

func (f *function) callClosure(callee closure, c call, u use) value {
	switch {
	case len(callee.bounds) > 0:
		return f.callBounded(callee, c, u)
	case callee.lambda == nil:
		return f.enter(c, u)
	}
	inner := newScope(callee.instance)
	for i, local := range callee.locals {
		inner.locals[local] = callee.captured.parts[i]
	}
	return f.inline(c, callee.lambda.Params, callee.lambda.Body, inner, u)
}

func (f *function) refuseAbsent(e typed.Expr) {
	f.faults.Errorf(e.Info().Pos, "a function or a list must be known when compiling, but this one depends on which constructor made a variant").
		Suggest("pass it as an argument of its own")
}

// enter lowers a call of a definition: in place, as a turn of the loop, or as a call of a helper.
func (f *function) enter(c call, u use) value {
	f.study(c.def)
	result := f.zero(c.resolve(c.def.Result), c.pos)
	switch {
	case isStatic(result) && len(c.args) == 0:
		return f.static(c)
	case c.def.Chapter.Builtin && !c.def.Device && !isConstructor(c.def) && slices.ContainsFunc(c.args, isAddress):
		return f.computeOnAddress(c)
	case isStatic(result), isAccessor(c.def), isConstructor(c.def), f.folding && f.allConstant(c.args...):
		return f.inlineDef(c, u)
	}
	for i, arg := range c.args {
		if isAddress(arg) && f.changes(c.def, c.def.Params[i]) { // Its loop then needs no state for a first turn without an offset.
			c.args[i] = f.withOffsets(arg)
		}
	}
	if u.tail != nil && u.tail.loop != nil && f.sameCycle(c.def, f.def) {
		f.jump(c, u.tail.loop)
		return nil
	}
	h := f.helper(c)
	if h == nil {
		return nil
	}
	if h.consts != nil {
		return f.fill(result, h.consts)
	}
	return f.invoke(h, c, u)
}

// isConstructor reports whether def only puts its parameters in a record, which is no work at all.
func isConstructor(def *typed.Def) bool {
	made, ok := def.Body.(*typed.Make)
	return ok && len(def.Params) > 0 && !slices.ContainsFunc(made.Args, func(e typed.Expr) bool {
		_, isParam := e.(*typed.Var)
		return !isParam
	})
}

func (k *kernel) allConstant(values ...value) bool {
	_, ok := constants(k.flatten(values...))
	return ok
}

func (f *function) inlineDef(c call, u use) value {
	s := newScope(c.instance)
	if c.def.Chapter.Builtin {
		s.caller = c.pos
	}
	return f.inline(c, c.def.Params, c.def.Body, s, u)
}

func (f *function) inline(c call, params []*typed.Local, body typed.Expr, s *scope, u use) value {
	defer f.descend(c)()
	for i, param := range params {
		s.locals[param] = f.share(f.watchBounds(c.args[i], param.Bounds, param.Pos), param)
	}
	return f.eval(body, s, u)
}

// static returns the value of a constant that holds a list or a function.
func (f *function) static(c call) value {
	if v, ok := f.statics[c.def]; ok {
		return v
	}
	defer f.fold(c.def.Name)()
	v := f.inlineDef(c, use{})
	if f.allConstant(v) && !c.def.Device && len(c.typeArgs) == 0 {
		f.statics[c.def] = v
	}
	return v
}

// helper returns the function for calls like c, or nil if c is recursive.
func (k *kernel) helper(c call) *helper {
	sig := k.signature(c)
	if h := cmp.Or(k.helpers[sig], k.bound[sig]); h != nil {
		return h
	}
	if k.open[sig] {
		k.faults.Errorf(c.pos, "this call of %s is recursive but is not a tail call, and a GPU has no stack", c.def.Name).
			Suggest("carry the result so far in an accumulator parameter, so that the call is the last thing its definition does")
		return nil
	}
	defer k.descend(c)()
	k.open[sig] = true
	h := k.lowerFunction(c, false)
	delete(k.open, sig)
	if len(c.args) == 0 {
		h.consts = nameConstants(h.fn)
	}
	if _, addressed := anyAddress(h.result); len(h.fn.Buffers) == 0 && !addressed {
		k.helpers[sig] = h
	} else {
		k.bound[sig] = h
	}
	return h
}

// invoke calls h.
func (f *function) invoke(h *helper, c call, u use) value {
	args, result := f.flatten(c.args...), h.result
	for _, in := range h.indices {
		args = append(args, f.index(in))
	}
	effects := len(ir.Data(h.fn.Params)) < len(h.fn.Params)
	switch {
	case !effects && (u.dropped || len(h.fn.Results) == 0):
		return result
	case !effects && len(h.fn.Results) == 1:
		return f.fill(result, []ir.Expr{&ir.Invoke{Func: h.fn, Args: args, Pos: c.pos}})
	}
	name := c.def.Name
	if _, lone := result.(scalar); lone {
		name += "-result"
	}
	v, results := f.temporaries(result, name, c.pos)
	if effects {
		device, next := f.advance()
		args, results = slices.Insert(args, 0, ir.Expr(device)), slices.Insert(results, 0, next)
	}
	f.emit(&ir.Call{Results: results, Func: h.fn, Args: args, Pos: c.pos})
	for _, b := range h.fn.Buffers {
		f.touch(b)
	}
	if f.barriers[h.fn] {
		f.barriers[f.fn] = true
	}
	return v
}
