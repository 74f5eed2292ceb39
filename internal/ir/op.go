package ir

import (
	"cmp"
	"strconv"

	"github.com/codexgen/codexgen/internal/diag"
)

// An Op is a primitive operation. All are total: none traps, whatever its
// operands. [Op.Meaning] defines them, and the comments here sum that up.
type Op uint8

// The operations. Unless a comment says otherwise, the operands and the result
// have one type. Integers wrap, and each real result is rounded by itself.
const (
	Neg   Op = iota + 1
	Add      // a + b
	Sub      // a - b
	Mul      // a * b
	Div      // integers truncate, and a / 0 is a
	Rem      // of integers, with the sign of a; a rem 0 is 0
	Min      // a if a < b, otherwise b
	Max      // a if a > b, otherwise b
	Abs      // 0 - a if a < 0, otherwise a
	Sqrt     // of a real; 0 if a <= 0
	Floor    // of a real
	Ceil     // of a real

	And  // of the bits of integers; of Booleans, b is evaluated only if a is true
	Or   // of the bits of integers; of Booleans, b is evaluated only if a is false
	Xor  // of the bits of integers, or of Booleans
	Not  // of the bits of an integer, or of a Boolean
	Shl  // the count is taken modulo the width, as in the next two
	Shr  // fills with the sign
	ShrU // fills with zeros

	Eq // gives a Boolean, as do the next five; only Ne holds of a NaN
	Ne
	Lt
	Le
	Gt
	Ge

	Select   // b if the Boolean a holds, otherwise c; both are evaluated
	Convert  // between numbers; to an integer it truncates and clamps, and NaN gives 0
	Bits     // a real's bits as the low ones of an integer; a NaN's are up to the processor
	FromBits // the real with an integer's low bits
)

const lastOp = FromBits

//exhaustive:enforce
var opNames = map[Op]string{
	Neg: "neg", Add: "add", Sub: "sub", Mul: "mul", Div: "div", Rem: "rem",
	Min: "min", Max: "max", Abs: "abs", Sqrt: "sqrt", Floor: "floor", Ceil: "ceil",
	And: "and", Or: "or", Xor: "xor", Not: "not", Shl: "shl", Shr: "shr", ShrU: "shru",
	Eq: "eq", Ne: "ne", Lt: "lt", Le: "le", Gt: "gt", Ge: "ge",
	Select: "select", Convert: "convert", Bits: "bits", FromBits: "frombits",
}

func (op Op) String() string { return cmp.Or(opNames[op], strconv.Itoa(int(op))) }

// Arity returns how many operands op takes.
func (op Op) Arity() int {
	switch op {
	case Neg, Abs, Sqrt, Floor, Ceil, Not, Convert, Bits, FromBits:
		return 1
	case Select:
		return 3
	case Add, Sub, Mul, Div, Rem, Min, Max, And, Or, Xor, Shl, Shr, ShrU, Eq, Ne, Lt, Le, Gt, Ge:
		return 2
	default:
		panic(diag.Unhandled(op))
	}
}

// IsComparison reports whether op compares two values.
func (op Op) IsComparison() bool { return Eq <= op && op <= Ge }
