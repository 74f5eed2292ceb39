package amd64

import "github.com/codexgen/codexgen/emitgo/internal/cpu/vector"

// AVX2 has eight lanes, and keeps a mask in a vector register as all ones or all zeros.
var AVX2 = &Target{
	Name:      "AVX2",
	lanes:     8,
	ways:      2,
	letter:    'Y',
	registers: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13},
	lines:     parse(common, avx2),
	routines:  avx2Routines,
}

var avx2 = table{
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

	vector.AndMask:    commuting("VANDPS"),
	vector.AndNotMask: "VANDNPS {a?}, {b}, {d}",
	vector.OrMask:     commuting("VORPS"),
	vector.XorMask:    commuting("VXORPS"),
	vector.CopyMask:   unary("VMOVUPS"),
	vector.ToWords:    unary("VMOVUPS"),
	vector.ToMask:     unary("VMOVUPS"),
	vector.Blend:      "VBLENDVPS {a}, {b?}, {c}, {d}",
	vector.Keep:       commuting("VANDPS"),
	vector.Count:      "VMOVD {ctr}, {t.x}\nVPBROADCASTD {t.x}, {d}",

	vector.LoadRun:     loadRun,
	vector.LoadNear:    offsets + "\nVPTEST {=-8?}, {t}\nJNE {slow}" + loadPermute,
	vector.StoreRun:    avx2StoreRun,
	vector.StoreNear:   offsets + "\nVXORPS lanes<>(SB), {t}, {t}\nVPTEST {t}, {t}\nJNE {slow}" + avx2StoreRun,
	vector.StoreAny:    "VMOVMSKPS {c}, AX" + scatter,
	vector.ClearShared: clearShared,

	vector.JumpIfNone: "VMOVMSKPS {a}, AX\nTESTL AX, AX\nJEQ {label}",
	vector.JumpIfAll:  "VMOVMSKPS {a}, AX\nCMPB AX, $-1\nJEQ {label}",
}

// avx2StoreRun stores only whole vectors, since a masked store is slow on many processors.
const avx2StoreRun = `
	VMOVMSKPS {c}, AX
	CMPB AX, $-1
	JNE {slow}` + runAt + `
	VMOVUPS {b}, (DX)(AX*4)
	{done}:
	{slow}:
	VMOVMSKPS {c}, AX` + scatter + `
	JMP {done}`

const avx2Routines = `
TEXT gatherAVX2<>(SB), NOSPLIT, $0-0
	VMOVUPS Y13, (BX)
	DECL CX
	VMOVD CX, X13
	VPBROADCASTD X13, Y13
	VPCMPGTD Y13, Y14, Y13
	VORPS Y14, Y13, Y13
	VPCMPEQD Y15, Y15, Y15
	VXORPS Y15, Y13, Y13
	VXORPS Y15, Y15, Y15
	VPGATHERDD Y13, (DX)(Y14*4), Y15
	VMOVUPS (BX), Y13
	RET

TEXT scatterAVX2<>(SB), NOSPLIT, $0-0
	TESTL AX, AX
	JEQ done
	VMOVUPS Y14, (BX)
	VMOVUPS Y15, 32(BX)
	MOVQ CX, 64(BX)
lane:
	BSFL AX, CX
	VMOVD 32(BX)(CX*4), X15
	MOVL (BX)(CX*4), CX
	CMPQ CX, 64(BX)
	JCC outside
	VMOVD X15, (DX)(CX*4)
outside:
	LEAL -1(AX), CX
	ANDL CX, AX
	JNE lane
done:
	RET
`
