// Package assembly is what the targets that write Go assembly have in common: tables
// of spellings, the shape of a function, and the names of its labels, slots and constants.
// A processor's package adds the tables themselves, and how a line reaches its operands.
package assembly

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A Set is a set of instructions, as a [Writer] needs to know it.
type Set struct {
	Name      string
	Spellings map[vector.Op][]Spelling
	Outline   *Outline
	Header    int // bytes between the frame's pointer and the program's scratch
}

// An Outline is the lines around a program's own. At a pause a function saves every register and
// returns the number of its loop in the tile. The next call finds that number there, and goes on.
//
// In them {slots} is the bytes that the slots take, and {pause} the number of a loop.
type Outline struct {
	Enter, Leave []Line
	IfPaused     []Line // goes to the label resume
	Resume       []Line // brings back the registers and the number
	ResumeLoop   []Line // for each loop: goes on there, if the number is its own
	PauseLoop    []Line // for each loop: sets the number, and goes to the label pause
	Pause        []Line
}

// SliceBytes is the size of a slice.
const SliceBytes = 24

// Join returns the start of a file with the functions in it.
func Join(preamble string, functions []tile.Code) *bytes.Buffer {
	file := bytes.NewBufferString("#include \"go_asm.h\"\n#include \"textflag.h\"\n" + preamble)
	for _, code := range functions {
		file.Write(code.Text)
	}
	return file
}

// Constants returns all those that the functions name, in a group for each reader. If each group is
// written under its reader's name, git can merge edits to two of them, even where those are neighbours.
func Constants(functions []tile.Code) (groups [][]tile.Constant) {
	byReader, seen := map[string][]tile.Constant{}, map[string]bool{}
	for _, code := range functions {
		for _, c := range code.Data {
			if !seen[c.Name] {
				seen[c.Name], byReader[c.Reader] = true, append(byReader[c.Reader], c)
			}
		}
	}
	for _, reader := range slices.Sorted(maps.Keys(byReader)) {
		groups = append(groups, byReader[reader])
	}
	return groups
}

// pattern returns the name of a constant whose lanes differ, which no other has, and its words as a [tile.Constant] has them.
func pattern(lanes []uint32) (name string, words []uint32) {
	first, step := lanes[0], lanes[1]-lanes[0]
	for i, word := range lanes {
		if word != first+uint32(i)*step {
			sum := sha256.Sum256(fmt.Append(nil, lanes))
			return fmt.Sprintf("lanes%x", sum[:5]), lanes
		}
	}
	return fmt.Sprintf("x%xby%x", first, step), []uint32{first, step}
}

// WriteData declares a constant of an even number of words.
func WriteData(out *bytes.Buffer, name string, words []uint32) {
	for i := 0; i < len(words); i += 2 {
		fmt.Fprintf(out, "DATA %s<>+%d(SB)/8, $0x%08x%08x\n", name, 4*i, words[i+1], words[i])
	}
	fmt.Fprintf(out, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, 4*len(words))
}
