package amd64

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// common holds what AVX2 and AVX-512 spell alike. The views .x and .y are a vector's low 128
// and 256 bits, and {spare1} and {spare2} are vector registers 14 and 15.
//
// AX, CX and DX are free for any row, but a scalar that must be in a register may be loaded into CX or DX.
var common = assembly.Table{
	vector.Add:    commuting("VPADDD"),
	vector.Sub:    binary("VPSUBD"),
	vector.Mul:    commuting("VPMULLD"),
	vector.Min:    commuting("VPMINSD"),
	vector.Max:    commuting("VPMAXSD"),
	vector.Abs:    unary("VPABSD"),
	vector.And:    commuting("VANDPS"),
	vector.Or:     commuting("VORPS"),
	vector.Xor:    commuting("VXORPS"),
	vector.Shl:    binary("VPSLLVD"),
	vector.Shr:    binary("VPSRAVD"),
	vector.ShrU:   binary("VPSRLVD"),
	vector.ShlBy:  "VPSLLD ${imm}, {a}, {d}",
	vector.ShrBy:  "VPSRAD ${imm}, {a}, {d}",
	vector.ShrUBy: "VPSRLD ${imm}, {a}, {d}",
	vector.Eq:     commuting("VPCMPEQD"),
	vector.ToReal: unary("VCVTDQ2PS"),

	vector.AddReal: commuting("VADDPS"),
	vector.SubReal: binary("VSUBPS"),
	vector.MulReal: commuting("VMULPS"),
	vector.DivReal: binary("VDIVPS"),
	vector.MinReal: binary("VMINPS"),
	vector.MaxReal: binary("VMAXPS"),
	vector.Sqrt:    unary("VSQRTPS"),
	vector.EqReal:  commuting("VCMPPS $0x00,"),
	vector.LtReal:  "VCMPPS $0x11, {b?}, {a}, {d} | VCMPPS $0x1e, {a?}, {b}, {d}",
	vector.LeReal:  "VCMPPS $0x12, {b?}, {a}, {d} | VCMPPS $0x1d, {a?}, {b}, {d}",
	vector.ToInt:   unary("VCVTTPS2DQ"),

	vector.AddScalar:     "LEAL {b#}({a}), {d}\nor\nLEAL ({a})({b}*1), {d}",
	vector.SubScalar:     inAX("SUBL {b?}, AX"),
	vector.MulScalar:     "IMUL3L ${b#}, {a}, {d}\nor\n" + inAX("IMULL {b?}, AX"),
	vector.MulHighScalar: inAX("MOVL {b?}, CX\nIMULL CX\nMOVL DX, AX"),
	vector.DivScalar:     inAX(divisor + "MOVLQSX AX, AX\nMOVLQSX CX, CX\nCQO\nIDIVQ CX"),
	vector.MinScalar:     inAX("MOVL {b?}, CX\nCMPL AX, CX\nCMOVLGT CX, AX"),
	vector.MaxScalar:     inAX("MOVL {b?}, CX\nCMPL AX, CX\nCMOVLLT CX, AX"),
	vector.AbsScalar:     inAX("MOVL AX, CX\nNEGL AX\nCMOVLMI CX, AX"),
	vector.AndScalar:     inPlace("ANDL") + inAX("ANDL {b?}, AX"),
	vector.OrScalar:      inAX("ORL {b?}, AX"),
	vector.XorScalar:     inAX("XORL {b?}, AX"),
	vector.ShlScalar:     shift("SHLL"),
	vector.ShrScalar:     shift("SARL"),
	vector.ShrUScalar:    shift("SHRL"),
	vector.EqScalar:      "XORL AX, AX\nCMPL {a}, {b?}\nSETEQ AX\nMOVL AX, {d?}",
	vector.LtScalar:      "XORL AX, AX\nCMPL {a}, {b?}\nSETLT AX\nMOVL AX, {d?}",
	vector.SelectScalar:  "MOVL {c?}, AX\nCMPL {a}, $0\nCMOVLNE {b}, AX\nMOVL AX, {d?}",
	vector.Log2:          inAX("BSRL AX, AX"),
	vector.Reciprocal: `
		MOVL {b?}, CX
		MOVQ $0x100000000, AX
		SHLQ CX, AX
		MOVL {a?}, CX
		CMPL CX, $1
		ADCL $0, CX
		XORL DX, DX
		DIVQ CX
		MOVL AX, {d?}`,

	vector.SpreadFirst: "VPBROADCASTD {a.x}, {d}",
	vector.First:       "VMOVD {a.x}, {d}",
	vector.Permute:     "VPERMD {a?}, {b}, {d}",
	vector.Word:        "MOVQ (BX), AX\nthen\nMOVL {field}(AX), {d}",
	vector.Uniform:     "MOVQ (BX), AX\nMOVQ cxTile_uniforms(AX), AX\nthen\nMOVL {bytes}(AX), {d}",
	vector.Base:        "MOVQ (BX), AX\nMOVQ cxTile_buffers(AX), AX\nthen\nMOVQ {slice}(AX), {d}",
	vector.Length:      "MOVQ (BX), AX\nMOVQ cxTile_buffers(AX), AX\nthen\nMOVL {slice}+8(AX), {d}",

	vector.Address:    words("LEAQ ", ", {d}"),
	vector.LoadScalar: words("MOVL ", ", {d}"),
	vector.LoadOne:    words("VBROADCASTSS ", ", {d}"),
	vector.LoadRun:    words("VMOVUPS ", ", {d}"),
	vector.Prefetch:   words("PREFETCHT0 ", ""),
	vector.StoreRun:   words("VMOVUPS {c}, ", ""),

	vector.StoreScalar: ofScalar("MOVL"),
	vector.AddTo:       ofScalar("ADDL"),
	vector.LoadHalves:  "VPMOVZXWD ({a})({b}*2), {d}",
	vector.StoreHalf:   "MOVL {c?}, AX\nMOVW AX, ({a})({b}*2)",

	vector.LockedAdd:      "MOVL {b?}, AX\nLOCK; XADDL AX, ({a})\nMOVL AX, {d?}",
	vector.LockedExchange: "MOVL {b?}, AX\nXCHGL AX, ({a})\nMOVL AX, {d?}",
	vector.LockedSwap:     "MOVL {c?}, AX\nLOCK; CMPXCHGL {b}, ({a})\nMOVL AX, {d?}",

	vector.Gather:     "GATHER_{target}({slice}, {a}, {d})",
	vector.LoadEdge:   "EDGE_{target}({slice}, {a?}, {d})",
	vector.LoadBlock:  routine("LoadBlock", "MOVQ {b?}, DX"),
	vector.StoreBlock: routine("StoreBlock", "MOVQ {b?}, DX\nVMOVUPS {c?}, {spare2}"),

	vector.Label:          "{label}:",
	vector.Loop:           "{label}:",
	vector.Jump:           "JMP {label}",
	vector.JumpIfEqual:    compare("JEQ"),
	vector.JumpIfUnequal:  compare("JNE"),
	vector.JumpIfLess:     compare("JLT"),
	vector.JumpIfNotLess:  compare("JGE"),
	vector.JumpIfBelow:    compare("JCS"),
	vector.JumpIfNotBelow: compare("JCC"),
	vector.JumpIfBeyond: `
		MOVL {b?}, AX
		IMULQ {c}, AX
		ADDQ {a}, AX
		CMPQ AX, {e}
		JCC {label}`,
	vector.Poll: "SUBL ${imm}, R14\nJCS {label}_pause\n{label}_resume:",
	vector.Stray: `
		MOVQ (BX), AX
		VMOVUPS {a}, cxTile_strays(AX)
		VZEROUPPER
		RET`,
}

