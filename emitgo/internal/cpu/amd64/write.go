package amd64

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
	"github.com/codexgen/codexgen/internal/diag"
)

// The frame is memory that the host lends, so that it outlasts a pause. Values that have
// no register lie below BX. From there up come the address of the tile, the
// registers while the tile is paused, room for the routines, and then the program's scratch.
const (
	savedGenerals = 8
	savedMasks    = 96
	routineRoom   = 128
	savedVectors  = 384
	headerBytes   = savedVectors + 32*64

	sliceBytes = 24
)

// The registers of each bank that hold a value from memory for the length of one
// line. K0 cannot mask an instruction, so it comes second.
var spares = [...][2]int8{regalloc.Vectors: {14, 15}, regalloc.Masks: {7, 0}, regalloc.Generals: {1, 2}}

type writer struct {
	*Target
	*vector.Program
	regalloc.Allocation
	allocator *regalloc.Machine
	data      map[string][]uint32
	out       []byte

	in    *vector.Instr // the one being written
	temps []vector.Reg
}

func (w *writer) frameStart() int {
	return (w.Slots + tile.Alignment - 1) / tile.Alignment * tile.Alignment
}

const prologue = `
TEXT ·%s(SB), 0, $0-8
	MOVQ t+0(FP), AX
	MOVQ cxTile_frame(AX), BX
	ADDQ $%d, BX
	MOVQ AX, (BX)
	MOVL $const_cxBudget, R14
`

// function writes the program. At a pause it saves every register and returns the number
// of its loop in the tile. The next call finds that number there, and goes on.
func (w *writer) function(name string) {
	w.out = fmt.Appendf(make([]byte, 0, 32*len(w.Code)), prologue, name, w.frameStart())
	var pauses, resumes []byte
	for _, in := range w.Code {
		if in.Op == vector.Poll {
			pauses = fmt.Appendf(pauses, "pause%d:\n\tMOVL $%[1]d, AX\n\tJMP pause\n", in.Label)
			resumes = fmt.Appendf(resumes, "\tCMPL AX, $%d\n\tJEQ resume%[1]d\n", in.Label)
		}
	}
	if pauses != nil {
		w.text("\tCMPL cxTile_paused(AX), $0\n\tJNE resume\n")
	}
	w.instructions(false)
	w.text("\tVZEROUPPER\n\tRET\n")
	w.instructions(true)
	if pauses != nil {
		w.out = fmt.Appendf(w.out, "resume:\n\tCALL ·cxResume%s(SB)\n%s%spause:\n\tCALL ·cxPause%[1]s(SB)\n\tRET\n", w.name, resumes, pauses)
	}
}

func (w *writer) text(s string) { w.out = append(w.out, s...) }

func (w *writer) number(before string, n int, after string) {
	w.out = append(strconv.AppendInt(append(w.out, before...), int64(n), 10), after...)
}

func (w *writer) instructions(cold bool) {
	for i := range w.Code {
		switch w.in, w.temps = &w.Code[i], w.Temps[i]; {
		case w.in.Cold != cold, w.in.Op == vector.Declare:
		case w.in.Op == vector.Copy:
			w.copy(w.in.Args[0], w.in.Dst)
		default:
			for _, l := range w.spellingOf(w.in).lines {
				w.line(w.bestForm(l))
			}
		}
	}
}

func (w *writer) needs(in *vector.Instr) regalloc.Needs {
	switch in.Op {
	case vector.Copy, vector.Declare:
		return regalloc.Needs{}
	case vector.LoadBlock, vector.StoreBlock:
		return regalloc.Needs{Clobbers: w.transpose}
	default:
		return regalloc.Needs{Temps: w.spellingOf(in).temps}
	}
}

func argument(in *vector.Instr, hole string) (r vector.Reg, ok bool) {
	if i := strings.Index("abce", hole); i >= 0 && len(hole) == 1 {
		return in.Args[i], true
	}
	return 0, false
}

func (w *writer) spellingOf(in *vector.Instr) *spelling {
	all := diag.Row(w.spellings, in.Op)
	for i := range all[:len(all)-1] {
		suits := true
		for _, l := range all[i].lines {
			for _, p := range l[0] {
				r, ok := argument(in, p.hole)
				suits = suits && (!ok || r != 0 && (!p.number || w.Regs[r].Const))
			}
		}
		if suits {
			return &all[i]
		}
	}
	return &all[len(all)-1]
}

// reg returns the value that a piece names.
func (w *writer) reg(p *piece) vector.Reg {
	if r, ok := argument(w.in, p.hole); ok {
		return r
	} else if p.hole == "d" {
		return w.in.Dst
	}
	return w.temps[p.hole[0]-'t']
}

func (w *writer) bank(r vector.Reg) regalloc.Bank { return w.allocator.BankOf(w.Regs[r].Class) }

func (w *writer) registerOf(r vector.Reg) int8 {
	if r == vector.Frame {
		return 3
	}
	return w.Places[r].Register
}

// needsSpare reports whether p names a value in memory where a register must stand.
func (w *writer) needsSpare(p *piece) bool {
	return p.register && !p.memory && !p.number && w.registerOf(w.reg(p)) == regalloc.InMemory
}

