package arm64

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// An encoding is an instruction that is written as a WORD, by a macro. Go's assembler lacks most of
// them, and the rest are far shorter so. The arguments are numbers, in Go's order: the result is last.
type encoding struct {
	parameters string
	word       string
	mnemonic   string // as Arm writes it
}

func three(word uint32, mnemonic string) encoding {
	return encoding{"m, n, d", fmt.Sprintf("%#08x|m<<16|n<<5|d", word), mnemonic}
}

func two(word uint32, mnemonic string) encoding {
	return encoding{"n, d", fmt.Sprintf("%#08x|n<<5|d", word), mnemonic}
}

func onWords(word uint32, name string) encoding { return three(word, name+" Vd.4s, Vn.4s, Vm.4s") }

func onBytes(word uint32, name string) encoding { return three(word, name+" Vd.16b, Vn.16b, Vm.16b") }

func onPairs(word uint32, name string) encoding { return three(word, name+" Vd.2d, Vn.2d, Vm.2d") }

func ofWords(word uint32, name string) encoding { return two(word, name+" Vd.4s, Vn.4s") }

// numbered is an instruction with a number i, which it holds as field says.
func numbered(word uint32, field, mnemonic string) encoding {
	return encoding{"i, n, d", fmt.Sprintf("%#08x|%s|n<<5|d", word, field), mnemonic}
}

// A name that ends in 4 works on four lanes.
var encodings = map[string]encoding{
	"ADD4":  onWords(0x4ea08400, "add"),
	"SUB4":  onWords(0x6ea08400, "sub"),
	"MUL4":  onWords(0x4ea09c00, "mul"),
	"SMIN4": onWords(0x4ea06c00, "smin"),
	"SMAX4": onWords(0x4ea06400, "smax"),
	"SSHL4": onWords(0x4ea04400, "sshl"),
	"USHL4": onWords(0x6ea04400, "ushl"),
	"CMEQ4": onWords(0x6ea08c00, "cmeq"),
	"CMGT4": onWords(0x4ea03400, "cmgt"),
	"CMHI4": onWords(0x6ea03400, "cmhi"),
	"ABS4":  ofWords(0x4ea0b800, "abs"),
	"NEG4":  ofWords(0x6ea0b800, "neg"),
	"SHL4":  numbered(0x4f205400, "i<<16", "shl Vd.4s, Vn.4s, #i"),
	"SSHR4": numbered(0x4f200400, "(32-i)<<16", "sshr Vd.4s, Vn.4s, #i"),
	"USHR4": numbered(0x6f200400, "(32-i)<<16", "ushr Vd.4s, Vn.4s, #i"),

	"FADD4":   onWords(0x4e20d400, "fadd"),
	"FSUB4":   onWords(0x4ea0d400, "fsub"),
	"FMUL4":   onWords(0x6e20dc00, "fmul"),
	"FDIV4":   onWords(0x6e20fc00, "fdiv"),
	"FMIN4":   onWords(0x4ea0f400, "fmin"),
	"FMAX4":   onWords(0x4e20f400, "fmax"),
	"FMINNM4": onWords(0x4ea0c400, "fminnm"),
	"FMAXNM4": onWords(0x4e20c400, "fmaxnm"),
	"FCMEQ4":  onWords(0x4e20e400, "fcmeq"),
	"FCMGT4":  onWords(0x6ea0e400, "fcmgt"),
	"FCMGE4":  onWords(0x6e20e400, "fcmge"),
	"FSQRT4":  ofWords(0x6ea1f800, "fsqrt"),
	"FRINTM4": ofWords(0x4e219800, "frintm"),
	"FRINTP4": ofWords(0x4ea18800, "frintp"),
	"SCVTF4":  ofWords(0x4e21d800, "scvtf"),
	"FCVTZS4": ofWords(0x4ea1b800, "fcvtzs"),

	"AND4": onBytes(0x4e201c00, "and"),
	"BIC4": onBytes(0x4e601c00, "bic"),
	"ORR4": onBytes(0x4ea01c00, "orr"),
	"ORN4": onBytes(0x4ee01c00, "orn"),
	"EOR4": onBytes(0x6e201c00, "eor"),
	"BSL4": onBytes(0x6e601c00, "bsl"),
	"BIT4": onBytes(0x6ea01c00, "bit"),
	"BIF4": onBytes(0x6ee01c00, "bif"),
	"TBL4": three(0x4e000000, "tbl Vd.16b, {Vn.16b}, Vm.16b"),
	"MOV4": {"n, d", "0x4ea01c00|n<<16|n<<5|d", "mov Vd.16b, Vn.16b"},
	"DUP4": two(0x4e040c00, "dup Vd.4s, Wn"),

	"XTN4":   two(0x0e612800, "xtn Vd.4h, Vn.4s"),
	"UXTL4":  two(0x2f10a400, "uxtl Vd.4s, Vn.4h"),
	"FCVTN4": two(0x0e216800, "fcvtn Vd.4h, Vn.4s"),
	"FCVTL4": two(0x0e217800, "fcvtl Vd.4s, Vn.4h"),

	"UMAXV4": two(0x6eb0a800, "umaxv Sd, Vn.4s"),
	"UMINV4": two(0x6eb1a800, "uminv Sd, Vn.4s"),

	"UZP1S": onWords(0x4e801800, "uzp1"),
	"UZP2S": onWords(0x4e805800, "uzp2"),
	"TRN1S": onWords(0x4e802800, "trn1"),
	"TRN2S": onWords(0x4e806800, "trn2"),
	"TRN1D": onPairs(0x4ec02800, "trn1"),
	"TRN2D": onPairs(0x4ec06800, "trn2"),

	"SMULLD":  three(0x0ea0c000, "smull Vd.2d, Vn.2s, Vm.2s"),
	"SMULL2D": three(0x4ea0c000, "smull2 Vd.2d, Vn.4s, Vm.4s"),
	"SXTLD":   two(0x0f20a400, "sxtl Vd.2d, Vn.2s"),
	"SXTL2D":  two(0x4f20a400, "sxtl2 Vd.2d, Vn.4s"),
	"SCVTF2D": two(0x4e61d800, "scvtf Vd.2d, Vn.2d"),
	"FDIV2D":  onPairs(0x6e60fc00, "fdiv"),
	"FCVTZ2D": two(0x4ee1b800, "fcvtzs Vd.2d, Vn.2d"),

	"FIRSTS": two(0x1e260000, "fmov Wd, Sn"),
	"UMOVD":  numbered(0x4e083c00, "i<<20", "umov Xd, Vn.d[i]"),
	"LDRS":   three(0xbc605800, "ldr Sd, [Xn, Wm, uxtw #2]"),
	"LD1S":   numbered(0x0d408000, "i/2<<30|i%2<<12", "ld1 {Vd.s}[i], [Xn]"),
}

