package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// The methods that build expressions take a hint: the type that is expected, or nil.
// It gives lambdas their parameters and moves a mismatch to the arm that causes it.

func (b *body) operand(o *syntax.Operand, hint typed.Type) typed.Expr {
	pos := b.Over(o.Span)
	switch {
	case o.Atoms != nil:
		return b.application(o.Atoms, nil, hint)
	case o.If != nil:
		cond, t := b.check(o.If.Cond, typed.Boolean), orUnknown(hint)
		return b.node(&typed.If{Cond: cond, Then: b.check(o.If.Then, t), Else: b.check(o.If.Else, t)}, pos, resolve(t))
	case o.Let != nil:
		defer b.leave(len(b.hidden))
		var steps sequence
		result := b.statement(&steps, &syntax.Expr{First: o}, hint)
		return b.wrap(steps, result)
	case o.Minus != nil:
		if atoms := o.Minus.Atoms; len(atoms) == 1 {
			return b.negative(atoms[0], pos)
		}
		return b.negate(b.operand(o.Minus, nil), pos)
	case o.Not != nil:
		return b.op(typed.Not, pos, typed.Boolean, b.expect(b.operand(o.Not, nil), typed.Boolean))
	case o.When != nil:
		return b.when(o.When, b.At(o.Tokens[0]), hint)
	case o.Lambda != nil:
		return b.lambda(o.Lambda, pos, hint)
	case o.For != nil:
		defer b.leave(len(b.hidden))
		elem := &unknown{}
		b.check(o.For.List, &typed.List{Elem: elem})
		b.bind(o.For.Param.Name, elem)
		return b.refuse(pos, &typed.List{Elem: typeOf(b.infer(o.For.Body, nil))}, "for", noHeap)
	}
	return b.refuse(pos, orUnknown(hint), o.Foreign.Value, "a kernel has no handlers, retries or delayed values")
}

const noHeap = "a kernel cannot build lists or text as it runs"

func orUnknown(hint typed.Type) typed.Type {
	if hint == nil {
		return &unknown{}
	}
	return hint
}

// statement adds the bindings of any lets that open e to steps and to the scope, and returns the rest.
func (b *body) statement(steps *sequence, e *syntax.Expr, hint typed.Type) typed.Expr {
	for ; e.First.Let != nil && e.Rest == nil; e = e.First.Let.Body {
		for _, binding := range e.First.Let.Bindings {
			before := b.frame.performed
			value := b.infer(binding.Value, nil)
			if b.frame.performed > before {
				b.errorf(value.Info().Pos, "the value of a let cannot have an effect").Suggest("bind it inside act: name <- value")
			}
			b.destructure(steps, binding.Pattern, value)
		}
	}
	return b.infer(e, hint)
}

func (b *body) act(stmts []*syntax.Stmt, hint typed.Type) typed.Expr {
	defer b.leave(len(b.hidden))
	var steps sequence
	for _, stmt := range stmts[:len(stmts)-1] {
		if stmt.Name != nil {
			value := b.infer(stmt.Value, nil)
			steps = append(steps, step{b.bind(*stmt.Name, resolve(typeOf(value))), value})
			continue
		}
		value := b.statement(&steps, stmt.Value, nil)
		if _, partial := resolve(typeOf(value)).(*typed.Func); partial {
			b.errorf(value.Info().Pos, "this call is short of arguments, so it does nothing").Suggest("a call that spans lines needs brackets around it")
		}
		steps = append(steps, step{value: value})
	}
	result := b.statement(&steps, stmts[len(stmts)-1].Value, hint)
	return b.wrap(steps, result)
}

func (b *body) lambda(l *syntax.Lambda, pos diag.Pos, hint typed.Type) typed.Expr {
	outer := b.frame
	if outer.depth == syntax.MaxNesting {
		b.errorf(pos, "this is nested more than %d deep", syntax.MaxNesting).Suggest("give one lambda several parameters")
		return b.faulty(pos)
	}
	defer func() { b.frame = outer }()
	fn, ok := resolve(hint).(*typed.Func)
	if !ok || len(fn.Params) < len(l.Params) {
		fn = unknownFunc(len(l.Params)).(*typed.Func)
	}
	b.frame = &frame{infers: true, depth: outer.depth + 1}
	params, result := b.function(l.Params, l.Body, fn)
	return b.node(&typed.Lambda{Params: params, Body: result}, pos, &typed.Func{Params: fn.Params, Effects: b.frame.effects, Result: fn.Result})
}

