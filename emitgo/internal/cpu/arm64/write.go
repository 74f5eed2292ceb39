package arm64

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// spares are the registers of each bank that hold values which have none of their own.
var spares = [...][]int8{regalloc.Vectors: {firstSpare, 29, 30, 31}, regalloc.Generals: {16, 17}}

// A spare keeps its value until it is needed for another, since the ways that run side by side read the same constants in turn.
type spare struct {
	value vector.Reg
	used  int // in that line
}

type writer struct {
	assembly.Writer
	spares  [len(spares)][4]spare
	lines   int  // counts those begun
	members bool // the spares hold those of records
}

func (w *writer) needs(in *vector.Instr) regalloc.Needs {
	//exhaustive:ignore The rest need what their spelling says.
	switch in.Op {
	case vector.Copy, vector.Declare:
		return regalloc.Needs{}
	case vector.LoadBlock, vector.StoreBlock:
		return regalloc.Needs{Clobbers: transposers}
	default:
		return regalloc.Needs{Temps: w.SpellingOf(in).Temps}
	}
}

// own returns the register that r has for its whole life, or InMemory.
func (w *writer) own(r vector.Reg) int8 {
	if r == vector.Frame {
		return frameRegister
	}
	return w.Places[r].Register
}

// holder returns the register that r is in now, or InMemory.
func (w *writer) holder(r vector.Reg) int8 {
	if register := w.own(r); register != regalloc.InMemory {
		return register
	}
	bank := w.Bank(r)
	for i, register := range spares[bank] {
		if s := &w.spares[bank][i]; s.value == r {
			s.used = w.lines
			return register
		}
	}
	return regalloc.InMemory
}

// horizon is how many instructions ahead take looks.
const horizon = 12

// take gives r the first spare whose value is not wanted soon, or else the one that is wanted last.
// That depends on nothing far away, so the code soon after an edit is as it was.
func (w *writer) take(r vector.Reg) int8 {
	bank, best, latest := w.Bank(r), 0, -2
	all := w.spares[bank][:len(spares[bank])]
	for i, s := range all {
		wait := w.NextRead(s.value, horizon)
		if s.used == w.lines { // This line reads it, so only its result can go there.
			wait = -1
		}
		if wait > latest {
			best, latest = i, wait
		}
	}
	all[best], w.members = spare{r, w.lines}, w.members && bank != regalloc.Vectors
	return spares[bank][best]
}

// read returns a register that holds r.
func (w *writer) read(r vector.Reg) int8 {
	register := w.holder(r)
	if register == regalloc.InMemory {
		register = w.take(r)
		w.load(r, register)
	}
	return register
}

// forget has no spare stand for r any longer.
func (w *writer) forget(r vector.Reg) {
	for i := range w.spares[w.Bank(r)] {
		if s := &w.spares[w.Bank(r)][i]; s.value == r {
			s.value = 0
		}
	}
}

// Line writes the first form of a line that suits, with the loads and the store that it needs around it.
func (w *writer) Line(l assembly.Line) {
	w.lines++
	if slices.ContainsFunc(l[0], func(p assembly.Piece) bool { return p.Memory && w.own(w.Reg(&p)) == regalloc.InMemory }) {
		l = l[:1]
	}
	at := w.place(l[len(l)-1]) // The last form names every operand.
	for _, form := range l[:len(l)-1] {
		if p := &form[0]; p.View == 'Z' && w.Regs[w.Reg(p)].Bits == 0 || p.View != 'Z' && p.View != 0 && at.args[p.View-'A'] == at.result {
			l = assembly.Line{form}
			break
		}
	}
	if w.write(l[len(l)-1], at); at.spilled {
		w.store(at.result, w.In.Dst)
	}
}

// Operands are the registers of one line.
type operands struct {
	args    [4]int8
	result  int8
	spilled bool // the result is in a spare
}

