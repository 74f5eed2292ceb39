package amd64

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// AVX512 has sixteen lanes and registers for masks. It needs the F, DQ, BW and VL extensions.
var AVX512 = &Target{
	name:    "AVX512",
	machine: vector.Machine{Lanes: 16, Registers: 32, QuickMasks: true},
	letter:  'Z',
	vectors: []int8{
		0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
		16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
	},
	masks:     []int8{1, 2, 3, 4, 5, 6},
	transpose: []int8{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	spellings: assembly.Parse(common, avx512),
	routines:  avx512Routines,
}

var avx512 = assembly.Table{
	vector.MulHigh: `
		VPSHUFD $0xf5, {a?}, {u}
		VPMULDQ {b?}, {a}, {t}
		VPMULDQ {b?}, {u}, {u}
		VSHUFPS $0xdd, {u}, {t}, {t}
		VPSHUFD $0xd8, {t}, {d}`,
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

	vector.FromHalf:    "VPMOVDW {a}, {t.y}\nVCVTPH2PS {t.y}, {d}",
	vector.ToHalf:      "VCVTPS2PH $0, {a}, {t.y}\nVPMOVZXWD {t.y}, {d}",
	vector.StoreHalves: "VPMOVDW {c}, ({a})({b}*2)",

	vector.AndMask:    "KANDW {b}, {a}, {d}",
	vector.AndNotMask: "KANDNW {a}, {b}, {d}",
	vector.OrMask:     "KORW {b}, {a}, {d}",
	vector.NotMask:    "KNOTW {a}, {d}",
	vector.ToWords:    "VPMOVM2D {a}, {d}",
	vector.ToMask:     "VPMOVD2M {a}, {d}",
	vector.Blend:      "VPBLENDMD {b?}, {c}, {a}, {d}",
	vector.Keep:       "VMOVDQU32.Z {b?}, {a}, {d}",

	vector.Spread:     "VPBROADCASTD {a?}, {d}",
	vector.SpreadMask: "MOVL {a?}, AX\nNEGL AX\nKMOVW AX, {d}",
	vector.FirstMask:  "KMOVW {a}, AX\nANDL $1, AX\nMOVL AX, {d?}",
	vector.Shuffle:    "VMOVUPS {c?}, {t}\nVPERMI2D {b?}, {a}, {t}\nVMOVUPS {t}, {d?}",

	vector.StoreMasked: words("VMOVDQU32 {c}, {e}, ", ""),
	vector.Scatter:     "KMOVW {c?}, K7\nSCATTER_{target}({slice}, {a}, {b})",

	vector.JumpIfNone:   "KORTESTW {a}, {b}\nJEQ {label}\nor\nKORTESTW {a}, {a}\nJEQ {label}",
	vector.JumpIfAll:    "KORTESTW {a}, {a}\nJCS {label}",
	vector.JumpIfNotAll: "KORTESTW {a}, {a}\nJCC {label}",
	vector.JumpIfBits:   "VPTESTMD {b?}, {a}, K7\nKORTESTW K7, K7\nJNE {label}",
}

func avx512Routines(t *Target) string {
	const inside = "\n\tVPBROADCASTD CX, Z16\n\tVPCMPUD $1, Z16, Z14, K7"
	return t.routine("Gather", findBuffer+`
	VPBROADCASTD CX, Z15
	VPCMPUD $1, Z15, Z14, K7
	VPXORD Z15, Z15, Z15
	VPGATHERDD (AX)(Z14*4), K7, Z15
	RET`) + t.routine("LoadEdge", findBuffer+`
	VPBROADCASTD DX, Z14
	VPADDD lanes16<>(SB), Z14, Z14
	VPBROADCASTD CX, Z15
	VPCMPUD $1, Z15, Z14, K7
	VXORPS X15, X15, X15
	KORTESTW K7, K7
	JEQ done
	MOVLQSX DX, DX
	VMOVDQU32.Z (AX)(DX*4), K7, Z15
done:
	RET`) + t.routine("Scatter", findBuffer+`
	MOVL CX, {room}(BX)
	VPCMPUD.BCST $1, {room}(BX), Z14, K7, K7
	VPSCATTERDD Z15, K7, (AX)(Z14*4)
	RET`) + t.blockRoutines(blockLines{
		whole:      inside + "\n\tVPADDD.BCST last16<>(SB), Z14, Z14\n\tVPCMPUD $1, Z16, Z14, K7, K7",
		allStored:  "\n\tVPCMPEQD.BCST all16<>(SB), Z15, K7, K7",
		jumpUnless: "\n\tKORTESTW K7, K7\n\tJCC ",
		lane:       inside,
		ownStored:  "\n\tKMOVW {room}+64(BX)(SI*4), K0\n\tKANDW K0, K7, K7",
		skipNone:   "\n\tKORTESTW K7, K7\n\tJEQ next",
		load:       "\n\tVMOVDQU32.Z (AX)(DI*4), K7, Z14",
		store:      "\n\tVMOVDQU32 Z14, K7, (AX)(DI*4)",
	})
}
