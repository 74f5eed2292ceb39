package assembly

import (
	"slices"
	"strconv"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
	"github.com/codexgen/codexgen/internal/diag"
)

// A Processor writes, through a [Writer], the parts of a function that depend on where its values are.
type Processor interface {
	// Line writes one line of the current instruction, with the loads and the store that it needs around it.
	Line(Line)

	// Copy moves a value, wherever the two are.
	Copy(from, to vector.Reg)
}

// A Writer writes one function.
type Writer struct {
	*Set
	*vector.Program
	regalloc.Allocation
	In *vector.Instr // the one being written

	processor Processor
	allocator *regalloc.Machine
	temps     []vector.Reg
	data      map[string][]uint32
	out       []byte
}

// Function gives the values of a program their places, and writes it.
func (w *Writer) Function(name string, allocator *regalloc.Machine, processor Processor) tile.Code {
	w.allocator, w.processor, w.data = allocator, processor, map[string][]uint32{}
	w.Allocation = regalloc.Allocate(w.Program, allocator)
	w.out = append(make([]byte, 0, 32*len(w.Code)), "\nTEXT ·"+name+"(SB), 0, $0-8\n"...)
	pauses := slices.ContainsFunc(w.Code, func(in vector.Instr) bool { return in.Op == vector.Poll })
	if w.lines(w.Outline.Enter); pauses {
		w.lines(w.Outline.IfPaused)
	}
	w.instructions(false)
	w.lines(w.Outline.Leave)
	if w.instructions(true); pauses {
		w.lines(w.Outline.Resume)
		w.eachPause(w.Outline.ResumeLoop)
		w.eachPause(w.Outline.PauseLoop)
		w.lines(w.Outline.Pause)
	}
	return tile.Code{Text: w.out, Frame: w.slotBytes() + w.Header + 4*w.Scratch, Data: w.data}
}

func (w *Writer) slotBytes() int {
	return (w.Slots + tile.Alignment - 1) / tile.Alignment * tile.Alignment
}

func (w *Writer) lines(lines []Line) {
	for _, l := range lines {
		w.processor.Line(l)
	}
}

func (w *Writer) eachPause(lines []Line) {
	for i := range w.Code {
		if w.In = &w.Code[i]; w.In.Op == vector.Poll {
			w.lines(lines)
		}
	}
}

func (w *Writer) instructions(cold bool) {
	for i := range w.Code {
		switch w.In = &w.Code[i]; {
		case w.In.Cold != cold, w.In.Op == vector.Declare:
		case w.In.Op == vector.Copy:
			w.processor.Copy(w.In.Args[0], w.In.Dst)
		default:
			w.temps = w.Temps[i]
			w.lines(w.SpellingOf(w.In).Lines)
		}
	}
}

// SpellingOf returns the first spelling that suits an instruction.
func (w *Writer) SpellingOf(in *vector.Instr) *Spelling {
	all := diag.Row(w.Spellings, in.Op)
	for i := range all[:len(all)-1] {
		if w.suits(&all[i], in) {
			return &all[i]
		}
	}
	return &all[len(all)-1]
}

func (w *Writer) suits(s *Spelling, in *vector.Instr) bool {
	for _, l := range s.Lines {
		for i := range l[0] {
			p := &l[0][i]
			if n := p.Argument(); n >= 0 && (in.Args[n] == 0 || p.Number && !w.Regs[in.Args[n]].Const) {
				return false
			}
		}
	}
	return true
}

// Reg returns the value that a piece names.
func (w *Writer) Reg(p *Piece) vector.Reg {
	if n := p.Argument(); n >= 0 {
		return w.In.Args[n]
	} else if p.Hole == "d" {
		return w.In.Dst
	}
	return w.temps[p.Hole[0]-'t']
}

// Bank returns the bank that a value's register is in, if it has one.
func (w *Writer) Bank(r vector.Reg) regalloc.Bank { return w.allocator.BankOf(w.Regs[r].Class) }

// Text writes s.
func (w *Writer) Text(s string) { w.out = append(w.out, s...) }

// Number writes n between two texts.
func (w *Writer) Number(before string, n int, after string) {
	w.out = append(strconv.AppendInt(append(w.out, before...), int64(n), 10), after...)
}

// Slot writes how far the slot of a value is from the frame's pointer.
func (w *Writer) Slot(r vector.Reg) { w.Number("", int(w.Places[r].Slot), "") }

// Constant writes the name of a constant's data. It comes from the value, so that an edit changes no other.
func (w *Writer) Constant(r vector.Reg) {
	about := w.Regs[r]
	if about.Pattern != "" {
		name := tile.PatternName(about.Pattern)
		w.data[name] = about.Words()
		w.Text(name)
		return
	}
	start := len(w.out)
	w.out = strconv.AppendUint(append(w.out, 'x'), uint64(about.Bits), 16)
	if name := w.out[start:]; w.data[string(name)] == nil {
		w.data[string(name)] = []uint32{about.Bits}
	}
}

// Fill writes a hole that is not an operand.
func (w *Writer) Fill(hole string) {
	switch hole {
	case "imm":
		w.Number("", int(w.In.Imm), "")
	case "bytes":
		offset := 4 * int(w.In.Imm)
		if w.In.Args[0] == vector.Frame {
			offset += w.Header
		}
		w.Number("", offset, "")
	case "field":
		if w.Text("cxTile_" + w.In.Field); w.In.Imm != 0 {
			w.Number("+", 4*int(w.In.Imm), "")
		}
	case "slice":
		w.Number("", SliceBytes*int(w.In.Imm), "")
	case "label", "pause":
		w.Number("", int(w.In.Label), "")
	case "slots":
		w.Number("", w.slotBytes(), "")
	case "target":
		w.Text(w.Name)
	default:
		panic(diag.Unhandled(hole))
	}
}
