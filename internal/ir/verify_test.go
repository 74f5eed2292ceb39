package ir

import (
	"slices"
	"strings"
	"testing"
)

func TestVerifyAccepts(t *testing.T) {
	for name, change := range map[string]func(*sample){
		"the sample":                  func(*sample) {},
		"an operation on a constant":  func(s *sample) { s.product.Args[0] = i32(1000) },
		"a pure nest beside a device": func(s *sample) { prepend(s.main.Body, &Nest{[]*Var{integer("y")}, yields(i32(1))}) },
	} {
		s := newSample()
		change(s)
		if err := Verify(s.program()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func prepend(b *Block, s Stmt) { b.Stmts = slices.Insert(b.Stmts, 0, s) }

func TestVerifyRefuses(t *testing.T) {
	for _, test := range []struct {
		want  string
		spoil func(*sample)
	}{
		// Types
		{"mul does not take [i32 f32] to i32", func(s *sample) { s.product.Args[1] = f32(1) }},
		{"sqrt does not take [i32] to i32", func(s *sample) { *s.product = *op(Sqrt, I32, s.gain) }},
		{"neg does not take [i32 i32] to i32", func(s *sample) { s.product.Op = Neg }},
		{"lt does not take [i32 i32] to i32", func(s *sample) { s.product.Op = Lt }},
		{"select does not take", func(s *sample) { *s.product = *op(Select, I32, s.gain, s.gain, s.gain) }},
		{"if has [i32], want [bool]", func(s *sample) { s.branch.Cond = i32(1) }},
		{"yield has [f32], want [i32]", func(s *sample) { s.scale.Body = yields(f32(1)) }},
		{"again has [device i32], want [device i32 i32]", func(s *sample) { s.again.Values = s.again.Values[:2] }},
		{"the call of scale has [], want [i32]", func(s *sample) { s.store.Value = &Invoke{Func: s.scale} }},
		{"the value of y has [f32]", func(s *sample) { prepend(s.scale.Body, &Let{Var: integer("y"), Value: f32(1)}) }},
		{"an index is f32", func(s *sample) { s.load.Index = f32(1) }},
		{"not sign-extended", func(s *sample) { s.load.Index = Literal{Type: I32, Value: 1 << 31} }},

		// Scopes
		{"x is not in scope", func(s *sample) { s.store.Value = s.load.Result }},
		{"sum is not in scope", func(s *sample) { s.load.Index = s.nest.Results[1] }},
		{"n is not in scope", func(s *sample) { s.store.Value = s.scale.Params[0] }},
		{"gid is defined twice", func(s *sample) { s.load.Result = s.main.Params[2] }},
		{"function wait is not declared", func(s *sample) { slices.Reverse(s.chapter.Funcs) }},
		{"constant gain is not declared", func(s *sample) { s.chapter.Consts = nil }},
		{"table primes is not in the chapter", func(s *sample) { s.chapter.Tables = nil }},

		// Regions
		{"again is in a region with no loop", func(s *sample) { s.main.Body.Exit = &Again{} }},
		{"again is in a region with no loop", func(s *sample) { prepend(s.loop.Body, &Nest{Body: &Block{Exit: &Again{}}}) }},
		{"a loop is not the exit of", func(s *sample) { s.branch.Then = &Block{Exit: &Loop{Body: s.branch.Then}} }},
		{"a block has no exit", func(s *sample) { s.scale.Body.Exit = nil }},

		// The device
		{"a device is used twice", func(s *sample) { s.yield.Values[0] = s.store.Device }},
		{"a device is used twice", func(s *sample) { s.again.Values[0] = s.load.Device }},
		{"a device is used twice", func(s *sample) { s.load.Device = s.main.Params[0] }},
		{"out of its region", func(s *sample) { s.nest.Results = s.nest.Results[1:] }},
		{"yield drops the device", func(s *sample) { s.main.Results, s.yield.Values = nil, nil }},
		{"a device is used as a value", func(s *sample) { s.store.Value = s.store.Device }},
		{"so it needs a call", func(s *sample) { s.store.Value = &Invoke{Func: s.chapter.Funcs[1]} }},
		{"does not carry the device", func(s *sample) {
			s.load.Device = s.main.Params[0]
			s.branch.Then = yields(s.load.Device, i32(0))
			s.loop.Vars, s.loop.Init, s.again.Values = s.loop.Vars[1:], s.loop.Init[1:], s.again.Values[1:]
		}},

		// Constants
		{"mul of literals is not folded", func(s *sample) { s.product.Args = []Expr{i32(2), i32(3)} }},
		{"mul of constants overflows", func(s *sample) { s.product.Args[0] = i32(1 << 30) }},
		{"shl of constants overflows", func(s *sample) { *s.product = *op(Shl, I32, s.gain, i32(30)) }},
		{"div of constants is not finite", func(s *sample) { s.product.Args[1] = op(Convert, I32, op(Div, F32, op(Convert, F32, s.gain), f32(0))) }},
		{"div by a constant 0", func(s *sample) { s.product.Op, s.product.Args[1] = Div, op(Sub, I32, s.gain, s.gain) }},
		{"rem by a constant -1", func(s *sample) { s.product.Op, s.product.Args[1] = Rem, i32(-1) }},
		{"shr by a constant 32", func(s *sample) { s.product.Op, s.product.Args[1] = Shr, i32(32) }},
		{"value is not that of its expression", func(s *sample) { s.gain.Value++ }},
		{"holds more than arithmetic", func(s *sample) { s.gain.Expr = op(Xor, I32, i32(1), i32(2)) }},

		// Entries and buffers
		{"buffer b is not among the function's", func(s *sample) { s.main.Buffers = nil }},
		{"buffer b is not marked as stored", func(s *sample) { s.store.Buffer.Stored = false }},
		{"buffer b has no binding", func(s *sample) { s.entry.Buffers = nil }},
		{"Barrier is false", func(s *sample) { s.entry.Barrier = false }},
		{"1 inputs for 2 parameters", func(s *sample) { s.entry.Inputs = s.entry.Inputs[:1] }},
		{"disagree about the uniforms", func(s *sample) { slices.Reverse(s.entry.Inputs) }},
		{"thread-idx-y needs axes", func(s *sample) { s.entry.Inputs[1] = Input{ThreadIndex, 1} }},
	} {
		s := newSample()
		test.spoil(s)
		if err := Verify(s.program()); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("want a breach that says %q, got: %v", test.want, err)
		}
	}
}
