package check

import (
	"slices"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A callee is what stands at the head of an application: a value, or else a symbol that
// is no value by itself, such as a primitive or a constructor.
type callee struct {
	name  string
	pos   diag.Pos
	typ   typed.Type
	value typed.Expr
	sym   *symbol
}

// An argument is written after its callee, or has been piped into it.
type argument struct {
	atom  *syntax.Atom
	piped typed.Expr
}

func valueCallee(name string, e typed.Expr) callee {
	return callee{name: name, pos: e.Info().Pos, typ: typeOf(e), value: e}
}

func (b *body) callee(t syntax.Token) callee {
	name, pos := t.Value, b.At(t)
	b.mention(pos, localUse{b.locals[name], b.innermost()})
	if local := b.locals[name]; local != nil {
		return valueCallee(name, b.read(local, pos))
	}
	sym := b.lookup(values, name, pos)
	if sym == nil {
		b.undefinedValue(name, pos)
		return valueCallee(name, b.faulty(pos))
	}
	fn := b.instantiate(sym, pos)
	b.perform(sym.effects, fn)
	return fn
}

func (b *body) instantiate(sym *symbol, pos diag.Pos) callee {
	typeArgs := unknowns(len(sym.params))
	t := typed.Subst(sym.typ, sym.params, typeArgs)
	if sym.def == nil {
		return callee{name: sym.name, pos: pos, typ: t, sym: sym}
	}
	for i := range typeArgs {
		b.slots = append(b.slots, &typeArgs[i])
	}
	if !b.uses[sym] {
		b.uses[sym], b.sym.def.Uses = true, append(b.sym.def.Uses, sym.def)
	}
	return valueCallee(sym.name, b.node(&typed.Ref{Def: sym.def, TypeArgs: typeArgs}, pos, t))
}

// callPrelude calls a built-in definition, whatever the chapter means by its name.
func (b *body) callPrelude(name string, pos diag.Pos, args ...typed.Expr) typed.Expr {
	fn := b.instantiate(b.library.Prelude.values[name], pos)
	return b.saturate(fn, args, pos, fn.typ.(*typed.Func).Result)
}

// application applies the first atom to the others, and then to piped if that is not nil.
func (b *body) application(atoms []*syntax.Atom, piped typed.Expr, hint typed.Type) typed.Expr {
	head := atoms[0]
	if len(atoms) == 1 && piped == nil {
		return b.atom(head, hint)
	}
	args := make([]argument, 0, len(atoms))
	for _, atom := range atoms[1:] {
		args = append(args, argument{atom: atom})
	}
	if piped != nil {
		args = append(args, argument{piped: piped})
	}
	pos := b.Over(head.Span).To(b.Over(atoms[len(atoms)-1].Span))
	var fn callee
	if (head.Name || head.Capital) && len(head.Tokens) == 1 {
		fn = b.callee(head.Tokens[0])
	} else {
		fn = valueCallee("this", b.atom(head, nil))
	}
	if b.indexed(atoms) || b.tupled(fn, args) {
		return b.faulty(pos)
	}
	return b.apply(fn, args, pos)
}

// apply gives fn its arguments, which may be fewer than it takes, or more if it returns a function.
func (b *body) apply(fn callee, args []argument, pos diag.Pos) typed.Expr {
	if len(args) == 0 && fn.value != nil {
		return fn.value
	}
	if u, ok := resolve(fn.typ).(*unknown); ok && len(args) > 0 {
		u.become(unknownFunc(len(args)))
	}
	t, ok := resolve(fn.typ).(*typed.Func)
	switch {
	case !ok && len(args) == 0:
		return b.saturate(fn, nil, pos, fn.typ)
	case !ok:
		return b.surplus(fn, 0, args)
	}
	given := b.arguments(args[:min(len(args), len(t.Params))], t.Params)
	if len(given) < len(t.Params) {
		return b.partial(fn, t, given, pos)
	}
	b.perform(t.Effects, fn)
	result := b.saturate(fn, given, pos, t.Result)
	if _, more := resolve(t.Result).(*typed.Func); !more && len(args) > len(given) {
		return b.surplus(fn, len(given), args)
	}
	return b.apply(valueCallee(fn.name, result), args[len(given):], pos)
}

// arguments checks those that are functions last, so that the others tell a lambda its parameters.
func (b *body) arguments(args []argument, params []typed.Type) []typed.Expr {
	given := make([]typed.Expr, len(args))
	for _, functions := range []bool{false, true} {
		for i, arg := range args {
			if _, isFunc := resolve(params[i]).(*typed.Func); given[i] != nil || isFunc && !functions {
				continue
			}
			if arg.piped == nil {
				arg.piped = b.atom(arg.atom, params[i])
			}
			given[i] = b.expect(arg.piped, params[i])
		}
	}
	return given
}

// surplus reports that fn takes only so many of args.
func (b *body) surplus(fn callee, takes int, args []argument) typed.Expr {
	extra := args[takes].atom
	if resolve(fn.typ) == invalid {
		b.arguments(args, slices.Repeat([]typed.Type{invalid}, len(args)))
		return b.faulty(fn.pos)
	}
	fault := b.errorf(fn.pos, "%s takes %s, but is given %d", fn.name, count(takes, "argument"), len(args)).
		Suggest("remove the surplus, or put brackets around an argument that is itself a call")
	if takes == 0 {
		fault.Message = fn.name + " is " + describe(fn.typ) + ", so it takes no arguments"
		fault.Suggest("an operator may be missing after it, or brackets around an argument that has one")
	}
	if extra != nil && extra.Name && b.locals[extra.Tokens[0].Value] == nil && b.peek(values, extra.Tokens[0].Value) == nil {
		if c, ok := findCounterpart(extra.Tokens[0].Value); ok && c.advice != "" {
			b.suggestCounterpart(fault, c, b.Over(extra.Span))
		}
	}
	if extra != nil && extra.Negative != nil {
		fault.Suggest("a minus that touches what follows makes a negative argument; to subtract, put a space after it").
			Replace(b.At(extra.Tokens[0]), "- ")
	}
	return b.faulty(fn.pos)
}

// partial evaluates the arguments given so far, and returns a lambda that takes the rest.
func (b *body) partial(fn callee, t *typed.Func, given []typed.Expr, pos diag.Pos) typed.Expr {
	var steps sequence
	if _, named := fn.value.(*typed.Ref); fn.value != nil && !named {
		fn.value = b.hold(&steps, "callee", fn.value)
	}
	for i, arg := range given {
		given[i] = b.hold(&steps, "arg", arg)
	}
	rest := &typed.Func{Params: t.Params[len(given):], Effects: t.Effects, Result: t.Result}
	params, uses := b.freshParams(rest.Params, pos)
	call := b.saturate(fn, append(given, uses...), pos, t.Result)
	return b.wrap(steps, b.node(&typed.Lambda{Params: params, Body: call}, pos, rest))
}

// saturate builds the application of fn to all its arguments.
func (b *body) saturate(fn callee, args []typed.Expr, pos diag.Pos, result typed.Type) typed.Expr {
	switch sym := fn.sym; {
	case sym == nil:
		return b.node(&typed.Call{Fn: fn.value, Args: args}, pos, result)
	case sym.refusal != "":
		return b.refuse(fn.pos, result, sym.name, sym.refusal)
	case sym.ctor != nil:
		for i, t := range sym.fields {
			args[i] = b.store(args[i], t)
		}
		return b.node(&typed.Make{Ctor: sym.ctor, Args: args}, pos, result)
	case sym.scale == 1:
		return b.node(b.store(args[0], sym.typ.(*typed.Func).Params[0]), pos, result)
	case sym.scale != 0:
		return b.op(typed.Mul, pos, result, args[0], b.intLit(sym.scale, pos))
	}
	prim := primitives[fn.name]
	if prim == typed.Neg || prim == typed.Abs || prim == typed.Min || prim == typed.Max {
		b.needNumber(result, fn.name, fn.pos)
	}
	return b.op(prim, pos, result, args...)
}
