// Package vector runs a scheduled kernel on many threads at once, a thread to a
// lane. It turns branches into masks, keeps what is the same in every lane in
// scalar registers, chooses how to reach memory, and gives a list of instructions
// that name no processor.
//
// A lane whose thread is not running holds rubbish. That is harmless, since no
// operation traps, every index is checked, and stores and loops take a mask.
package vector

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

// A Machine is what the vectoriser must know of a processor.
type Machine struct {
	Lanes      int  // in a register; it divides 16
	Registers  int  // for vectors
	QuickMasks bool // masks have registers of their own, and a masked store is as quick as a plain one

	// Lanewise says that it has no gather and no masked store, but moves single lanes and short records.
	Lanewise bool

	// PlainAddresses says that only [Address] takes an index, and then no offset. [LoadOne] takes neither.
	PlainAddresses bool

	// NativeExtremes says that [MinReal] and [MaxReal] are slower than [Minimum] and its kind.
	NativeExtremes bool
}

// A Program is the code for one tile of threads.
type Program struct {
	Code    []Instr
	Regs    []Register    // indexed by Reg
	Root    *graph.Origin // that of the entry
	Scratch int           // words that it needs, from [Frame] on
}

// A Reg is a virtual register. It may be set more than once. The zero Reg is none.
type Reg int32

// Frame points to the program's scratch memory, which is aligned for vectors. Nothing sets it.
const Frame Reg = 1

// A Class is what a register holds.
type Class uint8

// The classes.
const (
	Vector  Class = iota // a word for each lane
	Mask                 // a truth value for each lane
	Scalar               // one word; a truth value is 0 or 1
	Pointer              // an address
)

// A Register describes a Reg.
type Register struct {
	Class   Class
	Const   bool // nothing sets it, and it holds Bits, in each lane if it has lanes
	Bits    uint32
	Pattern string // or else these words, lowest byte first
}

// Words returns the lanes of a constant that has a pattern.
func (r Register) Words() []uint32 {
	words := make([]uint32, len(r.Pattern)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32([]byte(r.Pattern[4*i:]))
	}
	return words
}

// An Instr sets Dst, if it has one, from its arguments, which the comments
// on the operations call a, b, c and e. Dst may be one of them.
type Instr struct {
	Op    Op
	Cold  bool // it seldom runs, so it goes out of the way. A run of these is never fallen into or out of
	Local bool // it is a label or a jump within one access to memory
	Spare bool // it is in the second version of a loop, for when the first cannot run
	Lazy  bool // it is for one of several rows, and is best left until it is needed
	Dst   Reg
	Args  [4]Reg
	Imm   int32
	Label int32  // of a jump or label; never zero
	Field string // of the tile

	Origin *graph.Origin // nil if it is of no account
}

// Jumps reports whether op may go to its label.
func (op Op) Jumps() bool { return Jump <= op && op <= JumpIfBeyond }

// NewReg adds a register.
func (p *Program) NewReg(r Register) Reg {
	p.Regs = append(p.Regs, r)
	return Reg(len(p.Regs) - 1)
}

func (p *Program) String() string {
	var out strings.Builder
	for _, in := range p.Code {
		if in.Op == Label || in.Op == Loop {
			fmt.Fprintf(&out, "%s %d:\n", in.Op, in.Label)
			continue
		}
		out.WriteString(map[bool]string{false: "  ", true: "      "}[in.Cold])
		if in.Dst != 0 {
			out.WriteString(p.name(in.Dst) + " = ")
		}
		out.WriteString(strings.TrimSpace(in.Op.String() + " " + in.Field))
		for _, r := range in.Args {
			if r != 0 {
				out.WriteString(" " + p.name(r))
			}
		}
		if in.Imm != 0 {
			fmt.Fprintf(&out, " [%d]", in.Imm)
		}
		if in.Label != 0 {
			fmt.Fprintf(&out, " to %d", in.Label)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (p *Program) name(r Reg) string {
	switch about := p.Regs[r]; {
	case r == Frame:
		return "frame"
	case about.Pattern != "":
		return fmt.Sprintf("%x", about.Words())
	case about.Const:
		return fmt.Sprintf("%#x", about.Bits)
	default:
		return fmt.Sprintf("%c%d", "vmsp"[about.Class], r)
	}
}
