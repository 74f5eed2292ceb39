package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// watch adds w to the current block.
func (f *function) watch(w *ir.Watch) {
	f.emit(&ir.Let{Var: &ir.Var{Name: "watch", Type: ir.Bool, Pos: w.Pos}, Value: boolLiteral(true), Watch: w})
}

// watchBounds returns v, which should be within the bounds. They may be nil.
func (f *function) watchBounds(v value, bounds typed.Type, pos diag.Pos) value {
	if !f.watches.Checks || f.folding {
		return v
	}
	switch v := v.(type) {
	case scalar:
		limits, bounded := bounds.(typed.Range)
		if n, known := constant(v.expr); !bounded || known && limits.Low <= n.Int() && n.Int() <= limits.High {
			return v
		}
		v.expr = f.atom(v.expr, f.subject+"-part")
		f.watch(&ir.Watch{Kind: ir.WatchBounds, Pos: pos, Form: ir.Form{Scalar: v.expr}, Low: limits.Low, High: limits.High})
		return v
	case record:
		// Not in a variant, where the fields of its other constructors are zeros.
		if data, ok := bounds.(*typed.Data); ok && len(data.Decl.Ctors) == 1 {
			v.parts = slices.Clone(v.parts)
			for i, part := range v.parts {
				v.parts[i] = f.watchBounds(part, data.FieldType(data.Decl.Ctors[0], i), pos)
			}
		}
		return v
	default:
		return v
	}
}

// watchAlignment returns the offset of an access, which should be a whole number of units.
func (f *function) watchAlignment(a address, unit ir.Unit, pos diag.Pos) ir.Expr {
	if f.watches.Checks {
		a.offset = f.atom(a.offset, "address")
		f.watch(&ir.Watch{Kind: ir.WatchAddress, Pos: pos, Form: ir.Form{Scalar: a.offset}, Buffer: a.Buffer, Unit: unit})
	}
	return a.offset
}

// showsSteps reports whether the steps of s are watched. Those of a constant are not, so that it stays one.
func (f *function) showsSteps(s *scope) bool {
	return f.watches.Steps && !f.folding && !s.def.Chapter.Builtin && (len(f.def.Params) > 0 || f.def.Device)
}

// watchEnter watches the parameters of a function's body, which are atoms.
func (f *function) watchEnter(s *scope) {
	for _, param := range s.def.Params {
		f.watchBounds(s.locals[param], param.Bounds, param.Pos)
	}
	if !f.showsSteps(s) {
		return
	}
	form := ir.Form{Text: s.def.Name}
	for _, param := range s.def.Params {
		arg := f.form(s.locals[param], s.resolve(param.Type))
		if b, ok := s.locals[param].(address); param.Written && (!ok || b.Name != param.Name) {
			arg = prefixed(param.Name+" = ", arg)
		}
		form.Parts = append(form.Parts, prefixed(" (", arg), ir.Form{Text: ")"})
	}
	f.watch(&ir.Watch{Kind: ir.WatchEnter, Pos: s.def.Pos, Form: form, Def: s.def.Name})
}

func (f *function) showsLet(local *typed.Local, s *scope) bool {
	return f.showsSteps(s) && local.Written && local.Name != "_"
}

// watchLet returns v, the value of a local.
func (f *function) watchLet(v value, local *typed.Local, s *scope) value {
	if !f.showsLet(local, s) {
		return v
	}
	v = f.hold(v, local.Name)
	f.watch(&ir.Watch{Kind: ir.WatchStep, Pos: local.Pos, Form: prefixed("let "+local.Name+" = ", f.form(v, s.resolve(local.Type)))})
	return v
}

// watchBranch returns cond, the value of e's test.
func (f *function) watchBranch(cond ir.Expr, e *typed.If, s *scope) ir.Expr {
	if !f.showsSteps(s) {
		return cond
	}
	keyword, test := "if ", e.Cond.Info().Pos
	if spelling(e.Pos) == "when" {
		keyword = "is "
		typed.Walk(e.Cond, func(part typed.Expr) { test.End = max(test.End, part.Info().Pos.End) })
	}
	cond = f.atom(cond, f.subject+"-test")
	text := keyword + strings.Join(strings.Fields(spelling(test)), " ") + ": "
	f.watch(&ir.Watch{Kind: ir.WatchStep, Pos: test, Form: ir.Form{Text: text, Scalar: cond}})
	return cond
}

// watchResult returns v, the value of e, which r is about to yield.
func (f *function) watchResult(v value, e typed.Expr, s *scope, r *region) value {
	if !f.showsSteps(s) || r.loop == nil || r.result == nil {
		return v
	}
	v = f.hold(v, "result")
	f.watch(&ir.Watch{Kind: ir.WatchResult, Pos: lastPart(e).Info().Pos, Form: prefixed("= ", f.form(v, s.resolve(e.Info().Type)))})
	return v
}

// lastPart returns what follows the lets of e.
func lastPart(e typed.Expr) typed.Expr {
	if let, ok := e.(*typed.Let); ok {
		return lastPart(let.Body)
	}
	return e
}

func prefixed(text string, form ir.Form) ir.Form {
	form.Text = text + form.Text
	return form
}

// form spells v, of type t, as Codex writes it. Its scalars are atoms.
func (f *function) form(v value, t typed.Type) ir.Form {
	switch v := v.(type) {
	case scalar:
		return ir.Form{Scalar: v.expr}
	case address:
		if v.offset != nil {
			return ir.Form{Text: v.Name + " + ", Scalar: v.offset}
		}
		return ir.Form{Text: v.Name}
	case closure:
		if v.lambda != nil {
			return ir.Form{Text: "a function"}
		}
		return ir.Form{Text: v.def.Name}
	case list:
		return ir.Form{Text: "a list of " + strconv.Itoa(v.length)}
	case record:
		if data, ok := t.(*typed.Data); ok {
			return f.dataForm(v, data)
		}
		return ir.Form{Text: "Nothing"}
	default:
		return ir.Form{Text: "_"}
	}
}

func (f *function) dataForm(r record, t *typed.Data) ir.Form {
	var ctors []ir.Form
	for _, ctor := range t.Decl.Ctors {
		ctors = append(ctors, f.ctorForm(ctor, r.parts[firstPart(ctor):], t))
	}
	if len(ctors) == 1 {
		return ctors[0]
	}
	return ir.Form{Scalar: f.flatten(r.parts[0])[0], Parts: ctors, Choice: true}
}

func (f *function) ctorForm(ctor *typed.Ctor, fields []value, t *typed.Data) ir.Form {
	if len(ctor.Fields) == 0 {
		return ir.Form{Text: ctor.Name}
	}
	named := ctor.Fields[0].Name != "0"
	before, between, after := ctor.Name+" (", ") (", ")"
	if named {
		before, between, after = t.Decl.Name+" { ", ", ", " }"
	} else if t.Decl.Name == "" {
		before, between = "(", ", "
	}
	var form ir.Form
	for i, field := range ctor.Fields {
		if named {
			before += field.Name + " = "
		}
		form.Parts = append(form.Parts, prefixed(before, f.form(fields[i], t.FieldType(ctor, i))))
		before = between
	}
	form.Parts = append(form.Parts, ir.Form{Text: after})
	return form
}

// spelling returns the source text at pos.
func spelling(pos diag.Pos) string { return pos.File.Text[pos.Start:pos.End] }