func (b *body) atom(a *syntax.Atom, hint typed.Type) typed.Expr {
	if a.Fields == nil {
		return b.bareAtom(a, hint)
	}
	e := b.bareAtom(a, nil)
	for _, field := range a.Fields {
		e = b.field(e, field)
	}
	return e
}

// bareAtom is an atom without the fields that are read from it.
func (b *body) bareAtom(a *syntax.Atom, hint typed.Type) typed.Expr {
	pos := b.Over(a.Span)
	switch {
	case a.Record:
		return b.record(a)
	case a.Name || a.Capital:
		return b.apply(b.callee(a.Tokens[0]), nil, b.At(a.Tokens[0]))
	case a.Literal:
		return b.literal(a.Tokens[0])
	case a.Negative != nil:
		return b.negative(a.Negative, pos)
	case a.Act != nil:
		return b.act(a.Act, hint)
	case len(a.Group) == 1:
		return b.infer(a.Group[0], hint)
	case len(a.Group) > maxTuple:
		b.errorf(pos, "a tuple has at most %d parts", maxTuple).Suggest("use a record")
		return b.faulty(pos)
	case a.Group != nil:
		t := &typed.Data{Decl: tuples[len(a.Group)], Args: unknowns(len(a.Group))}
		parts := make([]typed.Expr, len(a.Group))
		for i, part := range a.Group {
			parts[i] = b.check(part, t.Args[i])
		}
		return b.node(&typed.Make{Ctor: t.Decl.Ctors[0], Args: parts}, pos, t)
	}
	t, ok := resolve(hint).(*typed.List)
	if !ok {
		t = &typed.List{Elem: &unknown{}}
	}
	list := &typed.ListLit{}
	for _, elem := range a.Elems {
		list.Elems = append(list.Elems, b.store(b.check(elem, t.Elem), t.Elem))
	}
	return b.node(list, pos, t)
}

func (b *body) literal(t syntax.Token) typed.Expr {
	switch pos := b.At(t); {
	case t.Value == "True" || t.Value == "False":
		return b.node(&typed.BoolLit{Value: t.Value == "True"}, pos, typed.Boolean)
	case t.Value[0] == '"':
		return b.refuse(pos, typed.Text, "text", "a kernel has only numbers and Booleans")
	case t.Value[0] == '\'':
		return b.refuse(pos, typed.Char, "a character", "a kernel has only numbers and Booleans")
	case isInteger(t):
		return b.writtenInt(t, false, pos)
	default:
		// The only possible error is one of range, which leaves the infinity that RealLit promises.
		digits := strings.ReplaceAll(t.Value, "_", "")
		single, _ := strconv.ParseFloat(digits, 32)
		double, _ := strconv.ParseFloat(digits, 64)
		return b.node(&typed.RealLit{Single: float32(single), Double: double}, pos, typed.Real)
	}
}

func (b *body) writtenInt(t syntax.Token, negative bool, pos diag.Pos) typed.Expr {
	return b.node(&typed.IntLit{Value: b.integer(t, negative), Hex: t.Value[0] == '#'}, pos, typed.Integer)
}

func isInteger(literal syntax.Token) bool {
	return strings.ContainsAny(literal.Value[:1], "#0123456789") && !strings.Contains(literal.Value, ".")
}

func (b *body) negative(a *syntax.Atom, pos diag.Pos) typed.Expr {
	if a.Literal && a.Fields == nil && isInteger(a.Tokens[0]) {
		return b.writtenInt(a.Tokens[0], true, pos)
	}
	return b.negate(b.atom(a, nil), pos)
}

