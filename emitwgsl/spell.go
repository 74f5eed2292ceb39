package emitwgsl

import (
	"strconv"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/regroup"
)

// spell returns the shader of a chapter, or the reasons why WGSL cannot hold it.
func spell(source *ir.Chapter) (_ *shader.Module, err error) {
	defer diag.Recover(&err, source.Pos)
	c := regroup.Chapter(source, regroup.OneResult)
	if c.Wide {
		return nil, diag.Errorf(c.Pos, "chapter %s has no WGSL form, because WGSL has no 64-bit numbers", c.Name).
			Suggest("use 32 bits, or write Go alone with -emit go")
	}
	m := &module{reach: reachOf(c), fenced: fencedFuncs(c), support: map[string]bool{}}
	m.names = nameAll(c, m.reach)

	m.line("// ", shader.Header(c))
	for _, omitted := range c.Omitted {
		quoted := strconv.QuoteToASCII(omitted.String())
		m.line("// ", quoted[1:len(quoted)-1])
	}
	for _, r := range m.records {
		m.record(r)
	}
	m.constants()
	m.constructors()
	for _, t := range m.Tables {
		m.table(t)
	}
	owners := c.Owners()
	for _, f := range m.Funcs {
		m.faults.Guard(owners[f].Pos, func() { m.function(f) })
	}
	for _, e := range c.Entries {
		m.entry(e)
	}
	m.supportCode()
	if err := m.faults.Refuse().Err(); err != nil {
		return nil, err
	}
	entries := map[*ir.Entry]*shader.Entry{}
	for i, e := range source.Entries {
		entries[e] = m.entries[c.Entries[i]]
	}
	return &shader.Module{Code: m.text.String(), Entries: entries}, nil
}

// spellEntry is like spell, for a shader that holds only e and what it reaches.
func spellEntry(e *ir.Entry) (*shader.Module, error) { return spell(e.Chapter.Only(e)) }
