package typed

import (
	"fmt"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// A Type is a Basic, *List, *Func, *Data or *TypeParam. String spells it as Codex does.
type Type interface{ String() string }

// A Basic is a type without parts. Any but the first five has no translation.
type Basic string

// The basic types.
const (
	Integer Basic = "Integer"
	Real    Basic = "Real"
	Approx  Basic = "Real approximate"
	Boolean Basic = "Boolean"
	Nothing Basic = "Nothing" // the result of a barrier
	Text    Basic = "Text"
	Char    Basic = "Char"
)

// A List is the type of a list.
type List struct{ Elem Type }

// A Func is the type of a function. It has at least one parameter.
type Func struct {
	Params  []Type
	Effects []string
	Result  Type
}

// A Data is a record, tuple or variant type, with arguments for Decl.Params.
type Data struct {
	Decl *DataDecl
	Args []Type
}

// A TypeParam is a type variable of a Def or a DataDecl.
type TypeParam struct{ Name string }

// A Range is a bounded Integer. It stands only in the As of a [Keep], and in Bounds.
type Range struct {
	Low, High int64
	By        *Def // takes a number, Low and High, and gives the number that is kept; nil in Bounds
}

// A DataDecl declares a variant, or a record or tuple, which has one constructor.
type DataDecl struct {
	Name      string   // empty for a tuple
	Pos       diag.Pos // of the name
	Prose     string   // the lines just above it, joined by newlines
	Params    []*TypeParam
	Ctors     []*Ctor
	Recursive bool // it contains itself, so it has no translation
}

// A Ctor is one form that a Data can take.
type Ctor struct {
	Name   string
	Decl   *DataDecl
	Index  int // in Decl.Ctors
	Fields []CtorField
}

// A CtorField is a part of a Ctor. The unnamed parts of tuples and variants are called 0, 1, ….
type CtorField struct {
	Name string
	Type Type // in terms of the declaration's Params
}

// FieldType returns the type that field i of ctor has in d.
func (d *Data) FieldType(ctor *Ctor, i int) Type {
	return Subst(ctor.Fields[i].Type, d.Decl.Params, d.Args)
}

// Subst returns t with each of params replaced by the matching one of args.
func Subst(t Type, params []*TypeParam, args []Type) Type {
	if len(params) == 0 {
		return t
	}
	for i, param := range params {
		if t == param {
			return args[i]
		}
	}
	return MapParts(t, func(part Type) Type { return Subst(part, params, args) })
}

// MapParts returns t with f applied to each type directly inside it.
func MapParts(t Type, f func(Type) Type) Type {
	each := func(parts []Type) []Type {
		mapped := make([]Type, len(parts))
		for i, part := range parts {
			mapped[i] = f(part)
		}
		return mapped
	}
	switch t := t.(type) {
	case *List:
		return &List{f(t.Elem)}
	case *Func:
		return &Func{each(t.Params), t.Effects, f(t.Result)}
	case *Data:
		return &Data{t.Decl, each(t.Args)}
	}
	return t
}

func (b Basic) String() string      { return string(b) }
func (p *TypeParam) String() string { return p.Name }
func (l *List) String() string      { return "List " + join([]Type{l.Elem}, " ") }

func (r Range) String() string { return fmt.Sprintf("(%s %d %d)", r.By.Name, r.Low, r.High) }

func (f *Func) String() string {
	effects := ""
	if len(f.Effects) > 0 {
		effects = "[" + strings.Join(f.Effects, ", ") + "] "
	}
	return join(f.Params, ", ") + " -> " + effects + join([]Type{f.Result}, ", ")
}

func (d *Data) String() string {
	if d.Decl.Name == "" {
		return "(" + join(d.Args, ", ") + ")"
	}
	return strings.TrimSpace(d.Decl.Name + " " + join(d.Args, " "))
}

// join spells types in a row, bracketing any that holds an arrow or the separator.
func join(types []Type, separator string) string {
	texts := make([]string, len(types))
	for i, t := range types {
		text := t.String()
		if strings.Contains(text, "->") || strings.Contains(text, separator) && text[0] != '(' {
			text = "(" + text + ")"
		}
		texts[i] = text
	}
	return strings.Join(texts, separator)
}
