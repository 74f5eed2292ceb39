package arm64

import (
	"fmt"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// In these rows an operand is the bare number of its register, and d is in one line at most.
// A line is written in the first of its forms that suits, and these holes say which does:
//
//	{a?}    a is in memory, and this is its address
//	{d.a}   d has the register of a; it writes nothing, like the next
//	{b#.z}  b is 0
//
// {spare1} to {spare4} are vector registers 28 to 31, {member} is number Imm of those, and {members} are the first Imm.
var table = assembly.Table{
	vector.Add:     onTwo("ADD4"),
	vector.Sub:     onTwo("SUB4"),
	vector.Mul:     onTwo("MUL4"),
	vector.MulHigh: "SMULLD({b},{a},{t})\nSMULL2D({b},{a},{u})\nUZP2S({u},{t},{d})",
	vector.Div:     "DIVIDE({b},{a},{t},{u},{v},{d})",
	vector.Min:     onTwo("SMIN4"),
	vector.Max:     onTwo("SMAX4"),
	vector.Abs:     onOne("ABS4"),
	vector.And:     onTwo("AND4"),
	vector.Or:      onTwo("ORR4"),
	vector.Xor:     onTwo("EOR4"),
	vector.Shl:     onTwo("USHL4"),
	vector.Shr:     "NEG4({b},{t})\nSSHL4({t},{a},{d})",
	vector.ShrU:    "NEG4({b},{t})\nUSHL4({t},{a},{d})",
	vector.ShlBy:   "SHL4({imm},{a},{d})",
	vector.ShrBy:   "SSHR4({imm},{a},{d})",
	vector.ShrUBy:  "USHR4({imm},{a},{d})",
	vector.Eq:      onTwo("CMEQ4"),
	vector.Lt:      "CMGT4({a},{b},{d})",
	vector.ToReal:  onOne("SCVTF4"),

	vector.AddReal:   onTwo("FADD4"),
	vector.SubReal:   onTwo("FSUB4"),
	vector.MulReal:   onTwo("FMUL4"),
	vector.DivReal:   onTwo("FDIV4"),
	vector.MinReal:   extreme("FCMGT4({a},{b},"),
	vector.MaxReal:   extreme("FCMGT4({b},{a},"),
	vector.Minimum:   onTwo("FMIN4"),
	vector.Maximum:   onTwo("FMAX4"),
	vector.MinNumber: onTwo("FMINNM4"),
	vector.MaxNumber: onTwo("FMAXNM4"),
	vector.Sqrt:      onOne("FSQRT4"),
	vector.Floor:     onOne("FRINTM4"),
	vector.Ceil:      onOne("FRINTP4"),
	vector.EqReal:    onTwo("FCMEQ4"),
	vector.LtReal:    "FCMGT4({a},{b},{d})",
	vector.LeReal:    "FCMGE4({a},{b},{d})",
	vector.ToInt:     onOne("FCVTZS4"),

	vector.AndMask:    onTwo("AND4"),
	vector.AndNotMask: onTwo("BIC4"),
	vector.OrMask:     onTwo("ORR4"),
	vector.NotMask:    onTwo("EOR4"),
	vector.ToWords:    onOne("MOV4"),
	vector.ToMask:     onOne("MOV4"),
	vector.Blend:      "{d.a}BSL4({c},{b},{d}) | {d.b}BIF4({a},{c},{d}) | {d.c}BIT4({a},{b},{d}) | MOV4({c},{d}); BIT4({a},{b},{d})",
	vector.Keep:       onTwo("AND4"),

	vector.AddScalar:     scalar("ADDW"),
	vector.SubScalar:     scalar("SUBW"),
	vector.MulScalar:     "MULW R{b}, R{a}, R{d}",
	vector.MulHighScalar: "SMULL R{b}, R{a}, R0\nLSR $32, R0, R{d}",
	vector.DivScalar:     "SDIVW R{b}, R{a}, R{d}",
	vector.MinScalar:     "CMPW R{b}, R{a}\nCSELW LT, R{a}, R{b}, R{d}",
	vector.MaxScalar:     "CMPW R{b}, R{a}\nCSELW GT, R{a}, R{b}, R{d}",
	vector.AbsScalar:     "CMPW $0, R{a}\nCNEGW LT, R{a}, R{d}",
	vector.AndScalar:     scalar("ANDW"),
	vector.OrScalar:      scalar("ORRW"),
	vector.XorScalar:     scalar("EORW"),
	vector.ShlScalar:     scalar("LSLW"),
	vector.ShrScalar:     scalar("ASRW"),
	vector.ShrUScalar:    scalar("LSRW"),
	vector.EqScalar:      comparing("CSETW EQ, R{d}"),
	vector.LtScalar:      comparing("CSETW LT, R{d}"),
	vector.SelectScalar:  "CMPW $0, R{a}\nCSELW NE, R{b}, R{c}, R{d}",
	vector.Log2:          "CLZW R{a}, R0\nEORW $31, R0, R{d}",
	vector.Reciprocal:    "MOVD $(1<<32), R0\nLSL R{b}, R0\nUDIV R{a}, R0\nMOVWU R0, R{d}",

	vector.Spread:      onOne("DUP4"),
	vector.SpreadMask:  "NEGW R{a}, R0\nDUP4(0,{d})",
	vector.SpreadFirst: "VDUP V{a}.S[0], V{d}.S4",
	vector.First:       onOne("FIRSTS"),
	vector.FirstMask:   "FIRSTS({a},0)\nANDW $1, R0, R{d}",
	vector.PickBytes:   onTwo("TBL4"),
	vector.Word:        "MOVD -8(R22), R0\nthen\nMOVWU {field}(R0), R{d}",
	vector.Uniform:     "MOVD -8(R22), R0\nMOVD cxTile_uniforms(R0), R0\nthen\nMOVWU {bytes}(R0), R{d}",
	vector.Base:        "MOVD {slice}(R26), R{d}",
	vector.Length:      "MOVWU {slice}+8(R26), R{d}",

	vector.Address:     "ADD R{b}<<2, R{a}, R{d}\nor\nADD ${bytes}, R{a}, R{d}",
	vector.LoadScalar:  "MOVWU {bytes}(R{a}), R{d}",
	vector.LoadOne:     "VLD1R (R{a}), [V{d}.S4]",
	vector.LoadRun:     "FMOVQ {bytes}(R{a}), F{d}",
	vector.StoreRun:    "FMOVQ F{c}, {bytes}(R{a})",
	vector.Prefetch:    "ADD ${bytes}, R{a}, R0; PRFM (R0), PLDL1KEEP",
	vector.StoreMasked: "ADD ${bytes}, R{a}, R0\n" + toSpare("c", "spare1") + toSpare("e", "spare2") + call("StoreMasked"),

	vector.StoreScalar: "MOVW R{c}, {bytes}(R{a})",
	vector.AddTo:       "MOVWU {bytes}(R{a}), R0; ADDW R{c}, R0; MOVW R0, {bytes}(R{a})",

	vector.FromHalf:    "XTN4({a},{t})\nFCVTL4({t},{d})",
	vector.ToHalf:      "FCVTN4({a},{t})\nUXTL4({t},{d})",
	vector.LoadHalves:  "ADD R{b}<<1, R{a}, R0\nFMOVD (R0), F{t}\nUXTL4({t},{d})",
	vector.StoreHalves: "ADD R{b}<<1, R{a}, R0\nXTN4({c},{t})\nFMOVD F{t}, (R0)",
	vector.StoreHalf:   "ADD R{b}<<1, R{a}, R0\nMOVH R{c}, (R0)",

	// Each tries again until nothing has come between its load and its store, which needs no more than Armv8.0.
	vector.LockedAdd:      "LDAXRW (R{a}), R0; ADDW R{b}, R0, R1; STLXRW R1, (R{a}), R2; CBNZW R2, -3(PC)\nMOVWU R0, R{d}",
	vector.LockedExchange: "LDAXRW (R{a}), R0; STLXRW R{b}, (R{a}), R2; CBNZW R2, -2(PC)\nMOVWU R0, R{d}",
	vector.LockedSwap: `
		MOVWU R{c}, R1
		LDAXRW (R{a}), R0; CMPW R1, R0; BNE 3(PC); STLXRW R{b}, (R{a}), R2; CBNZW R2, -4(PC)
		MOVWU R0, R{d}`,

	vector.LoadRecords:  "VLD{imm} (R{a}), [{members}]",
	vector.StoreRecords: "VST{imm} [{members}], (R{a})",
	vector.Member:       fromSpare("member"),
	vector.SetMember:    toSpare("a", "member"),
	vector.LoadSpaced: `
		ADD $(4*{c#}), R{a}, R1; ADD $(8*{c#}), R{a}, R2; ADD $(12*{c#}), R{a}, R3
		FMOVS (R{a}), F{d}; LD1S(1,1,{d}); LD1S(2,2,{d}); LD1S(3,3,{d})`,
	vector.StoreSpaced: `
		ADD $(4*{e#}), R{a}, R1; ADD $(8*{e#}), R{a}, R2; ADD $(12*{e#}), R{a}, R3
		FMOVS F{c}, (R{a}); VST1 V{c}.S[1], (R1); VST1 V{c}.S[2], (R2); VST1 V{c}.S[3], (R3)`,

	vector.Gather:     "GATHER({slice},{a},{t},{u},{d})",
	vector.LoadEdge:   "MOVD R{a}, R2\n" + findBuffer + call("LoadEdge") + fromSpare("spare1"),
	vector.Scatter:    toSpare("a", "spare1") + toSpare("b", "spare2") + toSpare("c", "spare3") + findBuffer + call("Scatter"),
	vector.LoadBlock:  "MOVD R{b}, R2\n" + toSpare("a", "spare1") + findBuffer + call("LoadBlock"),
	vector.StoreBlock: "MOVD R{b}, R2\n" + toSpare("a", "spare1") + toSpare("c", "spare2") + findBuffer + call("StoreBlock"),

	vector.Label:          "{label}:",
	vector.Loop:           "{label}:",
	vector.Jump:           "B {label}",
	vector.JumpIfNone:     jumpOn("UMAXV4", "CBZW"),
	vector.JumpIfAll:      jumpOn("UMINV4", "CBNZW"),
	vector.JumpIfNotAll:   jumpOn("UMINV4", "CBZW"),
	vector.JumpIfBits:     "AND4({b},{a},{t})\nUMAXV4({t},{t})\nFIRSTS({t},0)\nCBNZW R0, {label}",
	vector.JumpIfEqual:    "{b#.z}CBZW R{a}, {label} | " + comparing("BEQ {label}"),
	vector.JumpIfUnequal:  "{b#.z}CBNZW R{a}, {label} | " + comparing("BNE {label}"),
	vector.JumpIfLess:     comparing("BLT {label}"),
	vector.JumpIfNotLess:  comparing("BGE {label}"),
	vector.JumpIfBelow:    comparing("BLO {label}"),
	vector.JumpIfNotBelow: comparing("BHS {label}"),
	vector.JumpIfBeyond:   "MUL R{c}, R{b}, R0\nADD R{a}, R0\nCMP R{e}, R0; BHS {label}",
	vector.Poll:           "SUBS ${imm}, R25; BLO {label}_pause\n{label}_resume:",
	vector.Stray:          "MOVD -8(R22), R0\nFMOVQ F{a}, cxTile_strays(R0)\nRET",
}

var outline = &assembly.Outline{
	Enter: assembly.Lines(fmt.Sprintf(`
		MOVD t+0(FP), R0
		MOVD cxTile_frame(R0), R22
		ADD $%d, R22
		MOVD R0, -8(R22)
		ADD ${slots}, R22, R23
		MOVD $pool<>(SB), R24
		MOVD $const_cxBudget, R25
		MOVD cxTile_buffers(R0), R26`, headerBytes)),
	Leave:      assembly.Lines("RET"),
	IfPaused:   assembly.Lines("MOVWU cxTile_paused(R0), R1\nCBNZW R1, resume"),
	Resume:     assembly.Lines("resume:\n" + call("Resume")),
	ResumeLoop: assembly.Lines("CMPW ${pause}, R1; BEQ {label}_resume"),
	PauseLoop:  assembly.Lines("{label}_pause:\nMOVD ${pause}, R1; B pause"),
	Pause:      assembly.Lines("pause:\n" + call("Pause") + "RET"),
}

func onOne(name string) string { return name + "({a},{d})" }

func onTwo(name string) string { return name + "({b},{a},{d})" }

// extreme spells a where a comparison holds, and otherwise b. NEON's own minimum and maximum differ from that on NaN and on zeros.
func extreme(compare string) string {
	return "{d.a}" + compare + "{t}); BIF4({t},{b},{d}) | {d.b}" + compare + "{t}); BIT4({t},{a},{d}) | " + compare + "{d}); BSL4({b},{a},{d})"
}

func scalar(name string) string {
	return name + " ${b#}, R{a}, R{d}\nor\n" + name + " R{b}, R{a}, R{d}"
}

func comparing(then string) string {
	return "CMPW ${b#}, R{a}; " + then + "\nor\nCMPW R{b}, R{a}; " + then
}

// jumpOn spells a jump on the least or the greatest lane of a mask.
func jumpOn(reduce, jump string) string {
	return reduce + "({a},{t}); FIRSTS({t},0); " + jump + " R0, {label}"
}

func toSpare(operand, spare string) string {
	return fmt.Sprintf("FMOVQ {%s?}, F{%s} | MOV4({%[1]s},{%[2]s})\n", operand, spare)
}

func fromSpare(spare string) string {
	return fmt.Sprintf("FMOVQ F{%s}, {d?} | MOV4({%[1]s},{d})\n", spare)
}

// findBuffer leaves the start of a buffer in R0, and its length in R1.
const findBuffer = "LDP {slice}(R26), (R0, R1)\n"

// call spells a call to one of those in routines.go.
func call(name string) string { return "CALL ·cx" + name + "{target}(SB)\n" }
