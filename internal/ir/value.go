package ir

import "math"

// A Type is the type of a scalar, or of one of a chapter's [Records].
type Type uint32

// The types. The two of 64 bits appear only when Codex's own width is asked for.
const (
	Bool Type = iota + 1
	I32
	I64
	F32
	F64
	Device
)

var typeNames = [...]string{Bool: "bool", I32: "i32", I64: "i64", F32: "f32", F64: "f64", Device: "device"}

func (t Type) String() string { return typeNames[t] }

// IsInt reports whether t is an integer type.
func (t Type) IsInt() bool { return t == I32 || t == I64 }

// IsReal reports whether t is a floating-point type.
func (t Type) IsReal() bool { return t == F32 || t == F64 }

// Bits returns the integer type that a value of type t takes in memory.
func (t Type) Bits() Type {
	if t == I64 || t == F64 {
		return I64
	}
	return I32
}

// A Value is a scalar whose type is known from elsewhere. An integer is
// sign-extended, a real is its own bits, and a Boolean is 0 or 1, so the zero
// Value is zero in every type.
type Value uint64

// Int returns n as a value of the integer type t, wrapping it to fit.
func (t Type) Int(n int64) Value {
	if t == I32 {
		n = int64(int32(n))
	}
	return Value(n)
}

// Real returns x as a value of the real type t, rounded to nearest.
func (t Type) Real(x float64) Value {
	if t == F32 {
		return FromF32(float32(x))
	}
	return Value(math.Float64bits(x))
}

// FromF32 returns x as an [F32].
func FromF32(x float32) Value { return Value(math.Float32bits(x)) }

// FromBool returns b as a [Bool].
func FromBool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Bool returns v, a [Bool].
func (v Value) Bool() bool { return v != 0 }

// Int returns v, an integer of either width.
func (v Value) Int() int64 { return int64(v) }

// F32 returns v, an [F32].
func (v Value) F32() float32 { return math.Float32frombits(uint32(v)) }

// Real returns v, a value of the real type t.
func (v Value) Real(t Type) float64 {
	if t == F32 {
		return float64(v.F32())
	}
	return math.Float64frombits(uint64(v))
}

// IsZero reports whether v, a number of type t, is zero of either sign.
func (v Value) IsZero(t Type) bool { return v == 0 || t.IsReal() && v.Real(t) == 0 }

// IsFinite reports whether v, a value of type t, is neither a NaN nor an infinity.
func (v Value) IsFinite(t Type) bool { return !t.IsReal() || math.Abs(v.Real(t)) <= math.MaxFloat64 }