func (w *writer) bestForm(l line) (best []piece) {
	least := len(l[0]) + 1
	for _, form := range l {
		loads := 0
		for i := range form {
			if w.needsSpare(&form[i]) {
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
func (w *writer) line(form []piece) {
	var (
		registers [8]int8 // for each piece
		used      [len(spares)]int
		stored    vector.Reg
		spread    bool
	)
	for i := range form {
		p := &form[i]
		if !p.register {
			continue
		}
		r := w.reg(p)
		switch registers[i] = w.registerOf(r); {
		case !w.needsSpare(p):
			spread = spread || w.isSpread(r, registers[i])
		case p.written:
			registers[i], stored = spares[w.bank(r)][0], r
		default:
			registers[i] = spares[w.bank(r)][used[w.bank(r)]]
			used[w.bank(r)]++
			w.move(r, regalloc.InMemory, r, registers[i])
		}
	}
	for i := range form {
		p := &form[i]
		if i == 0 && spread {
			w.text(spreading(p.text))
		} else {
			w.text(p.text)
		}
		switch {
		case p.number:
			w.number("", int(int32(w.Regs[w.reg(p)].Bits)), "")
		case p.register:
			w.operand(w.reg(p), registers[i], p.view)
		case p.hole != "":
			w.fill(p.hole)
		}
	}
	if stored != 0 {
		w.move(stored, spares[w.bank(stored)][0], stored, regalloc.InMemory)
	}
}

// isSpread reports whether r is a constant in memory that the instruction must spread across the lanes.
func (w *writer) isSpread(r vector.Reg, register int8) bool {
	about := w.Regs[r]
	return w.masks != nil && register == regalloc.InMemory && about.Const && about.Class == vector.Vector && about.Pattern == ""
}

// spreading changes the mnemonic that text starts with to one that spreads its operand in memory.
func spreading(text string) string {
	switch mnemonic, rest, _ := strings.Cut(text, " "); mnemonic {
	case "\tVMOVUPS":
		return "\tVPBROADCASTD " + rest
	case "\tVMOVDQU32.Z":
		return "\tVPBROADCASTD.Z " + rest
	default:
		return mnemonic + ".BCST " + rest
	}
}

func (w *writer) copy(from, to vector.Reg) {
	source, target := w.registerOf(from), w.registerOf(to)
	switch {
	case source == target && source != regalloc.InMemory:
	case source == target:
		spare := spares[w.bank(to)][0]
		w.move(from, source, to, spare)
		w.move(to, spare, to, target)
	default:
		w.move(from, source, to, target)
	}
}

func (w *writer) move(from vector.Reg, source int8, to vector.Reg, target int8) {
	switch {
	case w.Regs[to].Class == vector.Pointer:
		w.text("\tMOVQ ")
	case w.bank(to) == regalloc.Generals:
		w.text("\tMOVL ")
	case w.bank(to) == regalloc.Masks:
		w.text("\tKMOVW ")
	case w.isSpread(from, source):
		w.text("\tVPBROADCASTD ")
	default:
		w.text("\tVMOVUPS ")
	}
	w.operand(from, source, 0)
	w.text(", ")
	w.operand(to, target, 0)
	w.text("\n")
}

func (w *writer) operand(r vector.Reg, register int8, view byte) {
	switch about, bank := w.Regs[r], w.bank(r); {
	case register == regalloc.InMemory && about.Const && bank == regalloc.Generals:
		w.number("$", int(int32(about.Bits)), "")
	case register == regalloc.InMemory && about.Const:
		w.text(w.constant(about))
		w.text("<>(SB)")
	case register == regalloc.InMemory:
		w.number("-", int(w.Places[r].Slot), "(BX)")
	case bank == regalloc.Generals:
		w.text(generalNames[register])
	case bank == regalloc.Masks:
		w.number("K", int(register), "")
	case view == 0:
		w.number(string(w.letter), int(register), "")
	default:
		w.number(string(view), int(register), "")
	}
}

// constant returns the name of a constant's data. It comes from the value, so that an edit changes no other.
func (w *writer) constant(about vector.Register) (name string) {
	if about.Pattern == "" {
		name = "x" + strconv.FormatUint(uint64(about.Bits), 16)
		if w.data[name] == nil {
			w.data[name] = []uint32{about.Bits}
		}
		return name
	}
	name = tile.PatternName(about.Pattern)
	w.data[name] = about.Words()
	return name
}

// fill writes a hole that is not an operand.
func (w *writer) fill(hole string) {
	switch imm := int(w.in.Imm); hole {
	case "imm":
		w.number("", imm, "")
	case "bytes":
		if w.in.Args[0] == vector.Frame {
			imm += headerBytes / 4
		}
		w.number("", 4*imm, "")
	case "field":
		if w.text("cxTile_" + w.in.Field); imm != 0 {
			w.number("+", 4*imm, "")
		}
	case "slice":
		w.number("", sliceBytes*imm, "")
	case "label":
		w.number("", int(w.in.Label), "")
	case "spare1", "spare2":
		w.number(string(w.letter), int(spares[regalloc.Vectors][hole[5]-'1']), "")
	case "target":
		w.text(w.name)
	default:
		panic(diag.Unhandled(hole))
	}
}
