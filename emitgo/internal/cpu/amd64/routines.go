package amd64

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
)

// The routines are shared by all the functions of a package. Those that reach a buffer take
// its place among the tile's in AX, and their indices in vector register 14. Register 15
// has the words that are stored or gathered, or a block's bits; DX points to a block, or is the first index of a run.
var routineNames = []string{"Gather", "LoadEdge", "Scatter", "LoadBlock", "StoreBlock", "Pause", "Resume"}

// Support returns the assembly of the target's routines, and their names.
func (t *Target) Support() (text []byte, names []string) {
	for _, name := range routineNames {
		names = append(names, "cx"+name+t.name)
	}
	out := bytes.NewBufferString(t.routines(t) + t.pausing())
	lanes := uint32(t.machine.Lanes)
	for _, vector := range []struct {
		name string
		lane func(i uint32) uint32
	}{
		{"lanes", func(i uint32) uint32 { return i }},
		{"rows", func(i uint32) uint32 { return i * lanes }},
		{"shifts", func(i uint32) uint32 { return 31 - i }},
		{"last", func(uint32) uint32 { return lanes - 1 }},
		{"all", func(uint32) uint32 { return 1<<lanes - 1 }},
	} {
		words := make([]uint32, lanes)
		for i := range lanes {
			words[i] = vector.lane(i)
		}
		if name := vector.name + strconv.Itoa(len(words)); bytes.Contains(out.Bytes(), []byte(name+"<>")) {
			out.WriteByte('\n')
			assembly.WriteData(out, name, words)
		}
	}
	return out.Bytes(), names
}

// routine gives a body its heading. In it {room} is some of the frame, {lanes} their number, and {v} the letter of a vector.
func (t *Target) routine(name, body string) string {
	holes := strings.NewReplacer("{room}", strconv.Itoa(routineRoom), "{lanes}", strconv.Itoa(t.machine.Lanes), "{v}", string(t.letter))
	return fmt.Sprintf("\nTEXT ·cx%s%s(SB), NOSPLIT, $0-0%s\n", name, t.name, holes.Replace(body))
}

// findBuffer leaves the start of a buffer in AX, and its length in CX.
const findBuffer = `
	MOVQ (BX), CX
	ADDQ cxTile_buffers(CX), AX
	MOVQ 8(AX), CX
	MOVQ (AX), AX`

// pausing returns the routines that save every register, with the number in AX, and that bring them back.
func (t *Target) pausing() string {
	var save, restore string
	keep := func(mnemonic, register string, at int) {
		save += fmt.Sprintf("\n\t%s %s, %d(BX)", mnemonic, register, at)
		restore += fmt.Sprintf("\n\t%s %d(BX), %s", mnemonic, at, register)
	}
	for i, r := range generals {
		keep("MOVQ", generalNames[r], savedGenerals+8*i)
	}
	for i, r := range t.masks {
		keep("KMOVW", fmt.Sprint("K", r), savedMasks+2*i)
	}
	for i, r := range t.vectors {
		keep("VMOVUPS", fmt.Sprint("{v}", r), savedVectors+4*t.machine.Lanes*i)
	}
	return t.routine("Pause", "\n\tMOVQ (BX), CX\n\tMOVL AX, cxTile_paused(CX)"+save+"\n\tVZEROUPPER\n\tRET") +
		t.routine("Resume", "\n\tMOVQ (BX), CX\n\tMOVL cxTile_paused(CX), AX\n\tMOVL $0, cxTile_paused(CX)"+restore+"\n\tRET")
}

// BlockLines are the parts of the routines for blocks that differ between targets. Each works on one mask.
type blockLines struct {
	whole      string // sets it where all of a lane's words are inside the buffer
	allStored  string // and where the lane stored them all
	jumpUnless string // it holds everywhere
	lane       string // sets it where register 14 is inside the buffer
	ownStored  string // and where lane number SI stored that word
	skipNone   string
	load       string // register 14 under it, at word DI
	store      string
}

