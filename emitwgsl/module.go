package emitwgsl

import (
	"slices"
	"strconv"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// tableRow is how many of a table's values stand on a line.
const tableRow = 8

// A module is a shader as it is being written.
type module struct {
	printer
	*reach
	*names
	support       map[string]bool // the support functions called so far
	declared      map[string]bool // the structs written so far
	sharedWritten bool
	faults        diag.List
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

// table writes a constant array and the function that reads it. WGSL has no
// empty array, and none that holds an infinity or a NaN, which go in as bits.
func (m *module) table(t *ir.Table) {
	g := m.globals[t]
	index := m.localScope([]any{t}).Name("i")
	elem, element := t.Elem.String(), g.name+"["+index+"]"
	spell := func(v ir.Value) string { return m.literal(ir.Literal{Type: t.Elem, Value: v}).text }
	if t.Elem == ir.F32 && slices.ContainsFunc(t.Values, notFinite) {
		elem, element, spell = "u32", "bitcast<f32>("+element+")", bitPattern
	}
	length := strconv.Itoa(len(t.Values))
	if len(t.Values) > 0 {
		m.blank()
		m.line("const ", g.name, " = array<", elem, ", ", length, ">(")
		for row := range slices.Chunk(t.Values, tableRow) {
			texts := make([]string, len(row))
			for i, v := range row {
				texts[i] = spell(v)
			}
			m.line("  ", commas(texts), ",")
		}
		m.line(");")
	}
	m.blank()
	m.open("fn " + g.load + "(" + index + ": i32) -> " + t.Elem.String())
	if len(t.Values) > 0 {
		m.open("if u32(" + index + ") < " + length)
		m.line("return ", element, ";")
		m.close()
	}
	m.line("return ", m.literal(ir.Literal{Type: t.Elem}).text, ";")
	m.close()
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
