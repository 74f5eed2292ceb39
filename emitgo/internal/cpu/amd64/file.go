package amd64

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
)

// callMacros hand the operands of an instruction to a routine. In them {v} is the letter of a vector.
var callMacros = []struct{ name, rest string }{
	{"GATHER", "(slice, a, d) VMOVUPS a, {v}14; MOVL $slice, AX; CALL ·cxGather{target}(SB); VMOVUPS {v}15, d"},
	{"EDGE", "(slice, a, d) MOVL a, DX; MOVL $slice, AX; CALL ·cxLoadEdge{target}(SB); VMOVUPS {v}15, d"},
	{"SCATTER", "(slice, a, b) VMOVUPS b, {v}15; VMOVUPS a, {v}14; MOVL $slice, AX; CALL ·cxScatter{target}(SB)"},
}

// The macros that declare constants. A splat fills a vector of AVX2, and AVX-512 spreads its first word. A ramp fills one of either.
const (
	dataMacros = `
#define TWO(x, i, a, b) DATA x<>+(4*(i))(SB)/4, $(a); DATA x<>+(4*(i)+4)(SB)/4, $(b)
#define STEPS(x, i, a, d) TWO(x, i, a+i*d, a+i*d+d); TWO(x, i+2, a+i*d+2*d, a+i*d+3*d)
#define SPLAT(x, a) STEPS(x, 0, a, 0); STEPS(x, 4, a, 0); GLOBL x<>(SB), RODATA|NOPTR, $32
#define RAMP(x, a, d) STEPS(x, 0, a, d); STEPS(x, 4, a, d); STEPS(x, 8, a, d); STEPS(x, 12, a, d); GLOBL x<>(SB), RODATA|NOPTR, $64
`
	patternMacro = "#define LANES(x, i, a, b, c, d, e, f, g, h) TWO(x, i, a, b); TWO(x, i+2, c, d); TWO(x, i+4, e, f); TWO(x, i+6, g, h)\n"
)

// File returns an assembly file that holds the functions of any of the package's targets.
func (*Target) File(functions []tile.Code) []byte {
	out, groups := assembly.Join(callMacrosFor(functions), functions), assembly.Constants(functions)
	if len(groups) > 0 {
		out.WriteString(dataMacros)
	}
	if slices.ContainsFunc(slices.Concat(groups...), func(c tile.Constant) bool { return len(c.Words) > 2 }) {
		out.WriteString(patternMacro)
	}
	for _, group := range groups {
		out.WriteString("\n// " + group[0].Reader + "\n")
		for _, c := range group {
			declare(out, c)
		}
	}
	return out.Bytes()
}

func callMacrosFor(functions []tile.Code) (text string) {
	for _, t := range []*Target{AVX2, AVX512} {
		for _, m := range callMacros {
			name := m.name + "_" + t.name
			if slices.ContainsFunc(functions, func(code tile.Code) bool { return bytes.Contains(code.Text, []byte(name)) }) {
				text += "\n#define " + name + strings.NewReplacer("{v}", string(t.letter), "{target}", t.name).Replace(m.rest)
			}
		}
	}
	if text != "" {
		text += "\n"
	}
	return text
}

func declare(out *bytes.Buffer, c tile.Constant) {
	switch len(c.Words) {
	case 1:
		fmt.Fprintf(out, "SPLAT(%s, %#x)\n", c.Name, c.Words[0])
	case 2:
		fmt.Fprintf(out, "RAMP(%s, %d, %d)\n", c.Name, int32(c.Words[0]), int32(c.Words[1]))
	default:
		for at := 0; at < len(c.Words); at += 8 {
			fmt.Fprintf(out, "LANES(%s, %d", c.Name, at)
			for _, word := range c.Words[at : at+8] {
				if word < 100 {
					out.WriteString(", " + strconv.Itoa(int(word)))
				} else {
					fmt.Fprintf(out, ", %#x", word)
				}
			}
			out.WriteString(")\n")
		}
		fmt.Fprintf(out, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", c.Name, 4*len(c.Words))
	}
}
