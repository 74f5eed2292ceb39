package ir

import (
	"math"
	"unsafe"
)

// The largest reals that convert to each integer type. A conversion clamps to
// these and not to the highest integer, because that is what WGSL does.
const (
	MaxRealI32 = 1<<31 - 1<<7
	MaxRealI64 = 1<<63 - 1<<10
)

// A Meaning computes an operation. One that takes a single operand ignores b.
type Meaning func(a, b Value) Value

// Meaning returns the function that computes op on operands of type operand,
// giving a value of type result. It returns nil if op does not apply to that
// type, and for [Select], which only chooses. Constant folding and the
// evaluator both come here, so they cannot disagree.
func (op Op) Meaning(operand, result Type) Meaning {
	switch {
	case op == Convert:
		return conversion(operand, result)
	case op == Bits && operand == F64, op == FromBits && result == F64:
		return func(a, _ Value) Value { return a }
	case op == Bits && operand == F32:
		return func(a, _ Value) Value { return result.Int(int64(uint32(a))) }
	case op == FromBits && operand.IsInt():
		return func(a, _ Value) Value { return Value(uint32(a)) }
	}
	return meanings[operand][op]
}

// quietNaNs holds the bits that a chapter sees of any NaN.
var quietNaNs = [...]Value{F32: 0x7FC00000, F64: 0x7FF8000000000000}

// Fold returns op applied to args, the last of which has type operand. The result is written
// into generated files, so a NaN that it computes is the same on every processor.
func (op Op) Fold(operand, result Type, args ...Value) Value {
	if op == Select {
		return choose(args[0].Bool(), args[1], args[2])
	}
	v := op.Meaning(operand, result)(args[0], args[len(args)-1])
	if op != FromBits && result.IsReal() && math.IsNaN(v.Real(result)) {
		return quietNaNs[result]
	}
	return v
}

type meaningTable [lastOp + 1]Meaning

var meanings = [len(typeNames)]meaningTable{
	Bool: {
		And: func(a, b Value) Value { return a & b },
		Or:  func(a, b Value) Value { return a | b },
		Xor: func(a, b Value) Value { return a ^ b },
		Not: func(a, _ Value) Value { return a ^ 1 },
		Eq:  func(a, b Value) Value { return a ^ b ^ 1 },
		Ne:  func(a, b Value) Value { return a ^ b },
	},
	I32: integerMeanings[int32, uint32](32),
	I64: integerMeanings[int64, uint64](64),
	F32: realMeanings[float32](),
	F64: realMeanings[float64](),
}

func integerMeanings[I int32 | int64, U uint32 | uint64](width Value) meaningTable {
	return meaningTable{
		Neg: func(a, _ Value) Value { return Value(-I(a)) },
		Add: func(a, b Value) Value { return Value(I(a + b)) },
		Sub: func(a, b Value) Value { return Value(I(a - b)) },
		Mul: func(a, b Value) Value { return Value(I(a * b)) },
		Div: func(a, b Value) Value {
			if b == 0 {
				return a
			}
			return Value(I(a) / I(b))
		},
		Rem: func(a, b Value) Value {
			if b == 0 {
				return 0
			}
			return Value(I(a) % I(b))
		},
		Min:  func(a, b Value) Value { return Value(min(I(a), I(b))) },
		Max:  func(a, b Value) Value { return Value(max(I(a), I(b))) },
		Abs:  func(a, _ Value) Value { return Value(max(I(a), -I(a))) },
		And:  func(a, b Value) Value { return a & b },
		Or:   func(a, b Value) Value { return a | b },
		Xor:  func(a, b Value) Value { return a ^ b },
		Not:  func(a, _ Value) Value { return ^a },
		Shl:  func(a, b Value) Value { return Value(I(a) << (b & (width - 1))) },
		Shr:  func(a, b Value) Value { return Value(I(a) >> (b & (width - 1))) },
		ShrU: func(a, b Value) Value { return Value(I(U(a) >> (b & (width - 1)))) },
		Eq:   func(a, b Value) Value { return FromBool(a == b) },
		Ne:   func(a, b Value) Value { return FromBool(a != b) },
		Lt:   func(a, b Value) Value { return FromBool(I(a) < I(b)) },
		Le:   func(a, b Value) Value { return FromBool(I(a) <= I(b)) },
		Gt:   func(a, b Value) Value { return FromBool(I(a) > I(b)) },
		Ge:   func(a, b Value) Value { return FromBool(I(a) >= I(b)) },
	}
}

