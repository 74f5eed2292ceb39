package emitwgsl

import (
	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

type (
	// A Module is the shader of one chapter.
	Module = shader.Module

	// An Entry holds the names by which a host knows an entry.
	Entry = shader.Entry
)

// Spell returns the shader of c, or the reasons why WGSL cannot hold it.
func Spell(c *ir.Chapter) (_ *Module, err error) {
	defer diag.Recover(&err, c.Pos)
	if c.Wide {
		return nil, diag.Errorf(c.Pos, "chapter %s has no WGSL form, because WGSL has no 64-bit numbers", c.Name).
			Suggest("use 32 bits, or write Go alone with -emit go")
	}
	m := &module{reach: reachOf(c), support: map[string]bool{}, declared: map[string]bool{}}
	m.names = nameAll(c, m.reach)

	m.line("// ", shader.Header(c))
	m.constants()
	for _, t := range m.Tables {
		m.table(t)
	}
	for _, f := range m.Funcs {
		m.function(f)
	}
	for _, e := range c.Entries {
		m.entry(e)
	}
	m.supportCode()
	if err := m.faults.Err(); err != nil {
		return nil, err
	}
	return &Module{Code: m.text.String(), Entries: m.entries}, nil
}

// SpellEntry is like [Spell], for a shader that holds only e and what it reaches.
func SpellEntry(e *ir.Entry) (*Module, error) {
	alone := *e.Chapter
	alone.Entries = []*ir.Entry{e}
	return Spell(&alone)
}
