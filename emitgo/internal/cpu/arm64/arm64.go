// Package arm64 spells vector programs as Go assembly for NEON. It uses nothing past ARMv8.0, which is all that Go asks of a processor.
package arm64

import (
	"math/bits"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// NEON has four lanes, and keeps a mask in a vector register as all ones or all zeros.
type NEON struct{}

// How the registers are used. R18 is the system's, and R27 to R30 are Go's.
//
//	R0 to R3     free for any row of the table
//	R16, R17     spares, for scalars that have no register
//	R22          points to the slots; just below is the address of the tile
//	R23          points to the program's scratch
//	R24          points to the file's constants
//	R25          the work that is left before a pause
//	R26          points to the tile's buffers
//	V28 to V31   spares, and the fields of records
var (
	generals = []int8{4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21}
	vectors  = []int8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27}

	transposers = vectors[24:] // those that moving a block takes
)

const (
	frameRegister = 23
	firstSpare    = 28
	vectorBytes   = 16

	// The frame is memory that the host lends, so that it outlasts a pause. It has a header, the slots, and the scratch.
	// The header has the registers while the tile is paused, a vector that stores which must do nothing go to, and the address of the tile.
	headerBytes = 640
)

var set = &assembly.Set{Name: "NEON", Spellings: assembly.Parse(table), Outline: outline}

// Name returns the name of the target's path, as it ends the names of its functions.
func (NEON) Name() string { return set.Name }

// Arch returns the GOARCH that the code is for.
func (NEON) Arch() string { return "arm64" }

// Style returns how the target runs threads.
func (NEON) Style() opt.Style { return opt.Vector }

// Machine returns what the vectoriser must know of the target.
func (NEON) Machine() vector.Machine {
	return vector.Machine{Lanes: 4, Registers: 32, Lanewise: true, PlainAddresses: true, NativeExtremes: true}
}

// Spell returns the function of that name which runs p.
func (t NEON) Spell(name string, p *schedule.Program) tile.Code {
	w := &writer{Writer: assembly.Writer{Set: set, Program: shiftProducts(vector.Vectorise(p, t.Machine()))}}
	code := w.Function(name, &regalloc.Machine{
		Registers:   [...][]int8{regalloc.Vectors: vectors, regalloc.Generals: generals},
		VectorBytes: vectorBytes,
		Needs:       w.needs,
	}, w)
	code.Frame += headerBytes
	return code
}

// shiftProducts has p shift a scalar where it multiplies by a power of two, since no product takes a constant.
func shiftProducts(p *vector.Program) *vector.Program {
	for i := range p.Code {
		in := &p.Code[i]
		if by := p.Regs[in.Args[1]]; in.Op == vector.MulScalar && by.Const && bits.OnesCount32(by.Bits) == 1 {
			by.Bits = uint32(bits.TrailingZeros32(by.Bits))
			in.Op, in.Args[1] = vector.ShlScalar, p.NewReg(by)
		}
	}
	return p
}

// File returns an assembly file that holds the functions.
func (NEON) File(functions []tile.Code) []byte {
	var texts [][]byte
	for _, code := range functions {
		texts = append(texts, code.Text)
	}
	return assembly.Join(macrosFor(texts...)+pool(assembly.Constants(functions)), functions).Bytes()
}
