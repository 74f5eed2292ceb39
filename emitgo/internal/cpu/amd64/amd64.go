// Package amd64 spells vector programs as Go assembly. A set of instructions is
// a table; the frame, and the way from a table to text, are the same for all.
package amd64

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A Target is a set of vector instructions.
type Target struct {
	name      string
	machine   vector.Machine
	letter    byte   // that the names of its vector registers start with
	vectors   []int8 // for values; 14 and 15 are spare, for what is in memory
	masks     []int8 // likewise, with 7 and 0 spare; none if masks are vectors
	transpose []int8 // those of vectors that moving a block takes
	spellings map[vector.Op][]assembly.Spelling
	routines  func(t *Target) string
}

// generals are the general registers for values. BX points to the frame and R14
// holds the work that is left before a pause. AX, CX and DX are free for any instruction.
var (
	generals     = []int8{6, 7, 8, 9, 10, 11, 12, 13, 15}
	generalNames = [...]string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}
)

// Name returns the name of the target's path, as it ends the names of its functions.
func (t *Target) Name() string { return t.name }

// Arch returns the GOARCH that the code is for.
func (*Target) Arch() string { return "amd64" }

// Style returns how the target runs threads.
func (*Target) Style() opt.Style { return opt.Vector }

// Machine returns what the vectoriser must know of the target.
func (t *Target) Machine() vector.Machine { return t.machine }

// Spell returns the function of that name which runs p.
func (t *Target) Spell(name string, p *schedule.Program) tile.Code {
	set := &assembly.Set{Name: t.name, Spellings: t.spellings, Outline: outline, Header: headerBytes}
	w := &writer{Target: t, Writer: assembly.Writer{Set: set, Program: vector.Vectorise(p, t.machine)}}
	return w.Function(name, &regalloc.Machine{
		Registers:   [...][]int8{regalloc.Vectors: t.vectors, regalloc.Masks: t.masks, regalloc.Generals: generals},
		VectorBytes: 4 * t.machine.Lanes,
		Needs:       w.needs,
	}, w)
}