// place brings the operands of a line into registers.
func (w *writer) place(form []assembly.Piece) (at operands) {
	inRegister := func(p *assembly.Piece) bool { return p.Register && !p.Memory && !p.Number }
	for i := range form { // What is already in a spare must not make way for the rest.
		if p := &form[i]; inRegister(p) && p.Argument() >= 0 {
			w.holder(w.Reg(p))
		}
	}
	sets := false
	for i := range form {
		if p := &form[i]; inRegister(p) && p.Argument() >= 0 {
			at.args[p.Argument()] = w.read(w.Reg(p))
		} else if inRegister(p) && p.Hole == "d" {
			sets = true
		}
	}
	if !sets {
		return at
	}
	if at.result = w.own(w.In.Dst); at.result == regalloc.InMemory {
		w.forget(w.In.Dst)
		at.result, at.spilled = w.take(w.In.Dst), true
	}
	return at
}

func (w *writer) write(form []assembly.Piece, at operands) {
	for i := range form {
		p := &form[i]
		switch w.Text(p.Text); {
		case p.View != 0:
		case p.Number:
			w.Number("", int(int32(w.Regs[w.Reg(p)].Bits)), "")
		case p.Memory:
			w.address(w.Reg(p))
		case p.Hole == "d":
			w.Number("", int(at.result), "")
		case p.Argument() >= 0:
			w.Number("", int(at.args[p.Argument()]), "")
		case p.Register:
			w.Number("", int(w.own(w.Reg(p))), "")
		case p.Hole != "":
			w.fill(p.Hole)
		case strings.HasSuffix(p.Text, ":\n"):
			w.forgetAll()
		}
	}
}

func (w *writer) forgetAll() { clear(w.spares[:]) }

// fill writes a hole that is not an operand. Those for spares and for the names of routines show that the spares are changed.
func (w *writer) fill(hole string) {
	switch n, isSpare := strings.CutPrefix(hole, "spare"); {
	case isSpare:
		w.Number("", firstSpare+int(n[0]-'1'), "")
	case hole == "member":
		w.useMembers(w.In.Op == vector.SetMember && w.In.Imm == 0)
		w.Number("", firstSpare+int(w.In.Imm), "")
	case hole == "members":
		w.useMembers(w.In.Op == vector.LoadRecords)
		w.Text(registerList(firstSpare, int(w.In.Imm)))
	default:
		if w.Fill(hole); hole != "target" {
			return
		}
	}
	w.forgetAll()
}

// useMembers stops the compiler if a pass has put something between the operations on one lot of records.
func (w *writer) useMembers(first bool) {
	if w.members = w.members || first; !w.members {
		panic("a spare was taken while it held a member")
	}
}

// Copy moves a value, through a spare if neither has a register.
func (w *writer) Copy(from, to vector.Reg) {
	w.lines++
	switch source, target := w.holder(from), w.own(to); {
	case target == regalloc.InMemory:
		w.store(w.read(from), to)
		w.forget(to)
	case source == regalloc.InMemory:
		w.load(from, target)
	case source == target:
	case w.Bank(to) == regalloc.Vectors:
		w.Number("\tMOV4(", int(source), ",")
		w.Number("", int(target), ")\n")
	default:
		w.Number("\tMOVD R", int(source), ", ")
		w.Number("R", int(target), "\n")
	}
}

// transfers has, for each bank, how a load or a store starts and how it names a register.
var transfers = [...]struct{ mnemonic, letter string }{regalloc.Vectors: {"\tFMOVQ ", "F"}, regalloc.Generals: {"\tMOVD ", "R"}}

func (w *writer) load(r vector.Reg, register int8) {
	t := transfers[w.Bank(r)]
	w.Text(t.mnemonic)
	w.address(r)
	w.Text(", ")
	w.Number(t.letter, int(register), "\n")
}

func (w *writer) store(register int8, r vector.Reg) {
	t := transfers[w.Bank(r)]
	w.Text(t.mnemonic)
	w.Number(t.letter, int(register), ", ")
	w.address(r)
	w.Text("\n")
}

// address writes where a value is that has no register. The upper half of a scalar is always 0.
func (w *writer) address(r vector.Reg) {
	switch about, isVector := w.Regs[r], w.Bank(r) == regalloc.Vectors; {
	case about.Const && isVector:
		w.Constant(r)
		w.Text("(R24)")
	case about.Const:
		w.Number("$", int(about.Bits), "")
	case isVector:
		w.Number("", int(w.Places[r].Slot)-vectorBytes, "(R22)")
	default:
		w.Number("", int(w.Places[r].Slot)-8, "(R22)")
	}
}
