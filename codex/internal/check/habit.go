package check

import (
	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/typed"
)

// This file recognises what authors bring along from other languages.

// foreignTypes holds, in lower case, the other names that the basic types go by.
var foreignTypes = map[string]typed.Basic{
	"int": typed.Integer, "integer": typed.Integer, "i32": typed.Integer, "int32": typed.Integer,
	"float": typed.Real, "double": typed.Real, "real": typed.Real, "f32": typed.Real,
	"bool": typed.Boolean, "boolean": typed.Boolean,
}

// indexed reports buffer[i] among atoms, which would be read as two arguments.
func (b *body) indexed(atoms []*syntax.Atom) bool {
	for i, list := range atoms[1:] {
		buffer := atoms[i].Tokens[0]
		if len(list.Elems) != 1 || !atoms[i].Name || b.At(buffer).End != b.At(list.Tokens[0]).Start {
			continue
		}
		if local := b.locals[buffer.Value]; local != nil && resolve(local.Type) == typed.Integer {
			b.errorf(b.Over(list.Span), "a buffer is not read with brackets").Suggest("write (device-load %s index)", buffer.Value)
			return true
		}
	}
	return false
}

// tupled reports f(a, b) where f takes a and b, and not one tuple.
func (b *body) tupled(fn callee, args []argument) bool {
	t, ok := resolve(fn.typ).(*typed.Func)
	if !ok || len(args) != 1 || args[0].atom == nil || len(t.Params) < 2 || len(args[0].atom.Group) != len(t.Params) {
		return false
	}
	group := b.Over(args[0].atom.Span)
	if _, basic := resolve(t.Params[0]).(typed.Basic); !basic && (fn.sym == nil || fn.sym.ctor != nil) {
		return false // its first parameter may well be a tuple
	}
	b.errorf(group, "%s takes %s, but is given one tuple", fn.name, count(len(t.Params), "argument")).
		Suggest("put spaces between arguments, not commas: %s a (b + 1)", fn.name)
	return true
}
