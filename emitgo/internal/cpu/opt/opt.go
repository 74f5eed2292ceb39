// Package opt turns an entry into a graph and improves it. Each pass is a
// function from a graph to one with the same stores, bit for bit, and none keeps
// anything from one dispatch to the next.
package opt

import (
	"errors"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// The words that the host passes. The first TileWords describe a tile of threads
// and come apart from the rest, which hold for the whole dispatch: three runs of
// x, y and z, and then the entry's uniforms.
const (
	WordRow       = 0 // the tile's first row
	WordRows      = 1
	WordColumn    = 2 // the tile's first column
	WordColumns   = 3
	TileWords     = 4
	WordWorkgroup = 4
	WordGroups    = 7
	WordThreads   = 10
	WordUniforms  = 13
)

// Limits that the host keeps to.
const (
	MaxColumns   = 1024 // in a tile of a kernel that has rows
	MaxWorkgroup = 1024
)

// The reasons why an entry is left as it is.
var (
	ErrTooLarge = errors.New("it is too large to inline")
	ErrWide     = errors.New("it computes in 64 bits")
)

// A Kernel is what one thread of an entry does, given its row and column.
type Kernel struct {
	*graph.Graph
	Layout      Layout
	Row, Column *graph.Node
	Device      *graph.Node // when the thread has ended
	Tables      []*ir.Table // the host passes these as buffers, after the entry's own
}

// A Layout says how threads are laid out in rows. In the zero Layout they are all one row.
type Layout struct {
	Width     int  // a row has this many threads
	WidthWord int  // or as many as this word says, which must be at least 1
	Groups    bool // or a row is a workgroup
}

// A Target is a kind of code that a kernel can be prepared for.
type Target uint8

// The targets.
const (
	Scalar Target = iota
	Vector
)

// Optimise inlines an entry and runs the passes that suit every target.
func Optimise(entry *ir.Entry) (Kernel, error) {
	k, err := inline(entry)
	if err != nil {
		return k, err
	}
	return k.splitRows().countLoops().foldKnown().fuseLoops().unrollToShare().mergeArms(), nil
}

// For runs the passes that depend on the target. Afterwards no integer is
// divided by zero, no root is taken of a negative or of -0, and a real that is
// converted fits, so each operation is the processor's own.
func (k Kernel) For(target Target) Kernel {
	if target == Scalar {
		k = k.unroll(maxUnrolledScalar, maxUnrolled)
	}
	return k.reduce(target).tabulate()
}

func (k Kernel) rewrite(rule graph.Rule) Kernel {
	k.Device = k.Rewrite(k.Device, rule)
	return k
}

// loops returns the node that runs each live loop.
func (k Kernel) loops() []*graph.Node {
	var runs []*graph.Node
	for _, n := range k.Live(k.Device) {
		if n.Kind == graph.Run {
			runs = append(runs, n)
		}
	}
	return runs
}
