package arm64

import (
	"fmt"
	"strconv"
	"strings"
)

// routines are shared by all the functions of a package. Those that reach a buffer take its start in R0,
// its length in R1 and their indices in V28. They may change the spares, and those for blocks the transposers.
var routines = []struct{ name, body string }{
	// R2 is the first index, and V28 the result.
	{"LoadEdge", "\n\tEOR4(28,28,28)" + eachLane(`
	CMPW R1, R2; BHS 3(PC)
	ADD R2<<2, R0, R3; LD1S({i},3,28)
	ADDW $1, R2`)},

	// It stores V28 at R0 where V29 holds. Other threads may own the words between, so those are not written
	// back. A branch on each lane would be hard to predict, so a lane that is not stored goes to the header.
	{"StoreMasked", "\n\tSUB $32, R22, R1" + eachLane(`
	VMOV V29.S[{i}], R2; VMOV V28.S[{i}], R3
	CMPW $0, R2; CSEL NE, R0, R1, R2
	MOVW R3, (4*{i})(R2)`)},

	// It stores V29 where V30 holds.
	{"Scatter", "\n\tSUB $32, R22, R16\n\tORN4(30,28,28)" + eachLane(`
	VMOV V28.S[{i}], R2; ADD R2<<2, R0, R3
	CMPW R1, R2; CSEL LO, R3, R16, R3
	VST1 V29.S[{i}], (R3)`)},

	// R2 points to the block. At an edge it goes a word at a time, and knows the last lane by the block's alignment.
	{"LoadBlock", unlessInside + eachLane(`
	VMOV V28.S[{i}], R3; ADD R3<<2, R0, R3; FMOVQ (R3), F{transposer}`) + transpose + `
	FSTPQ (F24, F25), (R2)
	FSTPQ (F26, F27), 32(R2)
	RET
edge:
	FIRSTS(28,3)` + eachLane(`
	MOVD ZR, R16; CMPW R1, R3; BHS 2(PC)
	MOVWU (R0)(R3<<2), R16
	MOVW R16, (16*{i})(R2); ADDW $1, R3`) + nextLane},

	// Likewise, and V29 has the bits.
	{"StoreBlock", unlessInside + `
	UMINV4(29,30); FIRSTS(30,3)
	CMPW $15, R3; BNE edge
	FLDPQ (R2), (F24, F25)
	FLDPQ 32(R2), (F26, F27)
	UMOVD(0,28,16); UMOVD(1,28,17)` + transpose + `
	ADD R16.UXTW<<2, R0, R3; FMOVQ F24, (R3)
	LSR $32, R16; ADD R16<<2, R0, R3; FMOVQ F25, (R3)
	ADD R17.UXTW<<2, R0, R3; FMOVQ F26, (R3)
	LSR $32, R17; ADD R17<<2, R0, R3; FMOVQ F27, (R3)
	RET
edge:
	FIRSTS(28,3); FIRSTS(29,17)` + eachLane(`
	TBZ ${i}, R17, 5(PC); CMPW R1, R3; BHS 3(PC)
	MOVWU (16*{i})(R2), R16; MOVW R16, (R0)(R3<<2)
	ADDW $1, R3`) + "\n\tVEXT $4, V29.B16, V29.B16, V29.B16" + nextLane},

	// R1 is the number of the loop.
	{"Pause", "\n\tMOVD -8(R22), R0\n\tMOVW R1, cxTile_paused(R0)" + keeping("VST1.P [%s], 64(R0)", "MOVD.P R%d, 8(R0)")},
	{"Resume", "\n\tMOVW ZR, cxTile_paused(R0)" + keeping("VLD1.P 64(R0), [%s]", "MOVD.P 8(R0), R%d")},
}

const (
	unlessInside = `
	UMAXV4(28,30); FIRSTS(30,3)
	ADD $3, R3; CMP R1, R3; BHS edge`

	transpose = `
	TRN1S(25,24,28); TRN2S(25,24,29); TRN1S(27,26,30); TRN2S(27,26,31)
	TRN1D(30,28,24); TRN1D(31,29,25); TRN2D(30,28,26); TRN2D(31,29,27)`

	nextLane = `
	VEXT $4, V28.B16, V28.B16, V28.B16
	ADD $4, R2; TST $15, R2; BNE edge`
)

// eachLane repeats lines in which {i} goes from 0 to 3, and {transposer} through those.
func eachLane(lines string) (all string) {
	for i, r := range transposers {
		all += strings.NewReplacer("{i}", strconv.Itoa(i), "{transposer}", strconv.Itoa(int(r))).Replace(lines)
	}
	return all
}

// keeping returns the lines that move every register to or from the header, given those for four vectors and for a scalar.
func keeping(four, one string) string {
	lines := fmt.Appendf(nil, "\n\tSUB $%d, R22, R0", headerBytes)
	for i := 0; i < len(vectors); i += 4 {
		lines = fmt.Appendf(lines, "\n\t"+four, registerList(int(vectors[i]), 4))
	}
	for _, r := range generals {
		lines = fmt.Appendf(lines, "\n\t"+one, r)
	}
	return string(lines)
}

// registerList names so many vector registers, from the first on.
func registerList(first, n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = "V" + strconv.Itoa(first+i) + ".S4"
	}
	return strings.Join(names, ", ")
}

// Support returns the assembly of the target's routines, and their names.
func (t NEON) Support() (text []byte, names []string) {
	for _, r := range routines {
		name := "cx" + r.name + t.Name()
		text, names = fmt.Appendf(text, "\nTEXT ·%s(SB), NOSPLIT|NOFRAME, $0-0%s\n\tRET\n", name, r.body), append(names, name)
	}
	return append([]byte(macrosFor(text)), text...), names
}
