// Package tile is the compiler's side of the call that runs a tile of threads.
//
// The convention is stated once, by the type cxTile in package support. Scalar
// code names its fields, and assembly takes their offsets by name from go_asm.h,
// so code that disagrees with it does not build.
package tile

import (
	"math/bits"

	"github.com/codexgen/codexgen/internal/ir"
)

// Signature is that of the function for a tile, on every path.
const Signature = "(t *cxTile)"

// The fields of cxTile that a kernel reads as words. The last four hold several.
const (
	Plane     = "plane"
	Planes    = "planes"
	Row       = "row"
	Rows      = "rows"
	Column    = "column"
	Columns   = "columns"
	Sole      = "sole"
	Workgroup = "workgroup"
	Groups    = "groups"
	Threads   = "threads"
	Uniforms  = "uniforms"
)

// LastSoleBit stands for all the buffers that have no bit of their own in the field [Sole].
const LastSoleBit = 1 << 31

// SoleBit returns the bit of the field [Sole] that says whether no other worker has a buffer.
func SoleBit(buffer int) uint32 { return 1 << min(buffer, 31) }

// MaxAddressed is how many words a byte address can reach.
const MaxAddressed = 1 << 29

// Extent returns the field that counts the planes, rows or columns of a tile, given the one that holds the first.
func Extent(first string) string { return first + "s" }

// Words returns how many of the tile's uniforms one of type t takes. The low word comes first.
func Words(t ir.Type) int {
	if t.Bits() == ir.I64 {
		return 2
	}
	return 1
}

// MaxTabled is the most rows, or columns, of a tile whose code keeps a table of them.
const MaxTabled = 1024

// MaxTurns is the most turns of a loop that a table has room for.
const MaxTurns = 4096

// SharedPadding is how many zeros the host leaves after shared memory.
const SharedPadding = 64

// Code is a kernel as one target spells it.
type Code struct {
	Text  []byte
	Frame int        // bytes of scratch memory that the host must lend it
	Data  []Constant // those that the text names, in the order that it does
}

// A Constant is a vector of data. If it has one word, every lane is that. If it has
// two it is a ramp, and they are its first lane and what each adds to the one before.
type Constant struct {
	Name   string
	Words  []uint32
	Reader string // the part of the source that first reads it
}

// Alignment is that of the frame, in bytes.
const Alignment = 64

// Round returns the least of 1, 2, 3, 4, 6, 8, 12 and so on that is not below n. A size
// or an estimate that generated code states is rounded so, and few edits then change it.
func Round(n int) int {
	step := 1 << max(bits.Len(uint(n))-2, 0)
	return (n + step - 1) / step * step
}
