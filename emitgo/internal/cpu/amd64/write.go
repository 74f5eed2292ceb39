package amd64

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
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
)

// The registers of each bank that hold a value from memory for the length of one
// line. K0 cannot mask an instruction, so it comes second.
var spares = [...][2]int8{regalloc.Vectors: {14, 15}, regalloc.Masks: {7, 0}, regalloc.Generals: {1, 2}}

var outline = &assembly.Outline{
	Enter: assembly.Lines(`
		MOVQ t+0(FP), AX
		MOVQ cxTile_frame(AX), BX
		ADDQ ${slots}, BX
		MOVQ AX, (BX)
		MOVL $const_cxBudget, R14`),
	Leave:      assembly.Lines("VZEROUPPER\nRET"),
	IfPaused:   assembly.Lines("CMPL cxTile_paused(AX), $0\nJNE resume"),
	Resume:     assembly.Lines("resume:\nCALL ·cxResume{target}(SB)"),
	ResumeLoop: assembly.Lines("CMPL AX, ${pause}\nJEQ {label}_resume"),
	PauseLoop:  assembly.Lines("{label}_pause:\nMOVL ${pause}, AX\nJMP pause"),
	Pause:      assembly.Lines("pause:\nCALL ·cxPause{target}(SB)\nRET"),
}

type writer struct {
	*Target
	assembly.Writer
	held vector.Reg // what the first spare vector holds, if that is known. Ways that run side by side read the same values in turn
}

func (w *writer) needs(in *vector.Instr) regalloc.Needs {
	//exhaustive:ignore The rest need what their spelling says.
	switch in.Op {
	case vector.Copy, vector.Declare:
		return regalloc.Needs{}
	case vector.LoadBlock, vector.StoreBlock:
		return regalloc.Needs{Clobbers: w.transpose}
	default:
		return regalloc.Needs{Temps: w.SpellingOf(in).Temps}
	}
}

func (w *writer) registerOf(r vector.Reg) int8 {
	if r == vector.Frame {
		return 3
	}
	return w.Places[r].Register
}

// needsSpare reports whether p names a value in memory where a register must stand.
func (w *writer) needsSpare(p *assembly.Piece) bool {
	return p.Register && !p.Memory && !p.Number && w.registerOf(w.Reg(p)) == regalloc.InMemory
}

func (w *writer) bestForm(l assembly.Line) (best []assembly.Piece) {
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

// Line writes the form of a line that needs the fewest loads.
func (w *writer) Line(l assembly.Line) {
	var (
		form      = w.bestForm(l)
		registers [8]int8 // for each piece
		used      [len(spares)]int
		stored    vector.Reg
		spread    bool
	)
	if w.held != 0 && spoilsSpare(form) {
		w.held = 0
	}
	for i := range form {
		p := &form[i]
		if !p.Register {
			continue
		}
		r := w.Reg(p)
		switch registers[i] = w.registerOf(r); {
		case !w.needsSpare(p):
			spread = spread || w.isSpread(r, registers[i])
		case p.Written:
			registers[i], stored = spares[w.Bank(r)][0], r
		default:
			registers[i] = spares[w.Bank(r)][used[w.Bank(r)]]
			used[w.Bank(r)]++
			w.load(r, registers[i])
		}
	}
	for i := range form {
		p := &form[i]
		if i == 0 && spread {
			w.Text(spreading(p.Text))
		} else {
			w.Text(p.Text)
		}
		switch {
		case p.Number:
			w.Number("", int(int32(w.Regs[w.Reg(p)].Bits)), "")
		case p.Register:
			w.operand(w.Reg(p), registers[i], p.View)
		case p.Hole != "":
			w.fill(p.Hole)
		}
	}
	if stored != 0 {
		w.move(stored, spares[w.Bank(stored)][0], stored, regalloc.InMemory)
	}
	if w.held != 0 && (stored != 0 || w.held == w.In.Dst || spoilsSpare(form)) {
		w.held = 0
	}
}

// load puts a value from memory in a spare, unless it is there.
func (w *writer) load(r vector.Reg, spare int8) {
	if w.Bank(r) == regalloc.Vectors && spare == spares[regalloc.Vectors][0] {
		if w.held == r {
			return
		}
		w.held = r
	}
	w.move(r, regalloc.InMemory, r, spare)
}

// spoilsSpare reports whether a line is anything but a plain instruction that leaves vector register 14 alone.
func spoilsSpare(form []assembly.Piece) bool {
	return slices.ContainsFunc(form, func(p assembly.Piece) bool {
		return p.Hole == "spare1" || p.Hole == "target" || strings.Contains(p.Text, "14") || strings.HasSuffix(p.Text, ":\n")
	})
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

// Copy moves a value, through a spare if neither has a register.
func (w *writer) Copy(from, to vector.Reg) {
	source, target := w.registerOf(from), w.registerOf(to)
	if w.held == to {
		w.held = 0
	}
	switch {
	case source == target && source != regalloc.InMemory:
	case source == target && w.Regs[from].Const && w.Regs[to].Class == vector.Scalar:
		w.move(from, source, to, target)
	case source == target:
		spare := spares[w.Bank(to)][0]
		w.load(from, spare)
		w.move(to, spare, to, target)
	default:
		w.move(from, source, to, target)
	}
}

func (w *writer) move(from vector.Reg, source int8, to vector.Reg, target int8) {
	switch {
	case w.Regs[to].Class == vector.Pointer:
		w.Text("\tMOVQ ")
	case w.Bank(to) == regalloc.Generals:
		w.Text("\tMOVL ")
	case w.Bank(to) == regalloc.Masks:
		w.Text("\tKMOVW ")
	case w.isSpread(from, source):
		w.Text("\tVPBROADCASTD ")
	default:
		w.Text("\tVMOVUPS ")
	}
	w.operand(from, source, 0)
	w.Text(", ")
	w.operand(to, target, 0)
	w.Text("\n")
}

func (w *writer) operand(r vector.Reg, register int8, view byte) {
	switch about, bank := w.Regs[r], w.Bank(r); {
	case register == regalloc.InMemory && about.Const && bank == regalloc.Generals:
		w.Number("$", int(int32(about.Bits)), "")
	case register == regalloc.InMemory && about.Const:
		w.Constant(r)
		w.Text("<>(SB)")
	case register == regalloc.InMemory:
		w.Text("-")
		w.Slot(r)
		w.Text("(BX)")
	case bank == regalloc.Generals:
		w.Text(generalNames[register])
	case bank == regalloc.Masks:
		w.Number("K", int(register), "")
	case view == 0:
		w.Number(string(w.letter), int(register), "")
	default:
		w.Number(string(view), int(register), "")
	}
}

func (w *writer) fill(hole string) {
	if n, ok := strings.CutPrefix(hole, "spare"); ok {
		w.Number(string(w.letter), int(spares[regalloc.Vectors][n[0]-'1']), "")
	} else {
		w.Fill(hole)
	}
}
