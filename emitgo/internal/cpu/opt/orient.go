package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// MaxShuffled is the longest stride that vector code reaches by shuffling whole vectors.
const MaxShuffled = 8

// turnRowsInside has each sweep take a few columns at a time down all the rows, if
// that lets rows share what a loop loads, or makes a stride across the columns into a walk
// down the rows. A workgroup's rows are short, so for them it always pays.
func (k Kernel) turnRowsInside() Kernel {
	algebra := graph.Algebra{}
	gains := func(n *graph.Node) bool {
		switch {
		case !n.IsAccess() || !n.Deps.On(k.Inner):
			return false
		case n.Depth() > k.Inner:
			return !n.Deps.On(k.Outer)
		}
		down, steady := k.indexOf(algebra, n).Slope(k.Row)
		step, fixed := down.Int()
		across, even := k.indexOf(algebra, n).Slope(k.Column)
		stride, short := across.Int()
		return steady && fixed && step == 1 && even && (!short || max(stride, -stride) > MaxShuffled)
	}
	if !k.HasRows() {
		return k
	}
	if live := k.Live(k.Device); k.Arrangement != Groups && (!slices.ContainsFunc(live, gains) || k.rowsWork(live) > maxRowsWork) {
		return k
	}
	k.Fire("rows go inside columns")
	row, column := k.Axis(tile.Row, k.Inner, int64(k.Row.Range.Hi)), k.Axis(tile.Column, k.Outer, int64(k.Column.Range.Hi))
	k = k.rewrite(graph.Replacing(map[*graph.Node]*graph.Node{k.Row: row, k.Column: column}))
	k.Row, k.Column = row, column
	return k
}

// maxRowsWork is the most of [Kernel.rowsWork] that is worth doing again for each few columns.
const maxRowsWork = 16

// rowsWork returns the arithmetic on reals that loops do for a row, whatever the column. With rows outside it can come from a table.
func (k Kernel) rowsWork(live []*graph.Node) (work int) {
	for _, n := range live {
		if n.Depth() > k.Inner && n.Deps.On(k.Outer) && !n.Deps.On(k.Inner) && (n.Type == ir.F32 || n.Kind == graph.Run) {
			work += n.Cost()
		}
	}
	return work
}