// blockRoutines go a lane at a time, under masks, unless each lane has a whole vector to move.
func (t *Target) blockRoutines(l blockLines) string {
	lanes := t.machine.Lanes
	eachLane := func(test, move string) string {
		return `
	MOVQ SI, {room}+128(BX)
	MOVQ DI, {room}+136(BX)
	XORL SI, SI
lane:
	MOVLQSX {room}(BX)(SI*4), DI
	VPBROADCASTD {room}(BX)(SI*4), {v}14
	VPADDD lanes{lanes}<>(SB), {v}14, {v}14` + l.lane + test + move + `
	ADDQ $(4*{lanes}), DX
	INCL SI
	CMPL SI, ${lanes}
	JCS lane
	MOVQ {room}+128(BX), SI
	MOVQ {room}+136(BX), DI`
	}
	indexed := func(row, word int) (setup, operand string) {
		if word == 0 {
			setup = fmt.Sprintf("\n\tMOVL {room}+%d(BX), CX\n\tPREFETCHT1 256(AX)(CX*4)", 4*row)
		}
		return setup, fmt.Sprintf("%d(AX)(CX*4)", 4*word)
	}
	inBlock := func(row, word int) (setup, operand string) { return "", fmt.Sprintf("%d(DX)", 4*(row*lanes+word)) }
	storeRows := func(registers []int8, at func(row, word int) (string, string)) (text string) {
		for row, r := range registers {
			setup, operand := at(row, 0)
			text += fmt.Sprintf("%s\n\tVMOVUPS {v}%d, %s", setup, r, operand)
		}
		return text
	}
	const keepIndices = "\n\tVMOVUPS {v}14, {room}(BX)"

	loading, loaded := t.transposing(indexed)
	storing, stored := t.transposing(inBlock)
	return t.routine("LoadBlock", findBuffer+keepIndices+l.whole+l.jumpUnless+"edge\nwhole:"+loading+storeRows(loaded, inBlock)+"\n\tRET\nedge:"+
		eachLane("\n\tVXORPS X14, X14, X14"+l.skipNone, l.load+"\nnext:\n\tVMOVUPS {v}14, (DX)")+`
	SUBQ $(4*{lanes}*{lanes}), DX
	MOVQ DX, AX
	VMOVUPS rows{lanes}<>(SB), {v}14`+keepIndices+"\n\tJMP whole") +
		t.routine("StoreBlock", findBuffer+keepIndices+"\n\tVMOVUPS {v}15, {room}+64(BX)"+l.whole+l.allStored+l.jumpUnless+"edge"+
			storing+storeRows(stored, indexed)+"\n\tRET\nedge:"+storing+storeRows(stored, inBlock)+
			eachLane(l.ownStored+l.skipNone, "\n\tVMOVUPS (DX), {v}14"+l.store+"\nnext:")+"\n\tRET")
}

// transposing returns code that loads a square of words, and the registers that its columns end in.
// The loads pair up halves of rows, which saves the last round of shuffles.
func (t *Target) transposing(at func(row, word int) (setup, operand string)) (text string, columns []int8) {
	lanes, half, insert := t.machine.Lanes, "X", "VINSERTF128"
	if lanes == 16 {
		half, insert = "Y", "VINSERTF64X4"
	}
	r, free := slices.Clone(t.transpose), int8(14)
	for i := range lanes / 2 {
		for _, upper := range []int{0, 4} {
			for side := range 2 {
				setup, operand := at(i/4*8+i%4+upper, side*lanes/2)
				if into := r[i+side*lanes/2]; upper == 0 {
					text += fmt.Sprintf("%s\n\tVMOVUPS %s, %s%d", setup, operand, half, into)
				} else {
					text += fmt.Sprintf("%s\n\t%s $1, %s, {v}%d, {v}%[4]d", setup, insert, operand, into)
				}
			}
		}
	}
	round := func(apart int, low, high string) {
		for i := range lanes {
			if i&apart == 0 {
				a, b := r[i], r[i+apart]
				text += fmt.Sprintf("\n\t%s {v}%d, {v}%d, {v}%d\n\t%s {v}%[2]d, {v}%[3]d, {v}%[2]d", low, b, a, free, high)
				r[i], free = free, a
			}
		}
	}
	round(1, "VUNPCKLPS", "VUNPCKHPS")
	round(2, "VUNPCKLPD", "VUNPCKHPD")
	for i := 0; i < lanes; i += 4 {
		r[i+1], r[i+2] = r[i+2], r[i+1]
	}
	if lanes == 16 {
		round(4, "VSHUFF32X4 $0x88,", "VSHUFF32X4 $0xdd,")
	}
	return text, r
}
