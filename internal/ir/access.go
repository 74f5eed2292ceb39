package ir

import "github.com/codexgen/codexgen/internal/diag"

// A Unit is what the index of a [Load], a [Store] or an [Atomic] counts. Units lie in a buffer in little-endian order.
type Unit uint8

// The units.
const (
	Word   Unit = iota // 32 bits, loaded with their sign
	Half               // 16 bits, loaded without one
	Double             // 64 bits, for an [I64] only; it is outside a buffer unless both its words are inside
)

// Shift returns how far right a number of bytes is shifted to count units.
func (u Unit) Shift() int { return diag.Row(unitShifts, u) }

// Bytes returns the size of a unit.
func (u Unit) Bytes() int { return 1 << u.Shift() }

func (u Unit) String() string { return diag.Row(unitNames, u) }

var (
	//exhaustive:enforce
	unitShifts = map[Unit]int{Word: 2, Half: 1, Double: 3}
	//exhaustive:enforce
	unitNames = map[Unit]string{Word: "word", Half: "half", Double: "double"}
)

// An AtomicOp is what an [Atomic] does to its word.
type AtomicOp uint8

// The atomic operations.
const (
	AtomicAdd      AtomicOp = iota + 1
	AtomicExchange          // puts the value there
	AtomicSwap              // puts the value there if the word is as expected, and never fails otherwise
)

//exhaustive:enforce
var atomicNames = map[AtomicOp]string{AtomicAdd: "add", AtomicExchange: "exchange", AtomicSwap: "cas"}

// String returns the last word of the operation's name in Codex.
func (op AtomicOp) String() string { return diag.Row(atomicNames, op) }

// Apply returns what op leaves in a unit that holds old.
func (op AtomicOp) Apply(old, expected, value int64) int64 {
	switch op {
	case AtomicAdd:
		return old + value
	case AtomicExchange:
		return value
	case AtomicSwap:
		if old == expected {
			return value
		}
		return old
	default:
		panic(diag.Unhandled(op))
	}
}
