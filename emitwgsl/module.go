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
	fenced   map[*ir.Func]bool // the functions whose barriers order buffers too
	support  map[string]bool   // the support functions called so far
	declared map[string]bool   // the structs written so far
	faults   diag.List
}

func (m *module) constants() {
	if len(m.Consts) > 0 {
		m.blank()
	}
	outside := &function{module: m} // A constant has no variables.
	for _, k := range m.Consts {
		m.line("const ", m.globals[k].name, ": ", k.ResultType().String(), " = ", outside.expr(k.Expr).text, ";")
	}
}

// structure writes a struct with the given members.
func (m *module) structure(name string, members []string, types []ir.Type) {
	m.blank()
	m.open("struct " + name)
	for i, member := range members {
		m.line(member, ": ", types[i].String(), ",")
	}
	m.close()
}
