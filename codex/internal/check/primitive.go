package check

import "github.com/codexgen/codexgen/internal/typed"

// primitives holds the meaning of each name that a built-in chapter declares without defining it.
var primitives = map[string]typed.Prim{
	"negate": typed.Neg, "abs": typed.Abs, "min": typed.Min, "max": typed.Max, "int-rem": typed.Rem,
	"bit-and": typed.BitAnd, "bit-or": typed.BitOr, "bit-xor": typed.BitXor, "bit-not": typed.BitNot,
	"bit-shl": typed.ShiftLeft, "bit-shr": typed.ShiftRight, "bit-shru": typed.ShiftRightUnsigned,

	"real-abs": typed.Abs, "real-min": typed.Min, "real-max": typed.Max,
	"real-sqrt": typed.Sqrt, "real-floor": typed.Floor, "real-ceil": typed.Ceil,

	"real-from-int": typed.IntToReal, "real-approx-from-int": typed.IntToReal, "__int-to-real": typed.IntToReal,
	"real-to-int": typed.RealToInt, "real-approx-to-int": typed.RealToInt, "__real-to-int": typed.RealToInt,
	"to-real-approx": typed.RealToReal, "from-real-approx": typed.RealToReal,
	"raw-bits": typed.RealToBits, "bits-to-real-approx": typed.BitsToReal,
	"raw-wide-bits": typed.RealToBits, "bits-to-real": typed.BitsToReal,

	"list-at": typed.ListAt, "list-length": typed.ListLength,

	"device-load": typed.Load, "device-store": typed.Store, "sync-threads": typed.Barrier,
	"load-half": typed.LoadHalf, "store-half": typed.StoreHalf, "unsigned-word": typed.Unsigned,
	"load-double": typed.LoadDouble, "store-double": typed.StoreDouble,
	"shared-load-u32": typed.SharedLoad, "shared-store-u32": typed.SharedStore, "shared-store-u16": typed.SharedStoreHalf,
	"device-atomic-add": typed.AtomicAdd, "block-atomic-add": typed.AtomicAdd,
	"device-atomic-exchange": typed.AtomicExchange, "device-atomic-cas": typed.AtomicSwap,
	"thread-idx-x": typed.ThreadIdxX, "thread-idx-y": typed.ThreadIdxY, "thread-idx-z": typed.ThreadIdxZ,
	"block-idx-x": typed.BlockIdxX, "block-idx-y": typed.BlockIdxY, "block-idx-z": typed.BlockIdxZ,
	"block-dim-x": typed.BlockDimX, "block-dim-y": typed.BlockDimY, "block-dim-z": typed.BlockDimZ,
	"grid-dim-x": typed.GridDimX, "grid-dim-y": typed.GridDimY, "grid-dim-z": typed.GridDimZ,
}
