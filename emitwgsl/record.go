package emitwgsl

import (
	"slices"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/ir"
)

// A structure is the names that belong to one record.
type structure struct {
	name    string
	members []string
	ctors   map[*ir.Ctor]string // the function for each constructor of a variant that is called
}

// nameRecords names the structs, which no variable may hide.
func (n *names) nameRecords(r *reach) {
	name := func(source string) string {
		name := n.scope.Name(plugName(source))
		n.aroundLocals.Name(name)
		return name
	}
	for _, record := range r.records {
		s := structure{name: name(record.Name), ctors: map[*ir.Ctor]string{}}
		members := fieldUniverse.Nested()
		for _, field := range record.Fields {
			s.members = append(s.members, members.Name(shader.ASCII(field.Name)))
		}
		n.structs[record.Type] = s
	}
	for _, record := range r.records {
		for i := range record.Ctors {
			if ctor := &record.Ctors[i]; r.made[ctor] != nil {
				n.structs[record.Type].ctors[ctor] = name(ctor.Name)
			}
		}
	}
}

func (n *names) typeName(t ir.Type) string {
	if t.IsRecord() {
		return n.structs[t].name
	}
	return t.String()
}

func (m *module) record(r *ir.Record) {
	s := m.structs[r.Type]
	var types []ir.Type
	for _, field := range r.Fields {
		types = append(types, field.Type)
	}
	m.structure(s.name, s.members, types)
}

// constructors writes a function for each constructor of a variant that is called.
func (m *module) constructors() {
	for _, r := range m.records {
		for i := range r.Ctors {
			if made := m.made[&r.Ctors[i]]; made != nil {
				m.constructor(made)
			}
		}
	}
}

// constructor writes the function that makes variants like one.
func (m *module) constructor(like *ir.Make) {
	f := &function{module: m, scope: m.localScope([]any{like.Args[0]}), locals: map[*ir.Var]string{}}
	made := &ir.Make{Record: like.Record, Args: slices.Clone(like.Args)}
	s := m.structs[like.Record.Type]
	var params []string
	for i := like.Ctor.From; i < like.Ctor.To; i++ {
		param := &ir.Var{Name: "value", Type: like.Record.Fields[i].Type}
		if like.Ctor.To-like.Ctor.From > 1 {
			param.Name = like.Record.Fields[i].Name
		}
		made.Args[i], params = param, append(params, f.declare(param)+": "+m.typeName(param.Type))
	}
	m.blank()
	m.open("fn " + s.ctors[like.Ctor] + "(" + commas(params) + ") -> " + s.name)
	m.line("return ", f.make(made).text, ";")
	m.close()
}

// make spells a record. Outside a function a variant is written out, since a call is not constant.
func (f *function) make(m *ir.Make) phrase {
	s := f.structs[m.Record.Type]
	if m.Ctor != nil && f.source != nil {
		return call(s.ctors[m.Ctor], f.phrases(m.Args[m.Ctor.From:m.Ctor.To]...)...)
	}
	return builtinCall(s.name, f.phrases(m.Args...)...)
}

func (f *function) member(m *ir.Member) phrase {
	of := f.expr(m.Of)
	return compose(of.text+"."+f.structs[m.Record.Type].members[m.Field], primary, of)
}
