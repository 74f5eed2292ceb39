package emitwgsl

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/codexgen/codexgen/internal/ir"
)

const (
	tableRow = 8    // how many of a table's numbers stand on a line
	maxArray = 2047 // how many elements WGSL lets an array be written with

	// maxTable bounds a list. Drivers copy it into each thread: Chrome takes no
	// array past 64 KiB, and its GPU process dies on a few times that in parts.
	maxTable = 1 << 14
)

// table writes a constant list and the function that reads it. A long one is cut into parts.
func (m *module) table(t *ir.Table) {
	g := m.globals[t]
	index := m.localScope([]any{t}).Name("i")
	elem, rows := m.rows(t)
	if len(rows) > maxTable {
		m.faults.Errorf(t.Pos, "this list has %d elements, and a shader can hold at most %d", len(rows), maxTable).
			Suggest("pass it as a buffer, which a plan can fill from a file")
		return
	}
	if len(rows) <= maxArray {
		m.array(g, index, t.Elem, elem, rows)
		return
	}
	var readers []string
	for rows := range slices.Chunk(rows, maxArray) {
		name := m.scope.Name(fmt.Sprintf("%s_part%d", g.name, len(readers)))
		part := global{name: name, load: m.scope.Name(name + "_at")}
		m.array(part, index, t.Elem, elem, rows)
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

// rows spells the elements of t, and the type that an array holds them as.
// None holds an infinity or a NaN, so a table with one goes in as bits.
func (m *module) rows(t *ir.Table) (elem string, rows []string) {
	outside := &function{module: m}
	for _, row := range t.Rows {
		rows = append(rows, outside.expr(row).text)
	}
	if t.Elem == ir.F32 && slices.ContainsFunc(t.Values, notFinite) {
		for _, v := range t.Values {
			rows = append(rows, bitPattern(v))
		}
		return "u32", rows
	}
	for _, v := range t.Values {
		rows = append(rows, m.literal(ir.Literal{Type: t.Elem, Value: v}).text)
	}
	return m.typeName(t.Elem), rows
}

// array writes a constant array of elem, and the reader that gives a t from it. WGSL has no empty array.
func (m *module) array(g global, index string, t ir.Type, elem string, rows []string) {
	element, length, perLine := g.name+"["+index+"]", strconv.Itoa(len(rows)), tableRow
	if elem != m.typeName(t) {
		element = "bitcast<f32>(" + element + ")"
	}
	if t.IsRecord() {
		perLine = 1
	}
	if len(rows) > 0 {
		m.blank()
		m.line("const ", g.name, " = array<", elem, ", ", length, ">(")
		m.indent++
		for line := range slices.Chunk(rows, perLine) {
			m.elements(line)
		}
		m.indent--
		m.line(");")
	}
	m.openReader(g, index, t)
	if len(rows) > 0 {
		m.returnIfInside(element, index, length)
	}
	m.closeReader(t)
}

// elements writes a line of an array. One that is too long is halved, so that no other line changes with it.
func (m *module) elements(texts []string) {
	if line := commas(texts) + ","; len(texts) == 1 || fits(step, line) {
		m.line(line)
		return
	}
	m.elements(texts[:len(texts)/2])
	m.elements(texts[len(texts)/2:])
}

// openReader starts a function that gives an element of g.
func (m *module) openReader(g global, index string, t ir.Type) {
	m.blank()
	m.open("fn " + g.load + "(" + index + ": i32) -> " + m.typeName(t))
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
