package emitwgsl

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/codexgen/codexgen/internal/ir"
)

const (
	tableRow = 8    // how many of a table's values stand on a line
	maxArray = 2047 // how many elements WGSL lets an array be written with

	// maxTable bounds a list. Drivers copy it into each thread: Chrome takes no
	// array past 64 KiB, and its GPU process dies on a few times that in parts.
	maxTable = 1 << 14
)

// table writes a constant list and the function that reads it. A long one is cut into parts.
func (m *module) table(t *ir.Table) {
	g := m.globals[t]
	index := m.localScope([]any{t}).Name("i")
	if len(t.Values) > maxTable {
		m.faults.Errorf(t.Pos, "this list has %d elements, and a shader can hold at most %d", len(t.Values), maxTable).
			Suggest("pass it as a buffer, which a plan can fill from a file")
		return
	}
	if len(t.Values) <= maxArray {
		m.array(g, index, t.Elem, t.Values)
		return
	}
	var readers []string
	for values := range slices.Chunk(t.Values, maxArray) {
		name := m.scope.Name(fmt.Sprintf("%s_part%d", g.name, len(readers)))
		part := global{name: name, load: m.scope.Name(name + "_at")}
		m.array(part, index, t.Elem, values)
		readers = append(readers, part.load)
	}
	m.openReader(g, index, t.Elem)
	m.open(fmt.Sprintf("switch u32(%s) / %d", index, maxArray))
	for i, reader := range readers {
		m.open(fmt.Sprintf("case %d", i))
		m.line(fmt.Sprintf("return %s(%s - %d);", reader, index, i*maxArray))
		m.close()
	}
	m.line("default {}")
	m.close()
	m.closeReader(t.Elem)
}

// array writes a constant array and its reader. WGSL has no empty array, and
// none that holds an infinity or a NaN, which go in as bits.
func (m *module) array(g global, index string, t ir.Type, values []ir.Value) {
	elem, element := t.String(), g.name+"["+index+"]"
	text := func(v ir.Value) string { return m.literal(ir.Literal{Type: t, Value: v}).text }
	if t == ir.F32 && slices.ContainsFunc(values, notFinite) {
		elem, element, text = "u32", "bitcast<f32>("+element+")", bitPattern
	}
	length := strconv.Itoa(len(values))
	if len(values) > 0 {
		m.blank()
		m.line("const ", g.name, " = array<", elem, ", ", length, ">(")
		for row := range slices.Chunk(values, tableRow) {
			texts := make([]string, len(row))
			for i, v := range row {
				texts[i] = text(v)
			}
			m.line("  ", commas(texts), ",")
		}
		m.line(");")
	}
	m.openReader(g, index, t)
	if len(values) > 0 {
		m.returnIfInside(element, index, length)
	}
	m.closeReader(t)
}

// openReader starts a function that gives an element of g.
func (m *module) openReader(g global, index string, t ir.Type) {
	m.blank()
	m.open("fn " + g.load + "(" + index + ": i32) -> " + t.String())
}

// returnIfInside must branch. A select would make the stray access all the same, and WGSL
// lets that end the thread. A clamped index would race with the thread that owns that word.
func (m *module) returnIfInside(element, index, length string) {
	m.open("if u32(" + index + ") < " + length)
	m.line("return ", element, ";")
	m.close()
}

// closeReader ends such a function, with the zero that lies outside.
func (m *module) closeReader(t ir.Type) {
	m.line("return ", m.literal(ir.Literal{Type: t}).text, ";")
	m.close()
}
