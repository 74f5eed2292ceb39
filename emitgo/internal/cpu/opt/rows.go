package opt

import (
	"math"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// minWidth is the narrowest row that fills its vectors well enough.
const minWidth = 32

// splitRows finds the width by which a kernel divides its gid, and makes the
// quotient and the remainder the counters of two loops. What depends only on
// the row is then computed once a row, and tabulate finds what depends only on
// the column.
func (k Kernel) splitRows() Kernel {
	k = k.rewrite(nil)
	gid, width := k.Column, k.findWidth()
	if width == nil {
		return k
	}
	promised := width
	if n, known := width.Int(); known {
		k.Layout.Width = int(n)
	} else {
		k.Layout.WidthWord = int(width.Index)
		promised = k.Word(int(width.Index), ir.I32, graph.Between(1, int64(width.Range.Hi)))
	}
	k.Row = k.Counter(graph.RowDepth, int64(math.MaxInt32/promised.Range.Lo))
	k.Column = k.Counter(graph.ColumnDepth, int64(promised.Range.Hi)-1)
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		switch {
		case n == gid:
			return r.Apply(ir.Add, r.Apply(ir.Mul, k.Row, promised), k.Column)
		case n == width:
			return promised
		case k.divisorOf(n, gid) != width:
			return nil
		case n.Is(ir.And):
			return k.Column
		}
		return k.Row
	})
}

// findWidth returns the likeliest width of a row, or nil. The workgroup's size
// is the last choice: a kernel that has another only uses that to find its gid.
func (k Kernel) findWidth() (width *graph.Node) {
	if k.Layout.Groups {
		return nil
	}
	for _, n := range k.Live(k.Device) {
		d := k.divisorOf(n, k.Column)
		if d == nil || d.Kind != graph.Word && (d.Kind != graph.Const || d.Value.Int() < minWidth) {
			continue
		}
		if width == nil || width.Kind == graph.Word && width.Index == WordWorkgroup ||
			d.Kind == graph.Const && width.Kind == graph.Const && closerToRow(d, width) {
			width = d
		}
	}
	return width
}

// closerToRow prefers the widest row that fits a tile, and otherwise the narrowest.
func closerToRow(a, b *graph.Node) bool {
	if a.Value > MaxColumns || b.Value > MaxColumns {
		return a.Value < b.Value
	}
	return a.Value > b.Value
}

// divisorOf returns w if n is gid / w, or that or its remainder done with bits.
func (k Kernel) divisorOf(n, gid *graph.Node) *graph.Node {
	if n.Kind != graph.Apply || n.Args[0] != gid || len(n.Args) != 2 {
		return nil
	}
	bits, known := n.Args[1].Int()
	switch {
	case n.Op == ir.Div:
		return n.Args[1]
	case known && (n.Op == ir.Shr || n.Op == ir.ShrU):
		return k.Int(1 << bits)
	case known && n.Op == ir.And && bits&(bits+1) == 0:
		return k.Int(bits + 1)
	}
	return nil
}
