package amd64

import "github.com/codexgen/codexgen/emitgo/internal/cpu/vector"

// AVX512 has sixteen lanes and registers for masks. It needs the F, DQ, BW and VL extensions.
var AVX512 = &Target{
	Name:   "AVX512",
	lanes:  16,
	ways:   2,
	letter: 'Z',
	registers: []int{
		0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
		16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
	},
	masks:    []int{1, 2, 3, 4, 5, 6},
	lines:    parse(common, avx512),
	routines: avx512Routines,
}

var avx512 = table{
	vector.MulHigh: `
		VPSHUFD $0xf5, {a?}, {u}
		VPMULDQ {b?}, {a}, {t}
		VPMULDQ {b?}, {u}, {u}
		VPSRLQ $32, {t}, {t}
		VPBLENDMD {u}, {t}, {k=0xaaaa}, {d}`,
	vector.Div: `
		VEXTRACTI64X4 $1, {a}, {u.y}
		VEXTRACTI64X4 $1, {b}, {v.y}
		VCVTDQ2PD {u.y}, {u}
		VCVTDQ2PD {v.y}, {v}
		VDIVPD {v}, {u}, {u}
		VCVTDQ2PD {a.y}, {t}
		VCVTDQ2PD {b.y}, {v}
		VDIVPD {v}, {t}, {t}
		VCVTTPD2DQ {u}, {u.y}
		VCVTTPD2DQ {t}, {t.y}
		VINSERTI64X4 $1, {u.y}, {t}, {d}`,
	vector.Lt:    "VPCMPD $1, {b?}, {a}, {d} | VPCMPGTD {a?}, {b}, {d}",
	vector.Floor: unary("VRNDSCALEPS $9,"),
	vector.Ceil:  unary("VRNDSCALEPS $10,"),

	vector.AndMask:    "KANDW {b}, {a}, {d}",
	vector.AndNotMask: "KANDNW {a}, {b}, {d}",
	vector.OrMask:     "KORW {b}, {a}, {d}",
	vector.XorMask:    "KXORW {b}, {a}, {d}",
	vector.CopyMask:   unary("KMOVW"),
	vector.ToWords:    "VPMOVM2D {a}, {d}",
	vector.ToMask:     "VPMOVD2M {a}, {d}",
	vector.Blend:      "VPBLENDMD {b?}, {c}, {a}, {d}",
	vector.Keep:       "VMOVDQU32.Z {b?}, {a}, {d}",
	vector.Count:      "VPBROADCASTD {ctr}, {d}",

	vector.LoadRun:     loadRun,
	vector.LoadNear:    offsets + "\nVPTESTMD {=-16?}, {t}, {k}\nKORTESTW {k}, {k}\nJNE {slow}" + loadPermute,
	vector.StoreRun:    avx512StoreRun,
	vector.StoreNear:   offsets + "\nVPCMPD $4, lanes<>(SB), {t}, {k}\nKORTESTW {k}, {k}\nJNE {slow}" + avx512StoreRun,
	vector.StoreAny:    "KMOVW {c}, AX" + scatter,
	vector.ClearShared: clearShared,

	vector.JumpIfNone: "KORTESTW {a}, {a}\nJEQ {label}",
	vector.JumpIfAll:  "KORTESTW {a}, {a}\nJCS {label}",
}

const avx512StoreRun = runAt + `
	VMOVDQU32 {b}, {c}, (DX)(AX*4)
	{done}:
	{slow}:
	KMOVW {c}, AX` + scatter + `
	JMP {done}`

const avx512Routines = `
TEXT gatherAVX512<>(SB), NOSPLIT, $0-0
	VPBROADCASTD CX, Z15
	VPCMPUD $1, Z15, Z14, K7
	VPXORD Z15, Z15, Z15
	VPGATHERDD (DX)(Z14*4), K7, Z15
	RET

TEXT scatterAVX512<>(SB), NOSPLIT, $0-0
	KMOVW AX, K7
	MOVL CX, (BX)
	VPCMPUD.BCST $1, (BX), Z14, K7, K7
	VPSCATTERDD Z15, K7, (DX)(Z14*4)
	RET
`
