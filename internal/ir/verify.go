package ir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
)

// Verify checks the rules that this package states. A breach is a bug in
// whatever built the program, never in a chapter, so the error is not a
// diagnostic: it gives the first breach of each function, and prints that function.
func Verify(p *Program) error {
	var errs []error
	for _, c := range p.Chapters {
		v := &verifier{declared: map[any]bool{}, defined: map[*Var]bool{}, barriers: map[*Func]bool{}}
		finish := func(name string, listing fmt.Stringer) {
			if v.breach != "" {
				errs = append(errs, fmt.Errorf("invalid IR in %s.%s: %s\n%v", c.Name, name, v.breach, listing))
			}
			v.breach = ""
		}
		for _, k := range c.Consts {
			v.constant(k)
			finish(k.Name, c)
		}
		for _, t := range c.Tables {
			v.declared[t] = true
		}
		for _, f := range c.Funcs {
			v.function(f)
			finish(f.Name, f)
		}
		for _, e := range c.Entries {
			v.entry(e)
			finish(e.Name, c)
		}
	}
	return errors.Join(errs...)
}

// A verifier walks one chapter in order of declaration.
type verifier struct {
	declared map[any]bool   // the constants, tables and functions so far
	defined  map[*Var]bool  // every variable so far, and whether it is still in scope
	barriers map[*Func]bool // the functions that reach a barrier
	breach   string         // the first in the current declaration

	inConst bool // a constant may keep arithmetic on literals alone
	fn      *Func
	scope   []*Var
	device  *Var // the device that this path has yet to use, if any
}

// A region is what the exits of a block have to agree with.
type region struct {
	results []Type
	first   *Block
	loop    *Loop
	outer   *Var // a device that the loop does not carry, and so must leave alone
}

// require records a breach unless the rule holds, and reports whether it does.
func (v *verifier) require(holds bool, format string, args ...any) bool {
	if !holds && v.breach == "" {
		v.breach = fmt.Sprintf(format, args...)
	}
	return holds
}

func (v *verifier) entry(e *Entry) {
	v.require(v.declared[e.Func], "its function is not in the chapter")
	v.require(takesDevice(e.Func), "its function does not take the device")
	v.require(e.Barrier == v.barriers[e.Func], "Barrier is %t, which its function contradicts", e.Barrier)
	for _, b := range e.Func.Buffers {
		v.require(b == e.Shared || slices.Contains(e.Buffers, b), "buffer %s has no binding", b.Name)
	}
	params := Data(e.Func.Params)
	if !v.require(len(e.Inputs) == len(params), "%d inputs for %d parameters", len(e.Inputs), len(params)) {
		return
	}
	var uniforms []*Var
	for i, in := range e.Inputs {
		if in.Source == Uniform {
			uniforms = append(uniforms, params[i])
			continue
		}
		v.require(params[i].Type.IsInt(), "%s is not an integer", in)
		v.require(e.Axes || in.Axis == 0 && in.Source != GridDim, "%s needs axes", in)
		v.require(!e.Axes || in.Source != Gid, "it has both axes and gid")
	}
	v.require(slices.Equal(uniforms, e.Uniforms()), "its inputs and parameters disagree about the uniforms")
}

func takesDevice(f *Func) bool { return len(f.Params) > 0 && f.Params[0].Type == Device }

func resultTypes(f *Func) []Type {
	types := make([]Type, len(f.Results))
	for i, r := range f.Results {
		types[i] = r.Type
	}
	return types
}

func typesOf[E Expr](values []E) []Type {
	types := make([]Type, len(values))
	for i, value := range values {
		types[i] = value.ResultType()
	}
	return types
}

func (v *verifier) function(f *Func) {
	v.fn, v.device = f, nil
	v.define(f.Params...)
	v.block(f.Body, region{results: resultTypes(f), first: f.Body})
	v.closeScope(0)
	v.declared[f] = true
}

func (v *verifier) define(vars ...*Var) {
	for i, x := range vars {
		_, again := v.defined[x]
		v.require(!again, "%s is defined twice", x.Name)
		v.defined[x] = true
		v.scope = append(v.scope, x)
		if x.Type == Device {
			v.require(i == 0, "a device is not the first of its values")
			v.require(v.device == nil, "a device is defined while another is unused")
			v.device = x
		}
	}
}

func (v *verifier) closeScope(size int) {
	for _, x := range v.scope[size:] {
		v.defined[x] = false
	}
	v.scope = v.scope[:size]
}

func (v *verifier) consume(device Expr) {
	v.require(v.device != nil && device == v.device, "a device is used twice, or out of its region")
	v.device = nil
}

// pass checks values that are handed on to variables of the types in want.
func (v *verifier) pass(what string, values []Expr, want []Type) {
	data := Data(values)
	if len(data) < len(values) {
		v.consume(values[0])
	}
	for _, e := range data {
		v.expr(e)
	}
	v.match(what, typesOf(values), want)
}

func (v *verifier) match(what string, got, want []Type) {
	v.require(slices.Equal(got, want), "%s has %v, want %v", what, got, want)
}