// sequences are macros of several instructions, which would be too slow as routines and too long if written out.
var sequences = map[string]string{
	// Words are exact as doubles, and so is the whole part of their quotient.
	"DIVIDE": `(b, a, t, u, v, d) \
	SXTLD(a, t); SXTLD(b, v); SCVTF2D(t, t); SCVTF2D(v, v); FDIV2D(v, t, t); \
	SXTL2D(a, u); SXTL2D(b, v); SCVTF2D(u, u); SCVTF2D(v, v); FDIV2D(v, u, u); \
	FCVTZ2D(t, t); FCVTZ2D(u, u); UZP1S(u, t, d)`,

	// A lane that is outside the buffer reads its first word, if it has one, and is then cleared.
	"GATHER": `(slice, a, t, u, d) \
	LDP slice(R26), (R0, R1); DUP4(1, t); CMHI4(a, t, t); AND4(t, a, u); CBZ R1, 12(PC); \
	UMOVD(0, u, 1); UMOVD(1, u, 2); LDRS(1, 0, u); \
	LSR $32, R1; ADD R1<<2, R0, R1; LD1S(1, 1, u); \
	ADD R2.UXTW<<2, R0, R3; LD1S(2, 3, u); \
	LSR $32, R2; ADD R2<<2, R0, R2; LD1S(3, 2, u); \
	AND4(t, u, d)`,
}

// macrosFor returns the definitions of the macros that some assembly uses.
func macrosFor(texts ...[]byte) string {
	used := map[string]bool{}
	for len(texts) > 0 {
		for before := range bytes.SplitSeq(texts[0], []byte("(")) {
			name := before[max(bytes.LastIndexByte(before, '\t'), bytes.LastIndexByte(before, ' '))+1:]
			if len(name) > 0 && 'A' <= name[0] && name[0] <= 'Z' && !used[string(name)] {
				used[string(name)], texts = true, append(texts, []byte(sequences[string(name)]))
			}
		}
		texts = texts[1:]
	}
	var words, rest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if e, ok := encodings[name]; ok {
			fmt.Fprintf(&words, "#define %s(%s) WORD $(%s) // %s\n", name, e.parameters, e.word, e.mnemonic)
		} else if body, ok := sequences[name]; ok {
			fmt.Fprintf(&rest, "\n#define %s%s\n", name, body)
		}
	}
	return "\n" + words.String() + rest.String()
}
