package jsmodule

import (
	"fmt"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// A chapter is an ir.Chapter with its names in JavaScript.
type chapter struct {
	*ir.Chapter
	Shader  Shader
	Class   string
	Stem    string // of its files, and needing no escape in a URL
	Entries []*entry
}

// An entry is an ir.Entry with its names in JavaScript.
type entry struct {
	*ir.Entry
	Face   *shader.Entry
	Method string
	Args   []arg // in the order declared

	chapter *chapter
	names   map[ir.Param]string
}

type arg struct {
	Name string
	ir.Param
}

func newChapter(source Shader) *chapter {
	ident := pascal(source.Chapter.Name)
	c := &chapter{Chapter: source.Chapter, Shader: source, Class: namer.New(globals...).Name(ident), Stem: namer.File(ident)}
	methods := namer.New(members...)
	for _, declared := range source.Chapter.Entries {
		e := &entry{Entry: declared, Face: source.Entries[declared], Method: methods.Name(camel(declared.Name)), chapter: c, names: map[ir.Param]string{}}
		args := namer.New()
		for _, p := range declared.Params {
			e.names[p] = args.Name(camel(p.Name()))
			e.Args = append(e.Args, arg{e.names[p], p})
		}
		c.Entries = append(c.Entries, e)
	}
	return c
}

func (c *chapter) Header() string { return shader.Header(c.Chapter) }

// A constant is an ir.Export as JavaScript spells it.
type constant struct{ Name, Doc, Value, Type string }

func (c *chapter) Constants() (constants []constant) {
	names := namer.New()
	for _, e := range c.Exports {
		constants = append(constants, constant{names.Name(camel(e.Name)), e.Doc, literal(e.Literal.Type, e.Literal.Value), typeOf(e.Literal.Type).TypeScript})
	}
	return constants
}

// BufferNames returns the names of the entry's buffers, by binding number.
func (e *entry) BufferNames() (names []string) {
	for _, b := range e.Buffers {
		names = append(names, e.names[ir.Param{Buffer: b}])
	}
	return names
}

func (e *entry) UniformArgs() (args []arg) {
	for _, a := range e.Args {
		if a.Uniform != nil {
			args = append(args, a)
		}
	}
	return args
}

func (e *entry) Summary() string {
	threads := "threads 0 to threads-1"
	if e.Axes {
		threads = "the threads along x, y and z"
	}
	if e.Barrier {
		threads += ", rounded up to whole workgroups"
	}
	return fmt.Sprintf("Records a pass of %s for %s.", e.Name, threads)
}

// SizeType spells the type of a number of threads.
func (e *entry) SizeType() string {
	if e.Axes {
		return "number | readonly [x: number, y?: number, z?: number]"
	}
	return "number"
}

func (a arg) Type() uniformType { return typeOf(a.Uniform.Type) }

// Use says what an entry does with a buffer.
func (a arg) Use() string {
	words := "Words"
	if a.Buffer.Floats {
		words = "Floats"
	}
	switch {
	case a.Buffer.Loaded && a.Buffer.Stored:
		return words + ", read and written."
	case a.Buffer.Stored:
		return words + ", written."
	}
	return words + ", read."
}
