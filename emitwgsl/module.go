package emitwgsl

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A module is a shader as it is being written.
type module struct {
	printer
	*reach
	*names
	fenced  map[*ir.Func]bool // the functions whose barriers order buffers too
	support map[string]bool   // the support functions called so far
	faults  diag.List
}

func (m *module) constants() {
	if len(m.Consts) > 0 {
		m.blank()
	}
	outside := &function{module: m} // A constant has no variables.
	for _, k := range m.Consts {
		heading := "const " + m.globals[k].name
		if t := k.ResultType(); !t.IsRecord() { // A record's value says its type.
			heading += ": " + t.String()
		}
		m.line(heading, " = ", outside.expr(k.Expr).text, ";")
	}
}

// structure writes a struct with the given members.
func (m *module) structure(name string, members []string, types []ir.Type) {
	m.blank()
	m.open("struct " + name)
	for i, member := range members {
		m.line(member, ": ", m.typeName(types[i]), ",")
	}
	m.close()
}
