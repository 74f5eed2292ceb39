package lower

import (
	"fmt"
	"strings"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A value is what an expression gives while lowering: a scalar, address, record, closure or list, or absent.
// Its scalars are computed at run time, and all the rest is its shape.
//
// A nil value is one that nothing reads, or whose fault has been reported.
type value any

// A scalar is a number or a Boolean.
type scalar struct{ expr ir.Expr }

// A record is a record, tuple or variant, laid out as [layout] says.
type record struct {
	labels []string
	parts  []value
	shape  *ir.Record // of its type, if that has one
}

// A closure is a definition, or a lambda inside one.
type closure struct {
	instance
	lambda   *typed.Lambda
	locals   []*typed.Local // those that the lambda captures
	captured record         // their values
	bounds   []*typed.Func  // what it has been kept as, earliest first
}

// A list is a constant list, with a table for each scalar of an element.
type list struct {
	name   string
	length int
	zero   value // what lies outside it
	tables []*ir.Table
}

// An instance is a definition with types for its type variables.
type instance struct {
	def      *typed.Def
	typeArgs []typed.Type
}

// resolve returns what t, a type inside the definition, is in this instance.
func (in instance) resolve(t typed.Type) typed.Type {
	return typed.Subst(t, in.def.TypeParams, in.typeArgs)
}

// mapScalars returns v with each scalar replaced. Fields add their labels to the name.
func (k *kernel) mapScalars(v value, name string, replace func(name string, s scalar) scalar) value {
	k.spend(1)
	switch v := v.(type) {
	case scalar:
		return replace(name, v)
	case address:
		if v.offset != nil {
			v.offset = replace(joinName(name, "offset"), scalar{expr: v.offset}).expr
		}
		return v
	case record:
		parts := make([]value, len(v.parts))
		for i, part := range v.parts {
			parts[i] = k.mapScalars(part, joinName(name, v.labels[i]), replace)
		}
		v.parts = parts
		return v
	case closure:
		v.captured = k.mapScalars(v.captured, name, replace).(record)
		return v
	}
	return v
}

// flatten returns the scalars of values, in order.
func (k *kernel) flatten(values ...value) []ir.Expr {
	var exprs []ir.Expr
	for _, v := range values {
		k.mapScalars(v, "", func(_ string, s scalar) scalar {
			exprs = append(exprs, s.expr)
			return s
		})
	}
	return exprs
}

// fill is the inverse of flatten: it returns a value of the same shape as like, made of exprs.
func (k *kernel) fill(like value, exprs []ir.Expr) value {
	return k.mapScalars(like, "", func(string, scalar) scalar {
		next := exprs[0]
		exprs = exprs[1:]
		return scalar{expr: next}
	})
}

func joinName(name, label string) string {
	if name == "" || label == "" {
		return name + label
	}
	return name + "-" + label
}

// A signature is equal for calls that can share a function.
type signature struct {
	def   *typed.Def
	shape string
}

func (k *kernel) signature(c call) signature {
	var shape strings.Builder
	k.writeTypes(&shape, c.typeArgs...)
	k.writeShapes(&shape, c.args...)
	return signature{c.def, shape.String()}
}

func (k *kernel) writeShapes(w *strings.Builder, values ...value) {
	k.spend(len(values))
	for _, v := range values {
		w.WriteByte('(')
		switch v := v.(type) {
		case scalar:
			w.WriteByte('.')
		case address:
			if w.WriteString(v.Name); v.offset != nil {
				w.WriteString(" +")
			}
		case record:
			k.writeShapes(w, v.parts...)
		case closure:
			fmt.Fprintf(w, "%p %p %v", v.def, v.lambda, v.bounds)
			k.writeTypes(w, v.typeArgs...)
			k.writeShapes(w, v.captured)
		case list:
			fmt.Fprint(w, v.length, v.tables)
		case absent:
			w.WriteByte('?')
		}
		w.WriteByte(')')
	}
}

// writeTypes goes by address, as two chapters may each declare a type of the same name.
func (k *kernel) writeTypes(w *strings.Builder, types ...typed.Type) {
	k.spend(len(types))
	for _, t := range types {
		w.WriteByte('[')
		switch t := t.(type) {
		case typed.Basic:
			w.WriteString(string(t))
		case *typed.Data:
			fmt.Fprintf(w, "%p", t.Decl)
		}
		typed.MapParts(t, func(part typed.Type) typed.Type {
			k.writeTypes(w, part)
			return part
		})
		w.WriteByte(']')
	}
}