func (b *body) negate(e typed.Expr, pos diag.Pos) typed.Expr {
	b.needNumber(typeOf(e), "-", pos)
	return b.op(typed.Neg, pos, resolve(typeOf(e)), e)
}

// record builds a record from fields that are evaluated as written, whatever their declared order.
func (b *body) record(a *syntax.Atom) typed.Expr {
	name, pos := a.Tokens[0].Value, b.At(a.Tokens[0])
	sym := b.lookup(types, name, pos)
	if sym == nil {
		b.undefined(types, name, pos, nil)
	} else if sym.ctor == nil && !sym.broken {
		b.errorf(pos, "%s is not a record", name)
	}
	if sym == nil || sym.ctor == nil {
		return b.faulty(pos)
	}
	typeArgs, args, misspelt := unknowns(len(sym.params)), make([]typed.Expr, len(sym.fields)), false
	inOrder := slices.EqualFunc(a.Inits, sym.ctor.Fields, func(init *syntax.Init, f typed.CtorField) bool { return init.Name.Value == f.Name })
	var steps sequence
	for _, init := range a.Inits {
		i := b.findField(sym.ctor, init.Name)
		if i < 0 {
			misspelt = true
			continue
		}
		if args[i] != nil {
			b.errorf(b.At(init.Name), "the field %s is given twice", init.Name.Value)
		}
		t := typed.Subst(sym.fields[i], sym.params, typeArgs)
		if args[i] = b.store(b.check(init.Value, t), t); !inOrder {
			args[i] = b.hold(&steps, init.Name.Value, args[i])
		}
	}
	if i := slices.Index(args, nil); i >= 0 && !misspelt {
		b.errorf(pos, "this %s lacks its field %s", name, sym.ctor.Fields[i].Name).Suggest("add %s = …", sym.ctor.Fields[i].Name)
	}
	return b.wrap(steps, b.node(&typed.Make{Ctor: sym.ctor, Args: args}, pos, typed.Subst(sym.typ, sym.params, typeArgs)))
}

// findField returns the index of a field, or reports it and returns -1.
func (b *body) findField(record *typed.Ctor, name syntax.Token) int {
	b.mention(b.At(name), fieldUse{record})
	i := fieldIndex(record, name.Value)
	if i < 0 {
		names := make([]string, len(record.Fields))
		for j, field := range record.Fields {
			names[j] = field.Name
		}
		b.errorf(b.At(name), "%s has no field %s", record.Name, name.Value).
			Suggest("its fields are %s", strings.Join(names, ", ")).DidYouMean(name.Value, slices.Values(names))
	}
	return i
}

func (b *body) field(of typed.Expr, name syntax.Token) typed.Expr {
	pos, t := of.Info().Pos.To(b.At(name)), resolve(typeOf(of))
	sym := b.findRecord(t, name.Value)
	if sym == nil {
		if t != invalid {
			b.errorf(b.At(name), "%s has no field %s", describe(t), name.Value)
		}
		return b.faulty(pos)
	}
	i := b.findField(sym.ctor, name)
	if i < 0 {
		return b.faulty(pos)
	}
	typeArgs := unknowns(len(sym.params))
	b.expect(of, typed.Subst(sym.typ, sym.params, typeArgs))
	return b.node(&typed.Field{Of: of, Ctor: sym.ctor, Index: i}, pos, typed.Subst(sym.fields[i], sym.params, typeArgs))
}

// findRecord returns the record that t is or, if t is still unknown, the first that has the field.
func (b *body) findRecord(t typed.Type, field string) *symbol {
	data, _ := t.(*typed.Data)
	_, open := t.(*unknown)
	for _, ch := range append([]*Chapter{b.Chapter}, b.visible...) {
		if data != nil {
			if sym := ch.types[data.Decl.Name]; sym != nil && sym.ctor != nil && sym.ctor.Decl == data.Decl {
				return sym
			}
		} else if i := slices.IndexFunc(ch.typeDecls, func(sym *symbol) bool {
			return open && sym.ctor != nil && fieldIndex(sym.ctor, field) >= 0
		}); i >= 0 {
			return ch.typeDecls[i]
		}
	}
	return nil
}
