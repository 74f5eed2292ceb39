package amd64

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// AVX2 has eight lanes, and keeps a mask in a vector register as all ones or all zeros.
var AVX2 = &Target{
	name:      "AVX2",
	machine:   vector.Machine{Lanes: 8, Registers: 16},
	letter:    'Y',
	vectors:   []int8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13},
	transpose: []int8{6, 7, 8, 9, 10, 11, 12, 13},
	spellings: assembly.Parse(common, avx2),
	routines:  avx2Routines,
}

var avx2 = assembly.Table{
	vector.MulHigh: `
		VPSHUFD $0xf5, {a?}, {u}
		VPMULDQ {b?}, {a}, {t}
		VPMULDQ {b?}, {u}, {u}
		VPSRLQ $32, {t}, {t}
		VPBLENDD $0xaa, {u}, {t}, {d}`,
	vector.Div: `
		VEXTRACTI128 $1, {a}, {u.x}
		VEXTRACTI128 $1, {b}, {v.x}
		VCVTDQ2PD {u.x}, {u}
		VCVTDQ2PD {v.x}, {v}
		VDIVPD {v}, {u}, {u}
		VCVTDQ2PD {a.x}, {t}
		VCVTDQ2PD {b.x}, {v}
		VDIVPD {v}, {t}, {t}
		VCVTTPD2DQY {u}, {u.x}
		VCVTTPD2DQY {t}, {t.x}
		VINSERTI128 $1, {u.x}, {t}, {d}`,
	vector.Lt:    "VPCMPGTD {a?}, {b}, {d}",
	vector.Floor: unary("VROUNDPS $9,"),
	vector.Ceil:  unary("VROUNDPS $10,"),

	vector.FromHalf:    "VEXTRACTI128 $1, {a}, {t.x}\nVPACKUSDW {t.x}, {a.x}, {t.x}\nVCVTPH2PS {t.x}, {d}",
	vector.ToHalf:      "VCVTPS2PH $0, {a}, {t.x}\nVPMOVZXWD {t.x}, {d}",
	vector.StoreHalves: "VPSLLD $16, {c}, {t}\nVPSRLD $16, {t}, {t}\nVEXTRACTI128 $1, {t}, {u.x}\nVPACKUSDW {u.x}, {t.x}, {t.x}\nVMOVUPS {t.x}, ({a})({b}*2)",

	vector.AndMask:    commuting("VANDPS"),
	vector.AndNotMask: "VANDNPS {a?}, {b}, {d}",
	vector.OrMask:     commuting("VORPS"),
	vector.NotMask:    commuting("VXORPS"),
	vector.ToWords:    unary("VMOVUPS"),
	vector.ToMask:     unary("VMOVUPS"),
	vector.Blend:      "VBLENDVPS {a}, {b?}, {c}, {d}",
	vector.Keep:       commuting("VANDPS"),

	vector.Spread:     "VMOVD {a}, X14\nVPBROADCASTD X14, {d}",
	vector.SpreadMask: "MOVL {a?}, AX\nNEGL AX\nVMOVD AX, X14\nVPBROADCASTD X14, {d}",
	vector.FirstMask:  "VMOVMSKPS {a}, AX\nANDL $1, AX\nMOVL AX, {d?}",
	vector.Shuffle: `
		VMOVUPS {c?}, {v}
		VPERMD {a?}, {v}, {t}
		VPERMD {b?}, {v}, {u}
		VBLENDVPS {v}, {u}, {t}, {d}`,

	vector.StoreMasked: words("VMASKMOVPS {c}, {e}, ", ""),
	vector.Scatter:     "VMOVMSKPS {c}, DX\nSCATTER_{target}({slice}, {a}, {b})",

	vector.JumpIfNone:   "VMOVMSKPS {a}, AX\nTESTL AX, AX\nJEQ {label}",
	vector.JumpIfAll:    "VMOVMSKPS {a}, AX\nCMPB AX, $-1\nJEQ {label}",
	vector.JumpIfNotAll: "VMOVMSKPS {a}, AX\nCMPB AX, $-1\nJNE {label}",
	vector.JumpIfBits:   "VPTEST {b?}, {a}\nJNE {label}",
}

func avx2Routines(t *Target) string {
	// inside leaves in Y13 the lanes of Y14 that are inside a buffer whose length is in CX. It takes Y12.
	const inside = `
	VMOVD CX, X13
	VPBROADCASTD X13, Y13
	VPMAXUD Y13, Y14, Y12
	VPCMPEQD Y12, Y14, Y13
	VPCMPEQD Y12, Y12, Y12
	VPXOR Y12, Y13, Y13`
	return t.routine("Gather", findBuffer+`
	VMOVUPS Y13, {room}(BX)
	DECL CX
	VMOVD CX, X13
	VPBROADCASTD X13, Y13
	VPCMPGTD Y13, Y14, Y13
	VORPS Y14, Y13, Y13
	VPCMPEQD Y15, Y15, Y15
	VXORPS Y15, Y13, Y13
	VXORPS Y15, Y15, Y15
	VPGATHERDD Y13, (AX)(Y14*4), Y15
	VMOVUPS {room}(BX), Y13
	RET`) + t.routine("LoadEdge", findBuffer+`
	VMOVD DX, X14
	VPBROADCASTD X14, Y14
	VPADDD lanes8<>(SB), Y14, Y14
	VMOVD CX, X15
	VPBROADCASTD X15, Y15
	VPCMPGTD Y14, Y15, Y15
	VANDNPS Y15, Y14, Y14
	VXORPS X15, X15, X15
	VTESTPS Y14, Y14
	JEQ done
	MOVLQSX DX, DX
	VMASKMOVPS (AX)(DX*4), Y14, Y15
done:
	RET`) + t.routine("Scatter", findBuffer+`
	TESTL DX, DX
	JEQ done
	VMOVUPS Y14, {room}(BX)
	VMOVUPS Y15, {room}+32(BX)
	MOVQ CX, {room}+64(BX)
lane:
	BSFL DX, CX
	VMOVD {room}+32(BX)(CX*4), X15
	MOVL {room}(BX)(CX*4), CX
	CMPQ CX, {room}+64(BX)
	JCC outside
	VMOVD X15, (AX)(CX*4)
outside:
	LEAL -1(DX), CX
	ANDL CX, DX
	JNE lane
done:
	RET`) + t.blockRoutines(blockLines{
		whole: inside + `
	VMOVUPS Y13, Y11
	VPADDD last8<>(SB), Y14, Y14` + inside + `
	VPAND Y11, Y13, Y13`,
		allStored:  "\n\tVPCMPEQD all8<>(SB), Y15, Y15\n\tVPAND Y15, Y13, Y13",
		jumpUnless: "\n\tVPCMPEQD Y12, Y12, Y12\n\tVTESTPS Y12, Y13\n\tJCC ",
		lane:       inside,
		ownStored: `
	VPBROADCASTD {room}+64(BX)(SI*4), Y12
	VPSLLVD shifts8<>(SB), Y12, Y12
	VPAND Y12, Y13, Y13`,
		skipNone: "\n\tVTESTPS Y13, Y13\n\tJEQ next",
		load:     "\n\tVMASKMOVPS (AX)(DI*4), Y13, Y14",
		store:    "\n\tVMASKMOVPS Y14, Y13, (AX)(DI*4)",
	})
}
