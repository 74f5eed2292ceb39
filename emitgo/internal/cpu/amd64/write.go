package amd64

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// The general registers have fixed jobs. SI points to the host's words, DI to
// its buffers and BX to the frame, and the counter at depth n is R(7+n).
//
// The frame is aligned for vectors. It starts with room for the routines, the
// start and length of shared memory, and the tile. Constants, values that have no
// register, arrays and shared memory follow.
const (
	alignment    = 64
	sharedHeader = 96
	tileWords    = 112
	firstSlot    = 128
	sliceSize    = 24
)

// The registers that hold a value from memory for the length of one line. K0
// cannot mask an instruction, so it comes second.
var (
	spareVectors = [2]int8{14, 15}
	spareMasks   = [2]int8{7, 0}
)

type writer struct {
	*function
	arrays int // the offset of the first in the frame
	out    []byte
}

func (fn *function) write(out *bytes.Buffer, name string) {
	constants, end := fn.layOut()
	w := &writer{function: fn, arrays: end, out: make([]byte, 0, 32*len(fn.code))}
	shared := end + 4*fn.ArrayWords
	fmt.Fprintf(out, prologue, name, aligned(shared+4*fn.SharedWords)+alignment, alignment-1, tileWords)
	if len(constants) > 0 {
		fmt.Fprintf(out, constantsPrologue, name, firstSlot, fn.letter, 4*fn.lanes, len(constants))
		defer writeData(out, name, constants)
	}
	if fn.SharedWords > 0 {
		fmt.Fprintf(out, sharedPrologue, shared, sharedHeader, fn.SharedWords, sharedHeader+8)
	}
	w.lines(false)
	w.out = append(w.out, "\tVZEROUPPER\n\tRET\n"...)
	w.lines(true)
	out.Write(w.out)
}

func aligned(size int) int { return (size + alignment - 1) / alignment * alignment }

const prologue = `
TEXT ·%[1]s(SB), 0, $%[2]d-64
	NO_LOCAL_POINTERS
	MOVQ words_base+16(FP), SI
	MOVQ buffers_base+40(FP), DI
	LEAQ %[3]d(SP), BX
	ANDQ $~%[3]d, BX
	LEAQ tile+0(FP), AX
	VMOVUPS (AX), X0
	VMOVUPS X0, %[4]d(BX)
`

// constantsPrologue copies each constant to every lane of its slot.
const constantsPrologue = `	LEAQ %[1]s<>(SB), AX
	LEAQ %[2]d(BX), DX
	XORL CX, CX
constant:
	VPBROADCASTD (AX)(CX*4), %[3]c0
	VMOVUPS %[3]c0, (DX)
	ADDQ $%[4]d, DX
	INCL CX
	CMPL CX, $%[5]d
	JCS constant
`

const sharedPrologue = `	LEAQ %d(BX), AX
	MOVQ AX, %d(BX)
	MOVQ $%d, %d(BX)
`

// layOut gives a slot to each constant and then to each other value in memory.
// It returns the constants, and where the slots end.
func (fn *function) layOut() (constants []uint32, end int) {
	end = firstSlot
	for _, constant := range []bool{true, false} {
		for r := range fn.places {
			if p := &fn.places[r]; p.last > 0 && p.register == inMemory && fn.Regs[r].Const == constant {
				p.offset = int32(end)
				end += 4 * fn.lanes
				if constant {
					constants = append(constants, fn.Regs[r].Bits)
				}
			}
		}
	}
	return constants, aligned(end)
}

func (w *writer) lines(cold bool) {
	for _, in := range w.code {
		if in.cold == cold && !w.movesNothing(in.site) {
			w.line(in.site, w.bestForm(in))
		}
	}
}

func (w *writer) movesNothing(s *site) bool {
	from, to := w.places[s.A].register, w.places[s.Dst].register
	moves := s.Op == vector.Copy || s.Op == vector.CopyMask || w.masks == nil && (s.Op == vector.ToMask || s.Op == vector.ToWords)
	return moves && from == to && from != inMemory
}

