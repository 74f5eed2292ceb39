package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// maxHeight is how deep an expression grows before a part of it is named.
// Shader compilers limit their own recursion.
const maxHeight = 48

// A scope is one evaluation of a definition's or a lambda's body.
type scope struct {
	instance
	locals map[*typed.Local]value
	caller diag.Pos // of the call, if the body is a built-in one that is inlined
}

func newScope(in instance) *scope { return &scope{instance: in, locals: map[*typed.Local]value{}} }

// pos returns where the user would look for e.
func (s *scope) pos(e typed.Expr) diag.Pos {
	if s.caller.File != nil {
		return s.caller
	}
	return e.Info().Pos
}

// A use says what becomes of an expression's value.
type use struct {
	dropped bool    // nothing reads it
	tail    *region // it is the result of this region, so the expression may end the block
}

// eval adds the statements that e needs to the current block, and returns its value.
func (f *function) eval(e typed.Expr, s *scope, u use) value {
	f.spend(1)
	v := f.evalNode(e, s, u)
	for _, bounds := range e.Info().Bounds {
		v = f.watchBounds(v, bounds, s.pos(e))
	}
	return v
}

func (f *function) evalNode(e typed.Expr, s *scope, u use) value {
	switch e := e.(type) {
	case *typed.IntLit:
		return f.intLit(e)
	case *typed.RealLit:
		return f.realLit(e)
	case *typed.BoolLit:
		return scalar{expr: boolLiteral(e.Value)}
	case *typed.ListLit:
		return f.listLit(e, s)
	case *typed.Var:
		return s.locals[e.Local]
	case *typed.Ref:
		return f.ref(e, s, u)
	case *typed.Call:
		return f.call(e, s, u)
	case *typed.Op:
		return f.op(e, s, u)
	case *typed.Lambda:
		return capture(e, s)
	case *typed.Let:
		return f.let(e, s, u)
	case *typed.If:
		return f.conditional(e, s, u)
	case *typed.Make:
		return f.construct(e, s)
	case *typed.Is:
		return f.is(e, s)
	case *typed.Field:
		return f.part(e.Of, firstPart(e.Ctor)+e.Index, s)
	case *typed.Keep:
		return f.kept(e, s)
	case *typed.Refused:
		f.faults.Errorf(e.Pos, "%s", e.Message).Suggest("%s", e.Fix)
		return nil
	default:
		panic(diag.Unhandled(e))
	}
}

// value evaluates e as an operand or an argument.
func (f *function) value(e typed.Expr, s *scope) value {
	v := f.eval(e, s, use{})
	tree, _ := v.(scalar)
	if a, ok := v.(address); ok {
		tree.expr = a.offset
	}
	if tree.expr != nil && ir.Height(tree.expr) >= maxHeight {
		return f.hold(v, f.subject+"-part")
	}
	return v
}

func (f *function) values(exprs []typed.Expr, s *scope) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = f.value(e, s)
	}
	return values
}

// scalar evaluates e, which is a number or a Boolean by its type.
func (f *function) scalar(e typed.Expr, s *scope) ir.Expr { return f.number(f.value(e, s), e, s) }

// number returns the scalar that v, the value of e, should be.
func (f *function) number(v value, e typed.Expr, s *scope) ir.Expr {
	switch v := v.(type) {
	case scalar:
		return v.expr
	case record: // A variant without fields is compared by its tag.
		if tag := f.flatten(v); len(tag) == 1 {
			return tag[0]
		}
	case address:
		f.refuseAsNumber(v, s.pos(e))
	}
	t, _ := f.scalarType(s.resolve(e.Info().Type))
	return ir.Literal{Type: t}
}

func capture(e *typed.Lambda, s *scope) closure {
	c := closure{instance: s.instance, lambda: e}
	typed.Walk(e.Body, func(e typed.Expr) {
		v, ok := e.(*typed.Var)
		if !ok || slices.Contains(c.locals, v.Local) {
			return
		}
		if captured, outer := s.locals[v.Local]; outer {
			c.locals = append(c.locals, v.Local)
			c.captured = record{labels: append(c.captured.labels, v.Local.Name), parts: append(c.captured.parts, captured)}
		}
	})
	return c
}

func (f *function) let(e *typed.Let, s *scope, u use) value {
	if e.Local == nil {
		f.eval(e.Value, s, use{dropped: true})
		return f.eval(e.Body, s, u)
	}
	if result, ok := e.Body.(*typed.Var); ok && result.Local == e.Local && u.tail != nil && f.endsInJump(e.Value, u.tail) {
		return f.eval(e.Value, s, u)
	}
	outer, written := f.subject, e.Local.Written
	if written {
		f.subject = e.Local.Name
	}
	v := f.eval(e.Value, s, use{dropped: f.reads[e.Local] == 0 && !f.showsLet(e.Local, s)})
	f.subject = outer
	if written {
		s.locals[e.Local] = f.christen(f.watchLet(v, e.Local, s), e.Local)
	} else {
		s.locals[e.Local] = f.share(v, e.Local)
	}
	return f.eval(e.Body, s, u)
}
