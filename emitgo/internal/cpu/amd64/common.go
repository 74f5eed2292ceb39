package amd64

import "github.com/codexgen/codexgen/emitgo/internal/cpu/vector"

// common holds what AVX2 and AVX-512 spell alike.
var common = table{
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

	vector.Copy:    unary("VMOVUPS"),
	vector.Declare: "",
	vector.Word:    "VPBROADCASTD {word}, {d}",
	vector.AddLane: "VPADDD lanes<>(SB), {a}, {d}",

	vector.LoadOne: `
		VMOVD {a.x}, AX
		CMPQ AX, {len}
		JCC {slow}
		MOVQ {base}, DX
		VPBROADCASTD (DX)(AX*4), {d}` + elseGather,
	vector.LoadAny:  gather,
	vector.GetFirst: "VPBROADCASTD {at}, {d}",
	vector.GetOne:   "VPBROADCASTD {at}({ctr}*4), {d}",
	vector.GetRun:   "VMOVUPS {at}({ctr}*4), {d}",
	vector.PutRun:   "VMOVUPS {a}, {at}({ctr}*4)",

	vector.Label:       "{label}:",
	vector.Jump:        "JMP {label}",
	vector.Reset:       "XORL {ctr}, {ctr}",
	vector.Step:        "ADDL ${imm}, {ctr}",
	vector.JumpIfBelow: "CMPL {ctr}, ${imm}\nJCS {label}",
	vector.JumpIfShort: "CMPL {ctr}, {word}\nJCS {label}",
}

func unary(name string) string { return name + " {a?}, {d}" }

func binary(name string) string { return name + " {b?}, {a}, {d}" }

func commuting(name string) string { return binary(name) + " | " + name + " {a?}, {b}, {d}" }

// The general load and store are routines of each file. They take the index in
// vector register 14, and the buffer in DX and CX. A gather answers in register
// 15, and a scatter takes its words there and its mask in AX.
const (
	gather = `
		VMOVUPS {a?}, {spare1}
		MOVQ {base}, DX
		MOVQ {len}, CX
		CALL gather{target}<>(SB)
		VMOVUPS {spare2}, {d}`
	scatter = `
		VMOVUPS {a?}, {spare1}
		VMOVUPS {b?}, {spare2}
		MOVQ {base}, DX
		MOVQ {len}, CX
		CALL scatter{target}<>(SB)`
	elseGather = "\n{done}:\n{slow}:" + gather + "\nJMP {done}"
)

// runAt leaves a buffer in DX and the first index in AX, if a whole vector from there is inside it.
const runAt = `
	VMOVD {a.x}, AX
	LEAQ {lanes}(AX), DX
	CMPQ DX, {len}
	JHI {slow}
	MOVQ {base}, DX`

// offsets leaves in t how far each index is from the first.
const offsets = `
	VPBROADCASTD {a.x}, {t}
	VPSUBD {t}, {a}, {t}`

const (
	loadRun     = runAt + "\nVMOVUPS (DX)(AX*4), {d}" + elseGather
	loadPermute = runAt + "\nVPERMD (DX)(AX*4), {t}, {d}" + elseGather
	clearShared = `
		VXORPS {t}, {t}, {t}
		MOVQ {shared}, DX
		XORL AX, AX
		{done}:
		VMOVUPS {t}, (DX)(AX*4)
		ADDL ${lanes}, AX
		CMPL AX, ${imm}
		JCS {done}`
)
