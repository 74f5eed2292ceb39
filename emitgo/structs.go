package emitgo

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/regroup"
	"github.com/codexgen/codexgen/internal/namer"
)

// A structure is a record's names in Go.
type structure struct {
	name   string
	fields []string
}

// regroup makes the copy of the chapter that has records.
func (c *chapter) regroup() {
	c.shaped = regroup.Chapter(c.Chapter, regroup.SeveralResults)
	for i, e := range c.entries {
		e.plain = c.shaped.Entries[i].Func
	}
}

// usedRecords returns the records that the constants, the tables and the plain functions need.
func (c *chapter) usedRecords(plain map[*ir.Func][]*ir.Func) []*ir.Record {
	funcs := slices.DeleteFunc(slices.Clone(c.shaped.Funcs), func(fn *ir.Func) bool { return plain[fn] == nil })
	used := regroup.Used(c.shaped, c.shaped.Consts, c.shaped.Tables, funcs)
	for _, r := range used {
		s, fields := structure{name: c.globals.Name(namer.Camel(c.ident) + "_" + namer.Pascal(r.Name))}, namer.New(keywords...)
		for _, field := range r.Fields {
			s.fields = append(s.fields, fields.Name(namer.Camel(field.Name)))
		}
		c.structs[r.Type] = s
	}
	return used
}

func (c *chapter) goType(t ir.Type) string {
	if t.IsRecord() {
		return c.structs[t].name
	}
	return goTypes[t]
}

// structure declares the type of a record.
func (c *chapter) structure(r *ir.Record) jen.Code {
	s := c.structs[r.Type]
	return comment(r.Doc).Type().Id(s.name).StructFunc(func(fields *jen.Group) {
		for i, field := range r.Fields {
			fields.Id(s.fields[i]).Id(c.goType(field.Type))
		}
	})
}

// fields spells the braces that make a record. A tuple's fields go by position, as do
// those of a vector. A variant has only its tag and the fields of its constructor.
func (s *speller) fields(m *ir.Make) jen.Code {
	r := m.Record
	isVector := r.Ctors == nil && !slices.ContainsFunc(r.Fields, func(f ir.Field) bool { return f.Type != r.Fields[0].Type || f.Type.IsRecord() })
	var (
		given []ir.Expr
		list  []jen.Code
	)
	for i, arg := range m.Args {
		if m.Ctor != nil && i > 0 && (i < m.Ctor.From || i >= m.Ctor.To) {
			continue
		}
		value := s.expr(arg).code
		if !r.Tuple && !isVector {
			value = jen.Id(s.chapter.structs[r.Type].fields[i]).Op(":").Add(value)
		}
		given, list = append(given, arg), append(list, value)
	}
	return s.bracketed("{", "}", given, list)
}
