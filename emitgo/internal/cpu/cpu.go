// Package cpu takes an entry to optimised code for processors. The code runs a
// tile of threads at each call: some columns of some rows of some planes.
//
// Packages graph, opt, schedule, vector and regalloc know no processor. Each of
// the others is one or more [Target].
package cpu

import (
	"errors"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/amd64"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/arm64"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/scalar"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Target is a kind of code that a tile can be written in.
type Target interface {
	// Name is that of its path. Package support has a constant cx<Name> for it.
	Name() string

	// Arch is the GOARCH that its assembly is for, or empty if it writes Go.
	Arch() string

	// Style is how it runs threads.
	Style() opt.Style

	// Spell returns the function of that name which runs a program.
	Spell(name string, p *schedule.Program) tile.Code

	// File joins functions, of any targets with its Arch, into the body of a file.
	File(functions []tile.Code) []byte

	// Support returns the assembly that all its functions share, and the names that Go must declare for that.
	Support() (text []byte, names []string)
}

// Targets lists every target. The first writes Go.
var Targets = []Target{scalar.Target{}, amd64.AVX2, amd64.AVX512, arm64.NEON{}}

// A Kernel is the code of an entry, and what its host must know.
type Kernel struct {
	Paths       []Path
	Shape       []byte      // a Go function, whose name is the kernel's and _shape
	Tables      []*ir.Table // to be passed as buffers, after the entry's own and its shared memory
	Work        int         // roughly, the operations of one thread
	Cooperative bool        // a plane is a workgroup
	Tallies     uint32      // a bit for each buffer to which it only adds
}

// A Path is a kernel's code for one target. Type cxCode of package support says what its numbers mean.
type Path struct {
	Target
	tile.Code
	Function                  string
	TabledRows, TabledColumns bool
	RowsInside, Addressed     bool
}

// Compile returns the code of an entry for the targets, or for the first alone if vectors cannot run it. Its functions have the name and an ending.
func Compile(entry *ir.Entry, name string, targets []Target) (*Kernel, error) {
	optimised, err := opt.Optimise(entry, nil)
	if err != nil {
		return nil, err
	}
	k := &Kernel{Shape: scalar.Shape(name+"_shape", optimised), Tables: optimised.Tables, Cooperative: optimised.Arrangement == opt.Groups}
	if k.Tallies = optimised.Tallies(); scalarOnly(optimised) != nil {
		targets = targets[:1]
	}
	programs := map[opt.Style]*schedule.Program{}
	for _, target := range targets {
		style := target.Style()
		if programs[style] == nil {
			programs[style] = schedule.New(optimised.For(style), style)
		}
		p := programs[style]
		path := Path{Target: target, Function: name + "_" + target.Name(), RowsInside: p.RowsInside(), Addressed: style == opt.Vector && p.Addressed()}
		for _, array := range p.Arrays {
			path.TabledRows = path.TabledRows || array.Counter == p.Row
			path.TabledColumns = path.TabledColumns || array.Counter == p.Column
		}
		path.Code = target.Spell(path.Function, p)
		k.Paths = append(k.Paths, path)
	}
	k.Work = programs[targets[0].Style()].Work()
	return k, nil
}

// scalarOnly returns the reason why a kernel has no vector code, or nil.
func scalarOnly(k opt.Kernel) error {
	switch {
	case k.Entry.Chapter.Wide:
		return errors.New("it computes in 64 bits, which only scalar code has")
	case k.Waits():
		return errors.New("its threads wait for each other, which only scalar code can")
	}
	return nil
}

// Check returns the error that [Compile] would, in a small part of its time.
func Check(entry *ir.Entry) error { return opt.Check(entry) }

// RowWidth returns the width by which an entry divides its gid: a number or else a uniform. Both are zero if it has none.
func RowWidth(entry *ir.Entry) (fixed int, uniform *ir.Var) {
	switch k, err := opt.Optimise(entry, nil); {
	case err != nil || k.Arrangement != opt.Line:
	case k.Columns.Kind == graph.Const:
		fixed = int(k.Columns.Value)
	case graph.Unclamped(k.Columns).Name == tile.Uniforms:
		uniforms := entry.Uniforms()
		for before := int(graph.Unclamped(k.Columns).Index); before > 0; uniforms = uniforms[1:] {
			before -= tile.Words(uniforms[0].Type)
		}
		uniform = uniforms[0]
	}
	return fixed, uniform
}
