package lower

import (
	"slices"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// An Entry describes a definition that a host can dispatch.
type Entry struct {
	Chapter, Name string // as in the source
	Doc           string // the prose above it
	Span          codex.Span

	Params []Param // in the order declared, without gid

	Workgroup    int // threads in a workgroup, unless the host chooses
	UniformBytes int // the size of its uniforms in WGSL
	SharedWords  int // the size of a workgroup's memory unless the host chooses, or 0 if it has none

	Barrier bool // it reaches a barrier, so it runs whole workgroups
	Axes    bool // its threads are numbered in x, y and z
}

// A Param is something that the host gives an entry.
type Param struct {
	Name string
	Type Type

	// Binding is its number in WGSL's group 0. All the uniforms of an entry have the one after its buffers.
	Binding int
	Offset  int // of a uniform within that binding, in bytes

	Loaded, Stored bool // what the entry does to a buffer
}

// A Type is the kind of a [Param].
type Type string

// The types. A buffer holds 32-bit words, and any other parameter is a uniform.
const (
	Buffer         Type = "buffer"
	RealBuffer     Type = "buffer of Reals"           // every access takes a word for a binary32
	WideBuffer     Type = "buffer of 64-bit Integers" // every access takes two words, and some is an atomic
	WideRealBuffer Type = "buffer of 64-bit Reals"    // every access takes two words for a binary64
	Integer        Type = "Integer"
	Real           Type = "Real"
	Boolean        Type = "Boolean"
)

// uniformBytes is what each uniform takes in WGSL.
const uniformBytes = 4

// Entries describes the entries of p, by chapter and then in source order.
func (p *Program) Entries() []Entry {
	var entries []Entry
	for _, chapter := range p.Chapters {
		for _, e := range chapter.Entries {
			entries = append(entries, describe(e))
		}
	}
	return entries
}

func describe(e *ir.Entry) Entry {
	entry := Entry{
		Chapter: e.Chapter.Name, Name: e.Name, Doc: e.Doc, Span: codex.Span(e.Pos.Extent()),
		Workgroup: e.Workgroup, SharedWords: e.SharedWords, Barrier: e.Barrier, Axes: e.Axes,
	}
	for _, p := range e.Params {
		param := Param{Name: p.Name(), Type: paramType(p)}
		if b := p.Buffer; b != nil {
			param.Binding, param.Loaded, param.Stored = slices.Index(e.Buffers, b), b.Loaded, b.Stored
		} else {
			param.Binding, param.Offset = len(e.Buffers), entry.UniformBytes
			entry.UniformBytes += uniformBytes
		}
		entry.Params = append(entry.Params, param)
	}
	return entry
}

var bufferTypes = map[ir.Type]Type{ir.I32: Buffer, ir.F32: RealBuffer, ir.I64: WideBuffer, ir.F64: WideRealBuffer}

func paramType(p ir.Param) Type {
	switch {
	case p.Buffer != nil:
		return diag.Row(bufferTypes, p.Buffer.Element())
	case p.Uniform.Type.IsInt():
		return Integer
	case p.Uniform.Type.IsReal():
		return Real
	case p.Uniform.Type == ir.Bool:
		return Boolean
	}
	panic("lower: a uniform of type " + p.Uniform.Type.String())
}