func (v *verifier) block(b *Block, r region) {
	defer v.closeScope(len(v.scope))
	for _, s := range b.Stmts {
		v.stmt(s)
	}
	switch e := b.Exit.(type) {
	case *Yield:
		v.pass("yield", e.Values, r.results)
		v.require(v.device == nil, "yield drops the device")
	case *If:
		v.pass("if", []Expr{e.Cond}, []Type{Bool})
		device := v.device
		v.block(e.Then, r)
		v.device = device
		v.block(e.Else, r)
	case *Loop:
		v.require(b == r.first, "a loop is not the exit of its region's first block")
		v.pass("loop", e.Init, typesOf(e.Vars))
		r.loop, r.outer = e, v.device
		v.define(e.Vars...)
		v.block(e.Body, r)
	case *Again:
		if v.require(r.loop != nil, "again is in a region with no loop") {
			v.pass("again", e.Values, typesOf(r.loop.Vars))
			v.require(v.device == r.outer, "a loop with effects does not carry the device")
		}
	case nil:
		v.require(false, "a block has no exit")
	default:
		panic(diag.Unhandled(e))
	}
}

func (v *verifier) stmt(s Stmt) {
	switch s := s.(type) {
	case *Let:
		v.expr(s.Value)
		v.match("the value of "+s.Var.Name, []Type{s.Value.ResultType()}, []Type{s.Var.Type})
		v.define(s.Var)
	case *Call:
		v.call(s.Func, s.Args)
		v.match("the call of "+s.Func.Name, typesOf(s.Results), resultTypes(s.Func))
		v.define(s.Results...)
	case *Nest:
		v.nest(s)
	case *Load:
		v.access(s.Buffer, s.Index)
		v.require(s.Buffer.Loaded, "buffer %s is not marked as loaded", s.Buffer.Name)
		v.require(s.Result.Type.IsInt(), "a load gives %s", s.Result.Type)
		v.double(s.Buffer, s.Unit, s.Result)
		v.effect(s.Device, s.Next)
		v.define(s.Result)
	case *Store:
		v.access(s.Buffer, s.Index)
		v.require(s.Buffer.Stored, "buffer %s is not marked as stored", s.Buffer.Name)
		v.require(s.Unit != Half || s.Buffer.Halved, "buffer %s is not marked as halved", s.Buffer.Name)
		v.integer("a stored value", s.Value)
		v.double(s.Buffer, s.Unit, s.Value)
		v.effect(s.Device, s.Next)
	case *Atomic:
		v.atomic(s)
	case *Barrier:
		v.barriers[v.fn] = true
		v.effect(s.Device, s.Next)
	default:
		panic(diag.Unhandled(s))
	}
}

func (v *verifier) double(b *Buffer, unit Unit, value Expr) {
	if unit == Double {
		v.require(b.Doubled, "buffer %s is not marked as doubled", b.Name)
		v.require(value.ResultType() == I64, "a double is taken for %s", value.ResultType())
	}
}

func (v *verifier) atomic(a *Atomic) {
	b := a.Buffer
	v.touch(b)
	v.require(b.Atomic && b.Loaded && b.Stored, "buffer %s is not marked as atomic, loaded and stored", b.Name)
	v.require(b.Entry == nil || b != b.Entry.Shared, "an atomic acts on shared memory")
	v.require((a.Op == AtomicSwap) == (a.Expected != nil), "only a swap expects a value, and it must")
	for _, operand := range Operands(a) {
		v.integer("an operand of an atomic", operand)
	}
	v.require(a.Result.Type.IsInt(), "an atomic gives %s", a.Result.Type)
	v.require(a.Unit != Half, "an atomic acts on a half")
	v.double(b, a.Unit, a.Result)
	v.effect(a.Device, a.Next)
	v.define(a.Result)
}

// nest hides the device from a region that does not yield one.
func (v *verifier) nest(n *Nest) {
	var hidden *Var
	if len(Data(n.Results)) == len(n.Results) {
		hidden, v.device = v.device, nil
	}
	v.block(n.Body, region{results: typesOf(n.Results), first: n.Body})
	v.device = hidden
	v.define(n.Results...)
}

func (v *verifier) effect(device, next *Var) {
	v.consume(device)
	v.require(next.Type == Device, "an effect gives %s for its device", next.Type)
	v.define(next)
}

func (v *verifier) access(b *Buffer, index Expr) {
	v.touch(b)
	v.integer("an index", index)
}

func (v *verifier) touch(b *Buffer) {
	v.require(slices.Contains(v.fn.Buffers, b), "buffer %s is not among the function's", b.Name)
}

func (v *verifier) call(f *Func, args []Expr) {
	v.require(v.declared[f], "function %s is not declared before its use", f.Name)
	v.pass("the call of "+f.Name, args, typesOf(f.Params))
	for _, b := range f.Buffers {
		v.touch(b)
	}
	if v.barriers[f] {
		v.barriers[v.fn] = true
	}
}
