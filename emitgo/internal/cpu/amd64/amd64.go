// Package amd64 spells vector programs as Go assembly. A processor is a table of
// instructions; choosing registers and laying out the frame are the same for all.
//
// Each program becomes a function of this type:
//
//	func(tile [4]int32, words []uint32, buffers [][]int32)
package amd64

import (
	"bytes"
	"fmt"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A Target is a set of vector instructions.
type Target struct {
	Name      string
	lanes     int
	ways      int
	letter    byte  // that the names of its vector registers start with
	registers []int // for values; 14 and 15 are spare, for what is in memory
	masks     []int // likewise, with 7 and 0 spare; none if masks are vectors
	lines     map[vector.Op][]line
	routines  string
}

// Targets lists the targets, best last.
var Targets = []*Target{AVX2, AVX512}

// A File is an assembly file in the making.
type File struct{ text bytes.Buffer }

// Add writes the function of that name which runs p on a target.
func (f *File) Add(name string, p *schedule.Program, target *Target) {
	fn := newFunction(target, vector.Vectorise(p, vector.Shape{Lanes: target.lanes, Ways: target.ways}))
	fn.allocate()
	fn.write(&f.text, name)
}

// Bytes returns the file's text after header, with what its functions share.
func (f *File) Bytes(header string) []byte {
	out := bytes.NewBuffer(make([]byte, 0, f.text.Len()+2048))
	fmt.Fprintf(out, "%s\n#include \"funcdata.h\"\n#include \"textflag.h\"\n", header)
	out.Write(f.text.Bytes())
	lanes := make([]uint32, AVX512.lanes)
	for i := range lanes {
		lanes[i] = uint32(i)
	}
	writeData(out, "lanes", lanes)
	for _, target := range Targets {
		out.WriteString(target.routines)
	}
	return out.Bytes()
}

func writeData(out *bytes.Buffer, name string, words []uint32) {
	if len(words)%2 == 1 {
		words = append(words, 0)
	}
	out.WriteByte('\n')
	for i := 0; i < len(words); i += 2 {
		fmt.Fprintf(out, "DATA %s<>+%d(SB)/8, $0x%08x%08x\n", name, 4*i, words[i+1], words[i])
	}
	fmt.Fprintf(out, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, 4*len(words))
}
