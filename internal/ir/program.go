package ir

import "github.com/codexgen/codexgen/internal/diag"

// A Program is a batch of chapters, in order of name.
type Program struct {
	Chapters []*Chapter
}

// A Chapter holds its entries and all that they reach, cited definitions
// included. Chapters share nothing.
type Chapter struct {
	Name    string
	Doc     string
	Pos     diag.Pos
	Wide    bool // it holds numbers of 64 bits, which only the evaluator and scalar Go have
	Records Records
	Consts  []*Const // each after those it names
	Tables  []*Table
	Funcs   []*Func // each after those it calls
	Entries []*Entry
	Exports []Export   // in source order
	Omitted []Omission // none unless the run is partial
}

// An Export is a constant of a chapter, for hosts to use. Its value is finite.
type Export struct {
	Name, Doc string
	Literal   Literal
}

// A Func is a definition, specialised to its types, buffers and function
// arguments. No Func calls itself, however indirectly.
//
// Names here are as in the source, hyphens and all, and need not be distinct.
// A flattened field is joined on with a hyphen, as in hit-normal-x.
type Func struct {
	Name    string
	Doc     string
	Pos     diag.Pos
	Builtin bool      // defined by a built-in chapter, so a target may know it by Name
	Buffers []*Buffer // those that it or its callees touch, all of one entry
	Params  []*Var
	Results []Result
	Record  *Record // that the results make up, if any
	Body    *Block
	Namings []*Naming
}

// A Result is one of the values that a function yields.
type Result struct {
	Name string // the flattened field, or empty for a lone value and for the device
	Type Type
}

// A Table is a constant list, read by [Lookup].
type Table struct {
	Name   string
	Doc    string
	Pos    diag.Pos
	Elem   Type
	Values []Value

	Variant *Variant // that its values are tags of, if any
	Rows    []Expr   // in a regrouped chapter, a table of records or tags has these, and no Values
}

// An Entry is a function that a host can dispatch. What it yields is discarded.
type Entry struct {
	Name    string
	Doc     string
	Pos     diag.Pos
	Chapter *Chapter
	Func    *Func
	Inputs  []Input   // where each parameter of Func, after the device, comes from
	Params  []Param   // the buffers and uniforms, in the order declared
	Buffers []*Buffer // in order of binding number; the uniforms take the next
	Shared  *Buffer   // the workgroup's memory, or nil if it has none

	Workgroup int  // threads in a workgroup, unless the host chooses
	Barrier   bool // it reaches a barrier, so it runs whole workgroups
	Axes      bool // its indices are per axis, and a dispatch is never folded

	SharedWords  int  // the size of Shared, unless the host states another
	SharedProven bool // no store can lie outside SharedWords, so no other size is needed
}

// SharedSize returns the words of shared memory that a dispatch has, given those that its host states, or 0.
func (e *Entry) SharedSize(stated int) int {
	if stated == 0 || e.SharedProven || e.Shared == nil {
		return e.SharedWords
	}
	return stated
}

// A Param is something that the host gives an entry: a buffer or a uniform.
type Param struct {
	Buffer  *Buffer
	Uniform *Var // a parameter of the entry's Func
}

// Name returns the parameter's name in the source.
func (p Param) Name() string {
	if p.Buffer != nil {
		return p.Buffer.Name
	}
	return p.Uniform.Name
}

// Uniforms returns the entry's uniforms in the order declared, which is also
// their order among the parameters of its Func.
func (e *Entry) Uniforms() []*Var {
	var uniforms []*Var
	for _, p := range e.Params {
		if p.Uniform != nil {
			uniforms = append(uniforms, p.Uniform)
		}
	}
	return uniforms
}

// FullName returns Chapter.entry, as a plan writes it.
func (e *Entry) FullName() string { return e.Chapter.Name + "." + e.Name }

// An Input says what the dispatch passes for one parameter. Thread and block
// indices are ordinary parameters, handed down to the helpers that use them.
type Input struct {
	Source Source
	Axis   int // 0, 1 or 2, for the four kinds of index
}

// A Source is a kind of [Input].
type Source uint8

// The sources of inputs.
const (
	Uniform     Source = iota // the next of the entry's uniforms
	Gid                       // the thread's number in the dispatch
	ThreadIndex               // the thread's place in its workgroup
	BlockIndex                // the workgroup's place in the dispatch
	BlockDim                  // threads in a workgroup
	GridDim                   // workgroups in the dispatch
)

// The sizes of a workgroup and of its memory.
const (
	MaxWorkgroup       = 1024
	DefaultSharedWords = 4096 // which is all that a WebGPU device has unless it is asked for more
	MaxSharedWords     = 1 << 16
)

// A Buffer is an array of 32-bit words that belongs to one entry.
type Buffer struct {
	Name            string
	Pos             diag.Pos
	Entry           *Entry
	Loaded, Stored  bool
	Atomic          bool // an [Atomic] acts on it, so other threads may change a word between two loads; it is loaded and stored too
	Halved          bool // a [Store] writes a [Half] of it
	Doubled, Worded bool // some access is of a [Double], and some of a word or less
	HalfFloats      bool // every access reads or writes a half as a binary16
	Floats          bool // every access reads or writes the word as a binary32

	// InPlace lists the outputs that may be the very memory of this buffer, to which nothing stores.
	// No load of it can follow a store to the same word of theirs, by any thread, so the result is the same.
	InPlace []*Buffer
}

// Element returns the type that every access takes b for an array of, or else I32.
func (b *Buffer) Element() Type {
	switch {
	case b.Floats:
		return F32
	case b.Worded || !b.Doubled:
		return I32
	case b.Atomic:
		return I64
	}
	return F64
}