func realMeanings[F float32 | float64]() meaningTable {
	return meaningTable{
		Neg: func(a, _ Value) Value { return put(-get[F](a)) },
		Add: func(a, b Value) Value { return put(get[F](a) + get[F](b)) },
		Sub: func(a, b Value) Value { return put(get[F](a) - get[F](b)) },
		Mul: func(a, b Value) Value { return put(get[F](a) * get[F](b)) },
		Div: func(a, b Value) Value { return put(get[F](a) / get[F](b)) },
		Min: func(a, b Value) Value { return choose(get[F](a) < get[F](b), a, b) },
		Max: func(a, b Value) Value { return choose(get[F](a) > get[F](b), a, b) },
		Abs: func(a, _ Value) Value { return choose(get[F](a) < 0, put(-get[F](a)), a) },
		// A binary64 root rounded to binary32 is the correctly rounded binary32 root.
		Sqrt:  func(a, _ Value) Value { return choose(get[F](a) <= 0, 0, put(F(math.Sqrt(float64(get[F](a)))))) },
		Floor: func(a, _ Value) Value { return put(F(math.Floor(float64(get[F](a))))) },
		Ceil:  func(a, _ Value) Value { return put(F(math.Ceil(float64(get[F](a))))) },
		Eq:    func(a, b Value) Value { return FromBool(get[F](a) == get[F](b)) },
		Ne:    func(a, b Value) Value { return FromBool(get[F](a) != get[F](b)) },
		Lt:    func(a, b Value) Value { return FromBool(get[F](a) < get[F](b)) },
		Le:    func(a, b Value) Value { return FromBool(get[F](a) <= get[F](b)) },
		Gt:    func(a, b Value) Value { return FromBool(get[F](a) > get[F](b)) },
		Ge:    func(a, b Value) Value { return FromBool(get[F](a) >= get[F](b)) },
	}
}

// get and put convert between a Value and a real. Each compiles to a move.
func get[F float32 | float64](v Value) F {
	if unsafe.Sizeof(F(0)) == 4 {
		return F(v.F32())
	}
	return F(math.Float64frombits(uint64(v)))
}

func put[F float32 | float64](x F) Value {
	if unsafe.Sizeof(x) == 4 {
		return FromF32(float32(x))
	}
	return Value(math.Float64bits(float64(x)))
}

func choose(holds bool, a, b Value) Value {
	if holds {
		return a
	}
	return b
}

func conversion(from, to Type) Meaning {
	switch {
	case from.IsInt() && to == F32: // Not by way of binary64, which would round twice.
		return func(a, _ Value) Value { return FromF32(float32(a.Int())) }
	case from.IsInt() && to == F64:
		return func(a, _ Value) Value { return F64.Real(float64(a.Int())) }
	case from.IsReal() && to.IsReal():
		return func(a, _ Value) Value { return to.Real(a.Real(from)) }
	case from.IsReal() && to == I32:
		return truncation(from, math.MinInt32, MaxRealI32)
	case from.IsReal() && to == I64:
		return truncation(from, math.MinInt64, MaxRealI64)
	}
	return nil
}

func truncation(from Type, lowest, highest float64) Meaning {
	return func(a, _ Value) Value {
		x := a.Real(from)
		if math.IsNaN(x) {
			return 0
		}
		return Value(int64(min(max(x, lowest), highest)))
	}
}