// needsSpare reports whether p names a value in memory where a register must stand.
func (w *writer) needsSpare(s *site, p *piece) bool {
	return p.register && !p.memory && w.places[w.reg(s, p)].register == inMemory
}

func (w *writer) bestForm(in instruction) (best []piece) {
	least := len(in.forms[0]) + 1
	for _, form := range in.forms {
		loads := 0
		for i := range form {
			if w.needsSpare(in.site, &form[i]) {
				loads++
			}
		}
		if loads < least {
			best, least = form, loads
		}
	}
	return best
}

// line writes one instruction, with the loads and the store that it needs around it.
func (w *writer) line(s *site, form []piece) {
	var (
		registers [8]int8 // for each piece
		used      [2]int  // spare vectors, and spare masks
		stored    vector.Reg
		storeFrom int8
	)
	for i := range form {
		p := &form[i]
		if !p.register {
			continue
		}
		r := w.reg(s, p)
		if registers[i] = w.places[r].register; !w.needsSpare(s, p) {
			continue
		}
		spares, count := spareVectors, &used[0]
		if w.isMask(r) {
			spares, count = spareMasks, &used[1]
		}
		if p.written {
			registers[i], stored, storeFrom = spares[0], r, spares[0]
			continue
		}
		registers[i] = spares[*count]
		*count++
		w.move(r, inMemory, registers[i])
	}
	for i := range form {
		p := &form[i]
		if w.out = append(w.out, p.text...); p.register {
			w.operand(w.reg(s, p), registers[i], p.view)
		} else {
			w.fill(s, p.hole)
		}
	}
	if stored != 0 {
		w.move(stored, storeFrom, inMemory)
	}
}

func (w *writer) move(r vector.Reg, from, to int8) {
	if w.isMask(r) {
		w.out = append(w.out, "\tKMOVW "...)
	} else {
		w.out = append(w.out, "\tVMOVUPS "...)
	}
	w.operand(r, from, 0)
	w.out = append(w.out, ", "...)
	w.operand(r, to, 0)
	w.out = append(w.out, '\n')
}

func (w *writer) operand(r vector.Reg, register int8, view byte) {
	switch {
	case register == inMemory:
		w.number("", int(w.places[r].offset), "(BX)")
		return
	case w.isMask(r):
		view = 'K'
	case view == 0:
		view = w.letter
	}
	w.out = strconv.AppendInt(append(w.out, view), int64(register), 10)
}

func (w *writer) number(before string, n int, after string) {
	w.out = append(strconv.AppendInt(append(w.out, before...), int64(n), 10), after...)
}

// fill writes a hole that is not a value's register.
func (w *writer) fill(s *site, hole string) {
	imm := int(s.Imm)
	header, headers := sliceSize*imm, "(DI)"
	if imm == vector.SharedBuffer || hole == "shared" {
		header, headers = sharedHeader, "(BX)"
	}
	switch hole {
	case "imm":
		w.number("", imm, "")
	case "lanes":
		w.number("", w.lanes, "")
	case "word":
		if imm < opt.TileWords {
			w.number("", tileWords+4*imm, "(BX)")
		} else {
			w.number("", 4*(imm-opt.TileWords), "(SI)")
		}
	case "base", "shared":
		w.number("", header, headers)
	case "len":
		w.number("", header+8, headers)
	case "at":
		w.number("", w.arrays+4*imm, "(BX)")
	case "ctr":
		w.number("R", 7+int(s.Depth), "")
	case "label":
		w.number("block", int(s.Label), "")
	case "slow", "done":
		w.number(hole, s.number, "")
	case "spare1", "spare2":
		w.operand(0, spareVectors[hole[5]-'1'], 0)
	case "target":
		w.out = append(w.out, w.Name...)
	}
}
