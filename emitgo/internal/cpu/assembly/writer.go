package assembly

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/regalloc"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
	"github.com/codexgen/codexgen/internal/diag"
)

// A Processor writes, through a [Writer], the parts of a function that depend on where its values are.
type Processor interface {
	// Line writes one line of the current instruction, with the loads and the store that it needs around it.
	Line(Line)

	// Copy moves a value, wherever the two are. It changes no register that the setup of a row does.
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
	data      []tile.Constant
	constants map[vector.Reg]string
	at        int // the number of In
	out       []byte
	labels    map[int32]string
	pause     int    // the number of the loop being written by eachPause
	marked    string // the definition that a profile charges for the lines being written
}

// Function gives the values of a program their places, and writes it.
func (w *Writer) Function(name string, allocator *regalloc.Machine, processor Processor) tile.Code {
	w.allocator, w.processor, w.constants = allocator, processor, map[vector.Reg]string{}
	w.Allocation = regalloc.Allocate(w.Program, allocator)
	w.out = append(make([]byte, 0, 32*len(w.Code)), '\n')
	w.nameLabels()
	w.mark(w.Root)
	w.Text("TEXT ·" + name + "(SB), 0, $0-8\n")
	pauses := slices.ContainsFunc(w.Code, func(in vector.Instr) bool { return in.Op == vector.Poll })
	if w.lines(w.Outline.Enter); pauses {
		w.lines(w.Outline.IfPaused)
	}
	w.instructions(false)
	w.lines(w.Outline.Leave)
	if w.instructions(true); pauses {
		w.mark(w.Root)
		w.lines(w.Outline.Resume)
		w.eachPause(w.Outline.ResumeLoop)
		w.eachPause(w.Outline.PauseLoop)
		w.lines(w.Outline.Pause)
	}
	return tile.Code{Text: w.out, Frame: tile.Round(w.slotBytes() + w.Header + 4*w.Scratch), Data: w.data}
}

// nameLabels names each label after the part of the source that it is in.
func (w *Writer) nameLabels() {
	parts := graph.Parts{}
	w.labels = map[int32]string{}
	for i := range w.Code {
		if in := &w.Code[i]; in.Op == vector.Label || in.Op == vector.Loop {
			w.labels[in.Label] = parts.Next(in.Origin.Ident())
		}
	}
}

// mark makes a definition the file of the lines that follow. Their numbers then mean nothing, and so no edit moves them.
func (w *Writer) mark(origin *graph.Origin) {
	if origin != nil && origin.Definition != w.marked {
		w.marked = origin.Definition
		w.Text(`#line 1 "` + w.marked + "\"\n")
	}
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
	w.pause = 0
	for i := range w.Code {
		if w.In = &w.Code[i]; w.In.Op == vector.Poll {
			w.pause++
			w.lines(lines)
		}
	}
}

func (w *Writer) instructions(cold bool) {
	var setup string // that of the last instruction
	for i := range w.Code {
		if w.In, w.at = &w.Code[i], i; w.In.Cold != cold || w.In.Op == vector.Declare {
			continue
		}
		if w.In.Op == vector.Copy { // Many copies come to nothing, so none has a mark of its own.
			w.processor.Copy(w.In.Args[0], w.In.Dst)
			continue
		}
		if w.In.Op != vector.Label {
			w.mark(w.In.Origin)
		}
		s := w.SpellingOf(w.In)
		if w.temps = w.Temps[i]; s.setupText != setup {
			w.lines(s.Lines[:s.setup])
		}
		w.lines(s.Lines[s.setup:])
		setup = s.setupText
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

// NextRead returns how many instructions after this one r is next read, or most if that is sooner.
func (w *Writer) NextRead(r vector.Reg, most int) int {
	for ahead := range min(most, len(w.Code)-w.at) {
		if r != 0 && slices.Contains(w.Code[w.at+ahead].Args[:], r) {
			return ahead
		}
	}
	return most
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
	if w.constants[r] == "" {
		about := w.Regs[r]
		c := tile.Constant{Name: "x" + strconv.FormatUint(uint64(about.Bits), 16), Words: []uint32{about.Bits}, Reader: cmp.Or(w.In.Origin, w.Root).Ident()}
		if about.Pattern != "" {
			c.Name, c.Words = pattern(about.Words())
		}
		w.constants[r], w.data = c.Name, append(w.data, c)
	}
	w.Text(w.constants[r])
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
	case "label":
		w.Text(w.labels[w.In.Label])
	case "pause":
		w.Number("", w.pause, "")
	case "slots":
		w.Number("", w.slotBytes(), "")
	case "target":
		w.Text(w.Name)
	default:
		panic(diag.Unhandled(hole))
	}
}