func unary(name string) string { return name + " {a?}, {d}" }

func binary(name string) string { return name + " {b?}, {a}, {d}" }

func commuting(name string) string { return binary(name) + " | " + name + " {a?}, {b}, {d}" }

// inAX spells an operation on scalars by lines that change the first in AX.
func inAX(lines string) string { return "MOVL {a?}, AX\n" + lines + "\nMOVL AX, {d?}" }

// inPlace starts a row with the spelling for a constant second operand.
func inPlace(name string) string { return "MOVL {a?}, {d}\n" + name + " ${b#}, {d?}\nor\n" }

func shift(name string) string { return inPlace(name) + inAX("MOVL {b?}, CX\n"+name+" CX, AX") }

// divisor leaves b in CX, or 1 in place of 0.
const divisor = "MOVL {b?}, CX\nCMPL CX, $1\nADCL $0, CX\n"

func compare(jump string) string { return "CMPL {a}, {b?}\n" + jump + " {label}" }

// words spells an operation on memory, with an index and without.
func words(before, after string) string {
	return before + "{bytes}({a})({b}*4)" + after + "\nor\n" + before + "{bytes}({a})" + after
}

// ofScalar spells an operation on memory by the scalar c. Unless that is a constant it goes through AX, since the spares may hold a and b.
func ofScalar(name string) string {
	return words(name+" ${c#}, ", "") + "\nor\n" + words("MOVL {c?}, AX\n"+name+" AX, ", "")
}

// routine spells a call to one of those in routines.go, after lines that set its other arguments.
func routine(name, lines string) string {
	return lines + "\nVMOVUPS {a?}, {spare1}\nMOVL ${slice}, AX\nCALL ·cx" + name + "{target}(SB)"
}
